//! A framework as its users run it, with none of whymark's kindnesses.
//!
//! Its runner writes a line for each test: `passed`, `failed` or `skipped`, a tab, and the test's id.
//! A line `warning` has something that the framework says of the tests.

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
    }
}

pub struct PlainSuite {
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
        let written = outcome.files.get(PLAIN_RESULTS).map(|saved| text::output(saved));
        Ok(Box::new(Verdicts(read(&written.unwrap_or_default()))))
    }

    fn startup_time(&self) -> Duration {
        Duration::MAX
    }
}

/// The warnings are its standard error.
fn read(written: &str) -> Run {
    let (mut tests, mut warnings) = (Vec::new(), String::new());
    for (kind, rest) in written.lines().filter_map(|line| line.split_once('\t')) {
        let status = match kind {
            "passed" => TestStatus::Passed,
            "skipped" => TestStatus::Skipped,
            "failed" => TestStatus::Failed { message: String::new(), values: None },
            _ => {
                warnings.extend([rest, "\n"]);
                continue;
            }
        };
        tests.push(TestResult::new(Test { id: rest.to_owned(), ..Test::default() }, status));
    }
    Run { tests, stderr: warnings.into(), ..Run::default() }
}

struct Verdicts(Run);

impl Session for Verdicts {
    fn run(&mut self, _: &Task, _: Option<Peer>) -> Result<Run, Fault> {
        Ok(self.0.clone())
    }
}
