//! Folders, file modes and the search path.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub fn inherited_environment() -> Vec<(&'static str, OsString)> {
    Vec::new()
}

pub fn search_path() -> Vec<PathBuf> {
    ["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from).to_vec()
}

pub fn private_folder() -> io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("whymark-").permissions(Permissions::from_mode(0o700));
    builder.tempdir_in(std::env::temp_dir().canonicalize()?)
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// A file system that is out of inodes is as full as one that is out of blocks.
pub fn free_bytes(folder: &Path) -> io::Result<u64> {
    let stats = rustix::fs::statvfs(folder)?;
    let inodes = if stats.f_files == 0 { u64::MAX } else { stats.f_favail };
    Ok(stats.f_bavail.saturating_mul(stats.f_frsize).min(inodes.saturating_mul(4096)))
}
