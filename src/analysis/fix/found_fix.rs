//! A fix that was built and run, and how much it says of the mistake.

use itertools::Itertools;

use super::edited_program::Step;
use super::patch::{Sources, rewritten_lines};
use crate::model::{Location, Warning};

const MIN_TOLD_WEIGHT: f32 = 0.25;

/// What a patched program did when it was built and run in the ordinary way.
pub struct Verified {
    /// The cases that failed and now pass. No case that passed fails.
    pub gained: Vec<String>,
    pub still_failing: usize,
    pub warnings: Vec<Warning>,
}

pub struct FoundFix {
    pub sources: Sources,
    pub steps: Vec<Step>,
    pub verified: Verified,
    /// It leaves derived inputs failing.
    pub is_in_doubt: bool,
}

impl FoundFix {
    /// Whether it mends slips that students often make, and so is unlikely to be a way round another.
    pub fn is_common(&self) -> bool {
        self.steps.iter().all(|step| !step.is_borrowed && step.weight >= MIN_TOLD_WEIGHT)
    }

    /// Whether lines in a row give way to borrowed ones. Those may work in another way, so no single word
    /// or value of the old lines is shown to be wrong.
    pub fn is_rewrite(&self, original: &Sources) -> bool {
        let lines = rewritten_lines(original, &self.sources);
        let are_in_a_row =
            |(a, b): (&Location, &Location)| a.file == b.file && a.line + 1 == b.line;
        self.steps.iter().any(|step| step.is_borrowed)
            && lines.iter().tuple_windows().any(are_in_a_row)
    }
}
