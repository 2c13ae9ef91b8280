//! The ways of comparing a text with its answer. Each gives the first difference, or nothing.

mod contains;
mod grid;
mod lines;
mod pair;
mod pattern;
mod tokens;
mod window;
mod words;

pub use pattern::validate_pattern;

use super::normalize;
use crate::model::{Finding, Matching, Mode};
use crate::text;
use pair::Pair;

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
    let by_bytes = how.by == Mode::Exact && (raw || normalize::as_text(answer).is_none());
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
        Mode::Contains => contains::difference(&pair),
        Mode::Grid => grid::difference(&pair),
    }?;
    if given.is_empty() {
        finding.message = format!("There is nothing in {subject}.");
    }
    Some(finding)
}

#[cfg(test)]
mod tests;
