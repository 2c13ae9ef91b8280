//! A picture as SVG. Colour is never the only cue: cells keep their symbols, and lines differ in dash.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;

use askama::Template;

use crate::model::{Cell, Highlight, Picture, Role, Shade, Trail};
use crate::text;

/// The side of a cell in the drawing's own units. Row and column 0 hold the numbers.
const CELL: usize = 20;
/// Rows and columns beyond this are cut.
const MAX_CELLS_ACROSS: usize = 100;
const MAX_TRAIL_STEPS: usize = 5_000;
/// In a larger grid, solid and empty cells are drawn without their symbols.
const MAX_LABELLED_CELLS: usize = 400;
const COLOURS: [&str; 9] = ["c1", "c2", "c3", "c4", "c5", "c6", "c7", "c8", "c9"];

#[derive(Template)]
#[template(path = "drawing.html")]
pub struct Drawing<'a> {
    picture: &'a Picture,
    rows: Vec<Vec<char>>,
    columns: usize,
    is_cut: bool,
}

/// An SVG text element: symbols on one line, each with its own x coordinate.
struct TextRun {
    class: &'static str,
    xs: String,
    y: usize,
    symbols: String,
}

/// A trail as path data.
struct TrailPath {
    line: String,
    /// An arrowhead, or a cross where the last step was refused.
    end: String,
}

impl<'a> Drawing<'a> {
    pub fn new(picture: &'a Picture) -> Drawing<'a> {
        let shown = |row: &String| row.chars().take(MAX_CELLS_ACROSS).collect();
        let rows: Vec<Vec<char>> = picture.rows.iter().take(MAX_CELLS_ACROSS).map(shown).collect();
        let is_cut = picture.rows.len() > MAX_CELLS_ACROSS
            || picture.rows.iter().any(|row| row.chars().nth(MAX_CELLS_ACROSS).is_some());
        Drawing { picture, columns: rows.iter().map(Vec::len).max().unwrap_or(0), rows, is_cut }
    }

    /// The width and height, with room for a trail that leaves the grid.
    fn size(&self) -> (usize, usize) {
        let margin = if self.picture.trails.is_empty() { 2 } else { CELL };
        ((self.columns + 1) * CELL + margin, (self.rows.len() + 1) * CELL + margin)
    }

    /// The width on the page in pixels. Small grids are drawn larger.
    fn pixels(&self) -> usize {
        let largest = if self.picture.trails.is_empty() { 27 } else { 36 };
        let per_cell = (600 / self.columns.max(self.rows.len()).max(1)).clamp(13, largest);
        self.size().0 * per_cell / CELL
    }

    fn class_of(&self, symbol: char) -> &'static str {
        let swatch = self.picture.palette.iter().find(|swatch| swatch.symbol == symbol);
        match swatch.map(|swatch| swatch.shade) {
            None => "plain",
            Some(Shade::Solid) => "solid",
            Some(Shade::Empty) => "empty",
            // Among colours, only darkness stands out.
            Some(Shade::Accent) if self.is_colourful() => "dark",
            Some(Shade::Accent) => "accent",
            Some(Shade::Colour(n)) => COLOURS[usize::from(n.saturating_sub(1)) % COLOURS.len()],
        }
    }

    /// Path data for each class of cell. Neighbours of one class are one shape; colours are tiles.
    fn fills(&self) -> BTreeMap<&'static str, String> {
        let mut fills: BTreeMap<_, String> = BTreeMap::new();
        for (row, symbols) in (1..).zip(&self.rows) {
            let (mut x, y) = (CELL, row * CELL);
            for run in symbols.chunk_by(|a, b| a == b && !COLOURS.contains(&self.class_of(*a))) {
                let (class, width) = (self.class_of(run[0]), run.len() * CELL);
                let path = fills.entry(class).or_default();
                let _ = if COLOURS.contains(&class) {
                    write!(path, "M{} {}h12v12h-12z", x + 4, y + 4)
                } else {
                    write!(path, "M{x} {y}h{width}v{CELL}h-{width}z")
                };
                x += width;
            }
        }
        fills
    }

    fn text_runs(&self) -> Vec<TextRun> {
        let is_small = self.rows.len() * self.columns <= MAX_LABELLED_CELLS;
        let mut text_runs = Vec::new();
        for (row, symbols) in (1..).zip(&self.rows) {
            let mut by_class: BTreeMap<&str, TextRun> = BTreeMap::new();
            for (column, &symbol) in (1..).zip(symbols) {
                let class = match self.class_of(symbol) {
                    "solid" | "empty" if !is_small => continue,
                    "empty" if !self.picture.trails.is_empty() => continue,
                    _ if symbol == ' ' => continue,
                    "solid" => "on-solid",
                    "dark" => "on-dark",
                    "empty" => "on-empty",
                    _ => "symbol",
                };
                let (xs, symbols) = (String::new(), String::new());
                let blank = TextRun { class, xs, y: centre(row), symbols };
                let run = by_class.entry(class).or_insert(blank);
                let _ = write!(run.xs, "{} ", centre(column));
                run.symbols.push(printable(symbol));
            }
            text_runs.extend(by_class.into_values());
        }
        text_runs
    }

    /// The axis labels along a side of `cells` cells, and their coordinates.
    fn numbers(&self, cells: usize) -> Vec<(usize, usize)> {
        let every = if self.columns.max(self.rows.len()) > 20 { 5 } else { 1 };
        (1..=cells).filter(|n| n % every == 0 || *n == 1).map(|n| (n, centre(n))).collect()
    }

    fn is_in_view(&self, cell: &Cell) -> bool {
        cell.row <= self.rows.len() + 1 && cell.column <= self.columns + 1
    }

    /// The border around the highlighted cells.
    fn outline(&self, highlight: &Highlight) -> String {
        let near = || highlight.cells.iter().filter(|cell| self.is_in_view(cell));
        let inside: HashSet<(usize, usize)> = near().map(|cell| (cell.row, cell.column)).collect();
        let mut path = String::new();
        for &Cell { row, column } in near() {
            let (x, y) = (column * CELL, row * CELL);
            let sides = [
                ((row.wrapping_sub(1), column), x, y, 'h'),
                ((row + 1, column), x, y + CELL, 'h'),
                ((row, column.wrapping_sub(1)), x, y, 'v'),
                ((row, column + 1), x + CELL, y, 'v'),
            ];
            for (_, x, y, way) in sides.into_iter().filter(|side| !inside.contains(&side.0)) {
                let _ = write!(path, "M{x} {y}{way}{CELL}");
            }
        }
        path
    }

    /// On a board of many colours, the other cells are dimmed so that the highlighted ones stand out.
    fn dimming_mask(&self) -> Option<String> {
        let cells = self.picture.highlights.iter().flat_map(|highlight| &highlight.cells);
        let cells = cells.filter(|cell| self.is_in_view(cell));
        let holes: BTreeSet<_> = cells.map(|cell| (cell.column * CELL, cell.row * CELL)).collect();
        let (width, height) = (self.columns * CELL, self.rows.len() * CELL);
        (self.is_colourful() && !holes.is_empty()).then(|| {
            let holes = holes.iter().map(|(x, y)| format!("M{x} {y}v{CELL}h{CELL}v-{CELL}z"));
            format!("M{CELL} {CELL}h{width}v{height}h-{width}z{}", holes.collect::<String>())
        })
    }

    fn is_colourful(&self) -> bool {
        self.picture.palette.iter().any(|swatch| matches!(swatch.shade, Shade::Colour(_)))
    }

    /// Two trails through the same cells run side by side.
    fn trail_path(&self, trail: &Trail) -> TrailPath {
        let shift = match trail.role {
            _ if self.picture.trails.len() == 1 => 0,
            Role::Actual => 3,
            Role::Expected => -3,
        };
        let cells = trail.cells.iter().take(MAX_TRAIL_STEPS).take_while(|c| self.is_in_view(c));
        let place = |index: usize| centre(index) as isize + shift;
        let points: Vec<_> = cells.map(|cell| (place(cell.column), place(cell.row))).collect();
        let mut line = String::new();
        let heading = |from: (isize, isize), to: (isize, isize)| {
            ((to.0 - from.0).signum(), (to.1 - from.1).signum())
        };
        // The ends stop short of their cells' symbols.
        let inset = |at: (isize, isize), towards| {
            let (dx, dy) = heading(at, towards);
            (at.0 + 6 * dx, at.1 + 6 * dy)
        };
        let mut corners = points.clone();
        if let ([first, second, ..], [.., before, last]) = (&points[..], &points[..]) {
            corners[0] = inset(*first, *second);
            corners[points.len() - 1] = inset(*last, *before);
        }
        for (index, (x, y)) in corners.iter().enumerate() {
            let _ = write!(line, "{}{x} {y}", if index == 0 { 'M' } else { 'L' });
        }
        let end = match points.as_slice() {
            _ if points.len() < trail.cells.len() => String::new(),
            [.., (x, y)] if trail.blocked => format!("M{} {}l10 10m0-10l-10 10", x - 5, y - 5),
            [.., before, last] => {
                let ((dx, dy), (tip_x, tip_y)) = (heading(*before, *last), inset(*last, *before));
                let wing = |side| (tip_x - 4 * dx + side * dy, tip_y - 4 * dy + side * dx);
                let (a, b) = (wing(3), wing(-3));
                format!("M{} {}L{tip_x} {tip_y}L{} {}", a.0, a.1, b.0, b.1)
            }
            _ => String::new(),
        };
        TrailPath { line, end }
    }

    /// The legend to the trails, or to the highlights when there are two kinds.
    fn legend(&self) -> Vec<(&'static str, &'static str)> {
        let walked = |role| self.picture.trails.iter().any(|trail| trail.role == role);
        let marked = |role| self.picture.highlights.iter().any(|cells| cells.role == role);
        let both_marked = marked(Role::Actual) && marked(Role::Expected);
        let entries = [
            (walked(Role::Actual), "actual", "your path"),
            (walked(Role::Expected), "expected", "a right path"),
            (both_marked, "actual", "your cells"),
            (both_marked, "expected", "the right cells"),
        ];
        entries.into_iter().filter(|entry| entry.0).map(|(_, role, words)| (role, words)).collect()
    }
}

fn centre(index: usize) -> usize {
    index * CELL + CELL / 2
}

/// A symbol must take exactly one position in its line of text.
fn printable(symbol: char) -> char {
    let is_plain = symbol.is_ascii_graphic()
        || (symbol.len_utf16() == 1
            && !symbol.is_whitespace()
            && unicode_width::UnicodeWidthChar::width(symbol).is_some_and(|width| width > 0)
            && text::visible(symbol.encode_utf8(&mut [0; 4])).chars().count() == 1);
    if is_plain { symbol } else { char::REPLACEMENT_CHARACTER }
}

fn role_class(role: Role) -> &'static str {
    match role {
        Role::Actual => "actual",
        Role::Expected => "expected",
    }
}
