//! Steps in plain words.

use itertools::Itertools;

use super::trace::{Step, Trace};
use crate::analysis::JudgedCase;
use crate::model::{Location, NamedValue, TraceStep};
use crate::syntax::probes::SiteKind;
use crate::text;

const MAX_VALUES: usize = 5;
const MAX_CODE_CHARACTERS: usize = 60;
const MAX_INPUT_CHARACTERS: usize = 90;
const MAX_INPUT_LINES: usize = 4;
const MAX_VALUE_CHARACTERS: usize = 50;
const MAX_SHOWN_STEPS: usize = 200;

/// What happens at one place of a run.
pub struct Moment {
    pub location: Location,
    /// Sentences, of which the first continues "On `1 2`, ".
    pub words: String,
    pub values: Vec<NamedValue>,
}

impl Moment {
    pub fn at(step: &Step, words: String) -> Moment {
        let values = step.targets.iter().chain(shown(&step.reads)).unique_by(|it| &it.name);
        Moment { location: step.location.clone(), words, values: values.cloned().collect() }
    }
}

/// Its call or its input where that is short, and otherwise its name.
pub fn case_in_words(judged: &JudgedCase<'_>) -> String {
    let typed = || judged.input().split_whitespace().join(" ");
    let own = judged.case.call().map_or_else(typed, |call| call.expression.clone());
    let is_short = !own.is_empty() && own.chars().count() <= MAX_INPUT_CHARACTERS;
    let is_grid = judged.case.call().is_none() && judged.input().lines().count() > MAX_INPUT_LINES;
    if is_short && !is_grid && judged.case.test().is_none() {
        format!("`{own}`")
    } else {
        judged.case.name.clone()
    }
}

pub fn line(step: &Step) -> String {
    step.location.line_in_words()
}

pub fn code(step: &Step) -> String {
    format!("`{}`", text::excerpt(&step.code, MAX_CODE_CHARACTERS))
}

pub fn value(text: &str) -> String {
    text::excerpt(text, MAX_VALUE_CHARACTERS)
}

fn shown(reads: &[NamedValue]) -> impl Iterator<Item = &NamedValue> {
    let is_telling = |it: &&NamedValue| {
        it.name != it.value && it.name.chars().count() <= MAX_CODE_CHARACTERS / 2
    };
    reads.iter().filter(is_telling).unique_by(|it| &it.name).take(MAX_VALUES)
}

pub fn listed<'v>(values: impl IntoIterator<Item = &'v NamedValue>) -> String {
    text::list(values.into_iter().map(|it| format!("{} = {}", it.name, value(&it.value))), "and")
}

/// Such as " with a = 1 and b = 2", or nothing.
pub fn with_reads(step: &Step) -> String {
    let is_new =
        |it: &&NamedValue| !step.code.ends_with(&it.name) || it.name.chars().all(|c| c != '(');
    match listed(shown(&step.reads).filter(is_new)) {
        values if values.is_empty() => values,
        values => format!(" with {values}"),
    }
}

pub fn truth(step: &Step) -> &'static str {
    if step.is_true() { "true" } else { "false" }
}

/// Such as "x to 3 and y to 4".
pub fn assigned(step: &Step) -> String {
    let targets = step.targets.iter().unique_by(|it| &it.name);
    text::list(targets.map(|it| format!("{} to {}", it.name, value(&it.value))), "and")
}

/// Continues "line 4 ".
pub fn action(step: &Step) -> String {
    let reads = with_reads(step);
    match step.kind {
        SiteKind::If | SiteKind::Loop => {
            format!("tests {}{reads}, which is {}", code(step), truth(step))
        }
        SiteKind::Each if !step.is_true() => format!("has no more items in {}", code(step)),
        SiteKind::Each if step.targets.is_empty() => {
            format!("takes the next item of {}", code(step))
        }
        SiteKind::Each => format!("takes {} from {}", listed(&step.targets), code(step)),
        SiteKind::Set if !step.targets.is_empty() => {
            format!("runs {}{reads}, which sets {}", code(step), assigned(step))
        }
        SiteKind::Return if step.code == "return" => "returns nothing".to_owned(),
        SiteKind::Return if reads.is_empty() && !step.result.is_empty() => {
            format!("returns {}", value(&step.result))
        }
        SiteKind::Return if !step.result.is_empty() => {
            format!("runs {}{reads}, which returns {}", code(step), value(&step.result))
        }
        _ => format!("runs {}{reads}", code(step)),
    }
}

/// Those rounds, unless a recursion has mixed them with the rounds of other calls.
pub fn own_rounds_before(steps: &[Step], at: usize) -> Option<usize> {
    let own = steps[..=at].iter().rev().filter(|step| step.site == steps[at].site);
    let (rounds, values) = (rounds_before(steps, at), |step: &Step| listed(&step.reads));
    (steps[at].reads.is_empty() || own.take(rounds + 1).map(values).all_unique()).then_some(rounds)
}

/// How many rounds the loop of the step at `at` has begun before it, since it was last entered.
pub fn rounds_before(steps: &[Step], at: usize) -> usize {
    let own = steps[..at].iter().rev().filter(|step| step.site == steps[at].site);
    own.take_while(|step| step.is_true()).count()
}

pub fn steps_in_words(trace: &Trace) -> Vec<TraceStep> {
    let told = |step: &Step, action: String| {
        let mut letters = action.chars();
        let message =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let (location, values) = (step.location.clone(), step.targets.clone());
        TraceStep { location, message, values, cell: step.cell() }
    };
    let last = trace.unfinished.iter().filter(|_| !trace.is_cut);
    let last = last.map(|step| told(step, format!("stops in {}{}", code(step), with_reads(step))));
    trace
        .steps
        .iter()
        .map(|step| told(step, action(step)))
        .chain(last)
        .take(MAX_SHOWN_STEPS)
        .collect()
}
