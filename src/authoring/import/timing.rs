//! A package's time limit, which it often leaves to follow from its accepted submissions.

use std::time::Duration;

use super::package::Package;
use crate::model::{AuthorError, Case, Error, Files, Verdict};
use crate::pipeline::{Candidate, Pipeline};
use crate::runner::RunError;
use crate::spec::forms::OneOrMore;
use crate::text;

/// The limit while the accepted submissions are timed.
pub const TRIAL_SECONDS: f64 = 20.0;

/// In seconds.
pub fn stated(package: &Package) -> Result<Option<f64>, AuthorError> {
    let of_domjudge = || {
        let ini = text::decode(package.files.get("domjudge-problem.ini")?);
        let (_, value) = ini
            .lines()
            .filter_map(|line| line.split_once('='))
            .find(|(key, _)| key.trim() == "timelimit")?;
        value.trim().trim_matches(['\'', '"']).parse().ok()
    };
    let of_file = || text::decode(package.files.get(".timelimit")?).trim().parse().ok();
    Ok(package.problem.number("limits.time_limit")?.or_else(of_domjudge).or_else(of_file))
}

/// The accepted examples that pass, each with the time of its slowest case, the fastest first.
pub fn measure(pipeline: &Pipeline<'_>) -> Result<Vec<(Duration, String)>, Error> {
    let (spec, mut times, mut fault) = (pipeline.spec, Vec::new(), None);
    for (table, files) in spec
        .document
        .examples
        .iter()
        .zip(&spec.examples)
        .filter(|(table, _)| table.verdict == Some(OneOrMore::One(Verdict::Passed)))
    {
        match slowest_case(pipeline, files) {
            Ok(time) => times.extend(time.map(|time| (time, table.path.clone()))),
            Err(RunError::Staff(error)) => return Err(error.into()),
            // The others will do, if this one's toolchain is missing.
            Err(RunError::Fault(missing)) => fault = Some(missing),
            Err(RunError::BuildFailed(_)) => {}
        }
    }
    times.sort();
    match fault {
        Some(fault) if times.is_empty() => Err(fault.into()),
        _ => Ok(times),
    }
}

/// The CPU time of a submission's slowest case, if it passes them all.
fn slowest_case(pipeline: &Pipeline<'_>, files: &Files) -> Result<Option<Duration>, RunError> {
    let (spec, cases): (_, Vec<&Case>) = (pipeline.spec, pipeline.cases()?.iter().collect());
    let outcomes = Candidate::new(spec, &pipeline.runner, files).evaluate(&cases, &spec.limits)?;
    let times = outcomes.iter().map(|outcome| outcome.run.cpu_time);
    Ok(times.max().filter(|_| outcomes.iter().all(|outcome| outcome.passed())))
}

/// In seconds, by the package format's own rule.
pub fn derived(package: &Package, slowest: Duration) -> Result<f64, AuthorError> {
    let problem = &package.problem;
    let is_legacy = problem.is_legacy();
    let multiplier = problem
        .number("limits.time_multiplier")?
        .or(problem.number("limits.time_multipliers.ac_to_time_limit")?);
    let step = problem.number("limits.time_resolution")?.filter(|step| *step > 0.0).unwrap_or(1.0);
    let least = slowest.as_secs_f64() * multiplier.unwrap_or(if is_legacy { 5.0 } else { 2.0 });
    Ok((least / step).ceil().max(1.0) * step)
}
