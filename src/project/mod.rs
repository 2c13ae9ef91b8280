//! From a submission's files to what will be built. Nothing here runs code or touches the disk.
//!
//! [`inspect`] gives the likeliest `Project` under a `Choice`. The project lists the rival files and
//! the other ways to place its data files, and `pipeline::choose` tries them.

mod calls;
mod clean;
mod data_files;
mod entry;
mod folder;
mod group;
mod harness;
mod inspect;
mod overlay;
mod portability;
mod refusal;
mod selection;
#[cfg(test)]
mod tests;
mod usage;

pub use calls::{call_harness, call_syntax_error};
pub use clean::{clean, reencode};
pub use harness::Harness;
pub use inspect::inspect;
pub use selection::{Selection, SubmissionTable};
pub use usage::used_sources;
