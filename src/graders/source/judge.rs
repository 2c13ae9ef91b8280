//! The judge of a criterion with source rules.

use std::collections::BTreeSet;

use super::search::SourceRules;
use crate::graders::{Batch, Judge, Judgement, Mark};
use crate::languages::Project;
use crate::model::{Bytes, Case, Files};
use crate::runner::StaffProgramError;
use crate::text;

/// The name of the check, and the `built_in` field of its cases.
pub const SOURCE: &str = "source";

/// The one case of a criterion with source rules, which has the criterion's name.
pub fn case(criterion: &str) -> Case {
    Case { built_in: Some(SOURCE), ..Case::new(criterion, "") }
}

pub struct SourceJudge {
    pub rules: SourceRules,
    /// The names of the instructor's files, whose copies in a submission are never run.
    pub replaced: BTreeSet<String>,
    /// The README that a kit comes with, which is not the student's work.
    pub kit_readme: String,
}

impl SourceJudge {
    /// An unused draft must neither break a rule nor satisfy one, though its name still counts.
    fn student_files(&self, files: &Files, project: Option<&Project>) -> Files {
        let drafts = project.map(Project::unused_drafts).unwrap_or_default();
        let is_kit_readme = |path: &str, saved: &Bytes| {
            path.ends_with("README.md")
                && text::decode(saved).trim_end() == self.kit_readme.trim_end()
        };
        let own = files.iter().filter(|(path, saved)| !is_kit_readme(path, saved));
        let contents = |path, saved: &Bytes| {
            if drafts.contains(&path) { Bytes::default() } else { saved.clone() }
        };
        own.map(|(path, saved)| (path.clone(), contents(path, saved))).collect()
    }
}

impl Judge for SourceJudge {
    fn checks(&self, _: &Case) -> Vec<&'static str> {
        vec![SOURCE]
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        let files = self.student_files(batch.context.files, batch.context.project);
        let mark = match self.rules.breach(&files, &self.replaced) {
            Some(finding) => Mark::wrong(SOURCE, finding),
            None => Mark::right(SOURCE),
        };
        Ok(vec![Judgement::from_iter([mark]); batch.attempts.len()])
    }
}
