//! The commands that build and run a program.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::languages::paths;
use crate::languages::plan::BuildPlan;
use crate::model::Files;

/// The placeholders for a spec's commands. Ours also have `{tool}`, `{program}` (the folder of what
/// was built, with its `/`), `{mebibytes}` (the memory limit) and `{seconds}` (the time limit).
pub const PLACEHOLDERS: [&str; 4] = ["entry", "sources", "class", "output"];
/// What `{output}` stands for.
pub const OUTPUT: &str = if cfg!(windows) { "whymark-program.exe" } else { "whymark-program" };

/// Each such check starts an interpreter.
const MAX_CHECKED_FILES: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// Our own files, added to the submission's.
    pub files: Files,
    pub steps: Vec<Vec<String>>,
    /// The processor time of each step, in place of the usual.
    pub step_time: Option<Duration>,
    /// How many sandboxes to set up during the steps, for what follows them.
    pub next_sandboxes: usize,
    /// Tried first. They build the same program as `steps` and also give warnings. If they fail,
    /// `steps` decide, so that no warning can cost a build.
    pub warning_steps: Vec<Vec<String>>,
    /// Take the place of `warning_steps` where prompts are not graded. They build a program that
    /// flushes what a terminal would show only after its input.
    pub prompt_steps: Vec<Vec<String>>,
    /// Used instead if `steps` find an error in the code.
    pub fallback: Option<Box<Recipe>>,
    /// Lines of the steps' output that hold one of these are not shown.
    pub log_noise: &'static [&'static str],
    /// Builds a program that reports where it crashes. Only run after a crash.
    pub debug_steps: Vec<Vec<String>>,
    /// Added to `steps`, they build a program that counts its work. Empty where the source can do that alone.
    pub counting_flags: &'static str,
    /// Removed from the names of that program's functions.
    pub symbol_prefix: &'static str,
    pub run: Vec<String>,
    /// Starts a [server](super::call_server), for a harness of calls.
    pub call_server: Vec<String>,
    /// What the program is told that it is called.
    pub name: Option<String>,
    /// The run may start a compiler.
    pub run_may_build: bool,
    pub environment: BTreeMap<String, String>,
    /// The run needs the whole folder, not only `{output}`.
    pub keeps_all_files: bool,
    /// The run starts in a copy of that folder, and not in an empty one.
    pub runs_in_copy: bool,
    /// The program may talk to its own child processes over Unix sockets.
    pub needs_unix_sockets: bool,
    /// A hook reports uncaught exceptions, so an exit without a report is no crash.
    pub reports_exceptions: bool,
    /// When asked to stop, the program reports where it was.
    pub traces_timeouts: bool,
    pub flushing: Flushing,
    /// Bytes of stack, in place of the usual.
    pub stack: Option<u64>,
    pub overhead: Overhead,
}

impl Recipe {
    /// For an interpreted language, whose steps only check syntax and whose `files` hold a hook.
    pub fn script(files: &[(&str, &str)], steps: Vec<Vec<String>>, run: &str) -> Recipe {
        let files = files.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect();
        Recipe {
            files,
            steps,
            run: command(run),
            keeps_all_files: true,
            reports_exceptions: true,
            flushing: Flushing::With(&[]),
            ..Recipe::default()
        }
    }
}

/// What makes a program show its prompt before it waits for input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flushing {
    /// A terminal, which is what any language expects of a person.
    #[default]
    AtTerminal,
    /// These environment variables, with pipes. Some runtimes would echo and edit at a terminal.
    With(&'static [(&'static str, &'static str)]),
}

/// What a runtime needs for itself, on top of the spec's limits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overhead {
    pub startup: Duration,
    pub memory: u64,
    pub threads: u32,
    /// How many more times the time limit may be used, where each cell of a notebook has it.
    pub extra_limits: u32,
}

impl Overhead {
    /// Enough for a JVM, and so for the runtime of any language that a spec adds.
    pub const VIRTUAL_MACHINE: Overhead = Overhead::new(300, 160, 32);

    pub const fn new(milliseconds: u64, mebibytes: u64, threads: u32) -> Overhead {
        let startup = Duration::from_millis(milliseconds);
        Overhead { startup, memory: mebibytes << 20, threads, extra_limits: 0 }
    }
}

/// Splits one of our own commands, whose words hold no spaces.
pub fn command(line: &str) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}

/// A syntax check for each of the first files. An error in a later one shows when it is loaded.
pub fn command_for_each(line: &str, files: &[String]) -> Vec<Vec<String>> {
    files
        .iter()
        .take(MAX_CHECKED_FILES)
        .map(|path| [command(line), vec![argument(path)]].concat())
        .collect()
}

/// A file's name as an argument that no tool takes for an option.
pub fn argument(path: &str) -> String {
    if path.starts_with(['-', '@']) { format!("./{path}") } else { path.to_owned() }
}

/// Fills in a command's placeholders. `others` are values besides those of the plan.
pub fn expand(command: &[String], plan: &BuildPlan, others: &[(&str, &str)]) -> Vec<String> {
    let stem = paths::stem(&plan.entry);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_file_names_stay_one_argument() {
        let plan =
            BuildPlan::new("a {entry}.c", ["a {entry}.c", "-b.c"].map(String::from).to_vec());
        let words = ["cc", "{sources}", "-o{class}", "cc {sources} ${X}"].map(String::from);
        assert_eq!(
            expand(&words, &plan, &[]),
            ["cc", "a {entry}.c", "./-b.c", "-oa {entry}", "cc 'a {entry}.c' ./-b.c ${X}"]
        );
    }
}
