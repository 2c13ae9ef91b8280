//! Checking the spec on its reference, so that the faults of a driver or an answer never become zeros.

use std::collections::HashSet;

use super::plan::Plan;
use crate::graders::io::ANSWER;
use crate::graders::{Grader, Solution};
use crate::languages::Project;
use crate::model::{Case, CaseKind, Fault, Finding};
use crate::runner::{Blame, Reuse, RunError, Runner, generous_limits};
use crate::spec::Spec;
use crate::syntax::ParsedFile;
use crate::text;

/// Fails if the reference does, on cases in which the instructor's files, commands or calls take part.
pub fn check_driver(spec: &Spec, runner: &Runner, cases: &[Case]) -> Result<(), RunError> {
    // Tests were run on the reference when they were listed.
    let takes_part = |case: &Case, grader: &Grader| {
        case.test().is_none()
            && (grader.harness.is_some() || (spec.has_driver() && grader.executor.is_some()))
    };
    require_passes(
        spec,
        runner,
        &Plan::new(&spec.rubric.criteria, cases, takes_part),
        None,
        DRIVER_ADVICE,
    )
}

/// Fails if the reference misses an answer that the spec stores.
pub fn check_answers(spec: &Spec, runner: &Runner, cases: &[Case]) -> Result<(), RunError> {
    let is_stored = |case: &&Case| case.expected.texts().next().is_some();
    let stored = spec.cases.iter().filter(|case| case.kind == CaseKind::Input).filter(is_stored);
    let stored: HashSet<&String> = stored.map(|case| &case.name).collect();
    let plan = Plan::new(&spec.rubric.criteria, cases, |case, _| stored.contains(&case.name));
    require_passes(spec, runner, &plan, Some(ANSWER), ANSWER_ADVICE)
}

/// Whether the reference fails fewer cases when no line end is added to their inputs.
pub fn needs_saved_form(spec: &Spec, runner: &Runner, typed: &[Case], as_saved: &[Case]) -> bool {
    let Some(solution @ Solution::Program(_)) = &spec.rubric.grader.reference else { return false };
    let changed: HashSet<&String> =
        typed.iter().filter(|case| case.has_added_line_end()).map(|case| &case.name).collect();
    let failures = |cases| {
        let plan = Plan::new(&spec.rubric.criteria, cases, |case, _| changed.contains(&case.name));
        let outcomes =
            plan.execute_solution(runner, solution, (&spec.limits, generous_limits), Reuse::Yes);
        outcomes.map_or(0, |outcomes| outcomes.values().filter(|outcome| !outcome.passed()).count())
    };
    let with_line_end = failures(typed);
    with_line_end > 0 && failures(as_saved) < with_line_end
}

/// `only` is the one check that counts, if not all do.
fn require_passes(
    spec: &Spec,
    runner: &Runner,
    plan: &Plan<'_>,
    only: Option<&str>,
    advice: &str,
) -> Result<(), RunError> {
    let Some(solution @ Solution::Program(reference)) = &spec.rubric.grader.reference else {
        return Ok(());
    };
    let limits = (&spec.limits, generous_limits as _);
    // The first case goes alone, so that a driver that hangs is reported after one timeout.
    let first =
        plan.groups.iter().find(|group| group.grader.harness.is_none()).map(|group| group.cases[0]);
    let is_first = |case: &Case, _: &Grader| first.is_some_and(|first| first.name == case.name);
    let alone = Plan::new(plan.criteria, plan.cases, is_first);
    for (plan, is_whole) in [(&alone, false), (plan, true)] {
        let outcomes = match plan.execute_solution(runner, solution, limits, Reuse::Yes) {
            // A machine that lacks the reference's language can still grade the others.
            Err(RunError::Staff(error)) if error.blame == Blame::Machine => return Ok(()),
            outcomes => outcomes?,
        };
        // An output can be judged only beside those of the other cases.
        for judged in plan
            .judged(&outcomes)
            .iter()
            .filter(|one| is_whole || one.outcome.run.failure.is_some())
        {
            let mut failures = judged.outcome.failures(&judged.grader.checks);
            if let Some(result) =
                failures.find(|result| only.is_none_or(|only| result.check == only))
            {
                let what = result.finding.as_ref().map_or("", |finding| &finding.message);
                return Err(reference
                    .failed_on(&judged.case.name, &format!("{what} {advice}"), &judged.outcome.run)
                    .into());
            }
        }
    }
    Ok(())
}

/// Says whose file a compiler's error is in. With no reference to prove the driver, one that cannot even
/// be parsed is taken to be at fault.
pub fn blame_build_error(spec: &Spec, project: &Project, error: Finding) -> RunError {
    let Some(place) = error.location.as_ref().filter(|at| project.is_instructors(&at.file)) else {
        return RunError::BuildFailed(error);
    };
    let code = project.files().get(&place.file).map(|bytes| text::decode(bytes));
    let is_parsed = ParsedFile::new(&place.file, code.unwrap_or_default()).is_well_formed();
    if !is_parsed && spec.rubric.grader.reference.is_none() {
        let what = &error.message;
        return Fault(format!("the assignment's own code has an error at {place}. {what}")).into();
    }
    let message = format!(
        "{}\n{} is the instructor's file. Check your names and parameters against what it uses.",
        error.message, place.file
    );
    RunError::BuildFailed(Finding { message, ..error })
}

const ANSWER_ADVICE: &str = "Either it or the stored answer is wrong, so nobody is graded until they agree. \
                             `whymark verify` shows the difference.";
const DRIVER_ADVICE: &str = "The spec's `overlay`, commands, calls or `interactor` may be at fault, so \
                      nobody is graded until the reference passes.";
