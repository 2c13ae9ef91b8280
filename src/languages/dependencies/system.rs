//! The system's own packages and libraries.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::languages::toolchain::{on_path, query};

pub const PREFIXES_VARIABLE: &str = "CMAKE_PREFIX_PATH";

/// Those of the packages that are not installed. `None` on a system without dpkg.
pub fn missing_apt<'p>(packages: &[&'p String]) -> Option<Vec<&'p String>> {
    let format = "--showformat=${db:Status-Status} ${Package} ${Provides}\n";
    let listing = query(&on_path("dpkg-query")?, &["--show", format], &[]).ok()?;
    let lines = listing.lines().filter_map(|line| line.strip_prefix("installed "));
    let installed: HashSet<&str> = lines.flat_map(|line| line.split([' ', ','])).collect();
    Some(packages.iter().copied().filter(|name| !installed.contains(name.as_str())).collect())
}

pub fn apt_command(packages: &[&String]) -> String {
    let names: Vec<&str> = packages.iter().map(|name| name.as_str()).collect();
    format!("sudo apt install {}", names.join(" "))
}

/// Where libraries for C and C++ are installed besides the system's folders, as CMake is told.
pub fn library_prefixes() -> Vec<PathBuf> {
    let listed = std::env::var_os(PREFIXES_VARIABLE).unwrap_or_default();
    std::env::split_paths(&listed).filter(|prefix| prefix.is_absolute()).collect()
}
