//! The rules of the game: fill, find the runs, group them, score, remove, fall, and repeat.

use super::board::{Board, Cells, Tile};
use super::game::{Game, Step};
use super::options::Options;
use crate::grid::Position;

pub const MIN_RUN: usize = 3;
/// A game that has not settled after this many steps is taken never to settle.
pub const MAX_STEPS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Axis {
    Across,
    Down,
}

/// Three or more equal colours in a straight line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub axis: Axis,
    /// From the left, or from the top.
    pub cells: Vec<Position>,
}

/// Plays until the board settles. `None` if it never does.
pub fn play(
    start: &Board,
    mut colours: impl Iterator<Item = u8>,
    options: &Options,
) -> Option<Game> {
    let mut steps = Vec::new();
    let mut filled = fill(start, &mut colours);
    while steps.len() <= MAX_STEPS {
        let groups = groups(&runs(&filled));
        if groups.is_empty() {
            let total = steps.iter().map(|step: &Step| step.points).sum();
            return Some(Game { steps, settled: filled, total });
        }
        let points = score(&groups, options);
        let marked = mark(&filled, &groups);
        let fallen = fall(&marked);
        let next = fill(&fallen, &mut colours);
        steps.push(Step { filled, marked, fallen, points });
        filled = next;
    }
    None
}

/// Fills the gaps: columns from left to right, each from the bottom up.
pub fn fill(board: &Board, colours: impl Iterator<Item = u8>) -> Board {
    let order = lines(board, Axis::Down).into_iter().flat_map(|column| column.into_iter().rev());
    fill_in_order(board, order, colours)
}

pub fn fill_in_order(
    board: &Board,
    order: impl Iterator<Item = Position>,
    colours: impl Iterator<Item = u8>,
) -> Board {
    let mut filled = board.clone();
    for (at, colour) in order.filter(|&at| board[at].is_gap()).zip(colours) {
        filled[at] = Tile::Colour(colour);
    }
    filled
}

/// Every run, each at its full length.
pub fn runs(board: &Board) -> Vec<Run> {
    let mut runs = Vec::new();
    for axis in [Axis::Across, Axis::Down] {
        for line in lines(board, axis) {
            for stretch in line.chunk_by(|&a, &b| board[a] == board[b]) {
                if stretch.len() >= MIN_RUN && !board[stretch[0]].is_gap() {
                    runs.push(Run { axis, cells: stretch.to_vec() });
                }
            }
        }
    }
    runs
}

/// Runs that share a cell form one group. Runs that only touch stay apart.
pub fn groups(runs: &[Run]) -> Vec<Cells> {
    let each_alone = runs.iter().map(|run| run.cells.iter().copied().collect());
    merge(each_alone, |a, b| !a.is_disjoint(b))
}

/// Joins the parts that belong together, directly or through other parts.
pub fn merge(
    parts: impl IntoIterator<Item = Cells>,
    belong_together: impl Fn(&Cells, &Cells) -> bool,
) -> Vec<Cells> {
    let mut merged: Vec<Cells> = Vec::new();
    for mut part in parts {
        let joined: Vec<Cells> =
            merged.extract_if(.., |other| belong_together(&part, other)).collect();
        part.extend(joined.into_iter().flatten());
        merged.push(part);
    }
    merged.sort();
    merged
}

pub fn score(groups: &[Cells], options: &Options) -> i64 {
    groups.iter().map(|group| points(group.len(), options)).sum()
}

/// The points for one group of this many cells.
pub fn points(cells: usize, options: &Options) -> i64 {
    let Some(entry) = cells.checked_sub(MIN_RUN) else { return 0 };
    let listed = options.points.get(entry).or(options.points.last()).copied().unwrap_or(0);
    let extra_cells = (entry + 1).saturating_sub(options.points.len());
    i64::from(listed) + extra_cells as i64 * i64::from(options.extra_cell_points)
}

pub fn mark(board: &Board, groups: &[Cells]) -> Board {
    let mut marked = board.clone();
    for &at in groups.iter().flatten() {
        marked[at] = Tile::Removed;
    }
    marked
}

/// What is left falls straight down, keeping its order.
pub fn fall(board: &Board) -> Board {
    let mut fallen = board.map(|_| Tile::Empty);
    for column in lines(board, Axis::Down) {
        let left = column.iter().map(|&at| board[at]).filter(|tile| !tile.is_gap());
        for (&at, tile) in column.iter().rev().zip(left.rev()) {
            fallen[at] = tile;
        }
    }
    fallen
}

/// The rows from the top, or the columns from the left.
pub fn lines(board: &Board, axis: Axis) -> Vec<Vec<Position>> {
    let (rows, columns) = (0..board.height(), 0..board.width());
    match axis {
        Axis::Across => rows
            .map(|row| columns.clone().map(|column| Position { row, column }).collect())
            .collect(),
        Axis::Down => columns
            .map(|column| rows.clone().map(|row| Position { row, column }).collect())
            .collect(),
    }
}

impl Step {
    pub fn groups(&self) -> Vec<Cells> {
        groups(&runs(&self.filled))
    }
}
