//! The stage that says why cases failed. It never changes a score.

use std::ptr;

use super::candidate::Candidate;
use super::plan::{Outcomes, Plan};
use crate::analysis::{Counterexample, Search};
use crate::graders::{Diagnosis, Grader};
use crate::model::{Evidence, Finding, Verdict};

/// About a second's worth, since a student is waiting.
const MAX_SHRINK_RUNS: usize = 100;

/// The indexes in it are those of the plan's cases.
pub struct Explanation {
    /// From the visible cases alone.
    pub for_student: Vec<Diagnosis>,
    pub for_staff: Vec<Diagnosis>,
    /// A failed case, and the same failure on a smaller input.
    pub smaller: Option<(usize, Finding)>,
}

pub fn explain(
    candidate: &mut Candidate<'_>,
    plan: &Plan<'_>,
    outcomes: &Outcomes,
    shrink: bool,
) -> Explanation {
    let for_student = diagnose(candidate, plan, outcomes, false);
    let for_staff = match plan.groups.iter().any(|group| group.hidden) {
        true => diagnose(candidate, plan, outcomes, true),
        false => for_student.clone(),
    };
    let smaller = shrink.then(|| smaller_failure(candidate, plan, outcomes)).flatten();
    Explanation { for_student, for_staff, smaller }
}

fn diagnose(
    candidate: &Candidate<'_>,
    plan: &Plan<'_>,
    outcomes: &Outcomes,
    with_hidden: bool,
) -> Vec<Diagnosis> {
    let mut by_grader: Vec<(&Grader, Vec<usize>)> = Vec::new();
    for group in plan.groups.iter().filter(|group| with_hidden || !group.hidden) {
        match by_grader.iter_mut().find(|(grader, _)| ptr::eq(*grader, group.grader)) {
            Some((_, indexes)) => indexes.extend(&group.indexes),
            None => by_grader.push((group.grader, group.indexes.clone())),
        }
    }
    let of_grader = |(grader, indexes): (&Grader, Vec<usize>)| {
        let judged: Vec<_> = indexes.iter().map(|at| (&plan.cases[*at], &outcomes[at])).collect();
        let diagnoses = grader.diagnose(candidate.context(), &judged).into_iter();
        diagnoses.filter_map(move |diagnosis| diagnosis.renumbered(&indexes))
    };
    by_grader.into_iter().flat_map(of_grader).collect()
}

/// Shrinks the smallest failed visible case, if even that one is hard to read.
fn smaller_failure(
    candidate: &mut Candidate<'_>,
    plan: &Plan<'_>,
    outcomes: &Outcomes,
) -> Option<(usize, Finding)> {
    let Candidate { spec, runner, rubric, .. } = *candidate;
    let shrinker = spec.inputs.shrinker.as_ref()?;
    let failed = outcomes.iter().filter_map(|(&index, outcome)| {
        let case = Some(&plan.cases[index]).filter(|c| !c.hidden && c.built_in.is_none())?;
        let mark = outcome.failures(&plan.checks[&index]).next()?;
        Some((shrinker.size(case.input_text()), index, (mark.check, mark.verdict)))
    });
    let (size, index, failure) = failed.min()?;
    let (case, outcome) = (plan.cases[index].clone(), outcomes[&index].clone());
    // Confirming a timeout would take longer than a student should wait.
    if !shrinker.is_hard_to_read(case.input_text()) || failure.1 == Verdict::Timeout {
        return None;
    }
    let checks = plan.checks[&index].clone();
    let evaluate = &mut |cases: &[&_], limits: &_| candidate.evaluate(cases, limits);
    let mut search = Search { spec, runner, checks, evaluate, progress: &|_| {} };
    let start = Counterexample { case, size, outcome, failure };
    let smaller = search.shrink(&start, MAX_SHRINK_RUNS).ok()??;

    let mut finding = smaller.outcome.judgement.mark(failure.0)?.finding.clone()?;
    finding.message =
        format!("Cut down to a smaller input that fails in the same way: {}", finding.message);
    if !finding.evidence.iter().any(|evidence| matches!(evidence, Evidence::Pictures { .. })) {
        finding.evidence.insert(0, rubric.grader.executor.as_ref()?.describe(&smaller.case));
    }
    finding.detail.push(Evidence::log("The smaller input", smaller.case.input_text()));
    Some((index, finding))
}
