//! node:test and Jest.

mod exports;
mod folder;
mod frameworks;
mod skipped;

pub use frameworks::{JEST, NODE_TEST};
