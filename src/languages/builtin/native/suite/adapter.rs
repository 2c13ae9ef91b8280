//! What is particular to one framework for C or C++.

use std::collections::BTreeSet;

use crate::languages::build::BuildResult;
use crate::model::{Files, Run};
use crate::syntax::{ParsedFile, declarations};

pub struct Adapter {
    /// From the instructor's files. It is an error if they lack a part that a course carries.
    pub library: fn(&Files) -> BuildResult<Library>,
    /// What the names of its macros begin with.
    pub macros: &'static [&'static str],
    /// Whether this source is a program, and not a part of every one. All the sources follow it.
    pub is_program: fn(&ParsedFile, &[&ParsedFile]) -> bool,
    /// The text of one of the instructor's sources as it is compiled, given whether it is a program.
    pub prepare: fn(&ParsedFile, bool) -> String,
    /// For a run under `turns.c`.
    pub arguments: &'static str,
    /// For a run by itself, and the reader of what that reports on the file at a path.
    pub plain: (&'static str, fn(&str, &str) -> Run),
}

/// The framework's own code.
#[derive(Default)]
pub struct Library {
    /// As the fault names it: "GoogleTest".
    pub title: &'static str,
    /// A header that shows where it is installed, and how to install it. `None` if the course carries it.
    pub installed: Option<(&'static str, &'static str)>,
    /// Stands before each of the instructor's sources.
    pub prelude: String,
    /// Put before the prelude for a first, quicker try. If that fails, the prelude alone decides.
    pub shortcut: Option<&'static str>,
    /// The name and text of the source that reports the tests.
    pub source: (&'static str, String),
    /// Those of the instructor's files that are the framework's. None is compiled by itself.
    pub files: BTreeSet<String>,
    pub link_flags: &'static str,
}

pub fn has_test_macro(source: &ParsedFile, _: &[&ParsedFile]) -> bool {
    declarations(source).iter().any(|one| one.is_test)
}
