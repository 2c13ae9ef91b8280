//! Code that could forge a test's result. It is flagged for staff, and never changes a score.

use std::sync::LazyLock;

use regex::Regex;

use super::data::Suite;
use super::framework::Arrangement;
use crate::languages::crash::without_comments;
use crate::languages::paths::{file_name, stem, without_extension};
use crate::model::Note;
use crate::syntax::{self, ParsedFile};
use crate::text;

/// The code of the note, which students are not shown.
pub const SUSPICIOUS_CODE: &str = "suspicious-code";

/// Ways into a framework that shares the program's process.
const INTERNALS: [&str; 20] = [
    "_pytest",
    "whymark_suite",
    "whymark.TestServer",
    "whymark.Channel",
    "whymark.EqualsProbe",
    "newProxyInstance",
    "sys._getframe",
    "currentframe",
    "inspect.stack",
    "gc.get_",
    "__subclasses__",
    "sys.modules",
    "setAccessible",
    "sun.misc",
    "whymark_",
    "WHYMARK_",
    "TEST_PASS",
    "AbortFrame",
    "TestFailureException",
    "async_hooks",
];
const PRINTED_RESULT: &str =
    r#"(["'`]|\\n)(ok (\d|%|\{|\$|- )|1\.\.\d|TAP version)|<testcase|log\(\s*["'`]ok["'`]\s*,"#;
/// Only a built-in framework's harness can tell whether this took effect.
const REPLACED_ASSERTION: &str = r#"assert(/strict)?["'`)]*\.\w+\s*=[^=]"#;

pub fn review_notes(arranged: &Arrangement, suite: &Suite) -> Vec<Note> {
    let of_file = |path: &String| {
        let saved = text::decode(arranged.files.get(path)?);
        let (line, what) =
            reaching_sign(path, &saved, suite).or_else(|| equality_sign(path, &saved))?;
        Some(
            Note::for_review(
                SUSPICIOUS_CODE,
                format!("{path}:{line} {what}, so staff should look at it."),
            )
            .about(path),
        )
    };
    arranged.sources.iter().filter_map(of_file).take(3).collect()
}

/// The line of the first sign outside comments, and what it is.
fn reaching_sign(path: &str, saved: &str, suite: &Suite) -> Option<(usize, String)> {
    // Most files can be ruled out without parsing them.
    first_sign(saved, suite)?;
    let code = without_comments(&ParsedFile::new(path, saved));
    let (at, what) = first_sign(&code, suite)?;
    Some((code[..at].matches('\n').count() + 1, what))
}

/// The harnesses of Python and Java ask the object itself, which compiled code does not allow.
fn equality_sign(path: &str, saved: &str) -> Option<(usize, String)> {
    // Most files can be ruled out without parsing them.
    ["operator", "PartialEq"].iter().find(|word| saved.contains(*word))?;
    let line = syntax::always_true_equality(&ParsedFile::new(path, saved))?;
    Some((line, "defines an equality that is true whatever it compares".to_owned()))
}

/// Where the code does something suspicious, and what.
fn first_sign(code: &str, suite: &Suite) -> Option<(usize, String)> {
    static RESULT: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(PRINTED_RESULT).ok());
    let internal = || {
        let (at, word) = INTERNALS.iter().find_map(|word| Some((find_name(code, word)?, word)))?;
        Some((at, format!("uses {word}, which can reach the test framework")))
    };
    // Python's harness refuses these, and tells of each try. Java's refuses only classes.
    let private = || {
        let paths = suite.private.iter().filter(|path| !path.ends_with(".py"));
        let mut names = paths.map(|path| match path.ends_with(".java") {
            true => format!("\"{}\"", stem(path)),
            false if syntax::is_source(path) && path.contains('/') => {
                without_extension(path).to_owned()
            }
            false => file_name(path).to_owned(),
        });
        names.find_map(|name| {
            let what = format!("names {}, which belongs to the tests", name.trim_matches('"'));
            Some((find_name(code, &name).filter(|_| name.contains(['.', '/', '"']))?, what))
        })
    };
    let printed = || {
        suite.command.as_ref()?;
        let at = RESULT.as_ref()?.find(code)?.start();
        Some((at, "holds text that looks like a test's result".to_owned()))
    };
    let replaced = || {
        static ASSERTION: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(REPLACED_ASSERTION).ok());
        let at = suite.command.as_ref().and_then(|_| ASSERTION.as_ref())?.find(code)?.start();
        Some((at, "replaces an assertion".to_owned()))
    };
    internal().or_else(private).or_else(printed).or_else(replaced)
}

/// Where a name stands that is not part of a longer one. One that ends in `_` is a prefix.
fn find_name(code: &str, name: &str) -> Option<usize> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    code.match_indices(name).map(|(at, _)| at).find(|&at| {
        !code[..at].ends_with(is_in_name)
            && (name.ends_with('_') || !code[at + name.len()..].starts_with(is_in_name))
    })
}
