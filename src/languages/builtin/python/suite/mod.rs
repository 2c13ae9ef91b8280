//! pytest and unittest.

mod arrange;
mod frameworks;

pub use frameworks::{PYTEST, UNITTEST};
