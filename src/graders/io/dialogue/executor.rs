//! The executor and the judge for `prompts = "ignore"`.

use std::sync::Arc;

use super::last_lines::ends_in_pause;
use super::reading::Readings;
use super::transcript::with_transcript;
use crate::graders::io::executor::StdioExecutor;
use crate::graders::io::{compare, evidence};
use crate::graders::{Batch, Executor, Judge, Judgement};
use crate::model::{Bytes, Case, Cause, Dialogue, Evidence, Mode, Run, Stdin, Task};
use crate::runner::StaffProgramError;

pub struct DialogueExecutor(pub StdioExecutor);

impl Executor for DialogueExecutor {
    fn task(&self, case: &Case) -> Task {
        self.0.task_with(case, Stdin::Typed(case.input.clone()))
    }

    fn describe(&self, case: &Case) -> Evidence {
        self.0.describe(case)
    }

    fn interpret(&self, case: &Case, run: Run) -> Run {
        let Some(dialogue) = &run.dialogue else { return run };
        let stdout = without_prompts(case, dialogue);
        // At a keyboard, the key would have been pressed.
        let has_paused =
            run.failure.as_ref().is_some_and(|failure| failure.cause == Cause::EndOfInput)
                && ends_in_pause(dialogue);
        match has_paused {
            true => Run { stdout, failure: None, exit_code: Some(0), ..run },
            false => Run { stdout, ..run },
        }
    }
}

/// The reading that matches the answer, or else the likeliest.
fn without_prompts(case: &Case, dialogue: &Dialogue) -> Bytes {
    let (readings, how) = (Readings::new(dialogue), &case.expected.matching);
    match &case.expected.output {
        answer if how.by == Mode::Checker => readings.for_checker(answer.as_deref().unwrap_or(&[])),
        None => readings.as_answer(),
        Some(answer) => {
            let is_right =
                |output: &Bytes| compare::difference(answer, output, how, case.raw, "").is_none();
            readings.against(answer).find(is_right).unwrap_or_else(|| readings.when_wrong(answer))
        }
    }
}

/// Shows the dialogue with each finding of another judge.
pub struct DialogueJudge(pub Arc<dyn Judge>);

impl Judge for DialogueJudge {
    fn checks(&self, case: &Case) -> Vec<&'static str> {
        self.0.checks(case)
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        let mut judgements = self.0.judge(batch)?;
        for (attempt, judgement) in batch.attempts.iter().zip(&mut judgements) {
            let (case, run) = (attempt.case, attempt.run);
            let shows_input = case.args.is_empty()
                && run.dialogue.as_ref().is_some_and(|dialogue| dialogue.input == case.input);
            let input = evidence::short_input(case).filter(|_| shows_input);
            for finding in judgement.marks.iter_mut().filter_map(|mark| mark.finding.as_mut()) {
                finding.evidence.retain(|shown| Some(shown) != input.as_ref());
                with_transcript(finding, run);
            }
            judgement.judges_failure = true;
        }
        Ok(judgements)
    }
}
