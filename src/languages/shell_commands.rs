//! A spec's shell commands, and how a project uses them.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;

use crate::digest::Digest;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ShellCommands {
    /// `[submission] build`.
    pub build: Option<String>,
    /// `[io] program`.
    pub program: Option<String>,
    /// Those that could name a tool or a file.
    pub words: BTreeSet<String>,
    /// The tools that commands begin with.
    pub tools: BTreeSet<String>,
}

/// What a task starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Start {
    /// A case's command, among the files as `build` left them.
    Command,
    /// A case's command, beside whymark's own build under the name of `program`.
    CommandOnOwnBuild,
    /// The `program` that `build` made.
    Program,
    /// whymark's own build, under the name of `program`.
    OwnBuild,
    /// A suite, among the files as `build` left them.
    Tests,
}

#[derive(Clone, Debug)]
pub struct ShellBuild {
    pub commands: Arc<ShellCommands>,
    pub start: Start,
    /// The folder of the upload that the project's files were taken from, with its `/`.
    pub root: String,
}

impl ShellCommands {
    pub fn new<'a>(
        build: Option<&'a str>,
        program: Option<&str>,
        runs: impl IntoIterator<Item = &'a str>,
    ) -> ShellCommands {
        let (mut words, mut tools) = (BTreeSet::new(), BTreeSet::new());
        for line in runs.into_iter().chain(build) {
            words.extend(ShellCommands::words_of(line).map(String::from));
            let first = line.split_whitespace().next();
            let is_bare = |word: &&str| !word.contains('/') && word.chars().all(is_in_path);
            tools.extend(first.filter(is_bare).map(String::from));
        }
        ShellCommands {
            build: build.map(String::from),
            program: program.map(String::from),
            words,
            tools,
        }
    }

    pub fn words_of(text: &str) -> impl Iterator<Item = &str> {
        let words = text.split(|c| !is_in_path(c)).map(|word| word.trim_start_matches("./"));
        words.filter(|word| !word.is_empty() && !word.starts_with('-'))
    }

    /// How ordinary cases start the work, if these commands have a say in it.
    pub fn program_start(&self) -> Option<Start> {
        self.program.as_ref()?;
        Some(if self.build.is_some() { Start::Program } else { Start::OwnBuild })
    }

    pub fn command_start(&self) -> Start {
        match self.program_start() {
            Some(Start::OwnBuild) => Start::CommandOnOwnBuild,
            _ => Start::Command,
        }
    }

    /// The path of `program` in the work's folder.
    pub fn program_path(&self) -> &str {
        self.program.as_deref().unwrap_or_default().trim_start_matches("./")
    }
}

impl ShellBuild {
    pub fn runs_commands(&self) -> bool {
        matches!(self.start, Start::Command | Start::CommandOnOwnBuild)
    }

    /// Whether `sh` takes part.
    pub fn needs_shell(&self) -> bool {
        match self.start {
            Start::OwnBuild => false,
            Start::Tests => self.commands.build.is_some(),
            _ => true,
        }
    }

    pub fn add_to(&self, digest: &mut Digest) {
        digest.add_json(&(&*self.commands, self.start, &self.root));
    }
}

fn is_in_path(c: char) -> bool {
    c.is_alphanumeric() || "._+-/".contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_is_a_bare_first_word() {
        let runs = ["./a -v <in.txt|sort", "A=1 b", "(cd x)", "valgrind -q ./bin/a"];
        let commands = ShellCommands::new(Some("make all"), None, runs);
        assert_eq!(Vec::from_iter(&commands.tools), ["make", "valgrind"]);
        for word in ["a", "in.txt", "sort", "bin/a", "all"] {
            assert!(commands.words.contains(word), "{word}");
        }
    }
}
