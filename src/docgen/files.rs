//! Reading the project's sources, and keeping its generated files current.

use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Fails unless the file at `path` in docs/ holds `generated`.
pub fn assert_current(path: &str, generated: &str) {
    let file = project("docs").join(path);
    if env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::write(&file, generated).unwrap();
    }
    let is_current = fs::read_to_string(file).is_ok_and(|stored| stored == generated);
    assert!(is_current, "docs/{path} is stale; run `UPDATE_SCHEMAS=1 cargo test --lib docgen`");
}

/// The Rust code in a file or a folder of src/, without its tests.
pub fn source(path: &str) -> String {
    let entries = WalkDir::new(project("src").join(path)).sort_by_file_name().into_iter();
    let is_for_tests =
        |name: &str| ["tests", "tests.rs", "docgen"].into_iter().any(|other| name == other);
    entries
        .filter_entry(|entry| !is_for_tests(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.unwrap().into_path())
        .filter(|file| file.extension().is_some_and(|extension| extension == "rs"))
        .map(|file| {
            let text = fs::read_to_string(file).unwrap();
            text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()
        })
        .collect()
}
