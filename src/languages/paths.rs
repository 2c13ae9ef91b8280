//! The parts of a submitted file's path, and what its name says about the file.

const DRAFT_WORDS: [&str; 21] = [
    "old", "draft", "drafts", "backup", "bak", "copy", "wip", "broken", "scratch", "tmp", "temp",
    "unused", "starter", "template", "test", "tests", "tester", "testing", "setup", "conftest",
    "notes",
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

/// Code that a program may load, but that is not where it starts.
pub fn is_vendored(path: &str) -> bool {
    let is_vendored = |part: &str| {
        part.starts_with('.') || ["node_modules", "vendor", "venv", "target"].contains(&part)
    };
    path.split('/').any(is_vendored)
}
