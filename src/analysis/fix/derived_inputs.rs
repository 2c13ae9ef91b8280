//! New inputs made from the cases' own, for a spec that has no generator.
//!
//! Nothing says which inputs are valid. So each keeps the layout of a case, and changes only values,
//! within what the cases show.

use std::collections::HashSet;

use itertools::Itertools;

use crate::rng::SeededRng;
use crate::text;

const TRIES_PER_INPUT: usize = 8;
const TIED_VALUES: usize = 3;
/// Above this a number only gets other digits, since an `f64` may not hold it.
const MAX_COMPUTED: f64 = 1e9;

#[derive(Clone, Copy, PartialEq)]
pub enum InputForm {
    Stdin,
    /// Source code, in which only numbers and the contents of strings are data.
    Call,
}

/// An input in pieces, and the indexes of those that may change.
struct Layout<'t> {
    pieces: Vec<&'t str>,
    numbers: Vec<usize>,
    words: Vec<usize>,
}

impl<'t> Layout<'t> {
    fn of(input: &'t str, form: InputForm) -> Layout<'t> {
        let pieces = text::pieces(input);
        let (mut numbers, mut words, mut quote) = (Vec::new(), Vec::new(), None);
        for (at, &piece) in pieces.iter().enumerate() {
            let before = at.checked_sub(1).map_or("", |before| pieces[before]);
            let is_data = form == InputForm::Stdin || quote.is_some() && before != "\\";
            match piece {
                "'" | "\"" if quote.is_none() => quote = Some(piece),
                _ if quote == Some(piece) && before != "\\" => quote = None,
                _ if text::is_number(piece) && !text::is_word(before) && before != "_" => {
                    numbers.push(at)
                }
                _ if text::is_word(piece) && is_data => words.push(at),
                _ => {}
            }
        }
        Layout { pieces, numbers, words }
    }

    fn number(&self, slot: usize) -> Option<&'t str> {
        self.numbers.get(slot).map(|at| self.pieces[*at])
    }

    /// The first number, those of a first line that others follow, and one that is alone on its line.
    fn may_be_count(&self, at: usize) -> bool {
        let is_line_end = |piece: &&str| *piece == "\n";
        let (before, after) = (&self.pieces[..at], &self.pieces[at + 1..]);
        let rest = after.iter().skip_while(|piece| !is_line_end(piece)).copied();
        let next_line = rest.clone().skip(1).take_while(|piece| !is_line_end(piece));
        let is_alone = before.last().is_some_and(is_line_end)
            && after.first().is_some_and(is_line_end)
            && next_line.count() > 1;
        let is_heading = !before.iter().any(is_line_end) && rest.count() > 1;
        !self.pieces[at].contains(['.', '-']) && (at == 0 || is_alone || is_heading)
    }
}

/// Up to `count` new inputs, each with the index of the one that it was made from.
pub fn derive_inputs(inputs: &[&str], form: InputForm, count: usize) -> Vec<(usize, String)> {
    let mut layouts = inputs.iter().map(|input| Layout::of(input, form)).collect_vec();
    let has_slots = layouts.iter().map(|layout| layout.numbers.len()).all_equal();
    if !has_slots && form == InputForm::Stdin {
        keep_counts_and_end_marks(&mut layouts);
    }
    // A word that several cases share may be a command.
    let words = layouts.iter().flat_map(|l| l.words.iter().map(|at| l.pieces[*at]).unique());
    let words = words.counts();
    let letters = words.keys().sorted().flat_map(|word| word.chars()).collect_vec();
    let all_numbers = layouts.iter().flat_map(|l| l.numbers.iter().map(|at| l.pieces[*at]));
    let all_numbers = all_numbers.collect_vec();
    let mut rng = SeededRng::new(inputs);
    let derive = |parent: usize| {
        let layout = &layouts[parent];
        let mut pieces = layout.pieces.iter().map(ToString::to_string).collect_vec();
        let own = layout.numbers.iter().map(|at| layout.pieces[*at]).collect_vec();
        // Equal values are what cases most often leave out.
        let has_ties = own.len() > 2 && rng.one_in(3);
        let few = [(); TIED_VALUES].map(|()| rng.pick(&all_numbers).copied().unwrap_or_default());
        for (slot, &at) in layout.numbers.iter().enumerate() {
            let in_slot = layouts.iter().filter_map(|other| other.number(slot)).collect_vec();
            let seen = if has_slots { &in_slot } else { &all_numbers };
            let tied = rng.pick(&few).filter(|it| has_ties && is_within(seen, it));
            if let Some(tied) = tied {
                pieces[at] = (*tied).to_owned();
            } else if let Some(new) = with_other_digits(layout.pieces[at], &mut rng) {
                pieces[at] = new;
            } else if let Some(new) = new_number(seen, &own, &mut rng).filter(|_| !rng.one_in(3)) {
                pieces[at] = new;
            }
        }
        for &at in layout.words.iter().filter(|at| words[layout.pieces[**at]] == 1) {
            let letter = |old| *rng.pick(&letters).filter(|_| rng.one_in(3)).unwrap_or(&old);
            pieces[at] = layout.pieces[at].chars().map(letter).collect();
        }
        // A call's strings are data, and one is often looked for among the others.
        let own = layout.words.iter().map(|at| layout.pieces[*at]).collect_vec();
        for &at in layout.words.iter().filter(|_| form == InputForm::Call) {
            let other = rng.pick(&own).filter(|_| rng.one_in(3));
            other.into_iter().for_each(|word| pieces[at] = (*word).to_owned());
        }
        (parent, pieces.concat())
    };
    let are_sorted = inputs.iter().all(|input| lists_are_sorted(input));
    let mut known: HashSet<String> = inputs.iter().map(ToString::to_string).collect();
    (0..inputs.len())
        .cycle()
        .take(count * TRIES_PER_INPUT)
        .map(derive)
        .filter(|(_, input)| {
            (!are_sorted || lists_are_sorted(input)) && known.insert(input.clone())
        })
        .take(count)
        .collect()
}

/// Where inputs differ in length, some number tells the program how much to read.
fn keep_counts_and_end_marks(layouts: &mut [Layout<'_>]) {
    let last = |layout: &Layout<'_>| layout.numbers.last().map(|at| layout.pieces[*at].to_owned());
    let has_end_mark = layouts.iter().map(last).all_equal();
    for layout in layouts {
        let values = layout.numbers.iter().copied().dropping_back(usize::from(has_end_mark));
        layout.numbers = values.filter(|at| !layout.may_be_count(*at)).collect();
    }
}

/// For a whole number that is too long to compute with: one as long, and no larger.
fn with_other_digits(number: &str, rng: &mut SeededRng) -> Option<String> {
    let is_long =
        number.bytes().all(|it| it.is_ascii_digit()) && number.parse::<f64>().ok()? >= MAX_COMPUTED;
    let lower = |(at, digit): (usize, u8)| {
        let least = if at == 0 { digit.min(b'1') } else { b'0' };
        char::from(least + rng.below(usize::from(digit - least) + 1) as u8)
    };
    is_long.then(|| number.bytes().enumerate().map(lower).collect())
}

fn is_within(seen: &[&str], number: &str) -> bool {
    let (value, values) = (number.parse::<f64>().ok(), || seen.iter().map(|it| it.parse().ok()));
    values().any(|it| it <= value)
        && values().any(|it| it >= value)
        && seen.iter().any(|it| text::decimals(it) == text::decimals(number))
}

/// One within the range of `seen`: one of those, one of the input's `own`, or one between two.
fn new_number(seen: &[&str], own: &[&str], rng: &mut SeededRng) -> Option<String> {
    let value = |number: &str| number.parse::<f64>().ok();
    let (low, high) = seen.iter().filter_map(|number| value(number)).minmax().into_option()?;
    let (one, other) = (*rng.pick(seen)?, *rng.pick(seen)?);
    let decimals = text::decimals(one).max(text::decimals(other));
    let (from, to) = (value(one)?, value(other)?);
    let computed = match rng.below(5) {
        0 => return Some(one.to_owned()),
        1 => value(rng.pick(own)?)?,
        2 => from + if rng.one_in(2) { 1.0 } else { -1.0 },
        // Between numbers of very different lengths, a short one would never be drawn.
        3 => value(one.get(..1 + rng.below(one.len()))?)?,
        _ => from + (to - from) * rng.below(100) as f64 / 100.0,
    };
    let scale = 10f64.powi(decimals.min(9) as i32);
    // Adding 0 turns -0 into 0.
    let rounded = (computed * scale).round() / scale + 0.0;
    ((low..=high).contains(&rounded) && rounded.abs() < MAX_COMPUTED)
        .then(|| format!("{rounded:.decimals$}"))
}

/// A list is three or more numbers with only spaces and commas between them.
fn lists_are_sorted(input: &str) -> bool {
    let mut pieces = text::pieces(input);
    pieces.retain(|piece| !matches!(*piece, " " | ","));
    let lists = pieces.split(|piece| !text::is_number(piece)).filter(|list| list.len() > 2);
    lists.into_iter().all(|list| list.iter().filter_map(|n| n.parse::<f64>().ok()).is_sorted())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn derived(inputs: &[&str], form: InputForm) -> Vec<(usize, String)> {
        let all = derive_inputs(inputs, form, 12);
        assert!(all.len() >= 6, "{all:?}");
        assert!(all.iter().all(|(_, input)| !inputs.contains(&input.as_str())));
        all
    }

    fn numbers(input: &str) -> Vec<i64> {
        text::pieces(input).into_iter().filter_map(|piece| piece.parse().ok()).collect()
    }

    #[test]
    fn each_place_keeps_its_range() {
        for (_, input) in derived(&["1 1900\n", "12 2024\n", "7 2000\n"], InputForm::Stdin) {
            let [month, year] = numbers(&input)[..] else { panic!("{input}") };
            assert!((1..=12).contains(&month) && (1900..=2024).contains(&year), "{input}");
        }
    }

    #[test]
    fn a_long_number_gets_other_digits_and_a_calls_strings_change_places() {
        let long = derived(&["99999999999999999999\n"], InputForm::Stdin);
        assert!(long.iter().all(|(_, input)| input.len() == 21), "{long:?}");
        let calls = derived(&["f('a', ['a', 'b'])", "f('b', ['a', 'b', 'b'])"], InputForm::Call);
        assert!(
            calls.iter().all(|(_, call)| call.replace('b', "a").starts_with("f('a', ['a', 'a'"))
        );
    }

    #[test]
    fn counts_and_end_marks_stay() {
        for (_, input) in derived(&["2\n90 7\n", "4\n5 80 3 61\n"], InputForm::Stdin) {
            let all = numbers(&input);
            assert_eq!(all[0] as usize, all.len() - 1, "{input}");
        }
        for (_, input) in derived(&["8 30 4 0\n", "5 2 70 9 0\n"], InputForm::Stdin) {
            assert_eq!(
                numbers(&input).iter().position(|n| *n == 0),
                Some(numbers(&input).len() - 1)
            );
        }
    }

    #[test]
    fn a_call_keeps_its_names_and_its_sorted_lists() {
        let calls = ["find2(4, [1, 5, 30], 'abc')", "find2(9, [2, 7, 11, 40], 'xyz')"];
        for (_, call) in derived(&calls, InputForm::Call) {
            assert!(call.starts_with("find2(") && numbers(&call)[2..].is_sorted(), "{call}");
        }
    }

    #[test]
    fn a_word_that_cases_share_stays() {
        for (_, input) in derived(&["push apple\n", "push melon\n"], InputForm::Stdin) {
            assert!(input.starts_with("push "), "{input}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn any_text_can_be_derived_from(inputs in proptest::collection::vec("[aé019.'\\\\ \n-]{0,12}", 0..4)) {
            let inputs = inputs.iter().map(String::as_str).collect_vec();
            for (parent, input) in derive_inputs(&inputs, InputForm::Stdin, 4) {
                proptest::prop_assert_eq!(input.lines().count(), inputs[parent].lines().count());
            }
        }
    }
}
