//! A cave together with the facts about it that several checks need.

use super::engine::{Cave, Move};
use super::fixture::{EXAMPLE, Fixture};

#[derive(Debug)]
pub struct CaveInfo {
    pub cave: Cave,
    pub rows: Vec<String>,
    /// A shortest path to the pool.
    pub path: Option<Vec<Move>>,
    pub open_border: bool,
    pub is_example: bool,
    shortest_only: bool,
}

impl CaveInfo {
    pub fn new(cave: Cave, shortest_only: bool) -> CaveInfo {
        CaveInfo {
            rows: cave.rows(),
            path: cave.path(),
            open_border: cave.has_open_border(),
            is_example: cave.to_file() == EXAMPLE,
            shortest_only,
            cave,
        }
    }

    pub fn read(file: &[u8], shortest_only: bool) -> Option<CaveInfo> {
        Some(CaveInfo::new(Fixture::read(file).ok()?.cave, shortest_only))
    }

    /// Whether these moves are a right answer.
    pub fn accepts(&self, moves: &[Move]) -> bool {
        let is_short_enough = |path: &Vec<Move>| !self.shortest_only || moves.len() == path.len();
        self.path.as_ref().is_some_and(is_short_enough) && self.cave.is_path(moves)
    }

    pub fn cells(&self) -> usize {
        self.cave.rock.height() * self.cave.rock.width()
    }
}
