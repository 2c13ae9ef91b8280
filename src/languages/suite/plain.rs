//! A framework as its users run it, with none of whymark's kindnesses.
//!
//! A runner of ours writes a line for each test: `passed`, `failed` or `skipped`, a tab, and the test's
//! id. A line `warning` has something that the framework says of the tests.

use std::collections::HashMap;
use std::time::Duration;

use super::framework::{Framework, Marks, Packages};
use super::layout;
use super::resident::{Start, Started};
use crate::languages::build::{self, BuildContext, BuildResult, Executable, Overhead, Session};
use crate::model::{Fault, Files, Limits, Run, Task, Test, TestResult, TestStatus};
use crate::sandbox::{Collect, Peer};
use crate::text;

pub const PLAIN_RESULTS: &str = ".whymark-verdicts";
/// For starting, and for the framework's own work.
const EXTRA_TIME: Duration = Duration::from_secs(10);
/// All the tests together get the time limit of this many.
const MAX_TIMED_TESTS: usize = 10;

pub const fn plain(
    name: &'static str,
    language: &'static str,
    build: fn(&BuildContext) -> BuildResult,
) -> Framework {
    Framework {
        name,
        language: Some(language),
        recognizes: |_, _| false,
        companions: &[],
        packages: |_, _| Packages::default(),
        subjects: layout::subjects,
        arrange: layout::by_path,
        build,
        marks: Marks::NONE,
        plain: None,
        embedded: None,
    }
}

/// From what was written to [`PLAIN_RESULTS`], or else printed.
pub type ReadVerdicts = dyn Fn(&str) -> Run + Send + Sync;

pub struct PlainSuite {
    pub read: Box<ReadVerdicts>,
    pub start: Box<Start>,
    pub folder: Files,
    pub overhead: Overhead,
}

impl Executable for PlainSuite {
    fn open<'a>(
        &'a self,
        context: &'a BuildContext,
        limits: &Limits,
    ) -> Result<Box<dyn Session + 'a>, Fault> {
        let Started { mut sandbox, launch, .. } = (self.start)(context, limits)?;
        sandbox.stage(&layout::staged(&self.folder, &context.suite, &sandbox));
        let count = context.suite.ids.as_ref().map_or(1, Vec::len).min(MAX_TIMED_TESTS) as u32;
        let time = limits.time.saturating_mul(count).saturating_add(EXTRA_TIME);
        let limits = Limits { time, output: limits.output.saturating_mul(count.into()), ..*limits };
        let collect = Collect::Named(vec![PLAIN_RESULTS.to_owned()]);
        let outcome = sandbox.run(launch, &build::run_budget(&limits, self.overhead), collect)?;
        let written = outcome.files.get(PLAIN_RESULTS).unwrap_or(&outcome.stdout);
        Ok(Box::new(Verdicts((self.read)(&text::output(written)))))
    }

    fn startup_time(&self) -> Duration {
        Duration::MAX
    }
}

/// The warnings are its standard error.
pub fn read_verdicts(written: &str) -> Run {
    let (mut tests, mut warnings) = (Vec::new(), String::new());
    for (kind, rest) in written.lines().filter_map(|line| line.split_once('\t')) {
        let status = match kind {
            "passed" => TestStatus::Passed,
            "skipped" => TestStatus::Skipped,
            "failed" => TestStatus::Failed { message: String::new(), values: None },
            "warning" => {
                warnings.extend([rest, "\n"]);
                continue;
            }
            _ => continue,
        };
        tests.push(TestResult::new(Test { id: rest.to_owned(), ..Test::default() }, status));
    }
    Run { tests, stderr: warnings.into(), ..Run::default() }
}

/// From the names of a file's tests, each with whether it passed. A repeated name is numbered.
pub fn verdicts_in(file: &str, named: impl IntoIterator<Item = (String, bool)>) -> Run {
    let mut counts: HashMap<String, usize> = HashMap::new();
    let result = |(name, has_passed): (String, bool)| {
        let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let number = if *count == 1 { String::new() } else { format!(" ({count})") };
        let failed = TestStatus::Failed { message: String::new(), values: None };
        let test = Test { id: format!("{file}::{name}{number}"), ..Test::default() };
        TestResult::new(test, if has_passed { TestStatus::Passed } else { failed })
    };
    Run { tests: named.into_iter().map(result).collect(), ..Run::default() }
}

struct Verdicts(Run);

impl Session for Verdicts {
    fn run(&mut self, _: &Task, _: Option<Peer>) -> Result<Run, Fault> {
        Ok(self.0.clone())
    }
}
