//! The known mistakes: their codes, what is said of them, and the ways of making each.

use super::engine::Move;
use super::options::Options;
use super::path::PathError;
use super::searches::{self, ExtraMoves, Order};
use crate::model::Contract;
use crate::syntax::edits::{EditKind, Remedy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// Gives the moves in capitals.
    Uppercase,
    /// Writes u, d, l and r, or whole words.
    OtherLetters,
    /// Lists the moves last first, or walks from the pool to the start.
    Reversed,
    /// Has north and south the wrong way round.
    NorthSouthSwapped,
    /// Has east and west the wrong way round.
    EastWestSwapped,
    /// Leaves out the first or the last move.
    Short,
    /// Keeps moves that it backed out of.
    HasDeadEnds,
    /// Gives a partial path or `null`, or crashes, where there is no path.
    WhenUnsolvable,
    /// Never moves one way.
    DirectionNeverTried,
    /// Gives up at the first dead end.
    NoBacktracking,
    /// Goes back and forth for ever.
    NoVisitedMarks,
    /// Steps off, or wraps round, an open border.
    EdgeUnchecked,
    /// Works only on square caves.
    RowsColumnsSwapped,
    /// Solves one cave whatever it is given, or has a constructor that never opens its file.
    IgnoresFile,
    /// Makes a `Scanner` of the file's name, not of the file.
    ScansFileName,
    /// Leaves the last `\n` out of `toString()`.
    MissingFinalNewline,
    /// Changes its answer on a second `getPath()`.
    NotRepeatable,
    /// Lets one explorer disturb another.
    SharedState,
}

pub struct MistakeText {
    pub code: &'static str,
    pub message: &'static str,
    pub hint: &'static str,
}

impl Mistake {
    pub fn text(self) -> MistakeText {
        let (code, message, hint) = match self {
            Mistake::Uppercase => (
                "path-uppercase",
                "Your moves are in capitals",
                "look at the letters in the handout's example path.",
            ),
            Mistake::OtherLetters => (
                "path-other-letters",
                "Your moves are not written as n, e, s and w",
                "which one letter does the handout use for each move?",
            ),
            Mistake::Reversed => (
                "path-reversed",
                "Your moves are in reverse order",
                "when does your search record a move, going in or coming back?",
            ),
            Mistake::NorthSouthSwapped => (
                "north-south-swapped",
                "You write north for south, and south for north",
                "north is up the page. Does the row number grow or shrink on the way up?",
            ),
            Mistake::EastWestSwapped => (
                "east-west-swapped",
                "You write east for west, and west for east",
                "east is to the right. Does the column number grow or shrink that way?",
            ),
            Mistake::Short => (
                "path-short",
                "Your path leaves out a move at one end",
                "count the moves of the example by hand. Which one does your code never record?",
            ),
            Mistake::HasDeadEnds => (
                "path-has-dead-ends",
                "Your path keeps moves that you backed out of",
                "what happens to a recorded move when it turns out to lead nowhere?",
            ),
            Mistake::WhenUnsolvable => (
                "path-when-unsolvable",
                "Your path is not empty when there is no way to the pool",
                "follow your code to the point where the search gives up. What does the path hold then?",
            ),
            Mistake::DirectionNeverTried => (
                "direction-never-tried",
                "Your explorer never moves one way",
                "compare your four moves. Does each look at a different neighbour?",
            ),
            Mistake::NoBacktracking => (
                "no-backtracking",
                "Your explorer gives up at the first dead end",
                "when a passage leads nowhere, how could you return to the last fork?",
            ),
            Mistake::NoVisitedMarks => (
                "no-visited-marks",
                "Your explorer goes back and forth for ever",
                "what stops it from stepping onto a cell where it has already been?",
            ),
            Mistake::EdgeUnchecked => (
                "edge-unchecked",
                "Your explorer steps off the edge of an open cave",
                "the border need not be rock. Which neighbours does a cell in the first or last row have?",
            ),
            Mistake::RowsColumnsSwapped => (
                "rows-columns-swapped",
                "Your program mixes up the numbers of rows and columns",
                "it works on square caves. Which number comes first in the file, and where do you use each?",
            ),
            Mistake::IgnoresFile => (
                "ignores-file",
                "You explore the same cave whatever the file holds",
                "follow the file's name from where you receive it. Where do its rows end up?",
            ),
            Mistake::ScansFileName => (
                "scans-file-name",
                "Your Scanner reads the file's name, not the file",
                "a Scanner that is given a String reads that text itself. What must it be given to open a file?",
            ),
            Mistake::MissingFinalNewline => (
                "missing-final-newline",
                "toString() leaves out the last line end",
                "every row is followed by \\n. Does your code put it after rows, or between them?",
            ),
            Mistake::NotRepeatable => (
                "getpath-not-repeatable",
                "getPath() changes its answer when asked again",
                "does getPath() alter or use up anything while it builds its answer?",
            ),
            Mistake::SharedState => (
                "shared-state",
                "One explorer disturbs another",
                "which of your fields belong to the class rather than to one object?",
            ),
        };
        MistakeText { code, message, hint }
    }

    pub fn remedy(self) -> Remedy {
        use EditKind::*;
        let letters = |written: &[&str]| {
            let ways = written.iter().flat_map(|four| four.split(' ').zip(["n", "e", "s", "w"]));
            let replacements = ways.map(|(old, new)| (old.to_owned(), new.to_owned())).collect();
            Remedy { replacements, ..Remedy::by(&[Call]) }
        };
        Remedy::by(match self {
            Mistake::Uppercase => return letters(&["N E S W"]),
            Mistake::OtherLetters => {
                let words = ["north east south west", "up right down left"];
                return letters(&["u r d l", "U R D L", "^ > v <", words[0], words[1]]);
            }
            Mistake::NorthSouthSwapped => return letters(&["s e n w"]),
            Mistake::EastWestSwapped => return letters(&["n w s e"]),
            Mistake::Reversed => &[Operator, Order, Expression, Call, Direction],
            Mistake::Short => &[Bound, Expression, Order, Nesting],
            Mistake::HasDeadEnds => &[MissingStatement, Nesting, Order],
            Mistake::WhenUnsolvable | Mistake::NoBacktracking => &[Return, Branch],
            Mistake::DirectionNeverTried => &[Constant, Comparison, Operator],
            Mistake::NoVisitedMarks => &[Operator, Order, Nesting],
            Mistake::EdgeUnchecked => &[SpecialCase, Comparison],
            Mistake::RowsColumnsSwapped => &[Variable],
            Mistake::IgnoresFile => return Remedy { needs_new_code: true, ..Remedy::default() },
            Mistake::ScansFileName => &[],
            Mistake::MissingFinalNewline => &[Call, Nesting],
            Mistake::NotRepeatable => &[ExtraStatement],
            Mistake::SharedState => &[Type],
        })
    }

    pub fn of_path_error(error: PathError) -> Mistake {
        match error {
            PathError::Reversed => Mistake::Reversed,
            PathError::NorthSouth => Mistake::NorthSouthSwapped,
            PathError::EastWest => Mistake::EastWestSwapped,
            PathError::FirstMissing | PathError::LastMissing => Mistake::Short,
            PathError::OtherLetters | PathError::Padded => Mistake::OtherLetters,
        }
    }
}

/// One way of making a mistake, exact enough to simulate.
#[derive(Clone, Copy)]
pub enum MistakeVariant {
    Plain(Mistake),
    PathError(PathError),
    DeadEnds(Order, ExtraMoves),
    Never(Move),
    GivesUp(Order),
    Unmarked(Order),
    OffEdge(Move),
    /// Goes wrong only on caves that are wider than tall, or only on the others.
    Squared {
        wide: bool,
    },
}

impl MistakeVariant {
    pub fn all(options: &Options, contract: Contract) -> Vec<MistakeVariant> {
        let mut ways: Vec<MistakeVariant> =
            [Mistake::Uppercase, Mistake::WhenUnsolvable, Mistake::IgnoresFile]
                .map(MistakeVariant::Plain)
                .into();
        ways.extend(
            PathError::OF_MOVES
                .into_iter()
                .chain([PathError::OtherLetters])
                .map(MistakeVariant::PathError),
        );
        ways.extend(
            Move::ALL
                .into_iter()
                .flat_map(|step| [MistakeVariant::Never(step), MistakeVariant::OffEdge(step)]),
        );
        ways.extend([true, false].map(|wide| MistakeVariant::Squared { wide }));
        ways.extend(searches::orders().map(MistakeVariant::Unmarked));
        if !options.corridor {
            ways.extend(searches::orders().map(MistakeVariant::GivesUp));
            ways.extend(
                searches::orders()
                    .map(|order| MistakeVariant::DeadEnds(order, ExtraMoves::MovesIn)),
            );
            ways.push(MistakeVariant::DeadEnds(Move::ALL, ExtraMoves::MovesInAndOut));
        }
        if contract == Contract::Class {
            ways.extend(
                [Mistake::MissingFinalNewline, Mistake::NotRepeatable, Mistake::SharedState]
                    .map(MistakeVariant::Plain),
            );
        }
        ways
    }

    pub fn mistake(self) -> Mistake {
        match self {
            MistakeVariant::Plain(mistake) => mistake,
            MistakeVariant::PathError(error) => Mistake::of_path_error(error),
            MistakeVariant::DeadEnds(..) => Mistake::HasDeadEnds,
            MistakeVariant::Never(_) => Mistake::DirectionNeverTried,
            MistakeVariant::GivesUp(_) => Mistake::NoBacktracking,
            MistakeVariant::Unmarked(_) => Mistake::NoVisitedMarks,
            MistakeVariant::OffEdge(_) => Mistake::EdgeUnchecked,
            MistakeVariant::Squared { .. } => Mistake::RowsColumnsSwapped,
        }
    }

    pub fn variant(self) -> String {
        match self {
            MistakeVariant::PathError(PathError::FirstMissing) => "first move".to_owned(),
            MistakeVariant::PathError(PathError::LastMissing) => "last move".to_owned(),
            MistakeVariant::DeadEnds(_, ExtraMoves::MovesInAndOut) => {
                "with the moves back".to_owned()
            }
            MistakeVariant::DeadEnds(order, _)
            | MistakeVariant::GivesUp(order)
            | MistakeVariant::Unmarked(order) => {
                format!("trying {}", super::engine::to_letters(&order))
            }
            MistakeVariant::Never(step) | MistakeVariant::OffEdge(step) => step.name().to_owned(),
            MistakeVariant::Squared { wide } => {
                if wide { "wide caves" } else { "tall caves" }.to_owned()
            }
            MistakeVariant::Plain(_) | MistakeVariant::PathError(_) => String::new(),
        }
    }
}
