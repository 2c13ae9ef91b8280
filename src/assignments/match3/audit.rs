//! Judging each stage of a game against the student's own previous stage, so that one error
//! is not charged for again in later stages.

use super::board::{Board, Cells, Tile, differences, gaps};
use super::checks::{CASCADE, FALL, POINTS, REFILL, RESULT, RUNS, TOTAL};
use super::options::Options;
use super::pictures::{picture, pointing_at, points_by_group, side_by_side};
use super::puzzle::Puzzle;
use super::reading::{Ending, ParseError, PrintedNumber, PrintedStep, Transcript};
use super::{engine, marks};
use crate::grid::{Grid, Position};
use crate::model::{Evidence, Finding, Role};
use crate::text::{self, count};

/// One stage that is wrong.
pub struct StageError {
    pub check: &'static str,
    /// Counted from 0. The settled board comes after the last step.
    pub step: usize,
    pub finding: Finding,
}

/// A printed game, and what is wrong with it.
pub struct Audit {
    pub puzzle: Puzzle,
    pub game: Transcript,
    /// In the order of the game.
    pub errors: Vec<StageError>,
    /// The index of an error after which no stage can earn anything.
    fatal: Option<usize>,
}

/// The board that each filling begins from, with the count of colours used before it.
pub struct Filling<'a> {
    pub before: &'a Board,
    pub used: usize,
    pub filled: &'a Board,
}

impl Audit {
    pub fn new(puzzle: Puzzle, game: Transcript, stdout: &[u8], options: &Options) -> Audit {
        let mut audit = Audit { puzzle, game, errors: Vec::new(), fatal: None };
        let mut auditor = Auditor { audit: &audit, stdout, options, errors: Vec::new() };
        let is_fatal = auditor.game().is_none();
        audit.errors = auditor.errors;
        audit.fatal = audit.errors.len().checked_sub(1).filter(|_| is_fatal);
        audit
    }

    /// The index of the error that costs this check, if one does.
    pub fn failing(&self, check: &str) -> Option<usize> {
        self.errors.iter().position(|error| error.check == check).or(self.fatal)
    }

    pub fn is_fatal(&self) -> bool {
        self.fatal.is_some()
    }

    /// Whether this error is the one that costs this check, though the check is not its own.
    pub fn loses_to_fatal_error(&self, check: &str, error: Option<&StageError>) -> bool {
        let fatal = self.fatal.filter(|&fatal| self.failing(check) == Some(fatal));
        fatal.zip(error).is_some_and(|(fatal, error)| std::ptr::eq(&self.errors[fatal], error))
    }

    /// Whether the output begins with a board that belongs to the input.
    pub fn plays_the_input(&self) -> bool {
        self.game.first_board().is_some_and(|first| moved(&self.puzzle.board, first).is_empty())
    }

    /// One for each step, and one for the settled board.
    pub fn fillings(&self) -> Vec<Filling<'_>> {
        let steps = &self.game.steps;
        let fallen = steps.iter().filter_map(|step| step.fallen.as_ref());
        let filled = steps.iter().map(|step| &step.filled).chain(self.game.settled());
        let mut used = 0;
        let pair = |(before, filled)| {
            let filling = Filling { before, used, filled };
            used += gaps(before).len();
            filling
        };
        [&self.puzzle.board].into_iter().chain(fallen).zip(filled).map(pair).collect()
    }
}

/// The colours of `before` that are not in the same place in `after`.
fn moved(before: &Board, after: &Board) -> Cells {
    &differences(before, after) - &gaps(before)
}

struct Auditor<'a> {
    audit: &'a Audit,
    stdout: &'a [u8],
    options: &'a Options,
    errors: Vec<StageError>,
}

impl Auditor<'_> {
    /// `None` when the last error is fatal.
    fn game(&mut self) -> Option<()> {
        let Audit { puzzle, game, .. } = self.audit;
        if !self.audit.plays_the_input() {
            let finding = match game.first_board() {
                Some(first) => not_the_input(&puzzle.board, first),
                None => self.unreadable(game.end.as_ref().err()?),
            };
            self.note(RUNS, 0, Some(finding));
            return None;
        }
        for (index, filling) in self.audit.fillings().iter().enumerate() {
            self.note(REFILL, index, self.refill(index, filling));
            let Some(step) = game.steps.get(index) else { break };
            self.note(RUNS, index, wrong_marks(index + 1, step));
            if marks::removed(&step.filled, &step.marked).is_empty()
                && !engine::runs(&step.filled).is_empty()
            {
                return None;
            }
            self.note(FALL, index, wrong_fall(index + 1, step));
            if step.fallen.is_some() || step.points != PrintedNumber::Missing {
                self.note(POINTS, index, self.points(index + 1, step));
            }
        }
        match &game.end {
            Ok(ending) => self.ending(ending)?,
            Err(stop) => self.cut_short(stop),
        }
        Some(())
    }

    fn ending(&mut self, ending: &Ending) -> Option<()> {
        let steps = self.audit.game.steps.len();
        let runs_left = runs_left(steps, &ending.settled);
        if steps == 0 && runs_left.is_some() {
            self.note(RUNS, 0, runs_left);
            return None;
        }
        self.note(CASCADE, steps, runs_left);
        self.note(TOTAL, steps, self.total(ending));
        if !self.options.random {
            self.note(RESULT, steps, self.result(ending));
        }
        Some(())
    }

    /// The stages that were shown keep their credit.
    fn cut_short(&mut self, stop: &ParseError) {
        let steps = &self.audit.game.steps;
        let last = steps.last().filter(|step| step.fallen.is_none());
        let no_points = last.filter(|step| step.points == PrintedNumber::Missing).map(|_| POINTS);
        let unseen = last.map(|_| FALL).into_iter().chain(no_points);
        for check in unseen.chain([REFILL, CASCADE, TOTAL, RESULT]) {
            self.note(check, steps.len(), Some(self.unreadable(stop)));
        }
    }

    fn note(&mut self, check: &'static str, step: usize, finding: Option<Finding>) {
        self.errors.extend(finding.map(|finding| StageError { check, step, finding }));
    }

    fn unreadable(&self, ParseError { expected, found, line }: &ParseError) -> Finding {
        if self.stdout.trim_ascii().is_empty() {
            return Finding::new(format!("Your program printed nothing. Print {expected}."));
        }
        let read = match self.audit.game.steps.len() {
            0 => String::new(),
            steps => format!(", after {}", count(steps, "step")),
        };
        let output = text::unify_line_ends(text::output(self.stdout));
        let nearby = (1..).zip(output.lines()).skip(line.saturating_sub(4)).take(10);
        let numbered = nearby.map(|(number, text)| {
            let pointer = if number == *line { '>' } else { ' ' };
            format!("{pointer}{number:>4}  {}", text::excerpt(&text::strip_colour(text), 70))
        });
        Finding::new(format!(
            "Reading stopped at line {line} of your output{read}: {found}. Expected {expected}."
        ))
        .with(Evidence::log("Your output", &numbered.collect::<Vec<_>>().join("\n")))
    }

    fn refill(&self, index: usize, &Filling { before, used, filled }: &Filling) -> Option<Finding> {
        let when = match index {
            0 => "Before step 1".to_owned(),
            step => format!("After step {step}"),
        };
        let right = if self.options.random {
            let kept = |at| if before[at].is_gap() { filled[at] } else { before[at] };
            Grid::from_fn(before.height(), before.width(), kept)
        } else {
            engine::fill(before, self.audit.puzzle.colours_after(used))
        };
        let previous = index.checked_sub(1).map(|index| &self.audit.game.steps[index].marked);
        let message = if let Some(at) = moved(before, filled).first() {
            format!("{when}, filling changes {at}, which was not empty.")
        } else if let Some(at) = gaps(filled).first() {
            let message = format!("{when}, {at} is left empty. Every empty cell gets a colour.");
            if self.options.random {
                let board = pointing_at(picture("Yours", filled), Role::Actual, &gaps(filled));
                return Some(Finding::new(message).with(Evidence::pictures([board])));
            }
            message
        } else if gaps(before).is_empty() && previous.is_some_and(|board| !gaps(board).is_empty()) {
            return Some(Finding::new(format!(
                "{when}, your fallen board has no empty cell, so the refill cannot be followed. \
                 Print that board before you fill it."
            )));
        } else {
            let wrong = differences(filled, &right);
            let &at = wrong.iter().min_by_key(|at| (at.column, usize::MAX - at.row))?;
            let (yours, right) = (filled[at].symbol(), right[at].symbol());
            format!("{when}, {at} should be filled with colour {right}, but you have {yours}.")
        };
        Some(Finding::new(message).with(side_by_side(filled, &right)))
    }

    fn points(&self, number: usize, step: &PrintedStep) -> Option<Finding> {
        let due = step.due;
        let message = match step.points {
            PrintedNumber::Number(points) if points == due => return None,
            PrintedNumber::Number(points) => {
                format!("Step {number} should score {due}, but you gave {points}.")
            }
            PrintedNumber::Missing => format!(
                "Step {number}'s points were not found. \
                 Print a line such as `Points: {due}` after the fallen board."
            ),
            PrintedNumber::Guesses => format!(
                "The same numbers follow every step. Print only the step's points: \
                 {due} for step {number}."
            ),
        };
        let groups = marks::groups_of_marks(&step.filled, &step.marked, Some(due), self.options);
        let removed = marks::removed(&step.filled, &step.marked);
        let board = picture(format!("Step {number}"), &step.filled);
        Some(
            Finding::new(message)
                .with(Evidence::pictures([pointing_at(board, Role::Expected, &removed)]))
                .with(points_by_group(&groups, &step.filled, self.options)),
        )
    }

    fn total(&self, ending: &Ending) -> Option<Finding> {
        let game = &self.audit.game;
        let sum = game.sum();
        let finding = Finding::new(match ending.total {
            PrintedNumber::Number(total) if total == sum => return None,
            PrintedNumber::Number(total) if game.steps.is_empty() => {
                return Some(Finding::new(format!(
                    "Nothing was removed, but your total is {total}."
                )));
            }
            PrintedNumber::Number(total) => {
                format!("Your steps add up to {sum}, but your total is {total}.")
            }
            PrintedNumber::Missing | PrintedNumber::Guesses => {
                return Some(Finding::new(format!(
                    "The total was not found. \
                     Print one line such as `Total: {sum}` after the settled board."
                )));
            }
        });
        let row = |(number, step): (usize, &PrintedStep)| {
            vec![number.to_string(), step.points.number().unwrap_or(step.due).to_string()]
        };
        let rows = (1..).zip(&game.steps).map(row).collect();
        Some(finding.with(Evidence::Table { header: vec!["Step".into(), "Points".into()], rows }))
    }

    fn result(&self, ending: &Ending) -> Option<Finding> {
        let right = self.audit.puzzle.play(self.options).ok()?;
        let end = format!("a total of {} after {}", right.total, count(right.steps.len(), "step"));
        if ending.settled != right.settled {
            let message = format!("The game should settle on another board, with {end}.");
            Some(Finding::new(message).with(side_by_side(&ending.settled, &right.settled)))
        } else {
            let yours = match ending.total.number() {
                Some(total) if total == right.total => return None,
                Some(total) => format!("your total is {total}"),
                None => "no total was found after your settled board".to_owned(),
            };
            Some(Finding::new(format!("The game should end with {end}, but {yours}.")))
        }
    }
}

fn not_the_input(start: &Board, first: &Board) -> Finding {
    let cells = moved(start, first);
    let place = cells.first().map(|at| format!(" at {at}")).unwrap_or_default();
    Finding::new(format!(
        "Your first board differs from the input{place}. \
         Begin with the given board, top row first, with its empty cells filled."
    ))
    .with(Evidence::pictures([
        pointing_at(picture("Yours", first), Role::Actual, &cells),
        pointing_at(picture("Input", start), Role::Expected, &cells),
    ]))
}

fn wrong_marks(number: usize, PrintedStep { filled, marked, .. }: &PrintedStep) -> Option<Finding> {
    let right = engine::mark(filled, &engine::groups(&engine::runs(filled)));
    let &at = differences(marked, &right).first()?;
    let problem = match (marked[at], right[at]) {
        (Tile::Removed, _) => format!("you remove {at}, which is in no run"),
        (Tile::Empty, Tile::Removed) => format!("{at} is removed, so it should be shown as `*`"),
        (yours, Tile::Removed) if yours == filled[at] => {
            format!("{at} is in {}, but you do not remove it", run_through(at, filled))
        }
        _ => format!("{at} changes between the filled board and the marked one"),
    };
    Some(Finding::new(format!("In step {number}, {problem}.")).with(side_by_side(marked, &right)))
}

fn run_through(at: Position, board: &Board) -> String {
    let run = engine::runs(board).into_iter().find(|run| run.cells.contains(&at));
    run.map_or_else(String::new, |run| format!("a run of {} {}", run.cells.len(), run.axis))
}

fn wrong_fall(number: usize, step: &PrintedStep) -> Option<Finding> {
    let (fallen, right) = (step.fallen.as_ref()?, engine::fall(&step.marked));
    let wrong = differences(fallen, &right);
    let &at = wrong.iter().min_by_key(|at| (at.column, usize::MAX - at.row))?;
    let name = |tile| match tile {
        Tile::Empty => "empty".to_owned(),
        Tile::Removed => "still `*`".to_owned(),
        Tile::Colour(colour) => format!("colour {colour}"),
    };
    let (yours, expected) = (name(fallen[at]), name(right[at]));
    let message =
        format!("After the fall in step {number}, {at} should be {expected}, but it is {yours}.");
    Some(Finding::new(message).with(side_by_side(fallen, &right)))
}

fn runs_left(steps: usize, settled: &Board) -> Option<Finding> {
    let cells: Cells = engine::runs(settled).into_iter().flat_map(|run| run.cells).collect();
    let &at = cells.first()?;
    let run = run_through(at, settled);
    let message = match steps {
        0 => format!(
            "You remove nothing, but the board has {run} from {at}. With no step to judge, the later stages earn nothing in this game."
        ),
        _ => format!("You stop after step {steps}, but the board still has {run} from {at}."),
    };
    let board = pointing_at(picture("Your last board", settled), Role::Expected, &cells);
    Some(Finding::new(message).with(Evidence::pictures([board])))
}
