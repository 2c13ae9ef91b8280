//! Picking the rows of the next board from the lines that could be rows.
//!
//! A certain row is never passed over, so printing several guesses gains nothing. Doubtful lines
//! are taken or left, whichever brings the board closest to what the previous stage leads to.

use std::ops::Range;

use super::lines::{Kind, Row, most_common};
use crate::assignments::match3::board::{Board, Tile, gaps};
use crate::grid::{Grid, Position};

/// How many boards' worth of possible rows are searched for one board.
const MAX_BOARDS_SEARCHED: usize = 8;
/// How many doubtful lines may lie between two rows of a board.
const MAX_LINES_BETWEEN: usize = 4;

/// The lines of one output that could be rows.
pub struct Rows {
    pub all: Vec<Row>,
    /// How many lines apart the rows of a board usually are: 2 in double-spaced output.
    spacing: usize,
}

pub struct Found {
    pub board: Board,
    /// The bytes of the output from its first cell to its last.
    pub span: Range<usize>,
    /// The index of the first row after it.
    pub next: usize,
}

/// The cheapest choice of lines for a board's rows down to some row, ending at some line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Choice {
    cost: usize,
    /// The line chosen for the row above.
    above: usize,
}

impl Rows {
    pub fn new(all: Vec<Row>) -> Rows {
        let lines = || all.iter().filter(|row| row.kind != Kind::Doubtful).map(|row| row.line);
        let distances = lines().zip(lines().skip(1)).map(|(above, below)| below - above);
        Rows { spacing: most_common(distances).unwrap_or(1), all }
    }

    /// The first board from this row on, read as much like `guide` as its lines allow.
    pub fn board(&self, from: usize, guide: &Board) -> Option<Found> {
        let (height, width) = (guide.height(), guide.width());
        let window = self.window(from, height);
        let mut choices: Vec<Vec<Option<Choice>>> = Vec::new();
        let is_full = gaps(guide).is_empty();
        for wanted in guide.rows() {
            let choose = |index: usize| {
                let choice = match choices.last() {
                    Some(above) => self.continuing(window, index, above)?,
                    None => Choice { cost: cost_of_skipping(&window[..index])?, above: 0 },
                };
                let row = &window[index];
                let doubt = if is_full { cost_as_full_row(row) } else { 0 };
                Some(Choice { cost: choice.cost + doubt + distance(row, wanted), ..choice })
            };
            choices.push((0..window.len()).map(choose).collect());
        }

        let endings = choices.last()?.iter().zip(0..);
        let (_, last) =
            endings.filter_map(|(end, index)| Some((end.as_ref()?.cost, index))).min()?;
        let (mut picked, mut index) = (Vec::new(), last);
        for choices in choices.iter().rev() {
            picked.insert(0, &window[index]);
            index = choices[index]?.above;
        }
        let first = picked.first()?;
        let is_even = window[last].line - first.line == (height - 1) * self.spacing;
        if first.follows_broken_row && !is_even {
            return None;
        }
        let tile = |Position { row, column }| picked[row].tiles[column];
        Some(Found {
            board: Grid::from_fn(height, width, tile),
            span: first.span.start..window[last].span.end,
            next: from + last + 1,
        })
    }

    fn window(&self, from: usize, height: usize) -> &[Row] {
        let rest = self.all.get(from..).unwrap_or_default();
        let rest = &rest[..rest.len().min(MAX_BOARDS_SEARCHED * height)];
        let mut certain = (1..).zip(rest).filter(|(_, row)| row.kind == Kind::Certain);
        certain.nth(height - 1).map_or(rest, |(length, _)| &rest[..length])
    }

    /// The cheapest way to come to the line at `index` from a choice for the rows above.
    fn continuing(&self, window: &[Row], index: usize, sofar: &[Option<Choice>]) -> Option<Choice> {
        let row = &window[index];
        let from = |above: usize| {
            let unevenness = (row.line - window[above].line).abs_diff(self.spacing);
            let cost = sofar[above]?.cost
                + cost_of_skipping(&window[above + 1..index])?
                + 2 * unevenness * row.tiles.len();
            Some(Choice { cost, above })
        };
        let nearby = index.saturating_sub(MAX_LINES_BETWEEN + 1)..index;
        nearby
            .filter(|&above| window[above].texts_before == row.texts_before)
            .filter_map(from)
            .min()
    }
}

fn cost_of_skipping(rows: &[Row]) -> Option<usize> {
    let cost = |row: &Row| match row.kind {
        Kind::Certain => None,
        Kind::Unusual => Some(1),
        Kind::Doubtful => Some(0),
    };
    rows.iter().map(cost).sum()
}

/// New colours may be anything, so likeness alone cannot tell a full board from what is around it.
fn cost_as_full_row(row: &Row) -> usize {
    let gaps = row.tiles.iter().filter(|tile| tile.is_gap()).count();
    match row.kind {
        Kind::Certain => gaps,
        Kind::Unusual => 3 * gaps,
        Kind::Doubtful => 3 * row.tiles.len(),
    }
}

/// Wrong marks cost little, since they say nothing about where a board lies. A line of stars is
/// more likely a banner than an empty row.
fn distance(row: &Row, wanted: &[Tile]) -> usize {
    let cost = |(tile, wanted): (&Tile, &Tile)| match (*tile, *wanted) {
        _ if tile == wanted => 0,
        (Tile::Removed, Tile::Colour(_)) | (Tile::Colour(_), Tile::Removed) => 1,
        (Tile::Removed, Tile::Empty) if row.kind == Kind::Doubtful => 20,
        _ => 2,
    };
    row.tiles.iter().zip(wanted).map(cost).sum()
}
