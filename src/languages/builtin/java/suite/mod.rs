//! JUnit 4 and JUnit 5.

mod adapters;
mod arrange;
mod build;
mod class_path;
mod inheritance;
mod jars;
mod mismatch;
mod namesakes;
mod plain;
mod repair;
mod source_edits;

pub use build::JUNIT;
pub use jars::JUNIT_VARIABLE;
