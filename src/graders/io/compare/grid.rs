//! Comparing rows of cells.

use super::pair::{Pair, first_difference, quote, trimmed_lines};
use super::window;
use super::words::{describe_tolerance, same_word};
use crate::model::{Cell, Evidence, Finding, Highlight, Picture, Role};
use crate::text;

/// A larger grid is shown as a diff, which can be cut.
const MAX_DRAWN: usize = 30;

pub fn difference(pair: &Pair<'_>) -> Option<Finding> {
    let (answer_rows, given_rows) = (rows(pair.answer), rows(pair.given));
    let is_spaced = answer_rows.iter().any(|row| row.split_whitespace().nth(1).is_some());
    let is_single = |word: &str| word.chars().nth(1).is_none();
    let by_character =
        !pair.how.has_tolerance() && (!is_spaced || pair.answer.split_whitespace().all(is_single));
    let mismatch = |answer: &str, given: &str| {
        let (answer, given) = (cells(answer, by_character), cells(given, by_character));
        first_difference(&answer, &given, |a, b| same_word(a, b, pair.how))
    };
    let same = |answer: &str, given: &str| mismatch(answer, given).is_none();
    let row = first_difference(&answer_rows, &given_rows, |a, b| same(a, b))?;

    let subject = pair.subject;
    let diff = || window::diff(&answer_rows, &given_rows, row, same, "\n");
    let (Some(answer), Some(given)) = (answer_rows.get(row), given_rows.get(row)) else {
        let (wanted, found) = (text::count(answer_rows.len(), "row"), given_rows.len());
        let found = if found == 0 { "none".to_owned() } else { found.to_string() };
        return Some(
            Finding::new(format!("The grid has {wanted}, but {subject} has {found}.")).with(diff()),
        );
    };
    let column = mismatch(answer, given)?;
    let (answer, given) = (cells(answer, by_character), cells(given, by_character));
    let finding = Finding::new(match (answer.get(column), given.get(column)) {
        (Some(answer), Some(given)) => format!(
            "Row {}, column {} of {subject} is {} where {} is expected.{}",
            row + 1,
            column + 1,
            quote(given),
            quote(answer),
            describe_tolerance(pair.how)
        ),
        _ => format!(
            "Row {} of {subject} has {} instead of {}.",
            row + 1,
            text::count(given.len(), "cell"),
            answer.len()
        ),
    });

    let cell = Cell { row: row + 1, column: column + 1 };
    let picture = |title: &str, rows: &[&str], role| {
        let rows: Vec<String> = rows.iter().map(|row| cells(row, true).concat()).collect();
        let is_small =
            rows.len() <= MAX_DRAWN && rows.iter().all(|row| row.chars().count() <= MAX_DRAWN);
        let highlights = vec![Highlight { role, cells: vec![cell] }];
        (by_character && is_small).then(|| Picture {
            title: title.to_owned(),
            rows,
            highlights,
            ..Picture::default()
        })
    };
    let pictures = picture("Expected", &answer_rows, Role::Expected).zip(picture(
        "Yours",
        &given_rows,
        Role::Actual,
    ));
    Some(finding.with(
        pictures.map_or_else(diff, |(expected, yours)| Evidence::pictures([expected, yours])),
    ))
}

fn rows(text: &str) -> Vec<&str> {
    trimmed_lines(text).into_iter().skip_while(|row| row.is_empty()).collect()
}

fn cells(row: &str, by_character: bool) -> Vec<&str> {
    if !by_character {
        return row.split_whitespace().collect();
    }
    let marks = row.char_indices().filter(|(_, c)| !c.is_whitespace());
    marks.map(|(at, c)| &row[at..at + c.len_utf8()]).collect()
}
