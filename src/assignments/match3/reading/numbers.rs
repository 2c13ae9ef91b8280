//! Finding the score among the numbers printed between two boards.
//!
//! `Step 2: 10 points, total 30` can be read in several ways. Each way is a [`NumberRule`], such as
//! "the last number before the word `points`". The one that is right most often is used for all.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

/// Only so much of each end of a long stretch of text is searched.
const END_BYTES: usize = 1000;
/// Only so many numbers from each end of a list can be picked.
const END_NUMBERS: usize = 8;
/// This many numbers that never change, and of which each is right somewhere, are a list of guesses.
const MIN_GUESSES: usize = 3;

/// A place where a score should stand.
pub struct Slot<'a> {
    pub text: &'a str,
    /// The score that the student's own boards or points call for.
    pub due: i64,
    /// The step that it ends, counted from 1.
    pub step: usize,
    pub may_be_left_out: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrintedNumber {
    Number(i64),
    Missing,
    Guesses,
}

impl PrintedNumber {
    pub fn number(self) -> Option<i64> {
        match self {
            PrintedNumber::Number(number) => Some(number),
            PrintedNumber::Missing | PrintedNumber::Guesses => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct NumberRule<'a> {
    /// `2,850` is two numbers.
    splits_thousands: bool,
    selector: Selector<'a>,
    from_end: bool,
    index: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Selector<'a> {
    All,
    After(&'a str),
    Before(&'a str),
    /// Counting only lines that hold a number.
    Line(usize),
    /// The lines that have this before their first digit.
    Label(&'a str),
}

/// What each slot says, under the one rule that suits them best.
pub fn read(slots: &[Slot<'_>]) -> Vec<PrintedNumber> {
    let mut readings: BTreeMap<NumberRule<'_>, Vec<(usize, i64)>> = BTreeMap::new();
    for (index, slot) in slots.iter().enumerate() {
        for (reading, value) in readings_of(slot.text) {
            readings.entry(reading).or_default().push((index, value));
        }
    }
    let mut constants = constants(readings.values(), slots.len());
    // Those of a remark, as in `8 by 8, version 2`, guess at nothing.
    constants.retain(|&constant| slots.iter().any(|slot| slot.due == constant));
    let optional = slots.iter().filter(|slot| slot.may_be_left_out).count();
    let right = |values: &[(usize, i64)]| {
        let stated = values.iter().filter(|&&(index, value)| value == slots[index].due).count();
        stated + optional - values.iter().filter(|value| slots[value.0].may_be_left_out).count()
    };
    let candidates = readings.values().rev().filter(|values| !counts_steps(values, slots));
    let best = candidates.max_by_key(|values| (right(values), closeness(values, slots)));

    let absent = |slot: &Slot<'_>| {
        if slot.may_be_left_out { PrintedNumber::Number(0) } else { PrintedNumber::Missing }
    };
    let mut stated: Vec<PrintedNumber> = slots.iter().map(absent).collect();
    let Some(best) = best else { return stated };
    let is_guess = right(best) < slots.len()
        && constants.len() >= MIN_GUESSES
        && constant(best, slots.len()).is_some();
    for &(index, value) in best {
        stated[index] =
            if is_guess { PrintedNumber::Guesses } else { PrintedNumber::Number(value) };
    }
    stated
}

/// Among readings that are equally often right, the one closest to the right values is chosen.
fn closeness(values: &[(usize, i64)], slots: &[Slot<'_>]) -> i128 {
    let per_mille = |&(index, value): &(usize, i64)| {
        let (a, b) = (i128::from(value).abs() + 1, i128::from(slots[index].due).abs() + 1);
        1000 * a.min(b) / a.max(b)
    };
    values.iter().map(per_mille).sum()
}

/// Whether these are the numbers of this step or the next, and so no score at all.
fn counts_steps(values: &[(usize, i64)], slots: &[Slot<'_>]) -> bool {
    let is_step = |&(index, value): &(usize, i64), ahead: i64| {
        value != slots[index].due && value == slots[index].step as i64 + ahead
    };
    [0, 1].into_iter().any(|ahead| values.iter().all(|value| is_step(value, ahead)))
}

fn constants<'a>(
    readings: impl Iterator<Item = &'a Vec<(usize, i64)>>,
    slots: usize,
) -> BTreeSet<i64> {
    readings.filter_map(|values| constant(values, slots)).collect()
}

/// The value of a reading that gives the same one in each of several slots.
fn constant(values: &[(usize, i64)], slots: usize) -> Option<i64> {
    let &(_, first) = values.first()?;
    (slots > 1 && values.len() == slots && values.iter().all(|value| value.1 == first))
        .then_some(first)
}

/// Every way to pick a number from this text, with the number that it gives.
fn readings_of(text: &str) -> Vec<(NumberRule<'_>, i64)> {
    let mut readings = Vec::new();
    for splits_thousands in [false, true] {
        for (selector, values) in lists(text, splits_thousands) {
            let forwards = values.iter().enumerate().take(END_NUMBERS).map(|pick| (false, pick));
            let backwards = values.iter().rev().enumerate().take(END_NUMBERS).map(|p| (true, p));
            readings.extend(forwards.chain(backwards).map(|(from_end, (index, &value))| {
                (NumberRule { splits_thousands, selector, from_end, index }, value)
            }));
        }
    }
    readings
}

/// The text's numbers, listed under everything that could single them out.
fn lists(text: &str, splits_thousands: bool) -> BTreeMap<Selector<'_>, Vec<i64>> {
    let mut lists: BTreeMap<Selector<'_>, Vec<i64>> = BTreeMap::new();
    let Some(pattern) = &TOKENS[usize::from(splits_thousands)] else { return lists };
    let head = text.floor_char_boundary(END_BYTES);
    let tail = text.ceil_char_boundary(text.len().saturating_sub(END_BYTES));
    let ends = if tail <= head { [text, ""] } else { [&text[..head], &text[tail..]] };
    let lines = ends.into_iter().flat_map(str::lines);
    for (nth, line) in lines.filter(|line| line.bytes().any(|b| b.is_ascii_digit())).enumerate() {
        let label = line.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default().trim();
        let (mut word, mut since_word) = ("", Vec::new());
        for token in pattern.find_iter(line) {
            let Some(value) = value(token.as_str(), &line[..token.start()], splits_thousands)
            else {
                word = token.as_str();
                if !since_word.is_empty() {
                    lists.entry(Selector::Before(word)).or_default().append(&mut since_word);
                }
                continue;
            };
            since_word.push(value);
            for selector in
                [Selector::All, Selector::After(word), Selector::Line(nth), Selector::Label(label)]
            {
                lists.entry(selector).or_default().push(value);
            }
        }
    }
    lists
}

/// Words and numbers: with thousands joined, and without.
static TOKENS: LazyLock<[Option<Regex>; 2]> = LazyLock::new(|| {
    let word = r"[A-Za-z[^\x00-\x7F]]+";
    let thousands = r"[0-9]{1,3}(?:[,.'’ _][0-9]{3})+(?:\.00?)?";
    let plain = r"[0-9]+(?:\.[0-9]+)?";
    [format!("{word}|{thousands}|{plain}"), format!("{word}|{plain}")]
        .map(|pattern| Regex::new(&pattern).ok())
});

/// A token's whole number, as in `30`, `30.0` and `2,850`. `None` for a word or a fraction.
fn value(token: &str, before: &str, splits_thousands: bool) -> Option<i64> {
    let whole = match token.rsplit_once('.') {
        Some((_, thousand)) if thousand.len() == 3 && !splits_thousands => token,
        Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => whole,
        Some(_) => return None,
        None => token,
    };
    let size: i64 = whole.chars().filter(char::is_ascii_digit).collect::<String>().parse().ok()?;
    Some(if before.ends_with(": -") { -size } else { size })
}
