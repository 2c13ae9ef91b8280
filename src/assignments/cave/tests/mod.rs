//! The cave rules without running any program.

mod engine;
mod files;
mod mistakes;
mod printing;

use std::path::Path;

use std::sync::Arc;

use super::shrink::CaveShrinker;
use super::{Options, calls, grader, rules::CaveRules};
use crate::assignments::{Engine, InputGenerator};
use crate::graders::{Context, Diagnosis, Grader, Judgement, Shrinker, Solution};
use crate::model::properties::seeded;
use crate::model::{Case, Contract, Run};
use crate::rng::SeededRng;

fn corridor() -> Options {
    Options::default()
}

fn maze() -> Options {
    Options { corridor: false, ..Options::default() }
}

fn grader_of(options: &Options, contract: Contract) -> Grader {
    grader(Arc::new(CaveRules { options: options.clone(), contract, cache: Arc::default() }))
}

fn generated(rules: &Options, kind: usize, size: usize, seed: u32) -> String {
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
    rules: &Options,
    contract: Contract,
    cases: &[Case],
    runs: &[Run],
) -> (Vec<Judgement>, Vec<Diagnosis>) {
    let (grader, cases): (_, Vec<&Case>) = (grader_of(rules, contract), cases.iter().collect());
    let outcomes = grader.judge(Context::empty(), &cases, runs.to_vec()).unwrap().0;
    let diagnoses =
        grader.diagnose(Context::empty(), &cases.into_iter().zip(&outcomes).collect::<Vec<_>>());
    (outcomes.into_iter().map(|outcome| outcome.judgement).collect(), diagnoses)
}

fn failed_checks(judgements: &[Judgement]) -> Vec<&'static str> {
    let failed = judgements
        .iter()
        .flat_map(|judgement| &judgement.results)
        .filter(|result| !result.passed());
    let mut checks: Vec<&str> = failed.map(|result| result.check).collect();
    checks.sort_unstable();
    checks.dedup();
    checks
}
