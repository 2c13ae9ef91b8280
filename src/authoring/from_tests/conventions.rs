//! Folders whose own conventions say which files are what, put into the usual form.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::languages::paths::{extension, file_name, folder, stem};
use crate::model::Files;
use crate::syntax::{self, DeclarationKind, ParsedFile, declarations};
use crate::text;

const EXERCISM_FILE: &str = ".meta/config.json";
/// A framework's own sources have tests of their own.
const FRAMEWORK_FOLDERS: [&str; 6] =
    ["googletest", "googlemock", "gtest", "gmock", "catch2", "unity"];
/// What a course carries of its framework.
pub const FRAMEWORK_FILES: [&str; 6] = [
    "unity.c",
    "unity.h",
    "unity_internals.h",
    "catch.hpp",
    "catch_amalgamated.hpp",
    "catch_amalgamated.cpp",
];

#[derive(Deserialize)]
struct Exercise {
    files: ExerciseFiles,
}

#[derive(Deserialize)]
struct ExerciseFiles {
    /// What students write.
    solution: Vec<String>,
    #[serde(alias = "exemplar")]
    example: Vec<String>,
}

/// Gives the paths in the solution that students are known to write.
pub fn normalize(files: &mut Files) -> BTreeSet<String> {
    let is_frameworks = |path: &str| {
        folder(path).to_lowercase().split('/').any(|part| FRAMEWORK_FOLDERS.contains(&part))
    };
    let has_own_sources = files.keys().any(|path| {
        ["gtest-all.cc", "catch_session.cpp", "generate_test_runner.rb"].contains(&file_name(path))
    });
    files.retain(|path, _| {
        !has_own_sources || !is_frameworks(path) || FRAMEWORK_FILES.contains(&file_name(path))
    });
    let written = from_exercism(files);
    for path in Vec::from_iter(
        files.keys().filter(|path| path.ends_with(".rs") && folder(path).contains("src/")).cloned(),
    ) {
        files.extend(with_tests_apart(&path, &text::decode(&files[&path])));
    }
    written
}

/// An exercise's stubs become `starter`, and its examples `solution`.
fn from_exercism(files: &mut Files) -> BTreeSet<String> {
    let saved = files.get(EXERCISM_FILE).map(|saved| text::decode(saved)).unwrap_or_default();
    let Ok(Exercise { files: ExerciseFiles { solution: mut stubs, example } }) =
        serde_json::from_str(&saved)
    else {
        return BTreeSet::new();
    };
    stubs.retain(|path| syntax::is_source(path));
    let mut solution = Files::new();
    for (path, saved) in example.iter().filter_map(|path| files.get_key_value(path)) {
        let namesake = stubs.iter().find(|stub| file_name(stub) == file_name(path));
        let is_free = |stub: &&String| {
            extension(stub) == extension(path)
                && !solution.contains_key(*stub)
                && example.iter().all(|other| file_name(other) != file_name(stub))
        };
        let beside = || [stubs.first().map_or("", |stub| folder(stub)), file_name(path)].concat();
        let place = namesake.or(stubs.iter().find(is_free)).cloned().unwrap_or_else(beside);
        solution.insert(place, saved.clone());
    }
    for stub in &stubs {
        if let Some(saved) = files.remove(stub) {
            solution.entry(stub.clone()).or_insert(saved.clone());
            files.insert(format!("starter/{stub}"), saved);
        }
    }
    files.retain(|path, _| !path.starts_with('.') || !path.contains('/'));
    files.extend(solution.iter().map(|(path, saved)| (format!("solution/{path}"), saved.clone())));
    solution.into_keys().collect()
}

/// Each module of tests in a Rust source gets a file of its own, as `mod tests;` would find it.
fn with_tests_apart(path: &str, code: &str) -> Files {
    let declared = declarations(&ParsedFile::new(path, code));
    let is_root = ["lib", "main", "mod"].contains(&stem(path));
    let inside =
        if is_root { folder(path).to_owned() } else { format!("{}{}/", folder(path), stem(path)) };
    let (mut files, mut rest) = (Files::new(), code.to_owned());
    for module in declared
        .iter()
        .rev()
        .filter(|one| one.kind == DeclarationKind::Class && one.classes.is_empty())
    {
        let has_tests =
            declared.iter().any(|one| one.is_test && module.span.contains(&one.span.start));
        if let Some(body) = module.body.as_ref().filter(|_| has_tests) {
            let tests =
                textwrap::dedent(code[body.start + 1..body.end - 1].trim_start_matches('\n'));
            files.insert(format!("{inside}{}.rs", module.name), tests.into());
            rest.replace_range(module.span.clone(), "");
            files.insert(path.to_owned(), format!("{}\n", rest.trim_end()).into());
        }
    }
    files
}
