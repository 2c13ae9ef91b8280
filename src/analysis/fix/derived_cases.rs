//! Cases with derived inputs, which the reference answers. They tell a fix that mends the program
//! from one that only fits its cases, and never count toward a score.

use itertools::Itertools;

use super::derived_inputs::{InputForm, derive_inputs};
use crate::analysis::judged::JudgedCase;
use crate::graders::{Execution, Outcome, Solution};
use crate::model::{Case, CaseKind, Limits, Mode};
use crate::runner::{Reuse, Runner};

const COUNT: usize = 16;
const MAX_INPUT_BYTES: usize = 1000;

/// Each with the reference's outcome, which passes it. `cases` are those of one grader.
pub fn derive_cases(
    runner: &Runner,
    reference: &Solution,
    cases: &[JudgedCase<'_>],
    limits: &Limits,
) -> Vec<(Case, Outcome)> {
    let Some(&JudgedCase { grader, checks, .. }) = cases.first() else { return Vec::new() };
    let run = |cases: &[Case]| {
        let cases = cases.iter().collect_vec();
        Execution::of_solution(runner, reference)
            .run(grader, &cases, limits, Reuse::Yes)
            .unwrap_or_default()
    };
    let unanswered = with_derived_inputs(cases);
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

/// They still have the answers of the cases that they are made from.
fn with_derived_inputs(cases: &[JudgedCase<'_>]) -> Vec<Case> {
    fn input(case: &Case) -> &str {
        case.call().map_or(case.input_text(), |call| &call.expression)
    }
    let is_usable = |case: &&Case| {
        matches!(case.kind, CaseKind::Input | CaseKind::Call(_))
            && !matches!(case.expected.matching.by, Mode::Regex | Mode::Contains | Mode::Checker)
            && input(case).len() <= MAX_INPUT_BYTES
    };
    let parents = cases.iter().map(|judged| judged.case).filter(is_usable).collect_vec();
    let has_calls = parents.iter().any(|case| case.call().is_some());
    let form = if has_calls { InputForm::Call } else { InputForm::Stdin };
    let inputs = parents.iter().map(|case| input(case)).collect_vec();
    let derived = derive_inputs(&inputs, form, COUNT).into_iter().enumerate();
    let case = |(number, (parent, input)): (usize, (usize, String))| {
        let mut case = Case { name: format!("derived input {number}"), ..parents[parent].clone() };
        match &mut case.kind {
            CaseKind::Call(call) => call.expression = input,
            _ => case.input = input.into(),
        }
        case
    };
    derived.map(case).sorted_by_key(|case| case.hidden).collect()
}
