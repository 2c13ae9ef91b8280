//! The code, headline and hint of each mistake.

use std::collections::BTreeSet;

use super::catalogue::{
    Cap, Direction, Edge, End, Mistake, Order, Pass, Shared, Spread, Unit, WhichStep,
};
use crate::assignments::match3::engine::Axis;
use crate::text::list;

/// A headline names no more sizes of group than this.
const MAX_SIZES_NAMED: usize = 5;

impl Mistake {
    pub fn code(&self) -> Option<&'static str> {
        Some(match self {
            Mistake::Only(Axis::Across) => "rows-only",
            Mistake::Only(Axis::Down) => "columns-only",
            Mistake::Capped(_) | Mistake::CappedOneWay(..) => "runs-capped-at-three",
            Mistake::Edges { .. } => "edge-runs-missed",
            Mistake::Flood { .. } => "flood-fill",
            Mistake::OneAtATime(_) => "one-group-per-step",
            Mistake::NoCascade { .. } => "no-cascade",
            Mistake::CrossingApart(_) => "crossing-runs-apart",
            Mistake::TouchingMerged { .. } => "touching-runs-merged",
            Mistake::AllOneGroup => "scored-as-one-group",
            Mistake::Table { .. } => "score-table",
            Mistake::TotalOfOneStep(_) => "total-not-summed",
            Mistake::Falls(_) => "falls-wrong-way",
            Mistake::OnePass(_) => "falls-one-cell",
            Mistake::Refill(_) => "refill-order",
            Mistake::Unnamed(_) => return None,
        })
    }

    /// What sets it apart from the other mistakes with its code.
    pub fn variant(&self) -> String {
        let words = match *self {
            Mistake::Edges { across, down } => {
                return format!("across {}, down {}", edge_words(across), edge_words(down));
            }
            Mistake::CappedOneWay(cap, axis) => {
                return format!("{}, {axis} only", Mistake::Capped(cap).variant());
            }
            Mistake::Table { cells, .. } => return format!("{cells} cells"),
            Mistake::Refill(order) => return order_words(order).join(", "),
            Mistake::Capped(Cap::First) => "first three",
            Mistake::Capped(Cap::Last) => "last three",
            Mistake::Capped(Cap::InThrees) => "3 + 3",
            Mistake::Capped(Cap::InUnusedThrees) => "3 + 3, no cell twice",
            Mistake::Flood { spread: Spread::FromRuns, .. } => "from runs",
            Mistake::Flood { spread: Spread::AnyPatch, .. } => "any patch",
            Mistake::Flood { spread: Spread::OneCellFromRuns, .. } => "one cell from runs",
            Mistake::OneAtATime(Unit::Group) => "group",
            Mistake::OneAtATime(Unit::Run) => "run",
            Mistake::OneAtATime(Unit::Patch) => "touching runs",
            Mistake::NoCascade { refills: true } => "with a last refill",
            Mistake::NoCascade { refills: false } => "without a last refill",
            Mistake::TouchingMerged { any_colour: false } => "same colour",
            Mistake::TouchingMerged { any_colour: true } => "any colour",
            Mistake::CrossingApart(Shared::InBoth) => "shared cell in both",
            Mistake::CrossingApart(Shared::Across) => "shared cell in one",
            Mistake::CrossingApart(Shared::AcrossAtLeastThree) => {
                "shared cell in one, three at least"
            }
            Mistake::TotalOfOneStep(WhichStep::First) => "first",
            Mistake::TotalOfOneStep(WhichStep::Last) => "last",
            Mistake::TotalOfOneStep(WhichStep::Best) => "best",
            Mistake::Falls(Direction::Up) => "up",
            Mistake::Falls(Direction::Left) => "left",
            Mistake::Falls(Direction::Right) => "right",
            Mistake::OnePass(Pass::FromBottom) => "one pass from the bottom",
            Mistake::OnePass(Pass::FromTop) => "one pass from the top",
            Mistake::OnePass(Pass::AllAtOnce) => "all at once",
            Mistake::OnePass(Pass::LowestCell) => "lowest cell",
            Mistake::OnePass(Pass::HighestGap) => "highest gap",
            Mistake::Only(_) | Mistake::AllOneGroup | Mistake::Unnamed(_) => "",
        };
        words.to_owned()
    }
}

fn edge_words(Edge { end, lines_skipped }: Edge) -> &'static str {
    match end {
        End::Kept if lines_skipped == 0 => "right",
        End::Kept => "skips the last line",
        End::Clipped => "skips the last cell",
        End::Lost => "loses the last run",
        End::LostIfShort => "loses a last three",
    }
}

fn order_words(Order { by_rows, from_top, from_right }: Order) -> Vec<&'static str> {
    let words = [(by_rows, "by rows"), (from_top, "from the top"), (from_right, "from the right")];
    words.into_iter().filter_map(|(applies, words)| applies.then_some(words)).collect()
}

/// What the program seems to do. It says only what all these variants of one code have in common.
pub fn headline(variants: &[Mistake]) -> String {
    let Some(first) = variants.first() else { return String::new() };
    let agreed = variants.iter().all(|variant| variant == first).then(|| first.variant());
    let sentence = match (first, agreed) {
        (Mistake::Table { .. }, _) => return table_headline(variants),
        (Mistake::Refill(_), _) => return refill_headline(variants),
        (Mistake::Falls(_), Some(way)) => return format!("Your cells move {way} instead of down"),
        (Mistake::TotalOfOneStep(_), step) => {
            let step = step.map_or("one".to_owned(), |step| format!("the {step}"));
            return format!("Your total is only {step} step's points");
        }
        (Mistake::Only(Axis::Across), _) => "You find runs across, but never down",
        (Mistake::Only(Axis::Down), _) => "You find runs down, but never across",
        (Mistake::Capped(_) | Mistake::CappedOneWay(..), _) => {
            "You take only three cells of a longer run"
        }
        (Mistake::Edges { .. }, _) => "You miss runs that reach the last rows or columns",
        (Mistake::Flood { .. }, _) => "You remove equal neighbours that are in no run",
        (Mistake::OneAtATime(_), _) => "You remove only one group in each step",
        (Mistake::NoCascade { .. }, _) => "You stop after the first step",
        (Mistake::CrossingApart(_), _) => "You score runs that share a cell as separate groups",
        (Mistake::TouchingMerged { .. }, _) => "You score runs that only touch as one group",
        (Mistake::AllOneGroup, _) => "You score all of a step's cells as one group",
        (Mistake::Falls(_), None) => "Your cells do not fall straight down",
        (Mistake::OnePass(Pass::FromTop), Some(_)) => "Only one cell falls into each gap",
        (Mistake::OnePass(_), _) => "Your cells drop by one place only",
        (Mistake::Unnamed(_), _) => "",
    };
    sentence.to_owned()
}

fn table_headline(variants: &[Mistake]) -> String {
    let size = |variant: &Mistake| match *variant {
        Mistake::Table { cells, .. } => Some(cells),
        _ => None,
    };
    let sizes: BTreeSet<usize> = variants.iter().filter_map(size).collect();
    let mut named: Vec<String> = sizes.iter().take(MAX_SIZES_NAMED).map(usize::to_string).collect();
    if sizes.len() > MAX_SIZES_NAMED {
        named.push("more".to_owned());
    }
    format!("You give the wrong points for a group of {} cells", list(named, "or"))
}

fn refill_headline(variants: &[Mistake]) -> String {
    let mut orders = variants.iter().filter_map(|variant| match *variant {
        Mistake::Refill(order) => Some(order_words(order)),
        _ => None,
    });
    let mut common = orders.next().unwrap_or_default();
    orders.for_each(|words| common.retain(|word| words.contains(word)));
    if common.is_empty() {
        common.push("in the wrong order");
    }
    format!("You fill the empty cells {}", list(common, "and"))
}

pub fn hint(mistake: &Mistake) -> &'static str {
    match mistake {
        Mistake::Only(_) => "which directions does your search for runs look in?",
        Mistake::Capped(_) | Mistake::CappedOneWay(..) => {
            "once you have three in a line, what about the cell after them?"
        }
        Mistake::Edges { .. } => {
            "follow your loops on a run that ends in the bottom right corner. Where do they stop?"
        }
        Mistake::Flood { .. } => "is every cell that you remove one of three in a straight line?",
        Mistake::OneAtATime(_) => "what does your search do after its first find?",
        Mistake::NoCascade { .. } => "what can falling and filling do to a board that had settled?",
        Mistake::CrossingApart(_) => {
            "in an L or a T, how many groups does the shared cell belong to?"
        }
        Mistake::TouchingMerged { .. } => "two runs lie side by side. Do they share a cell?",
        Mistake::AllOneGroup => "when a step has two groups, how often do you look up the table?",
        Mistake::Table { .. } => "compare your table with the handout's, one size at a time.",
        Mistake::TotalOfOneStep(_) => "what happens to your total when a second step is scored?",
        Mistake::Falls(_) => "which index is the row, and is row 0 the top or the bottom?",
        Mistake::OnePass(_) => "try a column with three gaps in it. Is one sweep enough?",
        Mistake::Refill(_) => "which empty cell should get the first colour, and which the second?",
        Mistake::Unnamed(_) => "",
    }
}
