//! Stored runs, by content. Grades are never stored, so a changed rubric needs no new run.
//!
//! The cache is only ever a shortcut: whatever goes wrong here, the work is simply done again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::disk;
use crate::model::{Cause, Finding, Note, Run};

const KEPT_FOR: Duration = Duration::from_secs(60 * 24 * 3600);
/// An entry is read and written whole, so this bounds the memory that each job needs for it.
const MAX_ENTRY_BYTES: usize = 16 << 20;

/// The cache folder, made if need be so that only its owner can read it.
pub fn folder() -> Option<PathBuf> {
    let variable =
        |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let of_system = || match env::consts::OS {
        "windows" => variable("LOCALAPPDATA"),
        "macos" => Some(env::home_dir()?.join("Library/Caches")),
        _ => variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache"))),
    };
    let folder = variable("WHYMARK_CACHE").or_else(|| Some(of_system()?.join("whymark")))?;
    make_private(&runs(&folder)).ok()?;
    std::path::absolute(folder).ok()
}

/// Where the runs are kept.
pub fn runs(cache: &Path) -> PathBuf {
    cache.join("runs")
}

fn make_private(folder: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// What is known of one submission under one toolchain.
#[derive(Default, Serialize, Deserialize)]
pub struct Entry {
    pub build_error: Option<Finding>,
    pub notes: Vec<Note>,
    /// By the digest of the task and its limits.
    pub runs: BTreeMap<String, Run>,
}

impl Entry {
    /// Keeps the run, unless it depends on the machine's load or the entry is full.
    pub fn keep(&mut self, key: &str, run: &Run) {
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

/// The place of one [`Entry`].
pub struct Slot {
    shelf: PathBuf,
    file: PathBuf,
}

impl Slot {
    pub fn new(cache: &Path, key: &str) -> Slot {
        let shelf = runs(cache).join(key.get(..2).unwrap_or(key));
        Slot { file: shelf.join(format!("{key}.json")), shelf }
    }

    pub fn read(&self) -> Entry {
        fs::read(&self.file)
            .ok()
            .and_then(|saved| serde_json::from_slice(&saved).ok())
            .unwrap_or_default()
    }

    pub fn write(&self, entry: &Entry) {
        if let (Ok(()), Ok(json)) = (make_private(&self.shelf), serde_json::to_vec(entry)) {
            let _ = disk::replace(&self.file, &json);
        }
        // Each write tidies its own shelf, so the cache stays bounded without a pass over all of it.
        for other in fs::read_dir(&self.shelf).into_iter().flatten().flatten() {
            let age = other
                .metadata()
                .and_then(|data| data.modified())
                .ok()
                .and_then(|t| t.elapsed().ok());
            if age.is_some_and(|age| age > KEPT_FOR) {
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
        let mut entry = Entry::default();
        entry.keep("asleep", &failed(Cause::WallTime));
        entry.keep("looping", &failed(Cause::CpuTime));
        entry.keep("full", &Run::printing(vec![0; MAX_ENTRY_BYTES]));
        entry.keep("over", &Run::printing("1"));
        assert_eq!(entry.runs.keys().collect::<Vec<_>>(), ["full", "looping"]);
    }
}
