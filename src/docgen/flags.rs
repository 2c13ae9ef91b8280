//! docs/reference/flags.md, from the definition of the command line.

use clap::{Arg, Command};
use itertools::Itertools;

use super::files::{assert_current, source};
use super::markdown::{code, page, table};
use super::meanings::VARIABLES;
use crate::cli;

/// Such as `--jobs N` or `SPEC`.
fn name(arg: &Arg) -> String {
    let value = arg.get_value_names().filter(|_| arg.get_action().takes_values());
    let words = [
        arg.get_short().map(|short| format!("-{short},")),
        arg.get_long().map(|long| format!("--{long}")),
        value.map(|names| names.iter().join(" ")),
    ];
    code(words.into_iter().flatten().join(" "))
}

fn row(arg: &Arg) -> [String; 3] {
    let help = arg.get_help().unwrap_or_else(|| panic!("give {} a doc comment", name(arg)));
    let help = help.to_string();
    // A default that is worked out later is written in the help, as "[default: any free one]".
    let (meaning, default) = match help.split_once(" [default: ") {
        Some((meaning, default)) => (meaning, default.trim_end_matches(']').to_owned()),
        None if arg.is_required_set() => (&*help, "required".to_owned()),
        None if !arg.get_action().takes_values() => (&*help, "off".to_owned()),
        None => match arg.get_default_values() {
            [] => (&*help, "none".to_owned()),
            values => (&*help, values.iter().map(|value| code(value.display())).join(" ")),
        },
    };
    let values = arg.get_possible_values().into_iter().map(|value| match value.get_help() {
        Some(help) => format!("<br>{}: {help}", code(value.get_name())),
        None => format!("<br>{}", code(value.get_name())),
    });
    [name(arg), default, format!("{meaning}{}", values.format(""))]
}

fn section(command: &Command) -> String {
    let usage = command.clone().render_usage().to_string().replace("Usage: ", "");
    let args = command.get_arguments().filter(|arg| !arg.is_hide_set() && arg.get_id() != "help");
    let rows = args.sorted_by_key(|arg| !arg.is_positional()).map(row).collect_vec();
    let parts = [
        Some(format!("## {}", code(command.get_name()))),
        Some(format!("{}: {}", command.get_about().unwrap(), code(usage))),
        (!rows.is_empty()).then(|| table(["Argument", "Default", "Meaning"], rows)),
        command.get_after_help().map(|examples| format!("```text\n{examples}\n```")),
    ];
    parts.into_iter().flatten().join("\n\n")
}

fn exit_codes(whymark: &Command) -> String {
    let help = whymark.get_after_help().unwrap().to_string();
    let lines = help.split_once("Exit codes:\n").unwrap().1.lines();
    let rows = lines.map(|line| <[&str; 2]>::from(line.trim().split_once("  ").unwrap()));
    format!("## Exit codes\n\n{}", table(["Code", "Meaning"], rows.map(|row| row.map(Into::into))))
}

fn variables() -> String {
    let rows = VARIABLES.iter().map(|&(name, meaning)| [code(name), meaning.to_owned()]);
    format!("## Environment variables\n\n{}", table(["Variable", "Meaning"], rows))
}

#[test]
fn the_page_of_flags_is_current() {
    let mut whymark = cli::definition().disable_help_subcommand(true);
    whymark.build();
    let commands = whymark.get_subcommands().filter(|command| !command.is_hide_set()).collect_vec();
    let links = commands.iter().map(|command| format!("[`{0}`](#{0})", command.get_name()));
    let opening = format!("`whymark COMMAND --help` prints the same for {}.", links.format(", "));
    let parts = [opening, exit_codes(&whymark), variables()];
    let parts = parts.into_iter().chain(commands.into_iter().map(section));
    assert_current("reference/flags.md", &page("Commands and flags", "src/cli", parts));
}

#[test]
fn whymarks_own_variables_are_read_somewhere() {
    let sources = source("") + include_str!("../publish/templates/ci");
    for (name, _) in VARIABLES.iter().filter(|(name, _)| name.starts_with("WHYMARK_")) {
        assert!(sources.contains(name), "nothing reads {name}");
    }
}
