//! Running a student's tests on the right solution and on each wrong one, which is a case.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use parking_lot::Mutex;

use super::bugs::{Bug, Code, Solutions};
use super::finder::TestFinder;
use super::names::NewNames;
use super::pairs::{self, PairRunner};
use super::suite::SuiteRunner;
use super::tried::Tried;
use crate::graders::{AssignmentParts, Batch, CheckResult, Context, Judge, Judgement};
use crate::model::{Case, Credit, Evidence, Fault, Files, Finding, Limits, Note};
use crate::runner::{self, Blame, RunError, StaffProgramError};
use crate::text;

/// The name of the check, and the `built_in` field of its cases.
pub const STUDENT_TESTS: &str = "student_tests";
const MAX_LISTED: usize = 20;

pub struct StudentTestsJudge {
    pub finder: TestFinder,
    pub solutions: Result<Solutions, Fault>,
    pub need: Option<usize>,
    pub assignment: Arc<AssignmentParts>,
    /// By the digest of the files, since a submission is graded again under each choice that is tried.
    pub known: Mutex<HashMap<String, Result<Tried, Finding>>>,
}

impl Judge for StudentTestsJudge {
    fn checks(&self, _: &Case) -> Vec<&'static str> {
        vec![STUDENT_TESTS]
    }

    fn binds_reference(&self, files: &Files) -> bool {
        !self.finder.split(files).0.is_empty()
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        let solutions = self.solutions.as_ref().map_err(Fault::clone)?;
        let Some(first) = batch.case_runs.first() else { return Ok(Vec::new()) };
        let key = runner::cache_key(batch.context.files);
        let known = self.known.lock().get(&key).cloned();
        let limits = first.case.limits.unwrap_or(self.assignment.limits);
        let tried = known.map_or_else(|| self.try_tests(batch.context, solutions, &limits), Ok)?;
        self.known.lock().insert(key, tried.clone());
        let judge = |case: &Case| match &tried {
            Err(finding) => {
                Judgement::from_iter([CheckResult::wrong(STUDENT_TESTS, finding.clone())])
            }
            Ok(tried) if solutions.bugs.is_empty() => on_own_code(tried),
            Ok(tried) => self.on_bug(tried, &solutions.bugs, bug_index(case)),
        };
        Ok(batch.case_runs.iter().map(|one| judge(one.case)).collect())
    }
}

pub fn case_name(criterion: &str, index: usize) -> String {
    format!("{criterion}: bug {}", index + 1)
}

fn bug_index(case: &Case) -> usize {
    case.name.rsplit(' ').next().and_then(|number| number.parse::<usize>().ok()).unwrap_or(1) - 1
}

impl StudentTestsJudge {
    /// The inner error is why there are no tests to run.
    fn try_tests(
        &self,
        context: Context<'_>,
        solutions: &Solutions,
        limits: &Limits,
    ) -> Result<Result<Tried, Finding>, StaffProgramError> {
        let (runner, assignment) = (context.runner, &*self.assignment);
        let (tests, own) = self.finder.split_work(context.files, assignment);
        if tests.values().all(|saved| assignment.is_starter_file(saved)) {
            let message = match tests.keys().next() {
                Some(path) => {
                    format!("{path} is as it was given to you. Add your own tests to it.")
                }
                None => format!(
                    "No tests were handed in. Put them in files named like {}.",
                    self.finder.pattern
                ),
            };
            return Ok(Err(Finding::new(message)));
        }
        let is_kit = solutions.bugs.is_empty();
        let (right, whose) = if is_kit {
            (&own, "your own code")
        } else {
            (&solutions.reference, "a right solution")
        };
        let tried = if tests.keys().any(|path| pairs::is_input(path)) {
            let built_in = Code::Simulations(assignment.program.reference.iter().collect());
            let right = if right.is_empty() && !is_kit { built_in } else { Code::Files(right) };
            let bugs = solutions.bugs.iter().map(|bug| self.code_of(bug)).collect_vec();
            PairRunner { runner, assignment, limits }.run(&tests, (&right, whose), &bugs).map(Ok)
        } else {
            let names = NewNames::find(&solutions.reference, &tests, [&own, &assignment.starter]);
            let bugs = solutions.bugs.iter().map(|bug| names.apply(&bug.files)).collect_vec();
            let right = (&names.apply(right), whose);
            SuiteRunner { runner, assignment, limits, own: &own }.run(&tests, right, &bugs)
        };
        match tried {
            Err(RunError::BuildFailed(finding)) if is_kit => Ok(Err(finding)),
            // The compiler's words may quote staff's code.
            Err(RunError::BuildFailed(finding)) => Err(StaffProgramError {
                summary: "one of the assignment's solutions could not be built with these tests"
                    .into(),
                detail: finding
                    .location
                    .iter()
                    .map(|at| format!("At {at}: "))
                    .chain([finding.message])
                    .collect(),
                blame: Blame::Source,
                is_checker: false,
            }),
            tried => Ok(tried?),
        }
    }

    fn code_of<'a>(&'a self, bug: &'a Bug) -> Code<'a> {
        let ways =
            self.assignment.program.known_mistakes.iter().filter(|known| known.code == bug.name);
        match bug.files.is_empty() {
            true => Code::Simulations(ways.map(|known| &known.solution).collect()),
            false => Code::Files(&bug.files),
        }
    }

    fn on_bug(&self, tried: &Tried, bugs: &[Bug], index: usize) -> Judgement {
        let (all, caught) = (bugs.len(), tried.catches.iter().flatten().count());
        let need = self.need.unwrap_or(all).min(all);
        let enough =
            if need < all { format!(", and {need} earn all the points") } else { String::new() };
        let verb = if tried.valid == 1 { "catches" } else { "catch" };
        let summary = format!(
            "Your {} {verb} {caught} of {}{enough}.",
            text::count(tried.valid, "valid test"),
            text::count(all, "wrong solution")
        );
        let summary =
            if tried.valid == 0 { "None of your tests counts.".to_owned() } else { summary };
        let missed = |hint: &str| {
            format!("This wrong solution of your instructor's passes them all. {hint}")
                .trim_end()
                .to_owned()
        };
        let (bug, catch) = (&bugs[index], &tried.catches[index]);
        let by = catch
            .as_ref()
            .map_or("No test catches it.".to_owned(), |test| format!("{test} catches it."));
        let for_staff = Some(Finding::new(format!("This bug is {}. {by}", bug.name)));
        let question = tried.has_varied.then(|| {
            Note::for_review("tests-vary", "Some of the student's tests pass only at times. They were left out, and a bug counted only if the same test caught it twice.")
        });
        let question = question.or_else(|| {
            let message = format!(
                "Of the {}, {} the same as the assignment's visible ones. They counted, since only those in `starter` are known to have been given out.",
                text::count(tried.valid, "valid test"),
                if tried.copied == 1 { "1 is".to_owned() } else { format!("{} are", tried.copied) }
            );
            (tried.copied > 0).then(|| Note::for_review("tests-copied", message))
        });
        let told =
            if catch.is_some() { summary } else { format!("{summary} {}", missed(&bug.hint)) };
        let (result, remark) = if catch.is_some() || caught >= need {
            let remark = Finding { evidence: left_out(tried), ..Finding::new(told) };
            (CheckResult::right(STUDENT_TESTS), (catch.is_none() || index == 0).then_some(remark))
        } else {
            // The shares of the missed ones make the whole come to `caught` out of `need`.
            let credit =
                Credit::ratio((caught * (all - need)) as u64, (need * (all - caught)) as u64);
            let mut finding = Finding::new(told);
            finding.message +=
                " Try more kinds of input, and check that each test asserts something.";
            finding.evidence = [left_out(tried), others_missed(tried, bugs, index)].concat();
            (CheckResult::partly(STUDENT_TESTS, credit, finding), None)
        };
        Judgement { remark, for_staff, question, ..Judgement::from_iter([result]) }
    }
}

/// For a kit, which has neither the right solution nor the wrong ones.
fn on_own_code(tried: &Tried) -> Judgement {
    let message = format!(
        "{} on your own code. Your instructor runs them on a right solution, where they must pass too, and on wrong ones, where some must fail.",
        if tried.valid == 1 {
            "1 test passes".to_owned()
        } else {
            format!("{} tests pass", tried.valid)
        }
    );
    let finding = Finding { evidence: left_out(tried), ..Finding::new(message) };
    match tried.left_out.is_empty() && tried.valid > 0 {
        true => Judgement {
            remark: Some(finding),
            ..Judgement::from_iter([CheckResult::right(STUDENT_TESTS)])
        },
        false => Judgement::from_iter([CheckResult::wrong(STUDENT_TESTS, finding)]),
    }
}

fn left_out(tried: &Tried) -> Vec<Evidence> {
    table(["Left out", "Why"], tried.left_out.iter().unique().cloned().collect())
}

fn others_missed(tried: &Tried, bugs: &[Bug], index: usize) -> Vec<Evidence> {
    let missed = (0..bugs.len())
        .filter(|at| *at != index && tried.catches[*at].is_none() && !bugs[*at].hint.is_empty());
    let by_hint = missed.clone().unique_by(|at| &bugs[*at].hint).map(|first| {
        let numbers =
            missed.clone().filter(|at| bugs[*at].hint == bugs[first].hint).map(|at| at + 1);
        [format!("bug {}", numbers.format(", ")), bugs[first].hint.clone()]
    });
    table(["Also missed", ""], by_hint.collect())
}

fn table(header: [&str; 2], mut rows: Vec<[String; 2]>) -> Vec<Evidence> {
    if rows.len() > MAX_LISTED {
        // The last may say why many were not run.
        let more = rows.drain(MAX_LISTED - 2..rows.len() - 1).count();
        rows.insert(MAX_LISTED - 2, [format!("and {more} more"), String::new()]);
    }
    let rows = rows.into_iter().map(Vec::from).collect_vec();
    Vec::from_iter(
        (!rows.is_empty())
            .then(|| Evidence::Table { header: header.map(String::from).into(), rows }),
    )
}
