//! What a run shows by itself, with no fix to compare it with.

use itertools::Itertools;

use super::trace::{Step, Trace};
use super::wording::{Moment, action, code, line, listed, rounds_before, value, with_reads};
use crate::model::{Cause, Location, NamedValue};
use crate::syntax::probes::SiteKind;
use crate::text;

/// A value that stays the same over this many rounds is taken never to change.
const SAME_ROUNDS: usize = 20;
const MAX_HISTORY: usize = 6;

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
        format!("{} gets as far as {}{}.", line(&step.location), code(step), with_reads(step)),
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
        line(&last.location),
        code(last),
        first.join("; ")
    );
    Some(Moment::at(own[0], words))
}

/// The loop that has run longest without ending, and what stays the same in it.
pub fn in_endless_loop(trace: &Trace) -> Option<Moment> {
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
    let start =
        format!("the loop on {} is still going after {rounds} rounds", line(&step.location));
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
        .filter(|step| step.kind != SiteKind::Return || step.result != "0");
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
    let is_false = |at: &usize| {
        [SiteKind::If, SiteKind::Loop, SiteKind::Each].contains(&steps[*at].kind)
            && !steps[*at].is_true()
    };
    let nearest = steps.len().saturating_sub(SAME_ROUNDS)..steps.len();
    let (at, others) =
        nearest.filter(is_false).find_map(|at| Some((at, false_tests_after(steps, at)?)))?;
    let step = &steps[at];
    let words =
        format!("{} {}{}, so {effect}.", line(&step.location), action(step), as_are(&others));
    Some(Moment::at(step, words))
}

/// The last value that it prints or returns, and how that variable came to have it.
pub fn at_last_result(trace: &Trace) -> Option<Moment> {
    let is_result = |step: &Step| {
        step.kind == SiteKind::Print || step.kind == SiteKind::Return && !step.reads.is_empty()
    };
    let at = trace.steps.iter().rposition(is_result).filter(|_| !trace.is_cut)?;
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
            let test = before.iter().rfind(|it| it.kind == SiteKind::If)?;
            format!("Before that, {} {}.", line(&test.location), action(test))
        }
        [(only, _)] => format!("Before that, {} {}.", line(&only.location), action(only)),
        all => {
            let told = |(step, own): &(&Step, &NamedValue)| {
                format!("{} ({})", value(&own.value), line(&step.location))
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
    Some(Moment::at(step, format!("{} {}. {why}", line(&step.location), action(step))))
}
