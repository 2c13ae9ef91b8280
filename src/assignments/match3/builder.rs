//! Building an input in which chosen cells are removed in each step, and nothing else happens.
//!
//! The game is first played with numbered pieces instead of colours. The pieces that are to be
//! removed are painted, and then each other piece gets a colour that makes no run on any board.

use super::board::{Board, Cells, Tile};
use super::engine::{self, Axis, MIN_RUN};
use super::options::Options;
use super::puzzle::Puzzle;
use crate::grid::{Grid, Position};

#[derive(Clone, Copy)]
struct Piece {
    colour: u8,
    /// Until this is set, the colour is only a preference.
    is_fixed: bool,
}

pub struct PuzzleBuilder {
    pieces: Vec<Piece>,
    start: Grid<Option<usize>>,
    refill: Vec<usize>,
    /// The refill starts again after this many colours.
    period: usize,
    /// The pieces of the latest filled board.
    board: Grid<usize>,
    /// Every three pieces that have stood in a line.
    threes: Vec<Vec<usize>>,
    steps: usize,
}

impl PuzzleBuilder {
    /// Starts from a board that is as much like `like` as it can be, once `gaps` are filled.
    pub fn new(like: &Board, gaps: &Cells, period: usize) -> PuzzleBuilder {
        let mut builder = PuzzleBuilder {
            pieces: Vec::new(),
            start: like.map(|_| None),
            refill: Vec::new(),
            period,
            board: like.map(|_| 0),
            threes: Vec::new(),
            steps: 0,
        };
        for at in like.positions().filter(|at| !gaps.contains(at)) {
            builder.start[at] = Some(builder.new_piece(like[at]));
        }
        builder.fill(&builder.start.clone(), like);
        builder
    }

    pub fn is_painted(&self, at: Position) -> bool {
        self.pieces[self.board[at]].is_fixed
    }

    pub fn paint(&mut self, at: Position, colour: u8) {
        self.pieces[self.board[at]] = Piece { colour, is_fixed: true };
    }

    /// Plays a step that removes these cells. New pieces prefer the colours of `like`.
    pub fn remove(&mut self, cells: &Cells, like: &Board) {
        let mut fallen = self.board.map(|_| None);
        for column in engine::lines(like, Axis::Down) {
            let left = column.iter().rev().filter(|at| !cells.contains(at));
            for (&to, &from) in column.iter().rev().zip(left) {
                fallen[to] = Some(self.board[from]);
            }
        }
        self.fill(&fallen, like);
        self.steps += 1;
    }

    /// The input, if it plays as planned. `spare` colours follow those that it uses.
    pub fn finish(mut self, spare: &[u8], options: &Options) -> Option<Puzzle> {
        let mut lines_through = vec![Vec::new(); self.pieces.len()];
        for three in &self.threes {
            three.iter().for_each(|&piece| lines_through[piece].push(three));
        }
        for (piece, lines) in lines_through.iter().enumerate() {
            let Piece { colour: preferred, is_fixed: false } = self.pieces[piece] else { continue };
            let has = |other: usize, colour| {
                other == piece || self.pieces[other].is_fixed && self.pieces[other].colour == colour
            };
            let makes_run = |colour| lines.iter().any(|line| line.iter().all(|&p| has(p, colour)));
            let mut choices =
                (0..options.colours).map(|n| (preferred - 1 + n) % options.colours + 1);
            let colour = choices.find(|&colour| !makes_run(colour))?;
            self.pieces[piece] = Piece { colour, is_fixed: true };
        }
        let colour = |piece: usize| self.pieces[piece].colour;
        let used = self.refill.iter().map(|&piece| colour(piece));
        let puzzle = Puzzle {
            board: self.start.map(|piece| piece.map_or(Tile::Empty, |p| Tile::Colour(colour(p)))),
            refill: used.chain(spare.iter().copied()).take(self.period).collect(),
        };
        (puzzle.play(options).ok()?.steps.len() == self.steps).then_some(puzzle)
    }

    fn new_piece(&mut self, like: Tile) -> usize {
        self.pieces.push(Piece { colour: like.colour().unwrap_or(1), is_fixed: false });
        self.pieces.len() - 1
    }

    fn fill(&mut self, fallen: &Grid<Option<usize>>, like: &Board) {
        let columns = engine::lines(like, Axis::Down);
        for &at in columns.iter().flat_map(|column| column.iter().rev()) {
            self.board[at] = fallen[at].unwrap_or_else(|| {
                let piece = match self.refill.len().checked_sub(self.period) {
                    Some(earlier) => self.refill[earlier],
                    None => self.new_piece(like[at]),
                };
                self.refill.push(piece);
                piece
            });
        }
        for line in columns.into_iter().chain(engine::lines(like, Axis::Across)) {
            let pieces = |three: &[Position]| three.iter().map(|&at| self.board[at]).collect();
            self.threes.extend(line.windows(MIN_RUN).map(pieces));
        }
    }
}
