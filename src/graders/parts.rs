//! The interfaces of a grader's parts, and of the parts that supply its cases.

use std::sync::Arc;
use std::time::Duration;

use super::judgement::{Batch, Context, Diagnosis, Judgement, Reading};
use crate::model::{Case, Error, Evidence, Expected, Files, Run, Task};
use crate::rng::SeededRng;
use crate::runner::{Runner, StaffProgram, StaffProgramError};

/// How a case is given to a program.
pub trait Executor: Send + Sync {
    fn task(&self, case: &Case) -> Task;

    /// The input, as a report shows it.
    fn describe(&self, case: &Case) -> Evidence;

    /// The runs as they are to be judged, such as without their prompts, and how they were read.
    fn interpret(&self, context: Context<'_>, _: &[&Case], runs: Vec<Run>) -> (Vec<Run>, Reading) {
        (runs, context.reading.clone())
    }

    /// For a run that failed: a task whose run would show that it is to be read in another way. That
    /// is added to its `follow_ups`, and this is asked again.
    fn follow_up(&self, _: &Case, _: &Run) -> Option<Task> {
        None
    }

    /// The program that its tasks talk to.
    fn interactor(&self) -> Option<Arc<StaffProgram>> {
        None
    }
}

pub trait Judge: Send + Sync {
    /// The checks that apply to this case. They never depend on the submission, so every
    /// student's points are shared over the same cases.
    fn checks(&self, case: &Case) -> Vec<&'static str>;

    /// False if a reference with these files is not meant to earn its points.
    fn binds_reference(&self, _: &Files) -> bool {
        true
    }

    /// One judgement for each run, with a mark for every check that applies. Attempts come in
    /// a batch so that the output of all of them can be parsed in the same way.
    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError>;
}

pub trait Diagnoser: Send + Sync {
    /// The mistakes that explain failed marks and that no attempt contradicts.
    fn diagnose(&self, batch: &Batch<'_>, judgements: &[Judgement]) -> Vec<Diagnosis>;
}

/// Asks for a case to be run again, for programs that draw their own random numbers.
pub trait Replayer: Send + Sync {
    /// The index of the run to repeat and the pause before it, `elapsed` after the first run.
    fn replay(&self, batch: &Batch<'_>, elapsed: Duration) -> Option<(usize, Duration)>;
}

pub trait CaseSource: Send + Sync {
    /// The spec's cases, each with its input and any answer that its judge needs.
    fn cases(&self, runner: &Runner) -> Result<Vec<Case>, StaffProgramError>;
}

/// Knows the answer for an input file that is not one of the spec's.
pub trait Oracle: Send + Sync {
    /// The input as a case that can be judged.
    fn case(&self, runner: &Runner, name: &str, saved: &[u8]) -> Result<Case, Error>;

    /// What a right program prints and writes.
    fn solve(&self, runner: &Runner, name: &str, saved: &[u8]) -> Result<Expected, Error>;
}

/// A request for one generated input.
#[derive(Clone)]
pub struct Draw {
    /// `None` for a generator that has no kinds of input.
    pub kind: Option<&'static str>,
    /// From 1, as small as possible, to 100, as large as the spec allows.
    pub size: usize,
    pub rng: SeededRng,
}

pub trait Generator: Send + Sync {
    /// For each draw, a case that can be judged, or `None` when the spec's options allow none.
    fn generate(
        &self,
        runner: &Runner,
        draws: &[Draw],
    ) -> Result<Vec<Option<Case>>, StaffProgramError>;
}

pub trait Shrinker: Send + Sync {
    /// The measure that shrinking reduces.
    fn size(&self, input: &str) -> usize;

    /// Smaller inputs, the largest reductions first. The caller drops the invalid ones.
    fn simplify(&self, input: &str) -> Vec<String>;

    /// Whether a failure on this input is too big to learn from.
    fn is_hard_to_read(&self, input: &str) -> bool;
}
