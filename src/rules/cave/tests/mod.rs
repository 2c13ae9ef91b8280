//! The cave rules through the `Rules` trait, without running any program.

mod engine;
mod files;
mod mistakes;
mod printing;

use std::path::Path;

use proptest::test_runner::{Config, RngSeed};

use super::{Options, rules};
use crate::model::{Case, Contract, Files, Run};
use crate::rng::SeededRng;
use crate::rules::{Attempt, Diagnosis, Judgement, Rules, Work};

fn corridor() -> Box<dyn Rules> {
    rules(Options::default()).unwrap()
}

fn maze() -> Box<dyn Rules> {
    rules(Options { corridor: false, ..Options::default() }).unwrap()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn generated(rules: &dyn Rules, kind: usize, size: usize, seed: u32) -> String {
    let kinds = rules.kinds();
    rules
        .generate(kinds[kind % kinds.len()], size, &mut SeededRng::new(&[&seed.to_string()]))
        .unwrap()
}

/// The bundled fixtures in these folders.
fn fixtures(folders: &[&str]) -> Vec<Case> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let files = folders
        .iter()
        .flat_map(|folder| walkdir::WalkDir::new(top.join(folder)).sort_by_file_name());
    let files = files.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    files
        .map(|path| {
            Case::new(path.file_stem().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap())
        })
        .collect()
}

fn examine(
    rules: &dyn Rules,
    contract: Contract,
    cases: &[Case],
    runs: &[Run],
) -> (Vec<Judgement>, Vec<Diagnosis>) {
    let attempts = cases.iter().zip(runs).map(|(case, run)| Attempt { case, run }).collect();
    let work = Work { contract, files: &Files::new(), attempts };
    let judgements = rules.judge(&work);
    let diagnoses = rules.diagnose(&work, &judgements);
    (judgements, diagnoses)
}

fn failed_checks(judgements: &[Judgement]) -> Vec<&'static str> {
    let failed =
        judgements.iter().flat_map(|judgement| &judgement.marks).filter(|mark| !mark.passed());
    let mut checks: Vec<&str> = failed.map(|mark| mark.check).collect();
    checks.sort_unstable();
    checks.dedup();
    checks
}
