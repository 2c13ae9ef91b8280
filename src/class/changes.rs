//! Whose score a regrade changed, and why.

use std::collections::BTreeMap;

use crate::model::{Adjustment, AdjustmentKind, Points, Question, ScoreChange, Student};

pub fn score_changes(previous: &[Student], current: &[Student]) -> Vec<ScoreChange> {
    let mut students: BTreeMap<&str, [Option<&Student>; 2]> = BTreeMap::new();
    for (side, class) in [previous, current].into_iter().enumerate() {
        for student in class {
            students.entry(&student.person.id).or_default()[side] = Some(student);
        }
    }
    let change = |(id, [old, new]): (&str, [Option<&Student>; 2])| {
        let (before, after) = (old.and_then(|old| old.score), new.and_then(|new| new.score));
        let reason = match (old, new) {
            (Some(_), Some(_)) if before == after => return None,
            (Some(old), Some(new)) => reason(old, new),
            (None, _) => "a new submission".to_owned(),
            (_, None) => "no longer among the submissions".to_owned(),
        };
        Some(ScoreChange { student: id.to_owned(), before, after, reason })
    };
    students.into_iter().filter_map(change).collect()
}

/// A new maximum changes what every score is worth, even one that stays the same.
pub fn maximum_warning(previous: &[Student], current: &[Student]) -> Option<Question> {
    let maximum = |class: &[Student]| class.iter().find(|s| !s.faulted).map(|s| s.max_score);
    let (before, after) = maximum(previous).zip(maximum(current))?;
    (before != after).then(|| {
        let message = format!(
            "the maximum went from {before} to {after}, so even an unchanged score is another \
             share of it; upload the grades again"
        );
        Question::warning("new-maximum", format!("{before} {after}"), message)
    })
}

fn reason(old: &Student, new: &Student) -> String {
    let mut parts = Vec::new();
    if old.submission_digest != new.submission_digest {
        parts.push("the submission changed".to_owned());
    }
    if old.spec_digest != new.spec_digest {
        parts.push("the spec changed".to_owned());
    }
    match (old.score, new.score) {
        (None, _) => parts.push("it has a grade now".to_owned()),
        (_, None) => parts.push("it cannot be graded now".to_owned()),
        _ => parts.extend(criterion_changes(old, new)),
    }
    if new.score.is_some() {
        parts.extend(late_penalty_change(old, new));
        parts.extend(staff_changes(old, new, "removed"));
        parts.extend(staff_changes(new, old, "added"));
        parts.extend(fixed_score_change(old, new));
        let clamped = |it: &Student| {
            it.score.filter(|_| it.adjustment_kinds.contains(&AdjustmentKind::Clamp))
        };
        let freed = clamped(old).map(|score| format!("the score no longer stops at {score}"));
        parts.extend(clamped(new).map(|score| format!("the score stops at {score}")).or(freed));
    }
    parts.join("; ")
}

fn of_kind(student: &Student, kind: AdjustmentKind) -> impl Iterator<Item = &Adjustment> {
    let adjustments = student.adjustments.iter().zip(&student.adjustment_kinds);
    adjustments.filter(move |(_, other)| **other == kind).map(|(adjustment, _)| adjustment)
}

fn late_penalty_change(old: &Student, new: &Student) -> Option<String> {
    let [before, after] = [old, new].map(|student| {
        Points::ZERO - of_kind(student, AdjustmentKind::Late).map(|late| late.points).sum()
    });
    (before != after).then(|| format!("the late penalty went from {before} to {after}"))
}

/// Staff's adjustments that `one` has and `other` lacks.
fn staff_changes(one: &Student, other: &Student, verb: &str) -> Vec<String> {
    let others: Vec<&Adjustment> = of_kind(other, AdjustmentKind::Staff).collect();
    let describe = |Adjustment { points, reason }: &Adjustment| {
        format!("{} for \"{reason}\" was {verb}", points.signed())
    };
    of_kind(one, AdjustmentKind::Staff).filter(|own| !others.contains(own)).map(describe).collect()
}

fn fixed_score_change(old: &Student, new: &Student) -> Option<String> {
    let [before, after] = [old, new].map(|student| {
        student.adjustment_kinds.iter().find_map(|kind| match kind {
            AdjustmentKind::FixedScore(fixed) => Some(fixed),
            _ => None,
        })
    });
    match after {
        Some(fixed) => Some(format!("staff set the score to {}: {}", fixed.points, fixed.reason)),
        None => before.map(|_| "staff no longer set the score".to_owned()),
    }
}

fn criterion_changes(old: &Student, new: &Student) -> Vec<String> {
    let score = |student: &Student, name: &str| {
        student.criteria.iter().find(|mark| mark.name == name).map(|mark| mark.score)
    };
    let dropped = old.criteria.iter().filter(|mark| score(new, &mark.name).is_none());
    let moved = new.criteria.iter().chain(dropped).filter_map(|mark| {
        let [before, after] = [old, new].map(|s| score(s, &mark.name).unwrap_or(Points::ZERO));
        (before != after).then(|| format!("{} went from {before} to {after}", mark.name))
    });
    moved.collect()
}
