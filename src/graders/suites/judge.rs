//! Turning a test's result into a check's, in the student's terms.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;

use super::assertion::Assertion;
use super::source::{ShownSources, TestSources};
use crate::graders::functions::{called_names, functions_of};
use crate::graders::io::ANSWER;
use crate::graders::{Batch, CaseRun, CheckResult, Judge, Judgement};
use crate::languages::SUSPICIOUS_CODE;
use crate::model::{
    Case, Cause, Credit, Evidence, Finding, Location, Note, Test, TestResult, TestStatus,
    WEIGHT_UNIT,
};
use crate::runner::StaffProgramError;
use crate::text;

/// Longer values are shown only in the diff.
const MAX_INLINE_CHARACTERS: usize = 40;
const MAX_EXCERPT_CHARACTERS: usize = 100;
const MAX_MESSAGE_CHARACTERS: usize = 300;

pub struct TestJudge(pub Arc<ShownSources>);

impl Judge for TestJudge {
    fn checks(&self, _: &Case) -> Vec<&'static str> {
        vec![ANSWER]
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        let (functions, unlisted, unrun) =
            (OnceCell::new(), Test::default(), TestResult::default());
        let judge = |&CaseRun { case, run }: &CaseRun<'_>| {
            let (test, result) =
                (case.test().unwrap_or(&unlisted), run.tests.first().unwrap_or(&unrun));
            let sources = self.0.of(case);
            let mut failure =
                failure_of(test, result, sources, false).unwrap_or(CheckResult::right(ANSWER));
            if let (Some(finding), Some(project)) = (&mut failure.finding, batch.context.project)
                && matches!(result.status, TestStatus::Failed { .. })
                && test.failure_text.is_none()
            {
                let code = result.test_line.as_ref().and_then(|at| sources.lines_up_to(at));
                let functions = functions.get_or_init(|| functions_of(project));
                let code = code.unwrap_or_else(|| format!("\n{}", result.statement));
                finding.location = last_called(&code, functions);
            }
            Judgement {
                results: vec![failure],
                judges_failure: true,
                beyond_framework: result.status == TestStatus::Passed
                    || result.is_charged
                    || !result.reached.is_empty(),
                question: question(test, result),
                deduction: result.deduction,
                ..Judgement::default()
            }
        };
        Ok(batch.case_runs.iter().map(judge).collect())
    }
}

fn question(test: &Test, result: &TestResult) -> Option<Note> {
    if let Some(path) = result.reached.first() {
        let message = format!(
            "The work tried to use {path}, which belongs to the tests, and was refused. If students may use it, put it in `starter`."
        );
        return Some(Note::for_review(SUSPICIOUS_CODE, message).about(path));
    }
    let weight = test.weight.map_or(0, |weight| weight.own);
    let surplus = result.score?.checked_sub(weight).filter(|surplus| *surplus > 0)?;
    let message = format!(
        "{} gave {} more than its weight, which was not added.",
        test.name,
        in_points(surplus)
    );
    Some(Note::for_review("score-above-weight", message).about(&test.name))
}

fn in_points(units: u64) -> f64 {
    units as f64 / WEIGHT_UNIT as f64
}

/// `None` for a test that earns all its points. Staff are told of the reference's failure in one
/// message, which therefore holds the values however long they are.
pub fn failure_of(
    test: &Test,
    result: &TestResult,
    sources: &TestSources,
    is_reference: bool,
) -> Option<CheckResult> {
    let said = |message: &str| CheckResult::wrong(ANSWER, Finding::new(message));
    let with_code = if is_reference { "" } else { " with your code" };
    let weight = test.weight.map_or(0, |weight| weight.own);
    // As in gradescope-utils, a score that the test sets stands even if the test then fails.
    let is_scored = matches!(result.status, TestStatus::Passed | TestStatus::Failed { .. })
        || result.failure().is_some_and(|failure| failure.cause != Cause::Exit);
    let has_wildcard = result.wildcards.iter().any(|kind| !test.wildcards.contains(kind));
    let score =
        result.score.filter(|_| is_scored && weight > 0 && !has_wildcard && !result.is_charged);
    let mut failure = match (&result.status, score) {
        (_, Some(score)) if score >= weight => return None,
        (TestStatus::Passed, _) if has_wildcard => said(
            "The test compared an object that is equal to everything, which proves nothing. Check what your `equals` or `__eq__` returns for a value that differs.",
        ),
        (TestStatus::Passed, _) if result.deduction > 0 => {
            said(&format!("The test gave -{}, which is deducted.", in_points(result.deduction)))
        }
        (TestStatus::Passed, None) => return None,
        (TestStatus::Passed, Some(score)) => {
            said(&format!("The test gave {} out of {}.", in_points(score), in_points(weight)))
        }
        (TestStatus::Failed { message, values }, _) if result.is_worded => {
            let mut finding = Finding::new(text::excerpt(message, MAX_MESSAGE_CHARACTERS));
            finding.evidence.extend(values.as_ref().map(diff));
            CheckResult::wrong(ANSWER, finding)
        }
        (TestStatus::Failed { .. }, _) => {
            CheckResult::wrong(ANSWER, describe(&Assertion::of(result)?, is_reference))
        }
        (TestStatus::Crashed(failure), _) => CheckResult::failed(ANSWER, failure),
        (TestStatus::Unfit(why), _) => said(why),
        (TestStatus::Tampered(what), _) => said(&format!(
            "The program changed {what}, which belongs to the tests, so no result counts."
        )),
        (TestStatus::Skipped, _) => {
            said(&format!("The test was skipped{with_code}, which counts as failing it."))
        }
        (TestStatus::NotRun, _) => said(&format!("The test did not run{with_code}.")),
    };
    failure.credit = Credit::ratio(score.unwrap_or(0), weight);
    let finding = failure.finding.as_mut()?;
    finding.of_whole_run = result.of_whole_run;
    match &test.failure_text {
        Some(text) => *finding = Finding::new(text),
        None if matches!(result.status, TestStatus::Unfit(_)) => {}
        None => {
            let context = result.context.iter().map(|context| format!("{context}: "));
            finding.message = context.collect::<String>() + &finding.message + &variables(result);
            if !result.advice.is_empty() {
                let end = if finding.message.ends_with(['.', '!', '?']) { "" } else { "." };
                finding.message += &format!("{end} {}", result.advice.trim());
            }
            finding.evidence.extend(result.test_line.as_ref().and_then(|at| sources.evidence(at)));
            let log = Some(&result.log).filter(|log| !log.is_empty());
            finding.evidence.extend(log.map(|log| Evidence::log("What the test did", log)));
        }
    }
    if !test.title.is_empty()
        && matches!(result.status, TestStatus::Failed { .. } | TestStatus::Passed)
    {
        let title = text::excerpt(test.title.trim_end_matches('.'), 100);
        finding.message = format!("{title}: {}", finding.message);
    }
    Some(failure)
}

/// A sentence with the test's variables that the failed statement names.
fn variables(result: &TestResult) -> String {
    let words = result.statement.split(|c: char| !c.is_alphanumeric() && c != '_').collect_vec();
    let compared = if let TestStatus::Failed { values: Some(values), .. } = &result.status {
        &values[..]
    } else {
        &[]
    };
    let named = result
        .variables
        .iter()
        .filter(|[name, value]| words.contains(&name.as_str()) && !compared.contains(value));
    let named = named.map(|[name, value]| format!("{name} = {value}")).collect_vec();
    if named.is_empty() {
        String::new()
    } else {
        format!(" The test had {}.", text::list(named, "and"))
    }
}

fn describe(Assertion { message, values }: &Assertion, is_reference: bool) -> Finding {
    // pytest gives each value of an assertion on a line of its own.
    let message = &message
        .split('\n')
        .map(String::from)
        .coalesce(|before, line| {
            match line.trim_start().strip_prefix("+ ").filter(|_| before.contains("assert ")) {
                Some(value) => Ok(format!("{before}, {}", value.trim_start())),
                None => Err((before, line)),
            }
        })
        .join("\n");
    let is_short = |text: &String, most| !text.contains('\n') && text.chars().count() <= most;
    let fits = is_short(message, MAX_MESSAGE_CHARACTERS);
    let headline =
        text::excerpt(message.lines().next().unwrap_or_default(), MAX_MESSAGE_CHARACTERS);
    let says = format!(" It says: {headline}");
    let says = if message.is_empty() { "" } else { &says };
    let mut finding = match values {
        None => Finding::new(format!("An assertion failed.{says}")),
        Some([expected, actual]) if expected == actual => Finding::new(format!(
            "The test got a value that prints as the expected one, {}, but is not equal to it.{says}",
            text::excerpt(expected, MAX_INLINE_CHARACTERS)
        )),
        Some(values @ [expected, actual]) => {
            let is_inline = |value: &String| {
                is_short(value, MAX_INLINE_CHARACTERS) && !value.is_empty() && value.trim() == value
            };
            let summary = if values.iter().all(is_inline) {
                format!("The test expected {expected}, but got {actual}.")
            } else if is_reference {
                let [expected, actual] = [expected, actual]
                    .map(|value| text::excerpt(value.trim_end(), MAX_EXCERPT_CHARACTERS));
                format!("The test got the wrong value. It expected {expected}, and got {actual}.")
            } else {
                "The test got the wrong value.".to_owned()
            };
            Finding::new(summary + says).with(diff(values))
        }
    };
    finding.evidence.extend((!fits).then(|| Evidence::log("The whole message", message)));
    finding
}

fn diff(values: &[String; 2]) -> Evidence {
    let end = if values.iter().any(|value| value.ends_with('\n')) { "" } else { "\n" };
    let [expected, actual] = values.each_ref().map(|value| format!("{value}{end}"));
    Evidence::Diff { expected, actual, first_line: 1 }
}

/// A failed assertion has no frame of the student's, so this is the function whose result it saw. One
/// that is defined twice has no place.
fn last_called(code: &str, functions: &[(String, Location)]) -> Option<Location> {
    let is_defined = |name: &&str| functions.iter().any(|(own, _)| own == name);
    let body = code.lines().skip(usize::from(code.lines().count() > 1));
    let statements = body.flat_map(|line| line.split(';'));
    let name = statements.filter_map(|it| called_names(it).find(is_defined)).last()?;
    let (_, location) = functions.iter().filter(|(own, _)| own == name).exactly_one().ok()?;
    Some(location.clone())
}
