//! What the failed inputs have in common that no passed input has.

use itertools::Itertools;

use super::catalogue::*;
use crate::text;

/// A pattern is told only if fewer than one in this many sets of failed cases would show it by
/// chance. An empty input is a likelier cause to begin with.
const ODDS: f64 = 10.0;
const ODDS_FOR_EMPTY: f64 = 3.0;

fn numbers(input: &str) -> Vec<f64> {
    let pieces = text::pieces(input).into_iter().filter(|piece| text::is_number(piece));
    pieces.filter_map(|number| number.parse().ok()).collect()
}

type Feature = (&'static Symptom, fn(&str) -> bool);

const FEATURES: [Feature; 7] = [
    (ON_EMPTY, |input| {
        input.trim().is_empty()
            || ["[]", "()", "{}", "''", "\"\""].iter().any(|e| input.contains(e))
    }),
    (ON_SPACES, |input| {
        input.lines().any(|line| line.split(' ').filter(|word| text::is_word(word)).count() > 1)
    }),
    (ON_EQUAL, |input| !numbers(input).iter().map(|number| number.to_bits()).all_unique()),
    (ON_NEGATIVE, |input| numbers(input).iter().any(|number| *number < 0.0)),
    (ON_ZERO, |input| numbers(input).contains(&0.0)),
    (ON_LARGE, |input| numbers(input).iter().any(|number| number.abs() >= 1e9)),
    (ON_CAPITALS, |input| input.contains(char::is_uppercase)),
];

pub fn pattern(failed: &[String], passed: &[String]) -> Option<&'static Symptom> {
    let ways: f64 = (1..=failed.len()).map(|n| (passed.len() + n) as f64 / n as f64).product();
    let separates = |(symptom, has): &&Feature| {
        ways >= if *symptom == ON_EMPTY { ODDS_FOR_EMPTY } else { ODDS }
            && failed.iter().all(|input| has(input))
            && !passed.iter().any(|input| has(input))
    };
    let longest_passed = passed.iter().map(String::len).max().filter(|_| passed.len() > 1)?;
    let is_long = ways >= ODDS
        && 2 * failed.len() <= passed.len()
        && failed.iter().all(|input| input.len() > longest_passed.max(16));
    // With two patterns that fit, either may be the chance one.
    match FEATURES.iter().filter(separates).collect_vec()[..] {
        [(symptom, _)] => Some(*symptom),
        [] => is_long.then_some(ON_LONG),
        _ => None,
    }
}
