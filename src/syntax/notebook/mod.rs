//! Jupyter notebooks. One is graded as a script that holds its cells, so that whatever reads Python
//! reads it too.

mod document;
mod layout;
mod magics;
pub mod nbgrader;
pub mod otter;
mod script;
mod staff;

pub use document::{Notebook, stem};
pub use layout::{Layout, ShownLine, is_script, source_of};
pub use magics::install_command;
pub use script::{Extracted, code_of_cells, extract, script_name};
pub use staff::{for_students, is_copy_of, keeps_secrets, starter, with_scripts};
