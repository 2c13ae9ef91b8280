//! A path as a student gives it, and the errors in writing down a path that was found.

use super::engine::Move;
use super::info::CaveInfo;

/// What a submission says the path is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathAnswer {
    NoPath,
    /// `null` or its like, as it was written.
    Null(String),
    Path(GivenPath),
    /// Several different paths at once.
    Guesses(String),
    /// Something in the path's place that is no path.
    Garbled(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GivenPath {
    pub text: String,
    pub moves: Vec<Move>,
    /// Written with u, d, l and r, or in whole words.
    pub other_letters: bool,
    /// A returned value that holds more than the moves. In printed output that is free.
    pub padded: bool,
}

impl GivenPath {
    pub fn has_capitals(&self) -> bool {
        self.text.chars().any(|c| c.is_ascii_uppercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathError {
    Reversed,
    NorthSouth,
    EastWest,
    FirstMissing,
    LastMissing,
    OtherLetters,
    Padded,
}

impl PathError {
    /// The errors that change which moves are given.
    pub const OF_MOVES: [PathError; 5] = [
        PathError::Reversed,
        PathError::NorthSouth,
        PathError::EastWest,
        PathError::FirstMissing,
        PathError::LastMissing,
    ];

    /// The moves that would be given for these if this error were made.
    pub fn make(self, moves: &[Move]) -> Vec<Move> {
        let flipped = |vertical| {
            moves
                .iter()
                .map(|&m| if m.is_vertical() == vertical { m.opposite() } else { m })
                .collect()
        };
        match self {
            PathError::Reversed => moves.iter().rev().copied().collect(),
            PathError::NorthSouth => flipped(true),
            PathError::EastWest => flipped(false),
            PathError::FirstMissing => moves.iter().skip(1).copied().collect(),
            PathError::LastMissing => moves[..moves.len().saturating_sub(1)].to_vec(),
            PathError::OtherLetters | PathError::Padded => moves.to_vec(),
        }
    }

    /// Every path that this error would turn into these moves.
    pub fn undo(self, moves: &[Move]) -> Vec<Vec<Move>> {
        match self {
            PathError::FirstMissing => Move::ALL.map(|first| [&[first], moves].concat()).into(),
            PathError::LastMissing => Move::ALL.map(|last| [moves, &[last]].concat()).into(),
            _ => vec![self.make(moves)],
        }
    }

    /// What is true of a path with this error.
    pub fn remark(self) -> &'static str {
        match self {
            PathError::Reversed => "read backwards, your path is right",
            PathError::NorthSouth => "with n and s exchanged, your path is right",
            PathError::EastWest => "with e and w exchanged, your path is right",
            PathError::FirstMissing => "with one more move at its start, your path is right",
            PathError::LastMissing => "with one more move at its end, your path is right",
            PathError::OtherLetters => "written with n, e, s and w, your path is right",
            PathError::Padded => "with nothing but its letters, your path is right",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathVerdict {
    Right,
    /// Right once this one error is undone.
    Nearly(PathError),
    Wrong,
}

pub fn path_verdict(info: &CaveInfo, given: &GivenPath) -> PathVerdict {
    let of_form = if given.other_letters {
        Some(PathError::OtherLetters)
    } else {
        given.padded.then_some(PathError::Padded)
    };
    if info.accepts(&given.moves) {
        return of_form.map_or(PathVerdict::Right, PathVerdict::Nearly);
    }
    let corrects =
        |error: &PathError| error.undo(&given.moves).iter().any(|moves| info.accepts(moves));
    match PathError::OF_MOVES.into_iter().find(corrects) {
        Some(error) if of_form.is_none() => PathVerdict::Nearly(error),
        _ => PathVerdict::Wrong,
    }
}

/// The moves that one word spells, and whether it spells them with other letters than n, e, s, w.
pub fn moves_of(word: &str) -> Option<(Vec<Move>, bool)> {
    const SPELLINGS: [[&str; 4]; 4] = [
        ["n", "e", "s", "w"],
        ["u", "r", "d", "l"],
        ["north", "east", "south", "west"],
        ["up", "right", "down", "left"],
    ];
    let word = word.to_ascii_lowercase();
    let spelt = |spelling: &[&str; 4]| {
        let (mut rest, mut moves) = (word.as_str(), Vec::new());
        while !rest.is_empty() {
            // No two names of a spelling begin alike.
            let begins_rest = |(name, _): &(&&str, Move)| name.as_bytes()[0] == rest.as_bytes()[0];
            let (name, step) = spelling.iter().zip(Move::ALL).find(begins_rest)?;
            rest = rest.strip_prefix(name)?;
            moves.push(step);
        }
        Some(moves).filter(|moves| !moves.is_empty())
    };
    SPELLINGS.iter().enumerate().find_map(|(index, spelling)| Some((spelt(spelling)?, index > 0)))
}
