//! The symbols for passed, failed and not assessed.

use crate::model::{CaseReport, CriterionReport, Points, Verdict};

/// A CSS class, a symbol that works without colour, and its label.
pub struct Badge(pub &'static str, pub &'static str, pub &'static str);

const PASSED: Badge = Badge("pass", "✓", "passed");
const FAILED: Badge = Badge("fail", "✗", "failed");
const UNASSESSED: Badge = Badge("open", "–", "not assessed");
/// Extra credit that was missed costs nothing.
const NOT_EARNED: Badge = Badge("open", "–", "not earned in full");

pub fn criterion_badge(criterion: &CriterionReport) -> Badge {
    if !criterion.nothing_lost() {
        return if criterion.extra_credit { NOT_EARNED } else { FAILED };
    }
    if criterion.unassessed_points > Points::ZERO { UNASSESSED } else { PASSED }
}

pub fn case_badge(case: &CaseReport) -> Badge {
    match case.verdict {
        Verdict::Passed => PASSED,
        verdict if verdict.is_failure() => FAILED,
        _ => UNASSESSED,
    }
}
