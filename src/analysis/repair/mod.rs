//! Searching for the one or two edits after which code builds.

mod brackets;
mod broken;
mod names;
mod punctuation;
mod search;
mod types;

pub use search::{Repaired, search};
