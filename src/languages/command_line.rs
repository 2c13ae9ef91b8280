//! A command as a spec writes it.

use crate::text;

pub(super) fn words(command: &str) -> Vec<String> {
    let mut words = shlex::split(command).unwrap_or_default();
    // A spec that was written on Linux names Python as Windows does not.
    if let Some(first) = words.first_mut().filter(|first| cfg!(windows) && *first == "python3") {
        *first = "python".into();
    }
    words
}

pub fn check_command(key: &str, command: &str, placeholders: &[&str]) -> Result<(), String> {
    let words = shlex::split(command).ok_or(format!("`{key}` has a quote that is never closed"))?;
    if words.is_empty() {
        return Err(format!("`{key}` is empty; give a command or leave the key out"));
    }
    let shell_only = ["&&", "||", "|", ";", "<", ">"];
    if let Some(word) =
        words.iter().find(|w| shell_only.contains(&w.as_str()) || w.starts_with("*."))
    {
        return Err(format!("`{key}` uses `{word}`, but no shell runs it; write sh -c '...'"));
    }
    let opened = command.match_indices('{').filter(|(at, _)| !command[..*at].ends_with('$'));
    let mut names = opened.filter_map(|(at, _)| Some(command[at + 1..].split_once('}')?.0));
    let is_word = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic());
    match names.find(|name| is_word(name) && !placeholders.contains(name)) {
        None => Ok(()),
        Some(unknown) => {
            let known = text::list(placeholders.iter().map(|name| format!("{{{name}}}")), "or");
            Err(format!("`{key}` uses {{{unknown}}}, which means nothing here; use {known}"))
        }
    }
}
