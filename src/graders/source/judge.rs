//! The judge of a criterion with source rules.

use std::collections::BTreeSet;
use std::path::Path;

use super::SourceTable;
use super::search::{Review, Source, SourceRules};
use crate::graders::{
    Batch, CheckResult, CriterionKind, EntryPoints, Grader, Judge, Judgement, KeyError, SpecFacts,
};
use crate::languages::Project;
use crate::model::{Bytes, Case, CaseKind, Fault, Files, Finding, Note, Points};
use crate::project::clean;
use crate::runner::{RunError, StaffProgramError};
use crate::{syntax, text};
use std::sync::Arc;

/// The name of the check, and the `built_in` field of its cases.
pub const SOURCE: &str = "source";

impl CriterionKind for SourceTable {
    fn cases(&self, criterion: &str) -> Vec<Case> {
        vec![Case { kind: CaseKind::BuiltIn(SOURCE), ..Case::new(criterion, "") }]
    }

    fn grader(&self, spec: &SpecFacts<'_>, _: Option<Points>) -> Result<Grader, KeyError> {
        let names =
            spec.assignment.options.overlay.keys().filter_map(|path| path.rsplit('/').next());
        let judge = SourceJudge {
            rules: SourceRules::new(self)?,
            replaced: names.map(String::from).collect(),
            kit_readmes: spec.kit_readmes.into(),
            entry_points: (spec.entry_points)(),
        };
        Ok(Grader::new(&[SOURCE], Arc::new(judge)))
    }
}

pub struct SourceJudge {
    pub rules: SourceRules,
    /// The names of the instructor's files, whose copies in a submission are never run.
    pub replaced: BTreeSet<String>,
    /// The READMEs that kits come with, which are not the student's work.
    pub kit_readmes: Vec<String>,
    pub entry_points: EntryPoints,
}

impl SourceJudge {
    fn file_names<'a>(&self, files: &'a Files) -> Vec<&'a str> {
        let is_kit_readme = |path: &str, saved: &Bytes| {
            let is_same = |readme: &String| text::decode(saved).trim_end() == readme.trim_end();
            path.ends_with("README.md") && self.kit_readmes.iter().any(is_same)
        };
        let own = files.iter().filter(|(path, saved)| !is_kit_readme(path, saved));
        own.map(|(path, _)| path.as_str()).collect()
    }

    /// The student's code as it is built, so with `a.py.txt` and without a `.venv`. Files
    /// that the program does not use are marked so, since some may be tests.
    fn sources<'a>(
        &self,
        files: &'a Files,
        project: Option<&Project>,
        unused: &BTreeSet<String>,
    ) -> Vec<Source<'a>> {
        let read = |(path, saved): (&'a String, &Bytes)| {
            // The spec may add a language that `syntax` does not know.
            let is_like_entry =
                |p: &Project| Path::new(path).extension() == Path::new(&p.entry).extension();
            let is_code = syntax::is_source(path) || project.is_some_and(is_like_entry);
            let is_replaced = self.replaced.contains(path.rsplit('/').next().unwrap_or(path))
                || project.is_some_and(|project| project.is_instructors(path));
            (is_code && !is_replaced).then(|| Source::new(path, saved, unused.contains(path)))
        };
        files.iter().filter_map(read).collect()
    }
}

impl Judge for SourceJudge {
    fn checks(&self, _: &Case) -> Vec<&'static str> {
        vec![SOURCE]
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        let files = self.file_names(batch.context.files);
        let project = batch.context.project;
        let built = project.map_or_else(|| clean(batch.context.files), |p| p.files().clone());
        let sources = self.sources(&built, project, batch.context.unused);
        let Review { breach, doubt, question, unread } =
            self.rules.review(&files, &sources, &self.entry_points);
        // Another script that lies beside the program is no reason to withhold a grade.
        let is_built = |path: &String| {
            project.is_none_or(|p| Path::new(path).extension() == Path::new(&p.entry).extension())
        };
        if let Some(path) = unread.into_iter().find(is_built) {
            let why = "it is not in a built-in language, or is too large or too broken to parse";
            let fault = Fault(format!("recursion cannot be looked for in {path}: {why}"));
            return Err(RunError::from(fault).into());
        }
        let result = match breach {
            Some(finding) => CheckResult::wrong(SOURCE, finding),
            None => CheckResult::right(SOURCE),
        };
        let as_note = |finding: &Finding| {
            let place = finding.location.iter().map(|at| format!("{at}: "));
            Note::for_review("source-rule-unsure", place.collect::<String>() + &finding.message)
        };
        let judgement = Judgement {
            question: question.as_ref().map(as_note),
            for_staff: doubt.or(question),
            ..Judgement::from_iter([result])
        };
        Ok(vec![judgement; batch.case_runs.len()])
    }
}
