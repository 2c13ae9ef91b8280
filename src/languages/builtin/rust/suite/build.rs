//! Building the student's crate, and a program for each file of tests.

use std::time::Duration;

use itertools::Itertools;
use tree_sitter::Node;

use super::run::{self, TestProgram};
use crate::languages::build::{
    BuildContext, BuildResult, Compilation, CompileError, OUTPUT, Recipe, argument, command,
    in_parallel,
};
use crate::languages::builtin::native::REPORT_SOURCE;
use crate::languages::paths::{file_name, folder, stem, without_extension};
use crate::languages::suite::{
    self, MAX_REPAIR_ROUNDS, Mismatch, Part, Parts, mismatches, parse, with_replacements,
};
use crate::model::{Bytes, Fault, Files};
use crate::syntax::{Declaration, ParsedFile, declarations};
use crate::text;

const START_OBJECT: &str = ".whymark/start.o";
const LINUX_FLAGS: &str = "-C relocation-model=static -C link-arg=.whymark/start.o \
                           -C link-arg=-Wl,--wrap=main,--wrap=pthread_create";
const TESTS_TIME: Duration = Duration::from_secs(90);

/// The student's crate, with the instructor's files that it may use.
struct Crate<'a> {
    context: &'a BuildContext,
    sources: Files,
    /// The places of `lib.rs` and `main.rs`.
    library: Option<String>,
    binary: Option<String>,
    package: String,
    edition: String,
}

pub fn build(context: &BuildContext, is_plain: bool) -> BuildResult {
    let (suite, own) = (&context.suite, Crate::new(context));
    if context.plan.sources.len()
        < context.plan.places.keys().filter(|it| it.ends_with(".rs")).count()
    {
        // A crate is compiled whole, so it cannot do without a file that has errors.
        return Ok(Err(CompileError::default()));
    }
    let built = match own.build()? {
        Ok(built) => built,
        Err(error) => return Ok(Err(error.under_submitted_names(&context.plan))),
    };
    let is_program = |path: &&String| {
        file_name(path) != "mod.rs"
            && suite
                .files
                .get(*path)
                .is_some_and(|saved| parse(path, saved).words().any(|(_, word)| word == "test"))
    };
    let programs = suite.test_files.iter().filter(is_program).collect_vec();
    let parts = in_parallel(&programs, |path| {
        let program = own.build_tests(path, &built, suite.ids.is_some() && !is_plain)?;
        let program = program.map_err(|error| error.under_submitted_names(&context.plan));
        Ok(Part::of_file(
            path,
            program.map(|it| if is_plain { run::plain(it) } else { Box::new(it) }),
        ))
    });
    let parts = parts.into_iter().collect::<Result<_, Fault>>()?;
    // While the tests are listed, the reference has all the instructor's files to use.
    let named = suite::names_in(&suite::placed_files(context));
    let is_reached = |path: &&String| {
        own.is_inside(path) && !suite.test_files.contains(path) && named.contains(stem(path))
    };
    Parts::join(context, parts, suite.files.keys().filter(is_reached).cloned().collect())
}

impl<'a> Crate<'a> {
    fn new(context: &'a BuildContext) -> Crate<'a> {
        let suite = &context.suite;
        let mut sources = suite.files.clone();
        sources.retain(|path, _| !suite.private.contains(path) && !suite.test_files.contains(path));
        sources.extend(suite::placed_files(context));
        let named = |name: &str| {
            suite.subjects.iter().map(|it| it.path.clone()).find(|path| file_name(path) == name)
        };
        let (first, binary) =
            (suite.subjects.first().cloned().unwrap_or_default(), named("main.rs"));
        let library = named("lib.rs").or(binary.is_none().then_some(first.path));
        Crate { context, sources, library, binary, package: first.package, edition: first.edition }
    }

    fn name(&self) -> String {
        self.package.replace('-', "_")
    }

    fn root(&self) -> &str {
        self.library.as_ref().or(self.binary.as_ref()).map_or("", String::as_str)
    }

    /// Whether the file lies among the crate's own sources, where tests see its private items.
    fn is_inside(&self, path: &str) -> bool {
        !folder(self.root()).is_empty() && path.starts_with(folder(self.root()))
    }

    fn compile(&self, mut files: Files, root: &str, options: &str) -> BuildResult<Bytes> {
        let mut step = command(&format!(
            "{{tool}} -C debuginfo=1 -C embed-bitcode=no --cap-lints allow -L . {options} -o {OUTPUT}"
        ));
        step.extend(["--edition".to_owned(), self.edition.clone(), argument(root)]);
        step.extend(self.context.suite.flags.clone());
        // The folder has another path in each sandbox.
        let top = if cfg!(target_os = "linux") { "/proc/self/cwd" } else { "." };
        let environment = [
            ("CARGO_MANIFEST_DIR".to_owned(), top.to_owned()),
            ("CARGO_PKG_NAME".to_owned(), self.package.clone()),
            (format!("CARGO_BIN_EXE_{}", self.package), format!("./{}", self.binary_name())),
        ];
        files.retain(|path, _| path != OUTPUT);
        let recipe = Recipe {
            files,
            steps: vec![step],
            environment: environment.into(),
            step_time: Some(TESTS_TIME),
            next_sandboxes: 2,
            ..Recipe::default()
        };
        Compilation { context: self.context, recipe }.run()
    }

    fn binary_name(&self) -> String {
        format!("whymark-binary{}", std::env::consts::EXE_SUFFIX)
    }

    fn library_name(&self) -> String {
        format!("lib{}.rlib", self.name())
    }

    fn extern_flag(&self, built: &Files) -> String {
        let has_library = built.contains_key(&self.library_name());
        if has_library {
            format!("--extern {}={}", self.name(), self.library_name())
        } else {
            String::new()
        }
    }

    /// What the tests are built with: the library, the binary if they start it, and `start.c`.
    fn build(&self) -> BuildResult<Files> {
        let (suite, mut built) = (&self.context.suite, Files::new());
        let starts_binary = suite
            .files
            .values()
            .any(|saved| String::from_utf8_lossy(saved).contains("CARGO_BIN_EXE_"));
        let needs_library = self.binary.is_some() && starts_binary
            || suite.test_files.iter().any(|path| !self.is_inside(path));
        let library = self
            .library
            .iter()
            .filter(|_| needs_library)
            .map(|root| (root, "lib", self.library_name()));
        let binary = self
            .binary
            .iter()
            .filter(|_| starts_binary)
            .map(|root| (root, "bin", self.binary_name()));
        for (root, kind, output) in library.chain(binary) {
            let options = format!(
                "--crate-type {kind} --crate-name {} {}",
                self.name(),
                self.extern_flag(&built)
            );
            match self.compile(
                self.sources.clone().into_iter().chain(built.clone()).collect(),
                root,
                &options,
            )? {
                Ok(made) => drop(built.insert(output, made)),
                Err(error) => return Ok(Err(error)),
            }
        }
        if cfg!(target_os = "linux") {
            let files = [REPORT_SOURCE, (".whymark/start.c", include_str!("start.c"))];
            let recipe = Recipe {
                files: files.map(|(path, code)| (path.to_owned(), code.into())).into(),
                steps: vec![
                    command("/bin/sh -c")
                        .into_iter()
                        .chain([format!("cc -c .whymark/start.c -o {OUTPUT}")])
                        .collect(),
                ],
                ..Recipe::default()
            };
            let object = Compilation { context: self.context, recipe }.stored()?;
            let unusable = |error: CompileError| {
                Fault(format!("Rust's tests need a C compiler ({})", error.headline))
            };
            built.insert(START_OBJECT.to_owned(), object.map_err(unusable)?);
        }
        Ok(Ok(built))
    }

    /// With `repairs`, a function that does not compile with the submission only fails its tests.
    fn build_tests(&self, path: &str, built: &Files, repairs: bool) -> BuildResult<TestProgram> {
        let (suite, mut files) = (&self.context.suite, built.clone());
        let mut root = path;
        if self.is_inside(path) {
            root = self.root();
            files.extend(self.with_test_module(path));
        } else {
            files.extend(suite.files.clone());
        }
        let linking = if cfg!(target_os = "linux") { LINUX_FLAGS } else { "" };
        let options = format!(
            "--test --crate-name tests --error-format short {linking} {}",
            self.extern_flag(built)
        );
        let (mut unfit, mut first) = (Vec::new(), None);
        for _ in 0..=MAX_REPAIR_ROUNDS {
            let error = match self.compile(files.clone(), root, &options)? {
                Ok(program) => {
                    let mut folder = suite::folder_of_compiled(self.context);
                    folder.extend(
                        built
                            .get_key_value(&self.binary_name())
                            .map(|(name, it)| (name.clone(), it.clone())),
                    );
                    return Ok(Ok(TestProgram::new(path, program, folder, unfit)));
                }
                Err(error) => error,
            };
            let found = mismatches(&error.log, path).filter(|_| repairs);
            first.get_or_insert(error);
            let Some(repaired) =
                found.and_then(|all| repair(&parse(path, &files[path]), path, all, &mut unfit))
            else {
                break;
            };
            files.insert(path.to_owned(), repaired.into());
        }
        Ok(Err(first.unwrap_or_default()))
    }

    /// The crate with this file as its only module of tests. `src/a/tests.rs` belongs to the module `a`.
    fn with_test_module(&self, path: &str) -> Files {
        let mut files = self.sources.clone();
        for (own, saved) in files.iter_mut().filter(|(own, _)| own.ends_with(".rs")) {
            *saved = without_tests(&parse(own, saved)).into();
        }
        let module = folder(path).trim_end_matches('/');
        let parents = [format!("{module}.rs"), format!("{module}/mod.rs"), self.root().to_owned()];
        if let Some(parent) = parents.iter().find(|parent| files.contains_key(*parent)) {
            let name = file_name(without_extension(path));
            files.insert(
                parent.clone(),
                format!("{}\nmod {name};\n", text::decode(&files[parent])).into(),
            );
        }
        files.insert(path.to_owned(), self.context.suite.files[path].clone());
        files
    }
}

/// Without the student's own tests, and the modules that are only for tests.
fn without_tests(source: &ParsedFile) -> String {
    let text = source.text();
    let is_for_tests = |one: &Declaration| {
        let head = &text[one.span.start..one.body.as_ref().map_or(one.span.end, |body| body.start)];
        one.is_test
            || head.replace(' ', "").contains("#[cfg(test)]")
                && one.signature.split(' ').contains(&"mod")
    };
    with_replacements(
        text,
        declarations(source).into_iter().filter(is_for_tests).map(|one| (one.span, "")).collect(),
    )
}

/// A `use` that names something missing takes all that there is, and a function gets a stub.
fn repair(
    source: &ParsedFile,
    path: &str,
    mut found: Vec<Mismatch>,
    unfit: &mut Vec<String>,
) -> Option<String> {
    let (text, mut cuts) = (source.text(), Vec::new());
    for import in source.nodes().filter(|node| node.kind() == "use_declaration") {
        let lines = import.start_position().row as u32 + 1..=import.end_position().row as u32 + 1;
        if found.extract_if(.., |one| lines.contains(&one.line)).count() > 0 {
            let module: Node<'_> =
                import.child_by_field_name("argument")?.child_by_field_name("path")?;
            cuts.push((module.end_byte()..import.end_byte(), "::*;"));
        }
    }
    if !cuts.is_empty() {
        return Some(with_replacements(text, cuts));
    }
    suite::without_bodies(path, text, &found, |why| {
        unfit.push(why.to_owned());
        run::unfit_body(unfit.len() - 1)
    })
}
