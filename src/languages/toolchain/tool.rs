//! An installed program, and the files that a sandbox must let it read.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::digest::Digest;
use crate::sandbox::Access;

/// What is readable of a prefix, such as /usr/local, that holds other things too.
const PREFIX_PARTS: [&str; 6] = ["bin", "lib", "lib64", "libexec", "include", "share/perl5"];

/// What the system's package managers change with every installation.
const PACKAGE_DATABASES: [&str; 4] = [
    "/var/lib/dpkg/status",
    "/var/lib/rpm/rpmdb.sqlite",
    "/lib/apk/db/installed",
    "/usr/local/include",
];

/// The programs that one project is built and run with.
#[derive(Clone, Default)]
pub struct Toolchain {
    pub label: String,
    /// By the name that a command calls them. The language's own is `{tool}`.
    pub tools: BTreeMap<String, Tool>,
    pub access: Access,
    /// What its programs need in order to find the spec's dependencies.
    pub environment: BTreeMap<String, String>,
}

/// What a command says about itself when it is probed.
#[derive(Default, Serialize, Deserialize)]
pub struct Installation {
    pub version: String,
    /// The real program, which a shim only forwards to.
    pub program: PathBuf,
    /// The prefixes that it uses besides its own.
    pub prefixes: Vec<PathBuf>,
    /// Where its third-party packages are installed.
    pub package_folders: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Tool {
    pub program: PathBuf,
    pub version: String,
    pub readable: Vec<PathBuf>,
    /// Changes when the program is replaced.
    pub stamp: String,
    package_folders: Vec<PathBuf>,
    /// Changes when a package is installed, upgraded or removed.
    packages_stamp: String,
}

impl Tool {
    /// `etc_name` names its settings in /etc, and `prefix_parts` its further files under a prefix.
    pub fn new(installation: Installation, etc_name: Option<&str>, prefix_parts: &[&str]) -> Tool {
        let Installation { version, program, mut prefixes, package_folders } = installation;
        let real = program.canonicalize().unwrap_or_else(|_| program.clone());
        prefixes.extend(install_prefix(&real));
        // Conda spreads one toolchain over its whole environment.
        let conda = real.ancestors().find(|folder| folder.join("conda-meta").is_dir());
        prefixes.extend(conda.map(PathBuf::from));
        let mut readable: Vec<PathBuf> =
            prefixes.iter().flat_map(|prefix| readable_parts(prefix, prefix_parts)).collect();
        readable.push(program.clone());
        readable.extend(etc_name.into_iter().flat_map(settings_in_etc));
        readable.sort();
        readable.dedup();
        let databases = PACKAGE_DATABASES.iter().map(PathBuf::from);
        let databases = databases.chain(conda.map(|prefix| prefix.join("conda-meta")));
        let watched = readable.iter().chain(&package_folders).cloned().chain(databases);
        let packages_stamp = watched.map(|path| stamp(&path)).collect();
        Tool { stamp: stamp(&program), program, version, readable, package_folders, packages_stamp }
    }

    pub fn folder(&self) -> PathBuf {
        self.program.parent().map(PathBuf::from).unwrap_or_default()
    }

    /// The installed packages that have one of these names.
    pub fn packages(&self, names: &BTreeSet<String>) -> BTreeSet<PathBuf> {
        let entries = self.package_folders.iter().flat_map(fs::read_dir).flatten().flatten();
        let is_named = |path: &PathBuf| {
            path.file_prefix().and_then(OsStr::to_str).is_some_and(|name| names.contains(name))
        };
        entries.map(|entry| entry.path()).filter(is_named).collect()
    }
}

/// Changes when any file beneath `top` is edited.
pub fn tree_stamp(top: &Path) -> String {
    let mut digest = Digest::default();
    let entries = WalkDir::new(top).sort_by_file_name().into_iter().flatten();
    for metadata in entries.flat_map(|entry| entry.metadata()).filter(|m| m.is_file()) {
        digest.add(format!("{} {:?}", metadata.len(), metadata.modified().ok()));
    }
    digest.hex()
}

/// `/opt/x` for `/opt/x/bin/tool`.
pub fn install_prefix(program: &Path) -> Option<PathBuf> {
    let folder = program.parent()?;
    folder.parent().filter(|_| folder.ends_with("bin")).map(PathBuf::from)
}

pub fn executable_in(folder: &Path, name: &str) -> Option<PathBuf> {
    which::which(folder.join(name)).ok()
}

/// A file's real path, size and modification time.
pub fn stamp(path: &Path) -> String {
    let metadata = fs::metadata(path).ok().map(|found| (found.len(), found.modified().ok()));
    format!("{:?} {metadata:?}", path.canonicalize().ok())
}

fn readable_parts(prefix: &Path, further: &[&str]) -> Vec<PathBuf> {
    // A JDK has a file `release`.
    let is_dedicated = ["conda-meta", "release"].iter().any(|mark| prefix.join(mark).exists());
    if is_dedicated && !env::home_dir().is_some_and(|home| home.starts_with(prefix)) {
        return vec![prefix.to_owned()];
    }
    let parts = PREFIX_PARTS.iter().chain(further).map(|part| prefix.join(part));
    parts.filter(|part| part.exists()).collect()
}

/// /etc/php and /etc/php8, but not /etc/phpmyadmin.
fn settings_in_etc(name: &str) -> impl Iterator<Item = PathBuf> {
    let is_match = move |entry: &fs::DirEntry| {
        let found = entry.file_name().to_string_lossy().into_owned();
        found.strip_prefix(name).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    fs::read_dir("/etc").into_iter().flatten().flatten().filter(is_match).map(|entry| entry.path())
}
