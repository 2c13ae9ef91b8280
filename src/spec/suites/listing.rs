//! Listing a suite's tests by running it on the reference, which must pass every one, every time.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use crate::digest::Digest;
use crate::graders::suites::{TestSources, failure_of};
use crate::languages::{self, BuildOptions, Built, Program, Suite};
use crate::model::{
    AuthorError, Error, Files, Finding, Limits, Location, Run, Task, Test, TestResult, TestStatus,
    Verdict,
};
use crate::runner::{self, Options, Runner, StaffSource};
use crate::text;

/// Runs after the first. A test that fails half the time gets past them once in eight.
const REPEATS: usize = 2;
const MAX_TESTS: usize = 10_000;

pub struct Lister<'a> {
    pub reference: &'a StaffSource,
    options: &'a BuildOptions,
    limits: &'a Limits,
    /// Opened only when a list is not in the cache.
    runner: OnceCell<Runner>,
}

/// A suite with the names that its files have in messages.
pub type Named<'a> = (&'a Arc<Suite>, &'a BTreeMap<String, String>);

impl<'a> Lister<'a> {
    pub fn new(
        reference: &'a StaffSource,
        options: &'a BuildOptions,
        limits: &'a Limits,
    ) -> Lister<'a> {
        Lister { reference, options, limits, runner: OnceCell::new() }
    }

    /// Every test that the reference does not skip.
    pub fn list(&self, named @ (suite, _): Named<'_>) -> Result<Vec<Test>, Error> {
        let run = self.remembered(suite, || {
            let program = self.build(named)?;
            let run = program.run(&[Task::AllTests], self.limits).remove(0)?;
            if run.tests.len() > MAX_TESTS {
                return Err(AuthorError::new(format!("there are more than {MAX_TESTS} tests"))
                    .help("use fewer")
                    .into());
            }
            for result in run.tests.iter().filter(|result| result.status != TestStatus::Skipped) {
                self.require_pass(named, &result.test, result, &run, "")?;
            }
            Ok(Run { tests: run.tests, ..Run::default() })
        })?;
        let passed = run.tests.into_iter().filter(|result| result.status != TestStatus::Skipped);
        Ok(passed.map(|result| result.test).collect())
    }

    /// Runs the suite as it will be for students.
    pub fn confirm(&self, named @ (suite, _): Named<'_>, tests: &[Test]) -> Result<(), Error> {
        let ids: HashSet<&String> = suite.ids.iter().flatten().collect();
        let tests: Vec<&Test> = tests.iter().filter(|test| ids.contains(&test.id)).collect();
        let tasks: Vec<Task> =
            tests.iter().map(|test| Task::Test { id: test.id.clone() }).collect();
        let confirm = || {
            let program = self.build(named)?;
            for _ in 0..REPEATS {
                for (test, run) in tests.iter().zip(program.run(&tasks, self.limits)) {
                    let run = run?;
                    let result = run.tests.first().cloned().unwrap_or_default();
                    self.require_pass(named, test, &result, &run, " when it is run again")?;
                }
            }
            Ok(Run::printing("confirmed"))
        };
        if tasks.is_empty() { Ok(()) } else { self.remembered(suite, confirm).map(drop) }
    }

    /// Only what succeeds is stored, and it is as good as new while its key is the same.
    fn remembered(
        &self,
        suite: &Suite,
        make: impl FnOnce() -> Result<Run, Error>,
    ) -> Result<Run, Error> {
        let mut key = Digest::default();
        key.add(suite.digest()).add_json(&self.reference.files).add_json(self.limits);
        key.add(languages::environment_stamp(suite, self.options, runner::cache_folder())?);
        runner::load_or_store(&key.hex(), make)
    }

    fn build(&self, named @ (suite, _): Named<'_>) -> Result<Program, Error> {
        let runner =
            self.runner.get_or_init(|| Runner::new(Options { jobs: 1, ..Options::default() }));
        let options = BuildOptions {
            suite: Some(Arc::clone(suite)),
            languages: Vec::new(),
            ..self.options.clone()
        };
        let unbuilt = |finding: Finding| {
            let why = finding.message;
            let error =
                AuthorError::new(format!("the tests cannot be run on the reference: {why}"));
            let help = "mend it; if it needs other files, name them in `support`, and jars in `[dependencies]`";
            self.point(error.help(help), named, finding.location.as_ref())
        };
        let project = crate::project::inspect(&self.reference.files, &options).map_err(unbuilt)?;
        match runner.pool()?.build(&project)? {
            Built::Ready(program) => Ok(program),
            Built::Failed(finding) => Err(unbuilt(finding).into()),
        }
    }

    fn require_pass(
        &self,
        named: Named<'_>,
        test: &Test,
        result: &TestResult,
        run: &Run,
        when: &str,
    ) -> Result<(), AuthorError> {
        let sources = TestSources::new(named.0.files.clone());
        let plain = Test { failure_text: None, title: String::new(), ..test.clone() };
        let Some(failure) = failure_of(&plain, result, &sources, true) else { return Ok(()) };
        let finding = failure.finding.unwrap_or_default();
        let what = if test.name.is_empty() {
            "the tests fail".to_owned()
        } else {
            format!("the test {} fails", test.name)
        };
        let stderr = text::output(&run.stderr);
        let stderr = Some(stderr.trim()).filter(|text| test.name.is_empty() && !text.is_empty());
        let stderr = stderr.map(|text| format!(" Standard error: {}", text::excerpt(text, 400)));
        let error = AuthorError::new(format!(
            "{what} on the reference{when}. {}{}",
            finding.message,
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
        let file = named
            .0
            .files
            .contains_key(&test.file)
            .then(|| Location { file: test.file.clone(), line: 1 });
        let place =
            result.test_line.clone().or(sources.location(test)).or(finding.location).or(file);
        Err(self.point(error.help(help), named, place.as_ref()))
    }

    fn point(
        &self,
        error: AuthorError,
        (suite, shown_as): Named<'_>,
        at: Option<&Location>,
    ) -> AuthorError {
        let in_files =
            |files: &Files, at: &Location| files.get(&at.file).map(|saved| text::decode(saved));
        let Some(at) = at else { return error };
        let (name, code) = match (in_files(&suite.files, at), in_files(&self.reference.files, at)) {
            (Some(code), _) => (shown_as.get(&at.file).unwrap_or(&at.file).clone(), code),
            (None, Some(code)) if self.reference.path.ends_with(&at.file) => {
                (self.reference.path.clone(), code)
            }
            (None, Some(code)) => (format!("{}/{}", self.reference.path, at.file), code),
            (None, None) => return error,
        };
        error.in_file(name).at_line(&code, at.line as usize)
    }
}
