//! The judge of a program's output: by comparison, or by the instructor's checker.

use super::checker::Checker;
use super::result::{self, ANSWER};
use crate::graders::{Batch, CaseRun, CheckResult, Judge, Judgement};
use crate::model::{Case, Mode};
use crate::runner::StaffProgramError;

#[derive(Default)]
pub struct OutputJudge {
    pub checker: Option<Checker>,
}

impl Judge for OutputJudge {
    fn checks(&self, _: &Case) -> Vec<&'static str> {
        vec![ANSWER]
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        // `None` is left for the checker to decide.
        let compare = |&CaseRun { case, run }: &CaseRun<'_>| match &run.failure {
            Some(failure) => Some(CheckResult::failed(ANSWER, failure)),
            None => result::failure(case, run)
                .or((case.expected.matching.by != Mode::Checker)
                    .then(|| CheckResult::right(ANSWER))),
        };
        let results: Vec<Option<CheckResult>> = batch.case_runs.iter().map(compare).collect();
        let undecided = batch.case_runs.iter().zip(&results).filter(|(_, result)| result.is_none());
        let undecided: Vec<CaseRun<'_>> = undecided.map(|(case_run, _)| *case_run).collect();
        let checked = self.checker.as_ref().map(|c| c.judge(batch.context.runner, &undecided));
        let mut checked = checked.transpose()?.into_iter().flatten();
        let judgement = |result: Option<CheckResult>| match result {
            Some(result) => Judgement::from_iter([result]),
            None => checked.next().unwrap_or_default(),
        };
        Ok(results.into_iter().map(judgement).collect())
    }
}
