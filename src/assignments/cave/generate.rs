//! Caves from a seed. Stored seeds depend on every call of `rng` here, so none may change.

use super::engine::{Cave, Move};
use super::fixture;
use super::options::Options;
use crate::assignments::interface::InputGenerator;
use crate::grid::{Grid, Position};
use crate::rng::SeededRng;

const MAX_ATTEMPTS: usize = 200;
/// A search that takes its marks back is right, but slow among many loops.
const MAX_EXTRA_OPENINGS: usize = 2;

impl InputGenerator for Options {
    fn kinds(&self) -> Vec<&'static str> {
        if self.corridor {
            vec!["corridor", "no-path", "open-border"]
        } else {
            vec!["maze", "no-path", "open-border", "corridor"]
        }
    }

    fn generate(&self, kind: &str, size: usize, rng: &mut SeededRng) -> Option<String> {
        let mut caves = (0..MAX_ATTEMPTS).filter_map(|_| case_run(self, kind, size, rng));
        Some(caves.find(|cave| fixture::violation(cave, self, true).is_none())?.to_file())
    }
}

fn case_run(options: &Options, kind: &str, size: usize, rng: &mut SeededRng) -> Option<Cave> {
    let wall = usize::from(kind != "open-border");
    let longest =
        (4 + 2 * wall + size * options.max_side.saturating_sub(6) / 100).min(options.max_side);
    let shortest = (longest / 2).max(2 + 2 * wall).min(longest);
    let (height, width) = (rng.between(shortest, longest), rng.between(shortest, longest));
    let inside = |at: Position| {
        (wall..height.saturating_sub(wall)).contains(&at.row)
            && (wall..width.saturating_sub(wall)).contains(&at.column)
    };
    let rock = Grid::from_fn(height, width, |_| true);
    let places: Vec<Position> = rock.positions().filter(|at| inside(*at)).collect();
    let mut cave = Cave { rock, start: *rng.pick(&places)?, pool: None };
    dig(&mut cave, inside, options.max_reachable.saturating_sub(MAX_EXTRA_OPENINGS), rng);

    let search = cave.search();
    let route = cave.walk(&search.path_to(search.farthest)?).cells;
    let is_corridor = options.corridor || kind == "corridor";
    if is_corridor {
        cave.rock = cave.rock.map(|_| true);
        route.iter().for_each(|&at| cave.rock[at] = false);
    }
    let last = route.len() - 1;
    let pool = if rng.one_in(3) { rng.between(last.div_ceil(2), last) } else { last };
    cave.pool = Some(route[pool]);
    if !is_corridor {
        for _ in 0..rng.between(0, MAX_EXTRA_OPENINGS) {
            let between: Vec<Position> = places
                .iter()
                .copied()
                .filter(|&at| cave.rock[at] && cave.exits(at).count() == 2)
                .collect();
            rng.pick(&between).into_iter().for_each(|&at| cave.rock[at] = false);
        }
    }
    match kind {
        "no-path" if rng.one_in(3) => cave.pool = None,
        "no-path" => cave.rock[*route.get(1..pool).and_then(|way| rng.pick(way))?] = true,
        _ => {}
    }
    (cave.path().is_none() == (kind == "no-path")).then_some(cave)
}

/// Digs passages from the start that never touch each other, so that they form a tree.
fn dig(cave: &mut Cave, inside: impl Fn(Position) -> bool, most_cells: usize, rng: &mut SeededRng) {
    cave.rock[cave.start] = false;
    let (mut ends, mut cells) = (vec![cave.start], 1);
    while !ends.is_empty() && cells < most_cells {
        // Now and then go on from an older end, so that branches begin all along the way.
        let index = if rng.one_in(8) { rng.below(ends.len()) } else { ends.len() - 1 };
        let neighbours =
            Move::ALL.iter().filter_map(|step| cave.rock.offset(ends[index], step.offset()));
        let diggable: Vec<Position> = neighbours
            .filter(|&at| inside(at) && cave.rock[at] && cave.exits(at).count() == 1)
            .collect();
        match rng.pick(&diggable) {
            Some(&next) => {
                cave.rock[next] = false;
                ends.push(next);
                cells += 1;
            }
            None => drop(ends.remove(index)),
        }
    }
}
