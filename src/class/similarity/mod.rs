//! How much code two submissions share. It is evidence for staff to look at, and touches no score.

mod duplicates;
mod fingerprints;
mod index;
mod passages;
mod ranking;
#[cfg(test)]
mod tests;

pub use fingerprints::{Fingerprints, StarterCode, select_sources};
pub use passages::side_by_side;
pub use ranking::pairs;
