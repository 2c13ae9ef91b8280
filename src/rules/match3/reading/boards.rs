//! Picking the rows of the next board from the lines that could be rows.
//!
//! A certain row is never passed over, so printing several guesses gains nothing. Doubtful lines
//! are taken or left, whichever brings the board closest to what the previous stage leads to.

use std::collections::BTreeMap;
use std::ops::Range;

use super::lines::{Kind, Row};
use crate::grid::{Grid, Position};
use crate::rules::match3::board::{Board, Tile};

/// How many boards' worth of possible rows are searched for one board.
const REACH: usize = 8;
/// How many doubtful lines may lie between two rows of a board.
const MOST_LINES_BETWEEN: usize = 4;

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
        let mut distances: BTreeMap<usize, usize> = BTreeMap::new();
        for (above, below) in lines().zip(lines().skip(1)) {
            *distances.entry(below - above).or_default() += 1;
        }
        let usual = distances.into_iter().rev().max_by_key(|&(_, times)| times);
        Rows { spacing: usual.map_or(1, |(distance, _)| distance), all }
    }

    /// The first board from this row on, read as much like `guide` as its lines allow.
    pub fn board(&self, from: usize, guide: &Board) -> Option<Found> {
        let (height, width) = (guide.height(), guide.width());
        let window = self.window(from, height);
        let mut choices: Vec<Vec<Option<Choice>>> = Vec::new();
        for wanted in guide.rows() {
            let choose = |index: usize| {
                let choice = match choices.last() {
                    Some(above) => self.continuing(window, index, above)?,
                    None => Choice { cost: cost_of_skipping(&window[..index])?, above: 0 },
                };
                Some(Choice { cost: choice.cost + unlikeness(&window[index], wanted), ..choice })
            };
            choices.push((0..window.len()).map(choose).collect());
        }

        let endings = choices.last()?.iter().zip(0..);
        let (_, last) = endings.filter_map(|(end, index)| Some((end.as_ref()?.cost, index))).min()?;
        let (mut picked, mut index) = (Vec::new(), last);
        for choices in choices.iter().rev() {
            picked.insert(0, &window[index]);
            index = choices[index]?.above;
        }
        let tile = |Position { row, column }| picked[row].tiles[column];
        Some(Found {
            board: Grid::from_fn(height, width, tile),
            span: picked.first()?.span.start..window[last].span.end,
            next: from + last + 1,
        })
    }

    fn window(&self, from: usize, height: usize) -> &[Row] {
        let rest = self.all.get(from..).unwrap_or_default();
        let rest = &rest[..rest.len().min(REACH * height)];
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
        (index.saturating_sub(MOST_LINES_BETWEEN + 1)..index).filter_map(from).min()
    }
}

/// Skipping a board of labelled rows costs more than any likeness could make up for.
fn cost_of_skipping(rows: &[Row]) -> Option<usize> {
    let cost = |row: &Row| match row.kind {
        Kind::Certain => None,
        Kind::Labelled => Some(2 * row.tiles.len()),
        Kind::Doubtful => Some(0),
    };
    rows.iter().map(cost).sum()
}

/// Wrong marks cost little, since they say nothing about where a board lies.
fn unlikeness(row: &Row, wanted: &[Tile]) -> usize {
    let cost = |(tile, wanted): (&Tile, &Tile)| match (*tile, *wanted) {
        _ if tile == wanted => 0,
        (Tile::Removed, Tile::Colour(_)) | (Tile::Colour(_), Tile::Removed) => 1,
        _ => 2,
    };
    row.tiles.iter().zip(wanted).map(cost).sum()
}
