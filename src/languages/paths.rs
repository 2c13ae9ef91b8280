//! The parts of a submitted file's path, and what its name says about the file.

use crate::model::Files;
use crate::sandbox::Place;

/// A file with one of these in its path is tried after the others.
const DRAFT_WORDS: [&str; 24] = [
    "old", "draft", "drafts", "backup", "bak", "copy", "wip", "broken", "scratch", "tmp", "temp",
    "unused", "starter", "template", "test", "tests", "tester", "testing", "setup", "conftest",
    "notes", "vendor", "venv", "target",
];

/// The name of the file that whymark adds to a submission in order to call its functions.
pub const HARNESS_STEM: &str = "WhymarkCalls";

pub fn is_harness(path: &str) -> bool {
    stem(path) == HARNESS_STEM
}

/// The folder of a path with its `/`, or nothing.
pub fn folder(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

pub fn file_name(path: &str) -> &str {
    &path[folder(path).len()..]
}

/// The name by which two files count as versions of one. Each `mod.rs` goes by its folder.
pub fn distinct_name(path: &str) -> &str {
    let start = if file_name(path) == "mod.rs" {
        folder(folder(path).trim_end_matches('/'))
    } else {
        folder(path)
    };
    &path[start.len()..]
}

pub fn stem(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or(file_name(path), |(stem, _)| stem)
}

pub fn without_extension(path: &str) -> &str {
    &path[..folder(path).len() + stem(path).len()]
}

/// In lower case, without the dot.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map(|(_, end)| end.to_lowercase()).unwrap_or_default()
}

/// The path with `/` between its parts, and without `.` and `..`.
pub fn normalize(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The words of a name, in lower case: `src/OldCave2` has src, old and cave.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, c) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if !c.is_alphabetic() || (c.is_uppercase() && before.is_lowercase()) {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase().filter(|c| c.is_alphabetic()));
    }
    spaced.split_whitespace().map(String::from).collect()
}

pub fn is_draft_word(word: &str) -> bool {
    DRAFT_WORDS.contains(&word)
}

/// Whether a path is named like a draft or a test.
pub fn is_draft(path: &str) -> bool {
    words(path).iter().any(|word| is_draft_word(word))
}

/// What a full path could be within the current folder of some sandbox, longest first.
pub fn within_work_folder(path: &str) -> impl Iterator<Item = &str> {
    let after_each_slash = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
    after_each_slash.filter_map(|rest| rest.strip_prefix(Place::Work.name())?.strip_prefix('/'))
}

/// An installed package, or an editor's own file. A program may load it, but does not start in it.
pub fn is_vendored(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.') || part == "node_modules")
}

/// Whether a file could be added at this path: no file or folder has it, and no file is above it.
pub fn is_free(files: &Files, path: &str) -> bool {
    let beneath = format!("{path}/");
    let is_folder =
        files.range(beneath.clone()..).next().is_some_and(|(other, _)| other.starts_with(&beneath));
    let is_beneath_a_file = path.match_indices('/').any(|(at, _)| files.contains_key(&path[..at]));
    !files.contains_key(path) && !is_folder && !is_beneath_a_file
}

/// Every folder above a file, each with its `/`, from the top.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    [""].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[..=at]))
}
