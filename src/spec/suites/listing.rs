//! Listing a suite's tests by running it on the reference, which must pass every one, every time.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use itertools::{Either, Itertools};

use crate::digest::Digest;
use crate::graders::suites::{TestSources, failure_of};
use crate::languages::paths::{distinct_name, file_name};
use crate::languages::{self, BuildOptions, Built, Program, Suite};
use crate::model::{
    AuthorError, Error, Files, Finding, Limits, Location, Run, Task, Test, TestResult, TestStatus,
    Verdict,
};
use crate::runner::{self, Options, Runner, StaffSource};
use crate::sandbox::Layer;
use crate::syntax::notebook::{self, Layout};
use crate::{parallel, text};

/// Runs after the first. A test that fails half the time gets past them once in eight.
const REPEATS: usize = 2;
const MAX_TESTS: usize = 10_000;

/// The reference, and what else decides how tests run on it.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub source: &'a StaffSource,
    pub starter: &'a Files,
    pub options: &'a BuildOptions,
    pub limits: &'a Limits,
}

pub struct Lister<'a> {
    pub reference: Reference<'a>,
    /// The reference without its copies of the suite's files.
    pub solution: Files,
    /// For each of the suite's files, its name in messages.
    shown_as: BTreeMap<String, String>,
    /// Opened only when a result is not in the cache.
    runner: OnceCell<Runner>,
}

/// What a run of every test on the reference shows.
pub struct Listing {
    pub passed: Vec<Test>,
    pub skipped: Vec<Test>,
    /// The instructor's files that the reference's own code uses.
    pub reached: BTreeSet<String>,
    /// The files that were read, if the system tells.
    pub read: Option<BTreeSet<String>>,
}

type Paths = BTreeSet<String>;

impl<'a> Lister<'a> {
    pub fn new(
        reference: Reference<'a>,
        whole: &Suite,
        shown_as: BTreeMap<String, String>,
    ) -> Lister<'a> {
        let mut solution = crate::project::clean(&reference.source.files);
        solution.retain(|path, saved| {
            path.ends_with("__.py")
                || !whole.files.iter().any(|(other, theirs)| {
                    distinct_name(other) == distinct_name(path)
                        && (theirs == saved || whole.test_files.contains(other))
                })
        });
        Lister { reference, solution, shown_as, runner: OnceCell::new() }
    }

    pub fn list(&self, suite: &Suite) -> Result<Listing, Error> {
        let run = self.remembered("list", suite, || {
            let mut run =
                self.build(suite)?.run(&[Task::AllTests], self.reference.limits).remove(0)?;
            if run.tests.len() > MAX_TESTS {
                return Err(AuthorError::new(format!("there are more than {MAX_TESTS} tests"))
                    .help("use fewer")
                    .into());
            }
            run.tests
                .iter_mut()
                .for_each(|result| result.test.wildcards = result.wildcards.clone());
            for result in run.tests.iter().filter(|result| result.status != TestStatus::Skipped) {
                self.require_pass(suite, &result.test, result, &run, "")?;
            }
            Ok(Run { tests: run.tests, read: run.read, ..Run::default() })
        })?;
        let reached = run.tests.iter().flat_map(|result| result.reached.clone()).collect();
        let (skipped, passed) = run.tests.into_iter().partition_map(|result| match result.status {
            TestStatus::Skipped => Either::Left(result.test),
            _ => Either::Right(result.test),
        });
        Ok(Listing { passed, skipped, reached, read: run.read })
    }

    /// Runs the suite as it will be for students.
    pub fn confirm(&self, suite: &Suite, tests: &[Test]) -> Result<(), Error> {
        let ids: HashSet<&String> = suite.ids.iter().flatten().collect();
        let tests: Vec<&Test> = tests.iter().filter(|test| ids.contains(&test.id)).collect();
        let tasks: Vec<Task> =
            tests.iter().map(|test| Task::Test { id: test.id.clone() }).collect();
        let confirm = || {
            let program = self.build(suite)?;
            let (runner, limits) = (self.runner(), self.reference.limits);
            // Without namespaces, two runs at once could meet on a port or in a file.
            let is_isolated = runner.pool()?.confinement().why_missing(Layer::Namespaces).is_none();
            let threads = if is_isolated { runner.jobs() } else { 1 };
            let mut names = HashMap::new();
            for runs in parallel::map(threads, &[(); REPEATS], |()| program.run(&tasks, limits)) {
                for (test, run) in tests.iter().zip(runs) {
                    let run = run?;
                    let mut result = run.tests.first().cloned().unwrap_or_default();
                    // Parameters that change from run to run would give the same work other scores.
                    if *names.entry(&test.id).or_insert(result.test.name.clone())
                        != result.test.name
                    {
                        result.status = TestStatus::NotRun;
                    }
                    self.require_pass(suite, test, &result, &run, " when it is run again")?;
                }
            }
            Ok(Run::printing("confirmed"))
        };
        if tasks.is_empty() { Ok(()) } else { self.remembered("confirm", suite, confirm).map(drop) }
    }

    /// `None` if the reference does not pass every test. Otherwise the files that were read, if known.
    pub fn try_suite(&self, suite: &Suite) -> Result<Option<Option<Paths>>, Error> {
        let program = match self.build(suite) {
            Err(Error::Author(_)) => return Ok(None),
            built => built?,
        };
        let run = program.run(&[Task::AllTests], self.reference.limits).remove(0)?;
        let is_full = |result: &&TestResult| {
            let weight = result.test.weight.map_or(0, |weight| weight.own);
            result.status == TestStatus::Passed
                && result.deduction == 0
                && result.score.is_none_or(|score| score >= weight)
        };
        let passed: HashSet<&String> =
            run.tests.iter().filter(is_full).map(|it| &it.test.id).collect();
        Ok(suite.ids.iter().flatten().all(|id| passed.contains(id)).then(|| run.read.clone()))
    }

    pub fn remembered_paths(
        &self,
        purpose: &str,
        suite: &Suite,
        find: impl FnOnce() -> Result<Option<Paths>, Error>,
    ) -> Result<Option<Paths>, Error> {
        Ok(self.remembered(purpose, suite, || Ok(Run { read: find()?, ..Run::default() }))?.read)
    }

    /// An error is not stored. The rest is as good as new while its key is the same.
    fn remembered(
        &self,
        purpose: &str,
        suite: &Suite,
        make: impl FnOnce() -> Result<Run, Error>,
    ) -> Result<Run, Error> {
        let Reference { starter, options, limits, .. } = self.reference;
        let mut key = Digest::default();
        key.add(purpose).add(suite.digest()).add_json(&self.solution).add_json(limits);
        key.add_json(&starter.keys().collect_vec());
        key.add(languages::environment_stamp(suite, options, runner::cache_folder())?);
        runner::load_or_store(&key.hex(), make)
    }

    fn runner(&self) -> &Runner {
        let jobs = REPEATS.min(parallel::cores());
        self.runner.get_or_init(|| Runner::new(Options { jobs, ..Options::default() }))
    }

    fn build(&self, suite: &Suite) -> Result<Program, Error> {
        let options = BuildOptions {
            suite: Some(Arc::new(suite.clone())),
            languages: Vec::new(),
            ..self.reference.options.clone()
        };
        let unbuilt = |finding: Finding| {
            let why = finding.message;
            let error =
                AuthorError::new(format!("the tests cannot be run on the reference: {why}"));
            let help = "mend it; if it needs other files, name them in `support`, and libraries in `[dependencies]`";
            self.point(error.help(help), suite, finding.location.as_ref())
        };
        let project = crate::project::inspect(&self.solution, &options).map_err(unbuilt)?;
        match self.runner().pool()?.build(&project)? {
            Built::Ready(program) => Ok(program),
            Built::Failed(errors) => Err(unbuilt(errors.first).into()),
        }
    }

    fn require_pass(
        &self,
        suite: &Suite,
        test: &Test,
        result: &TestResult,
        run: &Run,
        when: &str,
    ) -> Result<(), AuthorError> {
        let sources = TestSources::new(suite.files.clone());
        let plain = Test { failure_text: None, title: String::new(), ..test.clone() };
        let Some(failure) = failure_of(&plain, result, &sources, true) else { return Ok(()) };
        let finding = failure.finding.unwrap_or_default();
        let what = if result.of_whole_run {
            "the command gives no results".to_owned()
        } else if test.name.is_empty() {
            "the tests fail".to_owned()
        } else {
            format!("the test {} fails", test.name)
        };
        let stderr = text::output(&run.stderr);
        let stderr = Some(stderr.trim()).filter(|text| test.name.is_empty() && !text.is_empty());
        let stderr = stderr.map(|text| format!(" Standard error: {}", text::excerpt(text, 400)));
        let cell = run.failed_cells.first().map(|failure| {
            let at = failure.location.as_ref().map(|at| Layout::locate(at, &self.solution));
            let at = at.map(|at| format!(" at {at}")).unwrap_or_default();
            format!(" A cell failed before it{at}: {}", failure.message)
        });
        let log = Some(&result.log).filter(|log| !log.is_empty());
        let log =
            log.map(|log| format!(" Its log: {}", text::excerpt(&log.replace('\n', " "), 400)));
        let error = AuthorError::new(format!(
            "{what} on the reference{when}. {}{}{}",
            finding.message,
            cell.or(log).unwrap_or_default(),
            stderr.unwrap_or_default()
        ));
        let help = match failure.verdict {
            Verdict::Timeout
            | Verdict::Memory
            | Verdict::Output
            | Verdict::Processes
            | Verdict::Disk => "raise `[limits]`, which hold for each test",
            _ if !when.is_empty() => {
                "a test must do the same every time, so give any randomness a fixed seed; and it cannot rely on a test that is hidden from it or left out"
            }
            Verdict::Crashed => {
                "mend the test or the reference; if it needs other files or packages, name them in `support` or `[dependencies]`"
            }
            _ if matches!(result.status, TestStatus::Unfit(_)) => {
                "name other files that the tests need in `support`, and packages in `[dependencies]`"
            }
            _ => "mend the test or the reference, or leave the file out of `tests`",
        };
        let file =
            suite.files.contains_key(&test.file).then(|| Location::new(test.file.clone(), 1));
        let place =
            result.test_line.clone().or(sources.location(test)).or(finding.location).or(file);
        Err(self.point(error.help(help), suite, place.as_ref()))
    }

    fn point(&self, error: AuthorError, suite: &Suite, at: Option<&Location>) -> AuthorError {
        let in_files =
            |files: &Files, at: &Location| files.get(&at.file).map(|saved| text::decode(saved));
        let reference = self.reference.source;
        let Some(at) = at else { return error };
        let own = in_files(&reference.files, at).or(in_files(&self.solution, at));
        let notebook = own.as_ref().and_then(|code| notebook::source_of(&at.file, code.as_bytes()));
        let path = notebook.as_ref().unwrap_or(&at.file);
        let (name, code) = match (in_files(&suite.files, at), own) {
            (Some(code), _) => (self.shown_as.get(&at.file).unwrap_or(&at.file).clone(), code),
            (None, Some(code)) if reference.path.ends_with(path) => (reference.path.clone(), code),
            (None, Some(code)) => (format!("{}/{path}", reference.path), code),
            (None, None) => return error,
        };
        let layout = Layout::of(&code);
        match layout.as_ref().and_then(|layout| layout.cell_line("", at.line)) {
            Some(cell) => {
                let lines = layout.iter().flat_map(|layout| &layout.lines);
                let lines = lines.filter(|line| line.cell == cell.number && line.number > 0);
                let code = lines.map(|line| &line.text).join("\n");
                let name = format!("{name}, cell {}", cell.number);
                error.in_file(name).at_line(&code, cell.line as usize)
            }
            // The first line stands for a whole file, which may have been extracted from another.
            None if at.line == 1 && file_name(&name) != file_name(&at.file) => error.in_file(name),
            None => error.in_file(name).at_line(&code, at.line as usize),
        }
    }
}
