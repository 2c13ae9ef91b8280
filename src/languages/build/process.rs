//! Building a program from its recipe, and running it as one process for each case.

use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use super::commands::{self, BuildOutput};
use super::context::{BuildContext, BuildResult, Executable, Session};
use super::debugger::Debugger;
use super::recipe::{Overhead, Recipe};
use crate::languages::crash::{self, Scrubber};
use crate::languages::{paths, records};
use crate::model::{Bytes, Cause, Failure, Fault, Files, Limits, Run, Task};
use crate::sandbox::{Budget, Collect, End, Launch, Outcome, Place, Sandbox, Stage};

const PREOPENED_SANDBOXES: usize = 2;

/// How a plan is built and run.
#[allow(clippy::large_enum_variant, reason = "there is one for each build, briefly")]
pub enum Builder {
    Commands(Recipe),
    /// By the language's own code, which keeps a compiler or a runtime alive between requests.
    Server(fn(&BuildContext) -> BuildResult),
}

impl Builder {
    pub fn build(self, context: &BuildContext) -> BuildResult {
        let recipe = match self {
            Builder::Commands(recipe) => recipe,
            Builder::Server(build) => return build(context),
        };
        let _slot = context.resources.slots.acquire();
        let (output, unused) = thread::scope(|scope| {
            let opening = scope.spawn(|| preopen(context));
            let output = commands::run_steps(context, &recipe, &recipe.steps);
            (output, Mutex::new(opening.join().unwrap_or_default()))
        });
        Ok(output?.map(|BuildOutput { files, .. }| -> Box<dyn Executable> {
            Box::new(RecipeProgram { files, recipe, debugger: Debugger::default(), unused })
        }))
    }
}

/// Sandboxes for the first cases, if a core is free to set them up during the build.
fn preopen(context: &BuildContext) -> Vec<Sandbox> {
    let Some(_slot) = context.resources.slots.try_acquire() else { return Vec::new() };
    (0..PREOPENED_SANDBOXES).map_while(|_| context.open_sandbox().ok()).collect()
}

pub fn run_budget(limits: &Limits, overhead: Overhead) -> Budget {
    Budget {
        cpu: limits.time.saturating_add(overhead.startup),
        memory: limits.memory.saturating_add(overhead.memory),
        processes: limits.processes.saturating_add(overhead.threads),
        ..Budget::of(limits)
    }
}

pub fn stage_for(stdin: &Bytes, files: &Files, collect: &[String]) -> Stage {
    let folders = collect.iter().map(|name| paths::folder(name).to_owned()).collect();
    Stage { copy_program: false, folders, files: files.clone(), input: stdin.clone() }
}

/// What a run gave, before any failure is explained.
pub fn run_of(outcome: &Outcome, scrubber: &Scrubber) -> Run {
    Run {
        stdout: outcome.stdout.clone(),
        stderr: scrubber.stderr(&outcome.stderr),
        exit_code: if let End::Exited(code) = outcome.end { Some(code) } else { None },
        files: outcome.files.clone(),
        cpu_time: outcome.cpu,
        ..Run::default()
    }
}

struct RecipeProgram {
    files: Files,
    recipe: Recipe,
    debugger: Debugger,
    /// Sandboxes that nothing has run in yet.
    unused: Mutex<Vec<Sandbox>>,
}

impl Executable for RecipeProgram {
    fn open<'a>(
        &'a self,
        context: &'a BuildContext,
        limits: &Limits,
    ) -> Result<Box<dyn Session + 'a>, Fault> {
        let unused = self.unused.lock().pop();
        let mut sandbox = unused.map_or_else(|| context.open_sandbox(), Ok)?;
        sandbox.put(Place::Program, &self.files);
        Ok(Box::new(ProcessSession { context, program: self, limits: *limits, sandbox }))
    }

    fn startup_time(&self) -> Duration {
        Duration::from_millis(3)
    }
}

struct ProcessSession<'a> {
    context: &'a BuildContext,
    program: &'a RecipeProgram,
    limits: Limits,
    sandbox: Sandbox,
}

impl ProcessSession<'_> {
    fn failure(&self, outcome: &Outcome, stderr: &[u8], scrubber: &Scrubber) -> Option<Failure> {
        let reader = self.context.crash_reader(&self.limits);
        let records = records::read(&outcome.reports);
        let find = |kind| records.iter().find(|record| record.kind() == kind);
        let (failure, record) = match (&outcome.end, find("threw")) {
            (End::Limit(cause), _) => (crash::limit_failure(*cause, &self.limits), find("stopped")),
            (End::Exited(0) | End::Answered { .. }, _) => return None,
            (_, Some(thrown)) => {
                (reader.exception(&thrown.text(1), &scrubber.text(&thrown.text(2))), Some(thrown))
            }
            (end, None) => return reader.unreported(end, &String::from_utf8_lossy(stderr)),
        };
        let frames = record.into_iter().flat_map(|record| record.frames());
        let frames = frames.map(|frame| frame.scrubbed(scrubber));
        Some(crash::attach_trace(failure, frames.filter(|f| f.is_in(reader.files)).collect()))
    }
}

impl Session for ProcessSession<'_> {
    fn run(&mut self, task: &Task) -> Result<Run, Fault> {
        let Task::Program { args, stdin, files, collect } = task else {
            return Err(Fault("only a Java class can be graded by calling its methods".into()));
        };
        let RecipeProgram { recipe, debugger, .. } = self.program;
        let stage = Stage { copy_program: recipe.runs_in_copy, ..stage_for(stdin, files, collect) };
        let budget = run_budget(&self.limits, recipe.overhead);
        let budget = Budget { last_words: recipe.traces_timeouts, ..budget };
        let launch = self.context.launch(&recipe.run, &self.sandbox, self.limits.memory);
        let mut launch = Launch { environment: recipe.environment.clone(), ..launch };
        launch.command.extend(args.iter().cloned());
        self.sandbox.stage(&stage);
        let outcome = self.sandbox.run(launch.clone(), &budget, Collect::Named(collect.clone()))?;

        let scrubber = Scrubber::new(&self.sandbox);
        let mut run = run_of(&outcome, &scrubber);
        run.failure = self.failure(&outcome, &run.stderr, &scrubber);
        let request = (&stage, &launch, &budget);
        if let Some(failure) = &mut run.failure
            && failure.location.is_none()
            && !matches!(outcome.end, End::Limit(_))
            && let Some(trace) =
                debugger.backtrace(self.context, recipe, &mut self.sandbox, request)
        {
            if trace.is_stack_overflow && failure.cause == Cause::BadMemoryAccess {
                *failure = crash::stack_overflow("a segmentation fault");
            }
            *failure = crash::attach_trace(failure.clone(), trace.frames);
        }
        Ok(run)
    }
}
