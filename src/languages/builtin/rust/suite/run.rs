//! Running one test of a program, and reading what Rust's harness says of it.

use std::time::Duration;

use crate::languages::build::{self, BuildContext, Executable, OUTPUT, Overhead, Session, command};
use crate::languages::builtin::native::Symbolizer;
use crate::languages::crash::{Scrubber, location_in};
use crate::languages::paths::stem;
use crate::languages::records;
use crate::languages::suite::{self, PlainSuite, Reader, Started};
use crate::model::{
    Bytes, Fault, Files, Limits, Run, Task, Test, TestFunction, TestResult, TestStatus,
};
use crate::sandbox::{Budget, Collect, End, Launch, Outcome, Peer, Place, Sandbox};
use crate::text;

const OVERHEAD: Overhead = Overhead::new(50, 16, 2);
/// What a stub prints, before the number of its reason.
const UNFIT_MARK: &str = "whymark: unfit ";
/// The harness exits with this when a test has failed.
const FAILURE_CODE: i32 = 101;

pub struct TestProgram {
    path: String,
    symbols: Symbolizer,
    folder: Files,
    /// Why each function with a stub did not compile.
    unfit: Vec<String>,
}

pub fn unfit_body(number: usize) -> String {
    format!("{{ eprintln!(\"\\n{UNFIT_MARK}{number}\"); ::std::process::exit(1) }}")
}

impl TestProgram {
    pub fn new(path: &str, program: Bytes, folder: Files, unfit: Vec<String>) -> TestProgram {
        TestProgram { path: path.to_owned(), symbols: Symbolizer::new(program), folder, unfit }
    }
}

fn start(context: &BuildContext, program: &Bytes) -> Result<Started, Fault> {
    let mut sandbox = context.open_sandbox()?;
    sandbox.put(Place::Program, &Files::from([(OUTPUT.to_owned(), program.clone())]));
    let words = command("{program}{output} --test-threads 1");
    let launch =
        context.launch(&words, &sandbox, &[("program", &sandbox.path(Place::Program, ""))]);
    Ok(Started { sandbox, launch, uncharged: Vec::new() })
}

pub fn plain(TestProgram { path, symbols, folder, .. }: TestProgram) -> Box<dyn Executable> {
    let result = |line: &str| {
        let (name, verdict) = line.strip_prefix("test ")?.split_once(" ... ")?;
        Some((name.trim_end_matches(" - should panic").to_owned(), verdict == "ok"))
    };
    Box::new(PlainSuite {
        start: Box::new(move |context, _| start(context, &symbols.program)),
        read: Box::new(move |output| suite::verdicts_in(&path, output.lines().filter_map(result))),
        folder,
        overhead: OVERHEAD,
    })
}

impl Executable for TestProgram {
    fn open<'a>(
        &'a self,
        context: &'a BuildContext,
        limits: &Limits,
    ) -> Result<Box<dyn Session + 'a>, Fault> {
        let Started { sandbox, launch, .. } = start(context, &self.symbols.program)?;
        Ok(Box::new(TestSession { program: self, context, limits: *limits, sandbox, launch }))
    }

    fn startup_time(&self) -> Duration {
        Duration::from_millis(5)
    }
}

struct TestSession<'a> {
    program: &'a TestProgram,
    context: &'a BuildContext,
    limits: Limits,
    sandbox: Sandbox,
    launch: Launch,
}

impl Session for TestSession<'_> {
    fn run(&mut self, task: &Task, _: Option<Peer>) -> Result<Run, Fault> {
        let prefix = format!("{}::", self.program.path);
        if let Task::Test { id } | Task::TestAlone { id } = task {
            return self.run_test(id.trim_start_matches(&prefix), false);
        }
        let listing = text::output(&self.execute(&["--list", "--format", "terse"], false)?.stdout);
        let mut all = Run { read: Some(Default::default()), ..Run::default() };
        for name in listing.lines().filter_map(|line| line.strip_suffix(": test")) {
            if self
                .context
                .suite
                .ids
                .as_ref()
                .is_none_or(|ids| ids.contains(&[&prefix, name].concat()))
            {
                let run = self.run_test(name, true)?;
                all.tests.extend(run.tests);
                all.read = all.read.zip(run.read).map(|(known, read)| &known | &read);
            }
        }
        Ok(all)
    }
}

impl TestSession<'_> {
    fn execute(&mut self, arguments: &[&str], lists_reads: bool) -> Result<Outcome, Fault> {
        self.sandbox.stage(&suite::staged(
            &self.program.folder,
            &self.context.suite,
            &self.sandbox,
        ));
        let mut launch = self.launch.clone();
        launch.command.extend(arguments.iter().map(|&word| word.to_owned()));
        let budget = Budget {
            traces_timeouts: true,
            lists_reads,
            ..build::run_budget(&self.limits, OVERHEAD)
        };
        self.sandbox.run(launch, &budget, Collect::Nothing)
    }

    fn run_test(&mut self, name: &str, lists_reads: bool) -> Result<Run, Fault> {
        let outcome = self.execute(&["--nocapture", "--exact", name], lists_reads)?;
        let (students, instructors) = suite::owners(self.context);
        let reader = Reader {
            students: &students,
            instructors: &instructors,
            files: &self.context.suite.files,
            crashes: self.context.crash_reader(&self.limits),
            scrubber: Scrubber::new(&self.sandbox),
        };
        let run = build::run_of(&outcome, &reader.scrubber);
        let (stdout, stderr) = (text::output(&run.stdout), text::output(&run.stderr));
        let result = match self.verdict(&outcome, &stdout, &stderr) {
            Some(record) => {
                let mut written = Vec::new();
                records::write(&mut written, record);
                reader.result(&records::read(&written))
            }
            None => {
                let reports = self.program.symbols.complete(self.context, &outcome.reports);
                reader.interrupted(&outcome.end, &records::read(&reports), &stderr)
            }
        };
        let result = TestResult { test: self.test(name), ..result };
        // The harness's own lines stand before and after what the test printed.
        let printed = stdout.split_once(" ... ").map_or("", |(_, rest)| rest);
        let end =
            ["FAILED\n\nfailures:", "ok\n\ntest result:"].iter().find_map(|it| printed.rfind(it));
        let is_panic =
            matches!(result.status, TestStatus::Failed { .. }) || result.failure().is_some();
        let own_errors =
            stderr.rfind("thread '").filter(|_| is_panic).map_or(&*stderr, |at| &stderr[..at]);
        Ok(Run {
            stdout: printed[..end.unwrap_or(printed.len())].into(),
            stderr: own_errors.trim().into(),
            failure: result.failure().cloned(),
            tests: vec![result],
            exit_code: None,
            read: outcome.read,
            ..run
        })
    }

    fn test(&self, name: &str) -> Test {
        let (path, mut parts) = (&self.program.path, name.rsplit("::"));
        let own = parts.next().unwrap_or(name).to_owned();
        // The file's own name is no module inside it.
        let class =
            parts.next().filter(|module| !(path.starts_with("src/") && stem(path) == *module));
        Test {
            id: format!("{path}::{name}"),
            name: name.to_owned(),
            file: path.clone(),
            function: Some(TestFunction {
                file: path.clone(),
                class: class.unwrap_or_default().into(),
                name: own,
            }),
            ..Test::default()
        }
    }

    /// As a record of the protocol. `None` if the harness did not come to its end.
    fn verdict(&self, outcome: &Outcome, stdout: &str, stderr: &str) -> Option<Vec<String>> {
        let record = |fields: &[&str]| Some(fields.iter().map(|&field| field.to_owned()).collect());
        let number =
            stderr.lines().last().and_then(|line| line.strip_prefix(UNFIT_MARK)?.parse().ok());
        if let Some(why) = number.and_then(|number: usize| self.program.unfit.get(number)) {
            return record(&["unfit", why]);
        }
        let summary = stdout.trim_end().lines().last()?.strip_prefix("test result: ")?;
        let has_returned = !cfg!(target_os = "linux")
            || records::read(&outcome.reports).iter().any(|it| it.kind() == "returned");
        match outcome.end {
            End::Exited(0) if has_returned && summary.starts_with("ok. 1 passed") => {
                record(&["passed"])
            }
            End::Exited(0) if has_returned && summary.contains(" 1 ignored") => {
                record(&["skipped"])
            }
            End::Exited(0) if has_returned => record(&["end"]),
            End::Exited(FAILURE_CODE) => Some(self.failure(stdout, stderr)),
            _ => None,
        }
    }

    fn failure(&self, stdout: &str, stderr: &str) -> Vec<String> {
        let note = stdout.lines().rev().find_map(|line| line.strip_prefix("note: "));
        let Some((_, panic)) = stderr.rsplit_once(" panicked at ") else {
            // The test returned an error, or should have panicked.
            let message = note.or(stderr.lines().last()).unwrap_or_default();
            return ["asserted", "", message].map(String::from).to_vec();
        };
        let (place, message) = panic.split_once('\n').unwrap_or((panic, ""));
        let message = message.split("\nnote: run with").next().unwrap_or(message).trim_end();
        let mut files = suite::placed_files(self.context);
        files.extend(self.context.suite.files.clone());
        let location = location_in(place, &files);
        let is_tests =
            location.as_ref().is_some_and(|at| self.context.suite.files.contains_key(&at.file));
        let frame =
            location.into_iter().flat_map(|at| [at.file, at.line.to_string(), String::new()]);
        let kind = if is_tests { "asserted" } else { "threw" };
        [kind, "panic", message].map(String::from).into_iter().chain(frame).collect()
    }
}
