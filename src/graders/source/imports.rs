//! What a source file imports, includes or requires.

use crate::syntax::{self, Kind};

/// A module's path with `.` between its parts, or a header's or a package's name as it is written.
pub struct Import {
    pub path: String,
    pub line: u32,
}

struct Word<'a> {
    kind: Kind,
    text: &'a str,
    line: u32,
}

/// One statement is never longer, so a file of nothing but keywords is still read quickly.
const MAX_WORDS: usize = 400;

/// `a::b` and `a\b` as `a.b`.
pub fn dotted(path: &str) -> String {
    path.replace("::", ".").replace('\\', ".")
}

pub fn imports(path: &str, text: &str) -> Vec<Import> {
    let tokens = syntax::tokens(path, text);
    let words: Vec<Word<'_>> = tokens
        .iter()
        .map(|token| Word { kind: token.kind, text: &text[token.span.clone()], line: token.line })
        .collect();
    let is_python = [".py", ".py3"].iter().any(|end| path.to_lowercase().ends_with(end));
    let (mut imports, mut package) = (Vec::new(), String::new());
    for (at, word) in words.iter().enumerate() {
        let rest = &words[at + 1..words.len().min(at + MAX_WORDS)];
        let texts = || rest.iter().map(|word| word.text);
        let named = rest
            .iter()
            .take(2)
            .find(|word| word.text != "(")
            .filter(|word| word.kind == Kind::Literal);
        let paths = match (word.text, named) {
            (
                "import" | "from" | "include" | "include_once" | "require" | "require_once"
                | "__import__" | "import_module",
                Some(name),
            ) => vec![
                name.text.trim_matches(['"', '\'', '`']).trim_start_matches("node:").to_owned(),
            ],
            ("include", None) if texts().next() == Some("<") => {
                vec![texts().skip(1).take_while(|text| *text != ">").collect()]
            }
            ("from", None) if is_python => {
                let before =
                    rest.iter().position(|next| next.text == "import" && next.line == word.line);
                package = texts().take(before.unwrap_or(0)).collect();
                continue;
            }
            ("import", None) if is_python => {
                listed(&std::mem::take(&mut package), statement(rest, Some(word.line)))
            }
            ("import", None) if path.ends_with("js") => continue,
            ("import" | "use" | "using", None) if !is_python => listed("", statement(rest, None)),
            _ => continue,
        };
        imports.extend(paths.into_iter().map(|path| Import { path, line: word.line }));
    }
    imports
}

/// The words up to a `;`, or up to the end of `line` unless they are in brackets.
fn statement<'a>(rest: &'a [Word<'a>], line: Option<u32>) -> impl Iterator<Item = &'a Word<'a>> {
    let is_bracketed = rest.first().is_some_and(|first| first.text == "(");
    let is_within = move |word: &&Word<'_>| {
        ![";", ")"].contains(&word.text)
            && (is_bracketed || line.is_none_or(|line| word.line == line))
    };
    rest.iter().take_while(is_within)
}

/// Each path in a list such as `a.b as c, d` or `a::{b, c::*}`.
fn listed<'a>(package: &str, words: impl Iterator<Item = &'a Word<'a>>) -> Vec<String> {
    let mut parts: Vec<&str> = package.split('.').filter(|part| !part.is_empty()).collect();
    let (mut starts, mut paths, mut is_alias) = (vec![parts.len()], Vec::new(), false);
    for (text, kind) in words.map(|word| (word.text, word.kind)).chain([(",", Kind::Symbol)]) {
        match text {
            "{" => starts.push(parts.len()),
            "," | "}" => {
                let start = starts.last().copied().unwrap_or(0);
                paths.extend((parts.len() > start).then(|| parts.join(".")));
                if text == "}" && starts.len() > 1 {
                    starts.pop();
                }
                parts.truncate(starts.last().copied().unwrap_or(0));
                is_alias = false;
            }
            "as" => is_alias = true,
            "static" | "function" | "namespace" => {}
            _ if !is_alias && (kind == Kind::Word || text == "*") => parts.push(text),
            _ => {}
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(path: &str, text: &str) -> String {
        imports(path, text).into_iter().map(|import| import.path).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_language_is_read() {
        assert_eq!(
            of("a.py", "import os.path as p, re # import no\nfrom a.b import (c,\n d as e)\nx = 1"),
            "os.path re a.b.c a.b.d"
        );
        assert_eq!(of("a.py", "def f():\n    yield from g\nimport h"), "h");
        assert_eq!(
            of("A.java", "import java.util.*; import static java.lang.Math.max;"),
            "java.util.* java.lang.Math.max"
        );
        assert_eq!(of("a.c", "#include <sys/types.h>\n# include \"mine.h\""), "sys/types.h mine.h");
        assert_eq!(
            of("a.rs", "use std::{io::{self, Read}, fs as f};"),
            "std.io.self std.io.Read std.fs"
        );
        assert_eq!(of("a.js", "import x from 'node:fs'\nconst y = require(\"os\")"), "fs os");
        assert_eq!(of("a.php", "<?php use A\\B; require_once 'c.php';"), "A.B c.php");
    }
}
