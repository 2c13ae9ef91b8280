//! Classroom 50's `result.json`, which holds only whole points.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::json as pretty;
use crate::model::{CriterionReport, Points, Report};

/// Empty for ungraded work: the schema has no way to say so, and any result would be a grade.
pub fn render(report: &Report) -> String {
    if report.score.is_none() {
        return String::new();
    }
    // The platform sets these. The defaults keep a trial run elsewhere within the schema.
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let or = |name: &str, default: &str| variable(name).unwrap_or_else(|| default.to_owned());
    let commit = or("COMMIT_URL", "about:blank");

    // With extra credit last, the other criteria's maximums add up to the rounded maximum.
    let mut criteria = report.criteria.clone();
    criteria.sort_by_key(|criterion| criterion.extra_credit);
    // The schema cannot say that points are still hidden, and they must not look lost.
    for row in criteria.iter_mut().filter(|row| !row.manual) {
        row.max_score = row.max_score - row.unassessed_points;
    }
    let points = whole_points(&criteria);
    let rows = || criteria.iter().zip(&points);
    let maximum: i64 = rows().filter(|(row, _)| !row.extra_credit).map(|(_, (_, most))| most).sum();
    let test = |(criterion, (score, maximum)): (&CriterionReport, &(i64, i64))| {
        let suffix = if criterion.extra_credit { " (extra credit)" } else { "" };
        // One test that has not passed fails the commit.
        let passed = criterion.extra_credit || criterion.nothing_lost();
        json!({"test-name": format!("{}{suffix}", criterion.name), "passed": passed, "score": score, "max-score": maximum})
    };
    pretty::render(&json!({
        "schema": "classroom50/result/v1",
        "classroom": or("CLASSROOM", "local"),
        "assignment": or("ASSIGNMENT", &report.assignment),
        "assignment_type": or("ASSIGNMENT_TYPE", "individual"),
        "owner": variable("OWNER").unwrap_or_else(|| or("USERNAME", "local")),
        "submission": or("SUBMISSION_TAG", "submit/local"),
        "commit": commit,
        "release": or("RELEASE_URL", &commit),
        "review": or("REVIEW_URL", &commit),
        "datetime": jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        // The platform refuses a score above the maximum.
        "score": points.iter().map(|(score, _)| score).sum::<i64>().min(maximum),
        "max-score": maximum,
        "tests": rows().map(test).collect::<Vec<Value>>(),
    }))
}

/// Each criterion's score and maximum, such that both add up to the totals rounded half up.
fn whole_points(criteria: &[CriterionReport]) -> Vec<(i64, i64)> {
    let rounded = |points: Points| (points.hundredths() + 50) / 100;
    let mut so_far = Points::ZERO;
    let mut points: Vec<(i64, i64)> = Vec::new();
    for criterion in criteria {
        let maximum = rounded(so_far + criterion.max_score) - rounded(so_far);
        so_far = so_far + criterion.max_score;
        points.push(((criterion.score.hundredths() / 100).min(maximum), maximum));
    }
    // What rounding down has left over goes to those that it cost most.
    let total = rounded(criteria.iter().map(|criterion| criterion.score).sum());
    for _ in points.iter().map(|(score, _)| score).sum::<i64>()..total {
        let open = points.iter_mut().zip(criteria).filter(|((score, maximum), _)| score < maximum);
        let rounding_loss = |(points, criterion): &(&mut (i64, i64), &CriterionReport)| {
            Reverse((
                criterion.score == criterion.max_score,
                criterion.score.hundredths() - points.0 * 100,
            ))
        };
        if let Some(((score, _), _)) = open.min_by_key(rounding_loss) {
            *score += 1;
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn whole_points_add_up_to_the_rounded_totals(rows in prop::collection::vec((0..1000i64, 0..1000i64), 1..12)) {
            let criterion = |&(earned, lost): &(i64, i64)| CriterionReport {
                score: Points::from_hundredths(earned),
                max_score: Points::from_hundredths(earned + lost),
                ..CriterionReport::default()
            };
            let points = whole_points(&rows.iter().map(criterion).collect::<Vec<_>>());
            prop_assert!(points.iter().all(|(score, maximum)| (0..=*maximum).contains(score)));
            let (earned, lost): (i64, i64) = (rows.iter().map(|row| row.0).sum(), rows.iter().map(|row| row.1).sum());
            prop_assert_eq!(points.iter().map(|row| row.0).sum::<i64>(), (earned + 50) / 100);
            prop_assert_eq!(points.iter().map(|row| row.1).sum::<i64>(), (earned + lost + 50) / 100);
        }
    }
}
