//! Filling a folder of the cache with another program's help.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::digest::Digest;
use crate::languages::toolchain::on_path;
use crate::model::Fault;

pub fn environment(cache: &Path, digest: &Digest) -> PathBuf {
    cache.join("environments").join(format!("{:.24}", digest.hex()))
}

/// `fill` works in an empty folder, and gives what is to become `folder`. So that exists only once
/// it is complete.
pub fn install_at(
    folder: &Path,
    fill: impl FnOnce(&Path) -> Result<PathBuf, Fault>,
) -> Result<(), Fault> {
    let failed = |error| Fault::could_not(format_args!("write {}", folder.display()), error);
    let parent = folder.parent().unwrap_or(folder);
    std::fs::create_dir_all(parent).map_err(failed)?;
    let staging = tempfile::TempDir::new_in(parent).map_err(failed)?;
    let filled = fill(staging.path())?;
    // Another whymark may have finished first.
    std::fs::rename(filled, folder)
        .or_else(|e| if folder.is_dir() { Ok(()) } else { Err(failed(e)) })
}

/// It shows its own errors. It runs away from the current folder, where a student's files could be.
pub fn run_installer(
    (name, mut command): (&str, Command),
    folder: &Path,
    what: &str,
    hint: &str,
) -> Result<(), Fault> {
    match command.current_dir(folder).stdout(std::io::stderr()).status() {
        Ok(status) if status.success() => Ok(()),
        _ => Err(Fault(format!("{name} could not install {what}; see its message above{hint}"))),
    }
}

/// `package` has the program on Debian and Ubuntu.
pub fn installer(name: &str, package: &str) -> Result<Command, Fault> {
    let missing = || {
        Fault(format!(
            "`{name}` was not found on PATH; install it (on Debian or Ubuntu: apt install {package})"
        ))
    };
    on_path(name).map(Command::new).ok_or_else(missing)
}
