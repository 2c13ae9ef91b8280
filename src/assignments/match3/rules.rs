//! The match-3 assignment under one set of options: its inputs, and how a program gets them.

use super::board::Tile;
use super::checks::{CASCADE, FALL, POINTS, REFILL, RESULT, RUNS, TOTAL, VARIETY};
use super::game::Game;
use super::options::Options;
use super::puzzle::Puzzle;
use super::{generate, pictures, shrink};
use crate::assignments::interface::{Engine, InputGenerator};
use crate::graders::{Executor, Shrinker};
use crate::grid::Grid;
use crate::model::{AuthorError, Bytes, Case, Evidence, Files, Task};
use crate::rng::SeededRng;
use crate::text;

const INPUT_FILE: &str = "board.txt";

pub struct Match3 {
    pub options: Options,
}

impl Match3 {
    pub fn all_checks(&self) -> Vec<&'static str> {
        let last = if self.options.random { VARIETY } else { RESULT };
        vec![RUNS, POINTS, FALL, REFILL, CASCADE, TOTAL, last]
    }

    /// A random game starts from an empty board, and the program chooses its refill.
    pub fn puzzle(&self, case: &Case) -> Option<Puzzle> {
        if self.options.random {
            let board = Grid::from_fn(self.options.rows, self.options.columns, |_| Tile::Empty);
            return Some(Puzzle { board, refill: vec![1] });
        }
        Puzzle::parse(case.input_text()).ok()
    }

    pub fn played(&self, input: &str) -> Option<(Puzzle, Game)> {
        let puzzle = Puzzle::parse(input).ok()?;
        let game = puzzle.play(&self.options).ok()?;
        Some((puzzle, game))
    }
}

impl Engine for Match3 {
    fn clean_input(&self, saved: &[u8]) -> Result<Bytes, AuthorError> {
        if self.options.random {
            return Err(AuthorError::new("a program that draws its own colours takes no input")
                .help("use the cases `@games`, or a spec without `random = true`"));
        }
        let puzzle = Puzzle::parse_fixture(&text::decode(saved), &self.options)?;
        puzzle.play(&self.options)?;
        Ok(puzzle.to_string().into())
    }

    fn solve(&self, saved: &[u8]) -> Result<String, AuthorError> {
        Ok(Puzzle::parse(&text::decode(saved))?.play(&self.options)?.to_string())
    }
}

impl Executor for Match3 {
    fn task(&self, case: &Case) -> Task {
        let (args, files) = if self.options.random {
            (case.args.clone(), Files::new())
        } else {
            (vec![INPUT_FILE.into()], Files::from([(INPUT_FILE.into(), case.input.clone())]))
        };
        Task::Program { args, stdin: case.input.clone().into(), files, collect: Vec::new() }
    }

    fn describe(&self, case: &Case) -> Evidence {
        match Puzzle::parse(case.input_text()) {
            Ok(puzzle) => pictures::input(&puzzle),
            Err(_) => Evidence::log("Argument", &case.args.join(" ")),
        }
    }
}

impl InputGenerator for Match3 {
    fn kinds(&self) -> Vec<&'static str> {
        generate::KINDS.into()
    }

    fn generate(&self, kind: &str, size: usize, rng: &mut SeededRng) -> Option<String> {
        Some(generate::generate(kind, size, rng, &self.options)?.to_string())
    }
}

impl Shrinker for Match3 {
    fn size(&self, input: &str) -> usize {
        self.played(input).map_or(usize::MAX, |(puzzle, game)| shrink::size(&puzzle, &game))
    }

    fn simplify(&self, input: &str) -> Vec<String> {
        let Ok(puzzle) = Puzzle::parse_fixture(input, &self.options) else { return Vec::new() };
        shrink::simplify(&puzzle, &self.options).iter().map(Puzzle::to_string).collect()
    }

    fn is_hard_to_read(&self, input: &str) -> bool {
        self.played(input).is_some_and(|(_, game)| shrink::is_hard_to_read(&game))
    }
}
