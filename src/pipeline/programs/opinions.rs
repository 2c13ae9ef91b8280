//! What the checker and the wrong solutions have to say about a submission's runs.

use std::sync::PoisonError;

use super::{Breakdown, Helper, Reuse, generous};
use crate::model::{Case, Contract, Limits, Mode, Task};
use crate::pipeline::Pipeline;
use crate::pipeline::candidate::{self, Stop, Tried};
use crate::rules::io::mistakes::{self, WrongSolution};
use crate::rules::io::{ANSWER, checker};
use crate::rules::{Attempt, Diagnosis, Judgement, Mark, Work};

impl Pipeline<'_> {
    /// Puts the checker's ruling in place of each judgement that has found nothing else wrong.
    pub(in crate::pipeline) fn consult_checker(
        &self,
        attempts: &[Attempt<'_>],
        judgements: &mut [Judgement],
    ) -> Result<(), Breakdown> {
        let Some(helper) = &self.programs.checker else { return Ok(()) };
        let mut waiting: Vec<(&Attempt<'_>, &mut Judgement)> =
            attempts.iter().zip(judgements).collect();
        waiting.retain(|(attempt, judgement)| {
            attempt.case.expected.matching.by == Mode::Checker
                && judgement.mark(ANSWER).is_some_and(Mark::passed)
        });
        // A checker that hangs would otherwise do so on every case before anyone heard of it.
        let few = waiting.len().min(self.jobs);
        let (first, rest) = waiting.split_at_mut(few);
        for batch in std::iter::once(first).chain(rest.chunks_mut(8 * self.jobs.max(1))) {
            let tasks: Vec<Task> =
                batch.iter().map(|(attempt, _)| checker::task(attempt.case, attempt.run)).collect();
            let runs = helper.run(self, &tasks, &generous(&self.spec.limits), Reuse::Yes)?;
            for ((Attempt { case, run }, judgement), checked) in batch.iter_mut().zip(runs) {
                helper.must_end(None, &case.name, &checked)?;
                **judgement = checker::ruling(case, run, &checked)
                    .map_err(|what| helper.failed_on(&case.name, &what, &checked))?;
            }
        }
        Ok(())
    }

    /// Runs and judges one of the instructor's solutions as a submission would be.
    pub(in crate::pipeline) fn try_solution(
        &self,
        solution: &Helper<'_>,
        cases: &[&Case],
        limits: &Limits,
        reuse: Reuse,
    ) -> Result<Tried, Stop> {
        let contract = Contract::Program;
        let tasks: Vec<Task> =
            cases.iter().map(|case| self.spec.rules.task(case, contract)).collect();
        let runs = solution.run(self, &tasks, limits, reuse)?;
        let attempts = cases.iter().zip(&runs).map(|(case, run)| Attempt { case, run }).collect();
        let judgements =
            candidate::judge(self, &Work { contract, files: &solution.source.files, attempts })?;
        Ok(Tried { runs, judgements })
    }

    /// No grade rests on a name, so a wrong solution that is broken is left for `verify` to report.
    pub(in crate::pipeline) fn name_mistakes(
        &self,
        attempts: &[Attempt<'_>],
        judgements: &[Judgement],
    ) -> Vec<Diagnosis> {
        if judgements.iter().filter_map(|judgement| judgement.mark(ANSWER)).all(Mark::passed) {
            return Vec::new();
        }
        let cases: Vec<&Case> = attempts.iter().map(|attempt| attempt.case).collect();
        let turn = self.programs.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let mut solutions = Vec::new();
        for (table, helper) in
            self.spec.document.mistakes.iter().zip(&self.programs.wrong_solutions)
        {
            if let Ok(Tried { runs, judgements }) =
                self.try_solution(helper, &cases, &self.spec.limits, Reuse::Yes)
            {
                solutions.push(WrongSolution {
                    code: &table.code,
                    message: &table.message,
                    hint: &table.hint,
                    runs,
                    judgements,
                });
            }
        }
        drop(turn);
        mistakes::diagnose(attempts, judgements, &solutions)
    }
}
