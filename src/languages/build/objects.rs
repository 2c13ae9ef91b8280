//! One call of a compiler on exactly the files that it may read, so that its output can be kept.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use itertools::Itertools;
use parking_lot::Mutex;

use super::commands::run_steps;
use super::context::{BuildContext, BuildResult};
use super::recipe::{OUTPUT, Recipe};
use crate::digest::Digest;
use crate::languages::toolchain::runner_version;
use crate::model::Bytes;
use crate::{disk, parallel};

/// The cache keeps this many, the most recently used. A test file's takes a few megabytes.
const MAX_STORED: usize = 128;
const MAX_THREADS: usize = 16;

/// Its steps make `{output}`.
pub struct Compilation<'a> {
    pub context: &'a BuildContext,
    /// Its `files` are all that the compiler finds.
    pub recipe: Recipe,
}

/// By key, so that two builds that need one object do not both make it.
#[derive(Default)]
struct Locks(Mutex<BTreeMap<String, Arc<Mutex<()>>>>);

impl Compilation<'_> {
    pub fn run(&self) -> BuildResult<Bytes> {
        let _slot = self.context.resources.slots.acquire();
        let context = BuildContext { files: self.recipe.files.clone(), ..self.context.clone() };
        let built = run_steps(&context, &self.recipe, &self.recipe.steps)?;
        Ok(built.map(|mut built| built.files.remove(OUTPUT).unwrap_or_default()))
    }

    /// It covers all that decides the output.
    pub fn key(&self) -> String {
        let mut digest = Digest::default();
        digest.add(runner_version()).add_json(&self.context.toolchain.tools);
        digest.add_json(&self.recipe.steps).add_json(&self.context.toolchain.access.shared_files);
        digest.add_json(&self.context.toolchain.environment).add_json(&self.recipe.environment);
        self.recipe.files.iter().for_each(|(path, contents)| _ = digest.add(path).add(contents));
        format!("{:.32}", digest.hex())
    }

    /// From the cache, if it is there.
    pub fn stored(&self) -> BuildResult<Bytes> {
        stored_object(self.context, &self.key(), || self.run())
    }

    /// Does `work` while no other thread does so for the same compilation.
    pub fn alone<T>(&self, work: impl FnOnce(&str) -> T) -> T {
        let key = self.key();
        alone(self.context, &key, || work(&key))
    }
}

/// What the cache has under `key`, which must cover all that decides what `make` gives.
pub fn stored_object(
    context: &BuildContext,
    key: &str,
    make: impl FnOnce() -> BuildResult<Bytes>,
) -> BuildResult<Bytes> {
    let Some(folder) = context.resources.cache.as_ref().map(|it| it.join("objects")) else {
        return make();
    };
    alone(context, key, || {
        if let Some(object) = read(&folder.join(key)) {
            return Ok(Ok(object));
        }
        let made = make()?;
        if let Ok(object) = &made {
            // A cache that cannot be written only costs time.
            let _ = disk::replace(&folder.join(key), &[&checksum(object)[..], object].concat());
            remove_oldest(&folder, MAX_STORED);
        }
        Ok(made)
    })
}

fn alone<T>(context: &BuildContext, key: &str, work: impl FnOnce() -> T) -> T {
    let locks = context.resources.service(Locks::default);
    let lock = Arc::clone(locks.0.lock().entry(key.to_owned()).or_default());
    let _held = lock.lock();
    work()
}

fn checksum(object: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(object);
    crc.sum().to_le_bytes()
}

/// A damaged file would fail every later link.
fn read(path: &Path) -> Option<Bytes> {
    let stored = fs::read(path).ok()?;
    let (sum, object) = stored.split_first_chunk()?;
    mark_used(path);
    (*sum == checksum(object)).then(|| object.to_vec().into())
}

pub fn mark_used(path: &Path) {
    let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
}

pub fn remove_oldest(folder: &Path, kept: usize) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let dated = entries.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.path())));
    for (_, path) in dated.sorted().rev().skip(kept) {
        let _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    }
}

/// `work` for each item, in order. Each must take a job slot for whatever it runs.
pub fn in_parallel<I: Sync, T: Send>(items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
    parallel::map(MAX_THREADS, items, work)
}
