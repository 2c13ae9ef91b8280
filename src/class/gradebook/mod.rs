//! Filling in one column of the instructor's gradebook export, and changing nothing else in it.

mod columns;
mod fill;
mod rows;

pub use fill::{Gradebook, scaled};
