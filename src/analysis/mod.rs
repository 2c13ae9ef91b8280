//! Finding out more about a failure than its case shows.

mod search;

pub use search::{Counterexample, Progress, Search};
