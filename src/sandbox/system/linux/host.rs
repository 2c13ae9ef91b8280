//! The machine's own files that a sandbox needs.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

/// The system's programs and libraries, wherever a distribution or a package manager keeps them.
const SYSTEM_TREES: [&str; 14] = [
    "/usr",
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/home/linuxbrew/.linuxbrew",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/crypto-policies",
    "/etc/ssl/openssl.cnf",
];
pub const DEVICES: [&str; 5] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

pub fn readable() -> &'static [PathBuf] {
    static PRESENT: LazyLock<Vec<PathBuf>> =
        LazyLock::new(|| SYSTEM_TREES.iter().map(PathBuf::from).filter(|p| p.exists()).collect());
    &PRESENT
}

/// This path stays right even if the binary is replaced while it runs.
pub fn own_binary() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Whether any user can read `path`, and if asked, get to it as well.
pub fn is_open_to_all(path: &Path, with_ancestors: bool) -> bool {
    let allows = |path: &Path, bit| fs::metadata(path).map_or(true, |m| m.mode() & bit != 0);
    allows(path, 0o004) && (!with_ancestors || path.ancestors().skip(1).all(|p| allows(p, 0o001)))
}

/// The folder of pseudo-terminals.
pub const TERMINALS: &str = "/dev/pts";
