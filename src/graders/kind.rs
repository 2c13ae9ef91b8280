//! The interface of a kind of criterion that has a key of its own in the spec, such as `source`.

use std::collections::BTreeSet;

use super::grader::Grader;
use crate::model::{AuthorError, Case, Files};

/// The table under such a key. `CriterionTable::kinds` lists them.
pub trait CriterionKind {
    /// The cases of the criterion of this name. Each is a `CaseKind::BuiltIn` with the kind's key,
    /// and has a name that no other case of the spec has.
    fn cases(&self, criterion: &str) -> Vec<Case>;

    /// Its grader, whose only check is named as the key is. An error comes with the key within the
    /// table that it is about.
    fn grader(&self, spec: &SpecFacts<'_>) -> Result<Grader, (String, AuthorError)>;
}

/// What a kind of criterion may need to know of the rest of the spec.
pub struct SpecFacts<'a> {
    /// The instructor's files that are laid over each submission.
    pub overlay: &'a Files,
    /// The README of a kit, as each release writes it.
    pub kit_readmes: &'a [String],
    pub entry_points: &'a dyn Fn() -> EntryPoints,
}

/// Where the spec's cases enter a submission's code.
#[derive(Default)]
pub struct EntryPoints {
    /// The words of its calls, tests and drivers.
    pub names: BTreeSet<String>,
    /// Some case may run it from the top.
    pub runs_program: bool,
    /// False for a kit, which lacks the hidden cases, and for a built-in contract.
    pub are_all_known: bool,
}
