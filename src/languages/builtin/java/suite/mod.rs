//! JUnit 4 and JUnit 5.

mod arrange;
mod build;
mod inheritance;
mod jars;
mod mismatch;
mod namesakes;
mod repair;

pub use build::JUNIT;
pub use jars::JUNIT_VARIABLE;
