//! Telling node:test's files from Jest's, and starting either harness.

use std::time::Duration;

use super::folder::{self, SETTINGS};
use super::{exports, skipped};
use crate::languages::build::{
    BuildContext, BuildResult, Compilation, CompileError, Executable, Overhead, Recipe, command,
};
use crate::languages::records;
use crate::languages::suite::{
    self, Framework, Marks, PLAIN_RESULTS, Packages, Part, Parts, PlainSuite, ResidentSuite,
    Started,
};
use crate::model::{Bytes, Fault, Files, Limits};
use crate::sandbox::Place;
use crate::syntax::{Dialect, ParsedFile, declarations, has_tests_in_helpers};

pub static NODE_TEST: Framework = Framework {
    name: "node",
    language: Some("javascript"),
    recognizes: |path, code| {
        let source = ParsedFile::new(path, if code.contains("node:test") { code } else { "" });
        is_script(&source)
            && source.words().any(|(_, word)| word.get(1..word.len() - 1) == Some("node:test"))
    },
    companions: &["package.json"],
    packages: |_, _| Packages::default(),
    subjects: folder::subjects,
    arrange: folder::arrange,
    build: build_node,
    marks: MARKS,
    plain: Some(&PLAIN_NODE),
    embedded: None,
};

pub static JEST: Framework = Framework {
    name: "Jest",
    language: Some("javascript"),
    recognizes: declares_tests,
    companions: &SETTINGS,
    packages: |_, _| Packages { npm: vec!["jest"], ..Packages::default() },
    subjects: folder::subjects,
    arrange: folder::arrange,
    build: build_jest,
    marks: MARKS,
    plain: Some(&PLAIN_JEST),
    embedded: None,
};

static PLAIN_NODE: Framework = Framework {
    arrange: folder::arrange,
    ..suite::plain("plain node", "javascript", build_plain_node)
};
static PLAIN_JEST: Framework = Framework {
    arrange: folder::arrange,
    ..suite::plain("plain Jest", "javascript", build_plain_jest)
};

const MARKS: Marks = Marks { enable_skipped: Some(skipped::enable_skipped), ..Marks::NONE };
const NODE_OVERHEAD: Overhead = Overhead::new(100, 160, 32);
/// Jest loads Babel, and that its plugins, before the first test of a file.
const JEST_OVERHEAD: Overhead = Overhead::new(300, 512, 32);
const JEST_PREPARATION: Duration = Duration::from_secs(15);
const HARNESS: [(&str, &str); 7] = [
    ("whymark_suite.cjs", include_str!("whymark_suite.cjs")),
    ("whymark_node_test.cjs", include_str!("whymark_node_test.cjs")),
    ("whymark_jest.cjs", include_str!("whymark_jest.cjs")),
    ("whymark_code_cache.cjs", include_str!("whymark_code_cache.cjs")),
    ("whymark_plain.cjs", include_str!("whymark_plain.cjs")),
    ("whymark_silent.cjs", "module.exports = class {};"),
    ("whymark_link.cjs", "require('./whymark_suite.cjs').linkPackages();"),
];

fn is_script(source: &ParsedFile) -> bool {
    source.dialect() == Some(Dialect::JavaScript)
}

fn declares_tests(path: &str, code: &str) -> bool {
    let has_tests = |file: ParsedFile| {
        declarations(&file).iter().any(|one| one.is_test) || has_tests_in_helpers(&file)
    };
    is_script(&ParsedFile::new(path, "")) && has_tests(ParsedFile::new(path, code))
}

/// The files of `test_files` that are not only helpers.
fn programs(context: &BuildContext) -> Vec<String> {
    let suite = &context.suite;
    let has_tests = |path: &&String| {
        let code = suite.files.get(*path).map(|saved| String::from_utf8_lossy(saved));
        code.is_some_and(|code| declares_tests(path, &code) || (NODE_TEST.recognizes)(path, &code))
    };
    suite.test_files.iter().filter(has_tests).cloned().collect()
}

/// `arguments` are Node's. The tests' own paths follow them.
fn start(
    context: &BuildContext,
    limits: &Limits,
    arguments: &str,
    paths: &[String],
) -> Result<Started, Fault> {
    let mut sandbox = context.open_sandbox()?;
    sandbox.put(Place::Program, &HARNESS.map(|(name, code)| (name.to_owned(), code.into())).into());
    let mebibytes = ((limits.memory >> 20) + 128).to_string();
    let values = [
        ("program", &*sandbox.path(Place::Program, "")),
        ("temp", &sandbox.path(Place::Temp, "")),
        ("mebibytes", &mebibytes),
        ("results", PLAIN_RESULTS),
    ];
    let line = format!("{{tool}} --max-old-space-size={{mebibytes}} --no-warnings {arguments}");
    let mut launch = context.launch(&command(&line), &sandbox, &values);
    launch.command.extend(paths.iter().map(|path| format!("./{path}")));
    launch.environment.insert("WHYMARK_REQUEST".into(), sandbox.path(Place::Input, "request"));
    Ok(Started { sandbox, launch, uncharged: Vec::new() })
}

fn resident(context: &BuildContext, files: &[String], suite: ResidentSuite) -> Box<dyn Executable> {
    let (mut request, (students, instructors)) = (Vec::new(), suite::owners(context));
    records::write(&mut request, files);
    records::write(&mut request, students.keys());
    Box::new(ResidentSuite { request, students, instructors, ..suite })
}

/// Each file has a process of its own, as under `node --test`.
fn build_node(context: &BuildContext) -> BuildResult {
    let mut folder = folder::working_folder(context);
    exports::add_missing(&mut folder, context);
    let part = |path: String| {
        let files = [path.clone()];
        let arguments = "--require {program}whymark_node_test.cjs --test-reporter dot --test-reporter-destination {temp}dots";
        let start = move |context: &BuildContext, limits: &Limits| {
            start(context, limits, arguments, &files)
        };
        let suite = ResidentSuite::new(Box::new(start), folder.clone(), NODE_OVERHEAD);
        let suite = ResidentSuite { prefix: format!("{path}::"), ..suite };
        Part::of_file(&path, Ok(resident(context, std::slice::from_ref(&path), suite)))
    };
    join(context, programs(context).into_iter().map(part).collect())
}

fn build_jest(context: &BuildContext) -> BuildResult {
    let mut folder = folder::working_folder(context);
    if folder::has_native_modules(&folder) {
        exports::add_missing(&mut folder, context);
    }
    let arguments = format!("{} {{program}}whymark_jest.cjs", module_flag(&folder));
    let cache = Files::from_iter(code_cache(context).map(|data| ("code-cache".to_owned(), data)));
    let start = move |context: &BuildContext, limits: &Limits| {
        let mut started = start(context, limits, &arguments, &[])?;
        started.sandbox.put(Place::Program, &cache);
        Ok(started)
    };
    let suite = ResidentSuite::new(Box::new(start), folder, JEST_OVERHEAD);
    let suite =
        ResidentSuite { preparation_time: JEST_PREPARATION, reads_all_files: true, ..suite };
    join(
        context,
        vec![Part {
            prefix: String::new(),
            built: Ok(resident(context, &programs(context), suite)),
        }],
    )
}

/// It is made with staff's settings alone, since every submission uses it. Any failure just means
/// doing without.
fn code_cache(context: &BuildContext) -> Option<Bytes> {
    context.toolchain.environment.get("WHYMARK_PACKAGES")?;
    let own = HARNESS.iter().map(|(name, code)| (format!(".whymark/{name}"), (*code).into()));
    let mut files: Files = own.collect();
    files.extend(
        [("package.json", "{}"), ("whymark.test.js", "test('a', () => expect(1).toBe(1));")]
            .map(|(path, code)| (path.to_owned(), code.into())),
    );
    let settings = context.suite.files.iter().filter(|(path, _)| SETTINGS.contains(&path.as_str()));
    files.extend(settings.map(|(path, saved)| (path.clone(), saved.clone())));
    let line =
        format!("{{tool}} {} .whymark/whymark_code_cache.cjs {{output}}", module_flag(&files));
    let recipe = Recipe { files, steps: vec![command(&line)], ..Recipe::default() };
    Compilation { context, recipe }.stored().ok()?.ok()
}

fn join(context: &BuildContext, parts: Vec<Part>) -> BuildResult {
    Ok(match folder::reached(context) {
        Ok(reached) => Parts::join(context, parts, reached)?,
        Err(why) => Err(CompileError::new(why)),
    })
}

fn module_flag(folder: &Files) -> &'static str {
    if folder::has_native_modules(folder) { folder::MODULES_FLAG } else { "" }
}

fn build_plain_node(context: &BuildContext) -> BuildResult {
    let part = |path: String| {
        let files = [path.clone()];
        let arguments = "--require {program}whymark_link.cjs --test-reporter {program}whymark_plain.cjs \
                         --test-reporter-destination {results}";
        let suite = PlainSuite {
            start: Box::new(move |context, limits| start(context, limits, arguments, &files)),
            read: Box::new(suite::read_verdicts),
            folder: folder::working_folder(context),
            overhead: NODE_OVERHEAD,
        };
        Part::of_file(&path, Ok(Box::new(suite)))
    };
    Parts::join(context, programs(context).into_iter().map(part).collect(), Vec::new())
}

fn build_plain_jest(context: &BuildContext) -> BuildResult {
    let (folder, files) = (folder::working_folder(context), programs(context));
    let arguments = format!(
        "{} --require {{program}}whymark_link.cjs node_modules/jest/bin/jest.js --runInBand --ci --no-watchman \
         --testResultsProcessor {{program}}whymark_plain.cjs --runTestsByPath",
        module_flag(&folder)
    );
    let start = move |context: &BuildContext, limits: &Limits| {
        let mut started = start(context, limits, &arguments, &files)?;
        started.launch.environment.insert("WHYMARK_RESULTS".into(), PLAIN_RESULTS.into());
        Ok(started)
    };
    let read = Box::new(suite::read_verdicts);
    Ok(Ok(Box::new(PlainSuite { start: Box::new(start), read, folder, overhead: JEST_OVERHEAD })))
}
