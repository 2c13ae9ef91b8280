//! Simpler inputs that keep some part of a game and leave no run elsewhere.

use std::collections::HashSet;
use std::ops::Range;

use super::board::{Board, Cells, gaps};
use super::builder::PuzzleBuilder;
use super::engine::{self, MIN_RUN};
use super::game::{Game, Step};
use super::generate;
use super::options::Options;
use super::puzzle::Puzzle;
use crate::rng::SeededRng;

/// A refill of this length is as easy to read as a shorter one.
const READABLE_REFILL: usize = 23;
const NO_PERIOD: usize = usize::MAX;
/// A refill this short starts again within one group.
const SHORT_PERIOD: usize = 2;

/// Steps weigh most, then groups, then cells removed or missing, then the refill.
///
/// A game in which nothing happens teaches no more than a single run, so it is no smaller.
pub fn size(puzzle: &Puzzle, game: &Game) -> usize {
    let groups: usize = game.steps.iter().map(|step| step.groups().len()).sum();
    let removed: usize = game.steps.iter().map(|step| gaps(&step.marked).len()).sum();
    let cells = removed.max(MIN_RUN) + gaps(&puzzle.board).len();
    let long_refill = usize::from(puzzle.refill.len() > READABLE_REFILL + removed + cells);
    let counts = [game.steps.len().max(1), groups.max(1), cells];
    counts.into_iter().fold(0usize, |sum, count| sum.saturating_mul(1000) + count.min(999)) * 2
        + long_refill
}

pub fn is_hard_to_read(game: &Game) -> bool {
    game.steps.len() > 2 || game.steps.iter().any(|step| step.groups().len() > 2)
}

/// Smaller inputs, the largest reductions first.
pub fn simplify(puzzle: &Puzzle, options: &Options) -> Vec<Puzzle> {
    let Ok(game) = puzzle.play(options) else { return Vec::new() };
    let limit = size(puzzle, &game);
    let mut lighter: Vec<Puzzle> = Vec::new();
    for reduction in reductions(puzzle, &game) {
        lighter.extend(reduction.build(&game, options));
    }
    if game.steps.len() > 1 {
        let rng = &mut SeededRng::new(&["plain cascades"]);
        let plain = (0..3).filter_map(|_| generate::generate("cascade", 1, rng, options));
        let after_single_steps = lighter.len().min(game.steps.len());
        lighter.splice(after_single_steps..after_single_steps, plain);
    }
    let mut seen = HashSet::new();
    lighter.retain(|other| {
        other.play(options).is_ok_and(|game| size(other, &game) < limit)
            && seen.insert(other.to_string())
    });
    lighter
}

/// What to keep of a game.
#[derive(Clone)]
struct Reduction {
    steps: Range<usize>,
    /// The cells to remove in the last of those steps, if not all.
    part: Option<Cells>,
    /// The cells that are empty at the start.
    gaps: Cells,
    period: usize,
}

fn reductions(puzzle: &Puzzle, game: &Game) -> Vec<Reduction> {
    let count = game.steps.len();
    let keep = |steps| Reduction { steps, part: None, gaps: Cells::new(), period: NO_PERIOD };
    let start_gaps = gaps(&puzzle.board);
    let whole = Reduction { gaps: start_gaps.clone(), ..keep(0..count) };
    let first_step = 0..count.min(1);

    let mut reductions: Vec<Reduction> = (0..count).map(|step| keep(step..step + 1)).collect();
    for gaps in fewer_gaps(&start_gaps) {
        reductions.push(Reduction { gaps, ..keep(first_step.clone()) });
    }
    reductions.push(Reduction { steps: first_step, ..whole.clone() });
    for (step, previous) in (1..count).zip(&game.steps) {
        reductions.push(Reduction { gaps: gaps(&previous.fallen), ..keep(step..step + 1) });
    }
    let short = |step| Reduction { period: SHORT_PERIOD, ..keep(step..step + 1) };
    let uses_refill_twice = game.steps.iter().map(|step| gaps(&step.marked).len()).sum::<usize>()
        + start_gaps.len()
        > puzzle.refill.len();
    if uses_refill_twice {
        reductions.extend((0..count).map(short));
    }
    for length in (2..count).filter(|&length| length <= 3 || length == count - 1) {
        reductions.extend((0..=count - length).map(|first| keep(first..first + length)));
    }
    if count > 1 {
        reductions.push(keep(0..count));
    }
    let period = if uses_refill_twice { puzzle.refill.len() } else { NO_PERIOD };
    for part in game.steps.last().map(parts).unwrap_or_default() {
        reductions.push(Reduction { part: Some(part.clone()), ..whole.clone() });
        if uses_refill_twice {
            reductions.push(Reduction { part: Some(part.clone()), period, ..whole.clone() });
            reductions.push(Reduction { part: Some(part), ..short(count - 1) });
        }
    }
    reductions
}

/// Smaller sets of gaps that still lie at the tops of their columns.
fn fewer_gaps(gaps: &Cells) -> Vec<Cells> {
    let mut by_column: Vec<_> = gaps.iter().copied().collect();
    by_column.sort_by_key(|at| (at.column, at.row));
    let by_row: Vec<_> = gaps.iter().copied().collect();
    let lengths = [1, 2, 4, gaps.len() / 2, gaps.len().saturating_sub(1)];
    let lengths = lengths.into_iter().filter(|length| (1..gaps.len()).contains(length));
    let first =
        |length| [&by_column, &by_row].map(|all| all.iter().copied().take(length).collect());
    lengths.flat_map(first).collect()
}

/// Parts of what a step removes: groups alone and in pairs, runs alone, then all but one group,
/// run or end cell.
fn parts(step: &Step) -> Vec<Cells> {
    let groups = step.groups();
    let runs: Vec<Cells> =
        engine::runs(&step.filled).into_iter().map(|run| run.cells.into_iter().collect()).collect();
    let all_but = |sets: &[Cells], left_out: usize| -> Cells {
        let others = sets.iter().enumerate().filter(|&(index, _)| index != left_out);
        others.flat_map(|(_, set)| set).copied().collect()
    };
    let mut parts = groups.clone();
    for (index, group) in groups.iter().enumerate() {
        parts.extend(groups[index + 1..].iter().map(|other| group | other));
    }
    parts.extend((0..groups.len()).map(|index| all_but(&groups, index)));
    parts.extend(runs.iter().cloned());
    parts.extend((0..runs.len()).map(|index| all_but(&runs, index)));
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| run.len() > MIN_RUN) {
        for end in [run.first(), run.last()] {
            let shorter = run.iter().filter(|&at| Some(at) != end).copied().collect();
            parts.push(&all_but(&runs, index) | &shorter);
        }
    }
    let everything = gaps(&step.marked);
    parts.retain(|part| !part.is_empty() && *part != everything);
    parts
}

impl Reduction {
    fn build(&self, game: &Game, options: &Options) -> Option<Puzzle> {
        let filled =
            |step: usize| -> &Board { game.steps.get(step).map_or(&game.settled, |s| &s.filled) };
        let mut builder = PuzzleBuilder::new(filled(self.steps.start), &self.gaps, self.period);
        for step in self.steps.clone() {
            let part = self.part.clone().filter(|_| step + 1 == self.steps.end);
            let cells = part.unwrap_or_else(|| gaps(&game.steps[step].marked));
            for &at in &cells {
                builder.paint(at, filled(step)[at].colour()?);
            }
            builder.remove(&cells, filled(step + 1));
        }
        let rng = &mut SeededRng::new(&["spare colours"]);
        let spare = (0..READABLE_REFILL).map(|_| generate::colour(rng, options));
        builder.finish(&spare.collect::<Vec<_>>(), options)
    }
}
