//! From a submission's files to runs: find the language and the entry point, build, run tasks.
//!
//! [`inspect`] reads the files and decides what to build. A [`Workshop`] builds it into a
//! [`Program`], which runs tasks. Everything that touches a student's code happens in a sandbox.

mod build;
mod crash;
mod custom;
mod java;
mod kept;
mod languages;
mod native;
mod process;
mod program;
mod project;
mod recipe;
mod records;
mod slots;
mod tools;
mod workshop;

use std::collections::BTreeMap;

pub use custom::CustomLanguage;
pub use kept::Kept;
pub use languages::{extensions, language_names};
pub use program::Program;
pub use project::{Project, inspect};
pub use workshop::{Built, Settings, Workshop};

use crate::model::{Contract, Files};

/// What a spec says about how submissions are built.
#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// The assignment's name. Among several programs, one that is named after it is preferred.
    pub assignment: String,
    /// A Java submission that declares this class is graded by the class contract.
    pub class_name: Option<&'static str>,
    /// The only contract allowed.
    pub contract: Option<Contract>,
    /// The languages allowed. Empty allows all.
    pub languages: Vec<String>,
    pub custom: BTreeMap<String, CustomLanguage>,
    /// The instructor's files, laid over the submission.
    pub overlay: Files,
    /// The file that the program starts in.
    pub entry: Option<String>,
}

impl BuildOptions {
    /// Whether the language is built in, or added by the spec.
    pub fn knows(&self, language: &str) -> bool {
        languages::named(language).is_some() || self.custom.contains_key(language)
    }

    /// The language whose source files have this one's extension.
    pub fn language_of(&self, path: &str) -> Option<&str> {
        let extension = path.rsplit_once('.')?.1.to_lowercase();
        let added =
            self.custom.iter().find(|(_, custom)| custom.extensions().any(|e| e == extension));
        let built_in =
            languages::LANGUAGES.iter().find(|l| l.extensions.contains(&extension.as_str()));
        added.map(|(name, _)| name.as_str()).or(built_in.map(|language| language.name))
    }
}
