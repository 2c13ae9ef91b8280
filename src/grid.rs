//! A rectangle of cells.

use std::ops::{Index, IndexMut};

use crate::model::Cell;

/// A place in a grid, counted from 0, top left. It displays as messages count: from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display("row {}, column {}", row + 1, column + 1)]
pub struct Position {
    pub row: usize,
    pub column: usize,
}

impl From<Position> for Cell {
    fn from(position: Position) -> Cell {
        Cell { row: position.row + 1, column: position.column + 1 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    height: usize,
    width: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    pub fn from_fn(height: usize, width: usize, cell: impl FnMut(Position) -> T) -> Grid<T> {
        Grid { height, width, cells: positions(height, width).map(cell).collect() }
    }

    /// `None` when there are no cells, or the rows differ in length.
    pub fn from_rows(rows: Vec<Vec<T>>) -> Option<Grid<T>> {
        let (height, width) = (rows.len(), rows.first()?.len());
        let is_rectangle = width > 0 && rows.iter().all(|row| row.len() == width);
        is_rectangle.then(|| Grid { height, width, cells: rows.into_iter().flatten().collect() })
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.cells.chunks(self.width.max(1))
    }

    /// Every position, row by row.
    pub fn positions(&self) -> impl Iterator<Item = Position> + use<T> {
        positions(self.height, self.width)
    }

    /// The position so many rows down and columns right, if it is inside the grid.
    pub fn offset(&self, from: Position, (down, right): (isize, isize)) -> Option<Position> {
        let row = from.row.checked_add_signed(down)?;
        let column = from.column.checked_add_signed(right)?;
        (row < self.height && column < self.width).then_some(Position { row, column })
    }

    pub fn map<U>(&self, cell: impl FnMut(&T) -> U) -> Grid<U> {
        Grid {
            height: self.height,
            width: self.width,
            cells: self.cells.iter().map(cell).collect(),
        }
    }
}

fn positions(height: usize, width: usize) -> impl Iterator<Item = Position> {
    (0..height).flat_map(move |row| (0..width).map(move |column| Position { row, column }))
}

impl<T> Index<Position> for Grid<T> {
    type Output = T;
    fn index(&self, at: Position) -> &T {
        &self.cells[at.row * self.width + at.column]
    }
}

impl<T> IndexMut<Position> for Grid<T> {
    fn index_mut(&mut self, at: Position) -> &mut T {
        &mut self.cells[at.row * self.width + at.column]
    }
}
