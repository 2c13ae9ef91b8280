//! What a run shows by itself, with no fix to compare it with.

use itertools::Itertools;

use super::trace::{Step, Trace};
use super::wording::{Moment, action, code, line, listed, rounds_before, value, with_reads};
use crate::graders::AnswerPair;
use crate::model::{Cause, Location, NamedValue};
use crate::syntax::probes::SiteKind;
use crate::text;

/// A value that stays the same over this many rounds is taken never to change.
const SAME_ROUNDS: usize = 20;
const MAX_HISTORY: usize = 6;
/// What `main` returns when it has nothing more to do.
const EXIT_CODES: [&str; 2] = ["0", "1"];

/// The values on the line where it crashed.
pub fn at_failure(trace: &Trace, at: &Location) -> Option<Moment> {
    let is_there = |step: &&Step| (&step.location.file, step.location.line) == (&at.file, at.line);
    if trace.is_cut || trace.outcome.run.failures().any(|it| it.cause == Cause::StackOverflow) {
        return in_endless_recursion(trace);
    }
    let step =
        trace.unfinished.iter().find(is_there).filter(|step| !with_reads(step).is_empty())?;
    Some(Moment::at(
        step,
        format!("{} gets as far as {}{}.", line(step), code(step), with_reads(step)),
    ))
}

/// The first test that it makes again and again, with the values of the first calls.
fn in_endless_recursion(trace: &Trace) -> Option<Moment> {
    let last = trace.steps.iter().rev().take(10).rfind(|step| step.kind == SiteKind::If)?;
    let own = trace.steps.iter().filter(|step| step.site == last.site).collect_vec();
    let first = own.iter().take(4).map(|step| listed(step.reads.iter().take(2))).collect_vec();
    (own.len() > SAME_ROUNDS && !first[0].is_empty()).then_some(())?;
    let words = format!(
        "{} tests {} in call after call, with {}; and so on.",
        line(last),
        code(last),
        first.join("; ")
    );
    Some(Moment::at(own[0], words))
}

/// The loop that has run longest without ending, and what stays the same in it.
pub fn in_endless_loop(trace: &Trace) -> Option<Moment> {
    at_reading_past_end(trace).filter(|_| trace.is_cut).or_else(|| at_longest_loop(trace))
}

fn at_longest_loop(trace: &Trace) -> Option<Moment> {
    let steps = &trace.steps;
    let loops =
        (0..steps.len()).rev().filter(|at| steps[*at].is_loop()).unique_by(|at| steps[*at].site);
    let open = loops.filter(|at| steps[*at].is_true() && trace.is_cut);
    let (rounds, at) =
        open.map(|at| (rounds_before(steps, at), at)).max().filter(|(n, _)| *n >= SAME_ROUNDS)?;
    let step = &steps[at];
    let earlier =
        steps[..at].iter().rev().filter(|other| other.site == step.site).take(SAME_ROUNDS);
    let stays = |read: &&NamedValue| earlier.clone().all(|other| other.reads.contains(read));
    let (same, changing): (Vec<&NamedValue>, Vec<&NamedValue>) =
        step.reads.iter().unique_by(|it| &it.name).partition(stays);
    let start = format!("the loop on {} is still going after {rounds} rounds", line(step));
    let words = match (&same[..], &changing[..]) {
        ([], []) => format!("{start}."),
        (_, []) => {
            format!("{start}: {} stays true, since {} in every round.", code(step), listed(same))
        }
        _ => format!(
            "{start}: {} is still true with {}.",
            code(step),
            listed(changing.into_iter().chain(same))
        ),
    };
    Some(Moment::at(step, words))
}

/// The tests at the end of the run that were all false, from the step at `first` on.
pub fn false_tests_after(steps: &[Step], first: usize) -> Option<Vec<u32>> {
    let rest = steps[first + 1..]
        .iter()
        .filter(|step| step.kind != SiteKind::Return || !EXIT_CODES.contains(&&*step.result));
    let is_false = |step: &Step| step.kind == SiteKind::If && !step.is_true();
    rest.map(|step| is_false(step).then_some(step.location.line)).collect()
}

/// Such as ", as are the tests on lines 5 and 7".
pub fn as_are(lines: &[u32]) -> String {
    match lines {
        [] => String::new(),
        [one] => format!(", as is the test on line {one}"),
        all => format!(
            ", as are the tests on lines {}",
            text::list(all.iter().unique().take(6), "and")
        ),
    }
}

/// For a run that gives no answer: the tests that it ends with. `effect` says what is missing.
pub fn at_untaken_branches(trace: &Trace, effect: &str) -> Option<Moment> {
    let steps = &trace.steps;
    if let Some(last) = steps.last().filter(|it| it.code == "return" && steps.len() == 1) {
        return Some(Moment::at(last, format!("{} returns at once, with no value.", line(last))));
    }
    let is_false = |at: &usize| {
        [SiteKind::If, SiteKind::Loop, SiteKind::Each].contains(&steps[*at].kind)
            && !steps[*at].is_true()
    };
    let nearest = steps.len().saturating_sub(SAME_ROUNDS)..steps.len();
    let (at, others) =
        nearest.filter(is_false).find_map(|at| Some((at, false_tests_after(steps, at)?)))?;
    let step = &steps[at];
    let words = format!("{} {}{}, so {effect}.", line(step), action(step), as_are(&others));
    Some(Moment::at(step, words))
}

/// A number that is read into a variable which cannot hold it.
pub fn at_number_too_large(trace: &Trace, input: &str) -> Option<Moment> {
    let is_too_large = |word: &&str| word.parse::<i128>().is_ok() && word.parse::<i32>().is_err();
    let wrapped = |word: &str| word.parse::<i64>().map_or(-1, |number| number as i32);
    input.split_whitespace().filter(is_too_large).find_map(|word| {
        let stored = [wrapped(word), i32::MAX].map(|it| it.to_string());
        let mut reads =
            trace.steps.iter().filter(|it| it.reads.is_empty() && !it.code.contains('='));
        let (step, NamedValue { name, value }) = reads.find_map(|step| {
            Some((step, step.targets.iter().find(|it| stored.contains(&it.value))?))
        })?;
        let words = format!(
            "{} reads {word} into {name}, whose type cannot hold it, so {name} becomes {value}.",
            line(step)
        );
        Some(Moment::at(step, words))
    })
}

/// A sum or a product that turns a character into a negative number.
pub fn at_char_overflow(trace: &Trace) -> Option<Moment> {
    let is_wrapped = |step: &Step, target: &NamedValue| {
        let was_character = |it: &NamedValue| it.name == target.name && it.value.starts_with('\'');
        target.value.parse::<i8>().is_ok_and(i8::is_negative)
            && step.reads.iter().any(was_character)
    };
    let mut sums = trace.steps.iter().filter(|step| step.code.contains(['+', '*']));
    let step = sums.find(|step| step.targets.iter().any(|target| is_wrapped(step, target)))?;
    let words = format!(
        "{} {}. A `char` holds at most 127, so a larger result turns negative. Work it out in an `int`, and bring it back into range before it is stored.",
        line(step),
        action(step)
    );
    Some(Moment::at(step, words))
}

/// `getchar` is called again and again once it has given `EOF`.
pub fn at_reading_past_end(trace: &Trace) -> Option<Moment> {
    let is_end = |it: &NamedValue| it.name == "getchar()" && it.value == "-1";
    let past = trace.steps.iter().filter(|step| step.reads.iter().any(is_end)).collect_vec();
    let first = past.first().filter(|_| past.len() >= SAME_ROUNDS)?;
    let words = format!(
        "{} goes on reading after the input has ended: `getchar()` gives -1 (EOF) {} times, and the loop does not stop for it.",
        line(first),
        past.len()
    );
    Some(Moment::at(first, words))
}

/// A line that would print what the answer has and the output lacks, and the test that keeps it from running.
pub fn at_unreached_answer(trace: &Trace, answers: &AnswerPair) -> Option<Moment> {
    let is_missing = |text: &str| {
        let text = text.trim_end_matches("\\n").trim();
        text.len() > 1 && answers.expected.contains(text) && !answers.actual.contains(text)
    };
    let gives_answer = |step: &&Step| step.code.split('"').skip(1).step_by(2).any(is_missing);
    let wanted = trace.unreached.iter().filter(gives_answer).exactly_one().ok()?;
    let before = trace.steps.iter().filter(|it| it.kind == SiteKind::If && it.site < wanted.site);
    let test = before.max_by_key(|it| it.site)?;
    let words = format!(
        "{} has the text that is wanted, and is never reached: {} {}.",
        line(wanted),
        line(test),
        action(test)
    );
    Some(Moment::at(test, words))
}

/// The step that prints the first wrong line, or else the last that gives a result, and how its variable
/// came to have its value.
pub fn at_result(trace: &Trace, answers: Option<&AnswerPair>) -> Option<Moment> {
    let of_kind = |kind| trace.steps.iter().positions(move |step| step.kind == kind);
    let prints = of_kind(SiteKind::Print).collect_vec();
    let at = match answers.filter(|_| !trace.is_cut)? {
        pair if pair.is_value => {
            let returns = of_kind(SiteKind::Return).rfind(|at| trace.steps[*at].code != "return");
            returns.or(of_kind(SiteKind::Set).next_back())?
        }
        AnswerPair { expected, actual, .. } => {
            let lines = actual.trim().lines();
            let mut pairs = lines.clone().zip(expected.trim().lines().chain([""]));
            let wrong = pairs.position(|(a, b)| a.trim_end() != b.trim_end());
            // A prompt has no line of its own, so they are counted from the end.
            let own = wrong.and_then(|wrong| prints.iter().nth_back(lines.count() - 1 - wrong));
            *own.or(prints.last())?
        }
    };
    let (step, before) = (&trace.steps[at], &trace.steps[..at]);
    let history = |name: &String| {
        let set = before
            .iter()
            .filter_map(|it| Some((it, it.targets.iter().find(|own| own.name == *name)?)));
        set.collect_vec()
    };
    let longest =
        step.reads.iter().map(|read| history(&read.name)).max_by_key(Vec::len).unwrap_or_default();
    let why = match &longest[..] {
        [] => {
            let test = before.iter().rfind(|it| it.kind == SiteKind::If);
            test.map(|it| format!("Before that, {} {}.", line(it), action(it))).unwrap_or_default()
        }
        [(only, _)] => format!("Before that, {} {}.", line(only), action(only)),
        all => {
            let told = |(step, own): &(&Step, &NamedValue)| {
                format!("{} ({})", value(&own.value), line(step))
            };
            let gap = (all.len() > MAX_HISTORY).then(|| "...".to_owned());
            let start = all[..all.len() - 1].iter().take(MAX_HISTORY - 1).map(told);
            format!(
                "{} was set to {}.",
                all[0].1.name,
                start.chain(gap).chain(all.last().map(told)).join(", ")
            )
        }
    };
    Some(Moment::at(step, format!("{} {}. {why}", line(step), action(step)).trim_end().to_owned()))
}
