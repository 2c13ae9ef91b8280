//! The final score: a pure function of the automatic result, the late policy and staff's marks.

use crate::model::{
    Adjustment, AdjustmentKind, Comment, Credit, CriterionReport, Note, Points, Report, Status,
    Student, Verdict,
};
use crate::results::{HandMarks, LatePenalty, PenaltyAmount, ScorePolicy, Timing};
use crate::text;

/// The final report, and the kind of each of its adjustments. The raw score and the adjustments add
/// up to the score exactly.
pub fn final_report(
    automatic: &Report,
    policy: &ScorePolicy,
    marks: &HandMarks,
) -> (Report, Vec<AdjustmentKind>) {
    let mut report = automatic.clone();
    report.comments = [&policy.comments[..], &marks.comments].concat();
    let fixed_score = marks.fixed_score.as_ref().or(policy.fixed_score.as_ref());
    if automatic.status == Status::Ungraded && fixed_score.is_none() {
        return (report, Vec::new());
    }
    dismiss_findings(&mut report, marks);
    let mut provisional = Vec::new();
    for criterion in &mut report.criteria {
        let mut given = marks.criteria.iter().chain(&policy.marks);
        let given = given.find(|(name, _)| *name == criterion.name).map(|(_, mark)| mark);
        if let Some(marked) = marked(criterion, given, &marks.comments) {
            report.unassessed_points =
                report.unassessed_points - criterion.unassessed_points + marked.unassessed_points;
            provisional.extend((criterion.manual && given.is_none()).then(|| marked.name.clone()));
            *criterion = marked;
        }
    }
    if !provisional.is_empty() && fixed_score.is_none() {
        let names = text::list(&provisional, "and");
        let message = format!("Not marked yet, so its points may still change: {names}.");
        report.notes.push(Note::new(Student::PROVISIONAL, message));
    }
    let raw: Points = report.criteria.iter().map(|criterion| criterion.score).sum();
    let mut changes: Vec<(Adjustment, AdjustmentKind)> = Vec::new();
    let total = |changes: &[(Adjustment, _)]| raw + changes.iter().map(|c| c.0.points).sum();
    if let Some(Timing { days_late, penalty: Some(penalty) }) = &policy.timing {
        let points = Points::ZERO - late_penalty(penalty, *days_late, report.max_score).min(raw);
        changes.push((Adjustment { points, reason: penalty.reason.clone() }, AdjustmentKind::Late));
    }
    let on_total = marks.comments.iter().filter(|comment| comment.criterion.is_none());
    let on_total =
        on_total.filter_map(|c| Some(Adjustment { points: c.points?, reason: c.text.clone() }));
    let by_staff = policy.adjustments.iter().cloned().chain(on_total);
    changes.extend(by_staff.map(|staff| (staff, AdjustmentKind::Staff)));
    if let Some(fixed) = fixed_score {
        let points = fixed.points - total(&changes);
        let reason = format!("Score set to {}: {}", fixed.points, fixed.reason);
        changes.push((Adjustment { points, reason }, AdjustmentKind::FixedScore(fixed.clone())));
        report.notes.extend(report.fault.take().map(|fault| Note::new("ungraded", fault)));
        (report.status, report.unassessed_points) = (Status::Graded, Points::ZERO);
    }
    let cap = match fixed_score {
        Some(_) => Some(highest_score(&report.criteria)),
        None if policy.may_pass_maximum => None,
        None => Some(report.max_score),
    };
    let score = cap.map_or(total(&changes), |cap| cap.min(total(&changes))).max(Points::ZERO);
    if score != total(&changes) {
        let points = score - total(&changes);
        let reason = match cap {
            Some(cap) => format!("Scores stay between 0 and {cap}"),
            None => "Scores do not go below 0".to_owned(),
        };
        changes.push((Adjustment { points, reason }, AdjustmentKind::Clamp));
    }
    let raw_score = (!changes.is_empty()).then_some(raw);
    let (adjustments, kinds) = changes.into_iter().unzip();
    (Report { score: Some(score), raw_score, adjustments, ..report }, kinds)
}

fn dismiss_findings(report: &mut Report, marks: &HandMarks) {
    for (name, score) in &marks.lint_scores {
        let is_clean =
            report.criteria.iter().any(|row| row.name == *name && row.max_score == *score);
        for row in report.criteria.iter_mut().filter(|row| row.name == *name) {
            row.score = *score;
            row.failed_cases.retain(|_| !is_clean);
        }
        for case in report.cases.iter_mut().filter(|case| case.name == *name) {
            case.score = *score;
            case.verdict = if is_clean { Verdict::Passed } else { case.verdict };
        }
    }
    for case in report.cases.iter_mut().filter(|_| !marks.dismissed.is_empty()) {
        if let Some(lint) = &mut case.lint {
            **lint = lint.without(&marks.dismissed);
            case.findings = Vec::from_iter(lint.summary());
        }
    }
}

/// The maximum and all the extra credit: the most that staff can set a score to.
pub fn highest_score(criteria: &[CriterionReport]) -> Points {
    criteria.iter().map(|criterion| criterion.max_score).sum()
}

/// Comments add to the points that were `given`. Without those they add to the automatic score, or
/// to a manual criterion's maximum, or to 0 if that is extra credit. `None` when staff have not touched the criterion.
fn marked(
    criterion: &CriterionReport,
    given: Option<&Adjustment>,
    comments: &[Comment],
) -> Option<CriterionReport> {
    let own = comments.iter().filter(|comment| comment.criterion.as_ref() == Some(&criterion.name));
    let from_comments = own.filter_map(|comment| comment.points).reduce(|a, b| a + b);
    let (start, note) = match given {
        Some(Adjustment { points, reason }) if !criterion.manual => {
            (*points, Some(format!("Set to {points} by staff: {reason}")))
        }
        Some(Adjustment { points, reason }) => {
            (*points, Some(reason.clone()).filter(|r| !r.is_empty()))
        }
        None if from_comments.is_none() => return None,
        None if criterion.manual && criterion.extra_credit => (Points::ZERO, None),
        None if criterion.manual => (criterion.max_score, None),
        None => (criterion.score, criterion.note.clone()),
    };
    let score = start.min(criterion.max_score) + from_comments.unwrap_or_default();
    let is_assessed = given.is_some() || criterion.manual;
    Some(CriterionReport {
        unassessed_points: if is_assessed { Points::ZERO } else { criterion.unassessed_points },
        score: score.min(criterion.max_score).max(Points::ZERO),
        note,
        ..criterion.clone()
    })
}

fn late_penalty(penalty: &LatePenalty, days: u32, maximum: Points) -> Points {
    let times = |amount: PenaltyAmount, count: u32| {
        let size = amount.size.share(&Credit::ratio(count.into(), 1));
        if amount.is_percent { maximum.share(&size.fraction_of(Points::whole(100))) } else { size }
    };
    let uncapped = times(penalty.rate, penalty.periods.unwrap_or(days));
    penalty.cap.map_or(uncapped, |cap| uncapped.min(times(cap, 1)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::class::parse_penalty;

    fn penalty(per_day: &str, cap: &str) -> LatePenalty {
        let (rate, cap) = (parse_penalty(per_day).unwrap(), parse_penalty(cap).ok());
        LatePenalty { rate, periods: None, cap, reason: String::new() }
    }

    #[test]
    fn the_penalty_grows_to_its_cap() {
        let after = |days| late_penalty(&penalty("12.5%", "30"), days, Points::whole(100));
        assert_eq!([0, 1, 2, 3].map(|days| after(days).to_string()), ["0", "12.5", "25", "30"]);
    }

    proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn the_parts_sum_to_a_score_within_bounds(
            earned in 0..=10_000i64,
            days_late in 0..40u32,
            changes in prop::collection::vec(-20_000..20_000i64, 0..4),
            comments in prop::collection::vec((-20_000..20_000i64, any::<bool>()), 0..4),
            fixed in prop::option::of(0..=10_000i64),
            may_pass_maximum: bool,
        ) {
            let change = |hundredths| Adjustment { points: Points::from_hundredths(hundredths), reason: "why".into() };
            let (score, max_score) = (Points::from_hundredths(earned), Points::whole(100));
            let criteria = vec![CriterionReport { score, max_score, ..CriterionReport::default() }];
            let automatic = Report { status: Status::Graded, max_score, criteria, ..Report::default() };
            let policy = ScorePolicy {
                timing: Some(Timing { days_late, penalty: Some(penalty("3.33%", "")) }),
                adjustments: changes.into_iter().map(change).collect(),
                fixed_score: fixed.map(change),
                may_pass_maximum,
                ..ScorePolicy::default()
            };
            let comment = |(hundredths, on_criterion): (i64, bool)| Comment {
                points: Some(Points::from_hundredths(hundredths)),
                criterion: on_criterion.then(String::new),
                ..Comment::default()
            };
            let on_criterion: i64 = comments.iter().filter(|c| c.1).map(|c| c.0).sum();
            let score = Points::from_hundredths((earned + on_criterion).clamp(0, 10_000));
            let marks = HandMarks { comments: comments.into_iter().map(comment).collect(), ..HandMarks::default() };
            let (report, kinds) = final_report(&automatic, &policy, &marks);
            let changed: Points = report.adjustments.iter().map(|change| change.points).sum();
            prop_assert_eq!(kinds.len(), report.adjustments.len());
            prop_assert_eq!(report.score, Some(score + changed));
            prop_assert!(score + changed >= Points::ZERO);
            prop_assert!(may_pass_maximum || score + changed <= max_score);
            let clamps = report.adjustments.iter().zip(&kinds).filter(|(_, kind)| **kind == AdjustmentKind::Clamp);
            prop_assert!(!may_pass_maximum || clamps.into_iter().all(|(clamp, _)| clamp.points > Points::ZERO));
            prop_assert!(fixed.is_none_or(|fixed| (score + changed).hundredths() == fixed));
        }
    }
}
