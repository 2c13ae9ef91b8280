//! A metamutant, as in mutation testing: one build that holds many edited versions of a program.
//!
//! Of 500 edits to a C program, it may show with one compile that 497 still fail. The other 3 are
//! then built and run in the ordinary way, since a metamutant has other compiler options and its
//! versions share a process.
//!
//! Where a harness or a framework starts the work, the build holds copies, which run as any work does.
//! Otherwise the metamutant's program reads [`REQUEST_FILE`], whose lines are the most steps, the most bytes of
//! output, 1 if input is typed, the versions to run, and the files to collect. For each version it
//! prints a record: the version, the exit code or `crash` or `limit`, its steps, its output, the
//! offsets in output and input at each wait, the marks of the lines that it ran, and the name and
//! contents of each collected file. Version 0 is the program with no edit.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::build::{Build, BuildContext, Builder, Recipe};
use super::crash::ToolLog;
use super::metamutant_support::{
    CopySupport, LINES_PER_FILE, MetamutantSupport, VERSION_PREFIX, Version,
};
use super::program::Program;
use super::project::Project;
use super::records::{self, Record};
use super::suite::Suite;
use super::{builtin, call_script};
use crate::model::{Bytes, Cause, Dialogue, Failure, Limits, Location, Run, Stdin, Task, Wait};

const REQUEST_FILE: &str = "whymark-request";
const INPUT_FILE: &str = "whymark-input";
const MAX_FILES: usize = 16;
/// A compiler reports some errors only when the others are gone.
const MAX_BUILDS: usize = 4;
const TIME: Duration = Duration::from_secs(10);
/// A version may end the whole process, which is then started again for the rest.
const MAX_RESTARTS: usize = 24;
const SLOW_START: Duration = Duration::from_millis(200);

pub struct Metamutant {
    program: Program,
    sources: Vec<String>,
    limits: Limits,
    /// Set if it holds copies.
    copies: Option<CopySupport>,
    /// The versions that are in it.
    pub built: BTreeSet<usize>,
    /// The versions that do not compile.
    pub rejected: BTreeSet<usize>,
}

#[derive(Clone, Default)]
pub struct MetamutantRun {
    pub run: Run,
    pub steps: u64,
    /// The lines that version 0 ran.
    pub lines: Vec<Location>,
}

#[derive(Clone, Copy)]
pub struct MetamutantLimits {
    pub steps: u64,
    pub output_bytes: usize,
}

impl Project {
    pub fn metamutant_support(&self) -> Option<MetamutantSupport> {
        let support = builtin::named(&self.language)?.definition().metamutant?;
        match &self.suite {
            None if self.plans.iter().all(|plan| plan.class.is_none()) => Some(support),
            suite => {
                let copies = support.copies.filter(|_| suite.iter().all(|it| it.command.is_none()));
                Some(MetamutantSupport { cost: copies?.cost, ..support })
            }
        }
    }

    /// See [`CopySupport::batch_factor`].
    pub fn batch_factor(&self) -> usize {
        let copies = self.suite.as_ref().and(self.metamutant_support()).and_then(|it| it.copies);
        copies.map_or(1, |copies| copies.batch_factor)
    }

    /// Each build of it needs a compiler, or each first run a test framework.
    pub fn is_slow_to_start(&self) -> bool {
        self.suite.is_some()
            || builtin::named(&self.language)
                .is_none_or(|language| language.definition().is_compiled)
    }

    /// The student's own source files that are built.
    pub fn own_sources(&self) -> impl Iterator<Item = &String> {
        let sources = self.plans.first().into_iter().flat_map(|plan| &plan.sources);
        sources.filter(|path| !self.is_instructors(path))
    }
}

impl Metamutant {
    /// `None` if even the program with no edit cannot be made into a metamutant.
    pub(super) fn build(
        blank: &BuildContext,
        project: &Project,
        mut versions: Vec<Version<'_>>,
        limits: &Limits,
    ) -> Option<Metamutant> {
        let (language, support) =
            (builtin::named(&project.language)?, project.metamutant_support()?);
        let plan = project.plans.first().filter(|plan| plan.sources.len() <= MAX_FILES)?;
        let mut rejected = BTreeSet::new();
        for _ in 0..MAX_BUILDS {
            let mut context = BuildContext { plan: plan.clone(), ..blank.clone() };
            let (files, own_plan) = (&mut context.files, &mut context.plan);
            let shared =
                project.suite.is_none().then(|| (support.write)(files, own_plan, &versions));
            let (built, copies) = match shared.flatten() {
                Some(built) => (built, None),
                None => {
                    let suite = Arc::make_mut(&mut context.suite);
                    ((support.copies?.write)(files, own_plan, suite, &versions)?, support.copies)
                }
            };
            let builder = match language.builder(&context.plan, &context.files) {
                _ if let Some(suite) = &project.suite => {
                    Builder::Server(builtin::framework_named(suite.framework).build)
                }
                Builder::Commands(recipe) => {
                    let (warning_steps, debug_steps, fallback) = Default::default();
                    let mut recipe = Recipe { warning_steps, debug_steps, fallback, ..recipe };
                    language.use_cache(&mut context, &mut recipe);
                    Builder::Commands(recipe)
                }
                server => server,
            };
            let log = match builder.build(&context).ok()? {
                Ok(Build { executable, warnings }) => {
                    let program = Program {
                        executable,
                        context,
                        notes: Vec::new(),
                        warnings,
                        interactor: Default::default(),
                    };
                    let shared = Limits { time: TIME, output: 64 << 20, ..*limits };
                    let limits = if copies.is_some() { *limits } else { shared };
                    let (sources, built) = (plan.sources.clone(), built.into_iter().collect());
                    return Some(Metamutant { program, sources, limits, copies, built, rejected });
                }
                Err(error) => error.log,
            };
            let blamed: BTreeSet<usize> =
                ToolLog::read(&log).errors().filter_map(|error| version_at(error.place)).collect();
            (!blamed.is_empty()).then_some(())?;
            versions.retain(|version| !blamed.contains(&version.number));
            rejected.extend(blamed);
        }
        None
    }

    /// Whether it is better to run all the cases at once than to stop at the first that fails.
    pub fn is_slow_to_start(&self) -> bool {
        self.program.executable.startup_time() >= SLOW_START
    }

    /// For each task, one run for each version. A version that could not be run counts as having
    /// passed a limit.
    pub fn run(
        &self,
        versions: &[usize],
        tasks: &[Task],
        limits: MetamutantLimits,
    ) -> Vec<Vec<MetamutantRun>> {
        let stopped = || {
            let run = Run { failure: Some(Failure::new(Cause::CpuTime, "")), ..Run::default() };
            MetamutantRun { run, ..MetamutantRun::default() }
        };
        let complete = |(task, mut runs): (&Task, Vec<MetamutantRun>)| {
            for _ in 0..MAX_RESTARTS {
                runs.extend((runs.len() < versions.len()).then(stopped));
                if runs.len() == versions.len() {
                    break;
                }
                let left = &versions[runs.len()..];
                runs.extend(self.run_once(left, std::slice::from_ref(task), limits).concat());
            }
            runs.resize_with(versions.len(), stopped);
            runs
        };
        let Some(copies) = self.copies else {
            return tasks
                .iter()
                .zip(self.run_once(versions, tasks, limits))
                .map(complete)
                .collect();
        };
        let counted = |run| MetamutantRun { run, steps: 1, lines: Vec::new() };
        let mut runs = self.run_copies(copies, versions, tasks).into_iter();
        let mut next = || runs.next().flatten().map_or_else(stopped, counted);
        tasks.iter().map(|_| versions.iter().map(|_| next()).collect()).collect()
    }

    /// Each task on each version, in one session.
    fn run_copies(
        &self,
        copies: CopySupport,
        versions: &[usize],
        tasks: &[Task],
    ) -> Vec<Option<Run>> {
        let own = |(task, number): (&Task, &usize)| match task {
            Task::Test { id } => (*number, Task::Test { id: (copies.test_id)(id, *number) }),
            other => (*number, other.clone()),
        };
        let tasks = tasks.iter().cartesian_product(versions).map(own).collect_vec();
        let ids = tasks.iter().filter_map(|(_, task)| match task {
            Task::Test { id } => Some(id.clone()),
            _ => None,
        });
        let Program { executable, context, .. } = &self.program;
        let suite = Suite { ids: Some(ids.collect()), others: None, ..(*context.suite).clone() };
        let context = BuildContext { suite: Arc::new(suite), ..context.clone() };
        let _slot = context.resources.slots.acquire();
        let session = (!tasks.is_empty()).then(|| executable.open(&context, &self.limits));
        let Some(Ok(mut session)) = session else { return Vec::new() };
        let run = |(number, task): &(usize, Task)| {
            session.use_copy(&format!("{VERSION_PREFIX}{number}"));
            session.run(task, None).ok()
        };
        tasks.iter().map(run).collect()
    }

    /// For each task, the runs of the first versions, up to one that ends the process.
    fn run_once(
        &self,
        versions: &[usize],
        tasks: &[Task],
        limits: MetamutantLimits,
    ) -> Vec<Vec<MetamutantRun>> {
        let request = |task| request(versions, task, limits).filter(|_| !versions.is_empty());
        let (tasks, typed): (Vec<Task>, Vec<Option<Bytes>>) =
            tasks.iter().map(|task| request(task).unwrap_or((Task::Nothing, None))).unzip();
        let read = |(whole, typed): (Result<Run, _>, Option<Bytes>)| {
            let printed = whole.map(|run| run.stdout).unwrap_or_default();
            let records = records::read(&printed);
            let own =
                records.iter().zip(versions).take_while(|(it, v)| it.text(0) == v.to_string());
            own.map(|(record, _)| self.read(record, typed.as_ref())).collect()
        };
        self.program.run(&tasks, &self.limits).into_iter().zip(typed).map(read).collect()
    }

    fn read(&self, record: &Record<'_>, typed: Option<&Bytes>) -> MetamutantRun {
        let numbers =
            |at| record.text(at).split(' ').filter_map(|n| n.parse().ok()).collect::<Vec<usize>>();
        let (exit_code, stdout) = (record.text(1).parse().ok(), Bytes::from(record.bytes(3)));
        let cause = if record.text(1) == "crash" { Cause::OtherCrash } else { Cause::CpuTime };
        let dialogue = typed.map(|input| {
            let wait = |(printed, given): (usize, usize)| Wait {
                stdout: printed.min(stdout.len()),
                stderr: 0,
                input: given.min(input.len()),
            };
            let mut waits = numbers(4).into_iter().tuples().map(wait).collect_vec();
            let end = waits.iter().position(|wait| wait.input == input.len());
            waits.truncate(end.map_or(waits.len(), |end| end + 1));
            let (stdout, input, reached_end) = (stdout.clone(), input.clone(), end.is_some());
            Box::new(Dialogue { stdout, input, waits, reached_end, ..Dialogue::default() })
        });
        let file = |at| (record.text(at).into_owned(), record.bytes(at + 1).into());
        let line = |mark: usize| {
            let file = self.sources.get(mark / LINES_PER_FILE)?.clone();
            Some(Location::new(file, (mark % LINES_PER_FILE) as u32))
        };
        let run = Run {
            failure: exit_code.is_none().then(|| Failure::new(cause, "")),
            files: (6..record.len()).step_by(2).map(file).collect(),
            stdout,
            exit_code,
            dialogue,
            ..Run::default()
        };
        let steps = record.text(2).parse().unwrap_or_default();
        MetamutantRun {
            run: call_script::with_reply(run),
            steps,
            lines: numbers(5).into_iter().filter_map(line).collect(),
        }
    }
}

/// The task for the metamutant's program, and the input if that is typed.
fn request(
    versions: &[usize],
    task: &Task,
    limits: MetamutantLimits,
) -> Option<(Task, Option<Bytes>)> {
    let task = call_script::as_program(task);
    let Task::Program { args, stdin, files, collect } = &*task else { return None };
    let (input, is_typed) = match stdin {
        Stdin::File(input) => (input, false),
        Stdin::Typed(input) => (input, true),
        Stdin::Interactor(_) => return None,
    };
    let MetamutantLimits { steps, output_bytes } = limits;
    let request = format!(
        "{steps}\n{output_bytes}\n{}\n{}\n{}",
        u8::from(is_typed),
        versions.iter().format(" "),
        collect.iter().map(|name| format!("{name}\n")).format("")
    );
    let mut files = files.clone();
    files.extend([(REQUEST_FILE.into(), request.into()), (INPUT_FILE.into(), input.clone())]);
    let (args, stdin, collect) = (args.clone(), Stdin::default(), Vec::new());
    Some((Task::Program { args, stdin, files, collect }, is_typed.then(|| input.clone())))
}

fn version_at(place: &str) -> Option<usize> {
    let rest = place.strip_prefix(VERSION_PREFIX)?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
