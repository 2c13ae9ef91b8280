//! Running programs for a grader: each is built at most once, and runs are cached.

mod cache;
mod context;
mod error;
mod memory;
mod staff;
mod student;

pub use cache::{Reuse, folder as cache_folder, key as cache_key, load_or_store};
pub use context::{Options, Runner};
pub use error::{Blame, RunError, StaffProgramError};
pub use memory::{MemoryReport, check_memory, test_memory_check};
pub use staff::{Role, StaffProgram, StaffSource, generous_limits};
pub use student::StudentProgram;
