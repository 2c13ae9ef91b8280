//! docs/reference/codes.md. The tables of codes are private to their modules, and some are the
//! arms of a `match`, so they are read from the source text.

use std::collections::BTreeSet;

use itertools::Itertools;
use regex::Regex;

use super::files::{assert_current, source};
use super::markdown::{code, page, table};
use super::meanings::{self, Meanings};
use super::schemas::{described_values, of_reports};

const OPENING: &str = "\
The codes in [reports](../reports.md), `grades.csv` and `class.json`. Each keeps its meaning in later \
releases. [Explanations](explanations.md) says when one is told.";

/// Codes, each with a meaning. A code may come more than once.
type Rows = Vec<(String, String)>;

/// The first two groups of each match. `CODE` in the pattern stands for a quoted code.
fn pairs(pattern: &str, text: &str) -> Rows {
    let regex = Regex::new(&pattern.replace("CODE", r#""([a-z][a-z0-9-]*)""#)).unwrap();
    let group = |found: &regex::Captures<'_>, at| found.get(at).map_or("", |it| it.as_str()).into();
    let rows = regex.captures_iter(text).map(|it| (group(&it, 1), group(&it, 2))).collect_vec();
    assert!(!rows.is_empty(), "nothing matches {pattern}");
    rows
}

/// From a table in which a student's message follows each code, as in `"sign", Every(1), "A ..."`.
fn with_messages(path: &str) -> Rows {
    let between = r"(?:message: |Form, |Every\(\d\), )?";
    // Other pairs of strings have no hint after them, which is a whole sentence.
    let hint = r#"(?:hint: )?"(?s:[^"\\]|\\.)*[.?]""#;
    let pattern = format!(r#"CODE,\s*{between}"([^"]+)",\s*{hint}"#);
    pairs(&pattern, &source(path))
}

/// From a function with arms such as `Bound => "bound"`, and the doc comments of those variants.
fn with_doc_comments(path: &str, function: &str) -> Rows {
    let text = source(path);
    let body = text.split_once(function).unwrap().1.split_once("\n    }\n").unwrap().0;
    let comments = pairs(r"(?m)^    /// (.+)\n    ([A-Z]\w*)", &text);
    let row = |(variant, code)| {
        let comment = comments.iter().find(|(_, other)| *other == variant);
        (code, comment.unwrap_or_else(|| panic!("give {variant} a doc comment")).0.clone())
    };
    pairs(r"(?m)^ +(?:\w+::)?([A-Z]\w*).* => \(?\s*CODE", body).into_iter().map(row).collect()
}

fn from_schema(name: &str) -> Rows {
    owned(&described_values(&of_reports()["$defs"][name]))
}

fn owned(rows: &[(&str, &str)]) -> Rows {
    rows.iter().map(|&(code, meaning)| (code.to_owned(), meaning.to_owned())).collect()
}

/// `meanings`, after checking them against the code at `path`, where `pattern` finds codes in use.
fn checked(meanings: Meanings, path: &str, pattern: &str) -> Rows {
    let text = source(path);
    for (used, _) in pairs(pattern, &text) {
        let is_listed = meanings.iter().any(|(code, _)| *code == used);
        assert!(is_listed, "give `{used}` a meaning in src/docgen/meanings.rs");
    }
    for (code, _) in meanings {
        assert!(text.contains(&format!("\"{code}\"")), "nothing in src/{path} gives `{code}`");
    }
    owned(meanings)
}

fn dialogue_mistakes() -> Rows {
    let constants = pairs(r"const (\w+): &str = CODE", &source("model/dialogue.rs"));
    let code_of = |name| constants.iter().find(|(other, _)| *other == name).unwrap().1.clone();
    let told = pairs(r#"dialogue_codes::(\w+),\s*"(.+)""#, &source("graders/io/dialogue"));
    let without_the_key = told.into_iter().map(|(name, message)| (code_of(name), message));
    with_messages("graders/io/dialogue/diagnoser.rs").into_iter().chain(without_the_key).collect()
}

fn memory_errors() -> Rows {
    let path = "languages/sanitizer/messages.rs";
    let leak = pairs(r#"(?s)const LEAK: &str = CODE.*?\bLEAK,\s*"(.+?)""#, &source(path));
    [leak, with_messages(path)].concat()
}

/// A code with several messages gets a line for each.
fn section(title: &str, opening: &str, rows: Rows) -> String {
    let meanings = |wanted: &String| {
        let own = rows.iter().filter(|(code, _)| code == wanted);
        own.map(|(_, meaning)| format!("{}.", meaning.trim_end_matches('.'))).unique().join("<br>")
    };
    let codes: BTreeSet<&String> = rows.iter().map(|(code, _)| code).collect();
    let rows = codes.into_iter().map(|it| [code(it), meanings(it)]);
    format!("## {title}\n\n{opening}\n\n{}", table(["Code", "Meaning"], rows))
}

#[test]
fn the_page_of_codes_is_current() {
    let notes = checked(meanings::NOTES, "", r"Note::(?:new|for_review)\(\s*CODE");
    let repairs =
        checked(meanings::REPAIRS, "analysis/repair", r#"\(\s*CODE,\s*(?:message|format!)"#);
    let warnings = checked(meanings::COMPILER_WARNINGS, "analysis/warnings.rs", "code: CODE");
    let others = checked(meanings::OTHER_EXPLANATIONS, "", r"Explanation::new\(\s*[\w:]+,\s*CODE");
    let sections = [
        ("Verdicts", "The `verdict` of a case.", from_schema("Verdict")),
        (
            "Decisions",
            "In `decisions`: what was [chosen by trial](choices.md).",
            from_schema("DecisionCode"),
        ),
        ("Notes", "In `notes`. A note costs nothing. One with `review` asks staff to look.", notes),
        (
            "Symptoms",
            "In `explanations`, of the kind `symptom`.",
            with_messages("analysis/symptoms/catalogue.rs"),
        ),
        (
            "Kinds of edit",
            "In `explanations`, of the kind `fix`: what the found change does.",
            with_doc_comments("syntax/edits/kind.rs", "fn wording("),
        ),
        ("Repairs", "In `explanations`, of the kind `fix`, for work that does not build.", repairs),
        (
            "Warnings",
            "In `explanations`, of the kind `warning`: from the C or C++ compiler, or from the source.",
            [warnings, with_messages("analysis/pitfalls.rs")].concat(),
        ),
        (
            "Compile errors",
            "In `explanations`, of the kind `warning`.",
            with_messages("analysis/compile_errors.rs"),
        ),
        (
            "Crashes",
            "In `explanations`, of the kind `runtime`.",
            with_messages("analysis/crashes.rs"),
        ),
        ("Other explanations", "In `explanations`.", others),
        (
            "Memory errors",
            "In `mistakes` under `memory_check`, and otherwise in `explanations`.",
            memory_errors(),
        ),
        (
            "Dialogue mistakes",
            "In `mistakes`, for [programs that prompt](../console.md).",
            dialogue_mistakes(),
        ),
        (
            "Cave mistakes",
            "In `mistakes`: what the program does.",
            with_doc_comments("assignments/cave/mistakes.rs", "fn text("),
        ),
        (
            "Match-3 mistakes",
            "In `mistakes`: what the program does.",
            with_doc_comments("assignments/match3/mistakes", "fn code("),
        ),
    ];
    let sections = sections.map(|(title, opening, rows)| section(title, opening, rows));
    let parts = [OPENING.to_owned()].into_iter().chain(sections);
    assert_current("reference/codes.md", &page("Codes", "the tables of codes in src", parts));
}
