//! Building a program from its recipe, and running it as one process for each case.

use std::time::Duration;

use super::call_server::{self, CallServer};
use super::commands::{self, BuildOutput};
use super::context::{BuildContext, BuildResult, Executable, Session};
use super::debugger::{Debugger, Invocation};
use super::feed::Feed;
use super::recipe::{Overhead, Recipe};
use super::warnings::parse_warnings;
use crate::languages::crash::{self, Scrubber};
use crate::languages::records::{self, Record};
use crate::languages::{call_script, paths};
use crate::model::{Bytes, Cause, Failure, Fault, Files, Limits, Run, Stdin, Task, Warning};
use crate::sandbox::{
    Budget, Collect, End, Launch, Outcome, Peer, Place, Sandbox, Stage, tool_text,
};

const FIRST_CASES_SANDBOXES: usize = 2;
const MAX_EXTRA_STARTUP: Duration = Duration::from_millis(1500);

/// How a plan is built and run.
#[allow(clippy::large_enum_variant, reason = "there is one for each build, briefly")]
#[derive(Clone)]
pub enum Builder {
    Commands(Recipe),
    /// By the language's own code, which keeps a compiler or a runtime alive between requests.
    Server(fn(&BuildContext) -> BuildResult),
}

pub struct Build {
    pub executable: Box<dyn Executable>,
    pub warnings: Vec<Warning>,
}

impl Builder {
    pub fn build(self, context: &BuildContext) -> BuildResult<Build> {
        // A server takes a slot by itself.
        let _slot = matches!(self, Builder::Commands(_)).then(|| context.resources.slots.acquire());
        self.build_in_held_slot(context)
    }

    pub fn build_in_held_slot(self, context: &BuildContext) -> BuildResult<Build> {
        let recipe = match self {
            Builder::Commands(recipe) => recipe,
            Builder::Server(build) => {
                let without_warnings = |executable| Build { executable, warnings: Vec::new() };
                return Ok(build(context)?.map(without_warnings));
            }
        };
        let recipe = Recipe { next_sandboxes: FIRST_CASES_SANDBOXES, ..recipe };
        Ok(build_recipe(context, recipe)?.map(|(recipe, BuildOutput { files, log, .. })| {
            let imports_packages = !recipe.call_server.is_empty() && context.uses_packages();
            let program =
                RecipeProgram { files, recipe, imports_packages, debugger: Debugger::default() };
            Build { executable: Box::new(program), warnings: parse_warnings(&log, &context.files) }
        }))
    }
}

/// The recipe that worked, and what it built. An error is always the first recipe's.
fn build_recipe(context: &BuildContext, mut recipe: Recipe) -> BuildResult<(Recipe, BuildOutput)> {
    if !recipe.warning_steps.is_empty() {
        match commands::run_steps(context, &recipe, &recipe.warning_steps)? {
            Ok(output) => return Ok(Ok((recipe, output))),
            Err(error) if error.exceeded_limit => return Ok(Err(error)),
            Err(_) => {}
        }
    }
    Ok(match (commands::run_steps(context, &recipe, &recipe.steps)?, recipe.fallback.take()) {
        (Ok(output), _) => Ok((recipe, output)),
        (Err(error), Some(fallback)) if error.location.is_some() => {
            build_recipe(context, *fallback)?.map_err(|_| error)
        }
        (Err(error), _) => Err(error),
    })
}

pub fn run_budget(limits: &Limits, overhead: Overhead) -> Budget {
    // A runtime takes several times as long to start on Windows.
    let extra = (overhead.startup * 4).min(MAX_EXTRA_STARTUP) * u32::from(cfg!(windows));
    Budget {
        cpu: (limits.time.saturating_mul(1 + overhead.extra_limits))
            .saturating_add(overhead.startup + extra),
        memory: limits.memory.saturating_add(overhead.memory),
        processes: limits.processes.saturating_add(overhead.threads),
        ..Budget::of(limits)
    }
}

pub fn stage_for(stdin: &Stdin, files: &Files, collect: &[String]) -> Stage {
    let input = match stdin {
        Stdin::File(input) | Stdin::Typed(input) => input.clone(),
        Stdin::Interactor(_) => Bytes::default(),
    };
    let folders = collect.iter().map(|name| paths::folder(name).to_owned()).collect();
    Stage { folders, files: files.clone(), input }
}

/// What a run gave, before any failure is explained.
pub fn run_of(outcome: &Outcome, scrubber: &Scrubber) -> Run {
    Run {
        stdout: outcome.stdout.clone(),
        stderr: scrubber.stderr(&outcome.stderr),
        exit_code: if let End::Exited(code) = outcome.end { Some(code) } else { None },
        files: outcome.files.clone(),
        cpu_time: outcome.cpu,
        dialogue: outcome.dialogue.clone(),
        ..Run::default()
    }
}

struct RecipeProgram {
    files: Files,
    recipe: Recipe,
    /// Its server for calls imports the work's packages, and so is slow to start.
    imports_packages: bool,
    debugger: Debugger,
}

impl Executable for RecipeProgram {
    fn open<'a>(
        &'a self,
        context: &'a BuildContext,
        limits: &Limits,
    ) -> Result<Box<dyn Session + 'a>, Fault> {
        let mut sandbox = context.open_sandbox()?;
        if !self.recipe.runs_in_copy {
            sandbox.put(Place::Program, &self.files);
        }
        let mut session =
            ProcessSession { context, program: self, limits: *limits, sandbox, server: None };
        if !self.recipe.call_server.is_empty() {
            let launch = session.launch(&self.recipe.call_server, &[]);
            session.server = Some(CallServer::new(launch, &session.sandbox));
        }
        Ok(Box::new(session))
    }

    fn startup_time(&self) -> Duration {
        match (self.imports_packages, self.recipe.call_server.is_empty()) {
            (true, _) => call_server::STARTUP_WITH_PACKAGES,
            (false, false) => call_server::STARTUP_TIME,
            (false, true) => Duration::from_millis(3),
        }
    }
}

struct ProcessSession<'a> {
    context: &'a BuildContext,
    program: &'a RecipeProgram,
    limits: Limits,
    sandbox: Sandbox,
    server: Option<CallServer>,
}

impl ProcessSession<'_> {
    fn failure(&self, outcome: &Outcome, stderr: &[u8], scrubber: &Scrubber) -> Option<Failure> {
        let reader = self.context.crash_reader(&self.limits);
        let is_hooked = self.program.recipe.reports_exceptions;
        let records = if is_hooked { records::read(&outcome.reports) } else { Vec::new() };
        let find = |kind| records.iter().find(|record| record.kind() == kind);
        let (failure, record) = match (&outcome.end, find("threw")) {
            (End::Limit(cause), _) => (crash::limit_failure(*cause, &self.limits), find("stopped")),
            (End::Exited(0) | End::Answered { .. }, _) => return None,
            (_, Some(thrown)) => {
                (reader.exception(&thrown.text(1), &scrubber.text(&thrown.text(2))), Some(thrown))
            }
            (end, None) => {
                let stderr = tool_text(stderr);
                let is_exit = matches!(end, End::Exited(_)) && !reader.is_abort(end, &stderr);
                return if is_hooked && is_exit { None } else { reader.unreported(end, &stderr) };
            }
        };
        Some(self.with_trace(failure, record, scrubber))
    }

    fn with_trace(
        &self,
        failure: Failure,
        record: Option<&Record>,
        scrubber: &Scrubber,
    ) -> Failure {
        let frames = record.into_iter().flat_map(|record| record.frames());
        let frames = frames.map(|frame| frame.scrubbed(scrubber));
        crash::attach_trace(failure, frames.filter(|f| f.is_in(&self.context.files)).collect())
    }

    fn failed_cells(&self, outcome: &Outcome, scrubber: &Scrubber) -> Vec<Failure> {
        let reader = self.context.crash_reader(&self.limits);
        let failure = |record: &Record| {
            let failure = reader.exception(&record.text(1), &scrubber.text(&record.text(2)));
            self.with_trace(failure, Some(record), scrubber)
        };
        records::read(&outcome.reports)
            .iter()
            .filter(|it| it.kind() == "cell")
            .map(failure)
            .collect()
    }

    /// In a copy of the program, a case's files also lie beside the entry, and replace submitted ones.
    fn stage(&self, stdin: &Stdin, files: &Files, collect: &[String]) -> Stage {
        let mut stage = stage_for(stdin, files, collect);
        if self.program.recipe.runs_in_copy {
            stage.files.clone_from(&self.program.files);
            // A submitted file must not pass for one that the program wrote.
            stage.files.retain(|path, _| !collect.contains(path));
            let beside_entry =
                files.iter().map(|(name, bytes)| (self.beside_entry(name), bytes.clone()));
            stage.files.extend(beside_entry.chain(files.clone()));
        }
        stage
    }

    fn beside_entry(&self, name: &str) -> String {
        [paths::folder(&self.context.plan.entry), name].concat()
    }

    fn launch(&self, command: &[String], args: &[String]) -> Launch {
        let recipe = &self.program.recipe;
        let program =
            self.sandbox.path(if recipe.runs_in_copy { Place::Work } else { Place::Program }, "");
        let mebibytes = (self.limits.memory >> 20).max(4).to_string();
        let seconds = self.limits.time.as_secs_f64().to_string();
        let values = [("program", &*program), ("mebibytes", &mebibytes), ("seconds", &seconds)];
        let mut launch = self.context.launch(command, &self.sandbox, &values);
        launch.environment.extend(recipe.environment.clone());
        launch.command.extend_from_slice(args);
        Launch { name: recipe.name.clone(), builds: recipe.run_may_build, ..launch }
    }

    /// The run, and whether a signal ended it.
    fn execute(
        &mut self,
        (stage, launch, budget): Invocation,
        feed: &mut Feed,
        collect: &[String],
    ) -> Result<(Run, bool), Fault> {
        self.sandbox.stage(stage);
        let (flushing, collect) = (self.program.recipe.flushing, Collect::Named(collect.to_vec()));
        // The token is random, and a program may come upon it in memory that it never set.
        let launch =
            Launch { lacks_channel: !self.program.recipe.reports_exceptions, ..launch.clone() };
        let outcome = feed.run(&mut self.sandbox, launch, flushing, budget, collect)?;
        Ok((self.run_with_failure(&outcome), matches!(outcome.end, End::Signalled(_))))
    }

    fn run_with_failure(&self, outcome: &Outcome) -> Run {
        let scrubber = Scrubber::new(&self.sandbox);
        let run = run_of(outcome, &scrubber);
        let failed_cells = self.failed_cells(outcome, &scrubber);
        Run { failure: self.failure(outcome, &run.stderr, &scrubber), failed_cells, ..run }
    }

    fn run_and_explain(
        &mut self,
        request: Invocation,
        feed: &mut Feed,
        collect: &[String],
    ) -> Result<Run, Fault> {
        let (mut run, was_signalled) = self.execute(request, feed, collect)?;
        let (stage, launch, budget) = request;
        let Some(failure) = run.failure.as_mut().filter(|_| was_signalled) else { return Ok(run) };
        let RecipeProgram { recipe, debugger, .. } = self.program;
        let mut may_be_overflow = failure.cause == Cause::BadMemoryAccess;
        // What an interactor said will do as a file.
        let given = run.dialogue.as_ref().map_or(&stage.input, |dialogue| &dialogue.input);
        let replay = Stage { input: given.clone(), ..stage.clone() };
        if failure.location.is_none()
            && let Some(trace) = debugger.backtrace(
                self.context,
                recipe,
                &mut self.sandbox,
                (&replay, launch, budget),
            )
        {
            if trace.is_stack_overflow && may_be_overflow {
                *failure = crash::stack_overflow("a segmentation fault");
            }
            *failure = crash::attach_trace(failure.clone(), trace.frames);
            may_be_overflow = false;
        }
        // The stack may use all the memory. It starts smaller, so that an endless recursion is
        // reported as one and not as a lack of memory.
        if feed.is_repeatable() && (may_be_overflow || failure.cause == Cause::StackOverflow) {
            let budget = Budget { stack: self.limits.memory, ..budget.clone() };
            let (deeper, _) = self.execute((stage, launch, &budget), feed, collect)?;
            if deeper.failure.is_none() {
                return Ok(deeper);
            }
        }
        Ok(run)
    }
}

impl Session for ProcessSession<'_> {
    fn run(&mut self, task: &Task, peer: Option<Peer>) -> Result<Run, Fault> {
        let Task::Program { args, stdin, files, collect } = &*call_script::as_program(task) else {
            return Err(Fault("only a Java class can be graded by calling its methods".into()));
        };
        let recipe = &self.program.recipe;
        let mut places = collect.clone();
        if recipe.runs_in_copy {
            places.extend(collect.iter().map(|name| self.beside_entry(name)));
        }
        let budget = run_budget(&self.limits, recipe.overhead);
        let mut feed = Feed::new(stdin, peer.map(|peer| peer as _))?;
        let stack = if feed.is_repeatable() { budget.stack } else { self.limits.memory };
        let stack = recipe.stack.unwrap_or(stack);
        let budget = Budget { traces_timeouts: recipe.traces_timeouts, stack, ..budget };
        let (stage, launch) = (self.stage(stdin, files, &places), self.launch(&recipe.run, args));
        let served = match &mut self.server {
            Some(server) => server.call(&mut self.sandbox, (&stage, args), &budget, &places)?,
            None => None,
        };
        let mut run = match served {
            Some(outcome) => self.run_with_failure(&outcome),
            None => self.run_and_explain((&stage, &launch, &budget), &mut feed, &places)?,
        };
        // Of a file's two places, the one that the program changed counts.
        let written = |name: &String| {
            let found = [name.clone(), self.beside_entry(name)].map(|place| run.files.get(&place));
            let newest =
                found.into_iter().flatten().min_by_key(|&bytes| files.get(name) == Some(bytes));
            Some((name.clone(), newest?.clone()))
        };
        run.files = collect.iter().filter_map(written).collect();
        Ok(call_script::with_reply(run))
    }
}
