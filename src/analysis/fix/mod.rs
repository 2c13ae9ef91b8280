//! Searching for a small edit to a program after which its failed cases pass, and trying the same
//! edits on the reference.

mod agreement;
mod batches;
mod derived_cases;
mod derived_inputs;
mod edited_program;
mod patch;
mod search;
mod survivors;
mod versions;

pub use derived_cases::derive_cases;
pub use edited_program::Step;
pub use patch::{LineMap, Sources, patched_files, unified_diff};
pub use search::{FixSearch, FoundFix, Verified};
pub use survivors::{Survivor, Trials, try_mutations};
pub use versions::VersionRunner;
