//! What a mistaken program removes from a board, and how it groups those cells.

use super::catalogue::{Cap, Edge, End, Mistake, Shared, Spread, Unit, UnnamedMistake};
use crate::assignments::match3::board::{Board, Cells};
use crate::assignments::match3::engine::{self, Axis, MIN_RUN, Run};
use crate::assignments::match3::marks::{neighbours, patches, touch};
use crate::grid::Position;

#[derive(Clone, Default)]
pub struct Removal {
    pub runs: Vec<Run>,
    pub cells: Cells,
}

/// What the program may remove, given the board's real runs. There is a choice only for a program
/// that takes one thing at a time.
pub fn removals(mistakes: &[Mistake], board: &Board, real: &[Run]) -> Vec<Removal> {
    let runs = mistakes.iter().fold(real.to_vec(), |runs, &mistake| found(mistake, runs, board));
    let mut cells: Cells = runs.iter().flat_map(|run| run.cells.iter().copied()).collect();
    let mut one_at_a_time = None;
    for mistake in mistakes {
        match *mistake {
            Mistake::Flood { spread, .. } => cells = flooded(spread, &cells, board),
            Mistake::OneAtATime(unit) => one_at_a_time = Some(unit),
            _ => {}
        }
    }
    let parts = match one_at_a_time {
        Some(Unit::Group) => engine::groups(&runs),
        Some(Unit::Run) => each_run(&runs).collect(),
        Some(Unit::Patch) => patches_of(&cells, board),
        None => Vec::new(),
    };
    if parts.is_empty() {
        return vec![Removal { runs, cells }];
    }
    let removal = |cells: Cells| {
        let inside = runs.iter().filter(|run| run.cells.iter().all(|at| cells.contains(at)));
        Removal { runs: inside.cloned().collect(), cells }
    };
    parts.into_iter().map(removal).collect()
}

/// The sizes of the groups that the program scores.
pub fn group_sizes(mistakes: &[Mistake], board: &Board, removal: &Removal) -> Vec<usize> {
    let Removal { runs, cells } = removal;
    let sizes = |groups: Vec<Cells>| Some(groups.iter().map(Cells::len).collect());
    let grouping = mistakes.iter().rev().find_map(|mistake| match *mistake {
        Mistake::CrossingApart(shared) => Some(sizes_apart(shared, runs)),
        Mistake::Unnamed(UnnamedMistake::ScoresEachThree) => {
            Some(runs.iter().flat_map(|run| run.cells.windows(MIN_RUN)).map(<[_]>::len).collect())
        }
        Mistake::TouchingMerged { any_colour: false } | Mistake::Flood { scored: true, .. } => {
            sizes(patches_of(cells, board))
        }
        Mistake::TouchingMerged { any_colour: true } => {
            sizes(engine::merge(patches_of(cells, board), |a, b| touch(a, b, board)))
        }
        Mistake::AllOneGroup => Some(vec![cells.len()]),
        _ => None,
    });
    grouping.or_else(|| sizes(engine::groups(runs))).unwrap_or_default()
}

fn sizes_apart(shared: Shared, runs: &[Run]) -> Vec<usize> {
    let mut counted = Cells::new();
    let size = |run: &Run| {
        let new = run.cells.iter().filter(|&&at| counted.insert(at)).count();
        match shared {
            Shared::InBoth => run.cells.len(),
            Shared::AcrossAtLeastThree if new > 0 => new.max(MIN_RUN),
            Shared::Across | Shared::AcrossAtLeastThree => new,
        }
    };
    runs.iter().map(size).filter(|&size| size >= MIN_RUN).collect()
}

fn each_run(runs: &[Run]) -> impl Iterator<Item = Cells> {
    runs.iter().map(|run| run.cells.iter().copied().collect())
}

fn patches_of(cells: &Cells, board: &Board) -> Vec<Cells> {
    patches(cells.iter().copied(), board)
}

/// The runs as a program with this mistake sees them.
fn found(mistake: Mistake, mut runs: Vec<Run>, board: &Board) -> Vec<Run> {
    match mistake {
        Mistake::Only(axis) => runs.retain(|run| run.axis == axis),
        Mistake::Edges { across, down } => runs.retain_mut(|run| {
            survives_edge(if run.axis == Axis::Across { across } else { down }, run, board)
        }),
        Mistake::CappedOneWay(cap, axis) => {
            let to_cap: Vec<Run> = runs.extract_if(.., |run| run.axis == axis).collect();
            runs.extend(capped(cap, &to_cap));
        }
        Mistake::Capped(cap) => return capped(cap, &runs),
        Mistake::Unnamed(unnamed) => runs.retain_mut(|run| survives_unnamed(unnamed, run, board)),
        _ => {}
    }
    runs
}

fn survives_edge(edge: Edge, run: &mut Run, board: &Board) -> bool {
    let Some(last) = run.cells.last() else { return false };
    let (below, beside) = (board.height() - 1 - last.row, board.width() - 1 - last.column);
    let (cells_after, lines_after) =
        if run.axis == Axis::Across { (beside, below) } else { (below, beside) };
    match edge.end {
        _ if lines_after < edge.lines_skipped => false,
        _ if cells_after > 0 => true,
        End::Kept => true,
        End::Lost => false,
        End::LostIfShort => run.cells.len() > MIN_RUN,
        End::Clipped => {
            run.cells.pop();
            run.cells.len() >= MIN_RUN
        }
    }
}

fn capped(cap: Cap, runs: &[Run]) -> Vec<Run> {
    let mut threes: Vec<Run> = Vec::new();
    for Run { axis, cells } in runs {
        let is_used = |at: &Position| threes.iter().any(|three| three.cells.contains(at));
        let parts: Vec<&[Position]> = match cap {
            Cap::First => cells.chunks_exact(MIN_RUN).take(1).collect(),
            Cap::Last => cells.rchunks_exact(MIN_RUN).take(1).collect(),
            Cap::InThrees => cells.chunks_exact(MIN_RUN).collect(),
            Cap::InUnusedThrees => {
                cells.split(is_used).flat_map(|free| free.chunks_exact(MIN_RUN)).collect()
            }
        };
        threes.extend(parts.into_iter().map(|part| Run { axis: *axis, cells: part.to_vec() }));
    }
    threes
}

fn survives_unnamed(unnamed: UnnamedMistake, run: &mut Run, board: &Board) -> bool {
    let in_first_lines = |at: &Position| at.row == 0 || at.column == 0;
    match unnamed {
        UnnamedMistake::FindsNothing => return false,
        UnnamedMistake::MissesColour(missed) => {
            return board[run.cells[0]].colour() != Some(missed);
        }
        UnnamedMistake::MissesFirstLines => return !run.cells.iter().any(in_first_lines),
        UnnamedMistake::MissesThrees => return run.cells.len() > MIN_RUN,
        UnnamedMistake::MissesLongRuns => return run.cells.len() == MIN_RUN,
        UnnamedMistake::ClipsFirstLines => {
            run.cells.retain(|at| !in_first_lines(at));
            return run.cells.len() >= MIN_RUN;
        }
        UnnamedMistake::DropsFirstCell => drop(run.cells.drain(..1)),
        UnnamedMistake::DropsLastCell => run.cells.truncate(run.cells.len() - 1),
        _ => {}
    }
    true
}

fn flooded(spread: Spread, cells: &Cells, board: &Board) -> Cells {
    if spread == Spread::OneCellFromRuns {
        let equal = |&at: &Position| neighbours(board, at).filter(move |&n| board[n] == board[at]);
        return cells.iter().flat_map(equal).collect();
    }
    let mut all = patches(board.positions().filter(|&at| !board[at].is_gap()), board);
    all.retain(|patch| match spread {
        Spread::AnyPatch => patch.len() >= MIN_RUN,
        _ => !patch.is_disjoint(cells),
    });
    all.into_iter().flatten().collect()
}
