//! Where the run of a program first parts from that of its fixed version.

use itertools::Itertools;

use super::alone::{as_are, false_tests_after};
use super::trace::{Step, Trace};
use super::wording::{
    Moment, action, assigned, code, line, listed, rounds_before, truth, value, with_reads,
};
use crate::analysis::fix::{LineMap, Sources};
use crate::graders::AnswerPair;
use crate::model::{Location, NamedValue};
use crate::syntax::probes::SiteKind;
use crate::text;

/// A step that comes this much later in the fixed run was only put off.
const MAX_INSERTED_STEPS: usize = 4;

/// Each trace is with the sources that it ran. `answers` are the program's own on that case.
pub fn where_they_part(
    (own, sources): (&Trace, &Sources),
    (fixed, fixed_sources): (&Trace, &Sources),
    answers: Option<&AnswerPair>,
) -> Option<Moment> {
    let map = LineMap::new(sources, fixed_sources);
    // A test that was only added shows in what runs after it.
    let mut guards = Vec::new();
    let mut right: Vec<Step> = Vec::new();
    for step in &fixed.steps {
        let (location, is_added) = map.original(&step.location);
        if step.kind == SiteKind::If && (is_added || !has_test(sources, &location)) {
            guards.push((right.len(), step));
        } else {
            let cell = own
                .steps
                .iter()
                .find(|it| it.location.line == location.line)
                .and_then(|it| it.location.cell.clone());
            right.push(Step { location: Location { cell, ..location }, ..step.clone() });
        }
    }
    let steps = &own.steps;
    let at = steps.iter().zip(&right).take_while(|(one, other)| is_same(one, other)).count();
    let guard = guards.iter().rfind(|(before, _)| *before == at).map(|(_, guard)| *guard);
    // The guard may be borrowed code, so only its variables are told.
    let is_variable = |it: &&NamedValue| it.name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let when = guard
        .map(|it| listed(it.reads.iter().filter(is_variable).unique_by(|it| &it.name).take(3)))
        .filter(|it| !it.is_empty());
    let (step, wanted) = (steps.get(at), right.get(at));
    Some(match (step, wanted) {
        (Some(step), Some(wanted)) if is_same_place(step, wanted) => {
            Moment::at(step, differently(own, at, wanted, answers))
        }
        (Some(step), Some(wanted))
            if right[at..].iter().take(MAX_INSERTED_STEPS).any(|it| is_same_place(step, it)) =>
        {
            let now = wanted.targets.first().and_then(|target| {
                let seen =
                    steps[..at].iter().rev().flat_map(|it| it.targets.iter().chain(&it.reads));
                seen.chain(steps[at..].iter().flat_map(|it| &it.reads))
                    .find(|it| it.name == target.name)
            });
            let now = now
                .map(|it| format!(" Nothing does that, and {} is {}.", it.name, value(&it.value)));
            let words = format!(
                "a step is missing before {}: the program needs to {} there.{}",
                line(&step.location),
                need(wanted),
                now.unwrap_or_default()
            );
            Moment::at(step, words)
        }
        (Some(step), _) if !fixed.is_cut || wanted.is_some() => {
            let instead = wanted.map_or("be finished".to_owned(), need);
            let place = line(&step.location);
            let words = match when {
                Some(values) => format!(
                    "a case is not handled before {place}: with {values}, the program needs to {instead}."
                ),
                None => format!(
                    "{place} {}. That line should not run at this point: the program needs to {instead}.",
                    action(step)
                ),
            };
            Moment::at(step, words)
        }
        (None, Some(wanted)) if !own.is_cut => match &own.unfinished {
            Some(step) => {
                let words = format!(
                    "{} fails in {}{}. At this point the program needs to {}.",
                    line(&step.location),
                    code(step),
                    with_reads(step),
                    need(wanted)
                );
                Moment::at(step, words)
            }
            None => {
                let last = steps.last()?;
                let words = format!(
                    "the run gets no further than {}, which {}. The program then still needs to {}.",
                    line(&last.location),
                    action(last),
                    need(wanted)
                );
                Moment::at(last, words)
            }
        },
        _ => return None,
    })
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

fn is_same(one: &Step, other: &Step) -> bool {
    let has_effect = [SiteKind::Print, SiteKind::Other].contains(&one.kind);
    is_same_place(one, other)
        && (&one.result, &one.targets) == (&other.result, &other.targets)
        && (!has_effect || (&one.code, &one.reads) == (&other.code, &other.reads))
}

/// Continues "the program needs to ".
fn need(wanted: &Step) -> String {
    let place = line(&wanted.location);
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
        SiteKind::Set | SiteKind::Other => format!("do something else near {place}"),
    }
}

/// Both runs are at the same statement, and it does something else in each.
fn differently(own: &Trace, at: usize, wanted: &Step, answers: Option<&AnswerPair>) -> String {
    let (steps, step) = (&own.steps, &own.steps[at]);
    let (place, rounds) = (line(&step.location), rounds_before(steps, at));
    let done = format!("{place} {}", action(step));
    let same_code = step.reads.iter().zip(&wanted.reads).filter(|_| step.code == wanted.code);
    let unset = same_code.take_while(|(a, b)| a.name == b.name).find(|(a, b)| a.value != b.value);
    if let Some((_, right)) = unset {
        return format!("{done}. By then {} needs to be {}.", right.name, value(&right.value));
    }
    match step.kind {
        _ if step.is_loop() && step.is_true() != wanted.is_true() => match step.is_true() {
            true => {
                format!("{done}, so the loop begins round {}. It needs to stop here.", rounds + 1)
            }
            false => format!(
                "{done}, so the loop stops after {}. It needs to go on.",
                text::count(rounds, "round")
            ),
        },
        SiteKind::If | SiteKind::Loop => {
            let others = false_tests_after(steps, at)
                .filter(|_| !step.is_true() && own.unfinished.is_none());
            let others = others.map(|lines| format!("{}, so no branch runs", as_are(&lines)));
            format!("{done}{}. It needs to be {} here.", others.unwrap_or_default(), truth(wanted))
        }
        SiteKind::Each if !wanted.targets.is_empty() => {
            format!("{done} in round {}. That round needs {}.", rounds + 1, listed(&wanted.targets))
        }
        SiteKind::Print => format!("{done}.{}", answers.and_then(printed).unwrap_or_default()),
        SiteKind::Other => format!("{done}, and that is the first step that goes wrong."),
        _ => format!("{done}. It needs to {}.", need(wanted)),
    }
}

/// The first line of the output that is not the answer's.
fn printed(answers: &AnswerPair) -> Option<String> {
    let [wanted, given] = [&answers.expected, &answers.actual].map(|it| it.split_inclusive('\n'));
    let pair = wanted
        .zip_longest(given)
        .map(|it| it.or("", ""))
        .find(|(a, b)| a != b)
        .filter(|_| !answers.is_value)?;
    let is_alike = pair.0.trim_end() == pair.1.trim_end();
    let [wanted, given] =
        [pair.0, pair.1].map(|it| value(if is_alike { it } else { it.trim_end_matches('\n') }));
    Some(format!(" The output has \"{given}\" where \"{wanted}\" is wanted."))
}
