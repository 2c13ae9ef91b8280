//! Splitting source code into tokens, well enough to tell code from comments and strings.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    Number,
    /// A string, character or regular-expression literal.
    Literal,
    /// Any other single character.
    Symbol,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
    /// Counted from 1.
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    /// `//` and `/* */` comments.
    Braces,
    /// As `Braces`, but a `'` between digits is a separator.
    Cpp,
    Rust,
    JavaScript,
    Php,
    /// `#` comments.
    Hash,
}

fn family(path: &str) -> Option<Family> {
    let (_, extension) = path.rsplit_once('.')?;
    Some(match extension.to_ascii_lowercase().as_str() {
        "java" | "cs" | "go" | "kt" | "scala" | "swift" => Family::Braces,
        "c" | "h" | "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" => Family::Cpp,
        "rs" => Family::Rust,
        "js" | "mjs" | "cjs" | "ts" => Family::JavaScript,
        "php" => Family::Php,
        "py" | "py3" | "rb" | "pl" | "r" | "sh" => Family::Hash,
        _ => return None,
    })
}

/// Whether the name is that of a source file in a language known here.
pub fn is_source(path: &str) -> bool {
    family(path).is_some()
}

/// The name of a source file to which an editor or an upload form added `.txt`.
pub fn without_txt(path: &str) -> Option<&str> {
    path.strip_suffix(".txt").filter(|path| is_source(path))
}

/// The tokens of `text`, without comments. The file's name tells the language.
pub fn tokens(path: &str, text: &str) -> Vec<Token> {
    let family = family(path).unwrap_or(Family::Braces);
    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut line) = (0, 1u32);
    while at < text.len() {
        let previous = tokens.last().map_or("", |token| &text[token.span.clone()]);
        let (kind, length) = next(family, &text[at..], previous);
        tokens.extend(kind.map(|kind| Token { kind, span: at..at + length, line }));
        let lines = text[at..at + length].bytes().filter(|&byte| byte == b'\n').count();
        line = line.saturating_add(lines as u32);
        at += length;
    }
    tokens
}

/// The text with comments and literals turned to spaces. Every byte offset and line stays put.
pub fn code_only(path: &str, text: &str) -> String {
    let mut code: Vec<u8> = text.bytes().map(|b| if b == b'\n' { b } else { b' ' }).collect();
    for token in tokens(path, text).into_iter().filter(|token| token.kind != Kind::Literal) {
        code[token.span.clone()].copy_from_slice(&text.as_bytes()[token.span]);
    }
    String::from_utf8_lossy(&code).into_owned()
}

/// The kind and length of what `rest` starts with. Space and comments have no kind.
fn next(family: Family, rest: &str, previous: &str) -> (Option<Kind>, usize) {
    let first = rest.chars().next().unwrap_or(' ');
    let until = |stop: &dyn Fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
    if first.is_whitespace() {
        return (None, until(&|c| !c.is_whitespace()));
    }
    if let Some(length) = comment(family, rest) {
        return (None, length);
    }
    if let Some(length) = literal(family, rest, previous) {
        return (Some(Kind::Literal), length);
    }
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    if first.is_ascii_digit() {
        let separator = |c| c == '\'' && family == Family::Cpp;
        (Some(Kind::Number), until(&|c| !in_word(c) && !separator(c)))
    } else if in_word(first) {
        (Some(Kind::Word), until(&|c| !in_word(c)))
    } else {
        (Some(Kind::Symbol), first.len_utf8())
    }
}

fn comment(family: Family, rest: &str) -> Option<usize> {
    let has_slashes = family != Family::Hash;
    let has_hash = matches!(family, Family::Hash | Family::Php);
    if (has_slashes && rest.starts_with("//")) || (has_hash && rest.starts_with('#')) {
        Some(rest.find('\n').unwrap_or(rest.len()))
    } else if has_slashes && rest.starts_with("/*") {
        Some(through(rest, 2, "*/"))
    } else {
        None
    }
}

fn literal(family: Family, rest: &str, previous: &str) -> Option<usize> {
    let first = rest.chars().next()?;
    match (family, first) {
        (Family::Braces | Family::Hash, _) if rest.starts_with("\"\"\"") => {
            Some(through(rest, 3, "\"\"\""))
        }
        (Family::Hash, _) if rest.starts_with("'''") => Some(through(rest, 3, "'''")),
        (Family::Cpp, 'R') if rest.starts_with("R\"(") => Some(through(rest, 3, ")\"")),
        (Family::Rust, 'r') => {
            let hashes = &rest[1..rest.len() - rest[1..].trim_start_matches('#').len()];
            let opens = rest[1 + hashes.len()..].starts_with('"');
            opens.then(|| through(rest, hashes.len() + 2, &format!("\"{hashes}")))
        }
        // Any other quote in Rust begins a lifetime.
        (Family::Rust, '\'') => (rest.starts_with("'\\") || rest.chars().nth(2) == Some('\''))
            .then(|| quoted(rest, '\'', false)),
        (Family::JavaScript, '`') => Some(quoted(rest, '`', true)),
        (Family::JavaScript, '/') => {
            let starts_value = ["", "(", ",", "=", ":", "[", "!", "&", "|", "?", "return"];
            starts_value.contains(&previous).then(|| quoted(rest, '/', false))
        }
        (_, '"' | '\'') => Some(quoted(rest, first, matches!(family, Family::Rust | Family::Php))),
        _ => None,
    }
}

/// The length up to and including the first `end` after `skip` bytes.
fn through(rest: &str, skip: usize, end: &str) -> usize {
    rest[skip..].find(end).map_or(rest.len(), |found| skip + found + end.len())
}

fn quoted(rest: &str, quote: char, spans_lines: bool) -> usize {
    let mut characters = rest.char_indices().skip(1);
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' => drop(characters.next()),
            '\n' if !spans_lines => return at,
            _ if c == quote => return at + 1,
            _ => {}
        }
    }
    rest.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn code(path: &str, text: &str) -> String {
        code_only(path, text).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn comments_and_strings_are_not_code() {
        assert_eq!(code("A.java", "a /* b */ \"c\\\" //\" '\"' d // e\nf"), "a d f");
        assert_eq!(code("a.py", "a // b # c\n'''d\n'e'''f"), "a // b f");
        assert_eq!(code("a.rs", "f<'a>('x', r#\"q\"r\"#) z"), "f<'a>( , ) z");
        assert_eq!(code("a.js", "s.split(/'/) / `a\nb` c"), "s.split( ) / c");
        assert_eq!(code("a.cpp", "#include <x>\n1'000 y"), "#include <x> 1'000 y");
    }

    proptest! {
        #[test]
        fn blanking_keeps_every_offset(
            text in "[a-z0-9rRé\"'`/*#\\\\(\n ]{0,40}",
            path in "a\\.(java|py|rs|js|php|cpp)",
        ) {
            let code = code_only(&path, &text);
            prop_assert_eq!(code.len(), text.len());
            prop_assert_eq!(code.matches('\n').count(), text.matches('\n').count());
        }
    }
}
