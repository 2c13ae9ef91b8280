//! Starting an assignment from a folder that holds tests and a solution.

mod layout;
mod write;

pub use layout::Layout;
pub use write::from_tests;
