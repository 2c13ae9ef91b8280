//! Telling a student's tests from their other files.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::languages::paths::{folder, is_vendored};
use crate::model::Files;
use crate::project;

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

    /// As `split`. An upload that is only the folder of tests has lost that folder's name.
    pub fn split_work(&self, files: &Files) -> (Files, Files) {
        let as_given = self.split(files);
        let within = files
            .iter()
            .map(|(path, saved)| ([folder(&self.pattern), path].concat(), saved.clone()));
        Some(self.split(&within.collect()))
            .filter(|(_, rest)| as_given.0.is_empty() && rest.is_empty())
            .unwrap_or(as_given)
    }

    /// The tests, and the other files.
    pub fn split(&self, files: &Files) -> (Files, Files) {
        project::clean(files).into_iter().partition(|(path, _)| self.is_test(path))
    }
}
