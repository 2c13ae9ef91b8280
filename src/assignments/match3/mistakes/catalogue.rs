//! Every known mistake, in each of its variants.

use crate::assignments::match3::Options;
use crate::assignments::match3::engine::{Axis, MIN_RUN, points};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// Finds runs one way only.
    Only(Axis),
    /// Takes three cells of a longer run, or cuts it into threes.
    Capped(Cap),
    CappedOneWay(Cap, Axis),
    /// Misses runs at the last rows or columns.
    Edges {
        across: Edge,
        down: Edge,
    },
    /// Removes equal neighbours that are in no run.
    Flood {
        spread: Spread,
        /// Whether the extra cells count towards the points.
        scored: bool,
    },
    /// Removes one group or run at a time.
    OneAtATime(Unit),
    /// Stops after the first step.
    NoCascade {
        refills: bool,
    },
    /// Scores an L or a T as separate runs.
    CrossingApart(Shared),
    /// Scores runs that only touch as one group.
    TouchingMerged {
        any_colour: bool,
    },
    /// Scores all of a step's cells together.
    AllOneGroup,
    /// Gives wrong points for some sizes of group, which the report names.
    Table {
        cells: usize,
        points: i64,
    },
    /// Gives one step's points as the total.
    TotalOfOneStep(WhichStep),
    /// Moves cells up, left or right.
    Falls(Direction),
    /// Sweeps each column only once.
    OnePass(Pass),
    /// Fills by rows, from the top or from the right.
    Refill(Order),
    Unnamed(UnnamedMistake),
}

/// Which three cells of a longer run are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cap {
    First,
    Last,
    /// Six cells are 3 + 3.
    InThrees,
    /// As `InThrees`, and a cell taken across is not looked at again.
    InUnusedThrees,
}

/// How the search for runs of one axis stops too early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub end: End,
    /// How many of the last rows are not searched across, or of the last columns down.
    pub lines_skipped: usize,
}

/// What becomes of a run that reaches the end of its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Kept,
    /// The last cell is never looked at.
    Clipped,
    /// The current run is forgotten when the line ends.
    Lost,
    /// No run may start at the last three cells.
    LostIfShort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    FromRuns,
    /// Three equal cells that touch are enough, in a line or not.
    AnyPatch,
    OneCellFromRuns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Group,
    Run,
    Patch,
}

/// Which of two crossing runs counts the cell that they share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shared {
    InBoth,
    Across,
    /// As `Across`, and what is left of the other run scores as three cells at least.
    AcrossAtLeastThree,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhichStep {
    First,
    Last,
    Best,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Left,
    Right,
}

/// How a column is swept just once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Everything above the lowest gap moves one place.
    FromBottom,
    /// The cell above each gap sinks through it, and leaves a gap behind.
    FromTop,
    /// Each cell that is just above a gap moves one place.
    AllAtOnce,
    /// Everything above the highest gap moves one place.
    HighestGap,
    /// The lowest cell that can move one place does, and no other.
    LowestCell,
}

/// How an order of filling differs from the right one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Order {
    pub by_rows: bool,
    pub from_top: bool,
    pub from_right: bool,
}

/// Bugs with no code that look like a known mistake on a few boards. While one of them fits the
/// evidence as well, the known mistake is not named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnnamedMistake {
    FindsNothing,
    MissesColour(u8),
    MissesFirstLines,
    ClipsFirstLines,
    MissesThrees,
    MissesLongRuns,
    DropsFirstCell,
    DropsLastCell,
    StopsLater,
    /// Every three cells in a line score, so a run of four scores twice.
    ScoresEachThree,
    /// Points that some table would explain, on too few boards to be sure.
    OtherScoring,
    RunningTotalAsPoints,
    NeverFalls,
}

pub const CORRECT_EDGE: Edge = Edge { end: End::Kept, lines_skipped: 0 };
pub const CAPS: [Cap; 4] = [Cap::First, Cap::Last, Cap::InThrees, Cap::InUnusedThrees];
pub const SPREADS: [Spread; 3] = [Spread::FromRuns, Spread::AnyPatch, Spread::OneCellFromRuns];
pub const UNITS: [Unit; 3] = [Unit::Group, Unit::Run, Unit::Patch];
pub const DIRECTIONS: [Direction; 3] = [Direction::Up, Direction::Left, Direction::Right];
pub const PASSES: [Pass; 5] =
    [Pass::FromBottom, Pass::FromTop, Pass::AllAtOnce, Pass::HighestGap, Pass::LowestCell];
pub const AXES: [Mistake; 2] = [Mistake::Only(Axis::Across), Mistake::Only(Axis::Down)];
pub const STEPS: [WhichStep; 3] = [WhichStep::First, WhichStep::Last, WhichStep::Best];
pub const GROUPINGS: [Mistake; 6] = [
    Mistake::CrossingApart(Shared::InBoth),
    Mistake::CrossingApart(Shared::Across),
    Mistake::CrossingApart(Shared::AcrossAtLeastThree),
    Mistake::TouchingMerged { any_colour: false },
    Mistake::TouchingMerged { any_colour: true },
    Mistake::AllOneGroup,
];

pub fn caps() -> Vec<Mistake> {
    let one_way = |cap| [Axis::Across, Axis::Down].map(|axis| Mistake::CappedOneWay(cap, axis));
    [&CAPS.map(Mistake::Capped)[..], &one_way(Cap::First), &one_way(Cap::InThrees)].concat()
}

/// Loops that skip up to this many lines: both alike, one alone, or both blind to the same side.
pub fn edges(most_lines_skipped: usize) -> Vec<Mistake> {
    let last_line = Edge { lines_skipped: 1, ..CORRECT_EDGE };
    let mut pairs = Vec::new();
    for end in [End::Kept, End::Clipped, End::Lost, End::LostIfShort] {
        for lines_skipped in usize::from(end == End::Kept)..=most_lines_skipped {
            let edge = Edge { end, lines_skipped };
            pairs.extend([(edge, edge), (edge, CORRECT_EDGE), (CORRECT_EDGE, edge)]);
            if lines_skipped == 0 {
                pairs.extend([(edge, last_line), (last_line, edge)]);
            }
        }
    }
    pairs.into_iter().map(|(across, down)| Mistake::Edges { across, down }).collect()
}

pub fn wrong_orders() -> impl Iterator<Item = Order> {
    (1..8).map(|bits| Order {
        by_rows: bits & 1 != 0,
        from_top: bits & 2 != 0,
        from_right: bits & 4 != 0,
    })
}

/// Every mistake that a spec's cases ought to catch, in each of its variants.
pub fn catalogue(options: &Options) -> Vec<Mistake> {
    // Random games seldom have a large group, or two runs of one colour side by side.
    let largest = if options.random { 5 } else { MIN_RUN + options.points.len() + 1 };
    let sizes = MIN_RUN..=largest.min(options.rows * options.columns);
    let mut all = AXES.to_vec();
    all.extend(caps());
    all.extend(edges(0));
    all.extend(SPREADS.map(|spread| Mistake::Flood { spread, scored: true }));
    all.extend(UNITS.map(Mistake::OneAtATime));
    all.extend(GROUPINGS);
    all.extend(sizes.map(|cells| Mistake::Table { cells, points: points(cells, options) + 5 }));
    all.extend(STEPS.map(Mistake::TotalOfOneStep));
    all.extend([true, false].map(|refills| Mistake::NoCascade { refills }));
    all.extend(DIRECTIONS.map(Mistake::Falls));
    all.extend(PASSES.map(Mistake::OnePass));
    if options.random {
        all.retain(|&mistake| mistake != Mistake::TouchingMerged { any_colour: false });
    } else {
        all.extend(wrong_orders().map(Mistake::Refill));
    }
    all
}
