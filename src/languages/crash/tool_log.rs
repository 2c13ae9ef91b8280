//! The errors in the output of any compiler or linker, told by the form of each line.
//!
//! Every tool runs in the C locale, so a line's label, such as `error:`, is the same everywhere.

use super::trace::location_in;
use crate::model::{Files, Location};

/// A label follows at most a tool's name and a place, as in `ld: a.c:(.text+0x5): label`.
const MAX_FIELDS_BEFORE_LABEL: usize = 2;
/// What may stand before `error` in a label.
const ERROR_PREFIXES: [&str; 5] = ["", "fatal ", "parse ", "syntax ", "internal compiler "];
const REMARK_LABELS: [&str; 6] = ["warning", "note", "remark", "help", "notice", "deprecated"];
/// GNU ld gives these no label.
const LINKER_ERRORS: [&str; 2] = ["undefined reference to ", "multiple definition of "];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Error,
    /// A warning or a note.
    Remark,
    /// Such as `In file included from a.c:1:`, or a line of a tool that has no labels.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct LogLine<'a> {
    kind: Kind,
    pub text: &'a str,
    /// What stands before the label.
    pub place: &'a str,
    pub message: &'a str,
}

/// A tool's own lines, without the source code that it quotes.
pub struct ToolLog<'a>(Vec<LogLine<'a>>);

impl<'a> ToolLog<'a> {
    pub fn read(log: &'a str) -> ToolLog<'a> {
        let next_lines = log.lines().skip(1).chain([""]);
        let own = log.lines().zip(next_lines).filter(|(line, next)| {
            !line.trim().is_empty() && !has_gutter(line) && !is_caret(line) && !is_caret(next)
        });
        ToolLog(own.map(|(line, _)| LogLine::read(line)).collect())
    }

    pub fn lines(&self) -> impl Iterator<Item = &LogLine<'a>> {
        self.0.iter()
    }

    pub fn errors(&self) -> impl Iterator<Item = &LogLine<'a>> {
        self.lines().filter(|line| line.kind == Kind::Error)
    }

    /// The first error or, from a tool without labels, the first line that is no warning.
    pub fn headline(&self) -> Option<&'a str> {
        let other = || self.lines().find(|line| line.kind == Kind::Other);
        self.errors().next().or_else(other).map(|line| line.message)
    }

    /// The places in these files that have errors, in the order of the log.
    pub fn error_locations(&self, files: &Files) -> Vec<Location> {
        let own = self.errors().filter_map(|line| location_in(line.place, files));
        let own: Vec<Location> = own.collect();
        if own.is_empty() { Vec::from_iter(self.place_near_first_error(files)) } else { own }
    }

    /// PHP has the place in its message, Node before it and rustc after it. For an error in a system
    /// header, GCC says before or after it what led there.
    fn place_near_first_error(&self, files: &Files) -> Option<Location> {
        let first = self.0.iter().position(|line| line.kind == Kind::Error);
        let Some(first) = first else {
            let mut others = self.lines().filter(|line| line.kind == Kind::Other);
            return others.find_map(|line| location_in(line.text, files));
        };
        let error = &self.0[first];
        if LINKER_ERRORS.iter().any(|start| error.message.starts_with(start)) {
            return None;
        }
        let is_arrow = |line: &&LogLine| line.text.trim_start().starts_with("--> ");
        let arrow = self.0.get(first + 1).filter(is_arrow);
        let before = self.0[..first].rsplit(|line| line.kind == Kind::Remark).next()?;
        let after = self.0[first + 1..].iter().take_while(|line| !line.is_labelled("warning"));
        let mut near = arrow.into_iter().chain([error]).chain(before).chain(after);
        near.find_map(|line| location_in(line.text, files))
    }
}

impl<'a> LogLine<'a> {
    fn read(text: &'a str) -> LogLine<'a> {
        let mut start = 0;
        for field in text.split(": ").take(MAX_FIELDS_BEFORE_LABEL + 1) {
            let (place, rest) = text.split_at(start);
            let message = rest.get(field.len() + 2..).unwrap_or_default();
            let is_linkers = start > 0 && LINKER_ERRORS.iter().any(|one| rest.starts_with(one));
            let has_colon = field.len() < rest.len() || field.ends_with(':');
            if is_linkers || has_colon && is_exception(field) {
                return LogLine { kind: Kind::Error, text, place, message: rest };
            }
            if let Some(kind) = kind_of_label(field).filter(|_| has_colon) {
                let message = if message.is_empty() { text } else { message };
                return LogLine { kind, text, place, message };
            }
            start += field.len() + 2;
        }
        LogLine { kind: Kind::Other, text, place: "", message: text }
    }

    pub fn is_error(&self) -> bool {
        self.kind == Kind::Error
    }

    fn is_labelled(&self, label: &str) -> bool {
        self.kind == Kind::Remark && self.text[self.place.len()..].starts_with(label)
    }
}

/// A label may end in a code, as in `error[E0425]` and `error CS1002`.
fn kind_of_label(field: &str) -> Option<Kind> {
    let label = field.trim_start_matches("PHP ").trim_end_matches(':').to_lowercase();
    let label = label.split('[').next().unwrap_or_default();
    let is_code = |word: &str| {
        word.ends_with(|c: char| c.is_ascii_digit()) && word.chars().all(char::is_alphanumeric)
    };
    let label = label.rsplit_once(' ').filter(|(_, last)| is_code(last)).map_or(label, |it| it.0);
    if label.strip_suffix("error").is_some_and(|prefix| ERROR_PREFIXES.contains(&prefix)) {
        Some(Kind::Error)
    } else {
        REMARK_LABELS.contains(&label).then_some(Kind::Remark)
    }
}

/// Such as `SyntaxError`, which an interpreter writes in place of a label.
fn is_exception(field: &str) -> bool {
    field.ends_with("Error") && field.chars().all(|c| c.is_ascii_alphabetic())
}

/// GCC, Clang and rustc put `  12 | ` before a line of source.
fn has_gutter(line: &str) -> bool {
    line.trim_start_matches(|c: char| c == ' ' || c == '+' || c.is_ascii_digit()).starts_with('|')
}

/// Other tools put a line like `   ^~~` under it.
fn is_caret(line: &str) -> bool {
    line.contains('^') && line.chars().all(|c| c.is_whitespace() || c == '^' || c == '~')
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;

    fn summary(log: &str) -> String {
        let names = ["a.c", "error.c", "my errors.c", "a.rs", "a.php", "a.js", "a.go", "a.cs"];
        let files = names.map(|name| (name.to_owned(), "".into())).into();
        let log = ToolLog::read(log);
        format!("{}|{}", log.error_locations(&files).iter().join(" "), log.headline().unwrap())
    }

    #[test]
    fn the_word_in_a_name_a_warning_or_a_quoted_line_blames_nobody() {
        let noise = "error.c: In function 'error':\n\
            In file included from my errors.c:1:\n\
            error.c:2:5: warning: unused variable 'error' [-Wunused]\n    \
            2 | puts(\"error.c:9: error: no\");\n      | ^~~\n\
            my errors.c:3:1: note: error: declared here\n\
            error.c:7: error: in a string\n   ^\n";
        let error = "a.c:4:1: error: expected ';' near error.c:1\n";
        assert_eq!(summary(&format!("{noise}{error}")), "a.c:4|expected ';' near error.c:1");
        let link = "/usr/bin/ld: a.c:(.text+0x5): undefined reference to `f'\n\
            collect2: error: ld returned 1 exit status";
        assert_eq!(summary(&format!("{noise}{link}")), "|undefined reference to `f'");
    }

    #[test]
    fn each_tools_form_is_read() {
        for (log, expected) in [
            ("a.c:1:9: fatal error: b.h: No such file", "a.c:1|b.h: No such file"),
            ("In file included from a.c:2:\n/usr/x.h:5:1: error: bad", "a.c:2|bad"),
            ("/usr/x.h:5:1: error: bad\na.c:3:1: note: in expansion of macro", "a.c:3|bad"),
            ("warning: idle\n --> a.rs:1:1\nerror[E0425]: no x\n --> a.rs:2:5", "a.rs:2|no x"),
            ("PHP Parse error:  oops in a.php on line 3", "a.php:3| oops in a.php on line 3"),
            ("a.js:3\nerror: (\n  ^\n\nSyntaxError: Unexpected", "a.js:3|SyntaxError: Unexpected"),
            ("./a.go:3:5: undefined: x", "a.go:3|./a.go:3:5: undefined: x"),
            ("a.cs(3,5): error CS1002: ; expected", "|; expected"),
        ] {
            assert_eq!(summary(log), expected);
        }
    }
}
