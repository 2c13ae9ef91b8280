//! What Linux and macOS share.

mod host;
mod input;
mod process;
pub mod rlimits;
mod signals;
mod terminal;

pub use host::{free_bytes, inherited_environment, private_folder, search_path, set_mode};
pub use process::{Process, Setup};
pub use rlimits::{check_inherited_limits, has_fixed_limits};
pub use signals::{detach, install_sigchld_handler, on_interrupt, restore_sigchld};
pub use terminal::Terminal;

/// Undoes what the helper inherited from whoever started whymark, as far as any user may.
pub fn reset_inherited_state() -> std::io::Result<()> {
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    signals::reset_all()?;
    rlimits::raise_soft_limits()
}
