//! The tables of test suites as they are written. The doc comments become the JSON Schema's.

use std::fmt;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use crate::languages::ResultFormat;
use crate::model::Visibility;
use crate::spec::forms::OneOrMore;

/// Globs of test files, or a table with options.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Tests {
    Files(OneOrMore<String>),
    Table(Box<TestsTable>),
}

/// Test files, which run unchanged.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TestsTable {
    /// Globs of the test files, or their folder.
    pub files: OneOrMore<String>,
    /// Globs on the tests' names, with or without class and parameters. All when left out.
    pub only: Option<OneOrMore<String>>,
    /// Other files and folders that the tests need: helpers, given interfaces, data. `conftest.py`,
    /// `__init__.py` and pytest's settings are found without it.
    pub support: Option<OneOrMore<String>>,
    /// With `"run"`, tests that are marked as skipped or disabled run too. Those with a condition
    /// keep it. `"skip"` when left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<Skipped>,
    /// For the tests that declare none; any but `visible` hides them. Without it, what a
    /// `JSONTestRunner` is given counts, among the files or in `run_tests.py` beside the spec.
    /// `"visible"` when left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visibility: Option<Visibility>,
    /// One of `junit`, `pytest`, `unittest`, `doctest`, `otter`, `ok`, `nbgrader`, `check50`,
    /// `googletest`, `catch2`, `unity`, `node`, `jest` and `cargo`. Told from the files when left
    /// out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub framework: Option<String>,
    /// Further options for the compiler of C, C++ or Rust tests, such as `"-DTESTING -lgmp"`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flags: Option<String>,
    /// Runs the tests of a framework that is not built in.
    pub command: Option<String>,
    /// How that command reports: on standard output, or in the file or folder `{results}`.
    pub format: Option<ResultFormat>,
    /// In a copy that has no reference: the file in which `whymark publish` listed the tests.
    pub list: Option<String>,
}

/// What becomes of the tests that are marked as skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Skipped {
    Skip,
    Run,
}

/// What must be installed besides the languages.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DependenciesTable {
    /// Globs of jar files beside the spec, for tests, calls and programs.
    pub jars: Option<OneOrMore<String>>,
    /// Python packages, such as `"numpy==2.1.3"`. `whymark setup` installs them.
    pub pip: Option<OneOrMore<String>>,
    /// A `package.json`, with any `package-lock.json` beside it. `whymark setup` installs its
    /// packages, which tests may import and programs may `require`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub npm: Option<String>,
    /// A `pom.xml`, or coordinates such as `"org.assertj:assertj-core:3.25.1"`. `whymark setup` installs them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maven: Option<OneOrMore<String>>,
    /// Packages of Debian or Ubuntu. `whymark setup` prints the command for those that are missing.
    pub apt: Option<OneOrMore<String>>,
}

impl Tests {
    pub fn table(&self) -> TestsTable {
        match self {
            Tests::Table(table) => (**table).clone(),
            Tests::Files(files) => {
                let (only, support, skipped, visibility, framework, flags, command, format, list) =
                    Default::default();
                TestsTable {
                    files: files.clone(),
                    only,
                    support,
                    skipped,
                    visibility,
                    framework,
                    flags,
                    command,
                    format,
                    list,
                }
            }
        }
    }
}

/// An untagged enum would hide a misspelt key.
impl<'de> Deserialize<'de> for Tests {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Tests, D::Error> {
        deserializer.deserialize_any(TestsVisitor)
    }
}

struct TestsVisitor;

impl<'de> Visitor<'de> for TestsVisitor {
    type Value = Tests;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string, a list, or a table")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Tests, E> {
        Ok(Tests::Files(OneOrMore::One(text.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Tests, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items))
            .map(|all| Tests::Files(OneOrMore::More(all)))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Tests, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(map)).map(Tests::Table)
    }
}

pub fn items(list: &Option<OneOrMore<String>>) -> &[String] {
    list.as_ref().map_or(&[], OneOrMore::items)
}
