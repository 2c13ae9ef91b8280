//! The starter gets about nothing, and each example gets what the spec says that it should.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::remark::{Remark, Severity};
use crate::model::{Credit, Fault, Files, Points, Report, Verdict};
use crate::pipeline::Pipeline;
use crate::runner::RunError;
use crate::spec::Spec;
use crate::spec::document::ExampleTable;
use crate::submission::Submission;
use crate::text;

/// A starter may earn one part in this many of the points.
const STARTER_SHARE: u64 = 10;

fn grade(pipeline: &Pipeline<'_>, name: &str, files: &Files) -> Result<(Points, Report), RunError> {
    let submission = Submission {
        name: name.to_owned(),
        files: files.clone(),
        wrapper: String::new(),
        notes: Vec::new(),
    };
    let report = pipeline.grade(&submission).staff;
    match (report.score, &report.fault) {
        (Some(score), _) => Ok((score, report)),
        (None, fault) => Err(Fault::could_not(
            format_args!("grade {name}"),
            fault.as_deref().unwrap_or_default(),
        )
        .into()),
    }
}

pub fn starters(spec: &Spec, pipeline: &Pipeline<'_>) -> Result<Vec<Remark>, RunError> {
    let Some(path) = &spec.document.starter else { return Ok(Vec::new()) };
    let remark = |(language, files): (Option<&str>, Files)| {
        let name = language.map_or_else(|| path.clone(), |language| format!("{path}/{language}"));
        let (score, report) = grade(pipeline, &name, &files)?;
        let earned = format!("earns {score} of {}", report.max_score);
        let paying = report
            .criteria
            .iter()
            .filter(|row| row.score > Points::ZERO)
            .map(|row| format!("\"{}\"", row.name));
        Ok(match &report.build_error {
            Some(error) => Remark::new(
                Severity::Note,
                name,
                format!("cannot be run as it is. {}", error.message),
            ),
            None if score <= report.max_score.share(&Credit::ratio(1, STARTER_SHARE)) => {
                Remark::new(Severity::Ok, name, earned)
            }
            None => {
                let advice = match spec.suites.groups.iter().any(|group| !group.skipped.is_empty())
                {
                    true => "run the skipped tests too with `tests.skipped = \"run\"`",
                    false => "hold back points that need no work with `requires`",
                };
                Remark::new(
                    Severity::Problem,
                    name,
                    format!("{earned}, from {}; {advice}", text::list(paying, "and")),
                )
            }
        })
    };
    spec.starters_by_language().into_iter().map(remark).collect()
}

pub fn examples(spec: &Spec, pipeline: &Pipeline<'_>) -> Result<Vec<Remark>, RunError> {
    let remark = |(table, files): (&ExampleTable, &Files)| {
        let (score, report) = grade(pipeline, &table.path, files)?;
        let codes: BTreeSet<&str> =
            report.mistakes.iter().map(|mistake| mistake.code.as_str()).collect();
        let failed = report.cases.iter().filter(|case| case.verdict.is_failure());
        let verdicts: BTreeSet<Verdict> = failed.clone().map(|case| case.verdict).collect();
        let words = verdicts
            .iter()
            .map(Verdict::to_string)
            .chain(codes.iter().map(|code| code.to_string()));
        let result =
            std::iter::once(format!("{score} of {}", report.max_score)).chain(words).join(", ");

        let unmet = unmet(table, score, &codes, &verdicts);
        if unmet.is_empty() {
            return Ok(Remark::new(Severity::Ok, &table.path, result));
        }
        let first =
            report.build_error.as_ref().or_else(|| failed.flat_map(|case| &case.findings).next());
        let why = first.map(|finding| format!(". {}", finding.message)).unwrap_or_default();
        Ok(Remark::new(
            Severity::Problem,
            &table.path,
            format!("gets {result}, but should get {}{why}", text::list(unmet, "and")),
        ))
    };
    spec.document.examples.iter().zip(&spec.examples).map(remark).collect()
}

/// `verdicts` are those of the failed cases. An example of which nothing is said must pass.
fn unmet(
    table: &ExampleTable,
    score: Points,
    codes: &BTreeSet<&str>,
    verdicts: &BTreeSet<Verdict>,
) -> Vec<String> {
    let wanted_verdicts = match table {
        ExampleTable { verdict: Some(verdicts), .. } => verdicts.items(),
        ExampleTable { score: None, mistakes: None, .. } => &[Verdict::Passed],
        _ => &[],
    };
    let is_met = |wanted: &Verdict| {
        if *wanted == Verdict::Passed { verdicts.is_empty() } else { verdicts.contains(wanted) }
    };
    let mut unmet = Vec::new();
    if !wanted_verdicts.is_empty() && !wanted_verdicts.iter().any(is_met) {
        unmet.push(format!("the verdict {}", text::list(wanted_verdicts, "or")));
    }
    unmet.extend(
        table.score.filter(|wanted| *wanted != score).map(|wanted| format!("{wanted} points")),
    );
    if let Some(wanted) = table
        .mistakes
        .as_ref()
        .filter(|wanted| wanted.iter().map(String::as_str).collect::<BTreeSet<_>>() != *codes)
    {
        unmet.push(if wanted.is_empty() {
            "no named mistake".to_owned()
        } else {
            text::list(wanted, "and")
        });
    }
    unmet
}
