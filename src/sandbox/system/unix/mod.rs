//! What Linux and macOS share.

mod host;
mod process;
pub mod rlimits;
mod signals;

pub use host::{inherited_environment, private_folder, search_path, set_mode};
pub use process::Process;
pub use rlimits::has_fixed_limits;
pub use signals::{detach, install_sigchld_handler, on_interrupt};
