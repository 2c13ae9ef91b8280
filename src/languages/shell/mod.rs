//! Work that is built or run by the spec's shell commands: `[submission] build`, and `run` cases.

mod crashes;
mod recipe;

pub use crashes::{as_submitted, compile_error, crash_task, with_crash_tracing};
pub use recipe::{
    adapt, built_folder, command_arguments, makes_executable, own_recipe, require_tools,
};
