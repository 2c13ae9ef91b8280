//! pytest and unittest.

mod arrange;
mod comparisons;
mod frameworks;
mod marks;
mod namesakes;

pub use frameworks::{PYTEST, UNITTEST};
