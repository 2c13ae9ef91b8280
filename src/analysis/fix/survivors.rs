//! Putting slips into a right program, to see which of them the cases catch.

use itertools::Itertools;

use super::patch::Sources;
use super::versions::{FileEdit, VersionRunner, edited};
use crate::analysis::judged::JudgedCase;
use crate::model::Location;
use crate::syntax::SourceTree;
use crate::syntax::edits::mutations;

/// In units of `VersionRunner::cost`.
const BUDGET: usize = 300;
const MIN_EDITS: usize = 8;
/// An edit that hangs on the first of these may hang on them all.
const MAX_CASES_AT_ONCE: usize = 64;

/// An edit that no case has caught so far.
#[derive(Clone)]
pub struct Survivor {
    edit: FileEdit,
    pub location: Location,
    pub sources: Sources,
}

pub struct Trials {
    /// How many edits were tried, without those that do not compile.
    pub built: usize,
    /// The commonest slips first.
    pub survivors: Vec<Survivor>,
    /// Those that the latest cases caught, each with the index of the first that did.
    pub caught: Vec<(Survivor, usize)>,
}

/// Tries the survivors of `earlier` trials, or else new edits. The program passes all of `cases`,
/// which are the version runner's.
pub fn try_mutations(
    mut version_runner: VersionRunner<'_>,
    cases: &[JudgedCase<'_>],
    earlier: Option<Trials>,
) -> Trials {
    let passes = |version_runner: &VersionRunner<'_>, case: usize, run| {
        version_runner
            .judge(case, run)
            .is_some_and(|outcome| outcome.failures(cases[case].checks).next().is_none())
    };
    let runs =
        version_runner.calibrate(&cases.iter().map(|judged| &judged.outcome.run).collect_vec());
    if !runs
        .into_iter()
        .flatten()
        .enumerate()
        .all(|(case, run)| passes(&version_runner, case, run.run))
    {
        version_runner.stop_using_metamutant();
    }
    let base = &version_runner.sources;
    let edits: Vec<FileEdit> = match &earlier {
        Some(earlier) => earlier.survivors.iter().map(|survivor| survivor.edit.clone()).collect(),
        None => {
            let trees =
                base.iter().filter_map(|(path, text)| Some((path, SourceTree::parse(path, text)?)));
            let edits = trees.flat_map(|(path, tree)| {
                mutations(&tree).into_iter().map(|edit| (path.clone(), edit))
            });
            let edits = edits.sorted_by(|(_, a), (_, b)| b.weight.total_cmp(&a.weight));
            edits.take((BUDGET / version_runner.cost()).max(MIN_EDITS)).collect()
        }
    };
    // These cases do not use the other files, and so catch no edit to them.
    let (edits, untouched): (Vec<_>, Vec<_>) =
        edits.into_iter().partition(|(path, _)| base.contains_key(path));
    let survivor = |number: usize| {
        let edit = edits[number - 1].clone();
        let location = Location::new(edit.0.clone(), edit.1.lines[0]);
        Survivor { location, sources: edited(base, &edit), edit }
    };
    let mut versions = version_runner.build(base, &edits);
    let (mut left, mut caught) =
        ((1..=edits.len()).filter(|n| !versions.is_rejected(*n)).collect_vec(), Vec::new());
    let mut expected = 0;
    for case in 0..cases.len() {
        // The first cases catch most edits, and the few that are left can share a process for more.
        if case == expected {
            expected = cases.len().min(case + (3 * case).clamp(1, MAX_CASES_AT_ONCE));
            versions.expect(&left, &(case..expected).collect_vec());
        }
        let runs = versions.run(&left, case).into_iter();
        let (passed, failed): (Vec<_>, Vec<_>) =
            runs.partition(|(_, run)| passes(&version_runner, case, run.run.clone()));
        caught.extend(failed.into_iter().map(|(number, _)| (survivor(number), case)));
        left = passed.into_iter().map(|(number, _)| number).collect();
    }
    let built = earlier.as_ref().map_or(left.len() + caught.len(), |earlier| earlier.built);
    let is_untouched = |s: &Survivor| untouched.iter().any(|(path, _)| *path == s.edit.0);
    let kept = earlier.into_iter().flat_map(|earlier| earlier.survivors).filter(is_untouched);
    Trials { built, survivors: left.into_iter().map(survivor).chain(kept).collect(), caught }
}
