//! Searching for a small edit to a program after which its failed cases pass, and trying the same
//! edits on the reference.

mod attempt;
mod batches;
mod patch;
mod search;
mod survivors;
mod versions;

pub use attempt::Step;
pub use patch::{Sources, patched_files, unified_diff};
pub use search::{FixSearch, FoundFix, Verified};
pub use survivors::{Survivor, Trials, try_mutations};
pub use versions::Testbed;
