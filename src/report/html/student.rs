//! One submission's page: the score, the likely causes, and every case collapsed.

use askama::Template;

use super::common::{STYLE, percent, render, short, signed};
use super::finding::FindingView;
use crate::model::{CaseReport, CriterionReport, Mistake, Points, Report, Verdict};
use crate::text::{count, excerpt};

#[derive(Template)]
#[template(path = "student.html")]
struct Page<'a> {
    report: &'a Report,
    /// The named mistakes that cost more than the unexplained failures, and those that cost less.
    before: &'a [Mistake],
    after: &'a [Mistake],
    /// The first failure that no named mistake accounts for, and how many such there are.
    unexplained: Option<(&'a CaseReport, usize)>,
    /// Cases with findings, which can be expanded.
    detailed: Vec<&'a CaseReport>,
    /// The rest, under a heading each.
    by_heading: Vec<(&'static str, Vec<&'a CaseReport>)>,
}

pub fn student(report: &Report) -> String {
    let (mut detailed, brief): (Vec<&CaseReport>, Vec<&CaseReport>) = report
        .cases
        .iter()
        .partition(|case| !case.findings.is_empty() && case.verdict != Verdict::Skipped);
    detailed.sort_by_key(|case| (!case.verdict.is_failure(), case.explained));
    let mut open = detailed.iter().filter(|case| case.verdict.is_failure() && !case.explained);
    let unexplained = open.next().map(|first| (*first, 1 + open.count()));
    let by_heading = ["Failed", "Passed", "Hidden", "Not run"].into_iter().filter_map(|title| {
        let cases: Vec<_> = brief.iter().copied().filter(|case| heading(case) == title).collect();
        (!cases.is_empty()).then_some((title, cases))
    });
    let by_heading = by_heading.collect();
    let (before, after) = report.mistakes_around_unnamed();
    render(&Page { report, before, after, unexplained, detailed, by_heading })
}

fn heading(case: &CaseReport) -> &'static str {
    match case.verdict {
        Verdict::Skipped | Verdict::Fault => "Not run",
        _ if case.hidden => "Hidden",
        Verdict::Passed => "Passed",
        _ => "Failed",
    }
}

impl Page<'_> {
    fn passed_cases(&self) -> String {
        let verdicts = || self.report.cases.iter().map(|case| case.verdict);
        let passed = verdicts().filter(|verdict| *verdict == Verdict::Passed).count();
        let failed = verdicts().filter(|verdict| verdict.is_failure()).count();
        format!("{passed} of {} passed", count(passed + failed, "case"))
    }

    /// The command that repeats one case.
    fn command_for(&self, case: &str) -> Option<String> {
        let case = shlex::try_quote(case).ok()?;
        Some(format!("{} --only {case}", self.report.command.as_ref()?))
    }
}

/// A CSS class, a symbol that works without colour, and its label.
struct Badge(&'static str, &'static str, &'static str);

const PASSED: Badge = Badge("pass", "✓", "passed");
const FAILED: Badge = Badge("fail", "✗", "failed");
const UNASSESSED: Badge = Badge("open", "–", "not assessed");

fn criterion_badge(criterion: &CriterionReport) -> Badge {
    match criterion.nothing_lost() {
        false => FAILED,
        true if criterion.unassessed_points > Points::ZERO => UNASSESSED,
        true => PASSED,
    }
}

fn case_badge(case: &CaseReport) -> Badge {
    match case.verdict {
        Verdict::Passed => PASSED,
        verdict if verdict.is_failure() => FAILED,
        _ => UNASSESSED,
    }
}

fn criterion_remark(criterion: &CriterionReport) -> String {
    let failed = (!criterion.failed_cases.is_empty()).then(|| {
        let cases = count(criterion.assessed_cases, "case");
        format!("{} of {cases} failed", criterion.failed_cases.len())
    });
    let open = (criterion.unassessed_points > Points::ZERO).then(|| match criterion.manual {
        true => "not marked yet".to_owned(),
        false => format!("{} not assessed here", criterion.unassessed_points),
    });
    let hidden = criterion.hidden.then(|| "hidden cases".to_owned());
    let remarks: Vec<_> =
        [hidden, failed, open, criterion.note.clone()].into_iter().flatten().collect();
    remarks.join(" · ")
}

/// The line shown for a collapsed case.
fn case_summary(case: &CaseReport) -> String {
    match (case.verdict, case.findings.first()) {
        (Verdict::Wrong, Some(finding)) => {
            excerpt(finding.message.lines().next().unwrap_or_default(), 120)
        }
        (verdict, _) => verdict_label(verdict).to_owned(),
    }
}

fn verdict_label(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passed",
        Verdict::Wrong => "wrong answer",
        Verdict::Crashed => "crashed",
        Verdict::Timeout => "out of time",
        Verdict::Memory => "out of memory",
        Verdict::Output => "too much output",
        Verdict::Processes => "too many processes",
        Verdict::Disk => "too much written to disk",
        Verdict::BuildFailed => "did not build",
        Verdict::Skipped => "skipped",
        Verdict::Fault => "grader fault",
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn every_kind_of_evidence_is_drawn() {
        let cell = |row, column| json!({"row": row, "column": column});
        let picture = json!({
            "title": "Yours", "rows": ["S.", "R<\u{1B}"], "caption": "ragged",
            "palette": [{"symbol": "R", "shade": "solid"}, {"symbol": "S", "shade": {"colour": 2}}],
            "highlights": [{"role": "expected", "cells": [cell(1, 1), cell(1, 2), cell(900, 1)]}],
            "trails": [{"role": "actual", "cells": [cell(1, 1), cell(0, 1)], "blocked": true}],
        });
        let finding = json!({
            "message": "It prints <b>.", "location": {"file": "a.py", "line": 3},
            "evidence": [
                {"kind": "pictures", "pictures": [picture]},
                {"kind": "diff", "expected": "a\nb\n", "actual": "a\nb \n", "first_line": 7},
            ],
            "detail": [
                {"kind": "table", "header": ["Cells"], "rows": [["4"]]},
                {"kind": "log", "title": "Your output", "text": "\n\tx\u{0}\n"},
            ],
        });
        let case = |name, verdict, hidden| json!({"name": name, "verdict": verdict, "hidden": hidden, "score": 0, "max_score": 5, "findings": []});
        let report = json!({
            "format": 1, "assignment": "sum", "submission": "jo", "status": "graded", "score": 3,
            "max_score": 10, "unassessed_points": 0, "raw_score": 5, "whymark_version": "1",
            "adjustments": [{"points": -2, "reason": "Late"}], "spec_digest": "d", "confinement": [],
            "command": "whymark check sum .",
            "criteria": [{
                "name": "All", "score": 5, "max_score": 10, "unassessed_points": 0, "hidden": false,
                "manual": false, "assessed_cases": 2, "failed_cases": ["secret"],
            }],
            "cases": [case("first one", "passed", false), case("secret", "timeout", true)],
            "mistakes": [{
                "code": "slip", "message": "A slip", "hint": "look", "cases": ["first one"], "cost": 5,
                "example": "first one", "finding": finding,
            }],
        });
        let page = super::student(&serde_json::from_value(report).unwrap());
        insta::assert_snapshot!(page.split_once("<body>").unwrap().1);
    }
}
