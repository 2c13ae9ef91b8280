//! Grids in text. Arrows and brackets carry the meaning, and colour only repeats it.

use std::collections::HashMap;
use std::ops::Range;

use anstyle::{AnsiColor, Style};

use super::page::{BAD, BOLD, FAINT, GOOD, Line, PLAIN, WARNING};
use crate::model::{Cell, Picture, Role, Shade};

const MAX_ROWS: usize = 14;
const MAX_COLUMNS: usize = 32;
const GUTTER: usize = 4;

const COLOURS: [AnsiColor; 6] = [
    AnsiColor::Red,
    AnsiColor::Green,
    AnsiColor::Yellow,
    AnsiColor::Blue,
    AnsiColor::Magenta,
    AnsiColor::Cyan,
];

/// The pictures side by side, as many in a row as fit in `max_width` columns.
pub fn draw(pictures: &[Picture], max_width: usize, whole: bool) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let (mut top, mut left) = (0, 0);
    for picture in pictures {
        let block =
            captioned(block(picture, whole), &picture.caption, max_width, pictures.len() == 1);
        let width = block.iter().map(Line::width).max().unwrap_or(0);
        if left > 0 && left + width > max_width {
            lines.push(Line::default());
            (top, left) = (lines.len(), 0);
        }
        lines.resize(lines.len().max(top + block.len()), Line::default());
        for (line, more) in lines[top..].iter_mut().zip(&block) {
            *line = std::mem::take(line).pad_to(left).append(more);
        }
        left += width + GUTTER;
    }
    lines
}

/// What is drawn over the cells, and in the gap to the left of each.
#[derive(Default)]
struct Overlay {
    cells: HashMap<Cell, (Option<char>, Style)>,
    gaps: HashMap<Cell, (char, Style)>,
}

fn block(picture: &Picture, whole: bool) -> Vec<Line> {
    let grid: Vec<Vec<char>> = picture.rows.iter().map(|row| row.chars().collect()).collect();
    let symbol =
        |cell: Cell| grid.get(cell.row.checked_sub(1)?)?.get(cell.column.checked_sub(1)?).copied();
    let shade =
        |cell| picture.palette.iter().find(|s| Some(s.symbol) == symbol(cell)).map(|s| s.shade);
    let (overlay, focus) = overlay(picture, |cell| shade(cell) == Some(Shade::Accent));

    // A trail may end one cell outside the grid.
    let (height, width) = (grid.len(), grid.iter().map(Vec::len).max().unwrap_or(0));
    let all_rows = focus.row.min(1)..focus.row.clamp(height, height + 1) + 1;
    let all_columns = focus.column.min(1)..focus.column.clamp(width, width + 1) + 1;
    let rows = if whole { all_rows.clone() } else { window(&all_rows, focus.row, MAX_ROWS) };
    let columns =
        if whole { all_columns.clone() } else { window(&all_columns, focus.column, MAX_COLUMNS) };

    let mut lines = Vec::new();
    if !picture.title.is_empty() {
        lines.push(Line::of(BOLD, &format!(" {}", picture.title)));
    }
    for row in rows.clone() {
        let mut line = Line::default();
        for column in columns.start..=columns.end {
            let cell = Cell { row, column };
            let (gap, style) = overlay.gaps.get(&cell).copied().unwrap_or((' ', PLAIN));
            line = line.add(style, &gap.to_string());
            if column < columns.end {
                let (over, style) =
                    overlay.cells.get(&cell).copied().unwrap_or((None, paint(shade(cell))));
                line = line.add(style, &over.or(symbol(cell)).unwrap_or(' ').to_string());
            }
        }
        lines.push(line);
    }
    if (&rows, &columns) != (&all_rows, &all_columns) {
        let span = |shown: &Range<usize>, all| {
            format!("{}-{} of {all}", shown.start.max(1), (shown.end - 1).min(all))
        };
        lines.push(Line::of(
            FAINT,
            &format!(" (rows {}, columns {})", span(&rows, height), span(&columns, width)),
        ));
    }
    lines
}

/// The caption goes beside a lone picture when it fits, and otherwise under it.
fn captioned(mut lines: Vec<Line>, caption: &str, max_width: usize, is_alone: bool) -> Vec<Line> {
    let width = lines.iter().map(Line::width).max().unwrap_or(0);
    let beside = Line::of(WARNING, caption);
    match lines.get_mut(1) {
        Some(second) if is_alone && width + GUTTER + beside.width() <= max_width => {
            *second = std::mem::take(second).pad_to(width + GUTTER).append(&beside);
        }
        _ => {
            let wrapped = textwrap::wrap(
                caption,
                if is_alone { max_width } else { width.max(max_width / 3) },
            );
            let wrapped = wrapped.iter().filter(|line| !line.is_empty());
            lines.extend(wrapped.map(|line| Line::of(WARNING, &format!(" {line}"))));
        }
    }
    lines
}

/// The overlay, and the cell to centre the view on.
fn overlay(picture: &Picture, is_landmark: impl Fn(Cell) -> bool) -> (Overlay, Cell) {
    let mut overlay = Overlay::default();
    let mut focus = None;
    let style = |role| if role == Role::Actual { BAD } else { GOOD.bold() };
    for highlight in &picture.highlights {
        focus = focus.or(highlight.cells.first().copied());
        for &cell in &highlight.cells {
            overlay.cells.insert(cell, (None, style(highlight.role)));
            let after = Cell { column: cell.column.saturating_add(1), ..cell };
            for (gap, bracket) in [(cell, '['), (after, ']')] {
                let between_two =
                    overlay.gaps.get(&gap).is_some_and(|(other, _)| *other != bracket);
                overlay
                    .gaps
                    .insert(gap, (if between_two { ' ' } else { bracket }, style(highlight.role)));
            }
        }
    }
    // Two trails cannot be told apart without colour, so the student's is drawn alone.
    if let Some(trail) = picture.trails.iter().min_by_key(|trail| trail.role != Role::Actual) {
        let trail_style = if trail.role == Role::Actual { WARNING.bold() } else { GOOD.bold() };
        for step in trail.cells.windows(2) {
            let (from, to) = (step[0], step[1]);
            if from.row == to.row {
                let (gap, arrow) = if to.column > from.column { (to, '>') } else { (from, '<') };
                overlay.gaps.insert(gap, (arrow, trail_style));
            } else if !is_landmark(from) {
                overlay
                    .cells
                    .insert(from, (Some(if to.row > from.row { 'v' } else { '^' }), trail_style));
            }
        }
        if let Some(&last) = trail.cells.last() {
            focus = Some(last);
            if trail.blocked {
                overlay.cells.insert(last, (Some('X'), BAD));
            } else if !is_landmark(last) {
                overlay.cells.insert(last, (Some('o'), trail_style));
            }
        }
    }
    (overlay, focus.unwrap_or(Cell { row: 1, column: 1 }))
}

fn window(all: &Range<usize>, around: usize, most: usize) -> Range<usize> {
    let start = around.saturating_sub(most / 2).min(all.end.saturating_sub(most)).max(all.start);
    start..all.end.min(start + most)
}

fn paint(shade: Option<Shade>) -> Style {
    match shade {
        Some(Shade::Solid) => FAINT,
        Some(Shade::Accent) => AnsiColor::Cyan.on_default().bold(),
        Some(Shade::Colour(number)) => {
            COLOURS[usize::from(number.saturating_sub(1)) % COLOURS.len()].on_default()
        }
        Some(Shade::Empty) | None => PLAIN,
    }
}
