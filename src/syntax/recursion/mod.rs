//! Which functions call themselves, from the syntax trees of a program's files.
//!
//! `outline` lists the functions, classes, variables and calls. `resolve` finds the function that
//! each call means, with what `types` and `overloads` know. `graph` looks for cycles.

mod graph;
mod nodes;
mod outline;
mod overloads;
mod program;
mod resolve;
mod sites;
mod types;
mod variables;

pub use graph::{CallGraph, Certainty, Cycle};

#[cfg(test)]
mod tests;
