//! A file that does not build, and one edit to it.

use std::ops::Range;

use crate::syntax::edits::Change;
use crate::syntax::{Dialect, Token};

/// One edit, and what a student is told that it mends.
#[derive(Clone)]
pub struct Repair {
    pub changes: Vec<Change>,
    /// How likely it is, beside others. The common slips have about 1.
    pub weight: f32,
    /// Stable across releases.
    pub code: &'static str,
    /// `{line}` stands for the words "line 4".
    pub message: String,
    pub line: u32,
}

impl Repair {
    /// Rarer edits can make nearly anything build, so that alone does not show them to be right.
    pub fn is_common(&self) -> bool {
        self.weight >= 1.0
    }
}

/// A file that does not build.
pub struct Broken<'a> {
    pub text: &'a str,
    pub dialect: Dialect,
    pub is_cpp: bool,
    pub tokens: Vec<Token>,
    /// The compiler's first error, and its line.
    pub error: &'a str,
    pub line: u32,
    /// The lines that the slip may be on, the likeliest first.
    pub suspects: Vec<u32>,
}

impl Broken<'_> {
    pub fn word(&self, token: &Token) -> &str {
        &self.text[token.span.clone()]
    }

    pub fn word_at(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| self.word(token))
    }

    /// Whether the error has this text between quotes, as each compiler writes those.
    pub fn names(&self, text: &str) -> bool {
        [("'", "'"), ("‘", "’"), ("`", "`"), ("`", "'"), ("\"", "\"")]
            .iter()
            .any(|(open, close)| self.error.contains(&format!("{open}{text}{close}")))
    }

    /// The offset and the text of the line of this number.
    pub fn line_at(&self, line: u32) -> (usize, &str) {
        let start = self.text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
        (start, self.text[start..].lines().next().unwrap_or_default())
    }

    /// The index of the bracket that closes, or that opens, the one at `at`.
    pub fn partner(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        let closes = |it: &usize| {
            depth += i32::from(["(", "[", "{"].contains(&self.word_at(*it)));
            depth -= i32::from([")", "]", "}"].contains(&self.word_at(*it)));
            depth == 0
        };
        if ["(", "[", "{"].contains(&self.word_at(at)) {
            (at..self.tokens.len()).find(closes)
        } else {
            (0..=at).rev().find(closes)
        }
    }

    /// The bytes from the start of one token to the end of another.
    pub fn span(&self, first: usize, last: usize) -> Range<usize> {
        self.tokens[first].span.start..self.tokens[last].span.end
    }

    pub fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |end| end + 1)
    }

    pub fn indent(&self, offset: usize) -> &str {
        let line = &self.text[self.line_start(offset)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn repair(
        &self,
        range: Range<usize>,
        text: &str,
        weight: f32,
        (code, message): (&'static str, String),
    ) -> Repair {
        let line = self.text[..range.start].matches('\n').count() as u32 + 1;
        Repair { changes: vec![Change::new(range, text)], weight, code, message, line }
    }
}
