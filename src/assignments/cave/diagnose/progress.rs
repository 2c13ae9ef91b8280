//! How far a search got, once errors in writing the path are undone.

use crate::assignments::cave::answer::Answer;
use crate::assignments::cave::engine::{End, Move};
use crate::assignments::cave::info::CaveInfo;
use crate::assignments::cave::path::{PathAnswer, PathError};
use crate::assignments::cave::searches;
use crate::model::Cause;

/// One answer, and how far its search got.
pub struct Observation<'a> {
    /// The attempt's index.
    pub index: usize,
    pub answer: &'a Answer,
    pub is_built_in: bool,
    pub progress: SearchResult,
}

pub type Observations<'s, 'a> = Vec<&'s Observation<'a>>;

impl Observation<'_> {
    pub fn info(&self) -> &CaveInfo {
        &self.answer.info
    }

    pub fn cause(&self) -> Option<Cause> {
        Some(self.answer.failure.as_ref()?.cause)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SearchResult {
    Found,
    /// It found the pool, and kept its wrong turns in the path.
    DeadEnds,
    /// It gave no path, or these valid moves that stop short.
    GaveUp(Vec<Move>),
    /// A crash or a limit.
    Failed,
    SteppedOff,
    /// Anything else.
    Other,
}

impl SearchResult {
    pub fn found(&self) -> bool {
        matches!(self, SearchResult::Found | SearchResult::DeadEnds)
    }
}

/// Every path that these errors together would turn into the moves.
pub fn undone(moves: &[Move], errors: &[PathError]) -> Vec<Vec<Move>> {
    errors.iter().fold(vec![moves.to_vec()], |paths, error| {
        paths.iter().flat_map(|path| error.undo(path)).collect()
    })
}

pub fn progress(answer: &Answer, errors: &[PathError], has_forks: bool) -> SearchResult {
    let cave = &answer.info.cave;
    let paths = answer.given().map_or_else(Vec::new, |given| undone(&given.moves, errors));
    let ending = |wanted: fn(End) -> bool| paths.iter().find(|path| wanted(cave.walk(path).end));
    let lost_only_move = || {
        errors
            .iter()
            .any(|error| answer.info.path.as_ref().is_some_and(|path| error.make(path).is_empty()))
    };
    if ending(|end| end == End::AtPool).is_some() {
        SearchResult::Found
    } else if answer.failure.is_some() {
        SearchResult::Failed
    } else if matches!(answer.path, Ok(PathAnswer::NoPath | PathAnswer::Null(_))) {
        if lost_only_move() { SearchResult::Found } else { SearchResult::GaveUp(Vec::new()) }
    } else if has_forks
        && answer.info.path.is_some()
        && paths.iter().any(|path| searches::has_dead_ends(cave, path))
    {
        SearchResult::DeadEnds
    } else if let Some(partial) = ending(|end| end == End::Elsewhere) {
        SearchResult::GaveUp(partial.clone())
    } else if paths.len() == 1 && ending(|end| matches!(end, End::OffGrid(_))).is_some() {
        SearchResult::SteppedOff
    } else {
        SearchResult::Other
    }
}

/// How a search that never ends is stopped.
pub fn is_nontermination(cause: Cause) -> bool {
    matches!(
        cause,
        Cause::StackOverflow | Cause::CpuTime | Cause::WallTime | Cause::Memory | Cause::Output
    )
}
