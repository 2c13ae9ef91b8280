//! Imports point only up the table in ARCHITECTURE.md.

use std::collections::HashMap;

use regex::Regex;
use walkdir::WalkDir;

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
