//! A game as a program printed it.

use std::ops::Range;

use super::numbers::PrintedNumber;
use crate::assignments::match3::board::Board;

/// One game as a program told it.
#[derive(Debug)]
pub struct Transcript {
    pub steps: Vec<PrintedStep>,
    pub end: Result<Ending, ParseError>,
}

#[derive(Debug)]
pub struct PrintedStep {
    pub filled: Board,
    pub marked: Board,
    /// `None` where reading stopped.
    pub fallen: Option<Board>,
    pub points: PrintedNumber,
    /// The points that its own marks are worth.
    pub due: i64,
    /// The bytes of the output in which its points should be.
    pub after: Range<usize>,
}

#[derive(Debug)]
pub struct Ending {
    pub settled: Board,
    pub total: PrintedNumber,
    pub after: Range<usize>,
}

/// Where reading stopped.
#[derive(Debug)]
pub struct ParseError {
    /// What should have come next.
    pub expected: String,
    /// What came instead.
    pub found: String,
    /// Counted from 1.
    pub line: usize,
}

impl Transcript {
    pub fn first_board(&self) -> Option<&Board> {
        self.steps.first().map(|step| &step.filled).or(self.settled())
    }

    pub fn settled(&self) -> Option<&Board> {
        self.end.as_ref().ok().map(|ending| &ending.settled)
    }

    /// The sum of the step points as printed. Where they are missing, what was due stands in.
    pub fn sum(&self) -> i64 {
        let points = self.steps.iter().map(|step| step.points.number().unwrap_or(step.due));
        points.fold(0, i64::saturating_add)
    }
}
