//! What differs between systems. Each offers a `Jail` that the helper enters, and a `Process`.

#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(not(target_os = "linux"))]
mod unconfined;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

#[cfg(target_os = "linux")]
pub use linux::{Jail, is_open_to_all, lacks, own_binary, readable};
#[cfg(not(target_os = "linux"))]
pub use unconfined::{Jail, is_open_to_all, lacks, own_binary, readable};
#[cfg(unix)]
pub use unix::{
    Process, detach, kept_environment, on_interrupt, private_folder, search_path, set_mode,
};
#[cfg(windows)]
pub use windows::{
    Process, detach, kept_environment, on_interrupt, private_folder, search_path, set_mode,
};

use super::protocol::{Layout, Place};

const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
/// Set for every graded program.
const CONFINED_VARIABLE: &str = "WHYMARK_CONFINED";

pub const FIXED_ENVIRONMENT: [(&str, &str); 5] = [
    ("LANG", LOCALE),
    ("LC_ALL", LOCALE),
    ("TZ", "UTC"),
    ("TERM", "dumb"),
    (CONFINED_VARIABLE, "1"),
];

#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    Error,
}

/// Takes a program's output as it comes.
pub type Sink<'a> = &'a mut dyn FnMut(Stream, &[u8]);

/// One measurement of a program and all its descendants.
#[derive(Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// The part of `cpu` used by the runtime's own threads.
    pub uncharged: Duration,
    pub memory: u64,
    /// Processes and threads.
    pub tasks: u32,
    /// Some thread is running, or waiting its turn on a busy machine.
    pub wants_a_core: bool,
}

/// The account of the processes that have gone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Remains {
    pub cpu: Duration,
    pub peak_memory: u64,
    /// How many were there at the end.
    pub processes: u32,
}

/// Whether this process was started by a graded program.
pub fn is_confined() -> bool {
    #[cfg(unix)]
    if unix::has_fixed_limits() {
        return true;
    }
    std::env::var_os(CONFINED_VARIABLE).is_some()
}

fn make_places(base: &Path) -> io::Result<()> {
    Place::ALL.into_iter().try_for_each(|place| {
        let folder = base.join(place.name());
        fs::create_dir(&folder)?;
        set_mode(&folder, if place.is_writable() { 0o777 } else { 0o755 })
    })
}

/// Makes the folders of a sandbox that shares the machine's file system.
fn furnish(layout: &Layout) -> io::Result<()> {
    make_places(&layout.base)?;
    for file in &layout.lent {
        let name = file.file_name().unwrap_or_default();
        let copy = layout.base.join(Place::Lent.name()).join(name);
        // Lent files only save time, so one that cannot be had is no error.
        let _ = fs::hard_link(file, &copy).or_else(|_| fs::copy(file, &copy).map(drop));
    }
    Ok(())
}

/// How the helper hears that the grader has gone.
fn grader_gone() -> io::Error {
    io::ErrorKind::UnexpectedEof.into()
}
