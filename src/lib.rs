//! whymark: an autograder that says why. The `whymark` command is the only supported interface.

mod analysis;
mod assignments;
mod authoring;
mod class;
mod cli;
mod digest;
mod disk;
#[cfg(test)]
mod docgen;
#[cfg(fuzzing)]
pub mod fuzz;
mod graders;
mod grid;
mod languages;
mod marking;
mod model;
mod parallel;
mod pipeline;
mod project;
mod publish;
mod report;
mod results;
mod rng;
mod runner;
mod sandbox;
mod spec;
mod submission;
mod syntax;
mod text;

pub use cli::run;
