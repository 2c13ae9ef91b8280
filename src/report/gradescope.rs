//! Gradescope's `results.json`: one test for each criterion, and one for its hidden part.

use serde_json::{Value, json};

use super::json as pretty;
use super::text::{self as plain, truncate};
use crate::languages::SUSPICIOUS_CODE;
use crate::model::{CriterionPart, CriterionReport, Points, Report, Visibility};

const MAX_OUTPUT_BYTES: usize = 64 * 1024;

pub fn render(report: &Report) -> String {
    let Some(score) = report.score else {
        // Any score or test here would be recorded as a grade.
        let output = format!(
            "Not graded. This is not a zero. {}",
            report.fault.as_deref().unwrap_or_default()
        );
        return pretty::render(&json!({"output": output, "output_format": "text"}));
    };
    // Gradescope has rubrics of its own for what staff mark by hand.
    let criteria = report.criteria.iter().filter(|criterion| !criterion.manual);
    let numbered = criteria.zip(1..).flat_map(|(criterion, number)| {
        parts(criterion).into_iter().map(move |(visibility, part)| test(&part, number, visibility))
    });
    let mut tests: Vec<Value> = numbered.collect();

    // Every student sees the top-level output at once, so nothing hidden may affect it.
    let is_staffs = report.cases.iter().any(|case| case.hidden && !case.findings.is_empty());
    let mut visible = report.clone();
    visible.cases.retain(|case| !case.hidden);
    visible
        .mistakes
        .retain(|mistake| visible.cases.iter().any(|case| case.name == mistake.example));
    visible.command = None;
    // Notes for review may tell of hidden cases, or of suspected cheating.
    visible.notes.retain(|note| note.code != SUSPICIOUS_CODE && !(note.review && is_staffs));
    if is_staffs {
        visible.explanations.clear();
        tests.push(json!({"name": "Report for staff", "visibility": "hidden", "output": output(&plain::render(report, false))}));
    }
    pretty::render(&json!({
        "score": score,
        "output": output(&plain::render_failures(&visible)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"whymark_version": report.whymark_version, "spec_digest": report.spec_digest, "confinement": report.confinement},
        "tests": tests,
    }))
}

/// The criterion in the parts that are shown at different times.
fn parts(criterion: &CriterionReport) -> Vec<(Visibility, CriterionReport)> {
    let part = |(visibility, part): (Visibility, CriterionPart)| {
        let CriterionPart { score, max_score, failed_cases } = part;
        let hidden = visibility != Visibility::Visible;
        let name = format!("{}{}", criterion.name, if hidden { " (hidden part)" } else { "" });
        let own =
            CriterionReport { name, score, max_score, failed_cases, hidden, ..criterion.clone() };
        (visibility, CriterionReport { assessed_cases: 0, ..own })
    };
    match Vec::from_iter(criterion.parts.keys())[..] {
        [] => vec![(Visibility::Visible, criterion.clone())],
        [&whole] => vec![(whole, criterion.clone())],
        _ => criterion.parts.clone().into_iter().map(part).collect(),
    }
}

fn test(criterion: &CriterionReport, number: usize, visibility: Visibility) -> Value {
    let mut remarks = vec![plain::remark(criterion)];
    if criterion.extra_credit {
        remarks.push(format!("It is worth up to {} points.", criterion.max_score));
    }
    if !criterion.failed_cases.is_empty() {
        remarks.push(format!("Failed: {}", criterion.failed_cases.join(", ")));
    }
    if criterion.unassessed_points > Points::ZERO {
        remarks.push(format!("{} points were not assessed.", criterion.unassessed_points));
    }
    json!({
        "name": criterion.name,
        "number": number.to_string(),
        "score": criterion.score,
        // The tests' maximums add up to the assignment's.
        "max_score": if criterion.extra_credit { Points::ZERO } else { criterion.max_score },
        "status": if criterion.nothing_lost() { "passed" } else { "failed" },
        "visibility": visibility,
        "output": output(&remarks.join("\n")),
    })
}

fn output(styled: &str) -> String {
    truncate(plain::unstyled(styled).trim(), MAX_OUTPUT_BYTES)
}
