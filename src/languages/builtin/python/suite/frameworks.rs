//! Telling pytest's files from unittest's, and starting either harness.

use super::arrange::{self, PYTEST_FILES};
use crate::languages::build::{BuildContext, BuildResult, Overhead, command};
use crate::languages::paths::file_name;
use crate::languages::records;
use crate::languages::suite::{self, Framework, Packages, ResidentSuite, Started, Suite};
use crate::model::{Files, Limits};
use crate::sandbox::{Access, Place};

pub static PYTEST: Framework = Framework {
    name: "pytest",
    language: Some("python"),
    recognizes: |path, text| path.ends_with(".py") && needs_pytest(path, text),
    companions: &PYTEST_FILES,
    packages: |files, _| packages(files, Some("pytest")),
    subjects: arrange::subjects,
    arrange: arrange::arrange,
    build: |context| build(context, include_str!("whymark_pytest.py"), Some("pytest")),
};

pub static UNITTEST: Framework = Framework {
    name: "unittest",
    language: Some("python"),
    recognizes: |path, text| path.ends_with(".py") && text.contains("TestCase"),
    companions: &["__init__.py"],
    packages: |files, _| packages(files, None),
    subjects: arrange::subjects,
    arrange: arrange::arrange,
    build: |context| build(context, include_str!("whymark_unittest.py"), None),
};

const GRADESCOPE_MODULE: &str = "gradescope_utils";
/// The framework, and a few Python processes that a test may start.
const OVERHEAD: Overhead = Overhead::new(100, 96, 8);
const ENVIRONMENT: [(&str, &str); 4] = [
    ("PYTHONHASHSEED", "0"),
    ("PYTHONUTF8", "1"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("OMP_NUM_THREADS", "1"),
];

fn needs_pytest(path: &str, text: &str) -> bool {
    let is_test = |line: &str| {
        let is_plain_class =
            !line.contains('(') || line.contains("()") || line.contains("(object)");
        ["import pytest", "from pytest "].iter().any(|start| line.trim_start().starts_with(start))
            || line.starts_with("def test")
            || line.starts_with("class Test") && is_plain_class && !text.contains("TestCase")
    };
    file_name(path) == "conftest.py" || text.lines().any(is_test)
}

fn mentions(files: &Files, word: &str) -> bool {
    let mut sources = files.iter().filter(|(path, _)| path.ends_with(".py"));
    sources.any(|(_, saved)| String::from_utf8_lossy(saved).contains(word))
}

fn packages(files: &Files, framework: Option<&'static str>) -> Packages {
    let decorators = mentions(files, GRADESCOPE_MODULE).then_some("gradescope-utils");
    Packages { pip: framework.into_iter().chain(decorators).collect(), apt: Vec::new() }
}

fn build(context: &BuildContext, harness: &str, framework: Option<&str>) -> BuildResult {
    let suite: &Suite = &context.suite;
    let folder = suite::working_folder(&context.files, &context.plan.places, suite);
    let code = || suite.files.keys().filter(|path| path.ends_with(".py"));
    // An instructor may ship a copy of the decorators beside the tests.
    let is_shipped = code().any(|path| path.contains(GRADESCOPE_MODULE));
    let decorators = (mentions(&suite.files, GRADESCOPE_MODULE) && !is_shipped)
        .then_some("gradescope_utils.autograder_utils.files");
    let mut request = Vec::new();
    records::write(&mut request, &suite.test_files);
    records::write(&mut request, code());
    records::write(&mut request, arrange::import_roots(suite));
    records::write(&mut request, framework.into_iter().chain(decorators));

    let installed = Files::from([
        ("whymark_suite.py".to_owned(), include_str!("whymark_suite.py").into()),
        ("whymark_imports.py".to_owned(), include_str!("whymark_imports.py").into()),
        ("whymark_harness.py".to_owned(), harness.into()),
    ]);
    let unix_sockets = ["multiprocessing", "asyncio"].iter().any(|word| mentions(&folder, word));
    let start = move |context: &BuildContext, _: &Limits| {
        let access = Access { unix_sockets, ..context.toolchain.access.clone() };
        let mut sandbox = context.resources.confinement.open(&access)?;
        sandbox.put(Place::Program, &installed);
        let mut launch = context.launch(&command("{tool} -s"), &sandbox, &[]);
        launch.command.push(sandbox.path(Place::Program, "whymark_harness.py"));
        launch.command.push(sandbox.path(Place::Input, "request"));
        launch.environment.extend(ENVIRONMENT.map(|(name, value)| (name.into(), value.into())));
        Ok(Started { sandbox, launch, uncharged: Vec::new() })
    };
    let places = context.plan.places.iter();
    Ok(Ok(Box::new(ResidentSuite {
        start: Box::new(start),
        request,
        students: places.map(|(path, place)| (place.clone(), path.clone())).collect(),
        instructors: code().map(|path| (path.clone(), path.clone())).collect(),
        folder,
        overhead: OVERHEAD,
        why_missing: None,
    })))
}
