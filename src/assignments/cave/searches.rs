//! Searches as students get them wrong. Diagnosis compares a program with these.

use std::collections::HashSet;

use itertools::Itertools;

use super::engine::{Cave, Move};
use crate::grid::Position;

/// The order in which a search tries the directions.
pub type Order = [Move; 4];

pub fn orders() -> impl Iterator<Item = Order> {
    let all = (0..256).map(|code: usize| [0, 2, 4, 6].map(|shift| Move::ALL[(code >> shift) & 3]));
    all.filter(|order| Move::ALL.iter().all(|step| order.contains(step)))
}

/// Each direction, and each pair of directions, that a search might never try.
pub fn omitted_directions() -> impl Iterator<Item = Vec<Move>> {
    (1..=2).flat_map(|count| Move::ALL.into_iter().combinations(count))
}

pub fn solvable_without(cave: &Cave, never: &[Move]) -> bool {
    cave.pool.is_some_and(|pool| cave.search_where(|step, _| !never.contains(&step)).reaches(pool))
}

/// An explorer who always takes the first way that is open, and never turns back.
#[derive(Clone, Copy)]
pub struct GreedyWalker<'a> {
    pub order: &'a [Move],
    /// Steps onto the pool as soon as it is next to it.
    pub sees_pool: bool,
    pub avoids: Avoids,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Avoids {
    Visited,
    /// It looks for `.` or `M`, and leaves no marks.
    Start,
    Nothing,
}

#[derive(Debug, PartialEq, Eq)]
pub enum WalkResult {
    Found(Vec<Move>),
    Stuck(Vec<Move>),
    Endless,
}

impl GreedyWalker<'_> {
    pub fn walk(self, cave: &Cave) -> WalkResult {
        let (mut here, mut moves) = (cave.start, Vec::new());
        let mut visited = HashSet::from([here]);
        while Some(here) != cave.pool {
            let allowed = |next: &Position| match self.avoids {
                Avoids::Visited => !visited.contains(next),
                Avoids::Start => *next != cave.start,
                Avoids::Nothing => true,
            };
            let mut ways = self
                .order
                .iter()
                .filter_map(|&step| Some((step, cave.step(here, step).filter(allowed)?)));
            let to_pool = ways.clone().find(|(_, next)| self.sees_pool && Some(*next) == cave.pool);
            let Some((step, next)) = to_pool.or(ways.next()) else {
                return WalkResult::Stuck(moves);
            };
            if !visited.insert(next) {
                return WalkResult::Endless;
            }
            moves.push(step);
            here = next;
        }
        WalkResult::Found(moves)
    }
}

/// What a depth-first search leaves in its path besides the way to the pool.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExtraMoves {
    /// The moves into dead ends.
    MovesIn,
    /// Those, and the moves back out.
    MovesInAndOut,
    /// Every move that it tried, even into rock.
    Tries,
}

pub fn depth_first(cave: &Cave, order: Order, extra_moves: ExtraMoves) -> Vec<Move> {
    let mut moves = Vec::new();
    let mut visited = HashSet::from([cave.start]);
    // Each cell on the way, the move that entered it, and how many directions it has tried.
    let mut way: Vec<(Position, Option<Move>, usize)> = vec![(cave.start, None, 0)];
    while let Some((here, entered_by, tried)) = way.pop() {
        if Some(here) == cave.pool {
            break;
        }
        let Some(&step) = order.get(tried) else {
            moves.extend(
                entered_by.filter(|_| extra_moves == ExtraMoves::MovesInAndOut).map(Move::opposite),
            );
            continue;
        };
        way.push((here, entered_by, tried + 1));
        let next = cave.step(here, step).filter(|next| visited.insert(*next));
        if next.is_some() || extra_moves == ExtraMoves::Tries {
            moves.push(step);
        }
        way.extend(next.map(|next| (next, Some(step), 0)));
    }
    moves
}

/// Whether the moves are the record of a search that reached the pool, dead ends included.
pub fn has_dead_ends(cave: &Cave, moves: &[Move]) -> bool {
    let walks_there = moves.iter().try_fold(cave.start, |here, &step| {
        cave.step(here, step).filter(|_| Some(here) != cave.pool)
    });
    let backs_out = moves.windows(2).any(|pair| pair[1] == pair[0].opposite());
    (walks_there.is_some() && walks_there == cave.pool && backs_out)
        || jumps_back_to_pool(cave, moves)
        || orders().any(|order| depth_first(cave, order, ExtraMoves::Tries) == moves)
}

/// Replays moves that go on from the last fork whenever they reach a dead end.
fn jumps_back_to_pool(cave: &Cave, moves: &[Move]) -> bool {
    let mut visited = HashSet::from([cave.start]);
    let (mut way, mut jumped) = (vec![cave.start], false);
    for &step in moves {
        if way.last() == cave.pool.as_ref() {
            return false;
        }
        while way
            .pop_if(|here| cave.exits(*here).all(|(_, next)| visited.contains(&next)))
            .is_some()
        {
            jumped = true;
        }
        match way.last().and_then(|&here| cave.step(here, step)) {
            Some(next) if visited.insert(next) => way.push(next),
            _ => return false,
        }
    }
    jumped && way.last() == cave.pool.as_ref()
}
