//! Comparing word by word, as the ICPC default validator does.

use super::pair::{Pair, quote, trimmed_lines};
use super::window;
use super::words::{describe_tolerance, same_word};
use crate::model::{Evidence, Finding};

fn is_space(c: char) -> bool {
    c.is_ascii_whitespace() || c == '\x0B'
}

/// The words, each with the index of its line. With `spacing`, the runs of space are words too.
fn words(text: &str, spacing: bool) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut line) = (text, 0);
    let piece = move || {
        let is_gap = is_space(rest.chars().next()?);
        let (piece, after) =
            rest.split_at(rest.find(|c| is_space(c) != is_gap).unwrap_or(rest.len()));
        let start = line;
        (rest, line) = (after, line + piece.matches('\n').count());
        Some((start, piece))
    };
    std::iter::from_fn(piece).filter(move |(_, piece)| spacing || !piece.starts_with(is_space))
}

pub fn difference(pair: &Pair<'_>) -> Option<Finding> {
    let (answer, given) = first_mismatch(pair.answer, pair.given, pair)?;
    let subject = pair.subject;
    let finding = Finding::new(match (answer, given) {
        (Some((_, answer)), Some((line, given))) => format!(
            "Line {} of {subject} has {} where {} is expected.{}",
            line + 1,
            quote(given),
            quote(answer),
            describe_tolerance(pair.how)
        ),
        (Some((_, answer)), None) => {
            format!("{} should come next, but {subject} ends.", quote(answer))
        }
        (None, given) => {
            let (line, given) = given?;
            format!(
                "The answer is complete, but line {} of {subject} goes on with {}.",
                line + 1,
                quote(given)
            )
        }
    });

    let (answer_lines, given_lines) = (trimmed_lines(pair.answer), trimmed_lines(pair.given));
    let line = |word: Option<(usize, &str)>| word.map(|(line, _)| line);
    Some(finding.with(match (line(answer), line(given)) {
        // A diff would dwell on the line breaks, which are free.
        (Some(wanted), Some(found)) if wanted != found => {
            let row = |whose: &str, lines: &[&str], index: usize| {
                let shown = quote(lines.get(index).unwrap_or(&""));
                vec![whose.to_owned(), format!("line {}", index + 1), shown]
            };
            let rows =
                vec![row("expected", &answer_lines, wanted), row("yours", &given_lines, found)];
            Evidence::Table { header: Vec::new(), rows }
        }
        (wanted, found) => {
            let same = |answer: &str, given: &str| first_mismatch(answer, given, pair).is_none();
            window::diff(&answer_lines, &given_lines, wanted.or(found)?, same, "\n")
        }
    }))
}

type Word<'a> = Option<(usize, &'a str)>;

/// The first words that differ. One is `None` when its text has ended.
fn first_mismatch<'a>(
    answer: &'a str,
    given: &'a str,
    pair: &Pair<'_>,
) -> Option<(Word<'a>, Word<'a>)> {
    let (mut answer, mut given) =
        (words(answer, pair.how.same_spacing), words(given, pair.how.same_spacing));
    loop {
        match (answer.next(), given.next()) {
            (None, None) => return None,
            (Some((_, a)), Some((_, b))) if same_word(a, b, pair.how) => {}
            mismatch => return Some(mismatch),
        }
    }
}
