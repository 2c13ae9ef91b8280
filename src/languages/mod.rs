//! From a submission's files to runs: find the language and the entry point, build, run tasks.
//!
//! [`inspect`] reads the files and decides what to build. A [`BuildPool`] builds it into a
//! [`Program`], which runs tasks. Everything that touches a student's code happens in a sandbox.

mod build;
mod builtin;
mod crash;
mod custom;
mod fitting;
mod java;
mod native;
mod overlay;
mod pool;
mod process;
mod program;
mod project;
mod recipe;
mod records;
mod slots;
mod tools;

use std::collections::BTreeMap;

pub use builtin::{extensions, language_names};
pub use custom::CustomLanguage;
pub use overlay::overlay_for;
pub use pool::{BuildPool, Built, PoolOptions};
pub use program::Program;
pub use project::{Project, inspect};

use crate::model::Files;

/// What a spec says about how submissions are built.
#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// The assignment's name. Among several programs, one that is named after it is preferred.
    pub assignment: String,
    pub class: Option<EntryClass>,
    /// The languages allowed. Empty allows all.
    pub languages: Vec<String>,
    pub custom: BTreeMap<String, CustomLanguage>,
    /// The instructor's files, laid over the submission.
    pub overlay: Files,
    /// The file that the program starts in.
    pub entry: Option<String>,
}

/// A class whose methods are called, in place of running a program, when a submission declares it.
#[derive(Clone, Copy, Debug)]
pub struct EntryClass {
    pub name: &'static str,
    /// A submission without the class is refused, even if it holds a program.
    pub is_required: bool,
}

impl BuildOptions {
    /// Whether the language is built in, or added by the spec.
    pub fn knows(&self, language: &str) -> bool {
        builtin::named(language).is_some() || self.custom.contains_key(language)
    }

    /// The language whose source files have this one's extension.
    pub fn language_of(&self, path: &str) -> Option<&str> {
        let extension = path.rsplit_once('.')?.1.to_lowercase();
        let added =
            self.custom.iter().find(|(_, custom)| custom.extensions().any(|e| e == extension));
        let built_in =
            builtin::LANGUAGES.iter().find(|l| l.extensions.contains(&extension.as_str()));
        added.map(|(name, _)| name.as_str()).or(built_in.map(|language| language.name))
    }
}
