//! The adjustments file: added points, points for criteria, comments and fixed scores.

mod changes;
mod columns;
mod repeated;
mod rows;

pub use repeated::compare_with_result;
pub use rows::{apply, digest};
