//! What every test framework supplies.

use std::collections::BTreeMap;
use std::ops::Range;

use super::data::{Subject, Suite};
use crate::languages::build::{BuildContext, BuildResult};
use crate::languages::ranking::Ranking;
use crate::model::{Fault, Files, Finding, Note, Test};
use crate::syntax::ParsedFile;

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
    pub marks: Marks,
    /// The same framework as its users run it, which `verify` compares with.
    pub plain: Option<&'static Framework>,
    pub embedded: Option<EmbeddedTests>,
}

/// Where embedded tests are run from. Students' own files cannot lie in it.
pub const EXTRACTED_FOLDER: &str = ".whymark/tests/";

/// For tests that share their file with a solution, or visible ones with hidden ones, as a rule.
#[derive(Clone, Copy)]
pub struct EmbeddedTests {
    /// From the path and the contents of staff's file, the files that are run in its place. `None` if
    /// it holds no tests. An error continues a sentence that begins with its name.
    pub extract: fn(&str, &[u8]) -> Result<Option<Files>, String>,
    /// From the path and the text of such a file and all its tests, a text that students may have.
    pub without_hidden: fn(&str, &str, &[&Test]) -> Option<String>,
}

/// How its tests are marked as skipped or hidden in their source.
pub struct Marks {
    /// Takes out the marks that always skip a test.
    pub enable_skipped: Option<fn(&ParsedFile) -> String>,
    /// Takes out the hidden sets of parameters of the function at this place, if it can.
    pub conceal_parameters: fn(&ParsedFile, &Range<usize>) -> Option<String>,
    /// What a script that starts the tests gives those that declare no visibility.
    pub runner_visibility: Option<fn(&ParsedFile) -> Option<String>>,
}

impl Marks {
    pub const NONE: Marks =
        Marks { enable_skipped: None, conceal_parameters: |_, _| None, runner_visibility: None };
}

/// From the test files and the spec's own jars.
type MachineFiles = fn(&Files, &Files) -> Result<Files, Fault>;

#[derive(Default)]
pub struct Packages {
    pub pip: Vec<&'static str>,
    pub npm: Vec<&'static str>,
    pub apt: Vec<&'static str>,
    /// This machine's copies of `apt`, for a platform whose own may be older.
    pub of_machine: Option<MachineFiles>,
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
