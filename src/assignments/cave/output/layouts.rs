//! Finding layouts among labels, banners and blank lines.

use std::ops::Range;

use crate::assignments::cave::engine::{OPEN, POOL, ROCK, START};
use crate::assignments::cave::info::CaveInfo;

/// Some lines of output that show a cave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub rows: Vec<String>,
    /// Its bytes in the text.
    pub span: Range<usize>,
    /// It has the cave's size, with rock exactly where the cave has it.
    pub fits: bool,
}

/// A line that is not blank, and where it begins in the text.
type Line<'t> = (usize, &'t str);

fn lines(text: &str, within: Range<usize>) -> Vec<Line<'_>> {
    let mut at = within.start;
    let placed = text[within].split_inclusive('\n').map(|line| {
        at += line.len();
        (at - line.len(), line.trim_end())
    });
    placed.filter(|(_, line)| !line.is_empty()).collect()
}

/// The layouts that fit the cave, and anything else that looks like a layout, in their order.
pub fn all(text: &str, info: &CaveInfo) -> Vec<Layout> {
    let mut layouts = Vec::new();
    let mut after = 0;
    for layout in fitting(text, info) {
        layouts.extend(shapes(text, after..layout.span.start, info.rows.len()));
        after = layout.span.end;
        layouts.push(layout);
    }
    layouts.extend(shapes(text, after..text.len(), info.rows.len()));
    layouts
}

pub fn fitting(text: &str, info: &CaveInfo) -> Vec<Layout> {
    let mut lines = lines(text, 0..text.len());
    let height = info.rows.len();
    // Without rock, any words of the right length would fit.
    let most = if info.rows.iter().any(|row| row.contains(ROCK)) { usize::MAX } else { 2 };
    let (mut layouts, mut first) = (Vec::new(), 0);
    while first + height <= lines.len() && layouts.len() < most {
        let fits = |layout: &Layout| most > 2 || !layouts.is_empty() || layout.rows == info.rows;
        let Some(layout) = layout_at(&lines[first..first + height], info).filter(fits) else {
            first += 1;
            continue;
        };
        first += height - 1;
        let (start, line) = lines[first];
        match line.get(layout.span.end - start..) {
            Some(rest) if !rest.is_empty() => lines[first] = (layout.span.end, rest),
            _ => first += 1,
        }
        layouts.push(layout);
    }
    layouts
}

fn layout_at(lines: &[Line<'_>], info: &CaveInfo) -> Option<Layout> {
    let ((start, _), (last_start, last)) = (*lines.first()?, *lines.last()?);
    let mut span = start..last_start + last.len();
    let mut rows = Vec::new();
    for (number, (&(at, line), wanted)) in lines.iter().zip(&info.rows).enumerate() {
        let is_label =
            |label: &str| label.contains(|c: char| !is_cave_letter(c) && !c.is_whitespace());
        let widths =
            || [wanted.len(), 2 * wanted.len() - 1].into_iter().filter(|_| lines.len() > 1);
        // A prompt may stand before the first row, and what comes next may follow the last at once.
        let after_label = || {
            widths().filter(|_| number == 0).find_map(|width| {
                let (cut, _) = line.char_indices().nth_back(width - 1)?;
                Some((
                    row(&line[cut..], wanted).filter(|_| is_label(&line[..cut]))?,
                    at + cut..span.end,
                ))
            })
        };
        let before_more = || {
            widths().filter(|_| number + 1 == lines.len()).find_map(|width| {
                let (cut, _) = line.char_indices().nth(width)?;
                let goes_on = is_label(&line[cut..]) || row(&line[cut..], &info.rows[0]).is_some();
                Some((row(&line[..cut], wanted).filter(|_| goes_on)?, span.start..at + cut))
            })
        };
        let whole = row(line, wanted).map(|cells| (cells, span.clone()));
        let (cells, narrowed) = whole.or_else(after_label).or_else(before_more)?;
        rows.push(cells);
        span = narrowed;
    }
    Some(Layout { rows, span, fits: true })
}

/// The line's cells, if it has rock exactly where `wanted` has.
fn row(line: &str, wanted: &str) -> Option<String> {
    if line.len() > 16 * wanted.len() + 64 {
        return None;
    }
    let fitting = |cells: String| {
        let same_rock = cells.chars().zip(wanted.chars()).all(|(a, b)| (a == ROCK) == (b == ROCK));
        (same_rock && cells.chars().count() == wanted.len()).then_some(cells)
    };
    // A blank is a mark like any other, and is trimmed away at the end of a line.
    let with_blanks = |line: &str| {
        let spaced = line.chars().skip(1).step_by(2).all(|c| c == ' ');
        let padded = |cells: String| format!("{cells:width$}", width = wanted.len());
        let close = || fitting(padded(line.to_owned()));
        spaced.then(|| fitting(padded(line.chars().step_by(2).collect()))).flatten().or_else(close)
    };
    fitting(without_spaces(line)).or_else(|| {
        (line.contains(ROCK))
            .then(|| with_blanks(line).or_else(|| with_blanks(line.trim_start())))?
    })
}

fn without_spaces(line: &str) -> String {
    let mut cells = line.to_owned();
    cells.retain(|c| !c.is_whitespace());
    cells
}

fn is_cave_letter(c: char) -> bool {
    matches!(c, ROCK | OPEN | START | POOL)
}

/// Runs of lines that look like the rows of some cave. A run of twice `height` is two layouts.
pub fn shapes(text: &str, within: Range<usize>, height: usize) -> Vec<Layout> {
    let as_row = |(at, line): Line<'_>| {
        let after_label = line.rsplit([':', '：']).next().unwrap_or(line);
        let cells = without_spaces(after_label);
        let (rock, open) = (cells.matches(ROCK).count(), cells.matches(OPEN).count());
        let letters = cells.chars().filter(|c| c.is_alphabetic() && !is_cave_letter(*c));
        let is_prose = letters.collect::<std::collections::BTreeSet<char>>().len() > 2;
        (!is_prose && (rock > 0 || open * 2 > cells.len())).then(|| (at..at + line.len(), cells))
    };
    let rows: Vec<Option<(Range<usize>, String)>> =
        lines(text, within).into_iter().map(as_row).collect();
    let mut layouts = Vec::new();
    for run in rows.split(Option::is_none).filter(|run| run.len() > 1) {
        let run: Vec<&(Range<usize>, String)> = run.iter().flatten().collect();
        let paragraphs = run.chunk_by(|a, b| text[a.0.end..b.0.start].matches('\n').count() < 2);
        // Double-spaced rows are one layout, not many.
        let parts: Vec<_> = if paragraphs.clone().all(|part| part.len() == 1) {
            vec![&run[..]]
        } else {
            paragraphs.collect()
        };
        for part in parts
            .into_iter()
            .filter(|part| part.len() > 1 && part.iter().any(|(_, row)| row.contains(ROCK)))
        {
            for rows in part.chunks(if part.len() == 2 * height { height } else { part.len() }) {
                let span = rows[0].0.start..rows[rows.len() - 1].0.end;
                layouts.push(Layout {
                    rows: rows.iter().map(|(_, row)| row.clone()).collect(),
                    span,
                    fits: false,
                });
            }
        }
    }
    layouts
}
