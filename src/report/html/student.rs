//! One submission's page: the score, and below it the results and the code.

use askama::Template;

use super::badge::criterion_badge;
use super::code::CodeView;
use super::common::{STYLE, percent, render, short, signed};
use super::results::ResultsView;
use crate::model::{CriterionReport, Points, Report, Verdict};
use crate::text::count;

#[derive(Template)]
#[template(path = "student.html")]
struct Page<'a> {
    report: &'a Report,
    results: ResultsView<'a>,
}

/// `source` gives the text of one of the student's files.
pub fn student(report: &Report, source: &dyn Fn(&str) -> Option<String>) -> String {
    let results = ResultsView::new(report, Some(CodeView::new(report, source)));
    render(&Page { report, results })
}

impl Page<'_> {
    fn passed_cases(&self) -> String {
        let verdicts = || self.report.cases.iter().map(|case| case.verdict);
        let passed = verdicts().filter(|verdict| *verdict == Verdict::Passed).count();
        let failed = verdicts().filter(|verdict| verdict.is_failure()).count();
        format!("{passed} of {} passed", count(passed + failed, "case"))
    }
}

pub fn criterion_remark(criterion: &CriterionReport) -> String {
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
