//! Filling in the scores and comments of the instructor's gradebook export, and nothing else.

mod columns;
mod fill;
mod rows;

pub use fill::{Gradebook, scaled};
