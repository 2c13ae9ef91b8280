//! Telling pytest's files from unittest's.

use super::arrange::{self, PYTEST_FILES};
use super::harness::{Harness, build_plain, imports_any, uses_gradescope};
use super::marks;
use crate::languages::paths::file_name;
use crate::languages::suite::{self, Framework, Marks, Packages};
use crate::model::Files;
use crate::syntax::{Declaration, DeclarationKind, Kind, ParsedFile, declarations};

pub static PYTEST: Framework = Framework {
    name: "pytest",
    language: Some("python"),
    recognizes: |path, text| path.ends_with(".py") && needs_pytest(path, text),
    companions: &PYTEST_FILES,
    packages: |files, _| packages(files, Some("pytest")),
    subjects: arrange::subjects,
    arrange: arrange::arrange,
    build: |context| {
        let harness = Harness::new(include_str!("whymark_pytest.py"));
        Harness { package: Some("pytest"), ..harness }.build(context)
    },
    marks: MARKS,
    plain: Some(&PLAIN_PYTEST),
    embedded: None,
};

static PLAIN_PYTEST: Framework =
    suite::plain("plain pytest", "python", |it| build_plain(it, "pytest"));
static PLAIN_UNITTEST: Framework =
    suite::plain("plain unittest", "python", |it| build_plain(it, "unittest"));

const MARKS: Marks = Marks {
    enable_skipped: Some(marks::enable_skipped),
    conceal_parameters: marks::conceal_parameters,
    runner_visibility: Some(marks::runner_visibility),
};

pub static UNITTEST: Framework = Framework {
    name: "unittest",
    language: Some("python"),
    recognizes: |path, text| path.ends_with(".py") && names_test_case(&ParsedFile::new(path, text)),
    companions: &["__init__.py"],
    packages: |files, _| packages(files, None),
    subjects: arrange::subjects,
    arrange: arrange::arrange,
    build: |context| Harness::new(include_str!("whymark_unittest.py")).build(context),
    marks: MARKS,
    plain: Some(&PLAIN_UNITTEST),
    embedded: None,
};

/// Whether the file imports pytest, or has a test that only pytest would collect.
fn needs_pytest(path: &str, text: &str) -> bool {
    let parsed = ParsedFile::new(path, text);
    let is_test = |one: &Declaration| match one.kind {
        DeclarationKind::Function => one.name.starts_with("test"),
        DeclarationKind::Class => {
            let bases = one.signature.split(['(', ')']).nth(1).unwrap_or_default();
            one.name.starts_with("Test")
                && ["", "object"].contains(&bases.trim())
                && !names_test_case(&parsed)
        }
        DeclarationKind::Variable => false,
    };
    file_name(path) == "conftest.py"
        || imports_any(&parsed, &["pytest"])
        || declarations(&parsed).iter().any(|one| one.classes.is_empty() && is_test(one))
}

/// The name may also be `IsolatedAsyncioTestCase`, or that of a course's own base class.
fn names_test_case(parsed: &ParsedFile) -> bool {
    parsed.words().any(|(token, word)| token.kind == Kind::Word && word.contains("TestCase"))
}

fn packages(files: &Files, framework: Option<&'static str>) -> Packages {
    let decorators = uses_gradescope(files).then_some("gradescope-utils");
    Packages { pip: framework.into_iter().chain(decorators).collect(), ..Packages::default() }
}
