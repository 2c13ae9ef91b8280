//! Judging what a call returned, raised and printed.

use std::cell::OnceCell;

use super::literal;
use super::near_name::point_out_near_name;
use super::place::first_difference;
use super::value::{Value, is_equal};
use crate::graders::functions::functions_of;
use crate::graders::io::{self, ANSWER};
use crate::graders::{AnswerPair, Batch, CaseRun, CheckResult, Judge, Judgement};
use crate::model::{CallCase, Case, Evidence, Finding, Reply, Run, Verdict};
use crate::runner::StaffProgramError;
use crate::text;

/// Longer values are shown beneath the message, not in it.
const MAX_INLINE_CHARACTERS: usize = 40;
const MAX_SHOWN_CHARACTERS: usize = 400;

/// The value that a run's call returned, as written and as read.
pub fn returned(run: &Run) -> Option<(&str, Value)> {
    let Reply::Literal(text) = run.replies.first()? else { return None };
    Some((text, literal::parse(text).ok()?))
}

pub struct CallJudge;

impl Judge for CallJudge {
    fn checks(&self, _: &Case) -> Vec<&'static str> {
        vec![ANSWER]
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        let functions = OnceCell::new();
        let judge = |&CaseRun { case, run }: &CaseRun<'_>| {
            let mut result = case.call().and_then(|call| failure(call, case, run));
            if let Some(Reply::Missing(_)) = run.replies.first()
                && let Some(finding) = result.as_mut().and_then(|result| result.finding.as_mut())
                && let Some((call, project)) = case.call().zip(batch.context.project)
            {
                let functions = functions.get_or_init(|| functions_of(project));
                point_out_near_name(finding, &call.expression, functions);
            }
            let results = vec![result.unwrap_or(CheckResult::right(ANSWER))];
            Judgement { results, judges_failure: true, ..Judgement::default() }
        };
        Ok(batch.case_runs.iter().map(judge).collect())
    }
}

fn failure(call: &CallCase, case: &Case, run: &Run) -> Option<CheckResult> {
    let shown = text::excerpt(&call.expression, 120);
    let wrong = |finding: Finding| {
        let whole = Evidence::log("The call", &call.to_string());
        let is_shown_whole = call.setup.is_empty() && shown == call.expression;
        let evidence = Some(whole).filter(|_| !is_shown_whole).into_iter().chain(finding.evidence);
        Some(CheckResult::wrong(ANSWER, Finding { evidence: evidence.collect(), ..finding }))
    };
    let said = |what: String| wrong(Finding::new(format!("{shown} {what}")));
    let is_crash = |run: &Run| run.failure.iter().all(|f| f.cause.verdict() == Verdict::Crashed);
    match (run.replies.first(), &call.raises, &run.failure) {
        (Some(Reply::Missing(why)), ..) => return said(format!("does not fit your code: {why}.")),
        (Some(Reply::Raised(names)), Some(wanted), failure) if is_crash(run) => {
            let short = wanted.rsplit('.').next().unwrap_or(wanted);
            if !names.iter().any(|name| name == short) {
                let raised = text::excerpt(names.first().map_or("", String::as_str), 60);
                let message = format!("{shown} should raise {wanted}, but it raised {raised}.");
                let location = failure.as_ref().and_then(|failure| failure.location.clone());
                return wrong(Finding { location, ..Finding::new(message) });
            }
        }
        (.., Some(failure)) => return Some(CheckResult::failed(ANSWER, failure)),
        (None | Some(Reply::Raised(_)), ..) => {
            let result = said("never returned, because the program ended first.".to_owned());
            return result.map(|result| CheckResult { verdict: Verdict::Crashed, ..result });
        }
        (_, Some(wanted), _) => return said(format!("should raise {wanted}, but it returned.")),
        (Some(Reply::Unsupported(what)), ..) if call.returns.is_some() => {
            return said(format!("returned {what}, which cannot be compared with the answer."));
        }
        _ if let Some(wanted) = &call.returns => {
            let Some((text, given)) = returned(run) else {
                return said(
                    "returned a value that cannot be read, or compared with the answer.".into(),
                );
            };
            let expected = literal::parse(wanted).ok()?;
            if !is_equal(&expected, &given, &case.expected.matching) {
                return match first_difference(&expected, &given, &case.expected.matching) {
                    Some(place) => said(format!("returned the wrong value. {place}")),
                    None => wrong(wrong_value(&shown, (wanted, &expected), (text, &given), run)),
                };
            }
        }
        _ => {}
    }
    io::difference(case, run).and_then(|finding| {
        wrong(Finding { message: format!("For {shown}: {}", finding.message), ..finding })
    })
}

fn wrong_value(call: &str, expected: (&str, &Value), given: (&str, &Value), run: &Run) -> Finding {
    let (wanted, yours) = (expected.1.kind_name(), given.1.kind_name());
    let remark = match given.1 {
        Value::Null if !run.stdout.is_empty() => {
            " It printed something, but printing a value does not return it.".to_owned()
        }
        Value::Null => " Does every path through it end with a return?".to_owned(),
        _ if wanted != yours => format!(" That is {yours}, not {wanted}."),
        _ => String::new(),
    };
    let [expected, given] = [expected.0.trim(), given.0];
    if [expected, given].iter().all(|text| text.chars().count() <= MAX_INLINE_CHARACTERS) {
        return Finding::new(format!(
            "{call} should return {expected}, but it returned {given}.{remark}"
        ));
    }
    // Long values are shown from a little before the place where they part.
    let common = expected.chars().zip(given.chars()).take_while(|(a, b)| a == b).count();
    let skipped =
        if common > MAX_SHOWN_CHARACTERS / 2 { common - MAX_INLINE_CHARACTERS } else { 0 };
    let [expected, actual] = [expected, given].map(|text| {
        let rest: String = text.chars().skip(skipped).collect();
        let before = if skipped > 0 { "[...]" } else { "" };
        format!("{before}{}\n", text::excerpt(&rest, MAX_SHOWN_CHARACTERS))
    });
    Finding::new(format!("{call} returned the wrong value.{remark}")).with(Evidence::Diff {
        expected,
        actual,
        first_line: 1,
    })
}

/// The returned value beside its answer. Where that is right or not judged, what was printed.
pub fn answers(case: &Case, run: &Run) -> Option<AnswerPair> {
    let Some(wanted) = &case.call()?.returns else { return io::answers(case, run) };
    let (actual, given) = returned(run)?;
    let is_right = is_equal(&literal::parse(wanted).ok()?, &given, &case.expected.matching);
    let printed =
        io::difference(case, run).filter(|_| is_right).and_then(|_| io::answers(case, run));
    printed.or(Some(AnswerPair {
        expected: wanted.trim().to_owned(),
        actual: actual.into(),
        is_value: true,
    }))
}

/// Whether two runs differ in nothing that the case's comparison would notice.
pub fn behaves_alike(case: &Case, one: &Run, other: &Run) -> bool {
    io::behaves_alike(case, one, other)
        && match returned(one).zip(returned(other)) {
            Some(((_, a), (_, b))) => is_equal(&a, &b, &case.expected.matching),
            None => one.replies == other.replies,
        }
}
