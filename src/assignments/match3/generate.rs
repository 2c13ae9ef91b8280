//! Inputs drawn from a seed. Stored seeds depend on every call of `rng` here.

use super::board::{Board, Cells, Tile};
use super::builder::PuzzleBuilder;
use super::engine::{self, Axis, MIN_RUN};
use super::marks::{neighbours, touch};
use super::options::Options;
use super::puzzle::Puzzle;
use crate::grid::{Grid, Position};
use crate::rng::SeededRng;

pub const KINDS: [&str; 5] = ["shapes", "cascade", "gaps", "random", "calm"];
const MAX_ATTEMPTS: usize = 200;
/// With fewer colours, a program that uses them differently could cascade for ever.
const MIN_REFILL: usize = 23;

pub fn generate(kind: &str, size: usize, rng: &mut SeededRng, options: &Options) -> Option<Puzzle> {
    let mut generator = PuzzleGenerator { size: size.clamp(1, 100), rng, options };
    for _ in 0..MAX_ATTEMPTS {
        let puzzle = match kind {
            "shapes" => generator.constructed(1, &Cells::new()),
            "cascade" => generator.constructed(2 + generator.size / 25, &Cells::new()),
            "gaps" => {
                let gaps = generator.gaps();
                generator.constructed(1, &gaps)
            }
            "calm" => generator.constructed(0, &Cells::new()),
            "random" => generator.random(),
            _ => return None,
        };
        if puzzle.is_some() {
            return puzzle;
        }
        // A small board may have no room for so much.
        generator.size = generator.size.saturating_sub(1).max(1);
    }
    None
}

pub fn colour(rng: &mut SeededRng, options: &Options) -> u8 {
    rng.between(1, options.colours.into()) as u8
}

struct PuzzleGenerator<'a> {
    size: usize,
    rng: &'a mut SeededRng,
    options: &'a Options,
}

impl PuzzleGenerator<'_> {
    /// A game of exactly this many steps, each with its own shapes.
    fn constructed(&mut self, steps: usize, gaps: &Cells) -> Option<Puzzle> {
        let board = self.board();
        let mut builder = PuzzleBuilder::new(&board, gaps, usize::MAX);
        let mut previous: Option<Cells> = None;
        for _ in 0..steps {
            let mut removed = Cells::new();
            let shapes = if steps == 1 { 1 + self.size / 25 } else { 1 + self.size / 50 };
            for _ in 0..self.rng.between(1, shapes) {
                let shape = match &previous {
                    Some(previous) => self.run_after(previous, &board)?,
                    None => self.shape(&removed, &board, steps == 1)?,
                };
                if !shape.iter().any(|&at| builder.is_painted(at)) {
                    let colour = self.colour_for(&shape, &removed, &board);
                    shape.iter().for_each(|&at| builder.paint(at, colour));
                    removed.extend(shape);
                }
            }
            builder.remove(&removed, &self.board());
            previous = Some(removed);
        }
        builder.finish(&self.colours(MIN_REFILL), self.options)
    }

    /// Any board that has a run. Its refill is short enough to be used more than once.
    fn random(&mut self) -> Option<Puzzle> {
        let mut board = self.board();
        if self.rng.one_in(2) {
            self.gaps().into_iter().for_each(|at| board[at] = Tile::Empty);
        }
        let length = self.rng.between(MIN_REFILL, MIN_REFILL + 14);
        let puzzle = Puzzle { board, refill: self.colours(length) };
        let steps = puzzle.play(self.options).ok()?.steps.len();
        (1..=2 + self.size / 10).contains(&steps).then_some(puzzle)
    }

    /// A run with others that cross it, or now and then a solid block. It may touch `near`.
    fn shape(&mut self, near: &Cells, board: &Board, may_be_large: bool) -> Option<Cells> {
        let beside: Vec<Position> = near.iter().flat_map(|&at| neighbours(board, at)).collect();
        let anywhere: Vec<Position> = board.positions().collect();
        let places = if !beside.is_empty() && self.rng.one_in(2) { beside } else { anywhere };
        let &start = self.rng.pick(&places)?;
        let mut shape = self.run(start, board)?;
        if may_be_large && self.size > 30 && self.rng.one_in(6) {
            let (&first, &last) = (shape.first()?, shape.last()?);
            let margin = self.rng.between(1, self.size / 20);
            let inside = |at: &Position| {
                (first.row..=last.row + margin).contains(&at.row)
                    && (first.column..=last.column + margin).contains(&at.column)
            };
            return Some(board.positions().filter(inside).collect());
        }
        let crossings = if may_be_large { self.size.div_ceil(20) } else { self.size / 50 };
        for _ in 0..self.rng.between(0, if self.size == 1 { 0 } else { crossings }) {
            let &through = self.rng.pick(&Vec::from_iter(shape.iter().copied()))?;
            shape.extend(self.run(through, board)?);
        }
        Some(shape)
    }

    /// A run through a cell that the previous step has changed.
    fn run_after(&mut self, previous: &Cells, board: &Board) -> Option<Cells> {
        let has_moved =
            |at: &Position| previous.iter().any(|gap| gap.column == at.column && gap.row >= at.row);
        let &through = self.rng.pick(&board.positions().filter(has_moved).collect::<Vec<_>>())?;
        self.run(through, board)
    }

    fn run(&mut self, through: Position, board: &Board) -> Option<Cells> {
        let axis = if self.rng.one_in(2) { Axis::Across } else { Axis::Down };
        let line = engine::lines(board, axis).into_iter().find(|line| line.contains(&through))?;
        let extra = self.rng.between(0, self.size / 15);
        let length = (MIN_RUN + self.rng.between(0, extra)).min(line.len());
        let places: Vec<_> = line.windows(length).filter(|run| run.contains(&through)).collect();
        Some(self.rng.pick(&places)?.iter().copied().collect())
    }

    /// Shapes that touch share colour 1 or 2 often, since telling them apart is the hard part.
    fn colour_for(&mut self, shape: &Cells, others: &Cells, board: &Board) -> u8 {
        if touch(shape, others, board) || self.rng.one_in(3) {
            self.rng.between(1, 2) as u8
        } else {
            colour(self.rng, self.options)
        }
    }

    /// At the largest size, half of these leave the whole board empty.
    fn gaps(&mut self) -> Cells {
        let Options { rows, columns, .. } = *self.options;
        let deepest = (rows * self.size).div_ceil(100);
        let is_level = self.rng.one_in(2);
        let sure = self.rng.below(columns);
        let mut gaps = Cells::new();
        for column in 0..columns {
            let least = if is_level { deepest } else { usize::from(column == sure) };
            let depth = self.rng.between(least, deepest);
            gaps.extend((0..depth).map(|row| Position { row, column }));
        }
        gaps
    }

    fn board(&mut self) -> Board {
        let Options { rows, columns, .. } = *self.options;
        Grid::from_fn(rows, columns, |_| Tile::Colour(colour(self.rng, self.options)))
    }

    fn colours(&mut self, length: usize) -> Vec<u8> {
        (0..length).map(|_| colour(self.rng, self.options)).collect()
    }
}
