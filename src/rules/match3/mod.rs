//! The match-3 assignment.
//!
//! `engine` plays the game. `reading` turns what a program printed into boards and numbers, `audit`
//! judges them stage by stage, and `mistakes` says which known mistakes would have led to them.

mod audit;
mod board;
mod engine;
mod game;
mod generate;
mod luck;
mod marks;
mod mistakes;
mod options;
mod pictures;
mod puzzle;
mod reading;
mod shrink;
mod sketch;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use options::Options;

use super::{Attempt, Diagnosis, Judgement, KnownMistake, Mark, Rules, Work};
use crate::grid::Grid;
use crate::model::{
    AuthorError, Bytes, Case, Cause, Contract, Evidence, Failure, Files, Finding, Run, Task,
};
use crate::rng::SeededRng;
use crate::text;
use audit::Audit;
use board::Tile;
use game::Game;
use luck::Survey;
use puzzle::Puzzle;

const RUNS: &str = "runs";
const POINTS: &str = "points";
const FALL: &str = "fall";
const REFILL: &str = "refill";
const CASCADE: &str = "cascade";
const TOTAL: &str = "total";
const RESULT: &str = "result";
const VARIETY: &str = "variety";

const INPUT_FILE: &str = "board.txt";

pub fn rules(options: Options) -> Result<Box<dyn Rules>, AuthorError> {
    options.validate()?;
    Ok(Box::new(Match3 { options }))
}

struct Match3 {
    options: Options,
}

impl Match3 {
    /// A random game starts from an empty board, and its refill is the program's own affair.
    fn puzzle(&self, case: &Case) -> Option<Puzzle> {
        if self.options.random {
            let board = Grid::from_fn(self.options.rows, self.options.columns, |_| Tile::Empty);
            return Some(Puzzle { board, refill: vec![1] });
        }
        Puzzle::parse(case.input_text()).ok()
    }

    fn played(&self, input: &str) -> Option<(Puzzle, Game)> {
        let puzzle = Puzzle::parse(input).ok()?;
        let game = puzzle.play(&self.options).ok()?;
        Some((puzzle, game))
    }

    /// An audit for each attempt that ran to its end.
    fn audits(&self, work: &Work<'_>) -> Vec<Option<Audit>> {
        let puzzles: Vec<Option<Puzzle>> = (work.attempts.iter())
            .map(|attempt| self.puzzle(attempt.case).filter(|_| attempt.run.failure.is_none()))
            .collect();
        let outputs = puzzles.iter().zip(&work.attempts);
        let outputs = outputs.filter_map(|(puzzle, at)| Some((puzzle.as_ref()?, &*at.run.stdout)));
        let mut games = reading::read(&outputs.collect::<Vec<_>>(), &self.options).into_iter();
        let audit = |(puzzle, attempt): (Option<Puzzle>, &Attempt<'_>)| {
            Some(Audit::new(puzzle?, games.next()?, &attempt.run.stdout, &self.options))
        };
        puzzles.into_iter().zip(&work.attempts).map(audit).collect()
    }

    /// The checks that say something about this case.
    fn checks_of(&self, case: &Case) -> Vec<&'static str> {
        let mut checks = self.checks().to_vec();
        if let Some(puzzle) = self.puzzle(case).filter(|_| !self.options.random)
            && engine::runs(&engine::fill(&puzzle.board, puzzle.colours_after(0))).is_empty()
        {
            let is_full = board::gaps(&puzzle.board).is_empty();
            checks
                .retain(|&check| check != POINTS && check != FALL && (check != REFILL || !is_full));
        }
        checks
    }

    fn judgement(&self, case: &Case, audit: &Audit, survey: Option<&Survey<'_>>) -> Judgement {
        let mut checks = self.checks_of(case);
        checks.sort_by_key(|check| audit.failing(check).unwrap_or(usize::MAX));
        let mark = |check| {
            let slip = audit.failing(check).map(|index| audit.slips[index].finding.clone());
            let finding = slip.or_else(|| survey?.objection(check, audit));
            finding.map_or(Mark::right(check), |finding| Mark::wrong(check, finding))
        };
        let mut judgement: Judgement = checks.into_iter().map(mark).collect();
        if self.options.random {
            let steps = text::count(audit.game.steps.len(), "step");
            judgement.record = audit.game.first_board().map(|_| Finding {
                detail: pictures::cascade(&audit.game),
                ..Finding::new(format!("Your game had {steps}."))
            });
        } else if let Some(first) = judgement.marks.first().and_then(|mark| mark.finding.clone()) {
            let detail = pictures::cascade(&audit.game);
            let findings = judgement.marks.iter_mut().filter_map(|mark| mark.finding.as_mut());
            findings.filter(|finding| **finding == first).for_each(|f| f.detail = detail.clone());
        }
        judgement
    }
}

impl Rules for Match3 {
    fn checks(&self) -> &'static [&'static str] {
        if self.options.random {
            &[RUNS, POINTS, FALL, REFILL, CASCADE, TOTAL, VARIETY]
        } else {
            &[RUNS, POINTS, FALL, REFILL, CASCADE, TOTAL, RESULT]
        }
    }

    fn applies(&self, check: &str, case: &Case, _: Contract) -> bool {
        self.checks_of(case).contains(&check)
    }

    fn own_cases(&self) -> Vec<Case> {
        if self.options.random { luck::games() } else { Vec::new() }
    }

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

    fn task(&self, case: &Case, _: Contract) -> Task {
        let (args, files) = if self.options.random {
            (case.args.clone(), Files::new())
        } else {
            (vec![INPUT_FILE.into()], Files::from([(INPUT_FILE.into(), case.input.clone())]))
        };
        Task::Program { args, stdin: case.input.clone(), files, collect: Vec::new() }
    }

    fn judge(&self, work: &Work<'_>) -> Vec<Judgement> {
        let audits = self.audits(work);
        let survey = self.options.random.then(|| Survey::new(&audits, &self.options));
        let judge = |(attempt, audit): (&Attempt<'_>, &Option<Audit>)| {
            let unjudged = |check| match &attempt.run.failure {
                Some(failure) => Mark::failed(check, failure),
                None => Mark::wrong(check, Finding::new("This input is not a match-3 board.")),
            };
            match audit {
                Some(audit) => self.judgement(attempt.case, audit, survey.as_ref()),
                None => self.checks_of(attempt.case).into_iter().map(unjudged).collect(),
            }
        };
        work.attempts.iter().zip(&audits).map(judge).collect()
    }

    fn diagnose(&self, work: &Work<'_>, judgements: &[Judgement]) -> Vec<Diagnosis> {
        if judgements.iter().flat_map(|judgement| &judgement.marks).all(Mark::passed) {
            return Vec::new();
        }
        mistakes::diagnose(&self.audits(work), judgements, &self.options)
    }

    fn known_mistakes(&self, _: Contract) -> Vec<KnownMistake> {
        let known = |mistake: &mistakes::Mistake| {
            Some(KnownMistake { code: mistake.code()?, variant: mistake.variant() })
        };
        mistakes::catalogue(&self.options).iter().filter_map(known).collect()
    }

    fn imitate(&self, mistake: Option<usize>, case: &Case, _: Contract) -> Run {
        let options = &self.options;
        let mistake = mistake.and_then(|index| mistakes::catalogue(options).get(index).copied());
        let game = self.puzzle(case).and_then(|puzzle| {
            let mut rng = SeededRng::new(&[&case.name]);
            let mut given = puzzle.colours_after(0);
            let colours = std::iter::from_fn(|| match options.random {
                true => Some(generate::colour(&mut rng, options)),
                false => given.next(),
            });
            mistakes::play(mistake.as_slice(), &puzzle.board, colours, options)
        });
        let endless = || Run {
            failure: Some(Failure::new(Cause::CpuTime, "The game never settles.")),
            ..Run::default()
        };
        game.map_or_else(endless, |game| Run::printing(game.to_string()))
    }

    fn kinds(&self) -> Vec<&'static str> {
        if self.options.random { Vec::new() } else { generate::KINDS.into() }
    }

    fn generate(&self, kind: &str, size: usize, rng: &mut SeededRng) -> Option<String> {
        let puzzle = generate::generate(kind, size, rng, &self.options);
        puzzle.filter(|_| !self.options.random).map(|puzzle| puzzle.to_string())
    }

    fn simplify(&self, input: &str) -> Vec<String> {
        let Ok(puzzle) = Puzzle::parse_fixture(input, &self.options) else { return Vec::new() };
        shrink::simplify(&puzzle, &self.options).iter().map(Puzzle::to_string).collect()
    }

    fn bulk(&self, input: &str) -> usize {
        self.played(input).map_or(usize::MAX, |(puzzle, game)| shrink::bulk(&puzzle, &game))
    }

    fn is_hard_to_read(&self, input: &str) -> bool {
        self.played(input).is_some_and(|(_, game)| shrink::is_hard_to_read(&game))
    }

    fn draw(&self, case: &Case) -> Evidence {
        match Puzzle::parse(case.input_text()) {
            Ok(puzzle) => pictures::input(&puzzle),
            Err(_) => Evidence::log("Argument", &case.args.join(" ")),
        }
    }

    fn luck(&self) -> Option<&'static str> {
        self.options.random.then_some(luck::NOTICE)
    }

    fn replay(&self, work: &Work<'_>, elapsed: Duration) -> Option<(usize, Duration)> {
        self.options.random.then(|| luck::replay(&self.audits(work), elapsed))?
    }
}
