//! From a submission's files to runs: find the language and the entry point, build, run tasks.
//!
//! [`inspect`] reads the files and decides what to build. A [`Workshop`] builds it into a
//! [`Program`], which runs tasks. Everything that touches a student's code happens in a sandbox.

mod build;
mod crash;
mod custom;
mod java;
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
pub use languages::language_names;
pub use program::Program;
pub use project::{Project, inspect};
pub use workshop::{Built, Identity, Settings, Workshop};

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
