//! whymark: an autograder that says why. The `whymark` command is the only supported interface.

mod class;
mod dice;
mod digest;
mod disk;
mod exec;
mod grid;
mod model;
mod report;
mod rules;
mod source;
mod submission;
mod text;
mod toolchain;
