//! Grading by an instructor's own test files: each test is a case.

mod assertion;
mod grader;
mod judge;
mod source;

pub use grader::{SuitePair, behaves_alike, grader};
pub use judge::failure_of;
pub use source::TestSources;
