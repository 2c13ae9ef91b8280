//! Gradescope's `results.json`: one test for each criterion.

use serde_json::{Value, json};

use super::json as pretty;
use super::text::{self as plain, truncate};
use crate::model::{CriterionReport, Points, Report};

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
    let mut tests: Vec<Value> =
        criteria.zip(1..).map(|(criterion, number)| test(criterion, number)).collect();

    // Every student sees the top-level output at once, so nothing hidden may affect it.
    let mut visible = report.clone();
    visible.cases.retain(|case| !case.hidden);
    visible
        .mistakes
        .retain(|mistake| visible.cases.iter().any(|case| case.name == mistake.example));
    visible.command = None;
    if report.cases.iter().any(|case| case.hidden && !case.findings.is_empty()) {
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

fn test(criterion: &CriterionReport, number: usize) -> Value {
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
        "visibility": if criterion.hidden { "after_published" } else { "visible" },
        "output": output(&remarks.join("\n")),
    })
}

fn output(styled: &str) -> String {
    truncate(plain::unstyled(styled).trim(), MAX_OUTPUT_BYTES)
}
