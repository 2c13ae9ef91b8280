//! The match-3 assignment.
//!
//! `engine` plays the game. `reading` turns what a program printed into boards and numbers, `audit`
//! judges them stage by stage, and `mistakes` says which known mistakes would have led to them.

mod audit;
mod board;
mod builder;
mod checks;
mod engine;
mod game;
mod generate;
mod judge;
mod marks;
mod mistakes;
mod options;
mod pictures;
mod puzzle;
mod random_games;
mod reading;
mod rules;
mod shrink;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use options::Options;

use super::interface::Assignment;
use crate::graders::{Grader, KnownMistake, Solution};
use crate::model::{AuthorError, Case, Cause, Failure, Run};
use crate::rng::SeededRng;
use mistakes::Mistake;
use rules::Match3;

pub fn assignment(options: Options) -> Result<Assignment, AuthorError> {
    options.validate()?;
    let rules = Arc::new(Match3 { options });
    let simulation = |mistake: Option<Mistake>| {
        let rules = Arc::clone(&rules);
        Solution::Simulation(Arc::new(move |case| simulate(&rules, mistake, case)))
    };
    let known = |mistake: Mistake| {
        let (code, variant) = (mistake.code()?.to_owned(), mistake.variant());
        Some(KnownMistake { code, variant, solution: simulation(Some(mistake)) })
    };
    let grader = Grader {
        executor: Some(rules.clone()),
        diagnosers: vec![rules.clone()],
        reference: Some(simulation(None)),
        known_mistakes: mistakes::catalogue(&rules.options).into_iter().filter_map(known).collect(),
        ..Grader::new(&rules.all_checks(), rules.clone())
    };
    Ok(if rules.options.random {
        Assignment {
            built_in_cases: random_games::games(),
            nondeterminism: Some(random_games::NOTICE),
            ..Assignment::new(Grader { replayer: Some(rules.clone()), ..grader }, rules)
        }
    } else {
        Assignment {
            generator: Some(rules.clone()),
            shrinker: Some(rules.clone()),
            ..Assignment::new(grader, rules)
        }
    })
}

/// What a right program, or one with this mistake, would do with the case.
fn simulate(rules: &Match3, mistake: Option<Mistake>, case: &Case) -> Run {
    let options = &rules.options;
    let game = rules.puzzle(case).and_then(|puzzle| {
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
