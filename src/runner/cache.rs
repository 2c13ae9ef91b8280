//! Stored runs, by content. Grades are never stored, so a changed rubric needs no new run.
//!
//! An error here is never reported: the run is made again instead.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::disk;
use crate::model::{Cause, Finding, Note, Run};

const MAX_AGE: Duration = Duration::from_secs(60 * 24 * 3600);
/// An entry is read and written whole, so this bounds the memory that each job needs for it.
const MAX_ENTRY_BYTES: usize = 16 << 20;

/// Whether runs are read from the cache and written to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reuse {
    Yes,
    No,
}

/// The cache folder, which only its owner can read. It is created on first use.
pub fn folder() -> Option<&'static Path> {
    static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let chosen = env::var_os("WHYMARK_CACHE").filter(|value| !value.is_empty());
        let folder = chosen.map(PathBuf::from).or(dirs::cache_dir().map(|at| at.join("whymark")))?;
        create_private(&runs_folder(&folder)).ok()?;
        std::path::absolute(folder).ok()
    });
    FOLDER.as_deref()
}

pub fn runs_folder(cache: &Path) -> PathBuf {
    cache.join("runs")
}

fn create_private(folder: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

pub fn key(parts: &impl Serialize) -> String {
    Digest::default().add(env!("CARGO_PKG_VERSION")).add_json(parts).hex()
}

/// A run for each key. `run_missing` is given the indexes of those that `lookup` lacks, if any.
pub fn get_or_run<E>(
    keys: &[String],
    lookup: impl FnMut(&String) -> Option<Run>,
    run_missing: impl FnOnce(&[usize]) -> Result<Vec<Run>, E>,
) -> Result<Vec<Run>, E> {
    let stored: Vec<Option<Run>> = keys.iter().map(lookup).collect();
    let missing: Vec<usize> = (0..keys.len()).filter(|&index| stored[index].is_none()).collect();
    let mut fresh =
        if missing.is_empty() { Vec::new() } else { run_missing(&missing)? }.into_iter();
    Ok(stored.into_iter().filter_map(|run| run.or_else(|| fresh.next())).collect())
}

/// What is known of one program under one toolchain.
#[derive(Default, Serialize, Deserialize)]
pub struct CacheEntry {
    pub build_error: Option<Finding>,
    pub notes: Vec<Note>,
    /// By the digest of the task and its limits.
    pub runs: BTreeMap<String, Run>,
}

impl CacheEntry {
    /// Adds the run, unless it depends on the machine's load or the entry is full.
    pub fn insert(&mut self, key: &str, run: &Run) {
        let size = |run: &Run| {
            run.stdout.len()
                + run.stderr.len()
                + run.files.values().map(|file| file.len()).sum::<usize>()
        };
        let fits = self.runs.values().chain([run]).map(size).sum::<usize>() <= MAX_ENTRY_BYTES;
        if fits && run.failures().all(|failure| failure.cause != Cause::WallTime) {
            self.runs.insert(key.to_owned(), run.clone());
        }
    }
}

/// The file of one [`CacheEntry`].
pub struct CacheFile {
    folder: PathBuf,
    path: PathBuf,
}

impl CacheFile {
    pub fn new(cache: &Path, key: &str) -> CacheFile {
        let folder = runs_folder(cache).join(key.get(..2).unwrap_or(key));
        CacheFile { path: folder.join(format!("{key}.json")), folder }
    }

    pub fn read(&self) -> CacheEntry {
        let saved = fs::read(&self.path).unwrap_or_default();
        serde_json::from_slice(&saved).unwrap_or_default()
    }

    pub fn write(&self, entry: &CacheEntry) {
        if let (Ok(()), Ok(json)) = (create_private(&self.folder), serde_json::to_vec(entry)) {
            let _ = disk::replace(&self.path, &json);
        }
        // Each write prunes its own folder, so the cache stays bounded without a pass over all of it.
        for other in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let modified = other.metadata().and_then(|data| data.modified());
            if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > MAX_AGE)) {
                let _ = fs::remove_file(other.path());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Failure;

    #[test]
    fn only_runs_that_would_repeat_and_that_fit_are_kept() {
        let failed = |cause| Run { failure: Some(Failure::new(cause, "")), ..Run::default() };
        let mut entry = CacheEntry::default();
        entry.insert("asleep", &failed(Cause::WallTime));
        entry.insert("looping", &failed(Cause::CpuTime));
        entry.insert("full", &Run::printing(vec![0; MAX_ENTRY_BYTES]));
        entry.insert("over", &Run::printing("1"));
        assert_eq!(entry.runs.keys().collect::<Vec<_>>(), ["full", "looping"]);
    }
}
