//! The reference cave explorer: what a cave is, how to walk in it, and how to search it.

use std::collections::VecDeque;

use crate::grid::{Grid, Position};

pub const ROCK: char = 'R';
pub const OPEN: char = '.';
pub const START: char = 'S';
pub const POOL: char = 'M';

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    North,
    East,
    South,
    West,
}

impl Move {
    pub const ALL: [Move; 4] = [Move::North, Move::East, Move::South, Move::West];

    pub fn name(self) -> &'static str {
        match self {
            Move::North => "north",
            Move::East => "east",
            Move::South => "south",
            Move::West => "west",
        }
    }

    /// Rows down and columns right.
    pub fn offset(self) -> (isize, isize) {
        match self {
            Move::North => (-1, 0),
            Move::East => (0, 1),
            Move::South => (1, 0),
            Move::West => (0, -1),
        }
    }

    pub fn opposite(self) -> Move {
        Move::ALL[(self as usize + 2) % 4]
    }

    pub fn is_vertical(self) -> bool {
        matches!(self, Move::North | Move::South)
    }
}

/// A path as it is written: `wwsse`.
pub fn to_letters(moves: &[Move]) -> String {
    moves.iter().map(|step| &step.name()[..1]).collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cave {
    pub rock: Grid<bool>,
    pub start: Position,
    pub pool: Option<Position>,
}

/// Where some moves lead.
pub struct Walk {
    /// The start, and each cell entered.
    pub cells: Vec<Position>,
    pub end: End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// Every move was made, and the last one entered the pool.
    AtPool,
    /// Every move was made, and the pool was not reached.
    Elsewhere,
    /// This move was left over on reaching the pool.
    PastPool(Move),
    IntoRock(Move),
    OffGrid(Move),
    /// This move enters a cell for the second time.
    Revisit(Move),
}

/// What a breadth-first search from the start finds.
pub struct Search {
    /// For each cell reached after the start, the move that first entered it.
    entered_by: Grid<Option<Move>>,
    pub reachable: usize,
    pub farthest: Position,
}

impl Cave {
    /// The cell that a move enters, unless that is rock or off the grid.
    pub fn step(&self, from: Position, step: Move) -> Option<Position> {
        self.rock.offset(from, step.offset()).filter(|&to| !self.rock[to])
    }

    pub fn exits(&self, from: Position) -> impl Iterator<Item = (Move, Position)> {
        Move::ALL.into_iter().filter_map(move |step| Some((step, self.step(from, step)?)))
    }

    /// Where the moves end, if they stay on open cells. They may turn back.
    pub fn follow(&self, moves: &[Move]) -> Option<Position> {
        moves.iter().try_fold(self.start, |here, &step| self.step(here, step))
    }

    pub fn walk(&self, moves: &[Move]) -> Walk {
        let mut cells = vec![self.start];
        let mut visited = self.rock.map(|_| false);
        let mut here = self.start;
        for &step in moves {
            visited[here] = true;
            let end = match self.rock.offset(here, step.offset()) {
                _ if Some(here) == self.pool => End::PastPool(step),
                None => End::OffGrid(step),
                Some(next) if self.rock[next] => End::IntoRock(step),
                Some(next) if visited[next] => End::Revisit(step),
                Some(next) => {
                    here = next;
                    cells.push(next);
                    continue;
                }
            };
            return Walk { cells, end };
        }
        Walk { cells, end: if Some(here) == self.pool { End::AtPool } else { End::Elsewhere } }
    }

    /// Whether the moves are a path to the pool.
    pub fn is_path(&self, moves: &[Move]) -> bool {
        // Diagnosis asks this of many readings, and most do not even end in the right place.
        let end = self.follow(moves);
        end.is_some() && end == self.pool && self.walk(moves).end == End::AtPool
    }

    /// Searches by the steps that `allowed` lets through, given the move and the cell it enters.
    pub fn search_where(&self, allowed: impl Fn(Move, Position) -> bool) -> Search {
        let mut search =
            Search { entered_by: self.rock.map(|_| None), reachable: 0, farthest: self.start };
        let mut queue = VecDeque::from([self.start]);
        while let Some(here) = queue.pop_front() {
            search.reachable += 1;
            search.farthest = here;
            for (step, next) in self.exits(here) {
                if next != self.start && search.entered_by[next].is_none() && allowed(step, next) {
                    search.entered_by[next] = Some(step);
                    queue.push_back(next);
                }
            }
        }
        search
    }

    pub fn search(&self) -> Search {
        self.search_where(|_, _| true)
    }

    /// A shortest path to the pool.
    pub fn path(&self) -> Option<Vec<Move>> {
        self.search().path_to(self.pool?)
    }

    /// Whether the explorer can reach the edge of the grid.
    pub fn has_open_border(&self) -> bool {
        let on_edge =
            |at| Move::ALL.iter().any(|step| self.rock.offset(at, step.offset()).is_none());
        self.reachable().any(on_edge)
    }

    /// The start, and every cell that can be reached from it.
    pub fn reachable(&self) -> impl Iterator<Item = Position> {
        let search = self.search();
        self.rock.positions().filter(move |&at| at == self.start || search.reaches(at))
    }

    pub fn symbol(&self, at: Position) -> char {
        match at {
            _ if self.rock[at] => ROCK,
            _ if at == self.start => START,
            _ if Some(at) == self.pool => POOL,
            _ => OPEN,
        }
    }

    pub fn rows(&self) -> Vec<String> {
        self.rows_marked(&[])
    }

    /// The rows with a `*` on each open cell of the path.
    pub fn rows_marked(&self, path: &[Move]) -> Vec<String> {
        let mut symbols =
            Grid::from_fn(self.rock.height(), self.rock.width(), |at| self.symbol(at));
        let mut here = self.start;
        for &step in path {
            here = self.step(here, step).unwrap_or(here);
            if symbols[here] == OPEN {
                symbols[here] = '*';
            }
        }
        symbols.rows().map(|row| row.iter().collect()).collect()
    }

    /// The cave as a file holds it.
    pub fn to_file(&self) -> String {
        format!("{} {}\n{}", self.rock.height(), self.rock.width(), layout(&self.rows()))
    }
}

impl Search {
    pub fn reaches(&self, cell: Position) -> bool {
        self.entered_by[cell].is_some()
    }

    /// A shortest path from the start to another cell.
    pub fn path_to(&self, goal: Position) -> Option<Vec<Move>> {
        let mut moves = Vec::new();
        let mut here = goal;
        while let Some(step) = self.entered_by[here] {
            moves.push(step);
            here = self.entered_by.offset(here, step.opposite().offset())?;
        }
        moves.reverse();
        (!moves.is_empty()).then_some(moves)
    }
}

/// Each row followed by a line end.
pub fn layout(rows: &[String]) -> String {
    rows.iter().flat_map(|row| [row.as_str(), "\n"]).collect()
}
