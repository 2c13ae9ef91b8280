//! The steps of loading that the tables of `CriterionKind`s take part in.

use std::sync::Arc;

use itertools::Itertools;

use super::checked::Spec;
use super::dir::SpecDir;
use super::document::{CriterionTable, Document};
use super::source::SpecSource;
use crate::graders::{CaseGroup, CriterionKind, KeyError, Trials};
use crate::model::AuthorError;
use crate::parallel;
use crate::runner::{Options, Runner, StaffProgramError};

pub fn read(
    document: &mut Document,
    source: &SpecSource,
    dir: &mut SpecDir,
) -> Result<(), AuthorError> {
    for_each_kind(document, source, &mut |kind| kind.read(dir))
}

/// The spec's document with all its tables complete. `None` if they are already.
pub fn complete(spec: &Spec) -> Result<Option<Document>, AuthorError> {
    let mut kinds = spec.document.criteria.iter().filter_map(CriterionTable::kind);
    if !kinds.any(|(_, kind)| kind.is_incomplete()) {
        return Ok(None);
    }
    let jobs = parallel::cores();
    let runner = &spec.runner(Options { jobs, use_cache: true, ..Options::default() });
    let trials = Trials {
        runner,
        assignment: &spec.assignment,
        digest: &spec.digest,
        hints: spec.document.mistakes.iter().map(|it| (&*it.code, &*it.hint)).collect(),
        groups: &|| groups(spec, runner),
    };
    let mut document = spec.document.clone();
    for_each_kind(&mut document, &spec.source, &mut |kind| {
        if kind.is_incomplete() { kind.complete(&trials) } else { Ok(()) }
    })?;
    Ok(Some(document))
}

fn for_each_kind(
    document: &mut Document,
    source: &SpecSource,
    step: &mut dyn FnMut(&mut dyn CriterionKind) -> Result<(), KeyError>,
) -> Result<(), AuthorError> {
    for (number, table) in document.criteria.iter_mut().enumerate() {
        if let Some((kind, table)) = table.kind_mut() {
            step(table).map_err(|(key, error)| {
                source.point(error, &format!("criteria.{number}.{kind}.{key}"))
            })?;
        }
    }
    Ok(())
}

fn groups(spec: &Spec, runner: &Runner) -> Result<Vec<CaseGroup>, StaffProgramError> {
    spec.suites.fault.clone().map_or(Ok(()), Err)?;
    let cases = spec.inputs.source.cases(runner)?;
    let running = || spec.rubric.criteria.iter().filter(|row| row.grader.executor.is_some());
    let graders = running().map(|row| &row.grader).unique_by(|grader| grader.id);
    let group = |grader: &Arc<_>| {
        let own =
            running().filter(|row| Arc::ptr_eq(&row.grader, grader)).flat_map(|row| &row.cases);
        let own = own.sorted_by_key(|at| (cases[**at].hidden, **at)).dedup();
        (Arc::clone(grader), own.map(|at| cases[*at].clone()).collect())
    };
    Ok(graders.map(group).collect())
}
