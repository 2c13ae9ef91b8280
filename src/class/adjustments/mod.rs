//! The adjustments file: added points, points for criteria, comments and fixed scores.

mod columns;
mod rows;

pub use rows::{apply, digest};
