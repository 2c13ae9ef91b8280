//! Where the run of a program first parts from that of its fixed version.

use std::collections::HashMap;

use itertools::Itertools;

use super::alone::{as_are, false_tests_after};
use super::trace::{Step, Trace};
use super::wording::{
    Moment, action, assigned, code, line, listed, own_rounds_before, truth, value, with_reads,
};
use crate::analysis::fix::{LineMap, Sources, located};
use crate::graders::AnswerPair;
use crate::model::{Location, NamedValue};
use crate::syntax::probes::SiteKind;
use crate::text;

/// A step that comes this much later in the fixed run was only put off.
const MAX_INSERTED_STEPS: usize = 4;
/// Quoted before the first word that differs.
const CONTEXT_WORDS: usize = 2;

/// Each trace is with the sources that it ran, and is told by the lines of the `submitted` ones. `answers` are
/// the first program's on that case.
pub fn where_they_part(
    submitted: &Sources,
    [(own, own_sources), (fixed, fixed_sources)]: [(&Trace, &Sources); 2],
    answers: Option<&AnswerPair>,
    says_need: bool,
) -> Option<Moment> {
    let (own, _) = as_submitted(own, own_sources, submitted);
    let (Trace { steps: right, .. }, guards) = as_submitted(fixed, fixed_sources, submitted);
    let (own, steps) = (&own, &own.steps);
    let at = steps.iter().zip(&right).take_while(|(one, other)| is_same(one, other)).count();
    // Another part of the fix may be borrowed code, which is not to be quoted.
    let is_students = |step: &Step| {
        submitted[&step.location.file].split_whitespace().join(" ").contains(&step.code)
    };
    if !steps.get(at).or(own.unfinished.as_ref()).or(steps.last()).is_none_or(is_students) {
        return None;
    }
    let guard = guards.iter().rfind(|(before, _)| *before == at).map(|(_, guard)| guard);
    // The guard may be borrowed code, so only its variables are told.
    let is_variable = |it: &&NamedValue| it.name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let when = guard
        .map(|it| listed(it.reads.iter().filter(is_variable).unique_by(|it| &it.name).take(3)))
        .filter(|it| !it.is_empty());
    let (step, wanted) = (steps.get(at), right.get(at));
    Some(match (step, wanted) {
        (Some(step), _) if !says_need && step.kind != SiteKind::Print => {
            Moment::at(step, format!("{} {}.", line(step), action(step)))
        }
        (Some(step), Some(wanted)) if is_same_place(step, wanted) => {
            Moment::at(step, differently(own, at, wanted, answers))
        }
        (Some(step), Some(wanted))
            if let Some(skipped) = own.unreached.iter().find(|it| is_same_print(it, wanted))
                && step.kind == SiteKind::If =>
        {
            let words = format!(
                "{} has the print that is needed, and is never reached: {} {}.",
                line(skipped),
                line(step),
                action(step)
            );
            Moment::at(step, words)
        }
        (Some(step), Some(wanted))
            if when.is_none()
                && right[at..]
                    .iter()
                    .take(MAX_INSERTED_STEPS)
                    .any(|it| is_same_place(step, it)) =>
        {
            let now = wanted.targets.first().and_then(|target| {
                let seen =
                    steps[..at].iter().rev().flat_map(|it| it.targets.iter().chain(&it.reads));
                seen.chain(steps[at..].iter().flat_map(|it| &it.reads))
                    .find(|it| it.name == target.name)
                    .filter(|it| it.value != target.value)
            });
            let now = now
                .map(|it| format!(" Nothing does that, and {} is {}.", it.name, value(&it.value)));
            let words = format!(
                "a step is missing before {}: the program needs to {} there.{}{}",
                line(step),
                need(wanted),
                now.unwrap_or_default(),
                missing_output(wanted, answers)
            );
            Moment::at(step, words)
        }
        (Some(step), _) if !fixed.is_cut || wanted.is_some() => {
            let instead = wanted.map_or("be finished".to_owned(), need);
            let place = line(step);
            let words = match when {
                Some(values) => format!(
                    "a case is not handled before {place}: with {values}, the program needs to {instead}."
                ),
                None if step.kind == SiteKind::Print
                    && wanted.is_none_or(|it| it.kind != step.kind) =>
                {
                    let difference = answers.and_then(printed).unwrap_or_default();
                    format!(
                        "{place} {}, where nothing should be printed.{difference}",
                        action(step)
                    )
                }
                None if step.kind == SiteKind::Return
                    || wanted.is_none_or(|it| it.kind == SiteKind::Return) =>
                {
                    format!(
                        "{place} {}. At this point the program needs to {instead}.",
                        action(step)
                    )
                }
                None => {
                    format!("{place} {}, and that is the first step that goes wrong.", action(step))
                }
            };
            Moment::at(step, words)
        }
        (None, Some(wanted)) if !own.is_cut => match &own.unfinished {
            Some(step) => {
                let words = format!(
                    "{} fails in {}{}. At this point the program needs to {}.",
                    line(step),
                    code(step),
                    with_reads(step),
                    need(wanted)
                );
                Moment::at(step, words)
            }
            None if own.outcome.run.failures().next().is_some() => {
                // The line of a crash is counted in the text with probes.
                let mut later = own.unreached.iter().filter(|it| is_same_place(it, wanted));
                let step = later.next().filter(|it| is_students(it))?;
                let words = format!("{} fails in {}.", line(step), code(step));
                Moment::at(step, words)
            }
            None => {
                let last = steps.last()?;
                let words = format!(
                    "the run gets no further than {}, which {}. The program then still needs to {}.{}",
                    line(last),
                    action(last),
                    need(wanted),
                    missing_output(wanted, answers)
                );
                Moment::at(last, words)
            }
        },
        _ => return None,
    })
}

/// The run with the submitted lines. A test that was only added shows in what runs after it, so those are
/// given apart, each with the number of steps before it.
fn as_submitted(trace: &Trace, ran: &Sources, submitted: &Sources) -> (Trace, Vec<(usize, Step)>) {
    if ran == submitted {
        return (trace.clone(), Vec::new());
    }
    let map = LineMap::new(submitted, ran);
    let mut places = HashMap::new();
    let mut moved = |step: &Step| {
        let (location, is_added) = places.entry(step.site).or_insert_with(|| {
            let (at, is_added) = map.original(&step.location);
            (located(submitted, &at.file, at.line), is_added)
        });
        (Step { location: location.clone(), ..step.clone() }, *is_added)
    };
    let (mut steps, mut guards) = (Vec::new(), Vec::new());
    for (step, is_added) in trace.steps.iter().map(&mut moved) {
        if step.kind == SiteKind::If && (is_added || !has_test(submitted, &step.location)) {
            guards.push((steps.len(), step));
        } else {
            steps.push(step);
        }
    }
    let unfinished = trace.unfinished.as_ref().map(|step| moved(step).0);
    let unreached = trace.unreached.iter().map(|step| moved(step).0).collect();
    (Trace { steps, unfinished, unreached, ..trace.clone() }, guards)
}

/// Whether the original line has a test of its own.
fn has_test(sources: &Sources, at: &Location) -> bool {
    let code = sources[&at.file].lines().nth(at.line as usize - 1).unwrap_or_default();
    code.split(|c: char| !c.is_alphanumeric()).any(|word| ["if", "elif", "while"].contains(&word))
}

fn is_same_place(one: &Step, other: &Step) -> bool {
    let is_test = |step: &Step| [SiteKind::If, SiteKind::Loop].contains(&step.kind);
    (&one.location.file, one.location.line) == (&other.location.file, other.location.line)
        && (one.kind == other.kind || is_test(one) && is_test(other))
}

fn is_same_print(one: &Step, other: &Step) -> bool {
    (one.kind, other.kind) == (SiteKind::Print, SiteKind::Print) && one.code == other.code
}

fn is_same(one: &Step, other: &Step) -> bool {
    let has_effect = [SiteKind::Print, SiteKind::Other].contains(&one.kind);
    is_same_place(one, other)
        && (&one.result, &one.targets) == (&other.result, &other.targets)
        && (!has_effect || (&one.code, &one.reads) == (&other.code, &other.reads))
}

/// Continues "the program needs to ".
fn need(wanted: &Step) -> String {
    let place = line(wanted);
    match wanted.kind {
        SiteKind::Set if !wanted.targets.is_empty() => format!("set {}", assigned(wanted)),
        SiteKind::Return if !wanted.result.is_empty() => {
            format!("return {}", value(&wanted.result))
        }
        SiteKind::Return => "return".to_owned(),
        SiteKind::Print => "print something".to_owned(),
        SiteKind::Loop | SiteKind::Each if wanted.is_true() => {
            format!("do another round of the loop on {place}")
        }
        SiteKind::Loop | SiteKind::Each => format!("finish the loop on {place}"),
        SiteKind::If => format!("make the test on {place}"),
        SiteKind::Other if wanted.code == "break" => "leave the loop".to_owned(),
        SiteKind::Other if wanted.code == "continue" => "go on to the next round".to_owned(),
        SiteKind::Set | SiteKind::Other => "do something else".to_owned(),
    }
}

/// Both runs are at the same statement, and it does something else in each.
fn differently(own: &Trace, at: usize, wanted: &Step, answers: Option<&AnswerPair>) -> String {
    let (steps, step) = (&own.steps, &own.steps[at]);
    let (place, rounds) = (line(step), own_rounds_before(steps, at));
    let done = format!("{place} {}", action(step));
    let same_code = step.reads.iter().zip(&wanted.reads).filter(|_| step.code == wanted.code);
    let unset = same_code.take_while(|(a, b)| a.name == b.name).find(|(a, b)| a.value != b.value);
    if let Some((_, right)) = unset {
        return format!("{done}. By then {} needs to be {}.", right.name, value(&right.value));
    }
    match step.kind {
        _ if step.is_loop() && step.is_true() && !wanted.is_true() => {
            let round = rounds.map_or("another round".to_owned(), |it| format!("round {}", it + 1));
            format!("{done}, so the loop begins {round}. It needs to stop here.")
        }
        _ if step.is_loop() && !step.is_true() && wanted.is_true() => {
            let after = rounds.map(|it| format!(" after {}", text::count(it, "round")));
            format!("{done}, so the loop stops{}. It needs to go on.", after.unwrap_or_default())
        }
        SiteKind::If | SiteKind::Loop => {
            let others = false_tests_after(steps, at)
                .filter(|_| !step.is_true() && own.unfinished.is_none());
            let others = others.map(|lines| format!("{}, so no branch runs", as_are(&lines)));
            format!("{done}{}. It needs to be {} here.", others.unwrap_or_default(), truth(wanted))
        }
        SiteKind::Each if !wanted.targets.is_empty() => {
            format!("{done}. That round needs {}.", listed(&wanted.targets))
        }
        SiteKind::Print => format!("{done}.{}", answers.and_then(printed).unwrap_or_default()),
        // Long values may differ only past what is shown of them.
        _ if step.kind == SiteKind::Other || need(step) == need(wanted) => {
            format!("{done}, and that is the first step that goes wrong.")
        }
        _ => format!("{done}. It needs to {}.", need(wanted)),
    }
}

fn missing_output(wanted: &Step, answers: Option<&AnswerPair>) -> String {
    answers.filter(|_| wanted.kind == SiteKind::Print).and_then(printed).unwrap_or_default()
}

/// The first place at which the output is not the answer.
fn printed(answers: &AnswerPair) -> Option<String> {
    let [wanted, given] = [&answers.expected, &answers.actual].map(|it| it.split_inclusive('\n'));
    let mut pairs = wanted.zip_longest(given).map(|it| it.or("", ""));
    // Spaces at the end of a line seldom count.
    let in_text = pairs.clone().find(|(a, b)| a.trim_end() != b.trim_end());
    let (wanted, given) = in_text.or(pairs.find(|(a, b)| a != b)).filter(|_| !answers.is_value)?;
    let same = wanted.char_indices().zip(given.chars()).take_while(|((_, a), b)| a == b);
    let word_starts = same.filter(|((_, c), _)| *c == ' ').map(|((at, _), _)| at + 1).collect_vec();
    let start = word_starts.iter().rev().nth(CONTEXT_WORDS).copied().unwrap_or(0);
    let is_alike = wanted.trim_end() == given.trim_end();
    let [wanted, given] = [wanted, given].map(|line| match line {
        "" => "nothing more".to_owned(),
        "\n" => "a blank line".to_owned(),
        _ => {
            let rest = if is_alike { &line[start..] } else { line[start..].trim_end_matches('\n') };
            format!("\"{}{}\"", if start > 0 { "..." } else { "" }, value(rest))
        }
    });
    Some(format!(" The output has {given} where {wanted} is wanted."))
}
