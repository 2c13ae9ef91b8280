//! whymark: an autograder that says why. The `whymark` command is the only supported interface.

mod authoring;
mod class;
mod cli;
mod dice;
mod digest;
mod disk;
mod exec;
#[cfg(fuzzing)]
pub mod fuzz;
mod grading;
mod grid;
mod model;
mod publish;
mod report;
mod rules;
mod source;
mod spec;
mod submission;
mod text;
mod toolchain;

pub use cli::run;
