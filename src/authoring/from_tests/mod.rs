//! Starting an assignment from a folder that holds tests and a solution.

mod build_files;
mod conventions;
mod layout;
mod write;

pub use layout::Layout;
pub use write::from_tests;
