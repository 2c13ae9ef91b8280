//! What a source file imports, includes or requires.

use std::collections::BTreeMap;

use super::file::ParsedFile;
use super::token::{Kind, Token};

/// A module's path with `.` between its parts, or a header's or a package's name as it is written.
pub struct Import {
    pub path: String,
    pub line: u32,
}

type Word<'a> = (&'a Token, &'a str);

/// One statement is never longer, so a file of nothing but keywords is still read quickly.
const MAX_WORDS: usize = 400;

/// The grammars' nodes that start with `import`, `from`, `use` or `using`.
const STATEMENTS: [&str; 7] = [
    "import_statement",
    "import_from_statement",
    "future_import_statement",
    "import_declaration",
    "use_declaration",
    "using_declaration",
    "namespace_use_declaration",
];
/// The keywords and functions that are followed by a name in quotes.
const LOADERS: [&str; 7] =
    ["import", "include", "include_once", "require", "require_once", "__import__", "import_module"];

pub fn imports(file: &ParsedFile) -> Vec<Import> {
    let mut statement_ends = BTreeMap::new();
    for node in file.nodes().filter(|node| STATEMENTS.contains(&node.kind())) {
        let mut cursor = node.walk();
        let keyword = node.children(&mut cursor).find(|child| !child.is_named());
        statement_ends.extend(keyword.map(|keyword| (keyword.start_byte(), node.end_byte())));
    }
    let words: Vec<Word<'_>> = file.words().collect();
    let (mut imports, mut read_to) = (Vec::new(), 0);
    for (at, &(token, text)) in words.iter().enumerate() {
        let rest = &words[at + 1..words.len().min(at + MAX_WORDS)];
        let end = statement_ends.get(&token.span.start);
        // Where there is no tree to say, a statement ends with its line.
        let is_within = |(next, text): &&Word<'_>| {
            *text != ";" && end.map_or(next.line == token.line, |&end| next.span.end <= end)
        };
        let statement = || &rest[..rest.iter().take_while(is_within).count()];
        let is_statement = token.span.start >= read_to && (end.is_some() || !file.is_well_formed());
        let argument = rest.iter().take(2).find(|(_, text)| *text != "(");
        let is_loader = match text {
            // Neither `Buffer.from("os")` nor `yield from "os"` imports anything.
            "from" => at > 0 && ![".", "yield"].contains(&words[at - 1].1),
            _ => LOADERS.contains(&text),
        };
        let paths = match (text, argument) {
            (_, Some((Token { kind: Kind::Literal, .. }, name))) if is_loader => {
                vec![name.trim_matches(['"', '\'', '`']).trim_start_matches("node:").to_owned()]
            }
            ("extern", Some((_, "crate"))) => vec![spelling(rest.get(1))],
            ("include", Some((_, "<"))) => {
                vec![spelling(rest[1..].iter().take_while(|(_, text)| *text != ">"))]
            }
            ("from" | "import" | "use" | "using", _) if is_statement => {
                let statement = statement();
                read_to = statement.last().map_or(0, |(last, _)| last.span.end);
                match statement.iter().position(|(_, text)| *text == "import") {
                    Some(at) => listed(&spelling(&statement[..at]), &statement[at + 1..]),
                    // JavaScript's `import a from "b"` names its module in quotes.
                    None if statement.iter().any(|(token, _)| token.kind == Kind::Literal) => {
                        continue;
                    }
                    None if text == "from" => continue,
                    None => listed("", statement),
                }
            }
            _ => continue,
        };
        imports.extend(paths.into_iter().map(|path| Import { path, line: token.line }));
    }
    imports
}

/// The words joined, without any backslash that continues a line.
fn spelling<'a>(words: impl IntoIterator<Item = &'a Word<'a>>) -> String {
    words.into_iter().map(|(_, text)| *text).filter(|text| *text != "\\").collect()
}

/// Each path in a list such as `a.b as c, d` or `a::{b, c::*}`.
fn listed(package: &str, words: &[Word<'_>]) -> Vec<String> {
    let mut parts: Vec<&str> = package.split('.').filter(|part| !part.is_empty()).collect();
    let (mut starts, mut paths, mut is_alias) = (vec![parts.len()], Vec::new(), false);
    for (text, kind) in
        words.iter().map(|(token, text)| (*text, token.kind)).chain([(",", Kind::Symbol)])
    {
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
        imports(&ParsedFile::new(path, text))
            .into_iter()
            .map(|import| import.path)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn a_statement_ends_where_its_language_ends_it() {
        assert_eq!(
            of("a.py", "from a \\\n import b, \\\n c; import d\nif e: import f"),
            "a.b a.c d f"
        );
        assert_eq!(of("a.kt", "import a.b\nimport c\nval d = 1"), "a.b c");
        assert_eq!(of("a.rs", "extern crate a;\npub(crate) use b::{\n c,\n};"), "a b.c");
        assert_eq!(of("a.js", "import {\n a as b\n} from 'c'\nexport * from 'd'"), "c d");
    }

    #[test]
    fn what_only_looks_like_an_import_is_none() {
        assert_eq!(of("a.js", "Buffer.from('os'); app.use(fs)"), "");
        assert_eq!(of("a.py", "def f():\n    yield from 'os'"), "");
        assert_eq!(of("a.c", "int use, math;\n#if 0\n#include <math.h>\n#endif\n"), "");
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
