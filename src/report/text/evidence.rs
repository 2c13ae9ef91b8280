//! Each kind of evidence as lines of text.

use std::collections::BTreeSet;

use similar::{Algorithm, ChangeTag};
use unicode_width::UnicodeWidthStr;

use super::page::{BAD, BOLD, FAINT, GOOD, Line, PLAIN, Page, WIDTH};
use super::picture;
use crate::model::{Evidence, Series};
use crate::text;

const INDENT: usize = 5;
const MAX_LINES: usize = 12;
const MAX_LINE_CHARACTERS: usize = 100;
const DIFF_CONTEXT: usize = 2;
/// A diff can take time in the square of this.
const MAX_COMPARED_LINES: usize = 2_000;

/// Unless it is to be `whole`, long evidence is cut, and the cut is marked.
pub fn draw(page: &mut Page, evidence: &Evidence, whole: bool) {
    let lines = match evidence {
        Evidence::Pictures { pictures } => picture::draw(pictures, WIDTH - INDENT, whole),
        Evidence::Diff { expected, actual, first_line } => {
            cut(diff(expected, actual, *first_line, whole), whole)
        }
        Evidence::Table { header, rows } => cut(table(header, rows), whole),
        Evidence::Chart { title, series } => chart(title, series),
        Evidence::Log { title, text } => cut(log(title, text, whole), whole),
    };
    page.gap();
    for line in &lines {
        page.line(INDENT, line);
    }
    page.gap();
}

fn cut(mut lines: Vec<Line>, whole: bool) -> Vec<Line> {
    if !whole && lines.len() > MAX_LINES + 2 {
        let more = lines.len() - MAX_LINES;
        lines.truncate(MAX_LINES);
        lines.push(Line::of(FAINT, &format!(" [... {more} more lines ...]")));
    }
    lines
}

fn log(title: &str, text: &str, whole: bool) -> Vec<Line> {
    let max_length = if whole { usize::MAX } else { MAX_LINE_CHARACTERS };
    let line = |line: &str| {
        Line::of(FAINT, " |")
            .add(PLAIN, " ")
            .add(PLAIN, &text::excerpt(&line.replace('\t', "    "), max_length))
    };
    std::iter::once(Line::of(BOLD, &format!(" {title}"))).chain(text.lines().map(line)).collect()
}

fn table(header: &[String], rows: &[Vec<String>]) -> Vec<Line> {
    let head = (!header.is_empty()).then_some((BOLD, header));
    let all: Vec<_> =
        head.into_iter().chain(rows.iter().map(|row| (PLAIN, row.as_slice()))).collect();
    let mut lines = vec![Line::default(); all.len()];
    for column in 0..all.iter().map(|(_, row)| row.len()).max().unwrap_or(0) {
        let left =
            lines.iter().map(Line::width).max().unwrap_or(0) + if column == 0 { 1 } else { 3 };
        for (line, (style, row)) in lines.iter_mut().zip(&all) {
            *line = std::mem::take(line)
                .pad_to(left)
                .add(*style, row.get(column).map_or("", String::as_str));
        }
    }
    lines
}

/// A table, with how many times each count is the one above it.
fn chart(title: &str, series: &[Series]) -> Vec<Line> {
    let cell = |one: &Series, size: u64| {
        let at = one.points.iter().position(|point| point[0] == size)?;
        let (count, before) = (one.points[at][1], one.points[..at].last());
        let times =
            before.map(|before| format!(" (x{:.1})", count as f64 / before[1].max(1) as f64));
        Some(format!("{count}{}", times.unwrap_or_default()))
    };
    let row = |size: u64| {
        let cells = series.iter().map(|one| cell(one, size).unwrap_or_default());
        Vec::from_iter([size.to_string()].into_iter().chain(cells))
    };
    let sizes: BTreeSet<u64> =
        series.iter().flat_map(|one| &one.points).map(|point| point[0]).collect();
    let header = Vec::from_iter(
        ["n".to_owned()].into_iter().chain(series.iter().map(|one| one.name.clone())),
    );
    let rows = table(&header, &Vec::from_iter(sizes.into_iter().map(row)));
    [Line::of(BOLD, &format!(" {title}"))].into_iter().chain(rows).collect()
}

fn diff(expected: &str, actual: &str, first_line: usize, whole: bool) -> Vec<Line> {
    // The same types as in the HTML diff, so that the binary holds one copy of the algorithms.
    let [old, new]: [Vec<&str>; 2] =
        [expected, actual].map(|t| t.split_inclusive('\n').take(MAX_COMPARED_LINES).collect());
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let common = expected.char_indices().zip(actual.chars()).find(|((_, a), b)| a != b);
    let common = &expected[..common.map_or(expected.len().min(actual.len()), |((at, _), _)| at)];
    let (line_of_first, before_first) =
        (common.matches('\n').count(), common.rsplit('\n').next().unwrap_or(""));
    // A long line is shown from shortly before its first difference.
    let skipped = match before_first.chars().count() {
        far if far > 50 && !whole => far - 30,
        _ => 0,
    };
    let ends_differ = expected.ends_with('\n') != actual.ends_with('\n');

    let mut lines = Vec::new();
    for (number, group) in
        similar::group_diff_ops(operations, if whole { 1000 } else { DIFF_CONTEXT })
            .iter()
            .enumerate()
    {
        if number > 0 {
            lines.push(Line::of(FAINT, "          ..."));
        }
        for change in group.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            let (label, style, index) = match change.tag() {
                ChangeTag::Equal => ("", PLAIN, change.new_index()),
                ChangeTag::Delete => ("expected", GOOD, change.old_index()),
                ChangeTag::Insert => ("yours", BAD, change.new_index()),
            };
            let margin = format!(" {:>3} | ", first_line.saturating_add(index.unwrap_or(0)));
            let margin = Line::of(style, &format!(" {label:<8}")).add(FAINT, &margin);
            let skip = if index == Some(line_of_first) { skipped } else { 0 };
            let bare = change.value().strip_suffix('\n');
            let body = bare.unwrap_or(change.value());
            let max_length = if whole { usize::MAX } else { MAX_LINE_CHARACTERS - 40 };
            let mut line = margin.clone().add(
                style,
                &text::excerpt(&skip_start(skip, &show_trailing_spaces(body)), max_length),
            );
            if bare.is_none() && ends_differ {
                line = line.add(FAINT, "  (no line end)");
            }
            lines.push(line);
            if change.tag() == ChangeTag::Insert && index == Some(line_of_first) {
                let column =
                    margin.width() + text::visible(&skip_start(skip, before_first)).width();
                lines.push(Line::default().pad_to(column).add(BAD, "^"));
            }
        }
    }
    lines
}

fn skip_start(skip: usize, line: &str) -> String {
    if skip == 0 { line.to_owned() } else { "...".chars().chain(line.chars().skip(skip)).collect() }
}

/// Spaces at the end of a line cannot be seen, so each becomes a dot.
fn show_trailing_spaces(line: &str) -> String {
    let kept = line.trim_end_matches(' ');
    format!("{kept}{}", "·".repeat(line.len() - kept.len()))
}
