//! The cases themselves, and the programs that make and judge them. Loading has refused invalid ones.

use std::collections::HashMap;

use super::remark::{Remark, Severity};
use crate::authoring::input_changes::changed_inputs;
use crate::authoring::test_copy::visible_but_withheld;
use crate::digest::Digest;
use crate::graders::lint::LINT;
use crate::graders::source::SOURCE;
use crate::graders::{Context, Draw, Outcome};
use crate::model::{Case, CaseKind, Evidence, Expected, Files, Mode, Run};
use crate::pipeline::Pipeline;
use crate::runner::{Blame, RunError};
use crate::spec::Spec;
use crate::text;
use itertools::Itertools;

/// What students' programs really print, and what no checker should accept.
const INVALID_OUTPUTS: [&[u8]; 3] =
    [b"", b"Enter a number: ?? \xFF\n", b"-99999999999999999999999\n"];
const MAX_PROBED: usize = 2;

pub fn check(spec: &Spec, pipeline: &Pipeline<'_>) -> Result<Vec<Remark>, RunError> {
    let cases = pipeline.cases()?;
    let to_run = || cases.iter().filter(|case| !matches!(case.built_in(), Some(SOURCE | LINT)));
    let hidden = to_run().filter(|case| case.hidden).count();
    let counted =
        format!("{}, {hidden} of them hidden", text::count(to_run().count(), "valid case"));
    let mut remarks = vec![Remark::new(Severity::Ok, "count", counted)];
    remarks.extend(duplicates(spec, cases));
    remarks.extend(odd_answers(cases));
    remarks.extend(odd_tests(spec));
    for (message, names) in changed_inputs(cases) {
        let cases = names.into_iter().map(String::from).collect();
        remarks.push(Remark { cases, ..Remark::new(Severity::Note, "inputs", message) });
    }
    remarks.extend(cut_prompts(cases));
    if let Some(name) = unrepeatable_case(cases, pipeline)? {
        let message = format!(
            "gives another input for {name} each time; draw every random number from the seed that it is passed"
        );
        remarks.push(Remark::new(Severity::Problem, "generator", message));
    }
    if spec.io.as_ref().is_some_and(|io| io.checker.is_some()) {
        remarks.push(checker(cases, pipeline)?);
    }
    Ok(remarks)
}

/// Each line of the reference's output that is left out of the answers.
fn cut_prompts(cases: &[Case]) -> Option<Remark> {
    let lines = cases.iter().flat_map(|case| &case.cut_prompts).unique().join("\n");
    let message = "these lines of the reference are taken for prompts, and students need not print them; if one is part of the answer, print it after the last input, or store the answers";
    let evidence = vec![Evidence::log("Cut from the answers", &lines)];
    (!lines.is_empty())
        .then(|| Remark { evidence, ..Remark::new(Severity::Note, "prompts", message) })
}

/// The name of a generated case whose input is different a second time.
fn unrepeatable_case<'a>(
    cases: &'a [Case],
    Pipeline { spec, runner, .. }: &Pipeline<'_>,
) -> Result<Option<&'a str>, RunError> {
    let Some(generator) = &spec.inputs.generator else { return Ok(None) };
    let draws: Vec<Draw> = spec.draws.values().cloned().collect();
    let mut pairs =
        spec.draws.keys().map(|&at| &cases[at]).zip(generator.generate(runner, &draws)?);
    let changed = pairs.find(|(case, again)| again.as_ref().is_none_or(|c| c.input != case.input));
    Ok(changed.map(|(case, _)| case.name.as_str()))
}

/// Answers that may be meant, but that more often come of how a file was saved.
fn odd_answers(cases: &[Case]) -> Vec<Remark> {
    let remark = |message: &str, is_odd: fn(&[u8], &Expected) -> bool| {
        let odd = cases.iter().filter(|case| {
            case.expected.output.as_ref().is_some_and(|output| is_odd(output, &case.expected))
        });
        let cases: Vec<String> = odd.map(|case| case.name.clone()).collect();
        (!cases.is_empty())
            .then(|| Remark { cases, ..Remark::new(Severity::Note, "answers", message) })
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

/// What an author of tests may not expect.
fn odd_tests(spec: &Spec) -> Vec<Remark> {
    let remark = |message: &str, cases: Vec<&Case>| {
        let cases: Vec<String> = cases.iter().map(|case| case.name.clone()).collect();
        (!cases.is_empty())
            .then(|| Remark { cases, ..Remark::new(Severity::Note, "tests", message) })
    };
    let shares = spec.rubric.criteria.iter().flat_map(|criterion| &criterion.shares);
    let weightless = shares.filter(|(_, share)| **share == 0).map(|(at, _)| &spec.cases[*at]);
    let weightless =
        weightless.filter(|case| case.test().is_some_and(|test| test.weight.is_none()));
    let unpaid = remark(
        "no points go to those that declare no weight, where others do:",
        weightless.collect(),
    );
    let withheld = "a kit lacks the visible tests that share a file with hidden ones:";
    unpaid.into_iter().chain(remark(withheld, visible_but_withheld(spec))).collect()
}

fn duplicates(spec: &Spec, cases: &[Case]) -> Vec<Remark> {
    let (mut first_with, mut remarks) = (HashMap::new(), Vec::new());
    for (index, case) in cases.iter().enumerate().filter(|(_, case)| {
        matches!(case.kind, CaseKind::Input | CaseKind::Call(_) | CaseKind::Command(_))
    }) {
        let key = Digest::default()
            .add_json(&(&case.input, &case.args, &case.files, &case.expected.matching))
            // One input may be looked at for several texts, or under several limits.
            .add_json(&(case.command(), case.limits))
            .add_json(&case.expected.matching.by.eq(&Mode::Contains).then_some(&case.expected))
            .add(case.call().into_iter().map(ToString::to_string).collect::<String>())
            .bytes();
        let (first_index, first) = *first_with.entry(key).or_insert((index, case));
        if first.name == case.name {
            continue;
        }
        let is_generated = [index, first_index].iter().any(|at| spec.draws.contains_key(at));
        let (severity, advice) =
            match (is_generated, (&first.expected, &first.kind) == (&case.expected, &case.kind)) {
                (true, _) => (Severity::Note, "a larger size or another seed gives more variety"),
                (false, true) => {
                    (Severity::Problem, "remove one, since a criterion can name another's case")
                }
                (false, false) => {
                    (Severity::Problem, "their answers differ, so mend or remove one")
                }
            };
        remarks.push(Remark::new(
            severity,
            "duplicate",
            format!("{} has the same input as {}; {advice}", case.name, first.name),
        ));
    }
    if remarks.is_empty() {
        remarks.push(Remark::new(Severity::Ok, "duplicates", "none"));
    }
    remarks
}

/// A checker that a student's output can crash leaves that student ungraded.
fn checker(cases: &[Case], pipeline: &Pipeline<'_>) -> Result<Remark, RunError> {
    let problem = |message: String| Ok(Remark::new(Severity::Problem, "checker", message));
    let checked: Vec<&Case> = cases
        .iter()
        .filter(|case| case.expected.matching.by == Mode::Checker)
        .take(MAX_PROBED)
        .collect();
    if checked.is_empty() {
        let message = "is never run, since `compare` names another way for every case; remove `compare` to use it, or else remove `checker`";
        return Ok(Remark::new(Severity::Note, "checker", message));
    }
    for output in INVALID_OUTPUTS {
        let run = |case: &&Case| Run {
            exit_code: Some(case.expected.exit_code),
            files: case.expected.files.clone(),
            stderr: case.expected.errors.clone().unwrap_or_default(),
            ..Run::printing(output)
        };
        let shown = text::excerpt(&text::output(output), 40);
        let files = Files::new();
        let context = Context::new(&pipeline.runner, &files);
        let grader = &pipeline.spec.rubric.grader;
        match grader.judge(context, &checked, checked.iter().map(run).collect()) {
            Err(RunError::Staff(error)) if error.blame == Blame::Case => {
                return problem(format!(
                    "must reject the output \"{shown}\" with exit code 43, but {}",
                    error.for_staff()
                ));
            }
            Err(error) => return Err(error),
            Ok((outcomes, _))
                if output == INVALID_OUTPUTS[1] && outcomes.iter().all(Outcome::passed) =>
            {
                return problem(format!(
                    "accepts the output \"{shown}\"; have it read standard input, and exit with 43"
                ));
            }
            Ok(_) => {}
        }
    }
    Ok(Remark::new(Severity::Ok, "checker", "survives empty and senseless output"))
}
