//! What the frameworks share whose tests run in the student's own namespace.

use std::cmp::Reverse;

use super::arrange;
use super::harness::{Harness, Style};
use crate::languages::build::{BuildContext, BuildResult};
use crate::languages::paths::without_extension;
use crate::languages::suite::{self, EXTRACTED_FOLDER, Framework, Marks, Packages, Subject};
use crate::model::Files;
use crate::syntax::notebook;

pub const FRAMEWORK: Framework = Framework {
    name: "",
    language: Some("python"),
    recognizes: |_, _| false,
    companions: &[],
    packages: |_, _| Packages::default(),
    subjects,
    arrange: arrange::arrange,
    build: |context| build(context, include_str!("whymark_otter.py")),
    marks: Marks::NONE,
    plain: None,
    embedded: None,
};

pub fn build(context: &BuildContext, script: &'static str) -> BuildResult {
    Harness { style: Style::Steps, ..Harness::new(script) }.build(context)
}

/// Where the tests of staff's file at this path are run from.
pub fn extracted_path(path: &str) -> String {
    format!("{EXTRACTED_FOLDER}{}_tests.py", without_extension(path))
}

/// The first is the one that is run: a notebook, or else the file that the tests name most of.
fn subjects(reference: &Files, instructors: &Files) -> Vec<Subject> {
    let mut subjects = suite::subjects(reference, instructors);
    subjects.retain(|subject| subject.path.ends_with(".py"));
    subjects.sort_by_key(|subject| {
        Reverse((notebook::is_script(&reference[&subject.path]), subject.names.len()))
    });
    subjects
}
