//! A submission's program. It is built only when a run is not in the cache.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::cache::{self, CacheEntry, CacheFile, Reuse};
use super::context::Runner;
use super::error::RunError;
use crate::languages::{BuildErrors, Program, Project};
use crate::model::{Finding, Limits, Note, Run, Task, Warning};

/// A run that crashed or passed a limit earns nothing, so only the start of its output is kept.
const MAX_FAILED_OUTPUT_BYTES: usize = 32 * 1024;

pub struct StudentProgram<'a> {
    runner: &'a Runner,
    pub project: Project,
    /// The language and its version.
    pub language: String,
    /// The confinement that it runs under.
    pub layers: Vec<String>,
    /// Covers the sources and the toolchain.
    pub digest: String,
    /// Gets each run that is made, as it ends.
    pub listener: Option<Sender<(Task, Run)>>,
    built: Option<Arc<Program>>,
    cache_file: Option<CacheFile>,
    cached: CacheEntry,
}

impl<'a> StudentProgram<'a> {
    /// It shares its build with any other of the same project.
    pub fn new(runner: &'a Runner, project: Project) -> Result<StudentProgram<'a>, RunError> {
        let identity = runner.pool()?.identify(&project)?;
        let cache_file = runner.cache_file(&cache::key(&identity.digest));
        Ok(StudentProgram {
            runner,
            project,
            language: identity.label,
            layers: identity.layers,
            digest: identity.digest,
            listener: None,
            built: None,
            cached: cache_file.as_ref().map(CacheFile::read).unwrap_or_default(),
            cache_file,
        })
    }

    pub fn notes(&self) -> impl Iterator<Item = &Note> {
        self.project.notes.iter().chain(&self.cached.notes)
    }

    /// Of a build that failed: the errors after the first that do not follow from it.
    pub fn other_errors(&self) -> &[Finding] {
        &self.cached.other_errors
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.cached.warnings
    }

    /// The runs of the first tasks, up to the one with which they exceed `max_bytes` together.
    pub fn run_batch(
        &mut self,
        tasks: &[Task],
        limits: &Limits,
        (hidden, reuse): (bool, Reuse),
        max_bytes: usize,
    ) -> Result<Vec<Run>, RunError> {
        let (mut runs, mut bytes) = (Vec::new(), 0);
        while runs.len() < tasks.len() && bytes <= max_bytes {
            // Runs past the limit are dropped, so that where a batch ends does not depend on timing.
            let (left, room) = (&tasks[runs.len()..], max_bytes - bytes);
            let more = if reuse == Reuse::Yes && self.cache_file.is_some() {
                self.run_cached(left, limits, hidden, room)?
            } else {
                self.run_until(left, limits, room)?
            };
            for run in more {
                if bytes <= max_bytes {
                    bytes += run.size();
                    runs.push(run);
                }
            }
        }
        Ok(runs)
    }

    /// `hidden` is part of the key, because tasks of one call may share a sandbox: what a program
    /// saw among hidden cases must never be replayed for a visible one.
    fn run_cached(
        &mut self,
        tasks: &[Task],
        limits: &Limits,
        hidden: bool,
        max_bytes: usize,
    ) -> Result<Vec<Run>, RunError> {
        let data = cache::key(&self.project.data.files);
        let keys: Vec<String> =
            tasks.iter().map(|task| cache::key(&(task, limits, hidden, &data))).collect();
        let stored = self.cached.runs.clone();
        let run_missing = |missing: &[usize]| {
            let tasks: Vec<Task> = missing.iter().map(|&index| tasks[index].clone()).collect();
            let runs = self.run_until(&tasks, limits, max_bytes)?;
            for (&index, run) in missing.iter().zip(&runs) {
                self.cached.insert(&keys[index], run);
            }
            self.store();
            Ok(runs)
        };
        cache::get_or_run(&keys, |key| stored.get(key).cloned(), run_missing)
    }

    /// One task by itself, from the cache if it is there.
    pub fn run_stored(
        &mut self,
        task: Task,
        limits: &Limits,
        hidden: bool,
    ) -> Result<Run, RunError> {
        let runs = self.run_batch(&[task], limits, (hidden, Reuse::Yes), usize::MAX)?;
        Ok(runs.into_iter().next().unwrap_or_default())
    }

    pub fn run(&mut self, tasks: &[Task], limits: &Limits) -> Result<Vec<Run>, RunError> {
        self.run_until(tasks, limits, usize::MAX)
    }

    fn run_until(
        &mut self,
        tasks: &[Task],
        limits: &Limits,
        max_bytes: usize,
    ) -> Result<Vec<Run>, RunError> {
        let listener = self.listener.clone();
        let on_run = |index: usize, run: &Run| {
            listener.iter().for_each(|to| drop(to.send((tasks[index].clone(), run.clone()))));
        };
        let (runner, tasks) = (self.runner, self.project.data.add_to(tasks));
        let program = self.build()?;
        runner.connect(program, &tasks)?;
        let runs = program.run_until(&tasks, limits, max_bytes, &on_run).into_iter();
        Ok(runs.map(|run| run.map(cut_if_failed)).collect::<Result<_, _>>()?)
    }

    fn build(&mut self) -> Result<&Program, RunError> {
        if let Some(error) = &self.cached.build_error {
            return Err(RunError::BuildFailed(error.clone()));
        }
        let program = match self.built.take() {
            Some(program) => program,
            None => match self.runner.build(&self.project, &self.digest)? {
                Ok(program) => {
                    self.cached.notes = program.notes();
                    self.cached.warnings.clone_from(&program.warnings);
                    program
                }
                Err(BuildErrors { first: error, others }) => {
                    (self.cached.build_error, self.cached.other_errors) =
                        (Some(error.clone()), others);
                    // An error without a line may be a limit that only a busy machine reaches.
                    if error.location.is_some() {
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

fn cut_if_failed(run: Run) -> Run {
    if run.failures().next().is_some() {
        run.with_streams_cut(MAX_FAILED_OUTPUT_BYTES)
    } else {
        run
    }
}
