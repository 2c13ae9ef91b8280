//! A student's tests in a framework.
//!
//! They run in one process with staff's code, and so can read it. Nothing that they print, throw or call
//! themselves there is shown: only names that stand in the student's own files.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::bugs::declarations_with_tokens;
use super::tried::{GIVEN, MAX_TESTS, Tried};
use crate::graders::AssignmentParts;
use crate::languages::paths::{distinct_name, file_name, folder, stem};
use crate::languages::{self, BuildOptions, Framework, Suite};
use crate::model::{
    Bytes, Failure, Files, Finding, Limits, Run, Task, Test, TestResult, TestStatus, Verdict,
};
use crate::runner::{Reuse, RunError, Runner, StudentProgram};
use crate::syntax;
use crate::{project, text};

/// How often the tests are run on the right solution again, without one that ended the run or failed.
const MAX_ROUNDS: usize = 5;
/// All tests together may take the time limit this many times, besides the framework's start.
const TOTAL_LIMITS: u32 = 5;
const START_TIME: Duration = Duration::from_secs(5);

pub struct SuiteRunner<'a> {
    pub runner: &'a Runner,
    pub assignment: &'a AssignmentParts,
    pub limits: &'a Limits,
    /// The student's files that are not tests.
    pub own: &'a Files,
}

impl SuiteRunner<'_> {
    /// `whose` names the `right` solution. The inner error is why there are no tests to run.
    pub fn run(
        &self,
        tests: &Files,
        (right, whose): (&Files, &str),
        bugs: &[Files],
    ) -> Result<Result<Tried, Finding>, RunError> {
        let mut suite = match self.suite(tests, right) {
            Ok(suite) => suite,
            Err(finding) => return Ok(Err(finding)),
        };
        let mut tried = Tried::default();
        let passed = match self.list(&mut suite, (right, whose), &mut tried)? {
            Ok(passed) => passed,
            // The student's own code gives an error that may be shown, or else the tests to try one by one.
            Err(_) => match self.list(&mut suite, (self.own, "your own code"), &mut tried)? {
                Ok(passed) => self.passing(&suite, right, passed, |test| {
                    tried.leave_out(
                        name_of(test, &suite),
                        format!("it does not build or pass with {whose}"),
                    )
                })?,
                Err(finding) => return Ok(Err(finding)),
            },
        };
        let (given, passed) = same_as(&self.assignment.starter, &suite, passed);
        given.iter().for_each(|test| tried.leave_out(name_of(test, &suite), GIVEN));
        // A test that looks at the text of the code, and not at what it does, fails on this.
        let valid = self.passing(&suite, &with_blank_lines(right), passed, |test| {
            tried.has_varied = true;
            tried.leave_out(
                name_of(test, &suite),
                format!("it is slow, or does not always pass on {whose}"),
            );
        })?;
        let suite = with_ids(&suite, &valid);
        let catch = |bug: &Files| {
            let first = match self.first_failure(&suite, bug, Reuse::Yes)? {
                // A test with random inputs may miss by chance. The copy's run is stored apart.
                None => self.first_failure(&suite, &with_blank_lines(bug), Reuse::Yes)?,
                caught => caught,
            };
            // Where some tests fail at random, others may have passed so far by luck.
            let is_luck = first.is_some()
                && tried.has_varied
                && first != self.first_failure(&suite, bug, Reuse::No)?;
            let test = first.filter(|_| !is_luck).map(|id| valid.iter().find(|test| test.id == id));
            Ok(test.map(|test| {
                test.map_or("the loading of the tests".to_owned(), |test| name_of(test, &suite))
            }))
        };
        let catches =
            self.runner.in_parallel(bugs, catch).into_iter().collect::<Result<_, RunError>>()?;
        let copied = same_as(&self.assignment.visible_tests, &suite, valid.clone()).0.len();
        Ok(Ok(Tried { valid: valid.len(), catches, copied, ..tried }))
    }

    /// The tests, with the other files that they name and that the solution does not have.
    fn suite(&self, tests: &Files, right: &Files) -> Result<Suite, Finding> {
        let texts = tests.iter().filter(|(path, _)| syntax::is_source(path));
        let texts = texts.map(|(path, saved)| (path, text::decode(saved))).collect_vec();
        let is_needed = |it: &&Framework| {
            it.embedded.is_none() && texts.iter().any(|(path, code)| (it.recognizes)(path, code))
        };
        let names = text::some_of(&tests.keys().map(String::as_str).collect_vec(), 3);
        let no_tests = || Finding::new(format!("No test of a framework was found in {names}."));
        let framework = languages::frameworks().find(is_needed).ok_or_else(no_tests)?;
        let is_test = |path: &str| {
            framework.language.is_some_and(|it| languages::is_source_of(it, path))
                && !framework.companions.contains(&file_name(path))
        };
        // Tests lie beside the right solution as they do beside the student's own.
        let roots = self
            .own
            .keys()
            .cartesian_product(right.keys())
            .filter_map(|(own, other)| own.strip_suffix(other));
        let root = roots
            .filter(|root| *root == folder(root))
            .min_by_key(|root| root.len())
            .unwrap_or_default();
        let placed = |(path, saved): (&String, &Bytes)| {
            (path.strip_prefix(root).unwrap_or(path).to_owned(), saved.clone())
        };
        let mut files: Files = tests.iter().map(placed).collect();
        let test_files = files.keys().filter(|path| is_test(path)).cloned().collect();
        let is_solution = |path: &str| {
            right.keys().any(|other| distinct_name(other).eq_ignore_ascii_case(distinct_name(path)))
        };
        let mut others = self.own.iter().filter(|(path, _)| !is_solution(path)).collect_vec();
        loop {
            let words: BTreeSet<String> =
                languages::mentioned_words(&files).into_iter().map(String::from).collect();
            let is_named = |path: &str| {
                words.contains(stem(path)) || framework.companions.contains(&file_name(path))
            };
            let named = others.extract_if(.., |(path, _)| is_named(path)).collect_vec();
            if named.is_empty() {
                break;
            }
            files.extend(named.into_iter().map(placed));
        }
        let subjects = (framework.subjects)(right, &files);
        if subjects.is_empty() {
            return Err(Finding::new(format!(
                "The tests in {names} use nothing of the assignment's code."
            )));
        }
        let listing_limit =
            Some((MAX_TESTS + 1, self.limits.time.saturating_mul(TOTAL_LIMITS) + START_TIME));
        Ok(Suite {
            framework: framework.name,
            files,
            test_files,
            subjects,
            listing_limit,
            ..Suite::default()
        })
    }

    fn execute(
        &self,
        suite: &Suite,
        code: &Files,
        tasks: &[Task],
        (limits, reuse): (&Limits, Reuse),
    ) -> Result<Vec<Run>, RunError> {
        let options = BuildOptions {
            suite: Some(Arc::new(suite.clone())),
            ..self.assignment.solution_options()
        };
        let project = project::inspect(code, &options).map_err(RunError::BuildFailed)?;
        StudentProgram::new(self.runner, project)?.run_batch(
            tasks,
            limits,
            (true, reuse),
            usize::MAX,
        )
    }

    /// The tests that pass. One that ends the run is taken out of the suite, so that those after it are run.
    /// The inner error is why they cannot be loaded, and may quote the code.
    fn list(
        &self,
        suite: &mut Suite,
        (code, whose): (&Files, &str),
        tried: &mut Tried,
    ) -> Result<Result<Vec<Test>, Finding>, RunError> {
        let (mut rounds, mut rest) = (1..MAX_ROUNDS, None);
        let mut results = loop {
            let run = match self.execute(suite, code, &[Task::AllTests], (self.limits, Reuse::Yes))
            {
                Err(RunError::BuildFailed(finding)) => return Ok(Err(finding)),
                runs => runs?.pop().unwrap_or_default(),
            };
            if run.tests.iter().all(|result| result.test.id.is_empty()) {
                return Ok(Err(unloaded(run.tests.first())));
            }
            let Some(last) = run.tests.last().filter(|last| has_ended_run(last)) else {
                let is_late = suite.listing_limit.is_some_and(|(_, time)| run.cpu_time >= time);
                rest =
                    rest.or(is_late.then(|| "those before them took too long together".to_owned()));
                break run.tests;
            };
            let Some(shorter) = rounds.next().and_then(|_| without(suite, &last.test)) else {
                rest = Some("a test before them ended the run".to_owned());
                break run.tests;
            };
            tried.leave_out(name_of(&last.test, suite), why_left_out(last, whose));
            *suite = shorter;
        };
        if results.len() > MAX_TESTS {
            results.truncate(MAX_TESTS);
            rest = Some(format!("only {MAX_TESTS} tests are run"));
        }
        results.retain(|result| result.status != TestStatus::Skipped);
        let (passed, failed): (Vec<_>, Vec<_>) = results
            .into_iter()
            .partition(|it| it.status == TestStatus::Passed && !it.test.id.is_empty());
        failed.iter().for_each(|result| {
            tried.leave_out(name_of(&result.test, suite), why_left_out(result, whose))
        });
        rest.into_iter().for_each(|why| tried.leave_out("any later tests", why));
        Ok(Ok(passed
            .into_iter()
            .map(|result| result.test)
            .unique_by(|test| test.id.clone())
            .collect()))
    }

    /// Those that pass in half the time when they are run together, as they will be on each bug.
    fn passing(
        &self,
        suite: &Suite,
        code: &Files,
        mut tests: Vec<Test>,
        mut on_failure: impl FnMut(&Test),
    ) -> Result<Vec<Test>, RunError> {
        let limits = Limits { time: self.limits.time / 2, ..*self.limits };
        for _ in 0..MAX_ROUNDS {
            let tasks = tests.iter().map(|test| Task::Test { id: test.id.clone() }).collect_vec();
            let runs =
                match self.execute(&with_ids(suite, &tests), code, &tasks, (&limits, Reuse::Yes)) {
                    Err(RunError::BuildFailed(_)) => break,
                    runs => runs?,
                };
            let mut passes = runs
                .iter()
                .map(|run| run.tests.first().is_some_and(|it| it.status == TestStatus::Passed));
            let failed = tests.extract_if(.., |_| passes.next() != Some(true)).collect_vec();
            failed.iter().for_each(&mut on_failure);
            if failed.is_empty() {
                return Ok(tests);
            }
        }
        tests.iter().for_each(on_failure);
        Ok(Vec::new())
    }

    /// The id of the test, which is empty if the tests fail before any is run.
    fn first_failure(
        &self,
        suite: &Suite,
        bug: &Files,
        reuse: Reuse,
    ) -> Result<Option<String>, RunError> {
        let Some(ids) = suite.ids.clone().filter(|ids| !ids.is_empty()) else { return Ok(None) };
        let run =
            self.execute(suite, bug, &[Task::UntilFailure { ids }], (self.limits, reuse))?.pop();
        Ok(run.and_then(|mut run| run.tests.pop()).map(|result| result.test.id))
    }
}

/// The tests whose functions these files have too, under any name, and the other tests.
fn same_as(files: &Files, suite: &Suite, tests: Vec<Test>) -> (Vec<Test>, Vec<Test>) {
    let sources = files.iter().filter(|(path, _)| syntax::is_source(path));
    let known = BTreeSet::from_iter(
        sources.flat_map(|(path, saved)| declarations_with_tokens(path, saved)).map(|it| it.1),
    );
    let own = suite.files.iter().filter(|(path, _)| !known.is_empty() && syntax::is_source(path));
    let own = own.flat_map(|(path, saved)| {
        declarations_with_tokens(path, saved).into_iter().map(move |it| (path, it))
    });
    let same = own.filter(|(_, (_, code))| known.contains(code)).collect_vec();
    tests.into_iter().partition(|test| {
        let Some(function) = &test.function else { return false };
        same.iter()
            .any(|(path, (declaration, _))| **path == function.file && function.is(declaration))
    })
}

fn with_blank_lines(code: &Files) -> Files {
    let mut copy = code.clone();
    for (_, saved) in copy.iter_mut().filter(|(path, _)| syntax::is_source(path)) {
        *saved = [&saved[..], b"\n\n"].concat().into();
    }
    copy
}

fn with_ids(suite: &Suite, tests: &[Test]) -> Suite {
    Suite { ids: Some(tests.iter().map(|test| test.id.clone()).collect()), ..suite.clone() }
}

fn without(suite: &Suite, test: &Test) -> Option<Suite> {
    let (function, mut suite) = (test.function.as_ref()?, suite.clone());
    let saved = suite.files.get_mut(&function.file)?;
    *saved =
        languages::without_functions(&function.file, &text::decode(saved), &[function], &|_| true)?
            .into();
    Some(suite)
}

fn has_ended_run(result: &TestResult) -> bool {
    result
        .failure()
        .is_some_and(|it| it.exception.is_none() || it.cause.verdict() != Verdict::Crashed)
}

fn why_left_out(result: &TestResult, whose: &str) -> String {
    let what = match result.failure().map(|failure| failure.cause.verdict()) {
        Some(Verdict::Timeout) => "takes too long",
        Some(_) => "crashes",
        None => "fails",
    };
    let line = result.test_line.as_ref().map(|at| format!(", at line {}", at.line));
    let advice = if result.failure().is_none() { "; check what it expects" } else { "" };
    format!("it {what} on {whose}{}{advice}", line.unwrap_or_default())
}

/// A test's own name may be computed, from staff's code too.
fn name_of(test: &Test, suite: &Suite) -> String {
    let is_written = |name: &&str| {
        !name.is_empty() && suite.files.values().any(|saved| text::decode(saved).contains(*name))
    };
    let last_part = test.name.rsplit(['.', ':', '>']).next().map(str::trim);
    let names = [Some(&*test.name), test.function.as_ref().map(|it| &*it.name), last_part];
    let file = Some(&test.file).filter(|path| suite.files.contains_key(*path));
    let unnamed = || file.map_or("a test".to_owned(), |path| format!("a test in {path}"));
    names
        .into_iter()
        .flatten()
        .find(is_written)
        .map_or_else(unnamed, |name| text::excerpt(name, 80))
}

fn unloaded(result: Option<&TestResult>) -> Finding {
    let why = match result.map(|result| &result.status) {
        Some(
            TestStatus::Crashed(Failure { message, .. })
            | TestStatus::Failed { message, .. }
            | TestStatus::Unfit(message),
        ) => message,
        _ => {
            return Finding::new(
                "The framework finds no test in your files. Check their names and their annotations.",
            );
        }
    };
    Finding {
        location: result.and_then(|it| it.test_line.clone()),
        ..Finding::new(format!("Your tests cannot be loaded. {why}"))
    }
}
