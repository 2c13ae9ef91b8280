//! A system that has limits and none of the layers: macOS and Windows.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Process;
use super::environment::create_shared_folders;
use crate::sandbox::protocol::Config;
use crate::sandbox::{Budget, Launch, Layer};

pub fn readable() -> &'static [PathBuf] {
    &[]
}

pub fn own_binary() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn why_unavailable(_: Layer) -> Option<&'static str> {
    Some("only on Linux")
}

pub fn is_open_to_all(_: &Path, _with_ancestors: bool) -> bool {
    true
}

pub struct Isolation;

impl Isolation {
    pub fn enter(config: &Config) -> io::Result<Isolation> {
        create_shared_folders(config)?;
        #[cfg(unix)]
        super::unix::install_sigchld_handler()?;
        Ok(Isolation)
    }

    pub fn spawn(&self, command: Command, _: &Launch, _budget: &Budget) -> io::Result<Process> {
        #[cfg(unix)]
        return Process::spawn(command, _budget, None, || Ok(()));
        #[cfg(windows)]
        return Process::spawn(command);
    }

    pub fn has_own_disk(&self) -> bool {
        false
    }

    pub fn disk_used(&self) -> Option<u64> {
        None
    }

    pub fn limit_disk(&self, _: u64) -> io::Result<()> {
        Ok(())
    }

    pub fn lift_disk_limit(&self) -> io::Result<()> {
        Ok(())
    }
}
