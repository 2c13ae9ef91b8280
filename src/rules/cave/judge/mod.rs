//! The checks of the cave assignment.

mod layout;
mod main_method;
mod own_cave;
mod path;
mod two_at_once;

pub use path::finding as path_finding;

use super::answer::{self, Answer, Got, Lack, Members};
use super::calls::{BUILT_IN, MAIN, OWN_CAVE, TWO_AT_ONCE};
use super::path::{Standing, standing};
use super::{CaveRules, draw};
use crate::model::{Case, Contract, Evidence, Finding};
use crate::rules::{Judgement, Mark, Work};

pub const START_LAYOUT: &str = "start-layout";
pub const PATH: &str = "path";
pub const NO_PATH: &str = "no-path";
pub const SOLVED: &str = "solve";
pub const FINAL_LAYOUT: &str = "final-layout";
pub const LOWER_CASE: &str = "lower-case";
pub const EXACT_STRING: &str = "to-string";
pub const REPEATABLE: &str = "repeatable";
pub const INDEPENDENT: &str = "independent";
pub const MAIN_CAVES: &str = "main-caves";
pub const MAIN_PATHS: &str = "main-paths";
pub const MAIN_FINAL_LAYOUTS: &str = "main-final-layouts";
pub const MAIN_ORDER: &str = "main-order";
pub const FINDS_POOL: &str = "finds-pool";

pub const MAIN_CHECKS: [&str; 4] = [MAIN_CAVES, MAIN_PATHS, MAIN_FINAL_LAYOUTS, MAIN_ORDER];

pub const CHECKS: &[&str] = &[
    START_LAYOUT,
    PATH,
    NO_PATH,
    SOLVED,
    FINAL_LAYOUT,
    LOWER_CASE,
    EXACT_STRING,
    REPEATABLE,
    INDEPENDENT,
    MAIN_CAVES,
    MAIN_PATHS,
    MAIN_FINAL_LAYOUTS,
    MAIN_ORDER,
    OWN_CAVE,
    FINDS_POOL,
];

pub fn applies(rules: &CaveRules, check: &str, case: &Case, contract: Contract) -> bool {
    let is_class = contract == Contract::Class;
    match (case.own, check) {
        (
            Some(BUILT_IN),
            START_LAYOUT | PATH | SOLVED | FINAL_LAYOUT | LOWER_CASE | EXACT_STRING,
        )
        | (Some(TWO_AT_ONCE), INDEPENDENT)
        | (Some(OWN_CAVE), OWN_CAVE)
        | (None, SOLVED | EXACT_STRING) => is_class,
        (Some(MAIN), _) => is_class && MAIN_CHECKS.contains(&check),
        (None, START_LAYOUT | FINAL_LAYOUT) => true,
        (None, PATH | NO_PATH | LOWER_CASE | REPEATABLE | FINDS_POOL) => {
            rules.known(case).is_some_and(|known| match check {
                NO_PATH => known.path.is_none(),
                REPEATABLE => known.path.is_some() && is_class,
                FINDS_POOL => known.path.is_some() && !known.is_example,
                _ => known.path.is_some(),
            })
        }
        _ => false,
    }
}

pub fn judge(rules: &CaveRules, work: &Work<'_>) -> Vec<Judgement> {
    let judged = work.attempts.iter().zip(answer::answers(rules, work)).map(|(attempt, answer)| {
        let checks =
            CHECKS.iter().filter(|check| applies(rules, check, attempt.case, work.contract));
        match (attempt.case.own, answer) {
            (own, Some(answer)) => {
                checks.map(|check| mark(check, &answer, own.is_some())).collect()
            }
            (Some(MAIN), _) => main_method::judge(&rules.options, attempt.run, work.files),
            (Some(OWN_CAVE), _) => {
                [own_cave::judge(&rules.options, work.files)].into_iter().collect()
            }
            (Some(TWO_AT_ONCE), _) => [two_at_once::judge(attempt.run)].into_iter().collect(),
            _ => Judgement::default(),
        }
    });
    judged.collect()
}

fn mark(check: &'static str, answer: &Answer, is_built_in: bool) -> Mark {
    let marked = match (check, &answer.members) {
        (START_LAYOUT, _) => layout::starting(answer),
        (FINAL_LAYOUT, _) => layout::last(answer),
        (LOWER_CASE, _) => path::lower_case(answer),
        (FINDS_POOL, _) => path::finds_pool(answer),
        (SOLVED, Some(members)) => solved(answer, members, is_built_in),
        (EXACT_STRING, Some(members)) => layout::exact_string(answer, members),
        (REPEATABLE, Some(members)) => repeatable(answer, members),
        _ => path::judge(check, answer, is_built_in),
    };
    marked.unwrap_or_else(|lack| lacking(check, lack))
}

fn lacking(check: &'static str, lack: Lack) -> Mark {
    match lack {
        Lack::Failed(failure) => Mark::failed(check, &failure),
        Lack::Absent(finding) => Mark::wrong(check, finding),
    }
}

fn got<T>(value: &Got<T>) -> Got<&T> {
    value.as_ref().map_err(Lack::clone)
}

fn solved(answer: &Answer, members: &Members, is_built_in: bool) -> Got<Mark> {
    let (said, known) = (*got(&members.solved)?, &answer.known);
    let picture = || Evidence::pictures([draw::solved(known)]);
    if said != known.path.is_some() {
        let truth = if said { "cannot be" } else { "can be" };
        let message = format!("solve() returned {said}, but the pool {truth} reached.");
        return Ok(Mark::wrong(SOLVED, Finding::new(message).with(picture())));
    }
    // On one fixed cave, `return true` alone would be right.
    let shows_cave = answer.start.as_ref().is_ok_and(|layout| layout.fits);
    let finds_pool = answer.given().is_some_and(|given| standing(known, given) != Standing::Wrong);
    if is_built_in && !shows_cave && !finds_pool {
        let message = "solve() counts once toString() or getPath() shows that the cave is there.";
        return Ok(Mark::wrong(SOLVED, Finding::new(message)));
    }
    Ok(Mark::right(SOLVED))
}

fn repeatable(answer: &Answer, members: &Members) -> Got<Mark> {
    let (first, second) = (got(&answer.path)?, got(&members.second_path)?);
    if first == second {
        return Ok(Mark::right(REPEATABLE));
    }
    let message = format!(
        "getPath() gave {}. Asked again, it gave {}.",
        path::quoted(first),
        path::quoted(second)
    );
    Ok(Mark::wrong(REPEATABLE, Finding::new(message)))
}
