//! Making a failing input smaller while it stays valid and fails in the same way.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::candidate::{Candidate, Stop};
use super::outcome::{Outcome, Outcomes};
use super::score::Plan;
use super::{Pipeline, Reports};
use crate::model::{Bytes, Case, Evidence, Limits, Verdict};

const CHECK_BUDGET: Duration = Duration::from_secs(1);
/// An endless loop shows itself long before the spec's limit on an input this small.
const QUICK_TIME: Duration = Duration::from_millis(150);

/// An input, and how the program fails on it.
pub struct Failing {
    pub case: Case,
    pub outcome: Outcome,
    /// The first failed check and its verdict.
    pub way: (&'static str, Verdict),
}

/// Tries inputs that are not the spec's on one submission.
pub struct Prober<'p, 'g> {
    pub grader: &'p Pipeline<'g>,
    pub candidate: &'p mut Candidate<'g>,
    pub checks: Vec<&'static str>,
}

impl Prober<'_, '_> {
    /// The cases that fail, in their order.
    pub fn failures(&mut self, cases: Vec<Case>, limits: &Limits) -> Result<Vec<Failing>, Stop> {
        let tried = self.candidate.try_afresh(&cases.iter().collect::<Vec<_>>(), limits)?;
        let outcomes = tried
            .runs
            .into_iter()
            .zip(tried.judgements)
            .map(|(run, judgement)| Outcome { run, judgement });
        let failing = |(case, outcome): (Case, Outcome)| {
            let way =
                outcome.failures(&self.checks).next().map(|mark| (mark.check, mark.verdict))?;
            Some(Failing { case, outcome, way })
        };
        Ok(cases.into_iter().zip(outcomes).filter_map(failing).collect())
    }

    pub fn quick_limits(&self) -> Limits {
        let limits = self.grader.spec.limits;
        Limits { time: limits.time.min(QUICK_TIME), ..limits }
    }

    /// The failure, if it stands under the spec's own limits.
    pub fn confirm(&mut self, failing: Failing) -> Result<Option<Failing>, Stop> {
        if failing.outcome.verdict(&self.checks) != Verdict::Timeout {
            return Ok(Some(failing));
        }
        let limits = self.grader.spec.limits;
        Ok(self.failures(vec![failing.case], &limits)?.pop())
    }

    /// The smallest input found by the deadline that fails in this way. `None` when none is smaller.
    pub fn shrink(
        &mut self,
        case: &Case,
        way: (&'static str, Verdict),
        deadline: Instant,
        on_smaller: &dyn Fn(usize),
    ) -> Result<Option<Failing>, Stop> {
        let rules = &self.grader.spec.rules;
        let limits =
            if way.1 == Verdict::Timeout { self.quick_limits() } else { self.grader.spec.limits };
        let mut seen: HashSet<Bytes> = HashSet::new();
        let mut smallest: Option<Failing> = None;
        'smaller: loop {
            let input =
                smallest.as_ref().map_or(case, |failing| &failing.case).input_text().to_owned();
            let bulk = rules.bulk(&input);
            let mut simpler = rules
                .simplify(&input)
                .into_iter()
                .filter_map(|simpler| self.grader.case_from(&case.name, simpler.as_bytes()).ok())
                .filter(|simpler| {
                    rules.bulk(simpler.input_text()) < bulk && seen.insert(simpler.input.clone())
                });
            // Bold steps come first and often work, so batches start small and then grow.
            let mut batch_size = self.grader.jobs;
            while Instant::now() < deadline {
                let batch: Vec<Case> = simpler.by_ref().take(batch_size).collect();
                if batch.is_empty() {
                    break;
                }
                let alike =
                    self.failures(batch, &limits)?.into_iter().filter(|failing| failing.way == way);
                if let Some(best) =
                    alike.min_by_key(|failing| rules.bulk(failing.case.input_text()))
                {
                    on_smaller(rules.bulk(best.case.input_text()));
                    smallest = Some(best);
                    continue 'smaller;
                }
                if way.1 != Verdict::Timeout {
                    batch_size = (batch_size * 2).min(self.grader.jobs * 8);
                }
            }
            break;
        }
        let Some(smallest) = smallest else { return Ok(None) };
        Ok(self.confirm(smallest)?.filter(|failing| failing.way == way))
    }
}

impl<'g> Pipeline<'g> {
    /// When even the smallest failing visible case is hard to read, shows a smaller one with it.
    pub(super) fn add_smaller_failure(
        &'g self,
        graded: &mut Reports,
        candidate: &mut Candidate<'g>,
        plan: &Plan<'_>,
        outcomes: &Outcomes,
    ) -> Option<()> {
        let rules = &self.spec.rules;
        let failing = plan.checks_by_case().into_iter().filter_map(|(index, checks)| {
            let case =
                Some(&plan.cases[index]).filter(|case| !case.hidden && case.own.is_none())?;
            let mark = outcomes.by_case.get(&index)?.failures(&checks).next()?;
            Some((case, (mark.check, mark.verdict), checks.clone()))
        });
        let (case, way, checks) = failing.min_by_key(|(case, ..)| rules.bulk(case.input_text()))?;
        // Confirming a timeout would take longer than a student should wait.
        if !rules.is_hard_to_read(case.input_text()) || way.1 == Verdict::Timeout {
            return None;
        }
        let mut prober = Prober { grader: self, candidate, checks };
        let smaller = prober.shrink(case, way, Instant::now() + CHECK_BUDGET, &|_| {}).ok()??;

        let mut finding = smaller.outcome.judgement.mark(way.0)?.finding.clone()?;
        finding.message =
            format!("Cut down to a smaller input that fails in the same way: {}", finding.message);
        if !finding.evidence.iter().any(|evidence| matches!(evidence, Evidence::Pictures { .. })) {
            finding.evidence.insert(0, rules.draw(&smaller.case));
        }
        finding.detail.push(Evidence::log("The smaller input", smaller.case.input_text()));
        for report in [&mut graded.student, &mut graded.staff] {
            let told = report.cases.iter_mut().find(|told| told.name == case.name)?;
            told.findings.insert(0, finding.clone());
            let about_it =
                report.mistakes.iter_mut().find(|mistake| mistake.cases.contains(&case.name));
            if let Some(mistake) = about_it.filter(|_| told.explained) {
                (mistake.example, mistake.finding) = (case.name.clone(), finding.clone());
            }
        }
        Some(())
    }
}
