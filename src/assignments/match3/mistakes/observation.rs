//! A program's games cut into single stages, each of which a list of mistakes predicts or not.

use super::catalogue::{Mistake, UnnamedMistake};
use super::finding::{group_sizes, removals};
use super::moving;
use super::play::{score, stops_early, total};
use crate::assignments::match3::audit::{Audit, Filling, StageError};
use crate::assignments::match3::board::{Board, Cells, gaps};
use crate::assignments::match3::checks::{CASCADE, FALL, POINTS, REFILL, RUNS, TOTAL};
use crate::assignments::match3::engine::{self, Run};
use crate::assignments::match3::{Options, marks};

pub struct Observation<'a> {
    /// The index of its attempt.
    pub case_run: usize,
    pub audit: &'a Audit,
    /// Counted from 0. The settled board comes after the last step.
    pub step: usize,
    pub stage: Stage<'a>,
    /// Set when the stage was judged wrong.
    pub error: Option<&'a StageError>,
}

pub enum Stage<'a> {
    MarkedCells(MarkedCells<'a>),
    Points(MarkedCells<'a>, i64),
    /// The board on which the program found nothing more.
    End(MarkedCells<'a>),
    Fall {
        marked: &'a Board,
        fallen: &'a Board,
    },
    Refill(Filling<'a>),
    /// The last fallen board is shown again as the settled one.
    LeftUnfilled,
    Total {
        points: Vec<i64>,
        total: i64,
    },
}

#[derive(Clone)]
pub struct MarkedCells<'a> {
    board: &'a Board,
    /// The board's real runs.
    pub runs: Vec<Run>,
    removed: Cells,
}

impl<'a> MarkedCells<'a> {
    fn new(board: &'a Board, marked: &Board) -> MarkedCells<'a> {
        MarkedCells { board, runs: engine::runs(board), removed: marks::removed(board, marked) }
    }

    fn fit(&self, mistakes: &[Mistake]) -> bool {
        removals(mistakes, self.board, &self.runs).iter().any(|way| way.cells == self.removed)
    }

    /// The sizes of the groups that a program with these mistakes sees in these marks, if it would
    /// make them.
    pub fn group_sizes(&self, mistakes: &[Mistake]) -> Option<Vec<usize>> {
        let ways = removals(mistakes, self.board, &self.runs);
        let way = ways.iter().find(|way| way.cells == self.removed)?;
        Some(group_sizes(mistakes, self.board, way))
    }
}

impl Observation<'_> {
    /// Whether this stage makes a good example: wrong points may only follow from wrong marks.
    pub fn shows_its_cause(&self) -> bool {
        !matches!(self.stage, Stage::Points(..) | Stage::LeftUnfilled)
    }

    /// Whether a program with just these mistakes would have printed this.
    pub fn fits(&self, mistakes: &[Mistake], options: &Options) -> bool {
        let has = |unnamed| mistakes.contains(&Mistake::Unnamed(unnamed));
        match &self.stage {
            Stage::MarkedCells(marks) => {
                !(stops_early(mistakes) && self.step > 0) && marks.fit(mistakes)
            }
            Stage::Points(marks, points) => marks.group_sizes(mistakes).is_some_and(|sizes| {
                has(UnnamedMistake::OtherScoring) || score(mistakes, &sizes, options) == *points
            }),
            Stage::End(marks) => {
                (stops_early(mistakes) && self.step == 1)
                    || (has(UnnamedMistake::StopsLater) && self.step > 1)
                    || marks.fit(mistakes)
            }
            Stage::Fall { marked, fallen } => moving::fall(mistakes, marked) == **fallen,
            Stage::Refill(Filling { before, used, filled }) => {
                moving::fill(mistakes, before, self.audit.puzzle.colours_after(*used)) == **filled
            }
            Stage::LeftUnfilled => stops_early(mistakes),
            Stage::Total { points, total: stated } if has(UnnamedMistake::RunningTotalAsPoints) => {
                let has_wrong_points = points.len() == 1 || self.audit.failing(POINTS).is_some();
                has_wrong_points && points.is_sorted() && points.last() == Some(stated)
            }
            Stage::Total { points, total: stated } => total(mistakes, points) == *stated,
        }
    }
}

/// Every stage of one game that says something about how the program works.
pub fn observe<'a>(case_run: usize, audit: &'a Audit, options: &Options) -> Vec<Observation<'a>> {
    let mut observations = Vec::new();
    let mut add = |check: &str, step: usize, stage: Stage<'a>| {
        let error = audit.errors.iter().find(|error| error.check == check && error.step == step);
        observations.push(Observation { case_run, audit, step, stage, error });
    };
    let steps = &audit.game.steps;
    for (index, step) in steps.iter().enumerate() {
        let marks = MarkedCells::new(&step.filled, &step.marked);
        if let Some(points) = step.points.number() {
            add(POINTS, index, Stage::Points(marks.clone(), points));
        }
        add(RUNS, index, Stage::MarkedCells(marks));
        // A wholly empty top row may have been read from a blank line, and so proves nothing.
        let is_unsure = |fallen: &Board| {
            fallen.rows().take(1).flatten().all(|tile| tile.is_gap())
                && *fallen == engine::fall(&step.marked)
        };
        if let Some(fallen) = step.fallen.as_ref().filter(|fallen| !is_unsure(fallen)) {
            add(FALL, index, Stage::Fall { marked: &step.marked, fallen });
        }
    }
    for (index, filling) in audit.fillings().into_iter().enumerate() {
        if index == steps.len() && filling.filled == filling.before {
            add(REFILL, index, Stage::LeftUnfilled);
        } else if !options.random && !gaps(filling.before).is_empty() {
            add(REFILL, index, Stage::Refill(filling));
        }
    }
    if let Ok(ending) = &audit.game.end {
        let check = if steps.is_empty() { RUNS } else { CASCADE };
        add(check, steps.len(), Stage::End(MarkedCells::new(&ending.settled, &ending.settled)));
        let points: Option<Vec<i64>> = steps.iter().map(|step| step.points.number()).collect();
        if let Some((points, total)) = points.zip(ending.total.number()).filter(|_| check != RUNS) {
            add(TOTAL, steps.len(), Stage::Total { points, total });
        }
    }
    observations
}
