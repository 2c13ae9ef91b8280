//! The rules, tried on simulated programs.

mod diagnosis;
mod engine;
mod generating;
mod inputs;
mod judging;
mod reading;

use std::fs;
use std::path::Path;

use super::mistakes::{self, Mistake};
use super::puzzle::Puzzle;
use super::{Match3, Options};
use crate::assignments::Engine;
use crate::graders::{Batch, Context, Diagnoser, Diagnosis, Judge, Judgement};
use crate::model::properties::seeded;
use crate::model::{Case, Run};

fn standard() -> Match3 {
    Match3 { options: Options::default() }
}

fn random() -> Match3 {
    Match3 { options: Options { random: true, ..Options::default() } }
}

fn fixtures() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/match3");
    let case = |path: std::path::PathBuf| {
        let input = standard().clean_input(&fs::read(&path).unwrap()).unwrap();
        Case::new(path.file_stem().unwrap().to_str().unwrap(), input)
    };
    let mut cases: Vec<Case> =
        fs::read_dir(folder).unwrap().map(|entry| case(entry.unwrap().path())).collect();
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    cases
}

fn named(names: &[&str]) -> Vec<Case> {
    let cases: Vec<Case> = fixtures().into_iter().filter(|c| names.contains(&&*c.name)).collect();
    assert_eq!(cases.len(), names.len());
    cases
}

/// What a program with these mistakes prints.
fn output(mistakes: &[Mistake], case: &Case) -> String {
    let puzzle = Puzzle::parse(case.input_text()).unwrap();
    let game =
        mistakes::play(mistakes, &puzzle.board, puzzle.colours_after(0), &Options::default());
    game.unwrap_or_else(|| panic!("{} never settles under {mistakes:?}", case.name)).to_string()
}

/// Some cases, and what a program did on each.
struct Trial<'a> {
    rules: Match3,
    cases: &'a [Case],
    runs: Vec<Run>,
}

impl<'a> Trial<'a> {
    fn new(cases: &'a [Case], program: impl Fn(&Case) -> String) -> Trial<'a> {
        let runs = cases.iter().map(|case| Run::printing(program(case))).collect();
        Trial { rules: standard(), cases, runs }
    }

    fn batch(&self) -> Batch<'_> {
        Batch::new(Context::empty(), &self.cases.iter().collect::<Vec<_>>(), &self.runs)
    }

    fn judge(&self) -> Vec<Judgement> {
        self.rules.judge(&self.batch()).unwrap()
    }

    fn diagnose(&self) -> Vec<Diagnosis> {
        self.rules.diagnose(&self.batch(), &self.judge())
    }

    fn codes(&self) -> Vec<String> {
        let mut codes: Vec<String> = self.diagnose().into_iter().map(|found| found.code).collect();
        codes.sort();
        codes
    }

    /// The checks that fail on some case, or that pass on some case.
    fn checks_that(&self, pass: bool) -> Vec<&'static str> {
        let marks: Vec<_> = self.judge().into_iter().flat_map(|case| case.results).collect();
        let happens = |check: &&str| marks.iter().any(|m| m.check == *check && m.passed() == pass);
        self.rules.all_checks().into_iter().filter(happens).collect()
    }

    /// The first message of each failing case.
    fn messages(&self) -> Vec<String> {
        let first =
            |case: Judgement| Some(case.results.into_iter().find_map(|m| m.finding)?.message);
        self.judge().into_iter().filter_map(first).collect()
    }
}
