//! pytest and unittest.

mod arrange;
mod frameworks;
mod namesakes;

pub use frameworks::{PYTEST, UNITTEST};
