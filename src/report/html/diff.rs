//! Two texts line by line, with the characters that differ marked.

use askama::Template;
use similar::{Algorithm, DiffTag};

/// Equal lines shown on each side of a difference.
const CONTEXT: usize = 3;
const MAX_COMPARED_LINES: usize = 1_000;
const MAX_ROWS: usize = 120;
/// Characters shown of each of a line's three segments.
const MAX_SEGMENT: usize = 160;

#[derive(Template)]
#[template(path = "diff.html")]
pub struct DiffView {
    rows: Vec<Row>,
}

enum Row {
    Line { side: &'static str, number: usize, before: String, marked: String, after: String },
    Gap(String),
}

impl DiffView {
    pub fn new(expected: &str, actual: &str, first_line: usize) -> DiffView {
        let expected: Vec<&str> = expected.split_inclusive('\n').collect();
        let actual: Vec<&str> = actual.split_inclusive('\n').collect();
        let common = expected.iter().zip(&actual).take_while(|(a, b)| a == b).count();
        let skipped = lines_to_collapse(common.saturating_sub(CONTEXT));
        let window = |lines: &[&str]| skipped..lines.len().min(skipped + MAX_COMPARED_LINES);
        let is_cut = expected.len().max(actual.len()) > skipped + MAX_COMPARED_LINES;
        let (expected, actual) = (&expected[window(&expected)], &actual[window(&actual)]);
        let number = |index: usize| first_line.saturating_add(skipped + index);

        let mut rows: Vec<Row> = (skipped > 0).then(|| gap(skipped)).into_iter().collect();
        for operation in similar::capture_diff_slices(Algorithm::Myers, expected, actual) {
            let (tag, old, new) = operation.as_tag_tuple();
            if tag == DiffTag::Equal {
                let collapsed = lines_to_collapse(new.len().saturating_sub(2 * CONTEXT));
                for (offset, index) in new.enumerate() {
                    if offset < CONTEXT || offset >= CONTEXT + collapsed {
                        rows.push(line("", number(index), actual[index], None));
                    } else if offset == CONTEXT {
                        rows.push(gap(collapsed));
                    }
                }
                continue;
            }
            for offset in 0..old.len().max(new.len()) {
                let wanted = expected[old.clone()].get(offset).copied();
                let given = actual[new.clone()].get(offset).copied();
                rows.extend(wanted.map(|t| line("expected", number(old.start + offset), t, given)));
                rows.extend(given.map(|t| line("yours", number(new.start + offset), t, wanted)));
            }
        }
        if is_cut || rows.len() > MAX_ROWS {
            rows.truncate(MAX_ROWS);
            rows.push(Row::Gap("the rest is cut".to_owned()));
        }
        DiffView { rows }
    }
}

fn lines_to_collapse(lines: usize) -> usize {
    if lines > CONTEXT { lines } else { 0 }
}

fn gap(lines: usize) -> Row {
    Row::Gap(crate::text::count(lines, "equal line"))
}

/// A line, with the part that differs from its `counterpart` marked.
fn line(side: &'static str, number: usize, text: &str, counterpart: Option<&str>) -> Row {
    let other = counterpart.unwrap_or(text);
    let start = common_prefix_bytes(text.chars(), other.chars());
    let end =
        text.len() - common_prefix_bytes(text[start..].chars().rev(), other[start..].chars().rev());
    let (before, marked, after) = (&text[..start], &text[start..end], &text[end..]);
    let space = if marked.trim().is_empty() { "·" } else { " " };
    let marked = head(marked).replace(' ', space).replace('\n', "\\n");
    let before = if counterpart.is_some() { tail(before) } else { head(before) };
    let without_newline = |segment: String| segment.trim_end_matches('\n').to_owned();
    Row::Line {
        side,
        number,
        before: without_newline(before),
        marked,
        after: without_newline(head(after)),
    }
}

fn common_prefix_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

fn head(text: &str) -> String {
    let cut = text.char_indices().nth(MAX_SEGMENT);
    cut.map_or_else(|| text.to_owned(), |(at, _)| format!("{}…", &text[..at]))
}

fn tail(text: &str) -> String {
    let cut = text.char_indices().nth_back(MAX_SEGMENT);
    cut.map_or_else(|| text.to_owned(), |(at, _)| format!("…{}", &text[at..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marks(expected: &str, actual: &str) -> Vec<String> {
        let rows = DiffView::new(expected, actual, 1).rows.into_iter();
        rows.filter_map(|row| match row {
            Row::Line { side: "", .. } => None,
            Row::Line { side, number, marked, .. } => Some(format!("{side} {number} [{marked}]")),
            Row::Gap(words) => Some(words),
        })
        .collect()
    }

    #[test]
    fn differences_in_spacing_are_made_visible() {
        assert_eq!(
            marks("a\nb\n", "a \nb"),
            ["expected 1 []", "yours 1 [·]", "expected 2 [\\n]", "yours 2 []"]
        );
    }

    #[test]
    fn a_late_difference_in_a_long_text_is_found() {
        let start = "same\n".repeat(5_000);
        let found = marks(&format!("{start}café\n"), &format!("{start}cafè\n"));
        assert_eq!(found, ["4997 equal lines", "expected 5001 [é]", "yours 5001 [è]"]);
    }
}
