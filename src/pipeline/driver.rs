//! Checking the instructor's driver on the reference, so that its faults never become zeros.

use crate::graders::Solution;
use crate::model::Case;
use crate::runner::{Blame, Reuse, RunError, Runner, generous_limits};
use crate::spec::Spec;

/// Fails if the spec adds files or commands to submissions, and its reference fails under them.
pub fn check_driver(spec: &Spec, runner: &Runner, cases: &[Case]) -> Result<(), RunError> {
    let grader = &spec.rubric.grader;
    let reference = grader.reference.as_ref().filter(|_| spec.has_driver());
    let Some(solution @ Solution::Program(reference)) = reference else { return Ok(()) };
    let cases: Vec<&Case> = cases.iter().filter(|case| case.built_in.is_none()).collect();
    let limits = generous_limits(&spec.limits);
    // The first case goes alone, so that a driver that hangs is reported after one timeout.
    let (first, rest) = cases.split_at(cases.len().min(1));
    for cases in [first, rest] {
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

const ADVICE: &str = "The spec's `overlay` or commands may be at fault, so nobody is graded \
                      until the reference passes.";
