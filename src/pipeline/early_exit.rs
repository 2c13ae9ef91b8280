//! Finding the commands that passed only because the work ended a test program of staff's.

use itertools::Itertools;

use super::plan::Plan;
use super::trial::Trial;
use crate::model::{Case, Note};
use crate::syntax::{self, SourceTree, with_failing_exits};
use crate::text;

const MAX_NAMED_CASES: usize = 3;

/// Those cases are run again with another exit code in the student's calls. A test may also expect
/// the program to end there, so only staff can tell.
pub fn note(trial: &Trial<'_>) -> Option<Note> {
    let Trial { candidate, plan, .. } = trial;
    let rests_on_code = |case: &Case| {
        let is_bare = case.expected.exit_code == 0 && case.expected.texts().next().is_none();
        case.command().is_some() && is_bare && trial.standing().passed.contains(&case.name)
    };
    let has_test_program = candidate.options().overlay.keys().any(|path| syntax::is_source(path));
    (has_test_program && plan.cases.iter().any(rests_on_code)).then_some(())?;
    let sources = candidate.own_files().filter(|(path, _)| syntax::is_source(path));
    let edited = sources.filter_map(|(path, saved)| {
        Some((path, with_failing_exits(&SourceTree::parse(path, &text::decode(saved))?)?))
    });
    let edited = edited.collect_vec();
    let (path, (_, line)) = edited.first()?;
    let mut files = candidate.files().clone();
    files.extend(edited.iter().map(|(path, (code, _))| ((*path).to_owned(), code.as_str().into())));
    let again = Plan::new(plan.criteria, plan.cases, |case, _| rests_on_code(case));
    let outcomes = candidate.with_files(files).execute(&again).ok()?;
    let ended = outcomes.iter().filter(|(_, outcome)| !outcome.passed());
    let (hidden, visible): (Vec<&Case>, _) =
        ended.map(|(index, _)| &plan.cases[*index]).partition(|case| case.hidden);
    let names = visible
        .iter()
        .map(|case| case.name.as_str())
        .chain(hidden.first().map(|_| "a hidden case"));
    let names = Some(names.collect_vec()).filter(|names| !names.is_empty())?;
    let message = format!(
        "The work ends the program with exit code 0, as at {path}:{line}, and passes {} only by that. Later tests may not have run, so staff should look at it.",
        text::some_of(&names, MAX_NAMED_CASES)
    );
    Some(Note::for_review("early-exit", message).about(*path))
}
