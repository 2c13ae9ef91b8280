//! The stage that settles how a submission is taken, by trying the choices and keeping the best.
//!
//! Work that passes under the first choice is run once. One choice holds for every case, so an
//! upload of many guesses earns what the best of them would alone.

use std::collections::BTreeSet;

use itertools::iproduct;

use super::candidate::Candidate;
use super::decisions::{Decisions, Rivals};
use super::early_exit;
use super::plan::Plan;
use super::trial::{Scope, Standing, Trial};
use crate::languages::{Choice, DataFiles, Rivalry, Role, Supplied};
use crate::model::{Cause, Files};
use crate::runner::RunError;

/// How many rival files are tried on every case, whatever a sample shows.
const MAX_FULL_TRIALS: usize = 8;
/// How many are tried at all. Staff are asked about an upload with more.
const MAX_RIVALS: usize = 64;
/// How many cases tell whether an unlikely choice is worth a trial.
const SAMPLE_CASES: usize = 3;

/// Without `tries_rivals`, the files are taken as the candidate has them.
pub fn choose<'a>(
    first: Candidate<'a>,
    scope: &Scope<'a, '_>,
    tries_rivals: bool,
) -> (Trial<'a>, Decisions) {
    let (mut best, mut surroundings) =
        with_best_surroundings(Trial::run(first, scope, false), scope);
    let (mut decisions, mut tried) = (Decisions::default(), BTreeSet::new());
    // A file that wins may bring rivalries of its own, such as among its helpers.
    while tries_rivals
        && !best.is_flawless()
        && let Some(rivalry) = next_rivalry(&best, &mut tried)
    {
        let mut rivals = Rivals::new(&rivalry.chosen, &best);
        let likely = rivalry.others.iter().map(|path| (path, true));
        for (path, is_likely) in likely.chain(rivalry.unlikely.iter().map(|path| (path, false))) {
            if best.is_flawless() {
                break;
            } else if tried.len() > MAX_RIVALS {
                rivals.has_untried = true;
                break;
            }
            tried.insert((rivalry.role, path.clone()));
            let is_likely = is_likely && tried.len() <= MAX_FULL_TRIALS;
            let Some(trial) = try_rival(&best, scope, (rivalry.role, path), is_likely, &mut rivals)
            else {
                continue;
            };
            let (trial, own) = with_best_surroundings(trial, scope);
            // A fault may hide the best choice, so only flawless work overrides one.
            let has_fault = matches!(best.outcomes, Err(RunError::Fault(_) | RunError::Staff(_)));
            let is_better = if has_fault {
                trial.is_flawless()
            } else if best.candidate.options().tried_last.contains(path) {
                // A starter in another language must not displace a first try that earns as much.
                trial.standing().rank > best.standing().rank
                    && trial.standing().score > best.standing().score
            } else {
                trial.standing().rank > best.standing().rank
            };
            rivals.add(path, &trial, is_better);
            if is_better {
                (best, surroundings) = (trial, own);
            }
        }
        decisions.add_rivals(rivals, &best);
    }
    decisions.extend(surroundings);
    let best = with_confirmed_usage(best, scope);
    decisions.add_prompts(&best);
    decisions.notes.extend(early_exit::note(&best));
    (best, decisions)
}

/// The next files that have not been tried in their role.
fn next_rivalry(best: &Trial<'_>, tried: &mut BTreeSet<(Role, String)>) -> Option<Rivalry> {
    let rivalries = best.candidate.rivalries();
    let mut open =
        rivalries.into_iter().filter(|_| tried.len() <= MAX_RIVALS).map(|mut rivalry| {
            let role = rivalry.role;
            for list in [&mut rivalry.others, &mut rivalry.unlikely] {
                list.retain(|path| !tried.contains(&(role, path.clone())));
            }
            rivalry
        });
    let next = open.find(|rivalry| !rivalry.others.is_empty() || !rivalry.unlikely.is_empty())?;
    tried.insert((next.role, next.chosen.clone()));
    Some(next)
}

/// `None` for a file that a sample of the cases rules out.
fn try_rival<'a>(
    best: &Trial<'a>,
    scope: &Scope<'a, '_>,
    (role, path): (Role, &String),
    is_likely: bool,
    rivals: &mut Rivals,
) -> Option<Trial<'a>> {
    let mut preferred = best.candidate.options().choice.preferred.clone();
    preferred.insert(0, (role, path.clone()));
    let choice = Choice { preferred, data_files: None };
    let mut sampled = best.candidate.with_choice(choice.clone());
    let failed = Some(best.failed()).filter(|failed| !failed.is_empty());
    let mut sample = failed.unwrap_or_else(|| best.run_cases());
    sample.truncate(SAMPLE_CASES);
    let probe = best.probe(&mut sampled, scope, false, &sample);
    if let Some(error) = probe.error.filter(|_| is_likely) {
        rivals.add_unrun(path, &error);
    }
    let is_worth_it = probe.is_promising || is_likely && !probe.is_hopeless;
    is_worth_it.then(|| Trial::run(best.candidate.with_choice(choice), scope, false))
}

/// The trial with the data files and the line ends under which its program does best.
fn with_best_surroundings<'a>(first: Trial<'a>, scope: &Scope<'a, '_>) -> (Trial<'a>, Decisions) {
    let (mut decisions, failed) = (Decisions::default(), first.failed());
    let (placements, sample) = other_placements(&first, &failed);
    let with_line_end: Vec<usize> =
        failed.iter().copied().filter(|index| scope.cases[*index].has_added_line_end()).collect();
    let line_ends = [false].into_iter().chain((!with_line_end.is_empty()).then_some(true));
    let placements = [None].into_iter().chain(placements.into_iter().map(Some));
    let (mut best, mut passed_over) = (None::<Trial<'a>>, None);
    for (data_files, is_as_saved) in iproduct!(placements, line_ends.collect::<Vec<_>>()).skip(1) {
        let leader = best.as_ref().unwrap_or(&first);
        if leader.is_flawless() {
            break;
        }
        let choice = Choice { data_files, ..first.candidate.options().choice.clone() };
        let indexes =
            if data_files.is_some() { &failed[..sample.min(failed.len())] } else { &with_line_end };
        let mut sampled = first.candidate.with_choice(choice.clone());
        if !first.probe(&mut sampled, scope, is_as_saved, indexes).is_promising {
            continue;
        }
        let trial = Trial::run(first.candidate.with_choice(choice), scope, is_as_saved);
        if trial.standing().rank <= leader.standing().rank {
            continue;
        }
        // An input is typed with its line end, so leaving that out must cost no case.
        if is_as_saved && !trial.standing().passed.is_superset(&first.standing().passed) {
            passed_over = Some(trial.standing().clone());
        } else {
            best = Some(trial);
        }
    }
    if let Some(best) = &best {
        decisions.add_surroundings(&first, best);
    }
    let best = best.unwrap_or(first);
    if let Some(other) = passed_over.filter(|other: &Standing| other.score > best.standing().score)
    {
        decisions.add_unsettled_line_end(&other);
    }
    (best, decisions)
}

/// The other ways to place the data files, and on how many of the failed cases each is probed.
fn other_placements(trial: &Trial<'_>, failed: &[usize]) -> (Vec<DataFiles>, usize) {
    let mut all = trial.candidate.builds().iter().map(|build| &build.program.project.data);
    let (Some(data), Ok(outcomes)) = (all.find(|data| !data.others.is_empty()), &trial.outcomes)
    else {
        return Default::default();
    };
    let mut cases = failed.iter().map(|index| &trial.plan.cases[*index]);
    let has_files = cases.any(|case| !case.files.is_empty() || !case.expected.files.is_empty());
    let mut failures = failed.iter().flat_map(|index| outcomes[index].run.failures());
    let sample = if data.is_sought {
        failed.len()
    } else if data.count > 0 || has_files {
        SAMPLE_CASES
    } else {
        // A script may have failed to write beside itself.
        usize::from(failures.any(|failure| failure.cause == Cause::OtherCrash))
    };
    let differs = |way: &DataFiles| data.is_sought || has_files || way.supplied != Supplied::None;
    (data.others.iter().copied().filter(|way| sample > 0 && differs(way)).collect(), sample)
}

/// Source rules pass over the files that the code does not seem to use. Where that changes a verdict,
/// the program must also work without them, since it may load one by a name that it computes.
fn with_confirmed_usage<'a>(trial: Trial<'a>, scope: &Scope<'a, '_>) -> Trial<'a> {
    let (Trial { candidate, plan, .. }, Ok(outcomes)) = (&trial, &trial.outcomes) else {
        return trial;
    };
    if !plan.groups.iter().any(|group| group.grader.reads_source()) {
        return trial;
    }
    let unused = candidate.unused_sources();
    if unused.is_empty() {
        return trial;
    }
    let of_files = Plan::new(plan.criteria, plan.cases, |case, grader| {
        grader.reads_source() && (scope.is_chosen)(case)
    });
    let with_all = candidate.using_all_files().execute(&of_files);
    if with_all.is_ok_and(|all| {
        all.iter().all(|(index, outcome)| outcome.passed() == outcomes[index].passed())
    }) {
        return trial;
    }
    let is_kept = |path: &String| {
        !unused.contains(path)
            && !path.strip_suffix(".txt").is_some_and(|path| unused.contains(path))
    };
    let rest: Files = candidate
        .files()
        .iter()
        .filter(|(path, _)| is_kept(path))
        .map(|(a, b)| (a.clone(), b.clone()))
        .collect();
    let mut without = Trial::run(candidate.with_files(rest), scope, trial.is_as_saved);
    match without.outcomes {
        Err(RunError::Fault(_) | RunError::Staff(_)) => {
            without.candidate = trial.candidate;
            without
        }
        _ if without.standing().passed.is_superset(&trial.standing().passed) => trial,
        _ => Trial::run(candidate.using_all_files(), scope, trial.is_as_saved),
    }
}
