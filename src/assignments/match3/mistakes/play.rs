//! The game as a mistaken program plays it.

use super::catalogue::{Mistake, WhichStep};
use super::finding::{group_sizes, removals};
use super::moving;
use crate::assignments::match3::Options;
use crate::assignments::match3::board::Board;
use crate::assignments::match3::engine::{self, MAX_STEPS};
use crate::assignments::match3::game::{Game, Step};

/// `None` if the board never settles.
pub fn play(
    mistakes: &[Mistake],
    start: &Board,
    mut colours: impl Iterator<Item = u8>,
    options: &Options,
) -> Option<Game> {
    let mut steps: Vec<Step> = Vec::new();
    let mut board = moving::fill(mistakes, start, &mut colours);
    loop {
        let removal = removals(mistakes, &board, &engine::runs(&board)).into_iter().next()?;
        if removal.cells.is_empty() || (stops_early(mistakes) && !steps.is_empty()) {
            break;
        }
        if steps.len() == MAX_STEPS {
            return None;
        }
        let points = score(mistakes, &group_sizes(mistakes, &board, &removal), options);
        let marked = engine::mark(&board, &[removal.cells]);
        let fallen = moving::fall(mistakes, &marked);
        let next = if mistakes.contains(&Mistake::NoCascade { refills: false }) {
            fallen.clone()
        } else {
            moving::fill(mistakes, &fallen, &mut colours)
        };
        steps.push(Step { filled: std::mem::replace(&mut board, next), marked, fallen, points });
    }
    let points: Vec<i64> = steps.iter().map(|step| step.points).collect();
    Some(Game { steps, settled: board, total: total(mistakes, &points) })
}

pub fn stops_early(mistakes: &[Mistake]) -> bool {
    mistakes.iter().any(|mistake| matches!(mistake, Mistake::NoCascade { .. }))
}

pub fn score(mistakes: &[Mistake], sizes: &[usize], options: &Options) -> i64 {
    let of_group = |&size: &usize| {
        let wrong = mistakes.iter().find_map(|mistake| match *mistake {
            Mistake::Table { cells, points } if cells == size => Some(points),
            _ => None,
        });
        wrong.unwrap_or_else(|| engine::points(size, options))
    };
    sizes.iter().map(of_group).fold(0, i64::saturating_add)
}

pub fn total(mistakes: &[Mistake], points: &[i64]) -> i64 {
    let one_step = mistakes.iter().find_map(|mistake| match mistake {
        Mistake::TotalOfOneStep(WhichStep::First) => points.first(),
        Mistake::TotalOfOneStep(WhichStep::Last) => points.last(),
        Mistake::TotalOfOneStep(WhichStep::Best) => points.iter().max(),
        _ => None,
    });
    one_step.copied().unwrap_or_else(|| points.iter().copied().fold(0, i64::saturating_add))
}
