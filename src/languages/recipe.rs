//! The commands that build and run a program, and those of the interpreted languages.

use std::collections::BTreeMap;
use std::time::Duration;

use super::project::Plan;
use crate::model::Files;
use crate::text;

/// Those that a spec's commands may use. Ours also have `{tool}`, `{program}` (the folder of what
/// was built, with its `/`) and `{mebibytes}` (the memory limit).
pub const PLACEHOLDERS: [&str; 4] = ["entry", "sources", "class", "output"];
/// What `{output}` stands for.
pub const OUTPUT: &str = if cfg!(windows) { "whymark-program.exe" } else { "whymark-program" };

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// Our own files, added to the submission's.
    pub files: Files,
    pub steps: Vec<Vec<String>>,
    /// Builds a program that can tell where it crashes. Only done after a crash.
    pub debug_steps: Vec<Vec<String>>,
    pub run: Vec<String>,
    pub environment: BTreeMap<String, String>,
    /// The run needs the whole folder, not only `{output}`.
    pub keeps_everything: bool,
    pub runs_in_copy: bool,
    /// The program can say where it was when its time ran out.
    pub last_words: bool,
    pub overhead: Overhead,
}

/// What a runtime needs for itself, on top of the spec's limits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overhead {
    pub start: Duration,
    pub memory: u64,
    pub threads: u32,
}

impl Overhead {
    pub const fn new(milliseconds: u64, mebibytes: u64, threads: u32) -> Overhead {
        Overhead { start: Duration::from_millis(milliseconds), memory: mebibytes << 20, threads }
    }
}

/// Splits one of our own commands, whose words hold no spaces.
pub fn command(line: &str) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}

/// A file's name as an argument that no tool takes for an option.
pub fn argument(path: &str) -> String {
    if path.starts_with(['-', '@']) { format!("./{path}") } else { path.to_owned() }
}

/// Fills in a command's placeholders. `others` are values besides those of the plan.
pub fn expand(command: &[String], plan: &Plan, others: &[(&str, &str)]) -> Vec<String> {
    let stem = super::project::stem(&plan.entry);
    let values = |name: &str| -> Option<Vec<String>> {
        Some(match name {
            "entry" => vec![argument(&plan.entry)],
            "sources" => plan.sources.iter().map(|path| argument(path)).collect(),
            "class" => vec![plan.main_class.as_deref().unwrap_or(stem).to_owned()],
            "output" => vec![OUTPUT.to_owned()],
            _ => vec![others.iter().find(|(known, _)| *known == name)?.1.to_owned()],
        })
    };
    let expand_word = |word: &String| -> Vec<String> {
        if word == "{sources}" {
            return values("sources").unwrap_or_default();
        }
        // A word with spaces is a script for a shell, which will split it again.
        let quote = |value: &String| match shlex::try_quote(value) {
            Ok(quoted) if word.contains(' ') => quoted.into_owned(),
            _ => value.clone(),
        };
        let mut pieces = word.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('}').and_then(|(name, rest)| Some((values(name)?, rest))) {
                Some((values, rest)) => {
                    filled += &values.iter().map(quote).collect::<Vec<_>>().join(" ");
                    filled += rest;
                }
                None => filled.extend(["{", piece]),
            }
        }
        vec![filled]
    };
    command.iter().flat_map(expand_word).collect()
}

fn script(files: &[(&str, &str)], steps: Vec<Vec<String>>, run: &str) -> Recipe {
    Recipe {
        files: files.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect(),
        steps,
        run: command(run),
        keeps_everything: true,
        ..Recipe::default()
    }
}

/// One syntax check for each source file.
fn check_each(plan: &Plan, check: &str) -> Vec<Vec<String>> {
    plan.sources.iter().map(|path| [command(check), vec![argument(path)]].concat()).collect()
}

pub fn python(_: &Plan, _: &Files) -> Recipe {
    let files = [
        (".whymark/start.py", include_str!("hooks/start.py")),
        (".whymark/check.py", include_str!("hooks/check.py")),
    ];
    let check = command("{tool} -S -s -B .whymark/check.py {sources}");
    let run = "{tool} -S -s -B {program}.whymark/start.py {program} {entry}";
    // The order of a set must not change from run to run.
    let environment = [("PYTHONHASHSEED", "0"), ("PYTHONUTF8", "1")];
    Recipe {
        environment: environment.map(|(name, value)| (name.into(), value.into())).into(),
        last_words: true,
        overhead: Overhead::new(30, 16, 0),
        ..script(&files, vec![check], run)
    }
}

pub fn php(plan: &Plan, _: &Files) -> Recipe {
    let files = [(".whymark/hook.php", include_str!("hooks/hook.php"))];
    let checks = check_each(plan, "{tool} -d display_errors=stderr -d log_errors=0 -l");
    let run = "{tool} -d display_errors=stderr -d log_errors=0 -d memory_limit={mebibytes}M \
               -d auto_prepend_file=\"{program}.whymark/hook.php\" -d include_path=\"{program}\" \
               {program}{entry}";
    Recipe { overhead: Overhead::new(30, 32, 0), ..script(&files, checks, run) }
}

pub fn javascript(plan: &Plan, project: &Files) -> Recipe {
    let mut files = vec![(".whymark/hook.cjs", include_str!("hooks/hook.cjs"))];
    // Newer versions of Node tell a module by its syntax; older ones need to be told.
    let entry = project.get(&plan.entry).map(|bytes| text::decode(bytes)).unwrap_or_default();
    let code = crate::syntax::code_only(&plan.entry, &entry);
    let is_module =
        code.lines().any(|line| line.starts_with("import ") || line.starts_with("export "));
    if !project.contains_key("package.json") {
        files.push(("package.json", if is_module { r#"{"type": "module"}"# } else { "{}" }));
    }
    let run = "{tool} --max-old-space-size={mebibytes} --require {program}.whymark/hook.cjs \
               {program}{entry}";
    let checks = check_each(plan, "{tool} --check");
    Recipe { overhead: Overhead::new(100, 128, 16), ..script(&files, checks, run) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_file_names_stay_one_argument() {
        let plan = Plan::new("a {entry}.c", ["a {entry}.c", "-b.c"].map(String::from).to_vec());
        let words = ["cc", "{sources}", "-o{class}", "cc {sources} ${X}"].map(String::from);
        assert_eq!(
            expand(&words, &plan, &[]),
            ["cc", "a {entry}.c", "./-b.c", "-oa {entry}", "cc 'a {entry}.c' ./-b.c ${X}"]
        );
    }
}
