//! Searching for a small edit to a program after which its failed cases pass, and trying the same
//! edits on the reference.

mod advice;
mod agreement;
mod batches;
mod derived_cases;
mod derived_inputs;
mod edited_program;
mod found_fix;
mod influence;
mod patch;
mod search;
mod slips;
mod smaller_inputs;
mod survivors;
mod ties;
mod versions;

pub use advice::{Made, what_is_wrong};
pub use derived_cases::{derive_cases, smaller_cases};
pub use edited_program::Step;
pub use found_fix::{FoundFix, Verified};
pub use patch::{LineMap, Sources, hunks, located, patched_files, unified_diff};
pub use search::{FixSearch, SearchResult};
pub use survivors::{Survivor, Trials, try_mutations};
pub use versions::VersionRunner;
