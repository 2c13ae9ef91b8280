//! Rules about a submission's source code, which a criterion can use in any assignment.

mod judge;
mod lint;
mod names;
mod recursion;
mod search;

pub use judge::SOURCE;
pub use search::SourceTable;

#[cfg(test)]
mod tests;
