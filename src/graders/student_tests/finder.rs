//! Telling a student's tests from their other files.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use itertools::Itertools;

use crate::graders::AssignmentParts;
use crate::languages;
use crate::languages::paths::{extension, is_vendored};
use crate::model::{Bytes, Files};
use crate::{project, syntax, text};

#[derive(Clone)]
pub struct TestFinder {
    pub pattern: String,
    globs: GlobSet,
}

impl TestFinder {
    /// A folder's name stands for all that it holds, and a pair's `.in` for its `.out` too.
    pub fn new(pattern: &str) -> Result<TestFinder, globset::Error> {
        let written = pattern.replace('\\', "/");
        let written = written.trim_start_matches("./").trim_end_matches('/');
        let answers = written.strip_suffix(".in").map(|stem| format!("{stem}.out"));
        let mut globs = GlobSetBuilder::new();
        for glob in [written.to_owned(), format!("{written}/**")].into_iter().chain(answers) {
            globs.add(
                GlobBuilder::new(&glob).literal_separator(true).case_insensitive(true).build()?,
            );
        }
        Ok(TestFinder { pattern: pattern.to_owned(), globs: globs.build()? })
    }

    /// Any end of the path may match, since the work may lie in folders of the student's own.
    fn is_test(&self, path: &str) -> bool {
        let mut starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
        starts.any(|start| self.globs.is_match(&path[start..])) && !is_vendored(path)
    }

    /// As `split`, for a submission. Where no tests of its own have such a name, they are sought by what they hold.
    pub fn split_work(&self, files: &Files, assignment: &AssignmentParts) -> (Files, Files) {
        let (mut tests, mut rest) = self.split(files);
        let is_given = |saved: &Bytes| assignment.is_starter_file(saved);
        if tests.values().all(is_given) {
            let is_new = |saved: &Bytes| {
                !is_given(saved) && !assignment.visible_tests.values().contains(saved)
            };
            tests.extend(
                rest.extract_if(.., |path, saved| is_new(saved) && self.holds_tests(path, saved)),
            );
        }
        (tests, rest)
    }

    fn holds_tests(&self, path: &str, saved: &[u8]) -> bool {
        // A solution may have examples in its docstrings, or tests in a module of its own.
        let mut apart = languages::frameworks()
            .filter(|it| it.embedded.is_none() && it.language != Some("rust"));
        match extension(&self.pattern).as_str() {
            "in" => ["in", "out"].contains(&extension(path).as_str()),
            _ => {
                syntax::is_source(path)
                    && !is_vendored(path)
                    && apart.any(|it| (it.recognizes)(path, &text::decode(saved)))
            }
        }
    }

    /// The tests, and the other files.
    pub fn split(&self, files: &Files) -> (Files, Files) {
        project::clean(files).into_iter().partition(|(path, _)| self.is_test(path))
    }
}
