//! With `--explain`: what is missing in work that does not build, and what it would then score.

use itertools::Itertools;

use super::candidate::Candidate;
use super::plan::Plan;
use super::score::score;
use crate::analysis::fix::{Sources, patched_files, unified_diff};
use crate::analysis::repair::{Repaired, search};
use crate::model::{Explanation, ExplanationKind, Finding, Fix, Location};
use crate::runner::RunError;
use crate::text;

/// It has the fix, which is for staff.
pub fn explain_repair(
    candidate: &Candidate<'_>,
    plan: &Plan<'_>,
    error: &Finding,
    wrapper: &str,
) -> Option<Explanation> {
    let is_source = |(path, _): &(&str, &[u8])| {
        candidate.options().language_of(path).is_some() || crate::syntax::is_source(path)
    };
    let own = candidate.own_files().filter(is_source);
    let sources: Sources =
        own.map(|(path, saved)| (path.to_owned(), text::decode(saved))).collect();
    let patched = |sources: &Sources| patched_files(candidate.files(), sources);
    // What a student is told rests on the visible cases alone.
    let visible = Plan::new(plan.criteria, plan.cases, |case, _| !case.hidden);
    let chooser = if visible.groups.is_empty() { plan } else { &visible };
    let grade =
        &mut |sources: &Sources| match candidate.with_files(patched(sources)).execute(chooser) {
            Ok(_) if visible.groups.is_empty() => Some(Ok((Default::default(), true))),
            Ok(outcomes) => Some(Ok((
                score(chooser, &outcomes).total(),
                outcomes.values().all(|it| it.passed()),
            ))),
            Err(RunError::BuildFailed(error)) => Some(Err(error)),
            Err(_) => None,
        };
    let Repaired { sources, repairs, .. } = search(&sources, error, grade)?;
    let files = patched(&sources);
    let outcomes = candidate.with_files(files.clone()).execute(plan).ok()?;
    let fix = Fix {
        diff: unified_diff(candidate.files(), &files, wrapper),
        score: score(plan, &outcomes).total(),
    };
    // Only an import adds a line, and it goes at the top.
    let added = |count: usize| {
        repairs[..count].iter().filter(|(_, it)| it.code == "missing-import").count() as u32
    };
    let place = |at: usize| {
        Location::new(repairs[at].0.clone(), repairs[at].1.line.saturating_sub(added(at)).max(1))
    };
    let mut told = repairs
        .iter()
        .enumerate()
        .map(|(at, (_, it))| it.message.replace("{line}", &format!("line {}", place(at).line)));
    let message = told.next()?;
    let others = told.map(|more| format!("{more}. ")).join("");
    let hint = format!(
        "{others}With {} mended, the program builds.",
        if others.is_empty() { "that" } else { "these" }
    );
    Some(Explanation {
        location: Some(place(0)),
        other_locations: (1..repairs.len()).map(place).collect(),
        fix: Some(fix),
        ..Explanation::new(ExplanationKind::Fix, repairs[0].1.code, message, hint)
    })
}
