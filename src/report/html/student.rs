//! One submission's page: the score, and below it the results and the code.

use askama::Template;

use super::badge::criterion_badge;
use super::code::CodeView;
use super::common::{STYLE, case_anchor, percent, render, short, signed};
use super::results::ResultsView;
use super::steps::StepsView;
use crate::model::{CaseReport, CriterionReport, Person, Points, Report, Verdict};
use crate::text::count;

#[derive(Template)]
#[template(path = "student.html")]
struct Page<'a> {
    report: &'a Report,
    results: ResultsView<'a>,
    is_for_staff: bool,
    /// The student's, where the report has only their id.
    name: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "criteria.html")]
struct CriteriaView<'a> {
    report: &'a Report,
}

impl CriteriaView<'_> {
    /// The anchor of its first failed case that is shown in full.
    fn link(&self, criterion: &CriterionReport) -> Option<String> {
        let mut shown = self.report.cases.iter().filter(|case| !case.findings.is_empty());
        shown
            .find(|case| criterion.failed_cases.contains(&case.name))
            .map(|case| case_anchor(&case.name))
    }
}

/// `source` gives the text of one of the student's files.
pub fn student(report: &Report, source: &dyn Fn(&str) -> Option<String>) -> String {
    // Only a report for staff has the findings of a hidden case, or the digest of any failure.
    let is_staffs =
        |case: &CaseReport| case.behaviour.is_some() || (case.hidden && !case.findings.is_empty());
    render(&Page { is_for_staff: report.cases.iter().any(is_staffs), ..Page::new(report, source) })
}

/// The same page, which says that it is not to be handed out.
pub fn staff_report(
    report: &Report,
    student: &Person,
    source: &dyn Fn(&str) -> Option<String>,
) -> String {
    let name = student.name.as_deref().filter(|name| *name != report.submission);
    render(&Page { is_for_staff: true, name, ..Page::new(report, source) })
}

impl<'a> Page<'a> {
    fn new(report: &'a Report, source: &dyn Fn(&str) -> Option<String>) -> Page<'a> {
        let steps = StepsView::new(report, source).map(|view| render(&view));
        let results = ResultsView::new(report, Some(CodeView::new(report, source)));
        let results = results.with(render(&CriteriaView { report }), steps);
        Page { report, results, is_for_staff: false, name: None }
    }

    fn passed_cases(&self) -> String {
        let verdicts = || self.report.cases.iter().map(|case| case.verdict);
        let passed = verdicts().filter(|verdict| *verdict == Verdict::Passed).count();
        let failed = verdicts().filter(|verdict| verdict.is_failure()).count();
        format!("{passed} of {} passed", count(passed + failed, "case"))
    }
}

pub fn criterion_remark(criterion: &CriterionReport, report: &Report) -> String {
    let failed = (!criterion.failed_cases.is_empty()).then(|| {
        let cases = count(criterion.assessed_cases, "case");
        format!("{} of {cases} failed", criterion.failed_cases.len())
    });
    let open = (criterion.unassessed_points > Points::ZERO).then(|| {
        // Nothing is left open in the whole once staff have set the score.
        if report.unassessed_points == Points::ZERO {
            "covered by the score that staff set".to_owned()
        } else if criterion.manual {
            "not marked yet".to_owned()
        } else {
            format!("{} not assessed here", criterion.unassessed_points)
        }
    });
    let extra = criterion.extra_credit.then(|| "extra credit".to_owned());
    let hidden = criterion.hidden.then(|| "hidden cases".to_owned());
    let remarks: Vec<_> =
        [extra, hidden, failed, open, criterion.note.clone()].into_iter().flatten().collect();
    remarks.join(" · ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::model::Report;

    #[test]
    fn a_choice_is_shown_with_the_others_and_their_scores() {
        let decision = json!({
            "code": "entry", "chosen": "twice.py", "message": "Two files could be the program.",
            "others": [{"choice": "<lab1>.py", "score": 12.5}],
        });
        let decisions = vec![serde_json::from_value(decision).unwrap()];
        let page = super::student(&Report { decisions, ..Report::default() }, &|_| None);
        for words in [
            "What whymark chose",
            "Two files could be the program.",
            "<code>twice.py</code> was chosen",
            "<code>&#60;lab1&#62;.py</code> scored 12.5",
        ] {
            assert!(page.contains(words), "{words}");
        }
    }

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
        let page = super::student(&serde_json::from_value(report).unwrap(), &|_| None);
        insta::assert_snapshot!(page.split_once("<body>").unwrap().1);
    }
}
