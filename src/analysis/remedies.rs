//! Trying the remedy for a warning, to learn which failed cases it really accounts for.

use itertools::Itertools;

use super::fix::{Sources, VersionRunner};
use super::judged::JudgedCase;
use crate::graders::Outcome;
use crate::model::{Explanation, Location};
use crate::syntax::SourceTree;
use crate::syntax::edits::EditKind::{self, *};
use crate::syntax::edits::{Change, Clues, apply, own_edits};

const MAX_EDITS: usize = 3;
/// Two values, of which any program that uses the variable notices the difference.
const STARTING_VALUES: [&str; 2] = [" = 0", " = 3"];

/// `cases` are the runner's. Gives the failed ones that a remedy mends, or that an unset variable decides.
pub fn cases_shown_by_trial(
    warning: &Explanation,
    runner: &VersionRunner<'_>,
    cases: &[JudgedCase<'_>],
) -> Vec<String> {
    let parse = |at: &Location| SourceTree::parse(&at.file, runner.sources.get(&at.file)?);
    let Some((at, tree)) = warning.location.as_ref().and_then(|at| Some((at, parse(at)?))) else {
        return Vec::new();
    };
    let run = |changes: &[Change]| {
        let mut sources: Sources = runner.sources.clone();
        sources.insert(at.file.clone(), apply(&tree.text, changes));
        runner.run_alone(&sources)
    };
    let passes =
        |judged: &JudgedCase<'_>, outcome: &Outcome| !outcome.verdict(judged.checks).is_failure();
    if warning.code == "uninitialized" {
        let is_named = |name: &str| {
            warning.message.split(|c: char| !c.is_alphanumeric() && c != '_').contains(&name)
        };
        let unset = tree
            .variables()
            .filter(|it| it.declarator == it.name && !it.is_parameter && is_named(it.name.text()));
        let ends = unset.map(|variable| variable.name.end()).collect_vec();
        let is_ever_set = tree.nodes().any(|node| node.is_assigned() && is_named(node.text()));
        let [zero, other] = STARTING_VALUES
            .map(|value| run(&ends.iter().map(|at| Change::new(*at..*at, value)).collect_vec()));
        let decides = |(judged, zero, other): &(&JudgedCase<'_>, Outcome, Outcome)| {
            // A sum or a count that happened to start at 0 did the run no harm.
            let was_lucky = is_ever_set && behaviour(zero) == behaviour(judged.outcome);
            let matters = behaviour(zero) != behaviour(other) && !was_lucky;
            judged.has_failed() && (passes(judged, zero) || matters)
        };
        return itertools::izip!(cases, zero, other)
            .filter(decides)
            .map(|(it, ..)| it.case.name.clone())
            .collect();
    }
    let mut edits = own_edits(&tree, &Clues::default());
    edits.retain(|edit| {
        edit.lines.contains(&at.line) && kinds_for(&warning.code).contains(&edit.kind)
    });
    edits.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mended = |changes: &[Change]| {
        let passed =
            cases.iter().zip(run(changes)).filter(|(judged, outcome)| passes(judged, outcome));
        let (mended, kept): (Vec<&JudgedCase<'_>>, Vec<_>) =
            passed.map(|(it, _)| it).partition(|it| it.has_failed());
        let spoils_none = kept.len() == cases.iter().filter(|it| !it.has_failed()).count();
        (spoils_none && !mended.is_empty()).then(|| super::judged::names(mended))
    };
    edits.iter().take(MAX_EDITS).find_map(|edit| mended(&edit.changes)).unwrap_or_default()
}

fn behaviour(outcome: &Outcome) -> impl PartialEq {
    let run = &outcome.run;
    (
        run.stdout.clone(),
        run.replies.clone(),
        run.exit_code,
        run.failure.as_ref().map(|it| it.cause),
    )
}

/// The kinds of edit that follow the warning's hint.
fn kinds_for(code: &str) -> &'static [EditKind] {
    match code {
        "format-argument" => &[InputFormat, OutputFormat],
        "missing-return" => &[Return],
        "array-bounds" => &[Size, Bound, Comparison],
        "condition" | "string-comparison" => &[Comparison, Condition],
        "misleading-body" => &[Nesting, Branch],
        "no-effect" => &[Operator, Comparison],
        "none-assigned" => &[Call],
        _ => &[],
    }
}
