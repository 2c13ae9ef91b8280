//! The edits that are likeliest to mend each mistake.

use super::catalogue::Mistake;
use crate::assignments::match3::Options;
use crate::assignments::match3::engine::points;
use crate::syntax::edits::EditKind::*;
use crate::syntax::edits::Remedy;

/// `variants` all have one code.
pub fn remedy(variants: &[Mistake], options: &Options) -> Remedy {
    let entry = |variant: &Mistake| match *variant {
        Mistake::Table { cells, points: given } => {
            Some((given.to_string(), points(cells, options).to_string()))
        }
        _ => None,
    };
    let kinds: &[_] = match variants.first() {
        Some(Mistake::Only(_)) => &[Variable],
        Some(Mistake::Capped(_) | Mistake::CappedOneWay(..)) => &[ExtraStatement, Condition],
        Some(Mistake::Edges { .. }) => &[Comparison, Constant, Bound, MissingStatement],
        Some(Mistake::OneAtATime(_)) => &[Call, ExtraStatement, Nesting],
        Some(Mistake::NoCascade { .. }) => &[Branch, ExtraStatement],
        Some(Mistake::TotalOfOneStep(_)) => &[Operator, Nesting],
        Some(Mistake::Falls(_) | Mistake::OnePass(_)) => &[Operator, Direction, Branch],
        Some(Mistake::Refill(_)) => &[Direction],
        _ => &[],
    };
    // The others show in the points or in a later step, and have their cause in the groups or the loop.
    let is_where_it_shows = variants.iter().all(|variant| {
        use Mistake::*;
        matches!(
            variant,
            Only(_)
                | Capped(_)
                | CappedOneWay(..)
                | Edges { .. }
                | Flood { .. }
                | AllOneGroup
                | Table { .. }
                | Falls(_)
                | OnePass(_)
                | Refill(_)
        )
    });
    Remedy {
        kinds,
        replacements: variants.iter().filter_map(entry).collect(),
        is_where_it_shows,
        needs_new_code: false,
    }
}
