//! Imports point only up the table in ARCHITECTURE.md, and never form a cycle between files.

use std::collections::HashMap;

use regex::Regex;
use walkdir::WalkDir;

use super::module_graph::{ModuleGraph, code};
use crate::support::{project, read};

/// Each module with the number of its row.
fn layers() -> HashMap<String, usize> {
    let map = read(project("ARCHITECTURE.md"));
    let rows = map
        .lines()
        .skip_while(|line| !line.starts_with("| Module"))
        .take_while(|line| line.starts_with('|'));
    let names = |(row, line): (usize, &str)| {
        let names = line.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        names.map(|name| (name.to_owned(), row)).collect::<Vec<_>>()
    };
    rows.enumerate().flat_map(names).collect()
}

/// Each source file's top module, path and text.
fn sources() -> Vec<(String, String, String)> {
    let files = WalkDir::new(project("src")).into_iter().map(|entry| entry.unwrap().into_path());
    let source = |path: std::path::PathBuf| {
        let name = path.strip_prefix(project("src")).unwrap().to_str().unwrap().to_owned();
        (name.split(['/', '.']).next().unwrap().to_owned(), name, read(path))
    };
    let all = files
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .map(source);
    all.filter(|(module, ..)| module != "lib" && module != "main").collect()
}

#[test]
fn imports_point_one_way() {
    let layers = layers();
    let (paths, first_parts) = (
        Regex::new(r"\bcrate::(\w+|\{[^;]*\};)").unwrap(),
        Regex::new(r"(?:^|[{,])\s*([a-z_0-9]+)").unwrap(),
    );
    let nested = Regex::new(r"::\{[^}]*\}").unwrap();
    for (module, file, text) in sources() {
        let own = layers.get(&module).unwrap_or_else(|| panic!("ARCHITECTURE.md lacks {module}"));
        for path in paths.captures_iter(&text) {
            for used in first_parts.captures_iter(&nested.replace_all(&path[1], "")) {
                let used = &used[1];
                assert!(used == module || layers[used] < *own, "{file} imports {used}");
                let knows_assignments = ["rules", "spec", "pipeline"].contains(&used);
                assert!(module != "report" || !knows_assignments, "{file} imports {used}");
            }
        }
    }
}

#[test]
fn only_the_sandbox_may_allow_unsafe_code() {
    for (module, file, text) in sources() {
        assert!(module == "sandbox" || !text.contains("unsafe_code"), "{file}");
    }
}

fn is_test(file: &str) -> bool {
    file.ends_with("/tests.rs") || file.contains("/tests/")
}

#[test]
fn no_files_import_each_other_in_a_cycle() {
    let sources = sources();
    let files = sources.iter().map(|(_, file, text)| (file.as_str(), text.as_str()));
    let cycles = ModuleGraph::new(files.filter(|(file, _)| !is_test(file))).cycles();
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn a_cycle_is_found_however_its_imports_are_written() {
    let cycles = |c: &str| {
        let parent = "mod b;\nmod c;\npub use b::{B, make as build};\npub use c::*;";
        let b = "use super::C;\npub struct B(C);\npub fn make() {}";
        let c = format!("pub struct C;\n{c}");
        ModuleGraph::new([("a/mod.rs", parent), ("a/b.rs", b), ("a/c.rs", &c)]).cycles()
    };
    for import in [
        "use super::b::B;",
        "use super::b::*;",
        "use crate::{a::{self, B}};",
        "use crate::a as parent; fn f() { parent::build() }",
        "fn f() -> super::B {}",
    ] {
        assert_eq!(cycles(import), ["a/b.rs -> a/c.rs -> a/b.rs"], "{import}");
    }
    for harmless in ["// super::B", "use other::B;", "#[cfg(test)]\nmod tests { use crate::a::B; }"]
    {
        assert_eq!(cycles(harmless), [""; 0], "{harmless}");
    }
    let parent_and_child =
        [("a/mod.rs", "mod b;\npub fn f() { b::g() }"), ("a/b.rs", "pub fn g() { super::f() }")];
    assert_eq!(ModuleGraph::new(parent_and_child).cycles(), ["a/mod.rs -> a/b.rs -> a/mod.rs"]);
}

#[test]
fn only_the_assignments_module_names_the_bundled_assignments() {
    let names = Regex::new(r"\b(cave|match3)::|::(cave|match3)\b|\bmod (cave|match3)\b").unwrap();
    let (inside, outside): (Vec<_>, Vec<_>) = sources()
        .into_iter()
        .filter(|(_, _, text)| names.is_match(&code(text)))
        .map(|(_, file, _)| file)
        .partition(|file| file.starts_with("assignments/"));
    assert_eq!(outside, [""; 0]);
    assert!(!inside.is_empty());
}
