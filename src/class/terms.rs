//! What staff and the late policy do to one student's score.

use jiff::Timestamp;
use serde::Serialize;

use super::late::LatePolicy;
use crate::model::{Adjustment, Note, Points, Report, Status};

/// How the reasons for whymark's own adjustments begin. A regrade tells them apart by it.
pub const LATE: &str = "Late by ";
pub const SCORE_SET: &str = "Score set to ";
pub const BOUNDED: &str = "Scores stay between 0 and ";

#[derive(Clone, Debug, Default, Serialize)]
pub struct Terms {
    /// Known when there is a due date and a time of submission.
    pub timing: Option<Timing>,
    /// The points of manual criteria, each with its criterion's name.
    pub marks: Vec<(String, Adjustment)>,
    pub adjustments: Vec<Adjustment>,
    /// A final score that replaces every other.
    pub fixed_score: Option<Adjustment>,
    /// For staff.
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Timing {
    #[serde(serialize_with = "as_seconds")]
    pub deadline: Timestamp,
    #[serde(serialize_with = "as_seconds")]
    pub submitted: Timestamp,
    pub days_late: u32,
}

fn as_seconds<S: serde::Serializer>(instant: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_i64(instant.as_second())
}

impl Terms {
    /// Afterwards, the raw score and the adjustments add up to the score exactly.
    pub fn apply(&self, report: &mut Report, late: Option<&LatePolicy>) {
        if report.status == Status::Ungraded && self.fixed_score.is_none() {
            return;
        }
        self.mark_manual_criteria(report);
        let raw: Points = report.criteria.iter().map(|criterion| criterion.score).sum();
        let total = |changes: &[Adjustment]| raw + changes.iter().map(|c| c.points).sum();
        let mut changes = Vec::new();
        if let Some((policy, timing)) = late.zip(self.timing) {
            let penalty = policy.penalty(timing.days_late, report.max_score).min(raw);
            let reason = policy.reason(timing.days_late, timing.deadline, timing.submitted);
            let penalty = Adjustment { points: Points::ZERO - penalty, reason };
            changes
                .extend(Some(penalty).filter(|_| timing.days_late > 0 && policy.penalty.is_some()));
        }
        changes.extend(self.adjustments.iter().cloned());
        if let Some(Adjustment { points, reason }) = &self.fixed_score {
            let reason = format!("{SCORE_SET}{points}: {reason}");
            changes.push(Adjustment { points: *points - total(&changes), reason });
            report.notes.extend(report.fault.take().map(Note::new));
            (report.status, report.unassessed_points) = (Status::Graded, Points::ZERO);
        }
        let score = total(&changes).min(report.max_score).max(Points::ZERO);
        if score != total(&changes) {
            let reason = format!("{BOUNDED}{}", report.max_score);
            changes.push(Adjustment { points: score - total(&changes), reason });
        }
        report.score = Some(score);
        report.raw_score = (!changes.is_empty()).then_some(raw);
        report.adjustments = changes;
    }

    fn mark_manual_criteria(&self, report: &mut Report) {
        for (name, mark) in &self.marks {
            for criterion in report.criteria.iter_mut().filter(|criterion| criterion.name == *name)
            {
                report.unassessed_points = report.unassessed_points - criterion.unassessed_points;
                criterion.unassessed_points = Points::ZERO;
                criterion.score = mark.points.min(criterion.max_score);
                criterion.note = Some(mark.reason.clone()).filter(|reason| !reason.is_empty());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::CriterionReport;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn the_parts_sum_to_a_score_within_bounds(
            earned in 0..=10_000i64,
            days_late in 0..40u32,
            changes in prop::collection::vec(-20_000..20_000i64, 0..4),
            fixed in prop::option::of(0..=10_000i64),
        ) {
            let change = |hundredths| Adjustment { points: Points::from_hundredths(hundredths), reason: "why".into() };
            let (score, max_score) = (Points::from_hundredths(earned), Points::whole(100));
            let criteria = vec![CriterionReport { score, max_score, ..CriterionReport::default() }];
            let mut report = Report { status: Status::Graded, max_score, criteria, ..Report::default() };
            let due = "2026-03-02 UTC".parse().unwrap();
            let policy = LatePolicy { due, grace: Default::default(), penalty: "3.33%".parse().ok(), cap: None };
            let terms = Terms {
                timing: Some(Timing { deadline: policy.due.last, submitted: policy.due.last, days_late }),
                adjustments: changes.into_iter().map(change).collect(),
                fixed_score: fixed.map(change),
                ..Terms::default()
            };
            terms.apply(&mut report, Some(&policy));
            let changed: Points = report.adjustments.iter().map(|change| change.points).sum();
            prop_assert_eq!(report.score, Some(score + changed));
            prop_assert!((Points::ZERO..=max_score).contains(&(score + changed)));
            prop_assert!(fixed.is_none_or(|fixed| (score + changed).hundredths() == fixed));
        }
    }
}
