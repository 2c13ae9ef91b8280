//! Naming a crash beneath a shell command, and finding its line.
//!
//! A shell or `make` hides how its children ended. So the work is built once more, with a signal
//! handler in each C or C++ program, and the case is repeated. That run is never the one judged.

use std::sync::OnceLock;
use std::time::Duration;

use crate::languages::build::{
    BuildContext, Builder, CompileError, Executable, Recipe, Session, command, parse_listing,
};
use crate::languages::crash::{self, ToolLog};
use crate::languages::plan::BuildPlan;
use crate::languages::project::Project;
use crate::languages::sanitizer::has_sanitizers;
use crate::languages::shell_commands::ShellBuild;
use crate::model::{Cause, Failure, Fault, Finding, Limits, Location, Run, Stdin, Task, Verdict};
use crate::sandbox::Peer;
use crate::text;

const SCRIPT: &str = ".whymark/trace.sh";
/// What `trace.c` writes: the signal's name, and then the frames as `addr2line` lists them.
const CRASH_FILE: &str = ".whymark/crash";
/// What `trace.sh` has the compiler call the work's folder.
const FOLDER: &str = "/whymark-work/";

/// The task whose run has a failure only if some program crashes in this one.
pub fn crash_task(task: &Task) -> Task {
    let mut task = task.clone();
    if let Task::Program { collect, .. } = &mut task {
        collect.push(CRASH_FILE.into());
    }
    task
}

/// A compiler's error in one of the student's files, in what a command printed.
pub fn compile_error(log: &str, project: &Project) -> Option<Finding> {
    ToolLog::read(log).errors().next()?;
    let mut files = project.files.clone();
    files.retain(|path, _| !project.is_instructors(path));
    let mut error = CompileError::parse(log.to_owned(), &files);
    let root = project.shell.as_ref().map_or("", |shell| &shell.root);
    error.location.as_mut()?.file.insert_str(0, root);
    Some(error.finding())
}

pub fn with_crash_tracing(
    plain: Box<dyn Executable>,
    recipe: &Recipe,
    project: &Project,
    shell: &ShellBuild,
) -> Box<dyn Executable> {
    let is_traceable =
        cfg!(target_os = "linux") && has_sanitizers(&project.language) && !project.is_sanitized;
    let compiler = if project.language == "c" { "cc" } else { "c++" };
    let recipe = is_traceable.then(|| traced_recipe(recipe.clone(), compiler));
    Box::new(TracedProgram { plain, shell: shell.clone(), recipe, traced: OnceLock::new() })
}

fn traced_recipe(mut recipe: Recipe, compiler: &str) -> Recipe {
    for step in recipe.steps.iter_mut().chain([&mut recipe.run]) {
        // By its bare name, a compiler is found through the script's wrapper.
        if let Some(first) = step.first_mut().filter(|first| *first == "{tool}") {
            compiler.clone_into(first);
        }
        step.splice(0..0, command(&format!("sh {SCRIPT}")));
    }
    recipe.files.extend([
        (SCRIPT.to_owned(), include_str!("trace.sh").into()),
        (".whymark/trace.c".to_owned(), include_str!("trace.c").into()),
    ]);
    Recipe {
        fallback: recipe.fallback.map(|other| Box::new(traced_recipe(*other, compiler))),
        warning_steps: Vec::new(),
        run_may_build: true,
        name: None,
        ..recipe
    }
}

struct TracedProgram {
    plain: Box<dyn Executable>,
    shell: ShellBuild,
    recipe: Option<Recipe>,
    traced: OnceLock<Option<Box<dyn Executable>>>,
}

impl Executable for TracedProgram {
    fn open<'a>(
        &'a self,
        context: &'a BuildContext,
        limits: &Limits,
    ) -> Result<Box<dyn Session + 'a>, Fault> {
        let plain = self.plain.open(context, limits)?;
        Ok(Box::new(TracedSession { program: self, context, limits: *limits, plain }))
    }

    fn startup_time(&self) -> Duration {
        self.plain.startup_time()
    }
}

struct TracedSession<'a> {
    program: &'a TracedProgram,
    context: &'a BuildContext,
    limits: Limits,
    plain: Box<dyn Session + 'a>,
}

impl TracedSession<'_> {
    /// Nothing but how the run ended, and any crash in it.
    fn trace(&self, task: &Task) -> Option<Run> {
        let (TracedProgram { recipe, traced, .. }, context) = (self.program, self.context);
        let build = || {
            let built = Builder::Commands(recipe.clone()?).build_in_held_slot(context);
            Some(built.ok()?.ok()?.executable)
        };
        // Room for the code that is not optimised, and for `addr2line`.
        let limits = Limits {
            time: self.limits.time.saturating_mul(3).saturating_add(Duration::from_secs(1)),
            disk: self.limits.disk.saturating_mul(4),
            ..self.limits
        };
        let mut session = traced.get_or_init(build).as_ref()?.open(context, &limits).ok()?;
        let run = session.run(task, None).ok()?;
        let report = text::output(run.files.get(CRASH_FILE)?);
        let (signal, listing) = report.split_once('\n')?;
        let failure = match signal {
            "overflow" => crash::stack_overflow("a segmentation fault"),
            name => self.signal(name, &run)?,
        };
        let mut frames =
            Vec::from_iter(parse_listing(listing, FOLDER, "").flat_map(|(_, all)| all));
        let is_own = |file: &String| !context.plan.instructors.contains(file);
        frames.retain(|frame| frame.is_in(&context.files) && is_own(&frame.file));
        let failure = Some(crash::attach_trace(failure, frames));
        Some(Run { failure, exit_code: run.exit_code, ..Run::default() })
    }

    fn signal(&self, name: &str, run: &Run) -> Option<Failure> {
        self.context.crash_reader(&self.limits).beneath_shell(name, &text::output(&run.stderr))
    }

    fn run_plain(&mut self, task: &Task, peer: Option<Peer>) -> Result<Run, Fault> {
        let mut run = self.plain.run(task, peer)?;
        if self.program.shell.runs_commands() {
            let signal = run.exit_code.and_then(crash::signal_of_shell);
            run.failure = run.failure.take().or_else(|| self.signal(signal?, &run));
        } else if let Task::Program { stdin: Stdin::File(_) | Stdin::Typed(_), .. } = task
            && run.failure.as_ref().is_some_and(|failure| {
                failure.location.is_none()
                    && failure.cause.verdict() == Verdict::Crashed
                    && failure.cause != Cause::Exit
            })
        {
            run.failure = self.trace(&crash_task(task)).and_then(|run| run.failure).or(run.failure);
        }
        Ok(run)
    }
}

impl Session for TracedSession<'_> {
    fn run(&mut self, task: &Task, peer: Option<Peer>) -> Result<Run, Fault> {
        let mut run = match task {
            Task::Program { collect, .. } if collect.iter().any(|name| name == CRASH_FILE) => {
                self.trace(task).unwrap_or_default()
            }
            _ => self.run_plain(task, peer)?,
        };
        let location = run.failure.as_mut().and_then(|failure| failure.location.as_mut());
        as_submitted(location, &self.program.shell, &self.context.plan);
        Ok(run)
    }
}

/// Gives a place in the student's code the path that it has in the upload.
pub fn as_submitted(location: Option<&mut Location>, shell: &ShellBuild, plan: &BuildPlan) {
    if let Some(location) = location.filter(|place| !plan.instructors.contains(&place.file)) {
        location.file.insert_str(0, &shell.root);
    }
}
