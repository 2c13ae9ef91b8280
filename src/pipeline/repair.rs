//! With `--explain`: what is missing in work that does not build, and what it would then score.

use itertools::Itertools;

use super::candidate::Candidate;
use super::plan::Plan;
use super::score::score;
use crate::analysis::fix::{Sources, patched_files, unified_diff};
use crate::analysis::repair::{Repaired, search};
use crate::model::{Explanation, ExplanationKind, Finding, Fix, Location, Points};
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
    let Repaired { sources, repairs, score: visible_score } = search(&sources, error, grade)?;
    let files = patched(&sources);
    let outcomes = candidate.with_files(files.clone()).execute(plan).ok()?;
    let scores = score(plan, &outcomes);
    let automatic = scores.criteria.iter().filter(|criterion| !criterion.manual);
    let fix = Fix {
        diff: unified_diff(candidate.files(), &files, wrapper),
        score: scores.total(),
        criteria: automatic.map(|criterion| (criterion.name.clone(), criterion.score)).collect(),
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
    let is_shown = visible_score > Points::ZERO || repairs.iter().all(|(_, it)| it.is_common());
    let hint = match (is_shown, others.is_empty()) {
        (true, true) => "With that mended, the program builds.".to_owned(),
        (true, false) => format!("{others}With these mended, the program builds."),
        (false, _) => format!(
            "It builds if you take it this way, which may not be what you meant: {message}. {others}"
        ),
    };
    let (code, message) = match is_shown {
        true => (repairs[0].1.code, message),
        false => ("syntax-error", format!("The compiler cannot read line {}", place(0).line)),
    };
    Some(Explanation {
        location: Some(place(0)),
        other_locations: (1..repairs.len()).map(place).collect(),
        fix: Some(fix),
        ..Explanation::new(ExplanationKind::Fix, code, message, hint.trim_end())
    })
}
