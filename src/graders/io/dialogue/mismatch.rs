//! Noticing that only a program's prompts, or its way of reading, keep it from passing.
//!
//! Failed cases are run again as dialogues, so that nothing is guessed from the text alone.

use itertools::Itertools;
use regex::Regex;

use super::executor::holds;
use super::lines::Printed;
use super::transcript::with_transcript;
use crate::graders::io::result::ANSWER;
use crate::graders::{Batch, CaseRun, Diagnoser, Diagnosis, Execution, Grader, Judgement, Outcome};
use crate::model::{Case, Cause, Finding, Limits, Mode, Run, dialogue_codes};
use crate::runner::Reuse;
use crate::text;

/// A longer dialogue is not searched for the answer's prompts.
const MAX_COMPARED_BYTES: usize = 8 << 10;

pub struct PromptMismatch {
    /// Grades as `prompts = "ignore"` does.
    pub as_dialogue: Grader,
    pub limits: Limits,
}

/// A code, a headline, a hint, and a sentence on one case.
type Kind = [&'static str; 4];

const PROMPTS: Kind = [
    dialogue_codes::PROMPTS,
    "Only your prompts differ from the answer",
    "This assignment compares all that you print. Read the input without printing a prompt.",
    "Your answer is right, but the text that asks for input is compared too.",
];
const WORDING: Kind = [
    dialogue_codes::PROMPT_WORDING,
    "Only the wording of your prompts differs from the answer",
    "The prompts are part of this assignment's answers. Copy them from the task, with every letter, space and line break.",
    "Your answer is right, but your prompts are not the ones that this case expects.",
];
const KEYBOARD: Kind = [
    dialogue_codes::KEYBOARD_ONLY,
    "Your program works only when its input is typed",
    "Here all the input is there from the start, and the first reader takes it all. Make one \
     Scanner or reader, and use it for every question.",
    "The program finds no input left, though it passes when each line is typed as it is needed.",
];

impl Diagnoser for PromptMismatch {
    fn diagnose(&self, batch: &Batch<'_>, judgements: &[Judgement]) -> Vec<Diagnosis> {
        let has_failed =
            |&index: &usize| judgements[index].result(ANSWER).is_some_and(|m| !m.passed());
        let suspects = (0..batch.case_runs.len()).filter(has_failed);
        let suspects = suspects.filter(|&index| is_suspect(batch.case_runs[index]));
        let suspects =
            suspects.sorted_by_key(|&at| batch.case_runs[at].case.input.len()).collect_vec();
        let kind_of = |index: usize, outcome: &Outcome| kind(batch.case_runs[index], outcome);

        // Most wrong output has other causes, so the smallest case is tried first, and alone.
        let Some((&example, others)) = suspects.split_first() else { return Vec::new() };
        let Some((_, first)) = self.replay(batch, &[example]).pop() else { return Vec::new() };
        let Some(found) = kind_of(example, &first) else { return Vec::new() };
        let mut others = self.replay(batch, others);
        others.retain(|(index, outcome)| kind_of(*index, outcome) == Some(found));
        let cases = others.iter().map(|(index, _)| *index).chain([example]).sorted();

        let [code, message, hint, sentence] = found.map(String::from);
        let before = judgements[example].result(ANSWER).and_then(|result| result.finding.clone());
        let mut finding = Finding { message: sentence, ..before.unwrap_or_default() };
        if found == KEYBOARD {
            with_transcript(&mut finding, &first.run);
        }
        let explains = cases.map(|index| (index, ANSWER)).collect();
        vec![Diagnosis {
            code,
            message,
            hint,
            explains,
            example,
            finding,
            remedy: Default::default(),
        }]
    }
}

impl PromptMismatch {
    /// The outcomes of these runs as dialogues. No grade depends on them, so errors are dropped.
    fn replay(&self, batch: &Batch<'_>, indexes: &[usize]) -> Vec<(usize, Outcome)> {
        let indexes = indexes
            .iter()
            .copied()
            .sorted_by_key(|&at| batch.case_runs[at].case.hidden)
            .collect_vec();
        let cases = indexes.iter().map(|&at| batch.case_runs[at].case).collect_vec();
        let run = |project| {
            Execution::of_project(batch.context, project)?.run(
                &self.as_dialogue,
                &cases,
                &self.limits,
                Reuse::Yes,
            )
        };
        let outcomes = batch.context.project.and_then(|project| run(project).ok());
        indexes.into_iter().zip(outcomes.unwrap_or_default()).collect()
    }
}

/// Whether a second run is worth its time.
fn is_suspect(CaseRun { case, run }: CaseRun<'_>) -> bool {
    if let Some(failure) = &run.failure {
        let ran_out = matches!(failure.cause, Cause::EndOfInput | Cause::NullValue);
        return ran_out && run.dialogue.is_none() && !case.input.is_empty();
    }
    let how = &case.expected.matching;
    let output = text::output(&run.stdout).to_lowercase();
    let answer = text::output(case.expected.output.as_deref().unwrap_or_default()).to_lowercase();
    let holds_answer = holds(output.as_bytes(), answer.as_bytes());
    let is_literal =
        [Mode::Lines, Mode::Exact, Mode::Tokens].contains(&how.by) && !how.has_tolerance();
    let may_have_prompts = run.dialogue.is_none() && (holds_answer || !is_literal);
    let may_lack_prompts = answer.contains([':', '?', '>'])
        && answer.trim_end().chars().last() == output.trim_end().chars().last();
    !case.input.is_empty() && (may_have_prompts || may_lack_prompts)
}

/// `again` is the run's outcome as a dialogue.
fn kind(CaseRun { case, run }: CaseRun<'_>, again: &Outcome) -> Option<Kind> {
    let dialogue = again.run.dialogue.as_ref()?;
    let printed = &dialogue.stdout;
    match (again.passed(), &run.failure) {
        // A closing pause is explained with its line, as the crash that it is here.
        (true, Some(_)) => Some(KEYBOARD).filter(|_| again.run.follow_ups.is_empty()),
        // Otherwise the program may only be one that varies from run to run.
        (true, None) => (*printed == run.stdout && *printed != again.run.stdout).then_some(PROMPTS),
        (false, _) => has_other_prompts(case, &again.run).then_some(WORDING),
    }
}

/// Whether the answer is the program's output with a plain prompt before each wait.
fn has_other_prompts(case: &Case, run: &Run) -> bool {
    let (Some(dialogue), Some(answer)) = (&run.dialogue, &case.expected.output) else {
        return false;
    };
    if run.exit_code != Some(case.expected.exit_code)
        || run.failure.is_some()
        || case.expected.matching.by.is_pattern()
        || dialogue.stdout.len() + 20 * dialogue.waits.len() > MAX_COMPARED_BYTES
    {
        return false;
    }
    let literal =
        |bytes: &[u8]| text::output(bytes).split_whitespace().map(regex::escape).join(r"\s+");
    let (mut pattern, mut position) = (String::from(r"\A\s*"), 0);
    let (printed, mut own_prompts) = (Printed::new(dialogue), Vec::new());
    for (index, wait) in dialogue.waits.iter().enumerate() {
        let own = printed.before[index].first().filter(|line| line.is_request() || !line.is_ended);
        own_prompts.push(own.map(|line| line.text.trim()));
        let end = own.map_or(wait.stdout, |line| line.start);
        pattern += &literal(dialogue.stdout.get(position..end).unwrap_or_default());
        pattern += r"\s*([^\n:?>]+[:?>])\s*";
        position = wait.stdout;
    }
    pattern += &(literal(dialogue.stdout.get(position..).unwrap_or_default()) + r"\s*\z");
    let answer = text::output(answer);
    let Some(found) = Regex::new(&pattern).ok().and_then(|all| all.captures(&answer)) else {
        return false;
    };
    // With the same words, only spaces differ, and those may be anywhere in the output.
    if found.iter().skip(1).map(|prompt| prompt.map(|it| it.as_str().trim())).eq(own_prompts) {
        return false;
    }
    // One text that ends in a colon could as well be the answer's label.
    let prompts = found.iter().skip(1).flatten().map(|prompt| prompt.as_str()).collect_vec();
    prompts.len() > 1
        || printed.has_opening()
        || prompts.iter().any(|text| text.ends_with(['?', '>']))
}
