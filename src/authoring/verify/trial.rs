//! Grading one of the assignment's own solutions, whose result is known beforehand.

use crate::graders::{AdjustLimits, Context, Grader, Outcome, Solution};
use crate::model::{Case, Files, Finding, Limits, Points, Task};
use crate::pipeline::{Pipeline, Plan, score};
use crate::runner::{Reuse, RunError};
use crate::spec::Rubric;

pub struct Trial<'a> {
    pub lost: Points,
    /// The visible cases come first.
    pub outcomes: Vec<(&'a Case, Outcome)>,
    /// The cases where a check that counts failed.
    pub failures: Vec<(&'a Case, Finding)>,
    /// The codes that a student who handed in the same program would be told of.
    pub diagnosed: Vec<String>,
}

impl<'a> Trial<'a> {
    /// With `Reuse::No`, which is for the reference, a program is also judged by its files.
    pub fn run(
        pipeline: &'a Pipeline<'_>,
        rubric: &Rubric,
        solution: &Solution,
        limits: (&Limits, AdjustLimits),
        reuse: Reuse,
    ) -> Result<Trial<'a>, RunError> {
        // A simulation has no files, and a wrong solution must be caught by what it does.
        let judges_files = reuse == Reuse::No && matches!(solution, Solution::Program(_));
        let binds = |grader: &Grader| matches!(solution, Solution::Program(own) if grader.judge.binds_reference(&own.source.files));
        let is_chosen = |case: &Case, grader: &Grader| {
            judges_files && binds(grader) || grader.tasks(&[case]) != [Task::Nothing]
        };
        let cases = pipeline.reference_cases()?;
        let plan = Plan::new(&rubric.criteria, cases, is_chosen);
        let outcomes = plan.execute_solution(&pipeline.runner, solution, limits, reuse)?;
        let scores = score(&plan, &outcomes);
        let failure = |(&index, outcome): (&usize, &Outcome)| {
            let mut results = outcome.judgement.results.iter();
            let result = results.find(|result| scores.is_costly(&(index, result.check)))?;
            Some((&cases[index], result.finding.clone()?))
        };
        let failures = outcomes.iter().filter_map(failure).collect();
        let no_files = Files::new();
        let context = Context::new(&pipeline.runner, &no_files);
        // A simulated mistake has a diagnoser of its own, which the author cannot affect.
        let is_wrong_program = reuse == Reuse::Yes && matches!(solution, Solution::Program(_));
        let visible = plan.groups.iter().filter(|group| is_wrong_program && !group.hidden);
        let diagnoses = visible.flat_map(|group| {
            let judged: Vec<_> =
                group.indexes.iter().map(|at| (&cases[*at], &outcomes[at])).collect();
            group.grader.diagnose(context, &judged)
        });
        let diagnosed = diagnoses.map(|diagnosis| diagnosis.code).collect();
        let mut outcomes: Vec<_> = outcomes.into_iter().map(|(at, o)| (&cases[at], o)).collect();
        outcomes.sort_by_key(|(case, _)| case.hidden);
        let lost = scores.criteria.iter().map(|c| c.max_score - c.score - c.unassessed_points);
        Ok(Trial { lost: lost.sum(), outcomes, failures, diagnosed })
    }
}
