//! The cases themselves, and the programs that make and judge them. Loading has refused invalid ones.

use std::collections::HashMap;

use super::{Remark, Standing};
use crate::digest::Digest;
use crate::graders::source::SOURCE;
use crate::model::{Case, Contract, Expected, Mode, Run};
use crate::pipeline::{Blame, Pipeline, Stop};
use crate::spec::{Source, Spec};
use crate::text;

/// What students' programs really print, and what no checker should accept.
const RUBBISH: [&[u8]; 3] = [b"", b"Enter a number: ?? \xFF\n", b"-99999999999999999999999\n"];
const MAX_PROBED: usize = 2;

pub fn check(spec: &Spec, grader: &Pipeline<'_>) -> Result<Vec<Remark>, Stop> {
    let cases = grader.cases()?;
    let to_run = || cases.iter().filter(|case| case.own != Some(SOURCE));
    let hidden = to_run().filter(|case| case.hidden).count();
    let counted =
        format!("{}, {hidden} of them hidden", text::count(to_run().count(), "valid case"));
    let mut remarks = vec![Remark::new(Standing::Sound, "count", counted)];
    remarks.extend(duplicates(spec, cases));
    remarks.extend(odd_answers(cases));
    if let Some(name) = grader.unrepeatable_case()? {
        let told = format!(
            "gives another input for {name} each time; draw every random number from the seed that it is passed"
        );
        remarks.push(Remark::new(Standing::Problem, "generator", told));
    }
    if spec.io.as_ref().is_some_and(|io| io.checker.is_some()) {
        remarks.push(checker(cases, grader)?);
    }
    Ok(remarks)
}

/// Answers that may be meant, but that more often come of how a file was saved.
fn odd_answers(cases: &[Case]) -> Vec<Remark> {
    let remark = |told: &str, is_odd: fn(&[u8], &Expected) -> bool| {
        let odd = cases.iter().filter(|case| {
            case.expected.output.as_ref().is_some_and(|output| is_odd(output, &case.expected))
        });
        let cases: Vec<String> = odd.map(|case| case.name.clone()).collect();
        (!cases.is_empty())
            .then(|| Remark { cases, ..Remark::new(Standing::Note, "answers", told) })
    };
    let blank = remark("a program that does nothing passes", |output, expected| {
        output.is_empty()
            && expected.exit_code == 0
            && expected.files.is_empty()
            && expected.matching.by != Mode::Checker
    });
    let unended = remark("a program that ends its last line fails", |output, expected| {
        expected.matching.by == Mode::Exact && output.last().is_some_and(|last| *last != b'\n')
    });
    blank.into_iter().chain(unended).collect()
}

fn duplicates(spec: &Spec, cases: &[Case]) -> Vec<Remark> {
    let (mut first_with, mut remarks) = (HashMap::new(), Vec::new());
    for (case, source) in cases.iter().zip(&spec.sources).filter(|(case, _)| case.own.is_none()) {
        let key = Digest::default()
            .add_json(&(&case.input, &case.args, &case.files, &case.expected.matching))
            .bytes();
        let (first, first_source): (&Case, &Source) =
            *first_with.entry(key).or_insert((case, source));
        if first.name == case.name {
            continue;
        }
        let is_luck = [source, first_source]
            .iter()
            .any(|source| matches!(source, Source::Generated { .. } | Source::Drawn(_)));
        let (standing, advice) = match (is_luck, first.expected == case.expected) {
            (true, _) => (Standing::Note, "a larger size or another seed gives more variety"),
            (false, true) => {
                (Standing::Problem, "remove one, since a criterion can name another's case")
            }
            (false, false) => (Standing::Problem, "their answers differ, so mend or remove one"),
        };
        remarks.push(Remark::new(
            standing,
            "duplicate",
            format!("{} has the same input as {}; {advice}", case.name, first.name),
        ));
    }
    if remarks.is_empty() {
        remarks.push(Remark::new(Standing::Sound, "duplicates", "none"));
    }
    remarks
}

/// A checker that a student's output can crash leaves that student ungraded.
fn checker(cases: &[Case], grader: &Pipeline<'_>) -> Result<Remark, Stop> {
    let problem = |told: String| Ok(Remark::new(Standing::Problem, "checker", told));
    let checked: Vec<&Case> = cases
        .iter()
        .filter(|case| case.expected.matching.by == Mode::Checker)
        .take(MAX_PROBED)
        .collect();
    if checked.is_empty() {
        let told = "is never run, since `compare` names another way for every case; remove `compare` to use it, or else remove `checker`";
        return Ok(Remark::new(Standing::Note, "checker", told));
    }
    for output in RUBBISH {
        let run = |case: &&Case| Run {
            exit_code: Some(case.expected.exit_code),
            files: case.expected.files.clone(),
            ..Run::printing(output)
        };
        let shown = text::excerpt(&text::output(output), 40);
        match grader.judge_runs(&checked, checked.iter().map(run).collect(), Contract::Program) {
            Err(Stop::Broken(breakdown)) if breakdown.blame == Blame::Case => {
                return problem(format!(
                    "must reject the output \"{shown}\" with exit code 43, but {}",
                    breakdown.for_staff()
                ));
            }
            Err(stop) => return Err(stop),
            Ok(tried) if output == RUBBISH[1] && tried.failed().is_empty() => {
                return problem(format!(
                    "accepts the output \"{shown}\"; have it read standard input, and exit with 43"
                ));
            }
            Ok(_) => {}
        }
    }
    Ok(Remark::new(Standing::Sound, "checker", "survives empty and senseless output"))
}
