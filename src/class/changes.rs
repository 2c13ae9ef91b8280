//! Whose score a regrade changed, and why.

use std::collections::BTreeMap;

use crate::model::{Adjustment, Change, Points, Student};

pub fn between(earlier: &[Student], later: &[Student]) -> Vec<Change> {
    let mut students: BTreeMap<&str, [Option<&Student>; 2]> = BTreeMap::new();
    for (side, class) in [earlier, later].into_iter().enumerate() {
        for student in class {
            students.entry(&student.person.id).or_default()[side] = Some(student);
        }
    }
    let change = |(id, [old, new]): (&str, [Option<&Student>; 2])| {
        let (before, after) = (old.and_then(|old| old.score), new.and_then(|new| new.score));
        let reason = match (old, new) {
            (Some(old), Some(new)) if before == after && old.max_score == new.max_score => {
                return None;
            }
            (Some(old), Some(new)) => reason(old, new),
            (None, _) => "a new submission".to_owned(),
            (_, None) => "no longer among the submissions".to_owned(),
        };
        Some(Change { student: id.to_owned(), before, after, reason })
    };
    students.into_iter().filter_map(change).collect()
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
        _ => parts.extend(criteria(old, new)),
    }
    let only_in = |one: &[Adjustment], other: &[Adjustment], word: &str| -> Vec<String> {
        let differing = one.iter().filter(|change| !other.contains(change));
        differing.map(|change| format!("{word} {} ({})", change.points, change.reason)).collect()
    };
    parts.extend(only_in(&old.adjustments, &new.adjustments, "without the adjustment of"));
    parts.extend(only_in(&new.adjustments, &old.adjustments, "adjusted by"));
    parts.join("; ")
}

fn criteria(old: &Student, new: &Student) -> Vec<String> {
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
