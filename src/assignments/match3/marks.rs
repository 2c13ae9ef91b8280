//! The groups that a student's own marks make, so that wrong marks are not charged again as points.

use super::board::{Board, Cells, Tile, gaps};
use super::engine::{self, MIN_RUN};
use super::options::Options;
use crate::grid::{Grid, Position};

/// Right marks make the right groups. Wrong marks can be grouped in several ways, and one that gives
/// the `claimed` points is preferred.
pub fn groups_of_marks(
    filled: &Board,
    marked: &Board,
    claimed: Option<i64>,
    options: &Options,
) -> Vec<Cells> {
    let right = engine::groups(&engine::runs(filled));
    let removed = removed(filled, marked);
    if right.iter().flatten().copied().collect::<Cells>() == removed {
        return right;
    }
    let only_removed = Grid::from_fn(filled.height(), filled.width(), |at| {
        if removed.contains(&at) { filled[at] } else { Tile::Empty }
    });
    let runs = engine::runs(&only_removed);
    let by_runs = with_isolated_cells(engine::groups(&runs), &removed, filled);
    let Some(claimed) = claimed else { return by_runs };

    let patches = patches(removed.iter().copied(), filled);
    let parts = right.iter().map(|group| group & &removed).filter(|part| !part.is_empty());
    let one_way = |axis| runs.iter().filter(|run| run.axis == axis).cloned().collect::<Vec<_>>();
    let threes = runs.iter().flat_map(|run| run.cells.chunks_exact(MIN_RUN));
    let threes = threes.map(|three| three.iter().copied().collect());
    let ways = [
        by_runs.clone(),
        patches,
        parts.collect(),
        engine::groups(&one_way(engine::Axis::Across)),
        engine::groups(&one_way(engine::Axis::Down)),
        engine::merge(threes, |a, b| !a.is_disjoint(b)),
    ];
    let covers = |groups: &[Cells]| groups.iter().map(Cells::len).sum::<usize>() == removed.len();
    let fits = |groups: &Vec<Cells>| covers(groups) && engine::score(groups, options) == claimed;
    ways.into_iter().find(fits).unwrap_or(by_runs)
}

/// The cells that had a colour, and have lost it.
pub fn removed(filled: &Board, marked: &Board) -> Cells {
    &gaps(marked) - &gaps(filled)
}

/// Adds each removed cell that is in no run to a group of its colour that it touches.
fn with_isolated_cells(mut groups: Vec<Cells>, removed: &Cells, filled: &Board) -> Vec<Cells> {
    let strays = removed.iter().filter(|at| !groups.iter().any(|group| group.contains(at)));
    for patch in patches(strays.copied(), filled) {
        match groups.iter_mut().find(|group| touch_in_colour(group, &patch, filled)) {
            Some(group) => group.extend(patch),
            None => groups.push(patch),
        }
    }
    groups
}

/// These cells, split into patches of one colour that hang together.
pub fn patches(cells: impl IntoIterator<Item = Position>, board: &Board) -> Vec<Cells> {
    let mut left = board.map(|_| false);
    cells.into_iter().for_each(|at| left[at] = true);
    let mut patches = Vec::new();
    for start in board.positions() {
        let (mut patch, mut frontier) = (Cells::new(), vec![start]);
        while let Some(at) = frontier.pop() {
            if board[at] == board[start] && std::mem::take(&mut left[at]) {
                patch.insert(at);
                frontier.extend(neighbours(board, at));
            }
        }
        patches.extend((!patch.is_empty()).then_some(patch));
    }
    patches
}

fn touch_in_colour(a: &Cells, b: &Cells, board: &Board) -> bool {
    a.first().map(|&at| board[at]) == b.first().map(|&at| board[at]) && touch(a, b, board)
}

pub fn touch(a: &Cells, b: &Cells, board: &Board) -> bool {
    a.iter().any(|&at| neighbours(board, at).any(|next| b.contains(&next)))
}

pub fn neighbours(board: &Board, at: Position) -> impl Iterator<Item = Position> {
    [(-1, 0), (0, 1), (1, 0), (0, -1)].into_iter().filter_map(move |way| board.offset(at, way))
}
