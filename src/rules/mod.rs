//! What an assignment is: what to run for a case, how to judge it, and how it goes wrong.
//!
//! Rules are pure. They never print, spawn or read a file.

pub mod cave;
pub mod io;
mod judgement;
pub mod match3;

use std::time::Duration;

pub use judgement::{Attempt, Diagnosis, Judgement, Mark, Work};

use crate::model::{AuthorError, Bytes, Case, Contract, Evidence, Run, Task};
use crate::rng::SeededRng;

pub trait Rules: Send + Sync {
    /// The checks that a criterion may pick, in the order in which their findings are shown.
    fn checks(&self) -> &[&'static str];

    /// Whether a check says anything about this case. It never depends on the submission, so
    /// every student's points are shared over the same cases.
    fn applies(&self, check: &str, case: &Case, contract: Contract) -> bool;

    /// What it means to pass a check, to complete "pays once ... in 3 cases".
    fn passing(&self, _check: &str) -> Option<&'static str> {
        None
    }

    /// The Java class that puts a submission under the class contract.
    fn class_name(&self) -> Option<&'static str> {
        None
    }

    /// The cases that need no fixture. A criterion names them by `@` and their `own` field.
    fn own_cases(&self) -> Vec<Case> {
        Vec::new()
    }

    /// A fixture in its clean form, if it obeys the spec's rules.
    fn clean_input(&self, saved: &[u8]) -> Result<Bytes, AuthorError>;

    /// The reference's answer in the program contract's form. Limits on fixtures do not bind it.
    fn solve(&self, saved: &[u8]) -> Result<String, AuthorError>;

    fn task(&self, case: &Case, contract: Contract) -> Task;

    /// One judgement for each attempt, with a mark for every check that applies. The attempts come
    /// together so that one reading of the output can be held throughout.
    ///
    /// An attempt whose `run.failure` is set earns nothing, whatever is said of it here.
    fn judge(&self, work: &Work<'_>) -> Vec<Judgement>;

    /// The known mistakes that explain failed marks and that no attempt contradicts.
    fn diagnose(&self, work: &Work<'_>, judgements: &[Judgement]) -> Vec<Diagnosis>;

    /// The ways of going wrong that these cases ought to catch.
    fn known_mistakes(&self, contract: Contract) -> Vec<KnownMistake>;

    /// What a program would do with this case: a right one, or one with the mistake at this index
    /// of `known_mistakes`.
    fn imitate(&self, mistake: Option<usize>, case: &Case, contract: Contract) -> Run;

    /// The kinds of input that `generate` makes under this spec's options.
    fn kinds(&self) -> Vec<&'static str>;

    /// A valid input in its clean form. `size` runs from 1, as small as possible, to 100, as large
    /// as the spec allows. `None` when the spec's options leave no room for one.
    ///
    /// Stored seeds depend on this: the same rng must give the same input in every release.
    fn generate(&self, kind: &str, size: usize, rng: &mut SeededRng) -> Option<String>;

    /// Inputs of lower `bulk` than this one, boldest first. The caller drops the invalid ones.
    fn simplify(&self, input: &str) -> Vec<String>;

    /// How much there is to take in. Shrinking makes this smaller.
    fn bulk(&self, input: &str) -> usize;

    /// Whether a failure on this input is too big to learn from.
    fn is_hard_to_read(&self, input: &str) -> bool;

    fn draw(&self, case: &Case) -> Evidence;

    /// Why scores are not repeatable, when they are not. Such runs are never cached or hunted.
    fn luck(&self) -> Option<&'static str> {
        None
    }

    /// An attempt to make again after a pause, `elapsed` after the first runs began. The new run
    /// replaces the old one.
    fn replay(&self, _work: &Work<'_>, _elapsed: Duration) -> Option<(usize, Duration)> {
        None
    }
}

/// One way of making a named mistake. A code may have several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownMistake {
    pub code: &'static str,
    /// Which way, such as `north`. Empty when there is only one.
    pub variant: String,
}
