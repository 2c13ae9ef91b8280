//! What an assignment's author does: start one, import one, prove it sound, and copy it for others.

mod draft;
mod explicit;
mod from_commands;
mod from_folder;
mod from_python_tools;
mod from_tests;
mod import;
mod input_changes;
mod new;
mod test_copy;
mod verify;
mod yaml;

pub use explicit::explicit_copy;
#[cfg(fuzzing)]
pub use from_commands::read_classroom;
pub use from_folder::from_folder;
pub use input_changes::changed_inputs;
pub use new::{editable_copy, template};
pub use test_copy::visible_but_withheld;
pub use verify::{Remark, Section, Severity, verify};
