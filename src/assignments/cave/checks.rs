//! The checks of the cave assignment, and the cases that each applies to.

use super::calls::{BUILT_IN, MAIN, OWN_CAVE, TWO_AT_ONCE};
use super::rules::CaveRules;
use crate::model::{Case, Contract};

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

/// What a wrong path costs, and nothing else.
pub const PATH_CHECKS: &[&str] = &[PATH, FINDS_POOL];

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

pub fn applies(rules: &CaveRules, check: &str, case: &Case) -> bool {
    let is_class = rules.contract == Contract::Class;
    match (case.built_in(), check) {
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
            rules.info(case).is_some_and(|info| match check {
                NO_PATH => info.path.is_none(),
                REPEATABLE => info.path.is_some() && is_class,
                FINDS_POOL => info.path.is_some() && !info.is_example,
                _ => info.path.is_some(),
            })
        }
        _ => false,
    }
}
