//! How a mistaken program lets cells fall, and fills the gaps.

use super::catalogue::{Direction, Mistake, Order, Pass, UnnamedMistake};
use crate::assignments::match3::board::{Board, Tile};
use crate::assignments::match3::engine::{self, Axis};
use crate::grid::Position;

pub fn fall(mistakes: &[Mistake], marked: &Board) -> Board {
    let mut board = marked.map(|&tile| if tile.is_gap() { Tile::Empty } else { tile });
    let (mut way, mut pass) = (None, None);
    for mistake in mistakes {
        match *mistake {
            Mistake::Falls(wrong) => way = Some(wrong),
            Mistake::OnePass(single) => pass = Some(single),
            Mistake::Unnamed(UnnamedMistake::NeverFalls) => return board,
            _ => {}
        }
    }
    let axis = if matches!(way, Some(Direction::Left | Direction::Right)) {
        Axis::Across
    } else {
        Axis::Down
    };
    for mut line in engine::lines(marked, axis) {
        if matches!(way, Some(Direction::Up | Direction::Left)) {
            line.reverse();
        }
        let mut tiles: Vec<Tile> = line.iter().map(|&at| board[at]).collect();
        sink(&mut tiles, pass);
        line.into_iter().zip(tiles).for_each(|(at, tile)| board[at] = tile);
    }
    board
}

/// Moves tiles towards the end of the line.
fn sink(tiles: &mut [Tile], pass: Option<Pass>) {
    let can_drop = |tiles: &[Tile], at: usize| !tiles[at - 1].is_gap() && tiles[at].is_gap();
    let places = 1..tiles.len();
    let order: Vec<usize> = match pass {
        None => return tiles.sort_by_key(|tile| !tile.is_gap()),
        Some(Pass::FromBottom) => places.rev().collect(),
        Some(Pass::FromTop) => places.collect(),
        Some(Pass::AllAtOnce) => places.filter(|&at| can_drop(tiles, at)).collect(),
        Some(Pass::LowestCell) => {
            places.rev().find(|&at| can_drop(tiles, at)).into_iter().collect()
        }
        Some(Pass::HighestGap) => {
            (1..=places.into_iter().find(|&at| can_drop(tiles, at)).unwrap_or(0)).rev().collect()
        }
    };
    for at in order {
        if can_drop(tiles, at) {
            tiles.swap(at - 1, at);
        }
    }
}

pub fn fill(mistakes: &[Mistake], board: &Board, colours: impl Iterator<Item = u8>) -> Board {
    let order = mistakes.iter().find_map(|mistake| match mistake {
        Mistake::Refill(order) => Some(*order),
        _ => None,
    });
    let Order { by_rows, from_top, from_right } = order.unwrap_or_default();
    let mut positions: Vec<Position> = board.positions().collect();
    positions.sort_by_key(|at| {
        let row = if from_top { at.row } else { board.height() - at.row };
        let column = if from_right { board.width() - at.column } else { at.column };
        if by_rows { (row, column) } else { (column, row) }
    });
    engine::fill_in_order(board, positions.into_iter(), colours)
}
