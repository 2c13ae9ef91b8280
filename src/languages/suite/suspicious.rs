//! Code that could forge a test's result. It is flagged for staff, and never changes a score.

use std::sync::LazyLock;

use regex::Regex;

use super::data::Suite;
use super::framework::Arrangement;
use crate::model::Note;
use crate::text;

/// Ways into a framework that shares the program's process.
const INTERNALS: [&str; 12] = [
    "_pytest",
    "whymark_suite",
    "whymark.TestDriver",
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
    static EQUALITY: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(EQUAL_TO_ALL).ok());
    static RESULT: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(PRINTED_RESULT).ok());
    let of_file = |path: &String| {
        let code = text::decode(arranged.files.get(path)?);
        let internal = || {
            let (at, word) = INTERNALS.iter().find_map(|word| Some((code.find(word)?, word)))?;
            Some((at, format!("uses {word}, which can reach the test framework")))
        };
        let equality = || {
            (code.contains("__eq__") || code.contains("boolean equals")).then_some(())?;
            let at = EQUALITY.as_ref()?.find(&code)?.start();
            Some((at, "makes an object equal to everything".to_owned()))
        };
        let printed = || {
            suite.command.as_ref()?;
            let at = RESULT.as_ref()?.find(&code)?.start();
            Some((at, "holds text that looks like a test's result".to_owned()))
        };
        let (at, what) = internal().or_else(equality).or_else(printed)?;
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
