//! Telling a search without visited marks from other programs that never end.

use super::reach::{Cases, Reach, Seen, is_runaway};
use crate::model::Cause;
use crate::assignments::cave::engine::Cave;
use crate::assignments::cave::searches::{self, Avoids, Ending, Walker, solvable_without};

/// No search that ends could run out of time or stack among so few cells.
const FEW_CELLS: usize = 30;
/// A breadth-first search without marks gets at least this far in time.
const NEAR_POOL: usize = 8;

pub fn is_unmarked(cases: &Cases<'_, '_>) -> bool {
    let (failed, ended): (Cases<'_, '_>, Cases<'_, '_>) =
        cases.iter().partition(|seen| seen.reach == Reach::Failed);
    if failed.len() < 2 {
        return false;
    }
    if !ended.iter().any(|seen| seen.reach.found()) {
        return overflows_at_first_step(&failed, &ended);
    }
    let all_ran_away = failed.iter().all(|seen| seen.cause().is_some_and(is_runaway));
    walks_in_a_fixed_order(cases)
        || (all_ran_away
            && (circles(&failed)
                || spreads(&failed, &ended)
                || is_lost_in_corridors(cases, &failed)))
}

/// Any failure will do here: a path that grows for ever may overrun its array before any limit.
fn walks_in_a_fixed_order(cases: &Cases<'_, '_>) -> bool {
    let solvable = || cases.iter().filter(|seen| seen.known().path.is_some());
    let walks_like = |walker: Walker<'_>| {
        solvable().all(|seen| {
            (walker.walk(&seen.known().cave) == Ending::Endless) == (seen.reach == Reach::Failed)
        })
    };
    let kinds = [false, true]
        .map(|sees_pool| [Avoids::Nothing, Avoids::Start].map(|avoids| (sees_pool, avoids)));
    let fits = |order: searches::Order| {
        kinds
            .as_flattened()
            .iter()
            .any(|&(sees_pool, avoids)| walks_like(Walker { order: &order, sees_pool, avoids }))
    };
    solvable().filter(|seen| seen.reach == Reach::Failed).count() > 1
        && searches::orders().any(fits)
}

/// A recursion that goes on after the pool is found ends only where it cannot move at all.
fn overflows_at_first_step(failed: &Cases<'_, '_>, ended: &Cases<'_, '_>) -> bool {
    failed.iter().all(|seen| seen.cause() == Some(Cause::StackOverflow))
        && ended.iter().any(|seen| cells(seen) == 1)
        && ended.iter().all(|seen| {
            cells(seen) <= 2 || seen.known().path.as_ref().is_some_and(|path| path.len() <= 2)
        })
}

/// It remembers only the last cell, and so goes round a loop.
fn circles(failed: &Cases<'_, '_>) -> bool {
    failed.iter().all(|seen| has_loop(&seen.known().cave))
        && failed.iter().any(|seen| cells(seen) <= FEW_CELLS)
}

/// A breadth-first search finds a near pool, and never gives up.
fn spreads(failed: &Cases<'_, '_>, ended: &Cases<'_, '_>) -> bool {
    let length = |seen: &&Seen<'_>| seen.known().path.as_ref().map(Vec::len);
    let Some(nearest_lost) = failed.iter().filter_map(length).min() else { return false };
    nearest_lost > NEAR_POOL
        && failed.iter().any(|seen| length(seen).is_none())
        && ended
            .iter()
            .all(|seen| length(seen).map_or(cells(seen) <= 2, |length| length < 3 * nearest_lost))
}

/// In a small square walled corridor there is no fork, edge or size to blame, so only a direction
/// that is never tried could keep a marking search from the pool.
fn is_lost_in_corridors(cases: &Cases<'_, '_>, failed: &Cases<'_, '_>) -> bool {
    let is_plain = |seen: &&&Seen<'_>| {
        let (known, cave) = (seen.known(), &seen.known().cave);
        let is_whole_cave = known.path.as_ref().is_some_and(|path| path.len() + 1 == cells(seen));
        is_whole_cave
            && cells(seen) <= FEW_CELLS
            && !known.open_border
            && cave.rock.height() == cave.rock.width()
    };
    let plain: Cases<'_, '_> = cases.iter().filter(is_plain).copied().collect();
    let explains = |never: Vec<_>| {
        plain.iter().all(|seen| solvable_without(&seen.known().cave, &never) == seen.reach.found())
    };
    // A limit on a path's length or a cave's size loses only the larger ones.
    let smallest_lost = failed.iter().filter(is_plain).map(|seen| cells(seen)).min();
    let solves_larger =
        plain.iter().any(|seen| seen.reach.found() && smallest_lost <= Some(cells(seen)));
    let lost = failed.iter().filter(is_plain).count();
    lost > 1 && (solves_larger || 2 * lost > plain.len()) && !searches::bans().any(explains)
}

fn cells(seen: &Seen<'_>) -> usize {
    seen.known().cave.reachable().count()
}

/// Without a loop, there is one passage fewer than there are cells.
fn has_loop(cave: &Cave) -> bool {
    cave.reachable().map(|at| cave.exits(at).count()).sum::<usize>() >= 2 * cave.reachable().count()
}
