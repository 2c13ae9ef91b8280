//! What a spec says about how submissions are built.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::custom::CustomLanguage;
use super::dependencies::Dependencies;
use super::ranking::Role;
use super::shell_commands::ShellCommands;
use super::suite::Suite;
use super::{builtin, paths};
use crate::model::Files;

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// The assignment's name. Among several programs, one that is named after it is preferred.
    pub assignment: String,
    /// The class whose methods are called, in place of running a program.
    pub class: Option<&'static str>,
    /// The languages allowed. Empty allows all.
    pub languages: Vec<String>,
    pub custom: BTreeMap<String, CustomLanguage>,
    /// The instructor's files, laid over the submission. They may be in a folder for each language.
    pub overlay: Files,
    /// The file that the program starts in.
    pub entry: Option<String>,
    pub dependencies: Arc<Dependencies>,
    /// The instructor's tests, which then take the place of the program, its overlay and its commands.
    pub suite: Option<Arc<Suite>>,
    pub shell: Arc<ShellCommands>,
    /// Its tasks are shell commands, in place of runs of the program.
    pub runs_commands: bool,
    /// It is built to count its steps. Its source must have the counters of `syntax::counters`.
    pub counts_work: bool,
    /// It is built to show each prompt before it waits, so that none is taken for output.
    pub shows_prompts: bool,
    /// The names of the files that some case supplies, names or expects.
    pub case_files: Arc<BTreeSet<String>>,
    /// Submitted files that are unlikely to be the work, such as a starter that was hardly changed.
    pub tried_last: BTreeSet<String>,
    pub choice: Choice,
}

/// One of the ways to take a submission. The default is the likeliest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    /// Files that win over their rivals, the latest preference first.
    pub preferred: Vec<(Role, String)>,
    pub data_files: Option<DataFiles>,
}

/// Where a program runs, and which of the submitted data files it finds there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DataFiles {
    /// A script runs in a copy of its own folder, so that the case's files lie beside it.
    pub in_copy: bool,
    pub supplied: Supplied,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Supplied {
    #[default]
    None,
    /// Those that no case is about, since a case may test a missing file.
    Own,
    All,
}

impl BuildOptions {
    /// Whether the language is built in, or added by the spec.
    pub fn knows(&self, language: &str) -> bool {
        builtin::named(language).is_some() || self.custom.contains_key(language)
    }

    /// The language whose source files have this one's extension, preferring an allowed one.
    pub fn language_of(&self, path: &str) -> Option<&str> {
        let extension = paths::extension(path);
        let added = self.custom.iter().filter(|(_, c)| c.extensions().any(|e| e == extension));
        let built_in = builtin::definitions().filter(|language| language.is_source(path));
        let built_in = built_in.map(|language| (language.name, language.has_exact_extension(path)));
        let matches = added.map(|(name, _)| (name.as_str(), true)).chain(built_in);
        Some(matches.min_by_key(|&(name, is_exact)| (!self.allows(name), !is_exact))?.0)
    }

    pub fn allows(&self, language: &str) -> bool {
        self.languages.is_empty() || self.languages.iter().any(|allowed| allowed == language)
    }
}
