//! The ways of comparing a text with its answer. Each gives the first difference, or nothing.

mod grid;
mod lines;
mod pattern;
mod tokens;
mod window;
mod words;

pub use pattern::validate_pattern;

use super::saved;
use crate::model::{Finding, Matching, Mode};
use crate::text;

/// Two texts to compare, with `\n` line ends.
struct Pair<'a> {
    answer: &'a str,
    given: &'a str,
    how: &'a Matching,
    /// What messages call the given text: "your output", or a file's name.
    subject: &'a str,
}

/// `raw` makes the style of line ends count in exact mode. What a checker does not see, the written
/// files, is compared by lines.
pub fn difference(
    answer: &[u8],
    given: &[u8],
    how: &Matching,
    raw: bool,
    subject: &str,
) -> Option<Finding> {
    if answer == given && how.by != Mode::Regex {
        return None;
    }
    let by_bytes = how.by == Mode::Exact && (raw || saved::as_text(answer).is_none());
    let read = |bytes| match text::output(bytes) {
        text if by_bytes => text,
        text => text::unify_line_ends(text),
    };
    let pair = Pair { answer: &read(answer), given: &read(given), how, subject };
    let mut finding = match how.by {
        Mode::Lines | Mode::Checker => lines::in_order(&pair),
        Mode::Exact => lines::exactly(&pair),
        Mode::AnyOrder => lines::in_any_order(&pair),
        Mode::Tokens => tokens::difference(&pair),
        Mode::Regex => pattern::difference(&pair),
        Mode::Grid => grid::difference(&pair),
    }?;
    if given.is_empty() {
        finding.message = format!("There is nothing in {subject}.");
    }
    Some(finding)
}

/// The lines without trailing space, and without blank ones at the end.
fn trimmed_lines(text: &str) -> Vec<&str> {
    let kept = text.trim_end_matches([' ', '\t', '\n']);
    kept.split_terminator('\n').map(|line| line.trim_end_matches([' ', '\t'])).collect()
}

/// The first index at which two sequences part, counting the end of the shorter.
fn first_difference<T>(answer: &[T], given: &[T], same: impl Fn(&T, &T) -> bool) -> Option<usize> {
    let unlike = answer.iter().zip(given).position(|(a, b)| !same(a, b));
    unlike.or((answer.len() != given.len()).then(|| answer.len().min(given.len())))
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text::excerpt(text, 40))
}

#[cfg(test)]
mod tests;
