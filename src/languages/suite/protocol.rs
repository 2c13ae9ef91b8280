//! Reading what a framework's harness reports.
//!
//! A harness is a resident whose turns let the sandbox limit each test apart. Its first turn starts
//! the framework, and ends with `ready` or `absent PACKAGE`. No student's code has run by then.
//!
//! | Record | Says |
//! |---|---|
//! | `test`, and the fields of [`Reader::test`] | the next turn runs this test |
//! | `scope PREFIX` | the next turn prepares the tests whose ids begin so |
//! | `step ID` | the next turn runs a cell, or a test that was not asked for. If it ends the process, the next is told to leave it out |
//! | `after`, with ids | the failed steps that this test needed |
//! | `cell`, with type, message and frames | a cell failed while a notebook was imported |
//! | `example CODE` | the statement of a doctest that ran last |
//! | `worded`, `advice TEXT`, `log TEXT` | see [`TestResult`] |
//! | `passed`, `skipped`, `score N` | how it went |
//! | `asserted`, `threw` or `unparsed`, with type, message and frames | why it failed |
//! | `values EXPECTED ACTUAL` | what the assertion before it compared |
//! | `variables`, with names and values in turn | the test's own, when it failed |
//! | `subtest LABEL` | which part of the test failed |
//! | `wildcard TYPE`, `reached PATH` | see [`TestResult`] |
//! | `unfit WHY`, `tampered WHAT` | see [`TestStatus`] |
//! | `stopped` or `exit`, with frames | where it was when a signal or the program ended the process |
//! | `standby PID` | it has left a [standby](crate::sandbox::Budget::standby), whose first turn also ends with `ready` |
//! | `restart` | it left something that would harm later tests |
//! | `end` | the test or the scope is over |
//! | `finished` | there are no more tests |

use std::collections::BTreeMap;

use super::data::statement_at;
use crate::languages::build::BuildContext;
use crate::languages::crash::{self, CrashReader, Frame, Scrubber};
use crate::languages::records::Record;
use crate::model::{
    Cause, Failure, Files, Location, Test, TestFunction, TestResult, TestStatus, Visibility,
    Weight, parse_weight,
};
use crate::sandbox::End;
use crate::text;

/// By the name that a harness gives it, which is a path or a class: the file that the code is in.
pub type Owners = BTreeMap<String, String>;

/// The student's files and the instructor's, for a harness that names them by their places.
pub fn owners(context: &BuildContext) -> (Owners, Owners) {
    let students = context.plan.places.iter().map(|(path, place)| (place.clone(), path.clone()));
    let instructors = context.suite.files.keys().map(|path| (path.clone(), path.clone()));
    (students.collect(), instructors.collect())
}

pub struct Reader<'a> {
    pub students: &'a Owners,
    pub instructors: &'a Owners,
    /// The instructor's.
    pub files: &'a Files,
    pub crashes: CrashReader<'a>,
    pub scrubber: Scrubber,
}

impl Reader<'_> {
    /// `None` for a test that the submission itself declares, as a star import can bring in.
    pub fn test(&self, record: &Record) -> Option<Test> {
        let field = |index| record.text(index).into_owned();
        let owner = |index| Frame::new(&self.scrubber.text(&field(index)), 0, "").file;
        let file = |index| self.instructors.get(&owner(index)).cloned();
        (!self.students.contains_key(&owner(5))).then_some(())?;
        let weight = |own| Weight { own, default: parse_weight(&field(9)).unwrap_or(0) };
        let visibility = Visibility::parse(&field(10));
        Some(Test {
            id: field(1),
            name: field(2),
            title: field(3),
            file: file(4).unwrap_or_default(),
            function: file(5).map(|file| TestFunction { file, class: field(6), name: field(7) }),
            weight: parse_weight(&field(8)).map(weight),
            hidden: Visibility::hides(visibility),
            visibility,
            wildcards: Vec::new(),
            failure_text: Some(field(11)).filter(|text| !text.is_empty()),
            code: field(12),
            definition: (13..record.len()).map(field).collect(),
        })
    }

    /// The first failure among the records counts, and a test passes only if one says so.
    pub fn result(&self, records: &[Record]) -> TestResult {
        let find = |kind| records.iter().find(|record| record.kind() == kind);
        let is_failure =
            |record: &Record| ["asserted", "threw", "unparsed"].contains(&record.kind());
        let failed = records.iter().position(is_failure).map(|at| &records[at..]);
        let text = |record: &Record| self.scrubber.text(&record.text(1));
        let status = match (find("tampered"), find("unfit"), failed) {
            (Some(record), ..) => TestStatus::Tampered(text(record)),
            (_, Some(record), _) => TestStatus::Unfit(text(record)),
            (.., Some(records)) => self.thrown(&records[0], records.get(1)),
            _ if find("skipped").is_some() => TestStatus::Skipped,
            _ if find("passed").is_some() => TestStatus::Passed,
            _ => TestStatus::NotRun,
        };
        let test_line = failed.and_then(|records| self.test_line(&records[0]));
        let code = |at: &Location| {
            Some(statement_at(&String::from_utf8_lossy(self.files.get(&at.file)?), at.line))
        };
        let all = |kind| records.iter().filter(move |record| record.kind() == kind).map(text);
        let score = find("score").map(|record| record.text(1));
        let pair =
            |record: &Record, at| [at, at + 1].map(|at| self.scrubber.text(&record.text(at)));
        let variables = find("variables").into_iter().flat_map(|record| {
            (1..)
                .step_by(2)
                .map(move |at| pair(record, at))
                .take_while(|[name, _]| !name.is_empty())
        });
        let example = find("example").map(text).filter(|it| !it.is_empty() && failed.is_some());
        let subtest = find("subtest").map(|record| format!("In the subtest ({})", text(record)));
        let on_example = |code: &String| format!("On `{}`", text::excerpt(code.trim(), 100));
        TestResult {
            status,
            context: subtest.or(example.as_ref().map(on_example)),
            is_worded: find("worded").is_some(),
            advice: find("advice").map(text).unwrap_or_default(),
            log: find("log").map(text).unwrap_or_default(),
            variables: variables.collect(),
            wildcards: all("wildcard").collect(),
            reached: all("reached").collect(),
            deduction: score
                .as_ref()
                .and_then(|it| parse_weight(it.strip_prefix('-')?))
                .unwrap_or(0),
            statement: test_line.as_ref().and_then(code).or(example).unwrap_or_default(),
            score: score.map(|score| parse_weight(&score).unwrap_or(0)),
            test_line,
            ..TestResult::default()
        }
    }

    /// Of the `cell` records.
    pub fn failed_cells(&self, records: &[Record]) -> Vec<Failure> {
        let failure = |record: &Record| match self.thrown(record, None) {
            TestStatus::Crashed(failure) => Some(failure),
            _ => None,
        };
        records.iter().filter(|record| record.kind() == "cell").filter_map(failure).collect()
    }

    /// The result of what was under way when the process ended.
    pub fn interrupted(&self, end: &End, records: &[Record], stderr: &str) -> TestResult {
        let is_trace = |record: &&Record| ["stopped", "exit", "threw"].contains(&record.kind());
        let trace = records.iter().rfind(is_trace);
        let failure = match end {
            End::Limit(cause) => Some(crash::limit_failure(*cause, self.crashes.limits)),
            End::Signalled(_) if trace.is_some_and(|record| record.text(1) == "overflow") => {
                Some(crash::stack_overflow("a segmentation fault"))
            }
            End::Signalled(_) => self.crashes.unreported(end, stderr),
            _ => None,
        };
        let message =
            "The program ended itself before the test was over. Return to the caller instead.";
        let failure = failure.unwrap_or_else(|| Failure::new(Cause::Exit, message));
        let frames = trace.map(|record| self.frames(record, self.students)).unwrap_or_default();
        TestResult {
            status: TestStatus::Crashed(crash::attach_trace(failure, frames)),
            test_line: trace.and_then(|record| self.test_line(record)),
            ..TestResult::default()
        }
    }

    /// An assertion in the student's own code is a crash like any other.
    fn thrown(&self, record: &Record, next: Option<&Record>) -> TestStatus {
        let (message, frames) =
            (self.scrubber.text(&record.text(2)), self.frames(record, self.students));
        if is_frameworks_timeout(&record.text(1), &message) {
            // It goes by the clock, so the run must not be stored.
            let message =
                format!("The test's own time limit was passed ({}).", text::excerpt(&message, 200));
            return TestStatus::Crashed(crash::attach_trace(
                Failure::new(Cause::WallTime, message),
                frames,
            ));
        }
        if record.kind() == "asserted" && frames.is_empty() {
            let values = next.filter(|next| next.kind() == "values");
            let values = values.map(|values| [1, 2].map(|at| self.scrubber.text(&values.text(at))));
            return TestStatus::Failed { message, values };
        }
        let mut failure = self.crashes.exception(&record.text(1), &message);
        if record.kind() == "unparsed" && !frames.is_empty() {
            failure.message =
                format!("The program does not compile: {}: {message}", record.text(1));
        }
        TestStatus::Crashed(crash::attach_trace(failure, frames))
    }

    /// The outermost of the instructor's frames is the test's own, and the others are its helpers'.
    fn test_line(&self, record: &Record) -> Option<Location> {
        let frame = self.frames(record, self.instructors).into_iter().rfind(|it| it.line > 0)?;
        Some(Location::new(frame.file, frame.line))
    }

    fn frames(&self, record: &Record, owners: &Owners) -> Vec<Frame> {
        let own = |frame: Frame| {
            let frame = frame.scrubbed(&self.scrubber);
            let function = frame.function.replace("<init>", "the constructor");
            Some(Frame { file: owners.get(&frame.file)?.clone(), function, ..frame })
        };
        record.frames().into_iter().filter_map(own).collect()
    }
}

/// As JUnit 4, JUnit 5's annotation and assertions, pytest-timeout and our JavaScript harnesses
/// report one.
fn is_frameworks_timeout(exception: &str, message: &str) -> bool {
    match exception.rsplit('.').next().unwrap_or(exception) {
        "TestTimedOutException" | "TestTimeout" => true,
        "TimeoutException" => message.contains(" timed out after "),
        "AssertionFailedError" => ["execution timed out after", "execution exceeded timeout"]
            .iter()
            .any(|words| message.contains(words)),
        "Failed" => message.starts_with("Timeout "),
        _ => false,
    }
}
