//! The judge of a program's output: by comparison, or by the instructor's checker.

use super::checker::Checker;
use super::mark::{self, ANSWER};
use crate::graders::{Attempt, Batch, Judge, Judgement, Mark};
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
        let compare = |&Attempt { case, run }: &Attempt<'_>| match &run.failure {
            Some(failure) => Some(Mark::failed(ANSWER, failure)),
            None => mark::failure(case, run)
                .or((case.expected.matching.by != Mode::Checker).then(|| Mark::right(ANSWER))),
        };
        let marks: Vec<Option<Mark>> = batch.attempts.iter().map(compare).collect();
        let undecided = batch.attempts.iter().zip(&marks).filter(|(_, mark)| mark.is_none());
        let undecided: Vec<Attempt<'_>> = undecided.map(|(attempt, _)| *attempt).collect();
        let checked = self.checker.as_ref().map(|c| c.judge(batch.context.runner, &undecided));
        let mut checked = checked.transpose()?.into_iter().flatten();
        let judgement = |mark: Option<Mark>| match mark {
            Some(mark) => Judgement::from_iter([mark]),
            None => checked.next().unwrap_or_default(),
        };
        Ok(marks.into_iter().map(judgement).collect())
    }
}
