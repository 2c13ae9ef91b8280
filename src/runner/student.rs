//! A submission's program. It is built only when a run is not in the cache.

use super::cache::{self, CacheEntry, CacheFile};
use super::context::Runner;
use super::error::RunError;
use crate::languages::{self, BuildOptions, Built, Program, Project};
use crate::model::{Bytes, Files, Limits, Note, Run, Task};

/// A run that crashed or passed a limit earns nothing, so only the start of its output is kept.
const MAX_FAILED_OUTPUT_BYTES: usize = 32 * 1024;

pub struct StudentProgram<'a> {
    runner: &'a Runner,
    pub project: Project,
    /// The language and its version.
    pub language: String,
    /// The confinement that it runs under.
    pub layers: Vec<String>,
    built: Option<Program>,
    cache_file: Option<CacheFile>,
    cached: CacheEntry,
}

impl<'a> StudentProgram<'a> {
    pub fn new(
        runner: &'a Runner,
        files: &Files,
        options: &BuildOptions,
    ) -> Result<StudentProgram<'a>, RunError> {
        let project = languages::inspect(files, options).map_err(RunError::BuildFailed)?;
        let identity = runner.pool()?.identify(&project)?;
        let cache_file = runner.cache_file(&cache::key(&identity.digest));
        Ok(StudentProgram {
            runner,
            project,
            language: identity.label,
            layers: identity.layers,
            built: None,
            cached: cache_file.as_ref().map(CacheFile::read).unwrap_or_default(),
            cache_file,
        })
    }

    pub fn notes(&self) -> impl Iterator<Item = &Note> {
        self.project.notes.iter().chain(&self.cached.notes)
    }

    /// `hidden` is part of the key, because tasks of one call may share a sandbox: what a program
    /// saw among hidden cases must never be replayed for a visible one.
    pub fn run_cached(
        &mut self,
        tasks: &[Task],
        limits: &Limits,
        hidden: bool,
    ) -> Result<Vec<Run>, RunError> {
        if self.cache_file.is_none() {
            return self.run(tasks, limits);
        }
        let keys: Vec<String> =
            tasks.iter().map(|task| cache::key(&(task, limits, hidden))).collect();
        let stored = self.cached.runs.clone();
        let run_missing = |missing: &[usize]| {
            let tasks: Vec<Task> = missing.iter().map(|&index| tasks[index].clone()).collect();
            let runs = self.run(&tasks, limits)?;
            for (&index, run) in missing.iter().zip(&runs) {
                self.cached.insert(&keys[index], run);
            }
            self.store();
            Ok(runs)
        };
        cache::get_or_run(&keys, |key| stored.get(key).cloned(), run_missing)
    }

    pub fn run(&mut self, tasks: &[Task], limits: &Limits) -> Result<Vec<Run>, RunError> {
        let runs = self.build()?.run(tasks, limits).into_iter();
        Ok(runs.map(|run| run.map(truncate_if_failed)).collect::<Result<_, _>>()?)
    }

    fn build(&mut self) -> Result<&Program, RunError> {
        if let Some(error) = &self.cached.build_error {
            return Err(RunError::BuildFailed(error.clone()));
        }
        let program = match self.built.take() {
            Some(program) => program,
            None => match self.runner.pool()?.build(&self.project)? {
                Built::Ready(program) => {
                    self.cached.notes = program.notes();
                    program
                }
                Built::Failed(error) => {
                    // An error without a line may be a limit that only a busy machine reaches.
                    if error.location.is_some() {
                        self.cached.build_error = Some(error.clone());
                        self.store();
                    }
                    return Err(RunError::BuildFailed(error));
                }
            },
        };
        Ok(self.built.insert(program))
    }

    fn store(&self) {
        if let Some(file) = &self.cache_file {
            file.write(&self.cached);
        }
    }
}

fn truncate_if_failed(mut run: Run) -> Run {
    if run.failures().next().is_some() {
        for stream in [&mut run.stdout, &mut run.stderr] {
            if stream.len() > MAX_FAILED_OUTPUT_BYTES {
                let start = &stream[..MAX_FAILED_OUTPUT_BYTES];
                *stream = Bytes::from([start, b"\n[... the rest is cut ...]\n"].concat());
            }
        }
    }
    run
}
