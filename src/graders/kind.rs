//! The interface of a kind of criterion that has a key of its own in the spec, such as `source`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::grader::{Grader, Solution};
use super::parts::Oracle;
use crate::digest::Digest;
use crate::languages::{BuildOptions, Packages};
use crate::model::{AuthorError, Bytes, Case, Fault, Files, Limits, Points};
use crate::runner::{Runner, StaffProgram, StaffProgramError};
use crate::text;

/// An error, and the key within the table that it is about.
pub type KeyError = (String, AuthorError);

/// The table under such a key. `CriterionTable::kinds` lists them.
pub trait CriterionKind {
    /// Checks the table, and reads the files that it names.
    fn read(&mut self, _: &mut dyn SpecFiles) -> Result<(), KeyError> {
        Ok(())
    }

    /// What `whymark setup` installs for it.
    fn packages(&self) -> Packages {
        Packages::default()
    }

    /// Whether the starter has a say in its points.
    fn uses_starter(&self) -> bool {
        false
    }

    /// Whether it has yet to be given to `complete`.
    fn is_incomplete(&self) -> bool {
        false
    }

    /// Finds what only runs of the reference can tell. The spec is then put together again.
    fn complete(&mut self, _: &Trials<'_>) -> Result<(), KeyError> {
        Ok(())
    }

    /// The cases of the criterion of this name. Each is a `CaseKind::BuiltIn` with the kind's key,
    /// and has a name that no other case of the spec has.
    fn cases(&self, criterion: &str) -> Vec<Case>;

    /// False if its cases only inform, and its points are all withheld.
    fn has_points(&self) -> bool {
        true
    }

    /// Its grader, whose only check is named as the key is. `points` are the criterion's, if they are
    /// the same under every contract.
    fn grader(&self, spec: &SpecFacts<'_>, points: Option<Points>) -> Result<Grader, KeyError>;

    /// What whymark chose for it, for `verify` to show: a sentence, and a line for each thing.
    fn generated(&self) -> Option<(String, Vec<String>)> {
        None
    }

    /// Adds what it has read and found, as far as that can change a grade.
    fn add_to(&self, _: &mut Digest) {}

    /// Makes this the table of a copy of the spec that has no reference, with its files beneath `folder`.
    fn copy(&mut self, _folder: &str, _keeps_secrets: bool) -> Result<Copied, Fault> {
        Ok(Copied::default())
    }
}

#[derive(Default)]
pub struct Copied {
    pub files: Files,
    /// How many cases the copy lacks.
    pub withheld: u64,
}

/// The files beside a spec.
pub trait SpecFiles {
    /// One file by its own name, or all the files of a folder by their paths within it.
    fn tree(&mut self, path: &str) -> Result<Files, AuthorError>;

    /// The paths of the files and the folders that match.
    fn entries(&self, glob: &str) -> Result<Vec<String>, AuthorError>;
}

/// The file of a table's `list` key, which a copy of a spec has in place of the reference.
pub fn read_list<T: DeserializeOwned>(
    files: &mut dyn SpecFiles,
    path: &str,
) -> Result<T, KeyError> {
    let saved = files.tree(path).map_err(|error| ("list".into(), error))?;
    let json = saved.values().next().map(|saved| text::decode(saved)).unwrap_or_default();
    serde_json::from_str(&json).map_err(|why| {
        let help = "`whymark publish` writes this file; get a new copy, or a newer whymark";
        key_error("list", format!("this list cannot be read: {why}"), help)
    })
}

pub fn key_error(key: &str, message: impl Into<String>, help: &str) -> KeyError {
    (key.to_owned(), AuthorError::new(message).help(help))
}

/// What a kind of criterion may need to know of the rest of the spec.
pub struct SpecFacts<'a> {
    pub assignment: &'a Arc<AssignmentParts>,
    /// The README of a kit, as each release writes it.
    pub kit_readmes: &'a [String],
    pub entry_points: &'a dyn Fn() -> EntryPoints,
}

/// How the assignment's programs are built, run and judged.
pub struct AssignmentParts {
    /// The grader of whole programs, which has the reference and the known mistakes.
    pub program: Arc<Grader>,
    /// That of a class contract.
    pub class: Option<Arc<Grader>>,
    pub oracle: Arc<dyn Oracle>,
    /// What a case with a stored answer starts from. `None` where the judge works the answer out.
    pub template: Option<Case>,
    pub options: BuildOptions,
    pub limits: Limits,
    pub starter: Files,
    /// The files of the tests that students may see.
    pub visible_tests: Files,
    /// The inputs of the cases that students may see.
    pub visible_inputs: Vec<Bytes>,
}

impl AssignmentParts {
    pub fn reference_program(&self) -> Option<&Arc<StaffProgram>> {
        match self.program.reference.as_ref()? {
            Solution::Program(program) => Some(program),
            Solution::Simulation(_) => None,
        }
    }

    pub fn is_starter_file(&self, saved: &Bytes) -> bool {
        self.starter.values().any(|given| given == saved)
    }

    /// A solution of staff's is built as a submission is, though in any language.
    pub fn solution_options(&self) -> BuildOptions {
        BuildOptions { languages: Vec::new(), ..self.options.clone() }
    }
}

/// Cases that one grader runs together.
pub type CaseGroup = (Arc<Grader>, Vec<Case>);

/// For running the reference while the spec loads.
pub struct Trials<'a> {
    pub runner: &'a Runner,
    pub assignment: &'a AssignmentParts,
    /// Of the spec as far as it is known.
    pub digest: &'a str,
    /// By the code of each of the `[[mistakes]]`.
    pub hints: BTreeMap<&'a str, &'a str>,
    /// The spec's cases that are run, with their answers.
    pub groups: &'a (dyn Fn() -> Result<Vec<CaseGroup>, StaffProgramError> + Sync),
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
