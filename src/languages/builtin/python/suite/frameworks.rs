//! Telling pytest's files from unittest's, and starting either harness.

use super::arrange::{self, PYTEST_FILES};
use super::bytecode::{self, COMPILED_SCRIPT};
use super::{comparisons, marks};
use crate::languages::build::{BuildContext, BuildResult, Overhead, command};
use crate::languages::paths::file_name;
use crate::languages::suite::{
    self, Framework, Marks, Packages, PlainSuite, ResidentSuite, Started, Suite,
};
use crate::languages::{records, shell};
use crate::model::{Fault, Files, Limits};
use crate::sandbox::{Access, Place};
use crate::syntax::{self, Declaration, DeclarationKind, Kind, ParsedFile, declarations};
use crate::text;

pub static PYTEST: Framework = Framework {
    name: "pytest",
    language: Some("python"),
    recognizes: |path, text| path.ends_with(".py") && needs_pytest(path, text),
    companions: &PYTEST_FILES,
    packages: |files, _| packages(files, Some("pytest")),
    subjects: arrange::subjects,
    arrange: arrange::arrange,
    build: |context| build(context, include_str!("whymark_pytest.py"), Some("pytest")),
    marks: MARKS,
    plain: Some(&PLAIN_PYTEST),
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
    build: |context| build(context, include_str!("whymark_unittest.py"), None),
    marks: MARKS,
    plain: Some(&PLAIN_UNITTEST),
};

const GRADESCOPE_MODULE: &str = "gradescope_utils";
/// The framework, and a few Python processes that a test may start.
const OVERHEAD: Overhead = Overhead::new(100, 96, 8);
const OTHER_WORK_OVERHEAD: Overhead = Overhead::new(1000, 384, 48);
const ENVIRONMENT: [(&str, &str); 3] =
    [("PYTHONUTF8", "1"), ("PYTHONDONTWRITEBYTECODE", "1"), ("OMP_NUM_THREADS", "1")];

/// Modules whose processes or tasks may talk over Unix sockets.
const SOCKET_USERS: [&str; 3] = ["multiprocessing", "asyncio", "concurrent"];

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

fn imports_any(parsed: &ParsedFile, packages: &[&str]) -> bool {
    syntax::imports(parsed).iter().any(|import| packages.contains(&package_of(&import.path)))
}

fn package_of(module: &str) -> &str {
    module.split('.').next().unwrap_or(module)
}

fn uses_gradescope(files: &Files) -> bool {
    suite::imports_in(files, ".py").iter().any(|module| package_of(module) == GRADESCOPE_MODULE)
}

fn needs_unix_sockets(files: &Files) -> bool {
    files.iter().filter(|(path, _)| path.ends_with(".py")).any(|(path, saved)| {
        let code = text::decode(saved);
        // Most files can be ruled out without parsing them.
        SOCKET_USERS.iter().any(|name| code.contains(name))
            && imports_any(&ParsedFile::new(path, code), &SOCKET_USERS)
    })
}

fn packages(files: &Files, framework: Option<&'static str>) -> Packages {
    let decorators = uses_gradescope(files).then_some("gradescope-utils");
    Packages { pip: framework.into_iter().chain(decorators).collect(), ..Packages::default() }
}

/// The folder of the tests, with what `[submission] build` makes. That can change nothing that Python reads.
fn built_folder(context: &BuildContext) -> BuildResult<Files> {
    let folder = suite::working_folder(&context.files, &context.plan.places, &context.suite);
    let is_tests =
        |path: &String| context.suite.files.contains_key(path) && arrange::is_read_by_python(path);
    let mut given = folder.clone();
    given.retain(|path, _| !is_tests(path));
    Ok(shell::built_folder(context, given)?.map(|mut built| {
        built.retain(|path, _| !arrange::is_read_by_python(path));
        let is_fixed = |path: &String| {
            context.suite.files.contains_key(path) || arrange::is_read_by_python(path)
        };
        built.extend(folder.into_iter().filter(|(path, _)| is_fixed(path)));
        built
    }))
}

/// Tests of other work may start a compiler or a virtual machine.
fn overhead(suite: &Suite) -> Overhead {
    if arrange::has_python(&suite.subjects) { OVERHEAD } else { OTHER_WORK_OVERHEAD }
}

fn build(context: &BuildContext, harness: &str, framework: Option<&str>) -> BuildResult {
    let suite: &Suite = &context.suite;
    let mut folder = match built_folder(context)? {
        Ok(folder) => folder,
        Err(error) => return Ok(Err(error)),
    };
    folder.extend(comparisons::instrument(&suite.files));
    let is_students = |place: &str| context.plan.places.values().any(|own| own == place);
    let code = || suite.files.keys().filter(|path| path.ends_with(".py"));
    // An instructor may ship a copy of the decorators beside the tests.
    let is_shipped = code().any(|path| path.contains(GRADESCOPE_MODULE));
    let decorators = (uses_gradescope(&suite.files) && !is_shipped)
        .then_some("gradescope_utils.autograder_utils.files");
    let mut request = Vec::new();
    records::write(&mut request, &suite.test_files);
    records::write(&mut request, code());
    records::write(&mut request, arrange::import_roots(suite));
    records::write(&mut request, framework.into_iter().chain(decorators));
    let libraries = suite
        .subjects
        .iter()
        .filter(|subject| !subject.signatures.is_empty() && subject.path.ends_with(".py"));
    records::write(&mut request, libraries.map(|subject| &subject.path));
    // For the reference all are watched, to learn which of them students may use.
    let guarded =
        suite.files.keys().filter(|path| suite.ids.is_none() || suite.private.contains(*path));
    let guarded = guarded.flat_map(|path| suite.places_of(path));
    records::write(
        &mut request,
        guarded.filter(|place| folder.contains_key(*place) && !is_students(place)),
    );

    let mut installed = Files::from([
        ("whymark_suite.py".to_owned(), include_str!("whymark_suite.py").into()),
        ("whymark_access.py".to_owned(), include_str!("whymark_access.py").into()),
        ("whymark_values.py".to_owned(), include_str!("whymark_values.py").into()),
        ("whymark_loader.py".to_owned(), include_str!("../whymark_loader.py").into()),
        ("whymark_imports.py".to_owned(), include_str!("whymark_imports.py").into()),
        ("whymark_harness.py".to_owned(), harness.into()),
    ]);
    installed.extend(bytecode::compiled(context, &installed));
    let unix_sockets = needs_unix_sockets(&folder);
    let start = move |context: &BuildContext, _: &Limits| {
        let mut started = start_python(context, &installed, unix_sockets)?;
        started.launch.command.push(started.sandbox.path(Place::Input, "request"));
        Ok(started)
    };
    let places = context.plan.places.iter().flat_map(|(path, place)| {
        [place.clone(), format!("{}/{place}", suite::SUBMISSION_FOLDER)]
            .map(|at| (at, path.clone()))
    });
    Ok(Ok(Box::new(ResidentSuite {
        request,
        students: places.collect(),
        instructors: code().map(|path| (path.clone(), path.clone())).collect(),
        ..ResidentSuite::new(Box::new(start), folder, overhead(suite))
    })))
}

fn build_plain(context: &BuildContext, framework: &'static str) -> BuildResult {
    let folder = match built_folder(context)? {
        Ok(folder) => folder,
        Err(error) => return Ok(Err(error)),
    };
    let unix_sockets = needs_unix_sockets(&folder);
    let start = move |context: &BuildContext, _: &Limits| {
        let script = ("whymark_harness.py".to_owned(), include_str!("whymark_plain.py").into());
        let mut started = start_python(context, &Files::from([script]), unix_sockets)?;
        let results = started.sandbox.path(Place::Work, suite::PLAIN_RESULTS);
        let roots = Vec::from_iter(arrange::import_roots(&context.suite)).join(":");
        started.launch.command.extend([framework.to_owned(), results, roots]);
        started.launch.command.extend(context.suite.test_files.clone());
        Ok(started)
    };
    Ok(Ok(Box::new(PlainSuite {
        start: Box::new(start),
        folder,
        overhead: overhead(&context.suite),
        read: Box::new(suite::read_verdicts),
    })))
}

fn start_python(
    context: &BuildContext,
    installed: &Files,
    unix_sockets: bool,
) -> Result<Started, Fault> {
    let access = Access { unix_sockets, ..context.toolchain.access.clone() };
    let mut sandbox = context.resources.confinement.open(&access)?;
    sandbox.put(Place::Program, installed);
    let mut launch = context.launch(&command("{tool} -s"), &sandbox, &[]);
    // Python compiles a script each time, unless it is given the bytecode itself.
    let script = if installed.contains_key(COMPILED_SCRIPT) {
        COMPILED_SCRIPT
    } else {
        "whymark_harness.py"
    };
    launch.command.push(sandbox.path(Place::Program, script));
    launch.environment.extend(ENVIRONMENT.map(|(name, value)| (name.into(), value.into())));
    launch.builds = !arrange::has_python(&context.suite.subjects);
    Ok(Started { sandbox, launch, uncharged: Vec::new() })
}
