//! What every way of comparing works on.

use crate::model::Matching;
use crate::text;

/// Two texts to compare, with `\n` line ends.
pub struct Pair<'a> {
    pub answer: &'a str,
    pub given: &'a str,
    pub how: &'a Matching,
    /// What messages call the given text: "your output", or a file's name.
    pub subject: &'a str,
}

/// The lines without trailing space, and without blank ones at the end.
pub fn trimmed_lines(text: &str) -> Vec<&str> {
    let kept = text.trim_end_matches([' ', '\t', '\n']);
    kept.split_terminator('\n').map(|line| line.trim_end_matches([' ', '\t'])).collect()
}

/// The first index at which two sequences differ, counting the end of the shorter.
pub fn first_difference<T>(
    answer: &[T],
    given: &[T],
    same: impl Fn(&T, &T) -> bool,
) -> Option<usize> {
    let mismatch = answer.iter().zip(given).position(|(a, b)| !same(a, b));
    mismatch.or((answer.len() != given.len()).then(|| answer.len().min(given.len())))
}

pub fn quote(text: &str) -> String {
    format!("\"{}\"", text::excerpt(text, 40))
}
