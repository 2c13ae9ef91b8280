//! From the relations of single cases to the symptoms of a program.

use itertools::Itertools;

use super::catalogue::*;
use super::inputs;
use super::relations::{Relation, Vocabulary, relations};
use crate::analysis::judged::{JudgedCase, names};
use crate::graders::AnswerPair;
use crate::model::{Explanation, ExplanationKind, Location};
use crate::syntax::{self, Kind, NodeRef, SourceTree};
use crate::text;

/// Longer answers are passed over, so that the time does not grow with the output.
const MAX_BYTES: usize = 16 << 10;

pub struct FoundSymptom {
    pub explanation: Explanation,
    /// Nothing else is wrong on these of its cases.
    pub settled: Vec<String>,
}

/// `cases` are those of one grader.
pub fn find_symptoms(cases: &[JudgedCase<'_>], sources: &[(&str, String)]) -> Vec<FoundSymptom> {
    let (failed, passed): (Vec<&JudgedCase<'_>>, Vec<_>) =
        cases.iter().partition(|c| c.has_failed());
    if failed.is_empty() || cases.iter().any(|judged| judged.grader.answers.is_none()) {
        return Vec::new();
    }
    let is_short = |pair: &AnswerPair| pair.expected.len().max(pair.actual.len()) <= MAX_BYTES;
    let mut vocabulary = Vocabulary::default();
    cases
        .iter()
        .filter_map(JudgedCase::expected)
        .filter(is_short)
        .for_each(|pair| vocabulary.add(&pair.expected));
    let has_ended = |judged: &&&JudgedCase<'_>| judged.failure().is_none();
    let wrong =
        failed.iter().filter(has_ended).filter_map(|judged| Some((*judged, judged.answers()?)));
    let related = |(judged, pair): (_, AnswerPair)| {
        let found = if is_short(&pair) { of_case(judged, &pair, &vocabulary) } else { Vec::new() };
        (judged, pair, found)
    };
    let wrong = wrong.map(related).collect_vec();

    let mut found = Vec::new();
    for symptom in
        wrong.iter().flat_map(|(.., found)| found).map(|r| r.symptom).unique_by(|s| s.message)
    {
        let with_it = wrong.iter().filter_map(|(judged, pair, all)| {
            Some((*judged, pair, all.iter().find(|r| r.symptom == symptom)?))
        });
        let with_it = with_it.collect_vec();
        let distinct = with_it.iter().unique_by(|(_, pair, _)| &pair.expected).count();
        let holds = match symptom.support {
            Support::Form => 3 * with_it.len() >= wrong.len(),
            Support::Every(_) if symptom == OPPOSITE => {
                with_it.len() == cases.len() && distinct > 1
            }
            Support::Every(_)
                if symptom == FACTOR && !has_one_ratio(with_it.iter().map(|(.., r)| *r)) =>
            {
                false
            }
            Support::Every(least) => with_it.len() == wrong.len() && distinct >= least,
        };
        let example = with_it.iter().min_by_key(|(judged, ..)| judged.input().len());
        if let Some((example, _, relation)) = example.filter(|_| holds) {
            let mut explanation =
                explain(symptom, names(with_it.iter().map(|(judged, ..)| *judged)), example);
            if let Some(parts) = &relation.parts {
                explanation.hint =
                    format!("{} {}", describe(&example.case.name, parts), symptom.hint);
                explanation.location = locate(symptom, &parts[1], sources);
            }
            let is_settled = symptom.support == Support::Form && symptom != STRAY_BYTES;
            let settled = with_it.iter().filter(|(_, pair, _)| is_settled && has_same_values(pair));
            found.push(FoundSymptom {
                explanation,
                settled: names(settled.map(|(judged, ..)| *judged)),
            });
        }
    }

    let actual = cases.iter().map(|judged| judged.answers().map(|pair| pair.actual));
    let is_constant = cases.len() > 2 && wrong.len() == failed.len() && actual.clone().all_equal();
    let is_open = found.iter().all(|one| one.settled.len() < failed.len());
    let inputs = |cases: &[&JudgedCase<'_>]| cases.iter().map(|c| c.input()).collect_vec();
    let overall = match is_constant
        && wrong.iter().map(|(_, pair, _)| &pair.expected).unique().count() > 1
    {
        true => Some(SAME_ANSWER).filter(|_| found.is_empty()),
        false if !is_open || cases.iter().any(|judged| judged.case.input.len() > MAX_BYTES) => None,
        false => inputs::pattern(&inputs(&failed), &inputs(&passed))
            .filter(|it| *it != ON_LONG || sources.iter().any(has_fixed_size)),
    };
    let explanation =
        overall.map(|symptom| explain(symptom, names(failed.iter().copied()), failed[0]));
    found.extend(explanation.map(|explanation| FoundSymptom { explanation, settled: Vec::new() }));
    found
}

fn of_case(judged: &JudgedCase<'_>, pair: &AnswerPair, vocabulary: &Vocabulary) -> Vec<Relation> {
    let run = &judged.outcome.run;
    if !pair.is_value && run.exit_code.is_some_and(|code| code != judged.case.expected.exit_code) {
        let is_else_right =
            pair.expected.trim_end() == pair.actual.trim_end() && !pair.actual.is_empty();
        if is_else_right {
            return vec![Relation { symptom: EXIT_CODE, parts: None }];
        }
    }
    let printed = text::output(&run.stdout[run.stdout.len().saturating_sub(MAX_BYTES)..]);
    relations(pair, &printed, vocabulary)
}

/// Whether the output holds the answer's numbers, as far as they are printed.
fn has_same_values(pair: &AnswerPair) -> bool {
    let numbers = |text| {
        text::pieces(text)
            .into_iter()
            .filter(|p| text::is_number(p))
            .filter_map(|n| n.parse::<f64>().ok())
            .collect_vec()
    };
    let (wanted, given) = (numbers(&pair.expected), numbers(&pair.actual));
    let mut given = given.into_iter();
    pair.is_value
        || wanted.into_iter().all(|number| given.any(|other| (other - number).abs() < 0.06))
}

fn has_one_ratio<'r>(relations: impl Iterator<Item = &'r Relation>) -> bool {
    let ratio = |relation: &Relation| {
        let [expected, actual] =
            relation.parts.as_ref()?.each_ref().map(|part| part.parse::<f64>().ok());
        Some((actual? / expected?).abs().log2().round() as i32)
    };
    relations.map(ratio).all_equal()
}

fn explain(symptom: &Symptom, cases: Vec<String>, example: &JudgedCase<'_>) -> Explanation {
    Explanation {
        cases,
        example: Some(example.case.name.clone()),
        ..Explanation::new(ExplanationKind::Symptom, symptom.code, symptom.message, symptom.hint)
    }
}

fn describe(case: &str, parts: &[String; 2]) -> String {
    let [expected, actual] =
        parts.each_ref().map(|part| format!("\"{}\"", text::excerpt(part, 70)));
    match parts.each_ref().map(String::is_empty) {
        [true, false] => format!("On {case}, {actual} is not in the answer."),
        [false, true] => format!("On {case}, {expected} is missing."),
        _ => format!("On {case} you have {actual} where the answer has {expected}."),
    }
}

/// Without a size that a long input could pass, its length is as likely to be chance.
fn has_fixed_size((path, code): &(&str, String)) -> bool {
    let is_size =
        |node: NodeRef<'_>| node.field_name() == "size" || node.kind() == "dimensions_expr";
    SourceTree::parse(path, code).is_some_and(|tree| tree.nodes().any(is_size))
}

/// The first string in the source that holds the wrong words.
fn locate(symptom: &Symptom, wrong: &str, sources: &[(&str, String)]) -> Option<Location> {
    let words = wrong.split(|c: char| c.is_ascii_digit()).max_by_key(|part| part.len())?.trim();
    ([SPELLING, CAPITALS, EXTRA_OUTPUT, PUNCTUATION].contains(&symptom) && words.len() > 2)
        .then_some(())?;
    sources.iter().find_map(|(path, source)| {
        let mut tokens = syntax::tokens_without_parsing(path, source).into_iter();
        let string =
            tokens.find(|t| t.kind == Kind::Literal && source[t.span.clone()].contains(words))?;
        Some(Location::new((*path).to_owned(), string.line))
    })
}
