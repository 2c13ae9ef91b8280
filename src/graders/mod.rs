//! The ways of grading a criterion, and the small parts that a grader is made of.

pub mod calls;
pub mod commands;
mod execution;
mod functions;
mod grader;
pub mod growth;
pub mod io;
mod judgement;
mod kind;
pub mod lint;
pub mod memory;
mod parts;
mod progress;
pub mod source;
pub mod student_tests;
pub mod suites;

pub use execution::{AdjustLimits, Build, Execution};
pub use grader::{Grader, KnownMistake, MakeHarness, Solution};
pub use judgement::{
    AnswerPair, Batch, CaseRun, CheckResult, Context, Diagnosis, Judgement, Outcome, Reading,
    ReadingChange,
};
pub use kind::{
    AssignmentParts, CaseGroup, Copied, CriterionKind, EntryPoints, KeyError, SpecFacts, SpecFiles,
    Trials, key_error, read_list,
};
pub use parts::{
    CaseSource, Diagnoser, Draw, Executor, Generator, Judge, Oracle, Replayer, Shrinker,
};
pub use progress::{OnProgress, Progress};
