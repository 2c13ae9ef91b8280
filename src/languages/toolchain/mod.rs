//! Finding compilers and interpreters wherever the user keeps them.

mod probe;
mod tool;

pub use probe::{Probe, find_command, for_system, on_path, query, runner_version};
pub use tool::{Installation, Tool, Toolchain, executable_in, install_prefix, tree_stamp};
