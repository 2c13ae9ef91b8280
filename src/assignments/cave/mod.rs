//! The cave explorer assignment. `engine` is the reference; the rest judges and explains.

mod answer;
mod calls;
mod checks;
mod diagnose;
mod draw;
mod engine;
mod fixture;
mod generate;
mod info;
mod judge;
mod mistakes;
mod options;
mod output;
mod path;
mod rules;
mod searches;
mod shrink;
mod simulate;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use options::Options;

use super::interface::Assignment;
use crate::graders::{Grader, KnownMistake, Solution};
use crate::model::{AuthorError, Contract};
use mistakes::MistakeVariant;
use rules::CaveRules;

pub fn assignment(options: Options) -> Result<Assignment, AuthorError> {
    options.validate()?;
    let cache = Arc::default();
    let [class, program] = [Contract::Class, Contract::Program].map(|contract| {
        grader(Arc::new(CaveRules {
            options: options.clone(),
            contract,
            cache: Arc::clone(&cache),
        }))
    });
    let options = Arc::new(options);
    Ok(Assignment {
        class_grader: Some(Arc::new(Grader { harness: Some(Arc::new(calls::harness)), ..class })),
        generator: Some(options.clone()),
        shrinker: Some(Arc::new(shrink::CaveShrinker)),
        built_in_cases: calls::built_in_cases(),
        ..Assignment::new(program, options)
    })
}

fn grader(rules: Arc<CaveRules>) -> Grader {
    let contract = rules.contract;
    let simulation = |way| {
        let run = move |case: &_| simulate::simulate(way, case, contract).unwrap_or_default();
        Solution::Simulation(Arc::new(run))
    };
    let info = |way: MistakeVariant| KnownMistake {
        code: way.mistake().text().code.to_owned(),
        variant: way.variant(),
        solution: simulation(Some(way)),
    };
    Grader {
        check_phrases: vec![(checks::FINDS_POOL, "you find the pool")],
        executor: Some(rules.clone()),
        diagnosers: vec![rules.clone()],
        reference: Some(simulation(None)),
        known_mistakes: MistakeVariant::all(&rules.options, contract)
            .into_iter()
            .map(info)
            .collect(),
        ..Grader::new(checks::CHECKS, rules)
    }
}
