//! A diff cut down to the lines round the first difference.

use crate::model::Evidence;
use crate::text;

const LINES_BEFORE: usize = 2;
const LINES_FROM: usize = 5;
const CHARACTERS_BEFORE: usize = 40;
const MAX_CHARACTERS: usize = 400;

/// `at` is the index of the first line that differs. A line may bring its own line end.
///
/// Where `same` forgives a difference, both sides show the given line, so that only faults stand out.
pub fn diff(
    answer: &[&str],
    given: &[&str],
    at: usize,
    same: impl Fn(&str, &str) -> bool,
    line_end: &str,
) -> Evidence {
    let (first, end) = (at.saturating_sub(LINES_BEFORE), at + LINES_FROM);
    let skipped = match (answer.get(at), given.get(at)) {
        (Some(a), Some(b)) if a.len().max(b.len()) > MAX_CHARACTERS => {
            let common = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
            common.saturating_sub(CHARACTERS_BEFORE)
        }
        _ => 0,
    };
    let side = |lines: &[&str]| {
        let mut text = String::new();
        for (index, line) in lines.iter().enumerate().take(end).skip(first) {
            let forgiven = given.get(index).filter(|given| same(line, given));
            text += &cut(forgiven.unwrap_or(line), if index == at { skipped } else { 0 });
            text += line_end;
        }
        if lines.len() > end {
            text += &format!("[... {} ...]\n", text::count(lines.len() - end, "more line"));
        }
        text
    };
    Evidence::Diff { expected: side(answer), actual: side(given), first_line: first + 1 }
}

fn cut(line: &str, skipped: usize) -> String {
    let mut rest = line.chars().skip(skipped);
    let kept: String = rest.by_ref().take(MAX_CHARACTERS).collect();
    let before = if skipped > 0 { "[...]" } else { "" };
    let after = match rest.next() {
        None => "",
        Some(_) if line.ends_with('\n') => "[...]\n",
        Some(_) => "[...]",
    };
    format!("{before}{kept}{after}")
}
