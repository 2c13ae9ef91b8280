//! What languages build and run programs with: recipes of commands, and the sandboxes for them.

mod call_server;
mod commands;
mod context;
mod debugger;
mod error;
mod feed;
mod objects;
mod process;
mod recipe;
mod warnings;

pub use call_server::CallServer;
pub use commands::run_steps;
pub use context::{BuildContext, BuildResult, Executable, Resources, Session};
pub use debugger::{MAX_PROGRAM_ADDRESS, list_addresses, parse_listing};
pub use error::{CompileError, build_budget, compiler_killed};
pub use feed::Feed;
pub use objects::{Compilation, in_parallel, mark_used, remove_oldest, stored_object};
pub use process::{Build, Builder, run_budget, run_of, stage_for};
pub use recipe::{
    Flushing, OUTPUT, Overhead, PLACEHOLDERS, Recipe, argument, command, command_for_each,
};
#[cfg(fuzzing)]
pub use warnings::parse_warnings;
