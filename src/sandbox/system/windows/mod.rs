//! Windows, which has limits and no confinement.

mod host;
mod input;
mod job;
mod process;
mod snapshot;

pub use host::{
    ascii_path, decode_legacy, detach, free_bytes, inherited_environment, on_interrupt,
    private_folder, search_path, set_mode,
};
pub use process::Process;
