//! The ways of grading a criterion, and the small parts that a grader is made of.

pub mod calls;
mod grader;
pub mod io;
mod judgement;
pub mod memory;
mod parts;
pub mod source;
pub mod suites;

pub use grader::{Grader, KnownMistake, MakeHarness, Solution};
pub use judgement::{AnswerPair, Attempt, Batch, Context, Diagnosis, Judgement, Mark, Outcome};
pub use parts::{
    CaseSource, Diagnoser, Draw, Executor, Generator, Judge, Oracle, Replayer, Shrinker,
};
