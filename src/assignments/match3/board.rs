//! A board, and the text that stands for it.

use std::collections::BTreeSet;

use crate::grid::{Grid, Position};

pub type Board = Grid<Tile>;
pub type Cells = BTreeSet<Position>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tile {
    Empty,
    Removed,
    Colour(u8),
}

impl Tile {
    pub fn of(symbol: char) -> Option<Tile> {
        match symbol {
            '.' | '0' | '_' | '-' => Some(Tile::Empty),
            '*' => Some(Tile::Removed),
            '1'..='9' => Some(Tile::Colour(symbol as u8 - b'0')),
            _ => None,
        }
    }

    pub fn symbol(self) -> char {
        match self {
            Tile::Empty => '.',
            Tile::Removed => '*',
            Tile::Colour(colour) => char::from(b'0' + colour),
        }
    }

    pub fn colour(self) -> Option<u8> {
        match self {
            Tile::Colour(colour) => Some(colour),
            Tile::Empty | Tile::Removed => None,
        }
    }

    pub fn is_gap(self) -> bool {
        self.colour().is_none()
    }
}

/// The cells that hold no colour.
pub fn gaps(board: &Board) -> Cells {
    board.positions().filter(|&at| board[at].is_gap()).collect()
}

/// Where two boards of one size differ.
pub fn differences(a: &Board, b: &Board) -> Cells {
    a.positions().filter(|&at| a[at] != b[at]).collect()
}

/// A line for each row, with a space between cells.
pub fn print(board: &Board) -> String {
    let line = |row: &[Tile]| {
        let symbols: Vec<String> = row.iter().map(|tile| tile.symbol().into()).collect();
        symbols.join(" ") + "\n"
    };
    board.rows().map(line).collect()
}

/// A board from rows such as `"123 4*."`.
#[cfg(test)]
pub fn sample(rows: &str) -> Board {
    let tiles = |row: &str| row.chars().map(|symbol| Tile::of(symbol).unwrap()).collect();
    Grid::from_rows(rows.split_whitespace().map(tiles).collect()).unwrap()
}
