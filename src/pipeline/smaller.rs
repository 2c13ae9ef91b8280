//! With `--explain`, where there is no fix: a smaller input that fails too.

use super::candidate::Candidate;
use crate::analysis::JudgedCase;
use crate::analysis::fix::smaller_cases;
use crate::analysis::values::case_in_words;
use crate::graders::Outcome;
use crate::model::{Case, Evidence, Explanation, ExplanationKind, Verdict};

/// Each takes one item away.
const MAX_ROUNDS: usize = 6;

/// To the first explanation that follows a case with a wrong answer.
pub fn add_smaller_input(
    candidate: &Candidate<'_>,
    explanations: &mut [Explanation],
    cases: &[JudgedCase<'_>],
) -> Option<()> {
    let told = explanations.iter_mut().find(|it| it.case.is_some());
    let told = told.filter(|it| it.kind != ExplanationKind::Fix)?;
    let is_own = |it: &&JudgedCase<'_>| Some(&it.case.name) == told.case.as_ref();
    let start = cases.iter().find(is_own).filter(|it| it.verdict() == Verdict::Wrong)?;
    let first = one_smaller(candidate, start);
    let next =
        |(case, outcome): &_| one_smaller(candidate, &JudgedCase { case, outcome, ..*start });
    let (case, outcome) = std::iter::successors(first, next).take(MAX_ROUNDS).last()?;
    let smallest = JudgedCase { case: &case, outcome: &outcome, ..*start };
    let (answers, input) = (smallest.answers()?, case_in_words(&smallest));
    let input = input.strip_prefix('`')?.strip_suffix('`')?;
    told.evidence.push(Evidence::Table {
        header: ["A smaller input that fails", "Expected", "Yours"].map(String::from).into(),
        rows: vec![[input, &answers.expected, &answers.actual].map(on_one_line).into()],
    });
    Some(())
}

fn on_one_line(text: &str) -> String {
    crate::text::excerpt(text.trim_end(), 100)
}

fn one_smaller(candidate: &Candidate<'_>, judged: &JudgedCase<'_>) -> Option<(Case, Outcome)> {
    let Candidate { spec, runner, rubric, .. } = *candidate;
    let cases = smaller_cases(runner, rubric.grader.reference.as_ref()?, judged, &spec.limits);
    cases.first()?;
    let runner = candidate.version_runner(judged.grader, cases.iter().collect())?;
    let mut outcomes = cases.iter().zip(runner.run_alone(&runner.sources));
    let (case, outcome) = outcomes.find(|(_, it)| it.verdict(judged.checks) == Verdict::Wrong)?;
    Some((case.clone(), outcome))
}
