//! A suite gives the verdicts of its plain framework, and what it leaves out is said.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::remark::{Remark, Severity};
use crate::graders::{KnownMistake, Solution};
use crate::languages::{self, BuildOptions, Built, Suite};
use crate::model::{Case, Files, Run, Task, TestStatus, Verdict};
use crate::pipeline::Pipeline;
use crate::runner::RunError;
use crate::spec::Spec;
use crate::spec::suites::SuiteGroup;
use crate::submission::Submission;
use crate::{project, text};

pub fn check(spec: &Spec, pipeline: &Pipeline<'_>) -> Result<Vec<Remark>, RunError> {
    let mut remarks = Vec::new();
    for group in spec.suites.groups.iter().filter(|_| spec.suites.fault.is_none()) {
        remarks.extend(of_listing(group));
        for (number, (name, files)) in solutions(spec).into_iter().enumerate() {
            let Some(plain) = run_plain(pipeline, group, &files)? else { continue };
            let warnings = text::output(&plain.stderr);
            for warning in warnings.lines().unique().filter(|_| number == 0) {
                let message = format!(
                    "{warning}, so it has no effect; name its plugin in `[dependencies] pip`"
                );
                remarks.push(Remark::new(Severity::Note, group.whole.framework, message));
            }
            remarks.extend(compare(pipeline, group, (name, files), &plain));
        }
    }
    Ok(remarks)
}

fn of_listing(group: &SuiteGroup) -> Vec<Remark> {
    let note = |subject, message: &str, cases: Vec<String>| {
        (!cases.is_empty())
            .then(|| Remark { cases, ..Remark::new(Severity::Note, subject, message) })
    };
    let skipped = format!(
        "{} of {} are skipped on the reference and left out; `tests.skipped = \"run\"` runs those that are marked so:",
        group.skipped.len(),
        text::count(group.skipped.len() + group.tests.len(), "test")
    );
    let names_other_path = |(path, saved): (&String, &crate::model::Bytes)| {
        let code = text::decode(saved)
            .replace("/autograder/submission/", "")
            .replace("/autograder/source", "");
        let mut rests = code.split("/autograder").skip(1);
        rests
            .any(|rest| !rest.starts_with("/submission") || rest.starts_with("/submission_"))
            .then(|| path.clone())
    };
    let sources = group.whole.files.iter().filter(|(path, _)| crate::syntax::is_source(path));
    let notes = [
        note("skipped", &skipped, group.skipped.clone()),
        note(
            "hidden",
            "these are hidden too, since their source cannot be parted from a hidden test's:",
            group.inseparable.clone(),
        ),
        note(
            "support",
            "no test uses these, so kits lack them; put what students need in `starter`:",
            group.spare.iter().cloned().collect(),
        ),
        note(
            "paths",
            "of Gradescope's paths only /autograder/submission and /autograder/source are there, and another is named in",
            sources.filter_map(names_other_path).collect(),
        ),
    ];
    notes.into_iter().flatten().collect()
}

/// The reference first, then the starters, the wrong solutions and the examples.
fn solutions(spec: &Spec) -> Vec<(String, Files)> {
    let grader = &spec.rubric.grader;
    let wrong = grader.known_mistakes.iter().map(|KnownMistake { solution, .. }| solution);
    let program = |solution: &Solution| match solution {
        Solution::Program(program) => {
            Some((program.source.path.clone(), program.source.files.clone()))
        }
        Solution::Simulation(_) => None,
    };
    let starters = spec.document.starter.iter().cartesian_product(spec.starters());
    let examples =
        spec.document.examples.iter().map(|table| table.path.clone()).zip(spec.examples.clone());
    (grader.reference.iter().filter_map(program))
        .chain(starters.map(|(path, files)| (path.clone(), files)))
        .chain(wrong.filter_map(program))
        .chain(examples)
        .collect()
}

/// `None` if the framework has no plain form. Work that it cannot build has no verdicts.
fn run_plain(
    pipeline: &Pipeline<'_>,
    group: &SuiteGroup,
    files: &Files,
) -> Result<Option<Run>, RunError> {
    let Some(plain) = languages::framework_named(group.whole.framework).plain else {
        return Ok(None);
    };
    let ids = Some(group.tests.iter().map(|test| test.id.clone()).collect());
    let suite =
        Suite { framework: plain.name, ids, private: Default::default(), ..(*group.whole).clone() };
    let options = BuildOptions {
        suite: Some(Arc::new(suite)),
        languages: Vec::new(),
        ..pipeline.spec.build.clone()
    };
    let Ok(project) = project::inspect(files, &options) else { return Ok(Some(Run::default())) };
    Ok(Some(match pipeline.runner.pool()?.build(&project)? {
        Built::Ready(program) => {
            program.run(&[Task::AllTests], &pipeline.spec.widest_limits()).remove(0)?
        }
        Built::Failed(_) => Run::default(),
    }))
}

fn compare(
    pipeline: &Pipeline<'_>,
    group: &SuiteGroup,
    (name, files): (String, Files),
    plain: &Run,
) -> Vec<Remark> {
    let mut theirs: HashMap<&String, &TestStatus> = HashMap::new();
    for result in &plain.tests {
        // A test may pass, and then fail in its tear-down.
        let known = theirs.entry(&result.test.id).or_insert(&result.status);
        if result.status != TestStatus::Passed {
            *known = &result.status;
        }
    }
    let submission =
        Submission { name: name.clone(), files, wrapper: String::new(), notes: Vec::new() };
    let report = pipeline.grade(&submission).staff;
    let verdicts: HashMap<&String, Verdict> =
        report.cases.iter().map(|case| (&case.name, case.verdict)).collect();
    let pair = |case: &Case| {
        let test = case.test().filter(|test| group.tests.contains(test))?;
        Some((
            case.name.clone(),
            *verdicts.get(&case.name)?,
            *theirs.get(&test.id)? == &TestStatus::Passed,
        ))
    };
    let pairs = pipeline.spec.cases.iter().filter_map(pair).collect_vec();
    let framework = group.whole.framework;
    let remark = |severity, message: String, applies: &dyn Fn(&String, Verdict, bool) -> bool| {
        let own = pairs.iter().filter(|(case, ours, passes)| applies(case, *ours, *passes));
        let cases = own.map(|(case, ..)| case.clone()).collect_vec();
        (!cases.is_empty()).then(|| Remark { cases, ..Remark::new(severity, &name, message) })
    };
    let is_stricter = |case: &String, ours: Verdict| {
        let mut codes =
            report.cases.iter().filter(|one| one.name == *case).map(|one| one.beyond_framework);
        !matches!(ours, Verdict::Wrong | Verdict::Crashed | Verdict::BuildFailed)
            || codes.any(|it| it)
    };
    let differences = [
        remark(
            Severity::Problem,
            format!("passes tests that plain {framework} fails, as when one test affects another:"),
            &|_, ours, passes| !passes && ours == Verdict::Passed,
        ),
        remark(
            Severity::Problem,
            format!("fails tests that plain {framework} passes:"),
            &|case, ours, passes| passes && ours.is_failure() && !is_stricter(case, ours),
        ),
        remark(
            Severity::Note,
            format!(
                "loses points by a limit, a score or a rule of whymark's in tests that plain {framework} passes:"
            ),
            &|case, ours, passes| passes && ours.is_failure() && is_stricter(case, ours),
        ),
    ];
    let mut remarks = differences.into_iter().flatten().collect_vec();
    if remarks.is_empty() {
        remarks.push(match pairs.len() {
            0 => Remark::new(
                Severity::Note,
                name,
                format!("plain {framework} gives no verdict on it"),
            ),
            count => Remark::new(
                Severity::Ok,
                name,
                format!("the verdicts of plain {framework}, on {}", text::count(count, "test")),
            ),
        });
    }
    remarks
}
