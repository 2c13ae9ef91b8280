//! An instructor's tests, and what they expect of a submission.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::conceal::is_called_by_framework;
use crate::digest::Digest;
use crate::languages::paths::folder;
use crate::model::Files;
use crate::syntax::{self, ParsedFile, declarations};

const MAX_STATEMENT_LINES: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Suite {
    /// The name of its framework.
    pub framework: &'static str,
    pub command: Option<TestCommand>,
    /// For the compiler.
    pub flags: Vec<String>,
    /// The tests and their support, at the paths where they are run.
    pub files: Files,
    /// Those of `files` that the framework is pointed at.
    pub test_files: Vec<String>,
    /// The files that a submission has to supply.
    pub subjects: Vec<Subject>,
    /// The tests to run, in order. `None` while they are being listed, when all are run and any
    /// compile error is fatal.
    pub ids: Option<Vec<String>>,
    /// The reference's other tests of the same functions. A further one, which only the submission
    /// has, is run too. `None` where they are not known.
    pub others: Option<Vec<String>>,
    /// Those of `files` that are the tests' own, and that the student's code may not use.
    pub private: BTreeSet<String>,
    /// For a student's tests: a listing ends after this many, or once they have taken this long together.
    pub listing_limit: Option<(usize, Duration)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TestCommand {
    pub line: String,
    pub format: ResultFormat,
}

/// How a command reports its tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ResultFormat {
    /// The Test Anything Protocol.
    Tap,
    /// JUnit's XML report.
    Junit,
}

/// A source file of the reference, without its code. Kits store these, so the field names are fixed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Subject {
    pub path: String,
    /// Its Java package, or its Rust crate.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub package: String,
    /// That crate's.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub edition: String,
    /// What it declares at its top level, as far as the tests name it.
    pub names: BTreeSet<String>,
    /// The signatures of the functions and constructors that the tests name, by that name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub signatures: BTreeMap<String, Vec<String>>,
}

impl Suite {
    pub fn digest(&self) -> String {
        let mut digest = Digest::default();
        digest.add(self.framework).add_json(&self.command).add_json(&self.test_files);
        digest
            .add_json(&self.subjects)
            .add_json(&self.ids)
            .add_json(&(&self.others, &self.private));
        for (path, contents) in &self.files {
            digest.add(path).add(contents);
        }
        self.listing_limit.iter().for_each(|limit| _ = digest.add_json(limit));
        self.flags.iter().for_each(|flag| _ = digest.add(flag));
        digest.hex()
    }

    /// A student's file of this name is their own, however alike the two are.
    pub fn is_private_helper(&self, path: &str) -> bool {
        let is_test = |path: &str| {
            let code = crate::text::decode(&self.files[path]);
            let declared = declarations(&ParsedFile::new(path, &code));
            declared.iter().any(|one| is_called_by_framework(one, &code))
        };
        self.private.contains(path) && self.files.contains_key(path) && !is_test(path)
    }

    /// Where a file may lie. Tests that were run from their own folder open the data beside them by
    /// its name alone.
    pub fn places_of<'p>(&self, path: &'p str) -> BTreeSet<&'p str> {
        let folders = self.test_files.iter().map(|test| folder(test));
        let beside = folders.filter_map(|folder| path.strip_prefix(folder));
        beside.filter(|_| !syntax::is_source(path)).chain([path]).collect()
    }
}

impl Subject {
    /// Without the names that are not among these words.
    pub fn limited_to(&self, words: &BTreeSet<&str>) -> Subject {
        let mut subject = self.clone();
        subject.names.retain(|name| words.contains(name.as_str()));
        subject.signatures.retain(|name, _| words.contains(name.as_str()));
        subject
    }
}

/// Every word of the source files, those in strings too.
pub fn mentioned_words(files: &Files) -> BTreeSet<&str> {
    let sources = files.iter().filter(|(path, _)| syntax::is_source(path));
    let chunks = sources.flat_map(|(_, bytes)| bytes.utf8_chunks());
    chunks
        .flat_map(|chunk| chunk.valid().split(|c: char| !c.is_alphanumeric() && c != '_'))
        .collect()
}

/// The statement that begins on a line, which runs on while a bracket is open.
pub fn statement_at(code: &str, line: u32) -> String {
    let (mut statement, mut depth) = (String::new(), 0);
    for line in code.lines().skip((line as usize).saturating_sub(1)).take(MAX_STATEMENT_LINES) {
        statement.extend([line, "\n"]);
        depth += line.matches(['(', '[']).count() as i64 - line.matches([')', ']']).count() as i64;
        if depth <= 0 {
            break;
        }
    }
    statement
}
