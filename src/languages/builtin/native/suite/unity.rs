//! Unity, which a course carries.

use itertools::Itertools;

use super::super::includes::includes;
use super::adapter::{Adapter, Library};
use super::build::{build, build_plain};
use super::framework::{harnessed, plain};
use crate::languages::build::{BuildResult, CompileError};
use crate::languages::paths::file_name;
use crate::languages::suite::{self, Framework};
use crate::model::{Files, Run};
use crate::syntax::{Declaration, DeclarationKind, ParsedFile, declarations};
use crate::text;

pub static UNITY: Framework = Framework {
    recognizes: |path, code| {
        file_name(path) != SOURCE && includes(path, code, |name| file_name(name) == "unity.h")
    },
    ..harnessed("Unity", &PLAIN, |context| build(context, &ADAPTER))
};

static PLAIN: Framework = plain("plain Unity", "c", |it| build_plain(it, &ADAPTER));

static ADAPTER: Adapter = Adapter {
    library,
    macros: &["TEST_", "UNITY_", "RUN_TEST"],
    is_program,
    prepare: with_main,
    arguments: "",
    plain: ("", read_plain),
};

const SOURCE: &str = "unity.c";
const HEADERS: [&str; 2] = ["unity.h", "unity_internals.h"];
/// A runner from Unity's generator calls this itself, and so cannot be told which tests to run.
const GENERATED_RUNNER_CALL: &str = "UnityConcludeTest";

fn library(files: &Files) -> BuildResult<Library> {
    let Some(source) = files.keys().find(|path| file_name(path) == SOURCE) else {
        let headline = format!("{SOURCE} is not among the tests' files");
        return Ok(Err(CompileError::new(headline)));
    };
    let is_own = |path: &&String| {
        HEADERS.contains(&file_name(path))
            || path.ends_with(".c") && text::decode(&files[*path]).contains(GENERATED_RUNNER_CALL)
    };
    let adapter = include_str!("unity.c").replace("WHYMARK_UNITY_SOURCE", &format!("\"{source}\""));
    Ok(Ok(Library {
        title: "Unity",
        prelude: "#define UnityDefaultTestRun whymark_run_unity_test\n".into(),
        source: ("unity_adapter.c", adapter),
        files: files.keys().filter(is_own).chain([source]).cloned().collect(),
        ..Library::default()
    }))
}

fn functions(source: &ParsedFile) -> Vec<Declaration> {
    declarations(source).into_iter().filter(|one| one.kind == DeclarationKind::Function).collect()
}

/// Those that Unity's generator would run.
fn test_names(source: &ParsedFile) -> Vec<String> {
    let is_test = |one: &Declaration| {
        let head = one.signature.replace(' ', "").replace("(void)", "()");
        head.ends_with(&format!("void{}()", one.name))
            && ["test", "spec", "should"].iter().any(|start| one.name.starts_with(start))
    };
    functions(source).into_iter().filter(is_test).map(|one| one.name).collect()
}

fn defines(source: &ParsedFile, name: &str) -> bool {
    functions(source).iter().any(|one| one.name == name)
}

/// It has a `main`, or tests that no other file runs.
fn is_program(source: &ParsedFile, all: &[&ParsedFile]) -> bool {
    let names = test_names(source);
    let runs_them = |other: &&ParsedFile| {
        let mut calls = other.words().map(|(_, word)| word).tuple_windows::<(_, _, _)>();
        !defines(other, &names[0]) && calls.any(|call| call == ("RUN_TEST", "(", &*names[0]))
    };
    defines(source, "main") || !names.is_empty() && !all.iter().any(runs_them)
}

/// Adds what the generator would.
fn with_main(source: &ParsedFile, is_program: bool) -> String {
    let mut code = source.text().to_owned();
    if is_program && !defines(source, "main") {
        let lacking = ["setUp", "tearDown"].into_iter().filter(|name| !defines(source, name));
        code.extend(lacking.map(|name| format!("\n__attribute__((weak)) void {name}(void) {{}}")));
        let runs = test_names(source).iter().map(|name| format!("RUN_TEST({name});")).join(" ");
        code += &format!("\nint main(void) {{ UNITY_BEGIN(); {runs} return UNITY_END(); }}\n");
    }
    code
}

/// A result is the file, the line, the name and the verdict, joined by colons.
fn read_plain(path: &str, output: &str) -> Run {
    let result = |line: &str| {
        let mut fields = line.split(':').tuple_windows();
        let is_result = |(line, _, verdict): &(&str, &str, &str)| {
            line.parse::<u32>().is_ok() && ["PASS", "FAIL", "IGNORE"].contains(verdict)
        };
        fields.find(is_result).map(|(_, name, verdict)| (name.to_owned(), verdict == "PASS"))
    };
    suite::verdicts_in(path, output.lines().filter_map(result))
}
