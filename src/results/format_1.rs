//! The migration of format 1's data, which stored neither the inputs of a score nor the kinds of
//! its adjustments.

use super::record::{
    AutomaticResult, HandMarks, LatePenalty, PenaltyAmount, ScoreInputs, ScorePolicy, Timing,
};
use crate::model::{Adjustment, AdjustmentKind, Note, Points, Report, Student};

/// Works back from the student's final report. `None` when that cannot be done with certainty.
pub fn infer_inputs(student: &Student, report: Report) -> Option<ScoreInputs> {
    if student.faulted {
        return None;
    }
    let mut student = student.clone();
    infer_adjustment_kinds(&mut student);
    let timing = student.days_late.map(|days_late| Timing { days_late, penalty: None });
    let mut policy = ScorePolicy { timing, ..ScorePolicy::default() };
    for (Adjustment { points, reason }, kind) in
        student.adjustments.into_iter().zip(student.adjustment_kinds)
    {
        match kind {
            AdjustmentKind::Late => {
                // A penalty stops at the raw score, so one of that size may have been larger.
                let size =
                    Some(Points::ZERO - points).filter(|size| Some(*size) < student.raw_score)?;
                let rate = PenaltyAmount { size, is_percent: false };
                policy.timing.as_mut()?.penalty =
                    Some(LatePenalty { rate, periods: None, cap: Some(rate), reason });
            }
            AdjustmentKind::Staff => policy.adjustments.push(Adjustment { points, reason }),
            AdjustmentKind::FixedScore(fixed) => policy.fixed_score = Some(fixed),
            AdjustmentKind::Clamp => {}
        }
    }
    for marked in report.criteria.iter().filter(|c| c.manual && c.unassessed_points == Points::ZERO)
    {
        let reason = marked.note.clone().unwrap_or_default();
        policy.marks.push((marked.name.clone(), Adjustment { points: marked.score, reason }));
    }
    let download_notes: Vec<Note> = student.notes;
    let automatic = AutomaticResult {
        staff_report: Report {
            score: student.raw_score,
            raw_score: None,
            adjustments: Vec::new(),
            ..report
        },
        student_report: None,
        is_fault: false,
        submission_digest: student.submission_digest,
        kept: None,
    };
    Some(ScoreInputs { automatic, policy, download_notes, marks: HandMarks::default() })
}

/// Recovers the kinds from the fixed wording that format 1 gave its own adjustments.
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
