//! Mistakes in writing down a path that was found.

use super::collector::DiagnosisCollector;
use super::progress::{Observation, SearchResult, undone};
use crate::assignments::cave::checks::PATH_CHECKS;
use crate::assignments::cave::engine::End;
use crate::assignments::cave::judge::path_finding;
use crate::assignments::cave::mistakes::Mistake;
use crate::assignments::cave::path::PathError;
use crate::assignments::cave::searches;

/// A walk from the pool to the start has all of these at once.
const FROM_THE_POOL: [PathError; 3] =
    [PathError::Reversed, PathError::NorthSouth, PathError::EastWest];

/// The fewest errors that, made on every cave, account for the paths. None when two sets fit equally.
pub fn errors(observed: &[Observation<'_>]) -> Vec<PathError> {
    let given = observed.iter().filter(|obs| obs.info().path.is_some());
    let given: Vec<_> =
        given.filter_map(|obs| Some((&obs.info().cave, &obs.answer.given()?.moves))).collect();
    let corrected = |errors: &[PathError]| -> Vec<bool> {
        given
            .iter()
            .map(|(cave, moves)| undone(moves, errors).iter().any(|path| cave.is_path(path)))
            .collect()
    };
    let as_given = corrected(&[]);
    if !as_given.contains(&false) {
        return Vec::new();
    }
    let count = |right: &[bool]| right.iter().filter(|right| **right).count();

    let mut fitting: Vec<(usize, Vec<PathError>)> = Vec::new();
    for set in 1..1 << PathError::OF_MOVES.len() {
        let errors: Vec<PathError> = PathError::OF_MOVES
            .into_iter()
            .enumerate()
            .filter(|(bit, _)| set >> bit & 1 == 1)
            .map(|(_, error)| error)
            .collect();
        let right = corrected(&errors);
        let is_contradicted = as_given.iter().zip(&right).any(|(before, after)| *before && !after);
        if is_contradicted || count(&right) <= count(&as_given) {
            continue;
        }
        // Paths that stay wrong must be few, or wrong because the search stopped or kept dead ends.
        let has_other_cause = |(cave, moves): &(&_, &Vec<_>)| {
            let paths = undone(moves, &errors);
            paths.len() == 1
                && (searches::has_dead_ends(cave, &paths[0])
                    || cave.walk(&paths[0]).end == End::Elsewhere)
        };
        let stray = given
            .iter()
            .zip(&right)
            .filter(|(one, right)| !**right && !has_other_cause(one))
            .count();
        let gained = count(&right) - count(&as_given);
        if stray * 3 <= gained
            && (gained > 2 || count(&right) == given.len())
            && (errors.len() == 1 || gained > 2)
        {
            fitting.push((count(&right), errors));
        }
    }
    fitting.sort_by_key(|(right, errors)| (std::cmp::Reverse(*right), errors.len()));
    match &fitting[..] {
        [(best, first), (next, second), ..] if best == next && first.len() == second.len() => {
            Vec::new()
        }
        [(_, errors), ..] => errors.clone(),
        [] => Vec::new(),
    }
}

pub fn name(
    collector: &mut DiagnosisCollector<'_>,
    observed: &[Observation<'_>],
    errors: &[PathError],
) {
    let found: Vec<&Observation<'_>> = observed.iter().filter(|obs| obs.progress.found()).collect();
    let is_from_pool = FROM_THE_POOL.iter().all(|error| errors.contains(error));
    let both_ends =
        errors.contains(&PathError::FirstMissing) && errors.contains(&PathError::LastMissing);
    for &error in errors {
        if (is_from_pool && FROM_THE_POOL[1..].contains(&error))
            || (both_ends && error == PathError::LastMissing)
        {
            continue;
        }
        let shows_it = |obs: &&&Observation<'_>| {
            obs.answer.given().is_none_or(|given| error.make(&given.moves) != given.moves)
        };
        let cases: Vec<&Observation<'_>> = found.iter().filter(shows_it).copied().collect();
        let Some(diagnosis) = collector.name(Mistake::of_path_error(error), &cases, PATH_CHECKS)
        else {
            continue;
        };
        let message = match error {
            PathError::Reversed if is_from_pool => {
                "Your path leads from the pool back to the start"
            }
            PathError::FirstMissing if both_ends => {
                "Your path leaves out its first and its last move"
            }
            PathError::FirstMissing => "Your path leaves out its first move",
            PathError::LastMissing => "Your path leaves out its last move",
            _ => &diagnosis.message,
        };
        diagnosis.message = message.to_owned();
        // On one cave another error may fit as well, and the picture must name this one.
        if let Some(example) = cases.iter().find(|obs| obs.index == diagnosis.example) {
            let is_alone = errors.len() == 1 && example.progress == SearchResult::Found;
            let but = if is_alone { "" } else { " but for your other mistakes" };
            diagnosis.finding = path_finding(example.answer, &format!("{}{but}", error.remark()));
        }
    }

    let in_other_letters =
        |obs: &&&Observation<'_>| obs.answer.given().is_some_and(|given| given.other_letters);
    collector.name(
        Mistake::OtherLetters,
        &found.iter().filter(in_other_letters).copied().collect::<Vec<_>>(),
        PATH_CHECKS,
    );

    let with_dead_ends: Vec<&Observation<'_>> =
        observed.iter().filter(|obs| obs.progress == SearchResult::DeadEnds).collect();
    let unexplained = observed
        .iter()
        .filter(|obs| obs.progress == SearchResult::Other && obs.info().path.is_some())
        .count();
    if unexplained <= with_dead_ends.len() {
        collector.name(Mistake::HasDeadEnds, &with_dead_ends, PATH_CHECKS);
    }
}
