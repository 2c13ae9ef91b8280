//! Cases with derived inputs, which the reference answers. They tell a fix that mends the program
//! from one that only fits its cases, and never count toward a score.

use itertools::Itertools;

use super::derived_inputs::{InputForm, derive_inputs};
use super::smaller_inputs::{smaller_inputs, with_shorter_lists};
use crate::analysis::judged::JudgedCase;
use crate::graders::{Execution, Outcome, Solution};
use crate::model::{Case, CaseKind, Limits, Mode};
use crate::runner::{Reuse, Runner};

const COUNT: usize = 56;
/// Cases seldom have a list of one or two items, and derived inputs keep the length.
const SHORTER_COUNT: usize = 12;
const MAX_INPUT_BYTES: usize = 1000;

/// Each with the reference's outcome, which passes it. `cases` are those of one grader.
pub fn derive_cases(
    runner: &Runner,
    reference: &Solution,
    cases: &[JudgedCase<'_>],
    limits: &Limits,
) -> Vec<(Case, Outcome)> {
    answered(runner, reference, cases, with_derived_inputs(cases), limits)
}

/// Cases a little smaller than this one, with the reference's answers.
pub fn smaller_cases(
    runner: &Runner,
    reference: &Solution,
    judged: &JudgedCase<'_>,
    limits: &Limits,
) -> Vec<Case> {
    let inputs =
        is_usable(judged.case).then(|| smaller_inputs(input(judged.case), form(judged.case)));
    let cases = inputs.into_iter().flatten().map(|input| with_input(judged.case, "smaller", input));
    answered(runner, reference, &[*judged], cases.collect(), limits)
        .into_iter()
        .map(|it| it.0)
        .collect()
}

/// Those that the reference answers and passes. They have the grader of their `parents`.
fn answered(
    runner: &Runner,
    reference: &Solution,
    parents: &[JudgedCase<'_>],
    unanswered: Vec<Case>,
    limits: &Limits,
) -> Vec<(Case, Outcome)> {
    let Some(&JudgedCase { grader, checks, .. }) = parents.first() else { return Vec::new() };
    let run_as_given = |cases: &[Case]| {
        let cases = cases.iter().collect_vec();
        Execution::of_solution(runner, reference)
            .run(grader, &cases, limits, Reuse::Yes)
            .unwrap_or_default()
    };
    // A reference may count the line end that was added to the cases as part of its input.
    let ended = parents.iter().map(|it| it.case).filter(|it| it.has_added_line_end());
    let needs_saved_form = !run_as_given(&ended.cloned().collect_vec()).iter().all(Outcome::passed);
    let run = |cases: &[Case]| {
        let saved = needs_saved_form.then(|| cases.iter().map(Case::as_saved).collect_vec());
        run_as_given(saved.as_deref().unwrap_or(cases))
    };
    let answer = |(case, outcome): (&Case, Outcome)| {
        let pair = JudgedCase { case, grader, checks, outcome: &outcome }.answers()?;
        let mut case = case.clone();
        match &mut case.kind {
            CaseKind::Call(call) if pair.is_value => call.returns = Some(pair.actual),
            _ => case.expected.output = case.expected.output.map(|_| outcome.run.stdout),
        }
        case.expected.errors = case.expected.errors.map(|_| outcome.run.stderr);
        case.expected.files = outcome.run.files;
        Some(case)
    };
    let answered = unanswered.iter().zip(run(&unanswered)).filter_map(answer).collect_vec();
    // The reference fails an input on which it crashes, or exits with another code.
    let outcomes = run(&answered);
    answered.into_iter().zip(outcomes).filter(|(_, outcome)| outcome.passed()).collect()
}

fn input(case: &Case) -> &str {
    case.call().map_or(case.input_text(), |call| &call.expression)
}

fn form(case: &Case) -> InputForm {
    if case.call().is_some() { InputForm::Call } else { InputForm::Stdin }
}

fn is_usable(case: &Case) -> bool {
    matches!(case.kind, CaseKind::Input | CaseKind::Call(_))
        && !matches!(case.expected.matching.by, Mode::Regex | Mode::Contains | Mode::Checker)
        && input(case).len() <= MAX_INPUT_BYTES
}

/// It still has the parent's answer.
fn with_input(parent: &Case, name: &str, input: String) -> Case {
    let mut case = Case { name: name.to_owned(), ..parent.clone() };
    match &mut case.kind {
        CaseKind::Call(call) => call.expression = input,
        _ => case.input = input.into(),
    }
    case
}

fn with_derived_inputs(cases: &[JudgedCase<'_>]) -> Vec<Case> {
    let parents = cases.iter().map(|judged| judged.case).filter(|it| is_usable(it)).collect_vec();
    let has_calls = parents.iter().any(|case| case.call().is_some());
    let form = if has_calls { InputForm::Call } else { InputForm::Stdin };
    let inputs = parents.iter().map(|case| input(case)).collect_vec();
    let mut derived = derive_inputs(&inputs, form, COUNT);
    let shortest =
        |(parent, call): &(usize, String)| Some((*parent, with_shorter_lists(call).pop()?));
    let shorter =
        derived.iter().filter(|_| has_calls).filter_map(shortest).unique().take(SHORTER_COUNT);
    derived.extend(shorter.collect_vec());
    let derived = derived.into_iter().enumerate();
    let case = |(number, (parent, input)): (usize, (usize, String))| {
        with_input(parents[parent], &format!("derived input {number}"), input)
    };
    derived.map(case).sorted_by_key(|case| case.hidden).collect()
}
