//! Which functions call themselves, directly or through others.

mod graph;

pub use graph::{CallGraph, Certainty, Cycle};

#[cfg(test)]
mod tests;
