//! What differs between systems. Each offers an `Isolation` that the helper enters, and a `Process`.

#![allow(unsafe_code)]

mod environment;
mod error;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(any(windows, test))]
mod stack_size;
#[cfg(not(target_os = "linux"))]
mod unconfined;
#[cfg(unix)]
mod unix;
mod usage;
#[cfg(windows)]
mod windows;

pub use environment::{FIXED_ENVIRONMENT, is_confined};
pub use error::{context, grader_exited};
#[cfg(target_os = "linux")]
pub use linux::{Isolation, is_open_to_all, own_binary, readable, why_unavailable};
#[cfg(not(target_os = "linux"))]
pub use unconfined::{Isolation, is_open_to_all, own_binary, readable, why_unavailable};
#[cfg(unix)]
pub use unix::{
    Process, detach, free_bytes, inherited_environment, on_interrupt, private_folder, search_path,
    set_mode,
};
#[cfg(unix)]
pub use unix::{check_inherited_limits, reset_inherited_state, restore_sigchld};
pub use usage::{Children, FinalUsage, Sink, Stream, Usage, Waiting};
#[cfg(windows)]
pub use windows::{
    Process, ascii_path, decode_legacy, detach, free_bytes, inherited_environment, on_interrupt,
    private_folder, search_path, set_mode,
};
