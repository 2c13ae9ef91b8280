//! Smaller caves that may still show what a larger one shows.

use std::ops::Range;

use super::engine::{Cave, ROCK};
use super::fixture::Fixture;
use crate::graders::Shrinker;
use crate::grid::{Grid, Position};

const READABLE_SIDE: usize = 12;
const MAX_WINDOWS: usize = 12;
const MAX_SINGLE_CELLS: usize = 80;

pub struct CaveShrinker;

impl Shrinker for CaveShrinker {
    fn size(&self, input: &str) -> usize {
        parse(input).map_or(0, |cave| size(&cave))
    }

    fn simplify(&self, input: &str) -> Vec<String> {
        parse(input).iter().flat_map(simpler).map(|cave| cave.to_file()).collect()
    }

    fn is_hard_to_read(&self, input: &str) -> bool {
        parse(input).is_some_and(|cave| cave.rock.height().max(cave.rock.width()) > READABLE_SIDE)
    }
}

pub fn parse(input: &str) -> Option<Cave> {
    Some(Fixture::read(input.as_bytes()).ok()?.cave)
}

fn size(cave: &Cave) -> usize {
    cave.rock.positions().map(|at| if cave.rock[at] { 2 } else { 3 }).sum()
}

/// The largest reductions first. Some may break a spec's rules.
fn simpler(cave: &Cave) -> Vec<Cave> {
    let mut crops: Vec<Cave> = stretches(cave).iter().chain([cave]).filter_map(trimmed).collect();
    crops.sort_by_cached_key(size);

    let (height, width) = (cave.rock.height(), cave.rock.width());
    let mut cuts = Vec::new();
    let mut length = height.max(width) / 2;
    while length > 0 {
        let spans = |all: usize| (0..all).step_by(length).map(move |first| first..first + length);
        cuts.extend(spans(height).filter_map(|rows| without(cave, &rows, &(0..0))));
        cuts.extend(spans(width).filter_map(|columns| without(cave, &(0..0), &columns)));
        length /= 2;
    }
    // Cutting a row and a column together keeps a square cave square.
    cuts.extend(
        (0..height.min(width))
            .filter_map(|line| without(cave, &(line..line + 1), &(line..line + 1))),
    );

    let open = cave
        .rock
        .positions()
        .filter(|&at| !cave.rock[at] && at != cave.start && Some(at) != cave.pool);
    let filled = open.take(MAX_SINGLE_CELLS).map(|at| {
        let mut filled = cave.clone();
        filled.rock[at] = true;
        sealed(&filled)
    });
    let mut all: Vec<Cave> = crops.into_iter().chain(cuts).chain(filled).collect();
    // A single line, or a cave without rock, is hard to tell from a label in printed output.
    all.retain(|cave| {
        cave.rock.height() > 1 && cave.rock.width() > 1 && cave.rows().concat().contains(ROCK)
    });
    // Opening the border would bring in mistakes that the larger cave did not show.
    if !cave.has_open_border() {
        all.retain(|cave| !cave.has_open_border());
    }
    all
}

/// The cave with its start and pool moved to the ends of some stretch of the route.
fn stretches(cave: &Cave) -> Vec<Cave> {
    let (search, path) = (cave.search(), cave.path());
    let route = cave
        .walk(&path.clone().or_else(|| search.path_to(search.farthest)).unwrap_or_default())
        .cells;
    let moves = route.len() - 1;
    let mut caves = Vec::new();
    for length in [2, 4, 5, moves / 4, moves / 2, moves.saturating_sub(1)]
        .into_iter()
        .filter(|&l| 0 < l && l < moves)
    {
        let stride = (moves - length).div_ceil(MAX_WINDOWS).max(1);
        for first in (0..moves - length).step_by(stride).chain([moves - length]) {
            let mut part = Cave {
                start: route[first],
                pool: path.as_ref().map(|_| route[first + length]),
                ..cave.clone()
            };
            route[..first]
                .iter()
                .chain(&route[first + length + 1..])
                .for_each(|&at| part.rock[at] = true);
            caves.push(part);
        }
    }
    caves
}

/// The cave with rock wherever the explorer cannot go, but for the pool.
fn sealed(cave: &Cave) -> Cave {
    let search = cave.search();
    let is_rock = |at| at != cave.start && Some(at) != cave.pool && !search.reaches(at);
    Cave { rock: Grid::from_fn(cave.rock.height(), cave.rock.width(), is_rock), ..cave.clone() }
}

/// The sealed cave, cut to its open cells and one wall around them.
fn trimmed(cave: &Cave) -> Option<Cave> {
    let cave = sealed(cave);
    let open = || cave.rock.positions().filter(|&at| !cave.rock[at]);
    let (top, bottom) = (open().map(|at| at.row).min()?, open().map(|at| at.row).max()?);
    let (left, right) = (open().map(|at| at.column).min()?, open().map(|at| at.column).max()?);
    let cave = without(&cave, &(bottom + 2..usize::MAX), &(right + 2..usize::MAX))?;
    without(&cave, &(0..top.saturating_sub(1)), &(0..left.saturating_sub(1)))
}

/// `None` when the start would go too.
fn without(cave: &Cave, rows: &Range<usize>, columns: &Range<usize>) -> Option<Cave> {
    let kept_rows: Vec<usize> = (0..cave.rock.height()).filter(|row| !rows.contains(row)).collect();
    let kept_columns: Vec<usize> =
        (0..cave.rock.width()).filter(|column| !columns.contains(column)).collect();
    let moved = |at: Position| {
        Some(Position {
            row: kept_rows.binary_search(&at.row).ok()?,
            column: kept_columns.binary_search(&at.column).ok()?,
        })
    };
    let is_rock = |at: Position| {
        cave.rock[Position { row: kept_rows[at.row], column: kept_columns[at.column] }]
    };
    Some(Cave {
        start: moved(cave.start)?,
        pool: cave.pool.and_then(moved),
        rock: Grid::from_fn(kept_rows.len(), kept_columns.len(), is_rock),
    })
}
