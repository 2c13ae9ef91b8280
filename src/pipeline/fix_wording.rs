//! A fix as an explanation, and what else is told on its card.

use itertools::Itertools;

use crate::analysis::fix::{FoundFix, Made, Sources, Step, Verified, located, what_is_wrong};
use crate::analysis::{agrees_with_edit, explain_warnings};
use crate::model::{Explanation, ExplanationKind, Location};
use crate::spec::document::Reveal;
use crate::text;

const MAX_NAMED_LINES: usize = 5;

/// Such as "Look at the comparison on line 4: one change there passes 7 more cases".
pub fn explanation(fix: &FoundFix, submitted: &Sources) -> Explanation {
    let FoundFix { steps, verified, sources, is_in_doubt } = fix;
    // A statement that is moved is named by where it stands.
    let lines_of = |step: &'_ Step| {
        step.locations
            .iter()
            .take(if step.kind.is_move() { 1 } else { usize::MAX })
            .cloned()
            .collect_vec()
    };
    let place = |subject: &str| {
        let own = steps.iter().filter(|step| step.kind.wording().subject == subject);
        let own = own
            .flat_map(lines_of)
            .unique_by(Location::to_string)
            .take(MAX_NAMED_LINES)
            .collect_vec();
        let line = |at: &Location| {
            located(submitted, &at.file, at.line).line_in_words().replacen("line ", "", 1)
        };
        let noun = if own.len() > 1 { "lines" } else { "line" };
        let file = own.first().filter(|_| sources.len() > 1).map(|at| format!(" of {}", at.file));
        format!(
            "{subject} {noun} {}{}",
            text::list(own.iter().map(line), "and"),
            file.unwrap_or_default()
        )
    };
    let places = steps.iter().map(|step| step.kind.wording().subject).unique().map(place);
    let count = |step: &Step| if step.kind.is_move() { 1 } else { step.locations.len() };
    let changes = match steps.iter().map(count).sum() {
        1usize => "one change there passes".to_owned(),
        count => format!("{count} changes there pass"),
    };
    let message = format!(
        "Look at {}: {changes} {}",
        text::list(places, "and"),
        text::count(verified.gained.len(), "more case")
    );
    let made = Made {
        has_moves: steps.iter().any(|step| step.kind.is_move()),
        has_answers_text: steps.iter().all(|step| !step.is_borrowed),
        is_common: fix.is_common(),
        is_rewrite: fix.is_rewrite(submitted),
    };
    let doubt = is_in_doubt.then_some("Other inputs may still go wrong after that.".to_owned());
    let advice = match what_is_wrong(submitted, sources, made) {
        advice if made.is_rewrite && advice.is_empty() => "One way to pass is to write these lines anew. The slip may also lie in what comes before them.".to_owned(),
        advice => advice,
    };
    let hint = [advice].into_iter().chain(doubt).join(" ");
    let mut locations = steps.iter().flat_map(lines_of).unique_by(Location::to_string);
    let code = steps.first().map_or("", |step| step.kind.wording().code);
    Explanation {
        location: locations.next(),
        other_locations: locations.collect(),
        cases: verified.gained.clone(),
        ..Explanation::new(ExplanationKind::Fix, code, message, hint.trim())
    }
}

/// Takes out the explanations whose cases the fix mends. The plainest that has its cause joins `own`.
pub fn absorb(own: &mut Explanation, fix: &FoundFix, explanations: &mut Vec<Explanation>) {
    let Verified { gained, warnings, .. } = &fix.verified;
    let standing = explain_warnings(warnings, gained, |_| true);
    let is_at_fix =
        |other: &Explanation| own.locations().any(|at| Some(at) == other.location.as_ref());
    let is_mended = |other: &Explanation| match other.cases.is_empty() {
        true => is_at_fix(other) && !standing.iter().any(|it| it.message == other.message),
        false => {
            other.cases.iter().all(|case| gained.contains(case))
                || other.kind == ExplanationKind::Symptom && is_at_fix(other)
        }
    };
    let is_cause = |other: &Explanation| match other.kind {
        ExplanationKind::Symptom => {
            fix.steps.iter().any(|step| agrees_with_edit(&other.code, step.kind))
        }
        // A warning that the fix leaves standing did not cause the failures that it ends.
        _ => !standing.iter().any(|warning| warning.message == other.message),
    };
    let mended = explanations.extract_if(.., |other| is_mended(other)).collect_vec();
    let plainest = mended.into_iter().filter(is_cause).min_by_key(|other| !is_at_fix(other));
    if let Some(other) = plainest {
        let has_advice = is_at_fix(&other) || other.kind == ExplanationKind::Symptom;
        own.message = format!("{}. {}", other.message, own.message);
        if has_advice && own.hint.is_empty() {
            own.hint = other.hint;
        }
        own.evidence = other.evidence;
    }
}

/// For work that has no fix. `example` is the case that the edits were tried on.
pub fn origin(at: Location, example: &str) -> Explanation {
    let message = format!(
        "Start with the code round {}: on {example}, changes there alter what is wrong, and nothing before it",
        at.line_in_words()
    );
    Explanation {
        location: Some(at),
        ..Explanation::new(ExplanationKind::Runtime, "origin", message, "")
    }
}

/// What a student is told of an explanation that has a diff.
pub fn revealed(explanation: Explanation, reveal: Reveal) -> Option<Explanation> {
    match reveal {
        Reveal::Nothing => Some(explanation).filter(|it| it.fix.is_none()),
        Reveal::Line => Some(Explanation { fix: None, ..explanation }),
        Reveal::Fix => Some(explanation),
    }
}
