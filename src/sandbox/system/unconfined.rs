//! The jail of a system that has limits and none of the layers: macOS and Windows.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Process, furnish};
use crate::sandbox::protocol::Layout;
use crate::sandbox::{Budget, Launch, Layer};

pub fn readable() -> &'static [PathBuf] {
    &[]
}

pub fn own_binary() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn lacks(_: Layer) -> Option<&'static str> {
    Some("only on Linux")
}

pub fn is_open_to_all(_: &Path, _with_ancestors: bool) -> bool {
    true
}

pub struct Jail;

impl Jail {
    pub fn enter(layout: &Layout) -> io::Result<Jail> {
        furnish(layout)?;
        #[cfg(unix)]
        super::unix::hang_bell()?;
        Ok(Jail)
    }

    pub fn spawn(&self, command: Command, _: &Launch, _budget: &Budget) -> io::Result<Process> {
        #[cfg(unix)]
        return Process::spawn(command, _budget, None, || Ok(()));
        #[cfg(windows)]
        return Process::spawn(command);
    }

    pub fn disk_used(&self) -> Option<u64> {
        None
    }

    pub fn cap_disk(&self, _: u64) -> io::Result<()> {
        Ok(())
    }

    pub fn lift_disk_cap(&self) -> io::Result<()> {
        Ok(())
    }
}
