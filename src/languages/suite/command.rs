//! Any other framework: a command that runs all the tests, and reports them as TAP or JUnit XML.

use std::time::Duration;

use super::command_results::Results;
use super::data::{ResultFormat, TestCommand};
use super::framework::{Framework, Marks, Packages};
use super::{junit_xml, layout, tap};
use crate::languages::build::{self, BuildContext, BuildResult, Executable, Overhead, Session};
use crate::languages::crash::{self, Scrubber, ToolLog};
use crate::languages::{command_line, shell};
use crate::model::{
    Cause, Failure, Fault, Files, Limits, Location, Run, Test, TestResult, TestStatus,
};
use crate::sandbox::{
    Access, Budget, Collect, Console, End, Launch, Outcome, Pause, Place, Resume,
};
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
    embedded: None,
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
        let (plain, is_cut_short) = self.run(context, limits, None)?;
        // A program that crashes loses what it has printed to a pipe, and not to a terminal.
        let again = is_cut_short.then(|| self.run(context, limits, Some(Console::Terminal)).ok());
        let fuller = again.flatten().map(|(results, _)| results).filter(|it| it.extends(&plain));
        Ok(Box::new(fuller.unwrap_or(plain)))
    }

    /// One run answers for every test.
    fn startup_time(&self) -> Duration {
        Duration::MAX
    }
}

impl CommandSuite {
    /// With whether printed results may be missing.
    fn run(
        &self,
        context: &BuildContext,
        limits: &Limits,
        console: Option<Console>,
    ) -> Result<(Results, bool), Fault> {
        // Some runners talk to their workers over such sockets.
        let terminal = console.is_some();
        let access = Access { unix_sockets: true, terminal, ..context.toolchain.access.clone() };
        let mut sandbox = context.resources.confinement.open(&access)?;
        sandbox.stage(&layout::staged(&self.folder, &context.suite, &sandbox));
        let words = command_line::words(&self.command.line);
        let results = sandbox.path(Place::Work, RESULTS);
        let launch = context.launch(&words, &sandbox, &[("results", &results)]);
        let launch = Launch { builds: true, console, ..launch };
        let limits = Limits { disk: limits.disk.saturating_add(BUILD_DISK_BYTES), ..*limits };
        let writes_results = self.command.line.contains("{results}");
        let collect = if writes_results { Collect::Everything } else { Collect::Nothing };
        let budget = Budget { lists_reads: true, ..build::run_budget(&limits, OVERHEAD) };
        let outcome = match console {
            Some(_) => {
                let mut no_input = |_: &Pause| Resume::LastInput(Default::default());
                sandbox.converse(launch, &budget, collect, &mut no_input)?
            }
            None => sandbox.run(launch, &budget, collect)?,
        };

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
        let has_built = unreported.failure.as_ref().is_none_or(|it| it.cause != Cause::NotBuilt);
        let lacks_some = context.suite.ids.as_ref().is_some_and(|ids| results.len() < ids.len());
        let is_cut_short = has_built && lacks_some && !writes_results;
        Ok((Results::new(results, unreported, outcome.read, &context.suite), is_cut_short))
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
        if is_empty && outcome.end == End::Exited(0) {
            let message =
                "The command ended well, but no report of tests in the spec's `format` was found.";
            return Failure::new(Cause::OtherCrash, message);
        }
        let error = error.map(|line| line.text);
        let error = error.map(|line| format!(" ({})", text::excerpt(line.trim(), 200)));
        let message = format!("The tests ended before this one{}.", error.unwrap_or_default());
        Failure::new(Cause::OtherCrash, message)
    });
    failure.location = location;
    // A report may come only at the end, or wait in a buffer.
    let of_whole_run = failure.cause != Cause::NotBuilt;
    if of_whole_run && outcome.end != End::Exited(0) {
        failure.message += " The command does not show which test was running.";
    }
    let result = TestResult::new(Test::default(), TestStatus::Crashed(failure.clone()));
    let tests = vec![TestResult { of_whole_run, ..result }];
    let run = Run { failure: Some(failure), tests, files: Files::new(), ..run };
    run.with_streams_cut(MAX_SHOWN_BYTES)
}

fn submitted_location(context: &BuildContext, output: &str) -> Option<Location> {
    let places = &context.plan.places;
    let placed: Files = places.values().map(|place| (place.clone(), Default::default())).collect();
    let log = ToolLog::read(output);
    let Location { file, line, .. } = if log.errors().next().is_some() {
        log.error_locations(&placed).into_iter().next()?
    } else {
        crash::location_in(output, &placed)?
    };
    let (path, _) = places.iter().find(|(_, place)| **place == file)?;
    Some(Location::new(path.clone(), line))
}
