//! A sheet may repeat automatic points beside the manual ones. Only the result tells such a number
//! from an override.

use crate::model::{Note, Report, Student};
use crate::results::ScorePolicy;

/// Turns each of the policy's `sheet_points` into nothing, an override, or a question for staff.
/// While the work is ungraded, they wait.
pub fn compare_with_result(policy: &mut ScorePolicy, automatic: &Report) {
    if automatic.score.is_none() {
        return;
    }
    for (name, given) in std::mem::take(&mut policy.sheet_points) {
        let earned = automatic.criteria.iter().find(|criterion| criterion.name == name);
        let earned = earned.map(|criterion| criterion.score).unwrap_or_default();
        if given.points == earned {
            continue;
        }
        let about = format!("{name} {} {earned}", given.points);
        let differs = format!(
            "{name} is {} in the adjustments file, and the cases give {earned}.",
            given.points
        );
        if given.reason.is_empty() {
            let message = format!(
                "{differs} The file's number has no reason, so it does not count; give one, or empty that cell."
            );
            policy
                .notes
                .push(Note::for_review(Student::POINTS_WITHOUT_REASON, message).about(about));
            continue;
        }
        if given.points < earned {
            // It may have been copied before a case was mended.
            let message = format!(
                "{differs} The file's number counts; empty that cell if it is out of date."
            );
            policy.notes.push(Note::for_review("sheet-lowers-points", message).about(about));
        }
        policy.comments.retain(|comment| comment.text != given.reason);
        policy.marks.push((name, given));
    }
}
