//! The relations between one output and its answer.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::catalogue::*;
use super::numbers;
use crate::graders::AnswerPair;
use crate::text::{self, is_number, is_word};

const NOTHING: [&str; 3] = ["None", "null", "undefined"];

pub struct Relation {
    pub symptom: &'static Symptom,
    /// The parts that differ: the answer's and the output's.
    pub parts: Option<[String; 2]>,
}

fn plain(symptom: &'static Symptom) -> Relation {
    Relation { symptom, parts: None }
}

fn between(symptom: &'static Symptom, parts: [&str; 2]) -> Relation {
    Relation { symptom, parts: Some(parts.map(String::from)) }
}

/// What the answers of all the cases have in them.
#[derive(Default)]
pub struct Vocabulary {
    words: BTreeSet<String>,
    /// How often each line occurs, without its numbers.
    lines: BTreeMap<String, usize>,
}

impl Vocabulary {
    pub fn add(&mut self, answer: &str) {
        self.words.extend(only(answer, is_word).into_iter().map(str::to_lowercase));
        for line in answer.lines() {
            *self.lines.entry(only(line, is_word).join(" ")).or_default() += 1;
        }
    }

    fn knows(&self, word: &str) -> bool {
        self.words.contains(&word.to_lowercase())
    }

    fn is_foreign(&self, text: &str) -> bool {
        let (known, foreign): (Vec<&str>, Vec<&str>) =
            only(text, is_word).into_iter().partition(|w| self.knows(w));
        foreign.len() > known.len()
    }

    /// Whether it reads like the answer to some other case.
    fn has_lines_of(&self, text: &str) -> bool {
        text.lines().all(|line| self.lines.contains_key(&only(line, is_word).join(" ")))
    }
}

fn only(text: &str, is_kept: fn(&str) -> bool) -> Vec<&str> {
    text::pieces(text).into_iter().filter(|piece| is_kept(piece)).collect()
}

fn is_item(piece: &str) -> bool {
    is_word(piece) || is_number(piece)
}

fn is_mark(piece: &str) -> bool {
    !is_item(piece) && !piece.trim().is_empty()
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

pub fn relations(answers: &AnswerPair, printed: &str, vocabulary: &Vocabulary) -> Vec<Relation> {
    let AnswerPair { expected, actual, is_value } = answers;
    if !is_value {
        return of_text(expected, actual, vocabulary);
    }
    let (wanted, given) = (only(expected, is_item), only(actual, is_item));
    let is_truth = |value: &str| ["true", "false"].contains(&value.to_lowercase().as_str());
    let is_text = |value: &str| value.starts_with(['"', '\'']) && value.len() > 1;
    let inside = |value: &str| value.trim_matches(['"', '\'']).to_owned();
    vec![plain(match () {
        _ if NOTHING.contains(&actual.as_str())
            && !wanted.is_empty()
            && only(printed, is_item).ends_with(&wanted) =>
        {
            PRINTED
        }
        _ if NOTHING.contains(&actual.as_str()) => NO_RETURN,
        _ if is_text(expected) && is_text(actual) => {
            return of_text(&inside(expected), &inside(actual), vocabulary)
                .into_iter()
                .filter(|r| ![NO_OUTPUT, EXTRA_OUTPUT].contains(&r.symptom))
                .collect();
        }
        _ if is_truth(expected) && is_truth(actual) => OPPOSITE,
        _ if wanted == given && expected.chars().next() != actual.chars().next() => WRONG_TYPE,
        _ if is_item(expected) != is_item(actual) => return Vec::new(),
        // A value has no format that could be given other decimals.
        _ => return Vec::from_iter(of_items(&wanted, &given).filter(|it| it.symptom != DECIMALS)),
    })]
}

fn of_text(expected: &str, actual: &str, vocabulary: &Vocabulary) -> Vec<Relation> {
    let has_only_actual = |signs: &[&str]| {
        let has = |text| only(text, is_word).iter().any(|word| signs.contains(word));
        has(actual) && !has(expected)
    };
    let has_bytes = |text: &str| {
        text.contains("\\x") || text.contains(|c: char| c.is_control() && !"\n\t\x1B".contains(c))
    };
    let is_label = |text: &str| text.trim_end().ends_with([':', '>', '?', '=']);
    let whole = match () {
        _ if expected == actual => return Vec::new(),
        _ if squeezed(expected) == squeezed(actual) => {
            let lines =
                |text| str::lines(text).map(squeezed).filter(|it| !it.is_empty()).collect_vec();
            let (wanted, given) = (lines(expected), lines(actual));
            // A picture of one symbol is the same without its spaces, whatever it shows.
            if squeezed(expected).chars().all_equal()
                && wanted != given
                && wanted.len() > 1
                && given.len() > 1
            {
                let [wanted, given] =
                    [&wanted, &given].map(|it| it.iter().map(String::as_str).collect_vec());
                return Vec::from_iter(of_items(&wanted, &given));
            }
            let count =
                |text: &str| text.trim_end().lines().filter(|it| it.trim().is_empty()).count();
            if wanted == given && count(expected) != count(actual) {
                return vec![plain(if count(actual) > count(expected) {
                    EXTRA_BLANK
                } else {
                    MISSING_BLANK
                })];
            }
            return vec![first_difference(SPACING, expected, actual)];
        }
        _ if actual.trim().is_empty()
            || (is_label(actual) && expected.starts_with(actual.trim_end())) =>
        {
            Some(NO_OUTPUT)
        }
        _ if has_bytes(actual) && !has_bytes(expected) => Some(STRAY_BYTES),
        _ if has_only_actual(&NOTHING) => Some(NONE_PRINTED),
        _ if has_only_actual(&["nan", "NaN", "Infinity"]) => Some(NOT_A_NUMBER),
        _ => None,
    };
    if let Some(symptom) = whole {
        return vec![plain(symptom)];
    }
    if let Some((extra, rest)) = without_extra_text(expected, actual, vocabulary) {
        let others = of_text(expected.trim(), rest.trim(), vocabulary).into_iter();
        let others =
            others.filter(|relation| ![EXTRA_OUTPUT, SPACING, WORDING].contains(&relation.symptom));
        return [between(EXTRA_OUTPUT, ["", extra])].into_iter().chain(others).collect();
    }
    let lines =
        |text| str::lines(text).map(str::trim).filter(|line| !line.is_empty()).collect_vec();
    let (wanted, given) = (lines(expected), lines(actual));
    let (numbers, words) = (
        [expected, actual].map(|t| only(t, is_number)),
        [expected, actual].map(|t| only(t, is_word)),
    );
    if wanted.len() != given.len()
        && let Some(relation) =
            of_items(&wanted, &given).filter(|r| r.symptom != ONE_EXTRA || wanted.len() > 1)
    {
        return vec![relation];
    }
    if wanted.len() == 1
        && given.len() > 1
        && !words[0].is_empty()
        && vocabulary.has_lines_of(actual.trim())
    {
        return vec![plain(SEVERAL_ANSWERS)];
    }
    let same_count = numbers[0].len() == numbers[1].len();
    let in_numbers =
        of_items(&numbers[0], &numbers[1]).filter(|_| same_count || words[0] == words[1]);
    let in_text = match words[0] == words[1] {
        true if only(expected, is_mark) != only(actual, is_mark)
            && (numbers[0] == numbers[1]
                || in_numbers.as_ref().is_some_and(|r| r.symptom.support == Support::Form)) =>
        {
            Some(first_difference(PUNCTUATION, expected, actual))
        }
        true => None,
        false => of_words(&words[0], &words[1], &numbers, vocabulary).or_else(|| {
            of_items(&words[0], &words[1]).filter(|_| {
                numbers[0].is_empty()
                    && numbers[1].is_empty()
                    && !vocabulary.has_lines_of(actual.trim())
            })
        }),
    };
    in_text.into_iter().chain(in_numbers).collect()
}

/// The first prompt, label or line that no answer has, and the output without any of them.
fn without_extra_text<'a>(
    expected: &str,
    actual: &'a str,
    vocabulary: &Vocabulary,
) -> Option<(&'a str, String)> {
    let (mut extra, mut rest) = (None, String::new());
    let has_spare_lines = actual.trim().lines().count() > expected.trim().lines().count();
    let is_bare = only(expected, is_word).is_empty() && !expected.trim().is_empty();
    let first = expected.trim().lines().next().unwrap_or_default().trim();
    for line in actual.lines() {
        let before_answer =
            line.trim_end().strip_suffix(first).filter(|b| b.ends_with([' ', ':', '>', '=', '?']));
        let before_number =
            line.rfind(|c: char| c.is_alphabetic()).filter(|_| is_bare).map(|last| {
                let number = line[last..].find(|c: char| c.is_ascii_digit() || c == '-');
                &line[..number.map_or(line.len(), |at| last + at)]
            });
        let is_spare = has_spare_lines
            && vocabulary.is_foreign(line)
            && (!is_bare || actual.lines().any(|l| l.trim() == first));
        let label = Some(line).filter(|_| is_spare).or(before_answer).or(before_number);
        let label = label.filter(|label| vocabulary.is_foreign(label));
        extra = extra.or(label);
        let left = &line[label.map_or(0, str::len)..];
        rest.extend((label.is_none() || !left.is_empty()).then(|| format!("{left}\n")));
    }
    Some((extra?.trim(), rest)).filter(|(_, rest)| !rest.trim().is_empty())
}

/// With the first line of each that differs.
fn first_difference(symptom: &'static Symptom, expected: &str, actual: &str) -> Relation {
    let lines = || expected.split_inclusive('\n').zip(actual.split_inclusive('\n'));
    let pair =
        lines().find(|(e, a)| e.trim_end() != a.trim_end()).or(lines().find(|(e, a)| e != a));
    let shown = |(e, a): (&str, &str)| match e.trim_end() == a.trim_end() {
        true => between(symptom, [e, a]),
        false => between(symptom, [e.trim_end(), a.trim_end()]),
    };
    pair.map_or(plain(symptom), shown)
}

fn of_words(
    wanted: &[&str],
    given: &[&str],
    numbers: &[Vec<&str>; 2],
    vocabulary: &Vocabulary,
) -> Option<Relation> {
    let pairs =
        wanted.iter().zip(given).filter(|(e, a)| e != a).map(|(e, a)| [*e, *a]).collect_vec();
    let is_recased = |[e, a]: &[&str; 2]| e.to_lowercase() == a.to_lowercase();
    let is_misspelt = |[e, a]: &[&str; 2]| {
        let distance = strsim::damerau_levenshtein(&e.to_lowercase(), &a.to_lowercase());
        !vocabulary.knows(a)
            && e.len().min(a.len()) > 2
            && distance <= if e.len() > 5 { 2 } else { 1 }
    };
    if wanted.len() == given.len() && pairs.iter().all(|pair| is_recased(pair) || is_misspelt(pair))
    {
        return Some(match pairs.iter().find(|pair| !is_recased(pair)) {
            Some(pair) => between(SPELLING, *pair),
            None => between(CAPITALS, *pairs.first()?),
        });
    }
    let (wanted, given) = (wanted.join(" "), given.join(" "));
    let is_other_answer = !given.is_empty() && vocabulary.lines.contains_key(&given);
    // A sentence that several cases expect is fixed text, and not the program's result.
    let is_fixed_text = vocabulary.lines.get(&wanted).is_some_and(|count| *count > 1);
    let is_paraphrase =
        || is_fixed_text && wanted.len() < 200 && strsim::sorensen_dice(&wanted, &given) >= 0.75;
    (!is_other_answer && numbers[0] == numbers[1] && (!numbers[0].is_empty() || is_paraphrase()))
        .then(|| plain(WORDING))
}

/// For lines, numbers or words.
fn of_items(wanted: &[&str], given: &[&str]) -> Option<Relation> {
    let is_list = wanted.len() > 1;
    Some(match () {
        _ if wanted == given || wanted.is_empty() => return None,
        _ if is_list && wanted.iter().rev().eq(given) => plain(REVERSED),
        _ if is_list && wanted.iter().sorted().eq(given.iter().sorted()) => plain(ORDER),
        _ if wanted.len() == given.len() => {
            let are_numbers = wanted.iter().chain(given).all(|item| is_number(item));
            let (symptom, parts) = numbers::relation(wanted, given).filter(|_| are_numbers)?;
            between(symptom, parts)
        }
        _ if is_list && wanted[..wanted.len() - 1] == *given => {
            between(LAST_MISSING, [wanted[given.len()], ""])
        }
        _ if is_list && wanted[1..] == *given => between(FIRST_MISSING, [wanted[0], ""]),
        _ if given.len() > wanted.len() && given.iter().dedup().eq(wanted.iter().dedup()) => {
            plain(REPEATED)
        }
        _ if given.split_last().is_some_and(|(_, start)| start == wanted) => {
            between(ONE_EXTRA, ["", given[wanted.len()]])
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn any_two_texts_can_be_compared_and_equal_ones_have_no_relation(
            [expected, actual] in proptest::array::uniform2("([éaB:\"\\[ \n.-]|[0-9]{1,12}|None){0,8}"),
            is_value: bool,
        ) {
            let mut vocabulary = Vocabulary::default();
            vocabulary.add(&expected);
            let pair = AnswerPair { expected: expected.clone(), actual, is_value };
            proptest::prop_assert!(relations(&pair, "", &vocabulary).len() <= 4);
            proptest::prop_assert!(of_text(&expected, &expected, &vocabulary).is_empty());
        }
    }
}
