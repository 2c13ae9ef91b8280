//! A whole game. It displays in the form that programs are asked to print.

use std::fmt;

use super::board::{self, Board};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub steps: Vec<Step>,
    pub settled: Board,
    pub total: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub filled: Board,
    pub marked: Board,
    pub fallen: Board,
    pub points: i64,
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, step) in (1..).zip(&self.steps) {
            let boards = [&step.filled, &step.marked, &step.fallen].map(board::print);
            write!(f, "Step {number}\n{}Points: {}\n", boards.join("\n"), step.points)?;
        }
        write!(f, "Settled\n{}Total: {}\n", board::print(&self.settled), self.total)
    }
}
