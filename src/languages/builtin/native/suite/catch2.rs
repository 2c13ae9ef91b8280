//! Catch2: version 2 or 3, installed or carried by the course.

use itertools::Itertools;
use quick_xml::events::Event;
use quick_xml::{Reader, XmlVersion};

use super::super::includes::{all_included, includes};
use super::adapter::{Adapter, Library, has_test_macro};
use super::build::{build, build_plain};
use super::framework::{harnessed, plain};
use crate::languages::build::{BuildResult, CompileError};
use crate::languages::paths::{file_name, without_extension};
use crate::languages::suite::{self, Framework, Packages, with_replacements};
use crate::model::{Files, Run};
use crate::syntax::{ParsedFile, declarations};
use crate::text;

pub static CATCH2: Framework = Framework {
    recognizes: |path, code| {
        includes(path, code, |name| {
            name.starts_with("catch2/") || SINGLE_HEADERS.contains(&file_name(name))
        })
    },
    packages: |files, _| {
        let package = if version_3_headers(files).is_empty() { "catch2" } else { "libcatch2-dev" };
        Packages {
            apt: Vec::from_iter(carried(files).is_none().then_some(package)),
            ..Packages::default()
        }
    },
    ..harnessed("Catch2", &PLAIN, |context| build(context, &ADAPTER))
};

static PLAIN: Framework = plain("plain Catch2", "cpp", |it| build_plain(it, &ADAPTER));

static ADAPTER: Adapter = Adapter {
    library,
    macros: &["REQUIRE", "CHECK", "INTERNAL_CATCH_", "CATCH_", "TEST_CASE", "SECTION", "FAIL"],
    is_program: has_test_macro,
    prepare: without_main,
    // Newer versions shuffle the tests, and seed their generators by chance.
    arguments: "--order decl --rng-seed 1 --out .whymark-report.txt",
    plain: ("--order decl --rng-seed 1 --reporter xml --out {results}", read_plain),
};

/// Of version 2 and of version 3.
const SINGLE_HEADERS: [&str; 2] = ["catch.hpp", "catch_amalgamated.hpp"];
const VERSION_2_SETTINGS: &str =
    "#define CATCH_CONFIG_RUNNER\n#define CATCH_CONFIG_NO_POSIX_SIGNALS\n";
const VERSION_3_PARTS: [&str; 5] = [
    "catch2/catch_session.hpp",
    "catch2/catch_test_case_info.hpp",
    "catch2/catch_version_macros.hpp",
    "catch2/reporters/catch_reporter_event_listener.hpp",
    "catch2/reporters/catch_reporter_registrars.hpp",
];
const VERSION_3_ADVICE: &str = "run `sudo apt install libcatch2-dev`, set CMAKE_PREFIX_PATH to where it is, \
                                or put catch_amalgamated.hpp and .cpp among the tests' `support`";

fn carried(files: &Files) -> Option<&String> {
    files.keys().find(|path| SINGLE_HEADERS.contains(&file_name(path)))
}

fn version_3_headers(files: &Files) -> Vec<String> {
    let is_own = |name: &String| name.starts_with("catch2/") && name != "catch2/catch.hpp";
    all_included(files).into_iter().filter(is_own).collect()
}

fn library(files: &Files) -> BuildResult<Library> {
    let include =
        |names: &[String]| names.iter().map(|name| format!("#include \"{name}\"\n")).join("");
    let mut library = Library { title: "Catch2", ..Library::default() };
    let (headers, own) = match (carried(files), version_3_headers(files)) {
        (Some(path), _) if file_name(path) == SINGLE_HEADERS[1] => {
            let source = format!("{}.cpp", without_extension(path));
            if !files.contains_key(&source) {
                let headline = format!("{source} is not among the tests' files");
                return Ok(Err(CompileError::new(headline)));
            }
            library.files = [path.clone(), source.clone()].into();
            (
                vec![path.clone()],
                format!("#define CATCH_AMALGAMATED_CUSTOM_MAIN\n{}", include(&[source])),
            )
        }
        (Some(path), _) => {
            library.files = [path.clone()].into();
            (
                vec![path.clone()],
                VERSION_2_SETTINGS.to_owned() + &include(std::slice::from_ref(path)),
            )
        }
        (None, headers) if headers.is_empty() => {
            let headers = vec!["catch2/catch.hpp".to_owned()];
            library.installed = Some(("catch2/catch.hpp", "run `sudo apt install catch2`"));
            (headers.clone(), VERSION_2_SETTINGS.to_owned() + &include(&headers))
        }
        (None, headers) => {
            (library.title, library.link_flags) = ("Catch2 3", "-lCatch2");
            library.installed = Some((VERSION_3_PARTS[0], VERSION_3_ADVICE));
            (headers, include(&VERSION_3_PARTS.map(String::from)))
        }
    };
    let settings = settings(files, &library);
    library.prelude = settings.clone() + &include(&headers);
    library.source = ("catch2.cpp", [&settings, &own, include_str!("catch2.cpp")].concat());
    Ok(Ok(library))
}

/// The tests' own, which must come before the header. The `main` is ours.
fn settings(files: &Files, library: &Library) -> String {
    let texts = files.iter().filter(|(path, _)| !library.files.contains(*path));
    let texts = texts.map(|(_, saved)| text::decode(saved)).collect_vec();
    let name = |line: &'_ str| {
        let name = line.trim().strip_prefix("#define CATCH_CONFIG_")?.split_whitespace().next()?;
        (!["MAIN", "RUNNER"].contains(&name)).then(|| format!("{}\n", line.trim()))
    };
    texts.iter().flat_map(|code| code.lines()).filter_map(name).unique().collect()
}

/// A course's own would need the framework's code in its file, which takes ten times as long to compile.
fn without_main(source: &ParsedFile, _: bool) -> String {
    let mains = declarations(source).into_iter().filter(|one| one.name == "main");
    with_replacements(source.text(), mains.map(|main| (main.span, "")).collect())
}

fn read_plain(path: &str, report: &str) -> Run {
    let (mut reader, mut name, mut named) = (Reader::from_str(report), None, Vec::new());
    reader.config_mut().expand_empty_elements = true;
    while let Ok(event) = reader.read_event() {
        let element = match event {
            Event::Start(element) => element,
            Event::Eof => break,
            _ => continue,
        };
        let attribute = |key: &str| {
            let found = element.try_get_attribute(key).ok()??;
            Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
        };
        match element.local_name().as_ref() {
            "TestCase" => name = attribute("name"),
            "OverallResult" => {
                let is_skipped = attribute("skips").is_some_and(|count| count != "0");
                named.extend(
                    name.take().zip(attribute("success").map(|it| it == "true" && !is_skipped)),
                );
            }
            _ => {}
        }
    }
    suite::verdicts_in(path, named)
}
