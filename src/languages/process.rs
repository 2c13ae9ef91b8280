//! Running a program as one process for each case.

use std::sync::Mutex;

use super::build::Site;
use super::crash::{self, Scrubber};
use super::native::Debugger;
use super::program::Session;
use super::project::folder;
use super::recipe::{Overhead, Recipe};
use super::records;
use crate::model::{Bytes, Cause, Failure, Fault, Files, Limits, Run, Task};
use crate::sandbox::{Budget, Collect, End, Outcome, Place, Sandbox, Stage, lock};

/// What a recipe built.
pub struct Installed {
    files: Files,
    recipe: Recipe,
    debugger: Debugger,
    /// Sandboxes that nothing has run in yet.
    ready: Mutex<Vec<Sandbox>>,
}

impl Installed {
    pub fn new(files: Files, recipe: Recipe, ready: Vec<Sandbox>) -> Installed {
        Installed { files, recipe, debugger: Debugger::default(), ready: Mutex::new(ready) }
    }
}

pub fn budget(limits: &Limits, overhead: Overhead) -> Budget {
    Budget {
        cpu: limits.time.saturating_add(overhead.start),
        memory: limits.memory.saturating_add(overhead.memory),
        processes: limits.processes.saturating_add(overhead.threads),
        ..Budget::of(limits)
    }
}

pub fn stage(stdin: &Bytes, files: &Files, collect: &[String]) -> Stage {
    let folders = collect.iter().map(|name| folder(name).to_owned()).collect();
    Stage { copy_program: false, folders, files: files.clone(), input: stdin.clone() }
}

/// What a run gave, before any failure is explained.
pub fn plain_run(outcome: &Outcome, scrubber: &Scrubber) -> Run {
    Run {
        stdout: outcome.stdout.clone(),
        stderr: scrubber.bytes(&outcome.stderr),
        exit_code: if let End::Exited(code) = outcome.end { Some(code) } else { None },
        files: outcome.files.clone(),
        cpu_time: outcome.cpu,
        ..Run::default()
    }
}

pub struct Runner<'a> {
    site: &'a Site,
    installed: &'a Installed,
    limits: Limits,
    sandbox: Sandbox,
}

impl<'a> Runner<'a> {
    pub fn open(
        site: &'a Site,
        installed: &'a Installed,
        limits: &Limits,
    ) -> Result<Runner<'a>, Fault> {
        let ready = lock(&installed.ready).pop();
        let mut sandbox = ready.map_or_else(|| site.open(), Ok)?;
        sandbox.put(Place::Program, &installed.files);
        Ok(Runner { site, installed, limits: *limits, sandbox })
    }

    fn failure(&self, outcome: &Outcome, run: &Run, scrubber: &Scrubber) -> Option<Failure> {
        let files = &self.site.files;
        let records = records::read(&outcome.reports);
        let reported = |kind| {
            let record = records.iter().find(|record| record.kind() == kind)?;
            let frames = record.frames().into_iter().map(|frame| frame.scrubbed(scrubber));
            Some((record, frames.filter(|frame| frame.is_in(files)).collect::<Vec<_>>()))
        };
        let stderr = String::from_utf8_lossy(&run.stderr);
        match (&outcome.end, reported("threw")) {
            (End::Limit(cause), _) => {
                let frames = reported("stopped").map(|(_, frames)| frames).unwrap_or_default();
                Some(crash::limit(*cause, &self.limits, frames))
            }
            (End::Exited(0), _) | (End::Answered { .. }, _) => None,
            (_, Some((record, frames))) => {
                let message = scrubber.text(&record.text(2));
                Some(crash::exception(&record.text(1), &message, frames, &self.limits))
            }
            (End::Signalled(name), None) => Some(crash::signal(name, &stderr, files, &self.limits)),
            (End::Exited(code), None) => crash::in_stderr(*code, &stderr, files, &self.limits),
        }
    }
}

impl Session for Runner<'_> {
    fn run(&mut self, task: &Task) -> Result<Run, Fault> {
        let Task::Program { args, stdin, files, collect } = task else {
            return Err(Fault("only a Java class can be graded by calling its methods".into()));
        };
        let recipe = &self.installed.recipe;
        let stage = Stage { copy_program: recipe.runs_in_copy, ..stage(stdin, files, collect) };
        let budget =
            Budget { last_words: recipe.last_words, ..budget(&self.limits, recipe.overhead) };
        let mut launch = self.site.launch(&recipe.run, &self.sandbox, self.limits.memory);
        launch.command.extend(args.iter().cloned());
        self.sandbox.stage(&stage);
        let outcome = self.sandbox.run(launch.clone(), &budget, Collect::Named(collect.clone()))?;

        let scrubber = Scrubber::new(&self.sandbox);
        let mut run = plain_run(&outcome, &scrubber);
        run.failure = self.failure(&outcome, &run, &scrubber);
        if let Some(failure) = &mut run.failure
            && failure.location.is_none()
            && !matches!(outcome.end, End::Limit(_))
            && let Some(scene) = self.installed.debugger.replay(
                self.site,
                &mut self.sandbox,
                (&stage, &launch, &budget),
            )
        {
            if scene.overflowed && failure.cause == Cause::BadMemoryAccess {
                *failure = crash::overflow("a segmentation fault");
            }
            let own = scene.frames.into_iter().filter(|frame| frame.is_in(&self.site.files));
            crash::locate(failure, own.collect());
        }
        Ok(run)
    }
}
