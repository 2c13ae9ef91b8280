//! The executor and the judge for `prompts = "ignore"`.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::lines::{Cuts, Printed};
use super::retyping::{
    after_pause, has_run_out, with_a_value_per_line, with_more_waits, with_one_more_line,
};
use super::transcript::with_transcript;
use super::ways::{self, AnswerLines, Answers, Way};
use crate::graders::io::executor::StdioExecutor;
use crate::graders::io::{compare, evidence};
use crate::graders::{
    Batch, CheckResult, Context, Executor, Judge, Judgement, Reading, ReadingChange,
};
use crate::model::{Bytes, Case, Dialogue, Evidence, Mode, Run, Stdin, Task};
use crate::runner::StaffProgramError;
use crate::text;

/// Whether the blank lines before a prompt go with it, and those after it.
const BLANKS: [(bool, bool); 4] = [(false, false), (true, false), (false, true), (true, true)];

pub struct DialogueExecutor {
    pub stdio: StdioExecutor,
    /// The judge of the output that is left.
    pub judge: Arc<dyn Judge>,
}

impl Executor for DialogueExecutor {
    fn task(&self, case: &Case) -> Task {
        self.stdio.task_with(case, Stdin::Typed(case.input.clone()))
    }

    fn describe(&self, case: &Case) -> Evidence {
        self.stdio.describe(case)
    }

    fn follow_up(&self, case: &Case, run: &Run) -> Option<Task> {
        let dialogue = run.dialogue.as_deref()?;
        let mut inputs = Vec::from_iter(has_run_out(run).then(|| with_one_more_line(&case.input)));
        let has_prompt = dialogue.waits.first().is_some_and(|wait| wait.stdout > 0);
        let has_ended = run.failure.is_none() || after_pause(run).is_some();
        if has_prompt && has_ended && retyped(run).is_none() && may_hold_answer(case, dialogue) {
            inputs.extend(with_a_value_per_line(&case.input));
        }
        let input = inputs.into_iter().nth(run.follow_ups.len())?;
        Some(self.stdio.task_with(case, Stdin::Typed(input)))
    }

    fn interpret(
        &self,
        context: Context<'_>,
        cases: &[&Case],
        runs: Vec<Run>,
    ) -> (Vec<Run>, Reading) {
        let no_dialogue = Dialogue::default();
        let dialogues = runs.iter().map(|run| run.dialogue.as_deref().unwrap_or(&no_dialogue));
        let first = dialogues.map(Printed::new).collect_vec();
        let again = runs.iter().map(|run| retyped(run).map(Printed::new)).collect_vec();
        let printed =
            first.iter().zip(&again).map(|(first, again)| again.as_ref().unwrap_or(first));
        let judge = &*self.judge;
        let mut answers =
            BatchAnswers { judge, context, cases, runs: &runs, known: HashMap::new() };
        let earlier = context.reading;
        let choice =
            ways::choose(&printed.collect_vec(), (&earlier.ways, &earlier.texts), &mut answers);

        let (all, mut change) = (Way::all(), earlier.change.clone());
        if choice.best.way != 0 || again.iter().any(Option::is_some) {
            let cuts = first.iter().map(|one| all[0].cuts(one, &choice.constant)).collect_vec();
            let (_, passes) = answers.judge(&first.iter().collect_vec(), &cuts);
            for at in (0..cases.len()).filter(|&at| choice.best.passes[at] && !passes[at]) {
                let change = change.get_or_insert_with(|| {
                    let ahead = if again[at].is_some() {
                        ", also where a value was typed ahead"
                    } else {
                        ""
                    };
                    let chosen = all[choice.best.way].describe() + ahead;
                    ReadingChange { chosen, first: all[0].describe(), gained: Default::default() }
                });
                change.gained.insert(cases[at].name.clone());
            }
        }
        let read = |((run, stdout), passes): ((&Run, Bytes), bool)| {
            // A program that asked for one value too many prints its answer only after that.
            let is_pause = |again: &&Run| {
                passes
                    || again.stdout.trim_ascii_end() == run.stdout.trim_ascii_end()
                        && !stdout.is_empty()
            };
            match (&run.dialogue, after_pause(run).filter(is_pause)) {
                (None, _) => run.clone(),
                (Some(_), Some(again)) => resumed(run, again, stdout),
                (Some(_), None) => Run { stdout, ..run.clone() },
            }
        };
        let read = runs.iter().zip(choice.best.outputs).zip(choice.best.passes).map(read).collect();
        (read, Reading { ways: choice.ways, texts: choice.constant, change })
    }
}

/// At a keyboard, the key would have been pressed.
fn resumed(run: &Run, again: &Run, stdout: Bytes) -> Run {
    Run {
        stdout,
        failure: None,
        exit_code: again.exit_code,
        files: again.files.clone(),
        ..run.clone()
    }
}

fn retyped(run: &Run) -> Option<&Dialogue> {
    run.follow_ups.iter().find_map(|again| with_more_waits(run, again))
}

/// Whether cutting more prompts could make the output right.
fn may_hold_answer(case: &Case, dialogue: &Dialogue) -> bool {
    let how = &case.expected.matching;
    let is_literal =
        [Mode::Lines, Mode::Exact, Mode::Tokens].contains(&how.by) && !how.has_tolerance();
    !is_literal
        || case.expected.output.as_ref().is_some_and(|answer| holds(&dialogue.stdout, answer))
}

/// Whether the output has the characters of the answer in their order, apart from space and capitals.
pub fn holds(output: &[u8], answer: &[u8]) -> bool {
    let [output, answer] = [output, answer].map(|bytes| text::output(bytes).to_lowercase());
    let mut printed = output.chars();
    answer.chars().all(|c| c.is_whitespace() || printed.any(|given| given == c))
}

struct BatchAnswers<'a> {
    judge: &'a dyn Judge,
    context: Context<'a>,
    cases: &'a [&'a Case],
    runs: &'a [Run],
    /// Whether each output that was tried passes the case with this index.
    known: HashMap<(usize, Bytes), bool>,
}

impl BatchAnswers<'_> {
    /// The blank lines round a prompt are kept or cut as the answer needs.
    fn output(&self, at: usize, printed: &Printed, cuts: &[usize]) -> Bytes {
        let (case, plain) = (self.cases[at], printed.output(cuts, BLANKS[0]));
        let how = &case.expected.matching;
        let Some(answer) = case.expected.output.as_ref().filter(|_| how.by != Mode::Checker) else {
            return plain;
        };
        let mut others = BLANKS[1..]
            .iter()
            .map(|&blanks| printed.output(cuts, blanks))
            .filter(|other| *other != plain)
            .peekable();
        let is_right =
            |output: &Bytes| compare::difference(answer, output, how, case.raw, "").is_none();
        if others.peek().is_none() || is_right(&plain) {
            plain.clone()
        } else {
            others.find(is_right).unwrap_or_else(|| plain.clone())
        }
    }
}

impl Answers for BatchAnswers<'_> {
    fn lines(&self) -> AnswerLines {
        let literal = self.cases.iter().filter(|case| case.expected.matching.by != Mode::Regex);
        AnswerLines::new(literal.filter_map(|case| case.expected.output.as_ref()))
    }

    fn judge(&mut self, printed: &[&Printed], cuts: &[Cuts]) -> (Vec<Bytes>, Vec<bool>) {
        let outputs =
            (0..cuts.len()).map(|at| self.output(at, printed[at], &cuts[at])).collect_vec();
        let key = |at: usize| (at, outputs[at].clone());
        let new = (0..outputs.len()).filter(|&at| !self.known.contains_key(&key(at))).collect_vec();
        let run = |&at: &usize| match after_pause(&self.runs[at]) {
            Some(again) => resumed(&self.runs[at], again, outputs[at].clone()),
            None => Run { stdout: outputs[at].clone(), ..self.runs[at].clone() },
        };
        let (cases, runs) =
            (new.iter().map(|&at| self.cases[at]).collect_vec(), new.iter().map(run).collect_vec());
        // A checker that fails here fails again when the chosen outputs are judged, and is reported then.
        let judged = self.judge.judge(&Batch::new(self.context, &cases, &runs)).unwrap_or_default();
        let passes =
            judged.iter().map(|judgement| judgement.results.iter().all(CheckResult::passed));
        self.known.extend(new.into_iter().map(key).zip(passes));
        let passes = (0..outputs.len()).map(|at| self.known.get(&key(at)) == Some(&true)).collect();
        (outputs, passes)
    }

    fn distance(&self, outputs: &[Bytes]) -> usize {
        let lines = |bytes: &[u8]| bytes.trim_ascii().split(|&byte| byte == b'\n').count();
        let answers =
            self.cases.iter().map(|case| case.expected.output.as_deref().unwrap_or_default());
        answers.zip(outputs).map(|(answer, output)| lines(answer).abs_diff(lines(output))).sum()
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
        for (case_run, judgement) in batch.case_runs.iter().zip(&mut judgements) {
            let (case, run) = (case_run.case, case_run.run);
            let shows_input = case.args.is_empty()
                && run.dialogue.as_ref().is_some_and(|dialogue| dialogue.input == case.input);
            let input = evidence::short_input(case).filter(|_| shows_input);
            for finding in judgement.results.iter_mut().filter_map(|result| result.finding.as_mut())
            {
                finding.evidence.retain(|shown| Some(shown) != input.as_ref());
                with_transcript(finding, run);
            }
            judgement.judges_failure = true;
        }
        Ok(judgements)
    }
}
