//! Checking the instructor's driver on the reference, so that its faults never become zeros.

use super::plan::Plan;
use crate::graders::Solution;
use crate::languages::Project;
use crate::model::{Case, Fault, Finding};
use crate::runner::{Blame, Reuse, RunError, Runner, generous_limits};
use crate::spec::Spec;
use crate::syntax::ParsedFile;
use crate::text;

/// Fails if the reference does, on cases in which the instructor's files, commands or calls take part.
pub fn check_driver(spec: &Spec, runner: &Runner, cases: &[Case]) -> Result<(), RunError> {
    let Some(solution @ Solution::Program(reference)) = &spec.rubric.grader.reference else {
        return Ok(());
    };
    let plan = Plan::new(&spec.rubric.criteria, cases, |case, grader| {
        // Tests were run on the reference when they were listed.
        case.test().is_none()
            && (grader.harness.is_some() || (spec.has_driver() && grader.executor.is_some()))
    });
    let limits = generous_limits(&spec.limits);
    let batches = plan.groups.iter().flat_map(|group| {
        // The first case goes alone, so that a driver that hangs is reported after one timeout.
        let (first, rest) = group.cases.split_at(usize::from(group.grader.harness.is_none()));
        [(group.grader, first), (group.grader, rest)]
    });
    for (grader, cases) in batches.filter(|(_, cases)| !cases.is_empty()) {
        let outcomes = match grader.try_solution(runner, solution, cases, &limits, Reuse::Yes) {
            // A machine that lacks the reference's language can still grade the others.
            Err(RunError::Staff(error)) if error.blame == Blame::Machine => return Ok(()),
            outcomes => outcomes?,
        };
        for (case, outcome) in cases.iter().zip(outcomes) {
            if let Some(mark) = outcome.failures(&grader.checks).next() {
                let what = mark.finding.as_ref().map_or("", |finding| &finding.message);
                let what = format!("{what} {ADVICE}");
                return Err(reference.failed_on(&case.name, &what, &outcome.run).into());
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

const ADVICE: &str = "The spec's `overlay`, commands, calls or `interactor` may be at fault, so \
                      nobody is graded until the reference passes.";
