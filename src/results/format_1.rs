//! The migration of release 1's data, which stored adjustments without their kinds.

use crate::model::{Adjustment, AdjustmentKind, Student};

/// Recovers the kinds from the fixed wording that release 1 gave its own adjustments.
pub fn infer_adjustment_kinds(student: &mut Student) {
    let kind = |Adjustment { reason, .. }: &Adjustment| {
        let fixed = reason.strip_prefix("Score set to ").and_then(|rest| rest.split_once(": "));
        let fixed = fixed.and_then(|(points, reason)| Some((points.parse().ok()?, reason.into())));
        match fixed {
            Some((points, reason)) => AdjustmentKind::FixedScore(Adjustment { points, reason }),
            None if reason.starts_with("Late by ") => AdjustmentKind::Late,
            None if reason.starts_with("Scores stay between 0 and ") => AdjustmentKind::Clamp,
            None => AdjustmentKind::Staff,
        }
    };
    if student.adjustment_kinds.is_empty() {
        student.adjustment_kinds = student.adjustments.iter().map(kind).collect();
    }
}
