//! Which files a source may include. A compiler is given only those.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::languages::paths::{file_name, folder, normalize};
use crate::model::Files;
use crate::syntax::{Dialect, ParsedFile};

/// As they are written, whatever `#if` or comment they stand in. A framework's header is too large
/// to parse for each submission.
pub fn included_names(code: &[u8]) -> Vec<String> {
    static INCLUDE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"(?m-u)^(?:\xEF\xBB\xBF)?[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)"#).ok()
    });
    let found = INCLUDE.iter().flat_map(|pattern| pattern.captures_iter(code));
    found.map(|found| String::from_utf8_lossy(&found[1]).into_owned()).collect()
}

/// The file beside `user`, or else all of that name.
pub fn resolve<'f>(name: &str, user: &str, files: &'f Files) -> Vec<&'f String> {
    match files.get_key_value(&normalize(&[folder(user), name].concat())) {
        Some((path, _)) => vec![path],
        None => files.keys().filter(|path| file_name(path) == file_name(name)).collect(),
    }
}

/// The files that this code includes, directly or through each other.
pub fn included_by(path: &str, code: &[u8], files: &Files) -> Files {
    let (mut found, mut waiting) = (Files::new(), vec![(path, code)]);
    while let Some((user, code)) = waiting.pop() {
        for used in included_names(code).iter().flat_map(|name| resolve(name, user, files)) {
            if used != path && found.insert(used.clone(), files[used].clone()).is_none() {
                waiting.push((used, &files[used]));
            }
        }
    }
    found
}

/// The names that any of the files includes.
pub fn all_included(files: &Files) -> BTreeSet<String> {
    files.values().flat_map(|saved| included_names(saved)).collect()
}

/// Whether it is C or C++, and includes a header for whose name `is_wanted` holds.
pub fn includes(path: &str, code: &str, is_wanted: fn(&str) -> bool) -> bool {
    ParsedFile::new(path, "").dialect() == Some(Dialect::C)
        && included_names(code.as_bytes()).iter().any(|name| is_wanted(name))
}
