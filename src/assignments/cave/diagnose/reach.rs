//! How far a search got, once slips in writing the path are set aside.

use crate::model::Cause;
use crate::assignments::cave::answer::Answer;
use crate::assignments::cave::engine::{End, Move};
use crate::assignments::cave::known::Known;
use crate::assignments::cave::path::{Said, Slip};
use crate::assignments::cave::searches;

/// One answer, and what is made of it.
pub struct Seen<'a> {
    /// The attempt's index.
    pub index: usize,
    pub answer: &'a Answer,
    pub is_built_in: bool,
    pub reach: Reach,
}

pub type Cases<'s, 'a> = Vec<&'s Seen<'a>>;

impl Seen<'_> {
    pub fn known(&self) -> &Known {
        &self.answer.known
    }

    pub fn cause(&self) -> Option<Cause> {
        Some(self.answer.failure.as_ref()?.cause)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reach {
    Found,
    /// It found the pool, and kept its wrong turns in the path.
    DeadEnds,
    /// It gave no path, or these sound moves that stop short.
    GaveUp(Vec<Move>),
    /// A crash or a limit.
    Failed,
    SteppedOff,
    /// Anything else.
    Strayed,
}

impl Reach {
    pub fn found(&self) -> bool {
        matches!(self, Reach::Found | Reach::DeadEnds)
    }
}

/// Every path that these slips together would turn into the moves.
pub fn undone(moves: &[Move], slips: &[Slip]) -> Vec<Vec<Move>> {
    slips.iter().fold(vec![moves.to_vec()], |paths, slip| {
        paths.iter().flat_map(|path| slip.undo(path)).collect()
    })
}

pub fn reach(answer: &Answer, slips: &[Slip], has_forks: bool) -> Reach {
    let cave = &answer.known.cave;
    let paths = answer.given().map_or_else(Vec::new, |given| undone(&given.moves, slips));
    let ending = |wanted: fn(End) -> bool| paths.iter().find(|path| wanted(cave.walk(path).end));
    let lost_only_move = || {
        slips
            .iter()
            .any(|slip| answer.known.path.as_ref().is_some_and(|path| slip.make(path).is_empty()))
    };
    if ending(|end| end == End::AtPool).is_some() {
        Reach::Found
    } else if answer.failure.is_some() {
        Reach::Failed
    } else if matches!(answer.path, Ok(Said::NoPath | Said::Null(_))) {
        if lost_only_move() { Reach::Found } else { Reach::GaveUp(Vec::new()) }
    } else if has_forks
        && answer.known.path.is_some()
        && paths.iter().any(|path| searches::has_dead_ends(cave, path))
    {
        Reach::DeadEnds
    } else if let Some(partial) = ending(|end| end == End::Elsewhere) {
        Reach::GaveUp(partial.clone())
    } else if paths.len() == 1 && ending(|end| matches!(end, End::OffGrid(_))).is_some() {
        Reach::SteppedOff
    } else {
        Reach::Strayed
    }
}

/// How a search that never ends is stopped.
pub fn is_runaway(cause: Cause) -> bool {
    matches!(
        cause,
        Cause::StackOverflow | Cause::CpuTime | Cause::WallTime | Cause::Memory | Cause::Output
    )
}
