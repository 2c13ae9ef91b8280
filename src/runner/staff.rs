//! One of the instructor's programs: confined like a student's, and built when it is first needed.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;

use super::cache::{self, CacheEntry, Reuse};
use super::context::Runner;
use super::error::{Blame, StaffProgramError};
use crate::languages::{BuildOptions, Built, DataFiles, Program, Project, Suite, Supplied};
use crate::model::{Evidence, Fault, Files, Finding, Limits, Run, Task, Verdict};
use crate::project::{self, Harness};
use crate::text;

const MAX_STDERR_BYTES: usize = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Reference,
    WrongSolution,
    Generator,
    Checker,
    Interactor,
}

#[derive(Clone, Debug, Serialize)]
pub struct StaffSource {
    /// As the spec gives it.
    pub path: String,
    pub files: Files,
}

pub struct StaffProgram {
    role: Role,
    pub source: StaffSource,
    options: BuildOptions,
    /// With the digest of its sources and its toolchain.
    project: OnceLock<Result<(Project, String), StaffProgramError>>,
    built: OnceLock<Result<Arc<Program>, StaffProgramError>>,
    /// The runs of this command, by cache key.
    runs: Mutex<HashMap<String, Run>>,
    /// The same source with each harness that it has been given, by the digest of that.
    with_harnesses: Mutex<HashMap<String, Arc<StaffProgram>>>,
}

/// Far above a student's, so that no answer depends on how busy the machine is.
pub fn generous_limits(limits: &Limits) -> Limits {
    Limits {
        time: limits.time.saturating_mul(5).saturating_add(Duration::from_secs(2)),
        memory: limits.memory.max(1 << 30),
        output: limits.output.max(64 << 20),
        processes: limits.processes.max(64),
        disk: limits.disk.max(256 << 20),
    }
}

impl StaffProgram {
    pub fn new(role: Role, source: StaffSource, options: BuildOptions) -> StaffProgram {
        let (project, built, runs, with_harnesses) = Default::default();
        StaffProgram { role, source, options, project, built, runs, with_harnesses }
    }

    pub fn with_harness(
        &self,
        make: impl FnOnce(&Files, BuildOptions) -> Result<Harness, Finding>,
    ) -> Result<Arc<StaffProgram>, StaffProgramError> {
        let harness = make(&self.source.files, self.options.clone());
        let options = harness.map_err(|finding| self.build_error(&finding))?.options;
        let mut known = self.with_harnesses.lock();
        let program = known.entry(cache::key(&(
            &options.overlay,
            options.runs_commands,
            options.suite.as_deref().map(Suite::digest),
        )));
        let new = || Arc::new(StaffProgram::new(self.role, self.source.clone(), options));
        Ok(Arc::clone(program.or_insert_with(new)))
    }

    pub fn run(
        &self,
        runner: &Runner,
        tasks: &[Task],
        limits: &Limits,
        reuse: Reuse,
    ) -> Result<Vec<Run>, StaffProgramError> {
        if tasks.is_empty() {
            return Ok(Vec::new());
        }
        if reuse == Reuse::No {
            return self.run_uncached(runner, tasks, limits);
        }
        let (_, identity) = self.project(runner)?;
        let keys: Vec<String> =
            tasks.iter().map(|task| cache::key(&(identity, task, limits))).collect();
        let lookup = |key: &String| {
            let in_memory = self.runs.lock().get(key).cloned();
            in_memory.or_else(|| runner.cache_file(key)?.read().runs.remove(key))
        };
        // One file for each run, since a checker's runs grow with the class.
        cache::get_or_run(&keys, lookup, |missing| {
            let tasks: Vec<Task> = missing.iter().map(|&index| tasks[index].clone()).collect();
            let runs = self.run_uncached(runner, &tasks, limits)?;
            for (key, run) in missing.iter().map(|&index| &keys[index]).zip(&runs) {
                let mut entry = CacheEntry::default();
                entry.insert(key, run);
                runner.cache_file(key).iter().for_each(|file| file.write(&entry));
                self.runs.lock().insert(key.clone(), run.clone());
            }
            Ok(runs)
        })
    }

    /// The error for something that the program did wrong on the case of this name.
    pub fn failed_on(&self, case: &str, what: &str, run: &Run) -> StaffProgramError {
        let stderr = text::output(&run.stderr);
        let stderr = stderr.trim_end();
        let start = stderr.ceil_char_boundary(stderr.len().saturating_sub(MAX_STDERR_BYTES));
        let detail = match &stderr[start..] {
            "" => what.to_owned(),
            tail => format!("{what} Its standard error ends:\n{tail}"),
        };
        self.error(Blame::Case, &format!("failed on {case}"), &detail)
    }

    /// Any crash or limit is an error, and so is any other exit code than the one given.
    pub fn expect_exit(
        &self,
        exit_code: Option<i32>,
        case: &str,
        run: &Run,
    ) -> Result<(), StaffProgramError> {
        let what = match (&run.failure, exit_code.zip(run.exit_code)) {
            (Some(failure), _) => describe(&failure.finding()),
            (None, Some((wanted, given))) if wanted != given => {
                format!("It ended with exit code {given} instead of {wanted}.")
            }
            _ => return Ok(()),
        };
        Err(self.failed_on(case, &what, run))
    }

    pub fn build(&self, runner: &Runner) -> Result<Arc<Program>, StaffProgramError> {
        let build = || {
            let (project, _) = self.project(runner)?;
            match runner.pool().and_then(|pool| pool.build(project)) {
                Ok(Built::Ready(program)) => Ok(Arc::new(program)),
                Ok(Built::Failed(errors)) => Err(self.build_error(&errors.first)),
                Err(fault) => Err(self.machine_error(fault)),
            }
        };
        self.built.get_or_init(build).clone()
    }

    fn run_uncached(
        &self,
        runner: &Runner,
        tasks: &[Task],
        limits: &Limits,
    ) -> Result<Vec<Run>, StaffProgramError> {
        let (program, (project, _)) = (self.build(runner)?, self.project(runner)?);
        runner.connect(&program, tasks)?;
        let run = |project: &Project, tasks: &[Task]| -> Result<Vec<Run>, StaffProgramError> {
            let runs = program.run(&project.data.add_to(tasks), limits).into_iter();
            runs.map(|run| run.map_err(|fault| self.machine_error(fault))).collect()
        };
        let mut runs = run(project, tasks)?;
        // Its own files that a case names are held back at first, since the case may test their absence.
        let has_crashed =
            |run: &Run| run.failures().any(|one| one.cause.verdict() == Verdict::Crashed);
        if runs.iter().any(has_crashed) {
            let complete = self.inspect(project.data.chosen, Supplied::All)?;
            let is_needed =
                |run: &Run| complete.data.files != project.data.files && has_crashed(run);
            for (task, first) in tasks.iter().zip(&mut runs).filter(|(_, run)| is_needed(run)) {
                let second = run(&complete, std::slice::from_ref(task))?.pop();
                *first = second.filter(|run| !has_crashed(run)).unwrap_or_else(|| first.clone());
            }
        }
        Ok(runs)
    }

    fn inspect(&self, place: DataFiles, supplied: Supplied) -> Result<Project, StaffProgramError> {
        let mut options = self.options.clone();
        options.choice.data_files = Some(DataFiles { supplied, ..place });
        project::inspect(&self.source.files, &options).map_err(|finding| self.build_error(&finding))
    }

    fn project(&self, runner: &Runner) -> Result<&(Project, String), StaffProgramError> {
        let inspect = || {
            let project = project::inspect(&self.source.files, &self.options);
            let mut project = project.map_err(|finding| self.build_error(&finding))?;
            if project.data.count > 0 {
                project = self.inspect(project.data.chosen, Supplied::Own)?;
            }
            let identity = runner.pool().and_then(|pool| pool.identify(&project));
            let digest = identity.map_err(|fault| self.machine_error(fault))?.digest;
            let digest = cache::key(&(digest, &project.data.files));
            Ok((project, digest))
        };
        self.project.get_or_init(inspect).as_ref().map_err(Clone::clone)
    }

    fn build_error(&self, finding: &Finding) -> StaffProgramError {
        self.error(Blame::Source, "could not be built", &describe(finding))
    }

    /// The cause is in the summary, since a student with a kit may have to install a toolchain.
    fn machine_error(&self, fault: Fault) -> StaffProgramError {
        self.error(Blame::Machine, &format!("could not be run: {fault}"), "")
    }

    fn error(&self, blame: Blame, what: &str, detail: &str) -> StaffProgramError {
        let role = match self.role {
            Role::Reference => "reference solution",
            Role::WrongSolution => "wrong solution",
            Role::Generator => "generator",
            Role::Checker => "checker",
            Role::Interactor => "interactor",
        };
        StaffProgramError {
            summary: format!("the assignment's {role} {what}"),
            detail: format!("It is {}. {detail}", self.source.path).trim_end().to_owned(),
            blame,
            is_checker: matches!(self.role, Role::Checker | Role::Interactor),
        }
    }
}

fn describe(finding: &Finding) -> String {
    let place = finding.location.iter().map(|place| format!(" At {place}."));
    let logs = finding.evidence.iter().filter_map(|evidence| match evidence {
        Evidence::Log { text, .. } => Some(format!("\n{text}")),
        _ => None,
    });
    std::iter::once(finding.message.clone()).chain(place).chain(logs).collect()
}
