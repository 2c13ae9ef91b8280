//! Python's test frameworks.

mod arrange;
mod bytecode;
mod check50;
mod comparisons;
mod docstrings;
mod frameworks;
mod harness;
mod marks;
mod namesakes;
mod nbgrader;
mod otter;
mod steps;

pub use check50::CHECK50;
pub use frameworks::{PYTEST, UNITTEST};
pub use nbgrader::NBGRADER;
pub use otter::{DOCTEST, OK, OTTER};
