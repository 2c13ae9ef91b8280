//! Which of the lines before the reference's waits are prompts.
//!
//! There is no answer to try a reading against, so a line is cut only if the runs show it to be a
//! prompt: it stays the same from case to case, apart from a counter or an echo.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;

use super::lines::{Cuts, Line, Printed, constant_shapes, words};

/// The shapes of the lines that the reference prints before its waits, by what they are.
#[derive(Clone, Debug, Default)]
pub struct KnownPrompts {
    last: BTreeMap<String, bool>,
    /// Lines above a prompt that are part of it.
    above: BTreeSet<String>,
}

/// A line, with the index of its dialogue.
type Seen<'a> = (usize, &'a Line);

impl KnownPrompts {
    /// `changes_with_input` makes an experiment on a line of the dialogue with this index.
    pub fn new<E>(
        all: &[Printed],
        changes_with_input: &mut dyn FnMut(usize, &Line) -> Result<bool, E>,
    ) -> Result<KnownPrompts, E> {
        let mut by_shape: BTreeMap<&String, Vec<Seen>> = BTreeMap::new();
        for (at, printed) in all.iter().enumerate() {
            printed
                .last_lines()
                .for_each(|line| by_shape.entry(&line.shape).or_default().push((at, line)));
        }
        let constant = constant_shapes(&all.iter().collect_vec());
        let mut known =
            KnownPrompts { above: constant_in_all(all, &constant), ..KnownPrompts::default() };
        for (shape, seen) in by_shape {
            let (at, line) = seen[0];
            let is_opening =
                seen.iter().any(|(_, line)| line.wait == 0) && constant.contains(shape);
            let may_ask = line.has_letters()
                && all[at].has_opening()
                && (!line.is_whole() || has_one_place(all, &seen));
            let is_prompt = !varies(all, &seen)
                && (is_opening || line.is_request() || may_ask && !changes_with_input(at, line)?);
            known.last.insert(shape.clone(), is_prompt);
        }
        // Prompts never hold all that differs between the cases.
        let outputs =
            all.iter().map(|printed| printed.output(&known.cuts(printed), (false, false)));
        let texts = all
            .iter()
            .map(|printed| printed.last_lines().map(|line| &line.text).collect::<BTreeSet<_>>());
        if outputs.clone().all_equal()
            && !texts.clone().all_equal()
            && outputs.clone().all(|output| !output.is_empty())
        {
            let ended = all
                .iter()
                .flat_map(Printed::last_lines)
                .filter(|line| line.wait > 0 && line.is_ended && !line.is_request());
            let opening: BTreeSet<&String> = all
                .iter()
                .flat_map(Printed::last_lines)
                .filter(|line| line.wait == 0)
                .map(|line| &line.shape)
                .collect();
            known.last.extend(
                ended
                    .filter(|line| !opening.contains(&line.shape))
                    .map(|line| (line.shape.clone(), false)),
            );
        }
        Ok(known)
    }

    pub fn cuts(&self, printed: &Printed) -> Cuts {
        // A new input may bring a line that no case of the spec has.
        let asks = |line: &Line| {
            line.is_request() || printed.has_opening() && !line.is_whole() && line.has_letters()
        };
        let is_prompt = |line: &&Line| {
            !line.is_data() && self.last.get(&line.shape).copied().unwrap_or_else(|| asks(line))
        };
        let count = |lines: &Vec<Line>| match lines.first().filter(is_prompt) {
            Some(_) => {
                1 + lines[1..]
                    .iter()
                    .take_while(|line| !line.is_data() && self.above.contains(&line.shape))
                    .count()
            }
            None => 0,
        };
        printed.before.iter().map(count).collect()
    }
}

/// Of the constant shapes, those that precede all input, and those that every dialogue has once,
/// word for word, whatever was typed before.
fn constant_in_all(all: &[Printed], constant: &BTreeSet<String>) -> BTreeSet<String> {
    let mut by_shape: HashMap<&String, Vec<Seen>> = HashMap::new();
    for (at, printed) in all.iter().enumerate() {
        let lines = printed.before.iter().flatten().filter(|line| constant.contains(&line.shape));
        lines.for_each(|line| by_shape.entry(&line.shape).or_default().push((at, line)));
    }
    let is_kept = |seen: &[Seen]| {
        let typed = |&(at, line): &Seen| {
            all[at].dialogue.input.get(..all[at].dialogue.waits[line.wait].input)
        };
        let is_everywhere = seen.len() == all.len()
            && seen.iter().map(|(_, line)| (line.wait, &line.text)).all_equal();
        seen.iter().any(|(_, line)| line.wait == 0)
            || is_everywhere && !seen.iter().map(typed).all_equal()
    };
    by_shape.into_iter().filter(|(_, seen)| is_kept(seen)).map(|(shape, _)| shape.clone()).collect()
}

/// Whether its numbers differ at one wait, and are neither counters nor echoes there.
fn varies(all: &[Printed], seen: &[Seen]) -> bool {
    let is_explained = |(at, line): Seen, word: &str| {
        let is_counter = word.parse().is_ok_and(|number: usize| number <= line.wait + 1);
        // An ended line that repeats a value may as well be a result, such as the largest so far.
        is_counter || all[at].was_typed(word) && (!line.is_ended || line.is_request())
    };
    let mut firsts: HashMap<usize, Seen> = HashMap::new();
    seen.iter().any(|&own| {
        let first = *firsts.entry(own.1.wait).or_insert(own);
        let mut pairs = words(&own.1.text).zip(words(&first.1.text));
        pairs.any(|(a, b)| a != b && !(is_explained(own, a) && is_explained(first, b)))
    })
}

/// Whether every dialogue that goes so far has it at one wait, counted from the start or from the end.
fn has_one_place(all: &[Printed], seen: &[Seen]) -> bool {
    let from_end = |&(at, line): &Seen| all[at].before.len() - 1 - line.wait;
    let is_full = |(place, count): (usize, usize)| {
        count >= all.len().min(2)
            && count
                == all
                    .iter()
                    .filter(|one| one.before.len() > place + usize::from(place == 0))
                    .count()
    };
    let places =
        [seen.iter().map(|(_, line)| line.wait).counts(), seen.iter().map(from_end).counts()];
    places.into_iter().flatten().any(is_full)
}
