//! pytest and unittest.

mod arrange;
mod bytecode;
mod comparisons;
mod frameworks;
mod marks;
mod namesakes;

pub use frameworks::{PYTEST, UNITTEST};
