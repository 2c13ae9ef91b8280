//! The explanations that are always sought: symptoms, warnings and crashes.

use std::collections::HashSet;

use itertools::Itertools;

use super::candidate::Candidate;
use super::test_causes::state_between_tests;
use crate::analysis::{self, JudgedCase};
use crate::model::{Explanation, ExplanationKind, Verdict, Warning};
use crate::text;

/// Code with none of these has no array or pointer, and so little for the sanitizers to find.
const SIGNS_OF_MEMORY_USE: [&str; 6] = ["[", "alloc", "new ", "->", "vector", "char *"];

/// A failure that a named mistake explains is not explained again.
pub fn observe(
    candidate: &Candidate<'_>,
    cases: &[JudgedCase<'_>],
    is_named: impl Fn(&JudgedCase<'_>) -> bool,
) -> Vec<Explanation> {
    let failed =
        cases.iter().filter(|c| c.has_failed() && !is_named(c) && c.grader.executor.is_some());
    let failed = failed.copied().collect_vec();
    let is_own = |warning: &Warning| candidate.is_own_file(&warning.location.file);
    if failed.is_empty() {
        let mut warnings = analysis::explain_warnings(candidate.warnings(), &[], is_own);
        for warning in warnings.iter_mut().filter(|it| it.code == "uninitialized") {
            warning.cases = tried(candidate, warning, cases);
        }
        return warnings;
    }
    let sources = candidate.own_sources();
    let graders = cases.iter().map(|judged| judged.grader).unique_by(|grader| grader.id);
    let symptoms = graders.flat_map(|grader| {
        let own = cases.iter().filter(|judged| judged.grader.id == grader.id);
        analysis::find_symptoms(&own.copied().collect_vec(), &sources)
    });
    let (mut symptoms, settled): (Vec<_>, Vec<_>) =
        symptoms.map(|one| (one.explanation, one.settled)).unzip();
    let unnamed: HashSet<&String> = failed.iter().map(|judged| &judged.case.name).collect();
    symptoms.retain(|symptom| symptom.cases.iter().any(|name| unnamed.contains(name)));
    let settled: HashSet<String> = settled.into_iter().flatten().collect();
    let open =
        failed.iter().filter(|judged| !settled.contains(&judged.case.name)).copied().collect_vec();
    let open_names = open.iter().map(|judged| judged.case.name.clone()).collect_vec();

    let mut warnings = analysis::explain_warnings(candidate.warnings(), &open_names, is_own);
    // A pitfall such as `return items.sort()` may be why nothing is returned.
    let unreturned =
        symptoms.iter().filter(|it| it.code == "returns-nothing").flat_map(|it| &it.cases);
    let unexplained = open_names.iter().chain(unreturned).cloned().collect_vec();
    warnings.extend(
        sources
            .iter()
            .flat_map(|(path, text)| analysis::explain_pitfalls(path, text, &unexplained)),
    );
    let uses_memory =
        sources.iter().any(|(_, text)| SIGNS_OF_MEMORY_USE.iter().any(|s| text.contains(s)));
    let suspect = open.iter().filter(|judged| uses_memory || judged.failure().is_some());
    let (hidden, visible): (Vec<_>, Vec<_>) = suspect.partition(|judged| judged.case.hidden);
    let mut crashes: Vec<Explanation> = Vec::new();
    for (project, group) in
        candidate.context().project.into_iter().cartesian_product([visible, hidden])
    {
        for found in analysis::explain_memory_errors(
            candidate.runner,
            project,
            &group,
            &candidate.spec.limits,
        ) {
            match crashes
                .iter_mut()
                .find(|known| (&known.code, &known.location) == (&found.code, &found.location))
            {
                Some(known) => known.cases.extend(found.cases),
                None => crashes.push(found),
            }
        }
    }
    let is_untold =
        |judged: &&JudgedCase<'_>| !crashes.iter().any(|e| e.cases.contains(&judged.case.name));
    let untold = failed.iter().filter(is_untold).copied().collect_vec();
    crashes.extend(analysis::explain_crashes(&untold));
    for warning in &mut warnings {
        // These are only the results of what it names, and so show it at work.
        let effects = crashes.extract_if(.., |crash| is_cause_of(warning, crash));
        let effects =
            effects.chain(symptoms.extract_if(.., |symptom| is_cause_of(warning, symptom)));
        warning.cases = effects.flat_map(|effect| effect.cases).collect();
        if warning.cases.is_empty() {
            warning.cases = tried(candidate, warning, cases);
        }
    }
    let visible = failed.iter().filter(|judged| !judged.case.hidden).copied().collect_vec();
    [Vec::from_iter(state_between_tests(candidate, &visible)), crashes, warnings, symptoms].concat()
}

/// The failed cases of one grader that trying the warning's remedy puts down to it.
fn tried(
    candidate: &Candidate<'_>,
    warning: &Explanation,
    cases: &[JudgedCase<'_>],
) -> Vec<String> {
    // Each that runs out of time would do so again.
    let is_quick = |it: &&JudgedCase<'_>| {
        it.grader.executor.is_some()
            && ![Verdict::Timeout, Verdict::BuildFailed].contains(&it.verdict())
    };
    let of_group = |hidden: bool| {
        let own = cases.iter().filter(is_quick).filter(|it| it.case.hidden == hidden);
        let grader = own.clone().find(|it| it.has_failed())?.grader;
        let own = own.filter(|it| it.grader.id == grader.id).copied().collect_vec();
        let runner = candidate.version_runner(grader, own.iter().map(|it| it.case).collect())?;
        Some(analysis::cases_shown_by_trial(warning, &runner, &own))
    };
    [false, true].into_iter().filter_map(of_group).concat()
}

/// All that is told of work that is the starter.
pub fn untouched_starter(cases: &[JudgedCase<'_>]) -> Option<Explanation> {
    let hint = "Check that you saved your work, and that this is the file that you edited.";
    let message = "This is the starter, with nothing changed";
    let failed = cases.iter().filter(|it| it.has_failed() && it.grader.executor.is_some());
    let cases = failed.map(|judged| judged.case.name.clone()).collect();
    let told = Explanation::new(ExplanationKind::Symptom, "untouched-starter", message, hint);
    Some(Explanation { cases, ..told }).filter(|it| !it.cases.is_empty())
}

/// Whether every source file that is built is the starter's, apart from blank lines and spaces at line ends.
pub fn is_untouched_starter(candidate: &Candidate<'_>) -> bool {
    fn lines(code: &str) -> impl Iterator<Item = &str> {
        code.lines().map(str::trim_end).filter(|line| !line.is_empty())
    }
    let is_given = |(_, code): &(&str, String)| {
        let mut given = candidate.spec.starter.values().map(|saved| text::decode(saved));
        given.any(|given| lines(&given).eq(lines(code)))
    };
    let sources =
        if candidate.spec.starter.is_empty() { Vec::new() } else { candidate.own_sources() };
    !sources.is_empty()
        && sources.iter().all(is_given)
        && candidate
            .builds()
            .iter()
            .all(|it| it.program.project.own_sources().count() <= sources.len())
}

fn is_cause_of(warning: &Explanation, effect: &Explanation) -> bool {
    match (warning.code.as_str(), effect.code.as_str()) {
        ("several-scanners", "end-of-input")
        | ("none-assigned", "null-value" | "returns-nothing")
        | ("uninitialized", "not-a-number")
        | ("changed-while-iterating", "index-out-of-range")
        | ("format-argument", "bad-pointer" | "bad-memory-access") => true,
        _ if effect.kind == ExplanationKind::Runtime && effect.location == warning.location => true,
        (warning, effect) => warning == effect,
    }
}
