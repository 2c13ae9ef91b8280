//! Naming what went wrong in a dialogue.

use super::lines::{Printed, stretches};
use super::transcript::with_transcript;
use crate::graders::io::compare;
use crate::graders::io::result::ANSWER;
use crate::graders::{Batch, CaseRun, Diagnoser, Diagnosis, Judgement};
use crate::model::{Case, Cause, Dialogue, Finding, Mode, Run};
use crate::text;

pub struct DialogueDiagnoser;

struct Mistake {
    code: &'static str,
    message: &'static str,
    hint: &'static str,
    /// Whether the program did it.
    is_shown: fn(&Case, &Dialogue) -> bool,
    /// If the program does the same on a case that it passes, this is not the cause.
    is_refuted_by_pass: bool,
    /// A sentence on a failed case that shows it, if the failure fits.
    describe: fn(&Failed) -> Option<String>,
}

struct Failed<'a> {
    case: &'a Case,
    run: &'a Run,
    dialogue: &'a Dialogue,
    passes_others: bool,
}

const MISTAKES: [Mistake; 4] = [
    Mistake {
        code: "reads-nothing",
        message: "Your program reads no input",
        hint: "Read the values from standard input, as a person would type them. Do not write them \
               into the program, or take them from a file or from its arguments.",
        is_shown: |case, dialogue| dialogue.waits.is_empty() && !case.input.trim_ascii().is_empty(),
        is_refuted_by_pass: false,
        describe: reads_nothing,
    },
    Mistake {
        code: "asks-again",
        message: "Your program asks again when the input is used up",
        hint: "Does it refuse a value that it should accept, or ask for more values than there are? \
               Check the condition of the loop that reads.",
        is_shown: |_, dialogue| dialogue.reached_end,
        is_refuted_by_pass: true,
        describe: asks_again,
    },
    Mistake {
        code: "stops-asking",
        message: "Your program ends without asking again",
        hint: "If a value is not allowed, ask again, in a loop, until one is. Check too that you \
               read every value that the task describes.",
        is_shown: |case, dialogue| !dialogue.waits.is_empty() && !unread(case, dialogue).is_empty(),
        is_refuted_by_pass: true,
        describe: stops_asking,
    },
    Mistake {
        code: "extra-lines",
        message: "Your program prints more than a prompt before it reads",
        hint: "Lines that change from case to case are taken for part of your answer. Take out those \
               that the task does not ask for, such as values printed while debugging.",
        is_shown: |_, _| true,
        is_refuted_by_pass: false,
        describe: extra_lines,
    },
];

impl Diagnoser for DialogueDiagnoser {
    fn diagnose(&self, batch: &Batch<'_>, judgements: &[Judgement]) -> Vec<Diagnosis> {
        let has_passed = |index: usize| judgements[index].result(ANSWER).is_none_or(|m| m.passed());
        let passes_others = (0..batch.case_runs.len()).any(has_passed);
        let mut diagnoses: Vec<Diagnosis> = Vec::new();
        let mut is_explained = vec![false; batch.case_runs.len()];
        for mistake in &MISTAKES {
            let showing = batch.case_runs.iter().enumerate().filter_map(|(index, case_run)| {
                let dialogue = case_run.run.dialogue.as_deref()?;
                (mistake.is_shown)(case_run.case, dialogue).then_some((index, *case_run, dialogue))
            });
            let (passed, failed): (Vec<_>, Vec<_>) = showing.partition(|one| has_passed(one.0));
            if mistake.is_refuted_by_pass && !passed.is_empty() {
                continue;
            }
            let described = failed.into_iter().filter(|(index, ..)| !is_explained[*index]);
            let described: Vec<(usize, String)> = described
                .filter_map(|(index, CaseRun { case, run }, dialogue)| {
                    Some((
                        index,
                        (mistake.describe)(&Failed { case, run, dialogue, passes_others })?,
                    ))
                })
                .collect();
            let smallest =
                described.iter().min_by_key(|(at, _)| batch.case_runs[*at].case.input.len());
            let Some((example, sentence)) = smallest else { continue };
            let run = batch.case_runs[*example].run;
            let location = run.failure.as_ref().and_then(|failure| failure.location.clone());
            let mut finding = Finding { location, ..Finding::new(sentence) };
            with_transcript(&mut finding, run);
            described.iter().for_each(|(index, _)| is_explained[*index] = true);
            diagnoses.push(Diagnosis {
                remedy: Default::default(),
                code: mistake.code.into(),
                message: mistake.message.into(),
                hint: mistake.hint.into(),
                explains: described.iter().map(|(index, _)| (*index, ANSWER)).collect(),
                example: *example,
                finding,
            });
        }
        diagnoses
    }
}

fn unread<'a>(case: &'a Case, dialogue: &Dialogue) -> &'a [u8] {
    case.input.get(dialogue.input.len()..).unwrap_or_default().trim_ascii()
}

fn quoted(line: Option<&str>) -> String {
    format!("\"{}\"", text::excerpt(line.unwrap_or_default(), 40))
}

fn reads_nothing(&Failed { case, run, .. }: &Failed) -> Option<String> {
    let first = quoted(text::output(&case.input).lines().next());
    let sentence = format!("The program ended without reading its input, which begins {first}.");
    run.failure.is_none().then_some(sentence)
}

fn asks_again(&Failed { case, run, dialogue, passes_others }: &Failed) -> Option<String> {
    let cause = run.failure.as_ref().map(|failure| failure.cause);
    let before_end = dialogue.waits.iter().rev().nth(1).map_or(0, |wait| wait.stderr);
    let has_prompt = Printed::new(dialogue).last_lines().last().is_some_and(|line| {
        line.is_at_end && (line.is_request() || (!line.is_ended && line.has_letters()))
    }) || dialogue.waits.last().is_some_and(|wait| wait.stderr > before_end);
    let words = |bytes: &[u8]| text::output(bytes).split_whitespace().count();
    let answer = case.expected.output.as_deref().unwrap_or_default();
    // Many a program reads until the input ends. Only one that wanted more has made this mistake.
    let wanted_more = cause == Some(Cause::EndOfInput)
        || (cause.is_some() && passes_others)
        || (has_prompt && (cause.is_some() || words(&run.stdout) < words(answer)));
    let typed = text::output(&dialogue.input);
    let sentence = match typed.lines().count() {
        0 if case.expected.exit_code != 0 => format!(
            "With the arguments {}, the program is to end with exit code {}, but it asked for input.",
            quoted(Some(&case.args.join(" "))),
            case.expected.exit_code
        ),
        0 => "This case has no input, but the program asked for some.".to_owned(),
        count => format!(
            "The input has {}, and the last is {}. The program then asked for more.",
            text::count(count, "line"),
            quoted(typed.lines().last())
        ),
    };
    wanted_more.then_some(sentence)
}

fn stops_asking(&Failed { case, run, dialogue, .. }: &Failed) -> Option<String> {
    let (typed, left) = (text::output(&dialogue.input), text::output(unread(case, dialogue)));
    let sentence = format!(
        "After {} the program ended, without asking for {}, the next line of the input.",
        quoted(typed.lines().last()),
        quoted(left.lines().next())
    );
    run.failure.is_none().then_some(sentence)
}

/// Whether the answer is right without all that came before the waits, or before the first.
fn extra_lines(&Failed { case, run, dialogue, .. }: &Failed) -> Option<String> {
    let (answer, how) = (case.expected.output.as_ref()?, &case.expected.matching);
    let is_sound = run.failure.is_none()
        && run.exit_code == Some(case.expected.exit_code)
        && case.expected.files.is_empty()
        && case.expected.errors.is_none()
        && how.by != Mode::Checker;
    let typed =
        dialogue.waits.len().checked_sub(dialogue.reached_end.into()).filter(|_| is_sound)?;
    let rest = &dialogue.stdout[stretches(dialogue)[typed].start..];
    let is_right = compare::difference(answer, rest, how, case.raw, "").is_none();
    let output = text::output(&run.stdout);
    let extra = output.lines().find(|line| !line.trim().is_empty()).filter(|_| is_right);
    let extra = extra.filter(|line| line.contains(char::is_alphabetic))?;
    Some(format!("The answer is right, but {} is printed before it.", quoted(Some(extra))))
}
