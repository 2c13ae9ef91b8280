//! A program's functions, classes and calls, from the syntax trees of its files.
//!
//! `outline` lists them. `resolve` finds the function that each call means, with what `types` and
//! `overloads` know.

mod model;
mod outline;
mod overloads;
mod resolve;
mod sites;
mod types;
mod variables;

pub use model::{CONSTRUCTOR, Program, Scope};
pub use types::{FOREIGN, class_of, is_this};
