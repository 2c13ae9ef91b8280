//! How much code two submissions share. It is evidence for staff to look at, and touches no score.

mod duplicates;
mod fingerprints;
mod groups;
mod index;
mod pages;
mod passages;
mod ranking;
#[cfg(test)]
mod tests;

pub use fingerprints::{Fingerprints, StarterCode, select_sources};
pub use groups::groups;
pub use pages::write_pair_pages;
pub use ranking::pairs;
