//! The ways of grading a criterion.

pub mod source;
