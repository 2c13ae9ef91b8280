//! What came of running one test of a suite.

use serde::{Deserialize, Serialize};

use super::{Failure, Location, Test};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestResult {
    pub test: Test,
    pub status: TestStatus,
    /// The score that the test gave itself, in the units of its weight.
    pub score: Option<u64>,
    /// The outermost line of the instructor's files that was running when it failed.
    pub test_line: Option<Location>,
    /// The code that begins on that line.
    pub statement: String,
    /// How far below zero the test put its own score.
    pub deduction: u64,
    /// Where it failed, if not in the test as a whole: "In the subtest (year=2000)".
    pub context: Option<String>,
    /// The framework's message says all, in words for the student.
    pub is_worded: bool,
    /// What the test's author says to those who fail it.
    pub advice: String,
    /// What the framework says that the test did.
    pub log: String,
    /// The failure is not the test's own, but came after it.
    pub is_charged: bool,
    /// The failure is that of a run of all the tests, and any of them may have caused it.
    pub of_whole_run: bool,
    /// The names and the values of the test's own variables when it failed.
    pub variables: Vec<[String; 2]>,
    /// The types of the compared objects that equal everything. The submission's are all `own`.
    pub wildcards: Vec<String>,
    /// The instructor's files that the submission's code imported or opened, or tried to.
    pub reached: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TestStatus {
    Passed,
    /// An assertion failed. `values` are the expected and the actual one, in the framework's opinion.
    Failed {
        message: String,
        values: Option<[String; 2]>,
    },
    /// An exception, an exit or a limit ended it.
    Crashed(Failure),
    /// It needs something that the submission does not have. The text is whole sentences.
    Unfit(String),
    /// This part of the framework or of the tests was replaced.
    Tampered(String),
    Skipped,
    #[default]
    NotRun,
}

impl TestResult {
    pub fn new(test: Test, status: TestStatus) -> TestResult {
        TestResult { test, status, ..TestResult::default() }
    }

    pub fn failure(&self) -> Option<&Failure> {
        if let TestStatus::Crashed(failure) = &self.status { Some(failure) } else { None }
    }
}
