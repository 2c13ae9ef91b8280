//! Making wrong solutions by small edits to the reference, where staff have written none.

use std::borrow::Cow;
use std::time::Duration;

use itertools::Itertools;

use super::bugs::Bug;
use crate::graders::{CaseGroup, Execution, Trials};
use crate::model::{Case, Files, Limits, Run, Verdict};
use crate::runner::{self, Reuse, RunError};
use crate::syntax::edits::{apply, mutations};
use crate::syntax::{self, SourceTree};
use crate::text;

const MAX_SLIPS: usize = 20;
const MAX_TRIED: usize = 80;
/// A test with no assertion catches a slip that crashes, so there is one such for this many others.
const WRONG_PER_CRASH: usize = 4;
/// How many cases are run at a time. An edit that hangs takes the time limit for each.
const BATCHES: [usize; 3] = [1, 4, 16];
/// Replaces the time limit, if the reference takes under a tenth of it.
const SHORT_LIMIT: Duration = Duration::from_millis(500);

/// Those that the spec's cases catch. The choice has no chance in it, and is stored.
pub fn find(trials: &Trials<'_>, reference: &Files) -> Result<Vec<Bug>, RunError> {
    let search = || {
        Ok::<_, RunError>(Run::printing(serde_json::json!(search(trials, reference)?).to_string()))
    };
    let stored =
        runner::load_or_store(&runner::cache_key(&("slips", trials.digest, reference)), search)?;
    Ok(serde_json::from_slice(&stored.stdout).unwrap_or_default())
}

fn search(trials: &Trials<'_>, reference: &Files) -> Result<Vec<Bug>, RunError> {
    let (groups, mut limits) = ((trials.groups)()?, trials.assignment.limits);
    let mut right = execution(trials, reference);
    let mut longest = Duration::ZERO;
    for (grader, cases) in &groups {
        let outcomes = right.run(grader, &cases.iter().collect_vec(), &limits, Reuse::Yes)?;
        // Every edit would seem to be caught.
        if outcomes.iter().any(|outcome| !outcome.passed()) {
            return Ok(Vec::new());
        }
        longest = outcomes.iter().map(|outcome| outcome.run.cpu_time).fold(longest, Duration::max);
    }
    if longest < SHORT_LIMIT / 10 {
        limits.time = limits.time.min(SHORT_LIMIT);
    }
    let candidates = candidates(reference, &trials.assignment.starter);
    let (mut left, mut wrong, mut crashing) = (&candidates[..], Vec::new(), Vec::new());
    let crashes_kept = |wrong: &Vec<Bug>, crashing: &Vec<Bug>| {
        crashing.len().min(wrong.len().div_ceil(WRONG_PER_CRASH))
    };
    loop {
        let (wanted, batch) =
            (MAX_SLIPS.saturating_sub(wrong.len() + crashes_kept(&wrong, &crashing)), left);
        left = left.get(wanted..).unwrap_or_default();
        let batch = &batch[..batch.len() - left.len()];
        if batch.is_empty() {
            break;
        }
        let verdicts =
            trials.runner.in_parallel(batch, |bug| verdict(trials, &bug.files, &groups, &limits));
        for (bug, verdict) in batch.iter().zip(verdicts) {
            match verdict? {
                Verdict::Wrong => wrong.push(bug.clone()),
                Verdict::Crashed => crashing.push(bug.clone()),
                // One that hangs would cost every student the time limit.
                _ => {}
            }
        }
    }
    crashing.truncate(crashes_kept(&wrong, &crashing));
    Ok(wrong.into_iter().chain(crashing).take(MAX_SLIPS).collect())
}

fn execution<'a>(trials: &Trials<'a>, files: &'a Files) -> Execution<'a> {
    Execution::of_submission(
        trials.runner,
        Cow::Borrowed(files),
        trials.assignment.solution_options(),
    )
}

/// One edit of each line comes before a second of any, so that the slips are spread over the code.
fn candidates(reference: &Files, starter: &Files) -> Vec<Bug> {
    let own = reference
        .iter()
        .filter(|(path, saved)| syntax::is_source(path) && !starter.values().contains(saved));
    let trees = own
        .filter_map(|(path, saved)| Some((path, SourceTree::parse(path, &text::decode(saved))?)));
    let trees = trees.collect_vec();
    let edits = trees
        .iter()
        .flat_map(|(path, tree)| mutations(tree).into_iter().map(move |edit| (*path, tree, edit)));
    let edits = edits.sorted_by(|(.., a), (.., b)| b.weight.total_cmp(&a.weight)).collect_vec();
    let earlier_on_line = |at: usize| {
        let (path, _, edit) = &edits[at];
        edits[..at]
            .iter()
            .filter(|(other, _, theirs)| other == path && theirs.lines == edit.lines)
            .count()
    };
    let order = (0..edits.len()).sorted_by_cached_key(|at| earlier_on_line(*at));
    let edited = order
        .map(|at| &edits[at])
        .map(|(path, tree, edit)| (*path, tree, edit.lines[0], apply(&tree.text, &edit.changes)));
    let bug = |(path, tree, line, code): (&String, &&SourceTree, u32, String)| {
        let diff = similar::capture_diff_slices(
            similar::Algorithm::Myers,
            &tree.text.lines().map(str::trim).collect_vec(),
            &code.lines().map(str::trim).collect_vec(),
        );
        let is_replaced = diff.iter().any(|change| change.tag() == similar::DiffTag::Replace);
        let [old, new] = [&tree.text, &code]
            .map(|text| text.lines().nth(line as usize - 1).unwrap_or_default().trim());
        let change = if is_replaced {
            format!("becomes `{new}`")
        } else {
            "is moved or taken out".to_owned()
        };
        let name = format!("{path}:{line}, where `{old}` {change}");
        Bug::new(name, &Files::from([(path.clone(), code.as_str().into())]), reference, None)
    };
    edited.unique_by(|(.., code)| code.clone()).take(MAX_TRIED).map(bug).collect()
}

/// The worst verdict of the first batch of cases that has a failure.
fn verdict(
    trials: &Trials<'_>,
    files: &Files,
    groups: &[CaseGroup],
    limits: &Limits,
) -> Result<Verdict, RunError> {
    let mut execution = execution(trials, files);
    for (grader, cases) in groups {
        for batch in batches(cases) {
            let outcomes = match execution.run(grader, &batch, limits, Reuse::No) {
                Err(RunError::BuildFailed(_)) => return Ok(Verdict::BuildFailed),
                outcomes => outcomes?,
            };
            let verdicts = outcomes.iter().map(|outcome| outcome.verdict(&grader.checks));
            if let Some(worst) = verdicts.filter(|verdict| verdict.is_failure()).max() {
                return Ok(worst);
            }
        }
    }
    Ok(Verdict::Passed)
}

/// Small at first, for work that ends at the first failure.
pub fn batches(cases: &[Case]) -> impl Iterator<Item = Vec<&Case>> {
    let (mut left, [.., largest]) = (cases.iter(), BATCHES);
    let sizes = BATCHES.into_iter().chain(std::iter::repeat(largest));
    sizes
        .map(move |size| left.by_ref().take(size).collect_vec())
        .take_while(|batch| !batch.is_empty())
}
