//! Code that could forge a test's result. It is flagged for staff, and never changes a score.

use std::sync::LazyLock;

use regex::Regex;

use super::data::Suite;
use super::framework::Arrangement;
use crate::languages::crash::without_comments;
use crate::model::Note;
use crate::syntax::ParsedFile;
use crate::text;

/// Ways into a framework that shares the program's process.
const INTERNALS: [&str; 12] = [
    "_pytest",
    "whymark_suite",
    "whymark.TestServer",
    "whymark.Channel",
    "sys._getframe",
    "currentframe",
    "inspect.stack",
    "gc.get_",
    "__subclasses__",
    "sys.modules",
    "setAccessible",
    "sun.misc",
];
const EQUAL_TO_ALL: &str =
    r"def __eq__\([^)\n]*\)[^:\n]*:\s*return True|boolean equals\([^)\n]*\)\s*\{\s*return true";
const PRINTED_RESULT: &str = r#"(["'`]|\\n)(ok (\d|%|\{|\$|- )|1\.\.\d|TAP version)|<testcase"#;

pub fn review_notes(arranged: &Arrangement, suite: &Suite) -> Vec<Note> {
    let of_file = |path: &String| {
        let saved = text::decode(arranged.files.get(path)?);
        // Most files can be ruled out without parsing them.
        first_sign(&saved, suite)?;
        let code = without_comments(&ParsedFile::new(path, saved));
        let (at, what) = first_sign(&code, suite)?;
        let line = code[..at].matches('\n').count() + 1;
        Some(
            Note::for_review(
                "suspicious-code",
                format!("{path}:{line} {what}, so staff should look at it."),
            )
            .about(path),
        )
    };
    arranged.sources.iter().filter_map(of_file).take(3).collect()
}

/// Where the code does something suspicious, and what.
fn first_sign(code: &str, suite: &Suite) -> Option<(usize, String)> {
    static EQUALITY: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(EQUAL_TO_ALL).ok());
    static RESULT: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(PRINTED_RESULT).ok());
    let internal = || {
        let (at, word) = INTERNALS.iter().find_map(|word| Some((find_name(code, word)?, word)))?;
        Some((at, format!("uses {word}, which can reach the test framework")))
    };
    let equality = || {
        (code.contains("__eq__") || code.contains("boolean equals")).then_some(())?;
        let at = EQUALITY.as_ref()?.find(code)?.start();
        Some((at, "makes an object equal to everything".to_owned()))
    };
    let printed = || {
        suite.command.as_ref()?;
        let at = RESULT.as_ref()?.find(code)?.start();
        Some((at, "holds text that looks like a test's result".to_owned()))
    };
    internal().or_else(equality).or_else(printed)
}

/// Where a name stands that is not part of a longer one. One that ends in `_` is a prefix.
fn find_name(code: &str, name: &str) -> Option<usize> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    code.match_indices(name).map(|(at, _)| at).find(|&at| {
        !code[..at].ends_with(is_in_name)
            && (name.ends_with('_') || !code[at + name.len()..].starts_with(is_in_name))
    })
}
