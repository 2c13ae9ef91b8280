//! Whose score a regrade changed, and why.

use std::collections::BTreeMap;

use super::terms::{BOUNDED, LATE, SCORE_SET};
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
            (Some(_), Some(_)) if before == after => return None,
            (Some(old), Some(new)) => reason(old, new),
            (None, _) => "a new submission".to_owned(),
            (_, None) => "no longer among the submissions".to_owned(),
        };
        Some(Change { student: id.to_owned(), before, after, reason })
    };
    students.into_iter().filter_map(change).collect()
}

/// A new maximum changes what every score is worth, even one that stays the same.
pub fn of_maximum(earlier: &[Student], later: &[Student]) -> Option<String> {
    let maximum = |class: &[Student]| class.iter().find(|s| !s.faulted).map(|s| s.max_score);
    let (before, after) = maximum(earlier).zip(maximum(later))?;
    (before != after).then(|| {
        format!(
            "the maximum went from {before} to {after}, so even an unchanged score is another \
             share of it; upload the grades again"
        )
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
        _ => parts.extend(criteria(old, new)),
    }
    if new.score.is_some() {
        parts.extend(lateness(old, new));
        parts.extend(by_staff(old, new));
        parts.extend(set_score(old, new));
        let held = new.score.filter(|_| beginning(new, BOUNDED).is_some());
        parts.extend(held.map(|score| format!("the score stops at {score}")));
    }
    parts.join("; ")
}

fn beginning<'s>(student: &'s Student, words: &str) -> Option<&'s Adjustment> {
    student.adjustments.iter().find(|change| change.reason.starts_with(words))
}

fn lateness(old: &Student, new: &Student) -> Option<String> {
    let penalty = |student| beginning(student, LATE).map_or(Points::ZERO, |late| late.points);
    let [before, after] = [old, new].map(|student| Points::ZERO - penalty(student));
    (before != after).then(|| format!("the late penalty went from {before} to {after}"))
}

fn by_staff(old: &Student, new: &Student) -> Vec<String> {
    let only_in = |one: &Student, other: &Student, verb: &str| {
        let mut unpaired: Vec<&Adjustment> = other.adjustments.iter().collect();
        let mut parts = Vec::new();
        for change @ Adjustment { points, reason } in &one.adjustments {
            if let Some(twin) = unpaired.iter().position(|other| *other == change) {
                unpaired.swap_remove(twin);
            } else if ![LATE, SCORE_SET, BOUNDED].iter().any(|own| reason.starts_with(own)) {
                let sign = if *points > Points::ZERO { "+" } else { "" };
                parts.push(format!("{sign}{points} for \"{reason}\" was {verb}"));
            }
        }
        parts
    };
    [only_in(old, new, "removed"), only_in(new, old, "added")].concat()
}

fn set_score(old: &Student, new: &Student) -> Option<String> {
    match [old, new].map(|student| beginning(student, SCORE_SET)) {
        [_, Some(set)] => Some(set.reason.replacen(SCORE_SET, "staff set the score to ", 1)),
        [Some(_), None] => Some("staff no longer set the score".to_owned()),
        [None, None] => None,
    }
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
