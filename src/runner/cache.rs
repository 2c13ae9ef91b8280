//! Stored runs, by content. Grades are never stored, so a changed rubric needs no new run.
//!
//! An error here is never reported: the run is made again instead.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::disk;
use crate::model::{Cause, Finding, Note, Run, Warning};

const CHECKSUM_BYTES: usize = 65;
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

/// The runs for these keys. `run_missing` is given the indexes of those that `lookup` lacks, if any.
/// Where it returns too few, the result ends at the first that is still missing.
pub fn get_or_run<E>(
    keys: &[String],
    lookup: impl FnMut(&String) -> Option<Run>,
    run_missing: impl FnOnce(&[usize]) -> Result<Vec<Run>, E>,
) -> Result<Vec<Run>, E> {
    let stored: Vec<Option<Run>> = keys.iter().map(lookup).collect();
    let missing: Vec<usize> = (0..keys.len()).filter(|&index| stored[index].is_none()).collect();
    let fresh = if missing.is_empty() { Vec::new() } else { run_missing(&missing)? };
    let mut fresh = fresh.into_iter();
    Ok(stored.into_iter().map_while(|run| run.or_else(|| fresh.next())).collect())
}

/// The run that is stored under this key, or else a new one, which is then stored.
pub fn load_or_store<E>(key: &str, make: impl FnOnce() -> Result<Run, E>) -> Result<Run, E> {
    let file = folder().map(|cache| CacheFile::new(cache, key));
    if let Some(run) = file.as_ref().and_then(|file| file.read().runs.remove(key)) {
        return Ok(run);
    }
    let (run, mut entry) = (make()?, CacheEntry::default());
    entry.insert(key, &run);
    file.iter().for_each(|file| file.write(&entry));
    Ok(run)
}

/// What is known of one program under one toolchain.
#[derive(Default, Serialize, Deserialize)]
pub struct CacheEntry {
    pub build_error: Option<Finding>,
    pub other_errors: Vec<Finding>,
    pub notes: Vec<Note>,
    pub warnings: Vec<Warning>,
    /// By the digest of the task and its limits.
    pub runs: BTreeMap<String, Run>,
    /// The sum of the runs' sizes.
    bytes: usize,
}

impl CacheEntry {
    /// Adds the run, unless it depends on the machine's load or the entry is full.
    pub fn insert(&mut self, key: &str, run: &Run) {
        let fits = self.bytes + run.size() <= MAX_ENTRY_BYTES;
        let failures = run.failures().chain(run.interactor.iter().flat_map(|r| r.failures()));
        if fits && failures.chain(&run.failed_cells).all(|it| it.cause != Cause::WallTime) {
            self.bytes += run.size();
            self.runs.insert(key.to_owned(), run.clone());
        }
    }
}

/// The file of one [`CacheEntry`], or of what a search found.
pub struct CacheFile {
    folder: PathBuf,
    path: PathBuf,
}

impl CacheFile {
    pub fn new(cache: &Path, key: &str) -> CacheFile {
        let folder = runs_folder(cache).join(key.get(..2).unwrap_or(key));
        CacheFile { path: folder.join(format!("{key}.json")), folder }
    }

    /// A file that is missing or damaged reads as an empty entry.
    pub fn read(&self) -> CacheEntry {
        self.read_value().unwrap_or_default()
    }

    pub fn read_value<T: DeserializeOwned>(&self) -> Option<T> {
        let saved = fs::read(&self.path).unwrap_or_default();
        let (checksum, json) = saved.split_at_checked(CHECKSUM_BYTES).unwrap_or_default();
        let is_intact = checksum == self.checksum(json).as_bytes();
        is_intact.then(|| serde_json::from_slice(json).ok()).flatten()
    }

    /// The first line. It covers the file's name, so that one entry cannot pass for another.
    fn checksum(&self, json: &[u8]) -> String {
        let name = self.path.file_name().unwrap_or_default().as_encoded_bytes();
        Digest::default().add(name).add(json).hex() + "\n"
    }

    pub fn write(&self, entry: &impl Serialize) {
        if let (Ok(()), Ok(json)) = (create_private(&self.folder), serde_json::to_vec(entry)) {
            let _ = disk::replace(&self.path, &[self.checksum(&json).as_bytes(), &json].concat());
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

    #[test]
    fn a_file_with_any_byte_changed_or_under_another_name_reads_as_empty() {
        let cache = tempfile::TempDir::new().unwrap();
        let (file, other) =
            (CacheFile::new(cache.path(), "aa1"), CacheFile::new(cache.path(), "aa2"));
        let mut entry = CacheEntry::default();
        entry.insert("case", &Run::printing("42"));
        file.write(&entry);
        assert_eq!(file.read().runs, entry.runs);
        let saved = fs::read(&file.path).unwrap();
        fs::write(&other.path, &saved).unwrap();
        assert!(other.read().runs.is_empty());
        for index in 0..saved.len() {
            let mut damaged = saved.clone();
            damaged[index] ^= 1;
            for contents in [&damaged[..], &saved[..index]] {
                fs::write(&file.path, contents).unwrap();
                assert!(file.read().runs.is_empty(), "{index}");
            }
        }
    }
}
