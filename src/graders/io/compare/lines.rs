//! Comparing line by line: forgivingly, exactly, or in any order.

use std::collections::HashMap;

use super::pair::{Pair, first_difference, trimmed_lines};
use super::window;
use super::words::{describe_tolerance, same_line};
use crate::model::{Evidence, Finding};
use crate::text;

const MAX_LISTED: usize = 5;

pub fn in_order(pair: &Pair<'_>) -> Option<Finding> {
    difference(pair, &trimmed_lines(pair.answer), &trimmed_lines(pair.given), "\n")
}

pub fn exactly(pair: &Pair<'_>) -> Option<Finding> {
    let answer: Vec<&str> = pair.answer.split_inclusive('\n').collect();
    difference(pair, &answer, &pair.given.split_inclusive('\n').collect::<Vec<_>>(), "")
}

fn difference(pair: &Pair<'_>, answer: &[&str], given: &[&str], line_end: &str) -> Option<Finding> {
    let same = |answer: &str, given: &str| same_line(answer, given, pair.how);
    let at = first_difference(answer, given, |a, b| same(a, b))?;
    let (subject, lines) = (pair.subject, |lines: &[&str]| text::count(lines.len(), "line"));
    let message = match (answer.get(at), given.get(at)) {
        (Some(answer), Some(given)) => {
            let remark =
                remark(answer, given).map_or_else(|| describe_tolerance(pair.how), String::from);
            format!("Line {} of {subject} is not as expected.{remark}", at + 1)
        }
        (Some(_), None) if at == 0 => {
            format!("There should be {} in {subject}, but it is blank.", lines(answer))
        }
        (None, _) if at == 0 => {
            format!("There should be nothing in {subject}, but it has {}.", lines(given))
        }
        (Some(_), None) => {
            format!("There should be {} in {subject}, but it ends after {at}.", lines(answer))
        }
        (None, _) => format!(
            "There should be {} in {subject}, but it goes on to {}.",
            lines(answer),
            given.len()
        ),
    };
    Some(Finding::new(message).with(window::diff(answer, given, at, same, line_end)))
}

/// Names a difference that is easy to overlook.
fn remark(answer: &str, given: &str) -> Option<&'static str> {
    let squeezed = |line: &str| line.split_whitespace().collect::<String>();
    let before = given.strip_suffix(answer).filter(|_| !answer.trim().is_empty());
    Some(if answer.trim_end_matches('\n') == given.trim_end_matches('\n') {
        " Only the line end differs, and here it counts."
    } else if answer.trim_end() == given.trim_end() {
        " Only the space at its end differs, and here it counts."
    } else if squeezed(answer) == squeezed(given) {
        " Only the spacing differs."
    } else if answer.to_lowercase() == given.to_lowercase() {
        " Only capitals and small letters differ."
    } else if before.is_some_and(|before| before.trim_end().ends_with([':', '?', '>', '='])) {
        " It has a prompt or a label before the answer; print only what is asked for."
    } else {
        return None;
    })
}

pub fn in_any_order(pair: &Pair<'_>) -> Option<Finding> {
    let (answer, given) = (trimmed_lines(pair.answer), trimmed_lines(pair.given));
    let (missing, extra) = (unmatched(&answer, &given, pair), unmatched(&given, &answer, pair));
    if missing.is_empty() && extra.is_empty() {
        return None;
    }
    let mut rows = Vec::new();
    for (label, lines) in [("missing", &missing), ("not expected", &extra)] {
        let row = |shown: String| vec![label.to_owned(), shown];
        let shown = |line: &&str| match line.is_empty() {
            true => "(a blank line)".to_owned(),
            false => text::excerpt(line, 60),
        };
        rows.extend(lines.iter().take(MAX_LISTED).map(shown).map(row));
        let more = lines.len().saturating_sub(MAX_LISTED);
        rows.extend((more > 0).then(|| row(format!("[... {more} more ...]"))));
    }
    let lacks = (!missing.is_empty()).then(|| format!("lacks {}", missing.len()));
    let has = (!extra.is_empty()).then(|| format!("has {} too many", extra.len()));
    let faults = text::list(lacks.into_iter().chain(has), "and");
    let message = format!("The lines may come in any order, but {} {faults}.", pair.subject);
    Some(Finding::new(message).with(Evidence::Table { header: Vec::new(), rows }))
}

/// The lines that are left when each of `others` has cancelled one.
fn unmatched<'a>(lines: &[&'a str], others: &[&str], pair: &Pair<'_>) -> Vec<&'a str> {
    let key = |line: &str| if pair.how.ignore_case { line.to_lowercase() } else { line.to_owned() };
    let mut spare: HashMap<String, usize> = HashMap::new();
    for other in others {
        *spare.entry(key(other)).or_default() += 1;
    }
    let is_left = |line: &&str| match spare.get_mut(&key(line)) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    };
    lines.iter().copied().filter(is_left).collect()
}
