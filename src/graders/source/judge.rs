//! The judge of a criterion with source rules.

use std::collections::BTreeSet;
use std::path::Path;

use super::search::{Source, SourceRules};
use crate::graders::{Batch, Judge, Judgement, Mark};
use crate::languages::Project;
use crate::model::{Bytes, Case, Files};
use crate::runner::StaffProgramError;
use crate::{syntax, text};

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
    fn file_names<'a>(&self, files: &'a Files) -> Vec<&'a str> {
        let is_kit_readme = |path: &str, saved: &Bytes| {
            path.ends_with("README.md")
                && text::decode(saved).trim_end() == self.kit_readme.trim_end()
        };
        let own = files.iter().filter(|(path, saved)| !is_kit_readme(path, saved));
        own.map(|(path, _)| path.as_str()).collect()
    }

    /// The student's code as it is built, so with `a.py.txt` and without a `.venv`. An
    /// unused draft can neither break a rule nor satisfy one.
    fn sources<'a>(&self, project: &'a Project) -> Vec<Source<'a>> {
        let unused: BTreeSet<&String> = project.unused_drafts().into_iter().collect();
        let extension = |path| Path::new(path).extension();
        let read = |(path, saved): (&'a String, &Bytes)| {
            // The spec may add a language that `syntax` does not know.
            let is_code = syntax::is_source(path) || extension(path) == extension(&project.entry);
            let is_replaced = self.replaced.contains(path.rsplit('/').next().unwrap_or(path));
            let is_unused = unused.contains(path);
            let is_read = !is_unused || is_test(path);
            (is_code && !is_replaced && is_read).then(|| Source::new(path, saved, is_unused))
        };
        project.files().iter().filter_map(read).collect()
    }
}

fn is_test(path: &str) -> bool {
    path.contains("Test")
        || path.split(|c: char| !c.is_alphabetic()).any(|word| word.starts_with("test"))
}

impl Judge for SourceJudge {
    fn checks(&self, _: &Case) -> Vec<&'static str> {
        vec![SOURCE]
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        let files = self.file_names(batch.context.files);
        let sources =
            batch.context.project.map(|project| self.sources(project)).unwrap_or_default();
        let mark = match self.rules.breach(&files, &sources) {
            Some(finding) => Mark::wrong(SOURCE, finding),
            None => Mark::right(SOURCE),
        };
        Ok(vec![Judgement::from_iter([mark]); batch.attempts.len()])
    }
}
