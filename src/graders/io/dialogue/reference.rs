//! Taking the reference's prompts out of its answers.

use std::sync::Arc;

use itertools::Itertools;

use super::known_prompts::KnownPrompts;
use super::lines::{Line, Printed, typed_before};
use super::retyping::{with_a_value_per_line, with_another_value, with_more_waits};
use crate::graders::Executor;
use crate::graders::io::compare;
use crate::model::{Bytes, Case, CaseKind, Dialogue, Limits, Run};
use crate::runner::{Reuse, Runner, StaffProgram, StaffProgramError};

/// How many doubtful lines are each tested with a run of their own.
const MAX_PROBES: usize = 64;

/// The reference, and how it is run as a dialogue.
pub struct TypedReference<'a> {
    pub program: &'a StaffProgram,
    pub executor: &'a Arc<dyn Executor>,
    pub runner: &'a Runner,
    pub limits: &'a Limits,
    /// It gets its inputs without an added line end.
    pub as_saved: bool,
}

impl TypedReference<'_> {
    fn run(&self, cases: &[Case]) -> Result<Vec<Run>, StaffProgramError> {
        let tasks = cases.iter().map(|case| self.executor.task(case)).collect_vec();
        self.program.run(self.runner, &tasks, self.limits, Reuse::Yes)
    }

    /// Each case that is a dialogue, by its index, with a wait before as many prompts as can be.
    fn dialogues(&self, cases: &[Case]) -> Result<Vec<(usize, Dialogue)>, StaffProgramError> {
        let is_typed =
            |case: &Case| case.kind == CaseKind::Input && !case.expected.matching.by.is_pattern();
        let (indexes, cases): (Vec<usize>, Vec<Case>) =
            cases.iter().cloned().enumerate().filter(|(_, case)| is_typed(case)).unzip();
        let cases = if self.as_saved { cases.iter().map(Case::as_saved).collect() } else { cases };
        let runs = self.run(&cases)?;
        let mut dialogues = runs
            .iter()
            .map(|run| run.dialogue.as_deref().cloned().unwrap_or_default())
            .collect_vec();
        let prompting = (0..cases.len())
            .filter(|&at| dialogues[at].waits.first().is_some_and(|wait| wait.stdout > 0));
        let retyped = prompting.flat_map(|at| {
            let case = &cases[at];
            with_a_value_per_line(&case.input)
                .into_iter()
                .map(move |input| (at, Case { input, ..case.clone() }))
        });
        let (places, retyped): (Vec<usize>, Vec<Case>) = retyped.unzip();
        for (at, again) in places.into_iter().zip(self.run(&retyped)?) {
            if let Some(dialogue) = with_more_waits(&runs[at], &again) {
                dialogues[at] = dialogue.clone();
            }
        }
        Ok(indexes.into_iter().zip(dialogues).collect())
    }

    pub fn find_prompts(&self, cases: &[Case]) -> Result<KnownPrompts, StaffProgramError> {
        let dialogues = self.dialogues(cases)?;
        let printed = dialogues.iter().map(|(_, dialogue)| Printed::new(dialogue)).collect_vec();
        let mut probes = 0;
        KnownPrompts::new(&printed, &mut |at, line| {
            probes += 1;
            // A reference with so many doubtful lines prints its answers there.
            Ok(probes > MAX_PROBES
                || self.changes_with_input(&cases[dialogues[at].0], &printed[at], line)?)
        })
    }

    /// Whether another value on the line typed before it changes the line, and not the dialogue's course.
    fn changes_with_input(
        &self,
        case: &Case,
        printed: &Printed,
        line: &Line,
    ) -> Result<bool, StaffProgramError> {
        let dialogue = printed.dialogue;
        let typed = typed_before(dialogue, line.wait);
        let Some(input) = typed.and_then(|typed| with_another_value(&dialogue.input, typed)) else {
            return Ok(false);
        };
        let run = self.run(&[Case { input, ..case.clone() }])?.pop().unwrap_or_default();
        let Some(other) = run.dialogue.as_deref().filter(|_| run.failure.is_none()) else {
            return Ok(false);
        };
        let is_same_course =
            (other.waits.len(), other.reached_end) == (dialogue.waits.len(), dialogue.reached_end);
        let again = Printed::new(other);
        let is_same = |theirs: &Line| {
            theirs.text == line.text
                || !line.is_ended && printed.is_same_but_for_echoes(line, &again, theirs)
        };
        Ok(is_same_course && !again.before[line.wait].first().is_some_and(is_same))
    }

    /// Cuts them from each answer that is all that the reference prints.
    pub fn cut_prompts(
        &self,
        known: &KnownPrompts,
        cases: &mut [Case],
    ) -> Result<(), StaffProgramError> {
        for (at, dialogue) in self.dialogues(cases)? {
            let Case { expected, cut_prompts, raw, .. } = &mut cases[at];
            let is_whole = |answer: &Bytes| {
                compare::difference(answer, &dialogue.stdout, &expected.matching, *raw, "")
                    .is_none()
            };
            let printed = Printed::new(&dialogue);
            let cuts = known.cuts(&printed);
            if cuts.iter().any(|count| *count > 0) && expected.output.as_ref().is_some_and(is_whole)
            {
                expected.output = Some(printed.output(&cuts, (false, false)));
                let cut = printed
                    .before
                    .iter()
                    .zip(&cuts)
                    .flat_map(|(lines, &count)| lines[..count].iter().rev());
                *cut_prompts =
                    cut.unique_by(|line| &line.shape).map(|line| line.text.clone()).collect();
            }
        }
        Ok(())
    }
}
