//! Any other framework: a command that runs all the tests, and reports them as TAP or JUnit XML.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use super::data::{ResultFormat, TestCommand};
use super::framework::{Framework, Marks, Packages};
use super::{junit_xml, layout, tap};
use crate::languages::build::{self, BuildContext, BuildResult, Executable, Overhead, Session};
use crate::languages::crash::{self, Scrubber, ToolLog};
use crate::languages::{command_line, shell};
use crate::model::{
    Cause, Failure, Fault, Files, Limits, Location, Run, Task, Test, TestResult, TestStatus,
};
use crate::sandbox::{Budget, Collect, End, Launch, Outcome, Peer, Place};
use crate::text;

pub static COMMAND: Framework = Framework {
    name: "command",
    language: None,
    recognizes: |_, _| false,
    companions: &[],
    packages: |_, _| Packages::default(),
    subjects: layout::subjects,
    arrange: layout::by_path,
    build,
    marks: Marks::NONE,
    plain: None,
};

/// The command may have to compile, and to start a runtime for each file.
const OVERHEAD: Overhead = Overhead::new(10_000, 1024, 256);
const BUILD_DISK_BYTES: u64 = 256 << 20;
/// A file, or a folder of files. Some tools go by its extension.
const RESULTS: &str = "whymark-results.xml";
const MAX_SHOWN_BYTES: usize = 4096;

struct CommandSuite {
    command: TestCommand,
    folder: Files,
}

fn build(context: &BuildContext) -> BuildResult {
    let suite = &context.suite;
    let command = suite.command.clone().ok_or(Fault("these tests have no command".into()))?;
    let folder = layout::working_folder(&context.files, &context.plan.places, suite);
    Ok(shell::built_folder(context, folder)?.map(|mut folder| {
        folder.extend(suite.files.clone());
        folder.retain(|path, _| !path.starts_with(RESULTS));
        Box::new(CommandSuite { command, folder }) as _
    }))
}

impl Executable for CommandSuite {
    fn open<'a>(
        &'a self,
        context: &'a BuildContext,
        limits: &Limits,
    ) -> Result<Box<dyn Session + 'a>, Fault> {
        let mut sandbox = context.open_sandbox()?;
        sandbox.stage(&layout::staged(&self.folder, &context.suite, &sandbox));
        let words = command_line::words(&self.command.line);
        let results = sandbox.path(Place::Work, RESULTS);
        let launch = context.launch(&words, &sandbox, &[("results", &results)]);
        let limits = Limits { disk: limits.disk.saturating_add(BUILD_DISK_BYTES), ..*limits };
        let writes_results = self.command.line.contains("{results}");
        let collect = if writes_results { Collect::Everything } else { Collect::Nothing };
        let budget = Budget { lists_reads: true, ..build::run_budget(&limits, OVERHEAD) };
        let outcome = sandbox.run(Launch { builds: true, ..launch }, &budget, collect)?;

        let scrubber = Scrubber::new(&sandbox);
        let written = outcome.files.iter().filter(|(path, _)| path.starts_with(RESULTS));
        let reports: Vec<_> = match writes_results {
            true => written.map(|(_, bytes)| text::decode(bytes)).collect(),
            false => vec![text::strip_colour(&text::output(&outcome.stdout)).into_owned()],
        };
        let read = match self.command.format {
            ResultFormat::Tap => tap::read,
            ResultFormat::Junit => junit_xml::read,
        };
        let results =
            Vec::from_iter(reports.iter().flat_map(|report| read(&scrubber.text(report))));
        let unreported = unreported(
            context,
            &outcome,
            &scrubber,
            &Limits { time: budget.cpu, ..limits },
            results.is_empty(),
        );
        let results = Results::new(results, unreported, context);
        Ok(Box::new(Results { read: outcome.read, ..results }))
    }

    /// One run answers for every test.
    fn startup_time(&self) -> Duration {
        Duration::MAX
    }
}

/// The run of a test that the command did not report. `is_empty` says that it reported none.
fn unreported(
    context: &BuildContext,
    outcome: &Outcome,
    scrubber: &Scrubber,
    limits: &Limits,
    is_empty: bool,
) -> Run {
    let run = build::run_of(outcome, scrubber);
    let stderr = text::output(&run.stderr);
    let failure = match &outcome.end {
        End::Limit(cause) => Some(crash::limit_failure(*cause, limits)),
        End::Exited(code) if let Some(signal) = crash::signal_of_shell(*code) => {
            context.crash_reader(limits).beneath_shell(signal, &stderr)
        }
        end => context.crash_reader(limits).unreported(end, &stderr),
    };
    let location = submitted_location(context, &stderr);
    let mut failure = failure.unwrap_or_else(|| {
        let error = ToolLog::read(&stderr).errors().next().copied();
        if let Some(line) = error.filter(|_| is_empty && location.is_some()) {
            let headline = text::excerpt(line.message.trim(), 200);
            return Failure::new(
                Cause::NotBuilt,
                format!("The program does not compile: {headline}"),
            );
        }
        let error = error.map(|line| line.text);
        let error = error.map(|line| format!(" ({})", text::excerpt(line.trim(), 200)));
        let message = format!("The tests ended before this one{}.", error.unwrap_or_default());
        Failure::new(Cause::OtherCrash, message)
    });
    failure.location = location;
    let tests = vec![TestResult::new(Test::default(), TestStatus::Crashed(failure.clone()))];
    let run = Run { failure: Some(failure), tests, files: Files::new(), ..run };
    run.with_streams_cut(MAX_SHOWN_BYTES)
}

fn submitted_location(context: &BuildContext, output: &str) -> Option<Location> {
    let places = &context.plan.places;
    let placed: Files = places.values().map(|place| (place.clone(), Default::default())).collect();
    let log = ToolLog::read(output);
    let Location { file, line } = if log.errors().next().is_some() {
        log.error_locations(&placed).into_iter().next()?
    } else {
        crash::location_in(output, &placed)?
    };
    let (path, _) = places.iter().find(|(_, place)| **place == file)?;
    Some(Location { file: path.clone(), line })
}

struct Results {
    /// Tests of one name are numbered from the second on.
    all: Vec<TestResult>,
    by_id: HashMap<String, usize>,
    unreported: Run,
    read: Option<BTreeSet<String>>,
}

impl Results {
    fn new(mut all: Vec<TestResult>, unreported: Run, context: &BuildContext) -> Results {
        let ids = context.suite.ids.iter().flatten();
        let mut by_id: HashMap<String, usize> = HashMap::new();
        let mut counts: HashMap<String, usize> = HashMap::new();
        let expected: HashSet<&String> = ids.collect();
        for (index, result) in all.iter_mut().enumerate() {
            let first = result.test.id.clone();
            let count = counts.entry(first.clone()).and_modify(|count| *count += 1).or_insert(1);
            let id = if *count == 1 { first.clone() } else { format!("{first} ({count})") };
            // A result that the program printed itself must not stand in for the real one.
            let is_surplus = !expected.is_empty() && !expected.contains(&id);
            if is_surplus && *count > 1 && result.status != TestStatus::Passed {
                by_id.insert(first, index);
            }
            by_id.entry(id.clone()).or_insert(index);
            result.test.id = id;
        }
        Results { all, by_id, unreported, read: None }
    }
}

impl Session for Results {
    fn run(&mut self, task: &Task, _: Option<Peer>) -> Result<Run, Fault> {
        let tests = match task {
            Task::Test { id } => Vec::from_iter(self.by_id.get(id).map(|&at| self.all[at].clone())),
            _ => self.all.clone(),
        };
        let read = self.read.clone().filter(|_| *task == Task::AllTests);
        Ok(if tests.is_empty() {
            self.unreported.clone()
        } else {
            Run { tests, read, ..Run::default() }
        })
    }
}
