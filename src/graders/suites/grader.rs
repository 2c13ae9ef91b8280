//! Assembling the grader of a suite.

use std::sync::Arc;

use super::assertion::Assertion;
use super::judge::TestJudge;
use super::source::{ShownSources, TestSources};
use crate::graders::io::ANSWER;
use crate::graders::{AnswerPair, Executor, Grader};
use crate::languages::{BuildOptions, Suite};
use crate::model::{Case, Evidence, Files, Run, Task, Test, TestStatus};
use crate::project::Harness;

/// The tests of one framework. Those that students see are built without the hidden ones.
#[derive(Clone)]
pub struct SuitePair {
    pub visible: Arc<Suite>,
    /// It has all the files.
    pub hidden: Arc<Suite>,
}

struct TestExecutor(Arc<ShownSources>);

impl Executor for TestExecutor {
    fn task(&self, case: &Case) -> Task {
        case.test().map_or(Task::Nothing, |test| Task::Test { id: test.id.clone() })
    }

    fn describe(&self, case: &Case) -> Evidence {
        let own = |test: &Test| Some(test.code.clone()).filter(|code| !code.is_empty());
        let code = case.test().and_then(|test| self.0.of(case).function(test).or(own(test)));
        Evidence::log("The test", &code.unwrap_or_else(|| case.name.clone()))
    }
}

pub fn grader(suites: &SuitePair) -> Grader {
    let [visible, hidden] =
        [&suites.visible, &suites.hidden].map(|suite| TestSources::new(suite.files.clone()));
    let (sources, suites) = (Arc::new(ShownSources { visible, hidden }), suites.clone());
    let harness = move |_: &Files, options, cases: &[&Case]| {
        let is_hidden = cases.iter().any(|case| case.hidden);
        let suite = Arc::clone(if is_hidden { &suites.hidden } else { &suites.visible });
        Ok(Harness::new(BuildOptions { suite: Some(suite), ..options }))
    };
    let judge = Arc::new(TestJudge(Arc::clone(&sources)));
    Grader {
        executor: Some(Arc::new(TestExecutor(sources))),
        harness: Some(Arc::new(harness)),
        answers: Some(answers),
        ..Grader::new(&[ANSWER], judge)
    }
}

fn answers(case: &Case, run: &Run) -> Option<AnswerPair> {
    case.test().filter(|test| test.failure_text.is_none())?;
    let [expected, actual] = Assertion::of(run.tests.first()?)?.values?;
    let is_value = !expected.contains('\n') || expected.starts_with(['[', '{', '(']);
    Some(AnswerPair { expected, actual, is_value })
}

/// Whether two runs of a test ended alike.
pub fn behaves_alike(_: &Case, one: &Run, other: &Run) -> bool {
    let Some((one, other)) = one.tests.first().zip(other.tests.first()) else { return false };
    one.test_line == other.test_line
        && match (&one.status, &other.status) {
            (TestStatus::Crashed(a), TestStatus::Crashed(b)) => a.cause == b.cause,
            (
                TestStatus::Failed { values: Some(a), .. },
                TestStatus::Failed { values: Some(b), .. },
            ) => a == b,
            (a, b) => a == b,
        }
}
