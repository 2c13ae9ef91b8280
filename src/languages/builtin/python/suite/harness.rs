//! Building and starting the harness of a Python framework.

use std::time::Duration;

use super::arrange;
use super::bytecode::{self, COMPILED_SCRIPT};
use super::comparisons;
use crate::languages::build::{BuildContext, BuildResult, Overhead, command};
use crate::languages::builtin::python::notebook;
use crate::languages::suite::{self, PlainSuite, ResidentSuite, Started, Suite};
use crate::languages::{records, shell};
use crate::model::{Fault, Files, Limits};
use crate::sandbox::{Access, Place};
use crate::syntax::{self, ParsedFile};
use crate::text;

const GRADESCOPE_MODULE: &str = "gradescope_utils";
/// The framework, and a few Python processes that a test may start.
const OVERHEAD: Overhead = Overhead::new(100, 96, 8);
const OTHER_WORK_OVERHEAD: Overhead = Overhead::new(1000, 384, 48);
/// Such tests compile the work, and give up on a program after some seconds by their own clock.
const TERMINAL_OVERHEAD: Overhead = Overhead::new(10_000, 384, 48);
/// About twice what pytest needs when it must rewrite the assertions itself.
const COLLECTION_TIME_PER_BYTE: Duration = Duration::from_micros(100);
const ENVIRONMENT: [(&str, &str); 3] =
    [("PYTHONUTF8", "1"), ("PYTHONDONTWRITEBYTECODE", "1"), ("OMP_NUM_THREADS", "1")];

/// Modules whose processes or tasks may talk over Unix sockets.
const SOCKET_USERS: [&str; 3] = ["multiprocessing", "asyncio", "concurrent"];

const SHARED_MODULES: [(&str, &str); 8] = [
    ("whymark_suite.py", include_str!("whymark_suite.py")),
    ("whymark_access.py", include_str!("whymark_access.py")),
    ("whymark_guard.py", include_str!("whymark_guard.py")),
    ("whymark_standby.py", include_str!("whymark_standby.py")),
    ("whymark_versions.py", include_str!("whymark_versions.py")),
    ("whymark_values.py", include_str!("whymark_values.py")),
    ("whymark_loader.py", include_str!("../whymark_loader.py")),
    ("whymark_imports.py", include_str!("whymark_imports.py")),
];
const STEP_MODULES: [(&str, &str); 3] = [
    ("whymark_steps.py", include_str!("whymark_steps.py")),
    ("whymark_examples.py", include_str!("whymark_examples.py")),
    ("whymark_questions.py", include_str!("whymark_questions.py")),
];
/// A test's own timer must go off before the sandbox's.
const STEP_OVERHEAD: Overhead = Overhead::new(500, 96, 8);

pub struct Harness {
    pub script: &'static str,
    /// What must be installed for it.
    pub package: Option<&'static str>,
    pub style: Style,
}

#[derive(Clone, Copy)]
pub enum Style {
    /// The tests are modules that import the work.
    Imports,
    /// The tests run in the work's own namespace, as `whymark_steps.py` has it.
    Steps,
    /// The tests start the work at a terminal. They lie apart from it, and need these programs.
    Terminal(fn(&Files) -> Vec<&'static str>),
}

pub fn imports_any(parsed: &ParsedFile, packages: &[&str]) -> bool {
    syntax::imports(parsed).iter().any(|import| packages.contains(&package_of(&import.path)))
}

fn package_of(module: &str) -> &str {
    module.split('.').next().unwrap_or(module)
}

pub fn uses_gradescope(files: &Files) -> bool {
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

impl Harness {
    pub fn new(script: &'static str) -> Harness {
        Harness { script, package: None, style: Style::Imports }
    }

    pub fn build(self, context: &BuildContext) -> BuildResult {
        let suite: &Suite = &context.suite;
        let mut folder = match built_folder(context)? {
            Ok(folder) => folder,
            Err(error) => return Ok(Err(error)),
        };
        let mut installed = self.modules(context);
        installed.extend(bytecode::compiled(context, &installed));
        let (mut overhead, mut terminals) = (overhead(suite), false);
        match self.style {
            Style::Imports => {
                folder.extend(comparisons::instrument(&suite.files));
                let is_pytest = self.package == Some("pytest");
                installed.extend(
                    is_pytest.then(|| bytecode::rewritten_tests(context, &folder)).flatten(),
                );
            }
            Style::Steps => overhead = STEP_OVERHEAD,
            Style::Terminal(_) => {
                folder.retain(|place, _| context.plan.places.values().any(|own| own == place));
                installed.extend(suite.files.clone());
                (overhead, terminals) = (TERMINAL_OVERHEAD, true);
            }
        }
        let request = self.request(context, &folder);
        let unix_sockets = needs_unix_sockets(&folder);
        let start = move |context: &BuildContext, limits: &Limits| {
            let access = Access { unix_sockets, terminals, ..context.toolchain.access.clone() };
            let mut started = start_python(context, limits, &installed, &access)?;
            let request = started.sandbox.path(Place::Input, "request");
            started.launch.command.extend([request, context.suite.framework.to_owned()]);
            Ok(started)
        };
        let places = context.plan.places.iter().flat_map(|(path, place)| {
            [place.clone(), format!("{}/{place}", suite::SUBMISSION_FOLDER)]
                .map(|at| (at, path.clone()))
        });
        let is_code = |path: &&String| path.ends_with(".py") || suite.test_files.contains(path);
        let instructors = suite.files.keys().filter(is_code);
        let test_bytes =
            suite.test_files.iter().filter_map(|path| suite.files.get(path)).map(|it| it.len());
        let collecting = COLLECTION_TIME_PER_BYTE.saturating_mul(test_bytes.sum::<usize>() as u32);
        let resident = ResidentSuite::new(Box::new(start), folder, overhead);
        Ok(Ok(Box::new(ResidentSuite {
            request,
            preparation_time: resident.preparation_time + collecting,
            students: places.collect(),
            instructors: instructors.map(|path| (path.clone(), path.clone())).collect(),
            reads_all_files: terminals,
            ..resident
        })))
    }

    fn modules(&self, context: &BuildContext) -> Files {
        let has_steps = !matches!(self.style, Style::Imports);
        let cells =
            notebook::MODULES.iter().filter(|_| has_steps || notebook::is_among(&context.files));
        let all =
            SHARED_MODULES.iter().chain(STEP_MODULES.iter().filter(|_| has_steps)).chain(cells);
        let script = [("whymark_harness.py", self.script)];
        all.chain(&script).map(|(name, code)| ((*name).to_owned(), (*code).into())).collect()
    }

    /// What `Suite` in `whymark_suite.py` reads.
    fn request(&self, context: &BuildContext, folder: &Files) -> Vec<u8> {
        let suite: &Suite = &context.suite;
        let is_students = |place: &str| context.plan.places.values().any(|own| own == place);
        let (code, settings): (Vec<&String>, Vec<&String>) =
            suite.files.keys().partition(|path| path.ends_with(".py"));
        // An instructor may ship a copy of the decorators beside the tests.
        let is_shipped = code.iter().any(|path| path.contains(GRADESCOPE_MODULE));
        let decorators = (uses_gradescope(&suite.files) && !is_shipped)
            .then_some("gradescope_utils.autograder_utils.files");
        let modules = || suite.subjects.iter().filter(|subject| subject.path.ends_with(".py"));
        let libraries = modules().filter(|subject| !subject.signatures.is_empty());
        let libraries = match self.style {
            Style::Terminal(programs) => programs(&suite.files),
            _ => libraries.map(|subject| subject.path.as_str()).collect(),
        };
        // For the reference all are watched, to learn which of them students may use.
        let guarded =
            suite.files.keys().filter(|path| suite.ids.is_none() || suite.private.contains(*path));
        let guarded = guarded.flat_map(|path| suite.places_of(path));
        let guarded = guarded.filter(|place| folder.contains_key(*place) && !is_students(place));
        let mut request = Vec::new();
        records::write(&mut request, &suite.test_files);
        records::write(&mut request, code);
        records::write(&mut request, arrange::import_roots(suite));
        records::write(&mut request, self.package.into_iter().chain(decorators));
        records::write(&mut request, libraries);
        records::write(&mut request, guarded);
        records::write(&mut request, modules().map(|subject| &subject.path));
        records::write(&mut request, settings);
        request
    }
}

pub fn build_plain(context: &BuildContext, framework: &'static str) -> BuildResult {
    let folder = match built_folder(context)? {
        Ok(folder) => folder,
        Err(error) => return Ok(Err(error)),
    };
    let unix_sockets = needs_unix_sockets(&folder);
    let start = move |context: &BuildContext, limits: &Limits| {
        let installed = Harness::new(include_str!("whymark_plain.py")).modules(context);
        let access = Access { unix_sockets, ..context.toolchain.access.clone() };
        let mut started = start_python(context, limits, &installed, &access)?;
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
    limits: &Limits,
    installed: &Files,
    access: &Access,
) -> Result<Started, Fault> {
    let mut sandbox = context.resources.confinement.open(access)?;
    sandbox.put(Place::Program, installed);
    let has_cells = installed.contains_key(notebook::MODULES[0].0);
    let option = if has_cells { notebook::LIMIT_OPTION } else { "" };
    let seconds = limits.time.as_secs_f64().to_string();
    let python = command(&format!("{{tool}} -s {option}"));
    let mut launch = context.launch(&python, &sandbox, &[("seconds", &seconds)]);
    // Python compiles a script each time, unless it is given the bytecode itself.
    let script = if installed.contains_key(COMPILED_SCRIPT) {
        COMPILED_SCRIPT
    } else {
        "whymark_harness.py"
    };
    launch.command.push(sandbox.path(Place::Program, script));
    launch.environment.extend(ENVIRONMENT.map(|(name, value)| (name.into(), value.into())));
    launch.builds = access.terminals || !arrange::has_python(&context.suite.subjects);
    Ok(Started { sandbox, launch, uncharged: Vec::new() })
}
