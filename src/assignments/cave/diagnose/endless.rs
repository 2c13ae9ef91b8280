//! Telling a search without visited marks from other programs that never end.

use super::progress::{Observation, Observations, SearchResult, is_nontermination};
use crate::assignments::cave::engine::Cave;
use crate::assignments::cave::searches::{
    self, Avoids, GreedyWalker, WalkResult, solvable_without,
};
use crate::model::Cause;

/// No search that ends could run out of time or stack among so few cells.
const FEW_CELLS: usize = 30;
/// A breadth-first search without marks gets at least this far in time.
const NEAR_POOL: usize = 8;

pub fn is_unmarked(cases: &Observations<'_, '_>) -> bool {
    let (failed, ended): (Observations<'_, '_>, Observations<'_, '_>) =
        cases.iter().partition(|obs| obs.progress == SearchResult::Failed);
    if failed.len() < 2 || failed.iter().any(|obs| obs.answer.failed_before_search) {
        return false;
    }
    if !ended.iter().any(|obs| obs.progress.found()) {
        return overflows_at_first_step(&failed, &ended);
    }
    let none_terminated = failed.iter().all(|obs| obs.cause().is_some_and(is_nontermination));
    walks_in_a_fixed_order(cases)
        || (none_terminated
            && (is_stuck_in_loop(&failed)
                || is_unmarked_bfs(&failed, &ended)
                || is_lost_in_corridors(cases, &failed)))
}

/// Any failure will do here: a path that grows for ever may overrun its array before any limit.
fn walks_in_a_fixed_order(cases: &Observations<'_, '_>) -> bool {
    let solvable = || cases.iter().filter(|obs| obs.info().path.is_some());
    let walks_like = |walker: GreedyWalker<'_>| {
        solvable().all(|obs| {
            (walker.walk(&obs.info().cave) == WalkResult::Endless)
                == (obs.progress == SearchResult::Failed)
        })
    };
    let kinds = [false, true]
        .map(|sees_pool| [Avoids::Nothing, Avoids::Start].map(|avoids| (sees_pool, avoids)));
    let fits = |order: searches::Order| {
        kinds.as_flattened().iter().any(|&(sees_pool, avoids)| {
            walks_like(GreedyWalker { order: &order, sees_pool, avoids })
        })
    };
    solvable().filter(|obs| obs.progress == SearchResult::Failed).count() > 1
        && searches::orders().any(fits)
}

/// A recursion that goes on after the pool is found ends only where it cannot move at all.
fn overflows_at_first_step(failed: &Observations<'_, '_>, ended: &Observations<'_, '_>) -> bool {
    failed.iter().all(|obs| obs.cause() == Some(Cause::StackOverflow))
        && ended.iter().any(|obs| cells(obs) == 1)
        && ended.iter().all(|obs| {
            cells(obs) <= 2 || obs.info().path.as_ref().is_some_and(|path| path.len() <= 2)
        })
}

/// It remembers only the last cell, and so goes round a loop.
fn is_stuck_in_loop(failed: &Observations<'_, '_>) -> bool {
    failed.iter().all(|obs| has_loop(&obs.info().cave))
        && failed.iter().any(|obs| cells(obs) <= FEW_CELLS)
}

/// A breadth-first search finds a near pool, and never gives up.
fn is_unmarked_bfs(failed: &Observations<'_, '_>, ended: &Observations<'_, '_>) -> bool {
    let length = |obs: &&Observation<'_>| obs.info().path.as_ref().map(Vec::len);
    let Some(nearest_lost) = failed.iter().filter_map(length).min() else { return false };
    nearest_lost > NEAR_POOL
        && failed.iter().any(|obs| length(obs).is_none())
        && ended
            .iter()
            .all(|obs| length(obs).map_or(cells(obs) <= 2, |length| length < 3 * nearest_lost))
}

/// In a small square walled corridor there is no fork, edge or size to blame, so only a direction
/// that is never tried could keep a marking search from the pool.
fn is_lost_in_corridors(cases: &Observations<'_, '_>, failed: &Observations<'_, '_>) -> bool {
    let is_plain = |obs: &&&Observation<'_>| {
        let (info, cave) = (obs.info(), &obs.info().cave);
        let is_whole_cave = info.path.as_ref().is_some_and(|path| path.len() + 1 == cells(obs));
        is_whole_cave
            && cells(obs) <= FEW_CELLS
            && !info.open_border
            && cave.rock.height() == cave.rock.width()
    };
    let plain: Observations<'_, '_> = cases.iter().filter(is_plain).copied().collect();
    let explains = |never: Vec<_>| {
        plain.iter().all(|obs| solvable_without(&obs.info().cave, &never) == obs.progress.found())
    };
    // A limit on a path's length or a cave's size loses only the larger ones.
    let smallest_lost = failed.iter().filter(is_plain).map(|obs| cells(obs)).min();
    let solves_larger =
        plain.iter().any(|obs| obs.progress.found() && smallest_lost <= Some(cells(obs)));
    let lost = failed.iter().filter(is_plain).count();
    lost > 1
        && (solves_larger || 2 * lost > plain.len())
        && !searches::omitted_directions().any(explains)
}

fn cells(obs: &Observation<'_>) -> usize {
    obs.info().cave.reachable().count()
}

/// Without a loop, there is one passage fewer than there are cells.
fn has_loop(cave: &Cave) -> bool {
    cave.reachable().map(|at| cave.exits(at).count()).sum::<usize>() >= 2 * cave.reachable().count()
}
