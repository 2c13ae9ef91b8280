//! Trying a spec on programs whose results are known beforehand, which is what `verify` asks.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use super::Pipeline;
use super::candidate::{self, Candidate, Stop, Tried};
use super::programs::Reuse;
use super::score::Plan;
use crate::model::{Case, Contract, Fault, Files, Finding, Limits, Points, Run, Task};
use crate::rules::{Attempt, Judgement, Work};

const SEARCH_TIME: Duration = Duration::from_secs(5);
const SEARCH_SEED: &str = "verify";

/// Who plays the student.
#[derive(Clone, Copy)]
pub enum Actor {
    /// The rules' own engine: right, or with the mistake at this index of `known_mistakes`.
    Engine(Option<usize>, Contract),
    /// An `io` spec's reference, run afresh under these limits.
    Reference(Limits),
    /// The wrong solution at this index of an `io` spec's mistakes.
    Wrong(usize),
}

pub struct Rehearsal<'c> {
    pub lost: Points,
    /// Each case that was tried, with its run.
    pub runs: Vec<(&'c Case, Run)>,
    /// The cases where a check that counts failed.
    pub failures: Vec<(&'c Case, Finding)>,
    /// The codes of the wrong solutions that a student who did this would be told of.
    pub named: Vec<String>,
}

impl Actor {
    fn contract(self) -> Contract {
        match self {
            Actor::Engine(_, contract) => contract,
            _ => Contract::Program,
        }
    }
}

impl Pipeline<'_> {
    pub fn rehearse(&self, actor: Actor) -> Result<Rehearsal<'_>, Stop> {
        let (cases, rules) = (self.cases()?, self.spec.rules.as_ref());
        let plan = Plan::new(&self.spec.criteria, cases, rules, actor.contract());
        let checks = plan.checks_by_case();
        // An engine has no files to be judged by, and a wrong solution must be caught by what it does.
        let is_tried = |&index: &usize| {
            matches!(actor, Actor::Reference(_))
                || rules.task(&cases[index], actor.contract()) != Task::Nothing
        };
        let (mut judged, mut runs, mut named) = (BTreeMap::new(), Vec::new(), Vec::new());
        for hidden in [false, true] {
            let indexes: Vec<usize> = checks
                .keys()
                .copied()
                .filter(is_tried)
                .filter(|&index| cases[index].hidden == hidden)
                .collect();
            let group: Vec<&Case> = indexes.iter().map(|&index| &cases[index]).collect();
            if group.is_empty() {
                continue;
            }
            let tried = self.act(actor, &group, Reuse::Yes)?;
            if let (Actor::Wrong(_), false) = (actor, hidden) {
                let attempts: Vec<Attempt<'_>> = group
                    .iter()
                    .zip(&tried.runs)
                    .map(|(case, run)| Attempt { case, run })
                    .collect();
                named.extend(
                    self.name_mistakes(&attempts, &tried.judgements)
                        .into_iter()
                        .map(|told| told.code),
                );
            }
            judged.extend(indexes.into_iter().zip(tried.judgements));
            runs.extend(group.into_iter().zip(tried.runs));
        }

        let scored =
            plan.score(&|(case, check)| Some(judged.get(&case)?.mark(check)?.credit.clone()));
        let failure = |(index, judgement): (&usize, &Judgement)| {
            let mark =
                judgement.marks.iter().find(|mark| scored.is_costly(&(*index, mark.check)))?;
            Some((&cases[*index], mark.finding.clone()?))
        };
        Ok(Rehearsal {
            lost: scored
                .criteria
                .iter()
                .map(|row| row.max_score - row.score - row.unassessed_points)
                .sum(),
            failures: judged.iter().filter_map(failure).collect(),
            runs,
            named,
        })
    }

    fn act(&self, actor: Actor, cases: &[&Case], reuse: Reuse) -> Result<Tried, Stop> {
        let (solution, limits, reuse) = match actor {
            Actor::Engine(mistake, contract) => {
                let runs =
                    cases.iter().map(|case| self.spec.rules.imitate(mistake, case, contract));
                return self.judge_runs(cases, runs.collect(), contract);
            }
            Actor::Reference(limits) => (self.programs.reference.as_ref(), limits, Reuse::No),
            Actor::Wrong(index) => {
                (self.programs.wrong_solutions.get(index), self.spec.limits, reuse)
            }
        };
        match solution {
            Some(solution) => self.try_solution(solution, cases, &limits, reuse),
            None => {
                Err(Fault("the spec has no such program; this is a bug in whymark".into()).into())
            }
        }
    }

    /// Judges runs that no program made.
    pub fn judge_runs(
        &self,
        cases: &[&Case],
        runs: Vec<Run>,
        contract: Contract,
    ) -> Result<Tried, Stop> {
        let attempts = cases.iter().zip(&runs).map(|(case, run)| Attempt { case, run }).collect();
        let judgements =
            candidate::judge(self, &Work { contract, files: &Files::new(), attempts })?;
        Ok(Tried { runs, judgements })
    }

    /// A small generated case on which the actor fails a check that the rubric pays for.
    pub fn case_that_catches(&self, actor: Actor) -> Result<Option<Case>, Stop> {
        if !self.spec.can_generate() {
            return Ok(None);
        }
        if self.spec.io.is_some() {
            let mut failing = |cases: &[&Case]| Ok(self.act(actor, cases, Reuse::No)?.failed());
            return Ok(self.hunt_by_size(SEARCH_SEED, SEARCH_TIME, &mut failing, &|_| {})?.found);
        }
        let (checks, rules) = (self.checks_in_use(actor.contract()), &self.spec.rules);
        let catches = |case: &Case| {
            let marks = self
                .act(actor, &[case], Reuse::No)
                .into_iter()
                .flat_map(|tried| tried.judgements)
                .flat_map(|judgement| judgement.marks);
            marks.into_iter().any(|mark| !mark.passed() && checks.contains(&mark.check))
        };
        let deadline = Instant::now() + SEARCH_TIME;
        let in_time = (0..).take_while(|_| Instant::now() < deadline);
        let Some(mut case) =
            in_time.filter_map(|number| self.draw(SEARCH_SEED, number)).find(catches)
        else {
            return Ok(None);
        };
        let (deadline, mut seen) = (Instant::now() + SEARCH_TIME, HashSet::new());
        loop {
            let simpler = rules
                .simplify(case.input_text())
                .into_iter()
                .take_while(|_| Instant::now() < deadline);
            let mut simpler =
                simpler.filter_map(|input| self.case_from(&case.name, input.as_bytes()).ok());
            let bulk = rules.bulk(case.input_text());
            match simpler.find(|other| {
                rules.bulk(other.input_text()) < bulk
                    && seen.insert(other.input.clone())
                    && catches(other)
            }) {
                Some(smaller) => case = smaller,
                None => return Ok(Some(case)),
            }
        }
    }

    /// The name of a generated case whose input comes out otherwise a second time.
    pub fn unrepeatable_case(&self) -> Result<Option<&str>, Stop> {
        let drawn = self
            .cases()?
            .iter()
            .zip(&self.spec.sources)
            .filter_map(|(case, source)| Some((case, source.draw()?)));
        let (cases, draws): (Vec<&Case>, Vec<_>) = drawn.unzip();
        let again = self.drawn(&draws)?;
        Ok(cases
            .into_iter()
            .zip(again)
            .find(|(case, again)| case.input != again.input)
            .map(|(case, _)| case.name.as_str()))
    }

    /// The CPU time of a submission's slowest case, if it passes them all.
    pub fn slowest_case(&self, files: &Files) -> Result<Option<Duration>, Stop> {
        let cases: Vec<&Case> = self.cases()?.iter().collect();
        let tried = Candidate::new(self, files)?.try_afresh(&cases, &self.spec.limits)?;
        Ok(tried.runs.iter().map(|run| run.cpu_time).max().filter(|_| tried.failed().is_empty()))
    }
}
