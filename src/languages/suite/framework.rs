//! What every test framework supplies.

use std::collections::BTreeMap;

use super::data::{Subject, Suite};
use crate::languages::build::{BuildContext, BuildResult};
use crate::languages::ranking::Ranking;
use crate::model::{Files, Finding, Note};

pub struct Framework {
    pub name: &'static str,
    /// `None` when its tests may be in any language.
    pub language: Option<&'static str>,
    /// Whether the file with this path and text needs it.
    pub recognizes: fn(&str, &str) -> bool,
    /// Files that it reads by itself from a test's folder and from those above.
    pub companions: &'static [&'static str],
    /// What these test files need installed, given the spec's own jars.
    pub packages: fn(&Files, &Files) -> Packages,
    /// From the reference's files and the instructor's.
    pub subjects: fn(&Files, &Files) -> Vec<Subject>,
    pub arrange: fn(Files, &Suite, &Ranking) -> Result<Arrangement, Finding>,
    pub build: fn(&BuildContext) -> BuildResult,
}

#[derive(Default)]
pub struct Packages {
    pub pip: Vec<&'static str>,
    pub apt: Vec<&'static str>,
}

/// A submission as the tests expect it.
#[derive(Default)]
pub struct Arrangement {
    /// The files in use, under the names that they were submitted with.
    pub files: Files,
    /// For each of them, the path where the tests find it.
    pub places: BTreeMap<String, String>,
    /// The source files to build, the one that the tests are most about first.
    pub sources: Vec<String>,
    pub notes: Vec<Note>,
}
