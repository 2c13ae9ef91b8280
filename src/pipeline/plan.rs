//! The first stage: which cases are run, by which grader, and which checks count on each.

use std::collections::BTreeMap;

use crate::analysis::JudgedCase;
use crate::graders::{AdjustLimits, Execution, Grader, Outcome, Solution};
use crate::model::{Case, Evidence, Limits};
use crate::runner::{Reuse, RunError, Runner};
use crate::spec::Criterion;

/// By the index of their case.
pub type Outcomes = BTreeMap<usize, Outcome>;

pub struct Plan<'a> {
    pub criteria: &'a [Criterion],
    pub cases: &'a [Case],
    /// For each case that a criterion looks at, the checks that count.
    pub checks: BTreeMap<usize, Vec<&'static str>>,
    /// The cases to run, the visible ones first.
    pub groups: Vec<Group<'a>>,
}

/// Cases that are run and judged together. Hidden and visible ones never are, so that neither can
/// affect the other.
pub struct Group<'a> {
    pub grader: &'a Grader,
    pub hidden: bool,
    pub indexes: Vec<usize>,
    pub cases: Vec<&'a Case>,
}

impl<'a> Plan<'a> {
    pub fn new(
        criteria: &'a [Criterion],
        cases: &'a [Case],
        is_chosen: impl Fn(&Case, &Grader) -> bool,
    ) -> Plan<'a> {
        let (mut checks, mut graders) = (BTreeMap::<usize, Vec<_>>::new(), BTreeMap::new());
        for criterion in criteria {
            for check in &criterion.checks {
                for &index in &check.cases {
                    checks.entry(index).or_default().push(check.name);
                    graders.insert(index, &*criterion.grader);
                }
            }
        }
        let mut groups: Vec<Group<'a>> = Vec::new();
        for (index, grader) in graders.into_iter().filter(|(at, g)| is_chosen(&cases[*at], g)) {
            let (case, hidden) = (&cases[index], cases[index].hidden);
            match groups.iter_mut().find(|g| g.grader.id == grader.id && g.hidden == hidden) {
                Some(group) => {
                    group.indexes.push(index);
                    group.cases.push(case);
                }
                None => {
                    groups.push(Group { grader, hidden, indexes: vec![index], cases: vec![case] })
                }
            }
        }
        groups.sort_by_key(|group| group.hidden);
        Plan { criteria, cases, checks, groups }
    }

    /// The input of a case that was run, if it has one to show.
    pub fn describe(&self, index: usize) -> Option<Evidence> {
        let case = Some(&self.cases[index])
            .filter(|case| case.built_in().is_none() || !case.input.is_empty())?;
        let group = self.groups.iter().find(|group| group.indexes.binary_search(&index).is_ok())?;
        Some(group.grader.executor.as_ref()?.describe(case))
    }

    /// The cases that were run, the visible ones first.
    pub fn judged<'j>(&'j self, outcomes: &'j Outcomes) -> Vec<JudgedCase<'j>> {
        let of_group = |group: &'j Group<'a>| {
            group.indexes.iter().filter_map(|index| {
                let (case, checks) = (&self.cases[*index], &self.checks[index]);
                Some(JudgedCase {
                    case,
                    grader: group.grader,
                    checks,
                    outcome: outcomes.get(index)?,
                })
            })
        };
        self.groups.iter().flat_map(of_group).collect()
    }

    /// Runs and judges one of the assignment's own solutions as a submission would be.
    pub fn execute_solution(
        &self,
        runner: &Runner,
        solution: &Solution,
        (limits, adjust): (&Limits, AdjustLimits),
        reuse: Reuse,
    ) -> Result<Outcomes, RunError> {
        let mut execution = Execution::of_solution(runner, solution);
        execution.adjust_limits = adjust;
        self.execute(|group| execution.run(group.grader, &group.cases, limits, reuse))
    }

    /// Has `evaluate` run and judge each group.
    pub fn execute(
        &self,
        mut evaluate: impl FnMut(&Group<'a>) -> Result<Vec<Outcome>, RunError>,
    ) -> Result<Outcomes, RunError> {
        let mut outcomes = Outcomes::new();
        for group in &self.groups {
            outcomes.extend(group.indexes.iter().copied().zip(evaluate(group)?));
        }
        Ok(outcomes)
    }
}
