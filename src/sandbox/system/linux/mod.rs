//! Confinement on Linux.

mod addresses;
mod exits;
mod file_rules;
mod host;
mod isolation;
mod namespaces;
mod privileges;
pub mod procfs;
mod seccomp;
pub mod waits;

pub use host::{is_open_to_all, own_binary, readable};
pub use isolation::{Isolation, why_unavailable};
