//! Two causes of failed tests that a further build or run shows.

use itertools::Itertools;

use super::candidate::Candidate;
use crate::analysis::JudgedCase;
use crate::languages::{self, BuildOptions, Built};
use crate::model::{
    Explanation, ExplanationKind, Files, Finding, Location, Task, TestStatus, Verdict,
};
use crate::runner::StudentProgram;
use crate::syntax::{Declaration, DeclarationKind, ParsedFile, declarations};
use crate::{project, text};

/// The student's own syntax error, where only hidden tests meet it. What a hidden run says could
/// carry the tests' secrets, so the message is a compiler's.
pub fn hidden_syntax_error(
    candidate: &Candidate<'_>,
    cases: &[JudgedCase<'_>],
) -> Option<Explanation> {
    let failed = cases.iter().filter(|judged| judged.case.test().is_some() && judged.has_failed());
    let (hidden, visible): (Vec<_>, Vec<_>) = failed.partition(|judged| judged.case.hidden);
    let finding_of = |judged: &JudgedCase<'_>| {
        let finding = judged.outcome.failures(judged.checks).next()?.finding.clone()?;
        let path = finding.location.as_ref()?.file.clone();
        (judged.verdict() != Verdict::Wrong && candidate.is_own_file(&path))
            .then_some((path, finding))
    };
    let told = visible.into_iter().filter_map(finding_of).map(|(path, _)| path).collect_vec();
    let untold =
        hidden.into_iter().filter_map(|judged| Some((judged.verdict(), finding_of(judged)?)));
    let mut untold = untold
        .filter(|(_, (path, _))| !told.contains(path))
        .unique_by(|(_, (path, _))| path.clone());
    let error = untold.find_map(|(verdict, (path, finding))| match verdict {
        Verdict::BuildFailed => Some(finding),
        _ => compile_alone(candidate, &path),
    })?;
    let hint = "Every test that uses this file fails until it is mended.";
    let explanation =
        Explanation::new(ExplanationKind::Runtime, "syntax-error", error.message, hint);
    Some(Explanation { location: error.location, ..explanation })
}

fn compile_alone(candidate: &Candidate<'_>, path: &str) -> Option<Finding> {
    let saved = candidate.files().get(path)?;
    // Alone, a right file of a compiled language may lack its headers.
    (path.ends_with(".py") || !ParsedFile::new(path, text::decode(saved)).is_well_formed())
        .then_some(())?;
    let files = Files::from([(path.to_owned(), saved.clone())]);
    let options = BuildOptions { entry: Some(path.to_owned()), ..BuildOptions::default() };
    match candidate.runner.pool().ok()?.build(&project::inspect(&files, &options).ok()?).ok()? {
        Built::Failed(errors) => Some(errors.first).filter(|error| error.location.is_some()),
        Built::Ready(_) => None,
    }
}

/// A failed test that passes when it runs alone, in code that has a variable which outlives a test.
pub fn state_between_tests(
    candidate: &Candidate<'_>,
    failed: &[JudgedCase<'_>],
) -> Option<Explanation> {
    let is_suspect =
        |judged: &&JudgedCase<'_>| matches!(judged.verdict(), Verdict::Wrong | Verdict::Crashed);
    let (judged, test) =
        failed.iter().filter(is_suspect).find_map(|it| Some((it, it.case.test()?)))?;
    let mut projects = candidate.builds().iter().map(|build| &build.program.project);
    let project = projects.find(|project| {
        // Embedded tests never run alone.
        let suite = project.suite.iter().filter(|suite| {
            suite.command.is_none()
                && languages::framework_named(suite.framework).embedded.is_none()
        });
        suite.flat_map(|suite| &suite.ids).flatten().skip(1).contains(&test.id)
    })?;
    let sources = project.own_sources().filter(|path| candidate.is_own_file(path));
    let variables = sources.flat_map(|path| {
        let parsed = ParsedFile::new(path, text::decode(&candidate.files()[path]));
        let lasting = declarations(&parsed).into_iter().filter(|one| can_keep_state(one, &parsed));
        lasting.map(|one| (one.name, Location::new(path.clone(), one.line))).collect_vec()
    });
    let (names, locations): (Vec<String>, Vec<Location>) = variables.unzip();
    let location = locations.into_iter().next()?;

    let mut program = StudentProgram::new(candidate.runner, project.clone()).ok()?;
    let task = Task::TestAlone { id: test.id.clone() };
    let alone =
        program.run_stored(task, &candidate.spec.widest_limits(), judged.case.hidden).ok()?;
    (alone.tests.first()?.status == TestStatus::Passed).then_some(())?;
    let message =
        format!("{} passes on its own, and fails after an earlier test", judged.case.name);
    let names = names.iter().map(String::as_str).collect_vec();
    let hint = format!(
        "A static or global variable keeps its value from one test to the next, and you have {}. Make it anew in the function or the constructor.",
        text::some_of(&names, 3)
    );
    Some(Explanation {
        location: Some(location),
        cases: vec![judged.case.name.clone()],
        ..Explanation::new(ExplanationKind::Runtime, "state-between-tests", message, hint)
    })
}

/// It outlives every object, and is no constant with a plain value.
fn can_keep_state(one: &Declaration, parsed: &ParsedFile) -> bool {
    let words = parsed.words().filter(|(token, _)| one.span.contains(&token.span.start));
    let words = words.map(|(_, word)| word).collect_vec();
    let is_java = parsed.dialect() == Some(crate::syntax::Dialect::Java);
    let is_constant =
        if is_java { words.contains(&"final") } else { one.name == one.name.to_uppercase() };
    one.kind == DeclarationKind::Variable
        && (!is_java || words.contains(&"static"))
        && (!is_constant || words.iter().any(|word| ["(", "[", "{"].contains(word)))
}
