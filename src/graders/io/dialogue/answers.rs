//! Taking the reference's prompts out of stored answers that were saved with them.

use std::sync::Arc;

use super::last_lines::begins_as_request;
use super::reading::Readings;
use crate::graders::io::compare;
use crate::graders::{CaseSource, Executor};
use crate::model::{Bytes, Case, Limits, Mode, Task};
use crate::runner::{Reuse, Runner, StaffProgram, StaffProgramError};

pub struct PromptFreeAnswers {
    pub inner: Arc<dyn CaseSource>,
    pub reference: Arc<StaffProgram>,
    pub executor: Arc<dyn Executor>,
    pub limits: Limits,
}

impl CaseSource for PromptFreeAnswers {
    fn cases(&self, runner: &Runner) -> Result<Vec<Case>, StaffProgramError> {
        let mut cases = self.inner.cases(runner)?;
        let may_ask = |answer: &Bytes| answer.iter().any(|b| b.is_ascii_alphabetic() || *b == b'>');
        let stored: Vec<&mut Case> = (cases.iter_mut())
            .filter(|case| case.call().is_none() && case.expected.matching.by != Mode::Regex)
            .filter(|case| case.expected.output.as_ref().is_some_and(may_ask))
            .collect();
        let tasks: Vec<Task> = stored.iter().map(|case| self.executor.task(case)).collect();
        let runs = self.reference.run(runner, &tasks, &self.limits, Reuse::Yes)?;
        for (case, run) in stored.into_iter().zip(runs) {
            let (Some(answer), Some(dialogue)) = (&mut case.expected.output, &run.dialogue) else {
                continue;
            };
            let how = &case.expected.matching;
            if compare::difference(answer, &dialogue.stdout, how, case.raw, "").is_none() {
                // The author wrote these lines into the answer, so only plain prompts go.
                let output = Readings::new(dialogue).without(|line| match line.is_ended {
                    true => begins_as_request(&line.text) || line.text.ends_with('?'),
                    false => line.asks() || (line.has_letters() && line.wait == 0),
                });
                if output != dialogue.stdout {
                    *answer = output;
                }
            }
        }
        Ok(cases)
    }
}
