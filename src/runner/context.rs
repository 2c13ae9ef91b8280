//! What all the runs of one command share.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cache;
use super::error::StaffProgramError;
use crate::languages::{BuildErrors, BuildPool, Built, PoolOptions, Program, Project, ToolRequest};
use crate::model::{Fault, Run, Task};
use crate::parallel;

#[derive(Clone, Default)]
pub struct Options {
    pub jobs: usize,
    pub use_cache: bool,
    /// What a program must not read, besides the cache.
    pub secrets: Vec<PathBuf>,
}

/// Builds the spec's interactor when it is first needed.
pub type BuildInteractor =
    Box<dyn Fn(&Runner) -> Result<Arc<Program>, StaffProgramError> + Send + Sync>;

/// The pool of jobs and the cache. Neither is set up until a program needs it.
#[derive(Default)]
pub struct Runner {
    options: Options,
    interactor: Option<BuildInteractor>,
    pool: OnceLock<Result<Arc<BuildPool>, Fault>>,
    /// The students' programs that are in use, by their digests.
    programs: Mutex<HashMap<String, Weak<Program>>>,
    /// The latest sanitized builds, which nothing else holds from one use to the next.
    sanitized: Mutex<VecDeque<Arc<Program>>>,
}

impl Runner {
    pub fn new(options: Options) -> Runner {
        Runner { options, ..Runner::default() }
    }

    pub fn with_interactor(self, interactor: Option<BuildInteractor>) -> Runner {
        Runner { interactor, ..self }
    }

    /// Gives the program the interactor, if one of the tasks needs it.
    pub(super) fn connect(
        &self,
        program: &Program,
        tasks: &[Task],
    ) -> Result<(), StaffProgramError> {
        let is_needed = tasks.iter().any(|task| task.interaction().is_some());
        if let Some(build) = self.interactor.as_ref().filter(|_| is_needed) {
            let interactor = build(self)?;
            program.interactor.get_or_init(|| interactor);
        }
        Ok(())
    }

    pub fn jobs(&self) -> usize {
        self.options.jobs.max(1)
    }

    /// The work's result for each item, with as many at once as there are jobs.
    pub fn in_parallel<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        parallel::map(self.jobs(), items, work)
    }

    /// Runs a tool on a submission's files, unless that run is in the cache.
    pub fn run_tool(&self, request: &ToolRequest<'_>) -> Result<Run, Fault> {
        let pool = self.pool()?;
        let tool = pool.find_tool(request)?;
        let key = cache::key(&tool.digest);
        match self.options.use_cache {
            true => cache::load_or_store(&key, || tool.run(request)),
            false => tool.run(request),
        }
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

    /// Builds the project, unless a build of it is still in use. The inner error is the compiler's.
    pub(super) fn build(
        &self,
        project: &Project,
        digest: &str,
    ) -> Result<Result<Arc<Program>, BuildErrors>, Fault> {
        if let Some(program) = self.programs.lock().get(digest).and_then(Weak::upgrade) {
            return Ok(Ok(program));
        }
        let program = match self.pool()?.build(project)? {
            Built::Ready(program) => Arc::new(program),
            Built::Failed(errors) => return Ok(Err(errors)),
        };
        let mut programs = self.programs.lock();
        programs.retain(|_, program| program.strong_count() > 0);
        programs.insert(digest.to_owned(), Arc::downgrade(&program));
        if project.is_sanitized {
            let mut sanitized = self.sanitized.lock();
            sanitized.push_front(Arc::clone(&program));
            sanitized.truncate(2 * self.jobs());
        }
        Ok(Ok(program))
    }

    /// What was stored under this key, in place of the many runs that led to it.
    pub fn load<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        self.cache_file(key)?.read_value()
    }

    pub fn store(&self, key: &str, value: &impl Serialize) {
        self.cache_file(key).iter().for_each(|file| file.write(value));
    }

    /// `None` when runs are not to be stored.
    pub(super) fn cache_file(&self, key: &str) -> Option<cache::CacheFile> {
        cache::folder().filter(|_| self.options.use_cache).map(|at| cache::CacheFile::new(at, key))
    }
}
