//! A path as a student gives it, and the slips that keep a found path from being right.

use super::engine::Move;
use super::known::Known;

/// What a submission says the path is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Said {
    NoPath,
    /// `null` or its like, as it was written.
    Null(String),
    Path(Given),
    /// Several different paths at once.
    Guesses(String),
    /// Something in the path's place that is no path.
    Garbled(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Given {
    pub text: String,
    pub moves: Vec<Move>,
    /// Written with u, d, l and r, or in whole words.
    pub other_letters: bool,
    /// A returned value that holds more than the moves. In printed output that is free.
    pub padded: bool,
}

impl Given {
    pub fn has_capitals(&self) -> bool {
        self.text.chars().any(|c| c.is_ascii_uppercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    Reversed,
    NorthSouth,
    EastWest,
    FirstMissing,
    LastMissing,
    OtherLetters,
    Padded,
}

impl Slip {
    /// The slips that change which moves are given.
    pub const OF_MOVES: [Slip; 5] =
        [Slip::Reversed, Slip::NorthSouth, Slip::EastWest, Slip::FirstMissing, Slip::LastMissing];

    /// The moves that would be given for these if this slip were made.
    pub fn make(self, moves: &[Move]) -> Vec<Move> {
        let flipped = |vertical| {
            moves
                .iter()
                .map(|&m| if m.is_vertical() == vertical { m.opposite() } else { m })
                .collect()
        };
        match self {
            Slip::Reversed => moves.iter().rev().copied().collect(),
            Slip::NorthSouth => flipped(true),
            Slip::EastWest => flipped(false),
            Slip::FirstMissing => moves.iter().skip(1).copied().collect(),
            Slip::LastMissing => moves[..moves.len().saturating_sub(1)].to_vec(),
            Slip::OtherLetters | Slip::Padded => moves.to_vec(),
        }
    }

    /// Every path that this slip would turn into these moves.
    pub fn undo(self, moves: &[Move]) -> Vec<Vec<Move>> {
        match self {
            Slip::FirstMissing => Move::ALL.map(|first| [&[first], moves].concat()).into(),
            Slip::LastMissing => Move::ALL.map(|last| [moves, &[last]].concat()).into(),
            _ => vec![self.make(moves)],
        }
    }

    /// What is true of a path with this slip.
    pub fn remark(self) -> &'static str {
        match self {
            Slip::Reversed => "read backwards, your path is right",
            Slip::NorthSouth => "with n and s exchanged, your path is right",
            Slip::EastWest => "with e and w exchanged, your path is right",
            Slip::FirstMissing => "with one more move at its start, your path is right",
            Slip::LastMissing => "with one more move at its end, your path is right",
            Slip::OtherLetters => "written with n, e, s and w, your path is right",
            Slip::Padded => "with nothing but its letters, your path is right",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Right,
    /// Right once this one slip is undone.
    Slipped(Slip),
    Wrong,
}

pub fn standing(known: &Known, given: &Given) -> Standing {
    let of_form = if given.other_letters {
        Some(Slip::OtherLetters)
    } else {
        given.padded.then_some(Slip::Padded)
    };
    if known.accepts(&given.moves) {
        return of_form.map_or(Standing::Right, Standing::Slipped);
    }
    let mends = |slip: &Slip| slip.undo(&given.moves).iter().any(|moves| known.accepts(moves));
    match Slip::OF_MOVES.into_iter().find(mends) {
        Some(slip) if of_form.is_none() => Standing::Slipped(slip),
        _ => Standing::Wrong,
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
            let (after, step) = spelling
                .iter()
                .zip(Move::ALL)
                .find_map(|(name, step)| Some((rest.strip_prefix(name)?, step)))?;
            rest = after;
            moves.push(step);
        }
        Some(moves).filter(|moves| !moves.is_empty())
    };
    SPELLINGS.iter().enumerate().find_map(|(index, spelling)| Some((spelt(spelling)?, index > 0)))
}
