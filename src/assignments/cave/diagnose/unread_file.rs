//! Programs that never explore the cave in the file that they are given.

use itertools::Itertools;

use super::collector::DiagnosisCollector;
use super::constructor;
use super::progress::{Observation, Observations};
use crate::assignments::cave::checks::{CHECKS, EXACT_STRING, LOWER_CASE, REPEATABLE};
use crate::assignments::cave::engine;
use crate::assignments::cave::fixture::{self, EXAMPLE};
use crate::assignments::cave::mistakes::Mistake;
use crate::assignments::cave::path::{PathVerdict, path_verdict};
use crate::graders::Context;
use crate::languages::Project;

/// Whether such a mistake was named. If so, the failures say nothing about the search.
pub fn name(
    collector: &mut DiagnosisCollector<'_>,
    observed: &[Observation<'_>],
    context: Context<'_>,
) -> bool {
    let from_files = || observed.iter().filter(|obs| !obs.is_built_in);
    let others: Observations<'_, '_> = from_files().filter(|obs| !obs.info().is_example).collect();
    let in_source = |is_begun| {
        let is_class = |project: &&Project| project.plans.iter().any(|plan| plan.class.is_some());
        constructor::find_mistake(context.project.filter(is_class)?, context.files, is_begun)
    };
    if explores_one_cave(&others, observed) {
        let of_form = [LOWER_CASE, EXACT_STRING, REPEATABLE];
        let checks = CHECKS.iter().copied().filter(|check| !of_form.contains(check)).collect_vec();
        let Some(diagnosis) = collector.name(Mistake::IgnoresFile, &others, &checks) else {
            return false;
        };
        let found = in_source(true).filter(|(mistake, _)| *mistake == Mistake::IgnoresFile);
        diagnosis.finding.location = found.map(|(_, location)| location);
        return true;
    }
    // A class that reads no file at all fails in many ways, so its source has to say why.
    let shows_cave = |obs: &&Observation<'_>| obs.answer.start.as_ref().is_ok_and(|l| l.fits);
    let finds_pool = |obs: &&Observation<'_>| {
        obs.answer
            .given()
            .is_some_and(|given| path_verdict(obs.info(), given) != PathVerdict::Wrong)
    };
    let reads_none = !others.is_empty() && !others.iter().any(|o| shows_cave(o) || finds_pool(o));
    let is_begun = observed.iter().any(|obs| shows_cave(&obs));
    let found = reads_none.then(|| in_source(is_begun)).flatten();
    let Some((mistake, location)) = found else { return false };
    let Some(diagnosis) = collector.name(mistake, &from_files().collect_vec(), CHECKS) else {
        return false;
    };
    if mistake == Mistake::IgnoresFile {
        diagnosis.message = "Your constructor does not open the file that it is given".to_owned();
    }
    diagnosis.finding.location = Some(location);
    true
}

/// `others` are the cases whose files hold another cave than the example.
fn explores_one_cave(others: &Observations<'_, '_>, all: &[Observation<'_>]) -> bool {
    let layouts = others.iter().filter_map(|obs| obs.answer.start.as_ref().ok());
    let layouts = layouts.map(|layout| &layout.rows).collect_vec();
    let paths = others.iter().filter_map(|obs| obs.answer.given()).collect_vec();
    let one_layout = layouts.len() == others.len()
        && layouts.iter().all_equal_value().is_ok_and(|rows| {
            let is_example = EXAMPLE.ends_with(&engine::layout(rows));
            fixture::from_rows(rows).is_ok() && (is_example || layouts.len() > 2)
        });
    // Beside layouts that vary, one path may be a broken search's, unless it is the built-in cave's.
    let mut fixed = all.iter().filter(|obs| obs.is_built_in || obs.info().is_example);
    let one_path = paths.len() == others.len()
        && paths.len() > 2
        && paths.iter().map(|given| &given.moves).all_equal()
        && (layouts.is_empty()
            || fixed.any(|obs| path_verdict(obs.info(), paths[0]) != PathVerdict::Wrong));
    one_layout || one_path
}
