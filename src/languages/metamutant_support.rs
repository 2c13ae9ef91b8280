//! What a language supplies so that many edits can run in one build. See `metamutant.rs`.

use super::plan::BuildPlan;
use crate::model::Files;
use crate::syntax::edits::Change;

/// With a version's number after it, the name under which a compiler reports that version's errors.
pub const VERSION_PREFIX: &str = "whymark_version_";
/// A line's mark is its number, plus this times its file's index in the plan.
pub const LINES_PER_FILE: usize = 1 << 14;

/// What a language needs to build many edits as one program.
#[derive(Clone, Copy)]
pub struct MetamutantSupport {
    /// Rewrites the files and the plan into a metamutant. Returns the versions that it could hold.
    pub write: fn(&mut Files, &mut BuildPlan, &[Version<'_>]) -> Option<Vec<usize>>,
    /// What one version costs, where an ordinary build and run of a C program costs 60.
    pub cost: usize,
    /// The steps, which are about statements, that take a tenth of a second at most.
    pub max_steps: u64,
}

/// The program with one edit.
pub struct Version<'a> {
    /// From 1.
    pub number: usize,
    pub path: &'a str,
    pub changes: Vec<Change>,
}
