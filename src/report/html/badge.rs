//! The symbols for passed, failed and not assessed.

use crate::model::{CaseReport, CriterionReport, Points, Verdict};

/// A CSS class, a symbol that works without colour, and its label.
pub struct Badge(pub &'static str, pub &'static str, pub &'static str);

const PASSED: Badge = Badge("pass", "✓", "passed");
const FAILED: Badge = Badge("fail", "✗", "failed");
const UNASSESSED: Badge = Badge("open", "–", "not assessed");

pub fn criterion_badge(criterion: &CriterionReport) -> Badge {
    match criterion.nothing_lost() {
        false => FAILED,
        true if criterion.unassessed_points > Points::ZERO => UNASSESSED,
        true => PASSED,
    }
}

pub fn case_badge(case: &CaseReport) -> Badge {
    match case.verdict {
        Verdict::Passed => PASSED,
        verdict if verdict.is_failure() => FAILED,
        _ => UNASSESSED,
    }
}
