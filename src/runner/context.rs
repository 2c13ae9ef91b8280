//! What all the runs of one command share.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::cache;
use crate::languages::{BuildPool, PoolOptions};
use crate::model::Fault;

#[derive(Default)]
pub struct Options {
    pub jobs: usize,
    pub use_cache: bool,
    /// What a program must not read, besides the cache.
    pub secrets: Vec<PathBuf>,
}

/// The pool of jobs and the cache. Neither is set up until a program needs it.
#[derive(Default)]
pub struct Runner {
    options: Options,
    pool: OnceLock<Result<Arc<BuildPool>, Fault>>,
}

impl Runner {
    pub fn new(options: Options) -> Runner {
        Runner { options, pool: OnceLock::new() }
    }

    pub fn jobs(&self) -> usize {
        self.options.jobs.max(1)
    }

    pub fn pool(&self) -> Result<&Arc<BuildPool>, Fault> {
        let open = || {
            let cache = cache::folder();
            let mut secrets = self.options.secrets.clone();
            secrets.extend(cache.map(cache::runs_folder));
            let cache = cache.map(Path::to_owned);
            BuildPool::new(PoolOptions { jobs: self.options.jobs, cache, secrets })
        };
        self.pool.get_or_init(open).as_ref().map_err(Fault::clone)
    }

    /// `None` when runs are not to be stored.
    pub(super) fn cache_file(&self, key: &str) -> Option<cache::CacheFile> {
        cache::folder().filter(|_| self.options.use_cache).map(|at| cache::CacheFile::new(at, key))
    }
}
