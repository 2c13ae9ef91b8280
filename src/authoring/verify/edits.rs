//! Small slips put into the reference: how many the cases catch. This is advice, and never a problem.

use std::ptr;

use itertools::Itertools;

use super::mistakes::as_evidence;
use super::remark::{Remark, Severity};
use crate::analysis::JudgedCase;
use crate::analysis::fix::{
    Survivor, Trials, VersionRunner, patched_files, try_mutations, unified_diff,
};
use crate::graders::{Context, Draw, Execution, Grader, Solution};
use crate::model::{Case, Evidence, Files};
use crate::pipeline::{Pipeline, Plan};
use crate::rng::SeededRng;
use crate::runner::{Reuse, RunError};
use crate::spec::Spec;
use crate::text;

const MAX_SHOWN: usize = 5;
/// Small inputs catch most, and are the easiest to read.
const SIZES: [usize; 8] = [1, 2, 3, 5, 8, 12, 20, 40];
const INPUTS_PER_SIZE: usize = 3;

pub fn check(spec: &Spec, pipeline: &Pipeline<'_>) -> Result<Vec<Remark>, RunError> {
    let Some(solution @ Solution::Program(reference)) = &spec.rubric.grader.reference else {
        return Ok(Vec::new());
    };
    let (runner, files) = (&pipeline.runner, &reference.source.files);
    let plan = Plan::new(&spec.rubric.criteria, pipeline.reference_cases()?, |_, grader| {
        grader.executor.is_some()
    });
    let outcomes =
        plan.execute_solution(runner, solution, (&spec.limits, Clone::clone), Reuse::Yes)?;
    let cases = plan.judged(&outcomes);
    if cases.iter().any(JudgedCase::has_failed) {
        return Ok(Vec::new());
    }
    let mut trials: Option<Trials> = None;
    for grader in cases.iter().map(|judged| judged.grader).unique_by(|grader| grader.id) {
        let own = cases.iter().filter(|judged| judged.grader.id == grader.id);
        let own = own.copied().sorted_by_key(|judged| judged.case.input.len()).collect_vec();
        let Some(version_runner) = VersionRunner::new(
            spec,
            (Context::new(runner, files), &spec.build),
            grader,
            own.iter().map(|c| c.case).collect(),
        ) else {
            return Ok(Vec::new());
        };
        trials = Some(try_mutations(version_runner, &own, trials));
    }
    let Some(trials) = trials.filter(|trials| trials.built > 0) else { return Ok(Vec::new()) };
    let (built, missed) = (trials.built, trials.survivors.len());
    let mut summary =
        format!("the cases catch {} of {} to it", built - missed, text::count(built, "small edit"));
    let mut survivors = trials.survivors.clone();
    let inputs = fresh_inputs(spec, pipeline);
    let catching = catching_inputs(spec, pipeline, solution, files, &inputs, trials);
    survivors.sort_by_key(|survivor| {
        !catching.iter().any(|(caught, _)| caught.sources == survivor.sources)
    });
    summary += match (missed, inputs.is_empty(), catching.len()) {
        (0, ..) => String::new(),
        (_, true, _) => {
            "; the others may change nothing, and a generator would look for inputs that catch them"
                .into()
        }
        (_, false, 0) => format!(
            "; {} generated inputs catch none of the others, which may change nothing",
            inputs.len()
        ),
        (_, false, count) => format!("; generated inputs catch {count} more"),
    }
    .as_str();
    let is_weak = !catching.is_empty();
    let mut remarks = vec![Remark::new(
        if is_weak { Severity::Note } else { Severity::Ok },
        &reference.source.path,
        summary,
    )];
    for Survivor { location, sources, .. } in
        survivors.iter().unique_by(|s| s.location.to_string()).take(MAX_SHOWN)
    {
        let input =
            catching.iter().find(|(caught, _)| caught.sources == *sources).map(|(_, case)| *case);
        let diff = unified_diff(files, &patched_files(files, sources), "");
        let changed = diff.lines().skip(2).filter(|line| line.starts_with(['-', '+'])).join("\n");
        let evidence = [Evidence::log("The edit", &changed)]
            .into_iter()
            .chain(input.into_iter().flat_map(as_evidence));
        let (severity, advice) = match input {
            Some(_) => (Severity::Note, "no case catches this edit; add this input, which does"),
            None => (Severity::Ok, "no case catches this edit, which may change nothing"),
        };
        remarks.push(Remark {
            evidence: evidence.collect(),
            ..Remark::new(severity, location.to_string(), advice)
        });
    }
    Ok(remarks)
}

/// A generator that fails is reported with the cases.
fn fresh_inputs(spec: &Spec, pipeline: &Pipeline<'_>) -> Vec<Case> {
    let draws =
        SIZES.into_iter().cartesian_product(0..INPUTS_PER_SIZE).map(|(size, number)| Draw {
            kind: None,
            size,
            rng: SeededRng::new(&["edits", &size.to_string(), &number.to_string()]),
        });
    let generated = spec
        .inputs
        .generator
        .as_ref()
        .and_then(|g| g.generate(&pipeline.runner, &draws.collect_vec()).ok());
    generated.into_iter().flatten().flatten().unique_by(|case| case.input.clone()).collect()
}

/// The survivors that one of `inputs` catches, each with the smallest that does.
fn catching_inputs<'c>(
    spec: &Spec,
    pipeline: &Pipeline<'_>,
    solution: &Solution,
    files: &Files,
    inputs: &'c [Case],
    trials: Trials,
) -> Vec<(Survivor, &'c Case)> {
    let (grader, runner): (&Grader, _) = (&spec.rubric.grader, &pipeline.runner);
    let cases = inputs.iter().filter(|_| !trials.survivors.is_empty()).collect_vec();
    let outcomes = Execution::of_solution(runner, solution)
        .run(grader, &cases, &spec.limits, Reuse::Yes)
        .unwrap_or_default();
    let judged = cases.iter().zip(&outcomes).map(|(case, outcome)| JudgedCase {
        case,
        grader,
        checks: &grader.checks,
        outcome,
    });
    let judged = judged.filter(|judged| !judged.has_failed()).collect_vec();
    let version_runner = VersionRunner::new(
        spec,
        (Context::new(runner, files), &spec.build),
        grader,
        judged.iter().map(|c| c.case).collect(),
    );
    let Some(version_runner) = version_runner.filter(|_| !judged.is_empty()) else {
        return Vec::new();
    };
    let input = |at: usize| inputs.iter().find(|case| ptr::eq(*case, judged[at].case));
    try_mutations(version_runner, &judged, Some(trials))
        .caught
        .into_iter()
        .filter_map(|(edit, at)| Some((edit, input(at)?)))
        .collect()
}
