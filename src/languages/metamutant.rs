//! A metamutant, as in mutation testing: one build that holds many edited versions of a program.
//!
//! Of 500 edits to a C program, it may show with one compile that 497 still fail. The other 3 are
//! then built and run in the ordinary way, since a metamutant has other compiler options and its
//! versions share a process.
//!
//! The metamutant's program reads [`REQUEST_FILE`], whose lines are the most steps, the most bytes of
//! output, 1 if input is typed, the versions to run, and the files to collect. For each version it
//! prints a record: the version, the exit code or `crash` or `limit`, its steps, its output, the
//! offsets in output and input at each wait, the marks of the lines that it ran, and the name and
//! contents of each collected file. Version 0 is the program with no edit.

use std::collections::BTreeSet;
use std::time::Duration;

use itertools::Itertools;

use super::build::{Build, BuildContext, Builder, Recipe};
use super::crash::ToolLog;
use super::metamutant_support::{LINES_PER_FILE, MetamutantSupport, VERSION_PREFIX, Version};
use super::program::Program;
use super::project::Project;
use super::records::{self, Record};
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

pub struct Metamutant {
    program: Program,
    sources: Vec<String>,
    limits: Limits,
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
        // A suite's framework starts the program.
        builtin::named(&self.language)?.definition().metamutant.filter(|_| self.suite.is_none())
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
            let built = (support.write)(&mut context.files, &mut context.plan, &versions)?;
            let builder = match language.builder(&context.plan, &context.files) {
                Builder::Commands(recipe) => {
                    let (warning_steps, debug_steps, fallback) = Default::default();
                    Builder::Commands(Recipe { warning_steps, debug_steps, fallback, ..recipe })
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
                    let limits = Limits { time: TIME, output: 64 << 20, ..*limits };
                    let (sources, built) = (plan.sources.clone(), built.into_iter().collect());
                    return Some(Metamutant { program, sources, limits, built, rejected });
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

    /// One run for each version. A version that could not be run counts as having passed a limit.
    pub fn run(
        &self,
        versions: &[usize],
        task: &Task,
        limits: MetamutantLimits,
    ) -> Vec<MetamutantRun> {
        let stopped = || {
            let run = Run { failure: Some(Failure::new(Cause::CpuTime, "")), ..Run::default() };
            MetamutantRun { run, ..MetamutantRun::default() }
        };
        let mut runs = Vec::new();
        for _ in 0..MAX_RESTARTS {
            let left = versions.get(runs.len()..).filter(|left| !left.is_empty());
            let Some(more) = left.and_then(|left| self.run_once(left, task, limits)) else { break };
            runs.extend(more.into_iter().chain([stopped()]));
        }
        runs.resize_with(versions.len(), stopped);
        runs
    }

    fn run_once(
        &self,
        versions: &[usize],
        task: &Task,
        limits: MetamutantLimits,
    ) -> Option<Vec<MetamutantRun>> {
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
        let task = Task::Program { args, stdin, files, collect };
        let whole = self.program.run(&[task], &self.limits).pop()?.ok()?;
        let records = records::read(&whole.stdout);
        let own =
            records.iter().zip(versions).take_while(|(record, v)| record.text(0) == v.to_string());
        Some(own.map(|(record, _)| self.read(record, Some(input).filter(|_| is_typed))).collect())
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

fn version_at(place: &str) -> Option<usize> {
    let rest = place.strip_prefix(VERSION_PREFIX)?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
