//! When two words or two lines count as the same.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::Matching;

/// A number within other text. The full stop after `5.` is left to the sentence.
static NUMBER: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"-?([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][+-]?[0-9]+)?").ok());

pub fn same_text(answer: &str, given: &str, how: &Matching) -> bool {
    answer == given || (how.ignore_case && answer.to_lowercase() == given.to_lowercase())
}

pub fn same_word(answer: &str, given: &str, how: &Matching) -> bool {
    if same_text(answer, given, how) {
        return true;
    }
    let (Some(answer), Some(given)) = (number(answer), number(given)) else { return false };
    how.is_within_tolerance(answer, given)
}

/// With a tolerance, the numbers may differ by it wherever they stand in the line.
pub fn same_line(answer: &str, given: &str, how: &Matching) -> bool {
    same_text(answer, given, how)
        || (how.has_tolerance() && {
            let (answer, given) = (pieces(answer), pieces(given));
            answer.len() == given.len()
                && answer.iter().zip(given).all(|(answer, given)| same_word(answer, given, how))
        })
}

/// Text and numbers by turns.
fn pieces(line: &str) -> Vec<&str> {
    let (mut pieces, mut at) = (Vec::new(), 0);
    for found in NUMBER.iter().flat_map(|number| number.find_iter(line)) {
        pieces.extend([&line[at..found.start()], found.as_str()]);
        at = found.end();
    }
    pieces.push(&line[at..]);
    pieces
}

/// `inf` and `nan` are words like any other.
fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A sentence that says how far numbers may be off, with a space before it.
pub fn describe_tolerance(how: &Matching) -> String {
    let absolute = how.absolute_tolerance.or(how.tolerance).map(|amount| amount.get().to_string());
    let relative = how.relative_tolerance.or(how.tolerance);
    let relative = relative.map(|amount| format!("{} times the answer", amount.get()));
    match absolute.into_iter().chain(relative).collect::<Vec<_>>().join(", or by ") {
        none if none.is_empty() => none,
        amounts => format!(" A number may be off by {amounts}."),
    }
}
