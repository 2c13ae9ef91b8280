//! Grading a submission under one choice, and comparing that with another.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::candidate::Candidate;
use super::plan::{Outcomes, Plan};
use super::score::{Item, Scores, score_credits};
use crate::graders::Outcome;
use crate::model::{Case, Credit, Points, Verdict};
use crate::runner::RunError;

/// The cases that choices are tried on.
#[derive(Clone, Copy)]
pub struct Scope<'a, 'f> {
    pub cases: &'a [Case],
    /// The same without the line ends that were added to them, if any were.
    pub as_saved: Option<&'a [Case]>,
    pub is_chosen: &'f dyn Fn(&Case) -> bool,
}

impl<'a> Scope<'a, '_> {
    pub fn plan(&self, candidate: &Candidate<'a>, is_as_saved: bool) -> Plan<'a> {
        let cases = self.as_saved.filter(|_| is_as_saved).unwrap_or(self.cases);
        Plan::new(&candidate.rubric.criteria, cases, |case, _| (self.is_chosen)(case))
    }
}

pub struct Trial<'a> {
    pub candidate: Candidate<'a>,
    pub plan: Plan<'a>,
    pub outcomes: Result<Outcomes, RunError>,
    /// Its inputs had no line end added.
    pub is_as_saved: bool,
    standing: OnceCell<Standing>,
}

/// How well a choice did.
#[derive(Clone, Default)]
pub struct Standing {
    pub score: Points,
    /// The part of the score that a student can see the reasons for.
    pub visible_score: Points,
    /// The names of the cases that it was run on and passed.
    pub passed: BTreeSet<String>,
    /// Greater is better. `None` for work that earns nothing by running.
    pub rank: Option<(Merit, Merit)>,
}

/// The points that can still be earned, and then what failures cost before `requires` and
/// `all_or_nothing` have their say.
type Merit = (Points, Reverse<Points>);

/// What a few cases show of another choice.
pub struct Probe {
    /// It fails fewer checks of some case.
    pub is_promising: bool,
    /// It cannot be run, or runs out of time on every case.
    pub is_hopeless: bool,
    pub error: Option<RunError>,
}

impl<'a> Trial<'a> {
    pub fn run(
        mut candidate: Candidate<'a>,
        scope: &Scope<'a, '_>,
        is_as_saved: bool,
    ) -> Trial<'a> {
        let plan = scope.plan(&candidate, is_as_saved);
        let outcomes = candidate.execute(&plan);
        Trial { standing: OnceCell::new(), candidate, plan, outcomes, is_as_saved }
    }

    /// Most work has one choice, and is never compared.
    pub fn standing(&self) -> &Standing {
        let of = |outcomes| Standing::new(&self.plan, outcomes, &BTreeSet::new());
        self.standing.get_or_init(|| self.outcomes.as_ref().map(of).unwrap_or_default())
    }

    pub fn is_flawless(&self) -> bool {
        let passes = |(index, outcome): (&usize, &Outcome)| {
            outcome.verdict(&self.plan.checks[index]) == Verdict::Passed
        };
        self.outcomes.as_ref().is_ok_and(|outcomes| outcomes.iter().all(passes))
    }

    /// The indexes of the cases that were run and failed, the visible and the small ones first. Of
    /// those that ran out of time, one stands for all.
    pub fn failed(&self) -> Vec<usize> {
        let Ok(outcomes) = &self.outcomes else { return Vec::new() };
        let verdict = |index: &usize| outcomes[index].verdict(&self.plan.checks[index]);
        let mut has_timeout = false;
        let failed = self.run_cases().into_iter().filter(|index| verdict(index).is_failure());
        failed
            .filter(|index| {
                verdict(index) != Verdict::Timeout || !std::mem::replace(&mut has_timeout, true)
            })
            .collect()
    }

    /// The indexes of the cases that are run, the visible and the small ones first.
    pub fn run_cases(&self) -> Vec<usize> {
        let groups = self.plan.groups.iter().filter(|group| group.grader.executor.is_some());
        let order =
            |index: &usize| (self.plan.cases[*index].hidden, self.plan.cases[*index].input.len());
        groups.flat_map(|group| group.indexes.clone()).sorted_by_key(order).collect()
    }

    /// Runs another choice on the cases with these indexes alone. Its build stays for a full trial.
    pub fn probe(
        &self,
        other: &mut Candidate<'a>,
        scope: &Scope<'a, '_>,
        is_as_saved: bool,
        indexes: &[usize],
    ) -> Probe {
        let names: BTreeSet<&String> =
            indexes.iter().map(|index| &scope.cases[*index].name).collect();
        let cases = scope.as_saved.filter(|_| is_as_saved).unwrap_or(scope.cases);
        let plan = Plan::new(&other.rubric.criteria, cases, |case, _| names.contains(&case.name));
        let outcomes = match other.execute(&plan) {
            Ok(outcomes) => outcomes,
            Err(error) => {
                return Probe { is_promising: false, is_hopeless: true, error: Some(error) };
            }
        };
        let credit = |plan: &Plan, index: &usize, outcome: &Outcome| -> Credit {
            let results = outcome
                .judgement
                .results
                .iter()
                .filter(|result| plan.checks[index].contains(&result.check));
            results.map(|result| result.credit.clone()).sum()
        };
        let before = |index: &usize| {
            Some(credit(&self.plan, index, self.outcomes.as_ref().ok()?.get(index)?))
        };
        let is_better = |(index, outcome)| {
            credit(&plan, index, outcome) > before(index).unwrap_or_else(Credit::none)
        };
        let is_timeout = |(index, outcome): (&usize, &Outcome)| {
            outcome.verdict(&plan.checks[index]) == Verdict::Timeout
        };
        let is_hopeless = !outcomes.is_empty() && outcomes.iter().all(is_timeout);
        Probe { is_promising: outcomes.iter().any(is_better), is_hopeless, error: None }
    }
}

impl Standing {
    /// The cases named in `as_failed` count as failed, whatever their outcomes.
    pub fn new(plan: &Plan<'_>, outcomes: &Outcomes, as_failed: &BTreeSet<String>) -> Standing {
        let credit = |(index, check): Item| {
            let result = outcomes.get(&index)?.judgement.result(check)?;
            Some(if as_failed.contains(&plan.cases[index].name) {
                Credit::none()
            } else {
                result.credit.clone()
            })
        };
        let running = || plan.groups.iter().filter(|group| group.grader.executor.is_some());
        // Hidden cases choose only where there are no others, or between equals.
        let has_visible = running().any(|group| !group.hidden);
        let first = running()
            .filter(|group| !group.hidden || !has_visible)
            .flat_map(|group| &group.indexes);
        let first: BTreeSet<&usize> = first.collect();
        let over = |is_counted: &dyn Fn(usize) -> bool| {
            score_credits(plan, &|item| credit(item).filter(|_| is_counted(item.0)))
        };
        let (all, visible) = (over(&|_| true), over(&|index| !plan.cases[index].hidden));
        let is_first_visible =
            outcomes.keys().all(|index| first.contains(index) != plan.cases[*index].hidden);
        let of_first = (!is_first_visible).then(|| over(&|index| first.contains(&index)));
        let run = running().flat_map(|group| &group.indexes);
        let earns = |index: &usize| {
            plan.checks[index]
                .iter()
                .any(|check| credit((*index, check)).is_some_and(|c| !c.is_none()))
        };
        let passes = |index: &&usize| {
            plan.checks[*index]
                .iter()
                .all(|check| credit((**index, check)).is_some_and(|c| c.is_full()))
        };
        let merit = |scores: &Scores| {
            (
                scores.criteria.iter().map(|row| row.score + row.unassessed_points).sum(),
                Reverse(scores.total_cost()),
            )
        };
        Standing {
            score: all.total(),
            visible_score: visible.total(),
            passed: run
                .clone()
                .filter(passes)
                .map(|index| plan.cases[*index].name.clone())
                .collect(),
            rank: run
                .clone()
                .any(earns)
                .then(|| (merit(of_first.as_ref().unwrap_or(&visible)), merit(&all))),
        }
    }
}
