//! Tokens of one shape for every language.
//!
//! The tree says where comments and literals are. The code between them is split into words,
//! numbers and single symbols, which stored fingerprints depend on.

use std::collections::BTreeMap;
use std::ops::Range;

use tree_sitter::Node;

use super::grammar::Grammar;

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

/// A token's kind and length. Space and comments have no kind.
type Lexeme = (Option<Kind>, usize);

pub struct Tokenizer<'a> {
    text: &'a str,
    grammar: &'a Grammar,
    /// The tree's comments and literals, by where they start.
    parsed: BTreeMap<usize, Lexeme>,
}

impl<'a> Tokenizer<'a> {
    pub fn new(text: &'a str, grammar: &'a Grammar, nodes: impl Iterator<Item = Node<'a>>) -> Self {
        let parsed = nodes.filter_map(|node| comment_or_literal(node, text)).collect();
        Tokenizer { text, grammar, parsed }
    }

    /// The tokens in `range`, which starts on `line`.
    pub fn tokens(&self, range: Range<usize>, mut line: u32) -> Vec<Token> {
        let (mut tokens, mut at) = (Vec::new(), range.start);
        while let Some(rest) = self.text.get(at..range.end).filter(|rest| !rest.is_empty()) {
            let (kind, length) = self.parsed.get(&at).copied().unwrap_or_else(|| self.next(rest));
            let span = at..at + length;
            tokens.extend(kind.map(|kind| Token { kind, span: span.clone(), line }));
            line = line.saturating_add(self.text[span].matches('\n').count() as u32);
            at += length;
        }
        tokens
    }

    /// What `rest` starts with, where the tree has no comment or literal.
    fn next(&self, rest: &str) -> Lexeme {
        let first = rest.chars().next().unwrap_or(' ');
        let until = |stop: &dyn Fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
        let through = |end: &str| {
            rest[end.len()..].find(end).map_or(rest.len(), |found| found + 2 * end.len())
        };
        let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
        if first.is_whitespace() {
            (None, until(&|c| !c.is_whitespace()))
        } else if let Some([start, end]) = self.grammar.block_comment
            && rest.starts_with(start)
        {
            (None, through(end))
        } else if rest.starts_with(self.grammar.line_comment) {
            (None, until(&|c| c == '\n'))
        } else if rest.starts_with("\"\"\"") || rest.starts_with("'''") {
            (Some(Kind::Literal), through(&rest[..3]))
        } else if self.grammar.quotes.contains(&first) {
            (Some(Kind::Literal), quoted_length(rest, first))
        } else if first.is_ascii_digit() {
            // C++ separates digits with a quote.
            (Some(Kind::Number), until(&|c| !in_word(c) && c != '\''))
        } else if in_word(first) {
            (Some(Kind::Word), until(&|c| !in_word(c)))
        } else {
            (Some(Kind::Symbol), first.len_utf8())
        }
    }
}

/// A literal that is never closed ends with its line.
fn quoted_length(rest: &str, quote: char) -> usize {
    let mut characters = rest.char_indices().skip(1);
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' => drop(characters.next()),
            '\n' => return at,
            _ if c == quote => return at + 1,
            _ => {}
        }
    }
    rest.len()
}

fn comment_or_literal(node: Node<'_>, text: &str) -> Option<(usize, Lexeme)> {
    if let Some(end) = end_of_disabled_code(node, text) {
        return Some((node.start_byte(), (None, end - node.start_byte())));
    }
    let spelling = text.get(node.byte_range()).filter(|_| node.is_named() && !node.has_error())?;
    let (kind, token) = match node.kind() {
        "comment" | "line_comment" | "block_comment" => (None, spelling),
        // The page round PHP's tags, and the text between JSX's.
        "text" | "jsx_text" => (Some(Kind::Literal), spelling),
        "raw_string_literal" | "template_string" | "regex" | "heredoc" | "nowdoc" => {
            (Some(Kind::Literal), spelling)
        }
        // Java's grammar lets a string that is not closed run on to the next quote in the file.
        "string_literal" if is_unclosed_java(node, spelling) => return None,
        // A prefix, such as Python's `f`, is a word of its own.
        "string" | "string_literal" | "encapsed_string" | "char_literal" | "character_literal" => {
            (Some(Kind::Literal), spelling.trim_start_matches(char::is_alphanumeric))
        }
        _ => return None,
    };
    (!token.is_empty()).then(|| (node.end_byte() - token.len(), (kind, token.len())))
}

/// `#if 0` is how C comments out code that has comments of its own.
fn end_of_disabled_code(node: Node<'_>, text: &str) -> Option<usize> {
    let condition =
        (node.kind() == "preproc_if").then(|| node.child_by_field_name("condition"))??;
    let alternative = node.child_by_field_name("alternative");
    let end = alternative.map_or(node.end_byte(), |alternative| alternative.start_byte());
    (text.get(condition.byte_range()) == Some("0")).then_some(end)
}

fn is_unclosed_java(string: Node<'_>, spelling: &str) -> bool {
    *string.language() == tree_sitter_java::LANGUAGE.into()
        && !spelling.starts_with("\"\"\"")
        && spelling.contains('\n')
}
