//! One parsed source file.

use std::cell::OnceCell;

use tree_sitter::{Node, Tree};

use super::dialect::Dialect;
use super::grammar::Grammar;
use super::token::{Kind, Token, Tokenizer};
use super::tree;

/// The nodes inside a string whose named children are code, except those in `NOT_CODE`.
const INTERPOLATIONS: [&str; 5] = [
    "interpolation",
    "format_expression",
    "template_substitution",
    "encapsed_string",
    "heredoc_body",
];
const NOT_CODE: [&str; 4] =
    ["format_specifier", "type_conversion", "string_content", "escape_sequence"];

pub struct ParsedFile {
    text: String,
    grammar: Grammar,
    tree: OnceCell<Option<Tree>>,
    tokens: Vec<Token>,
}

impl ParsedFile {
    /// The file's name tells the language. Any text has tokens, even if it has no tree.
    pub fn new(path: &str, text: impl Into<String>) -> ParsedFile {
        let (text, grammar) = (text.into(), Grammar::of(path).unwrap_or(Grammar::C_LIKE));
        let mut file = ParsedFile { text, grammar, tree: OnceCell::new(), tokens: Vec::new() };
        file.tokens = file.tokenizer().tokens(0..file.text.len(), 1);
        file
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// `None` for a language without a grammar.
    pub fn dialect(&self) -> Option<Dialect> {
        self.grammar.dialect
    }

    /// Every node of the tree, parents first. There are none if the language has no grammar, or
    /// the text is too large or too broken to parse.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.tree().into_iter().flat_map(tree::nodes)
    }

    /// Whether there is a tree, and it has no errors.
    pub fn is_well_formed(&self) -> bool {
        self.tree().is_some_and(|tree| !tree.root_node().has_error())
    }

    /// Each token with its text. A string is one token, whatever is interpolated in it.
    pub fn words(&self) -> impl Iterator<Item = (&Token, &str)> {
        self.tokens.iter().map(|token| (token, &self.text[token.span.clone()]))
    }

    /// Where the last token before this offset ends, or 0.
    pub fn end_of_code_before(&self, offset: usize) -> usize {
        let count = self.tokens.partition_point(|token| token.span.end <= offset);
        count.checked_sub(1).map_or(0, |last| self.tokens[last].span.end)
    }

    /// The text with comments and literals turned to spaces, but for the code that is interpolated
    /// in strings. Every byte offset and line stays put.
    pub fn code(&self) -> String {
        let bytes = self.text.as_bytes();
        let mut code: Vec<u8> = bytes.iter().map(|&b| if b == b'\n' { b } else { b' ' }).collect();
        for token in self.code_tokens().iter().filter(|token| token.kind != Kind::Literal) {
            code[token.span.clone()].copy_from_slice(&bytes[token.span.clone()]);
        }
        String::from_utf8_lossy(&code).into_owned()
    }

    /// Every token, and after each string those of the code that is interpolated in it.
    pub(super) fn code_tokens(&self) -> Vec<Token> {
        let tokenizer = self.tokenizer();
        let mut interpolated = Vec::new();
        for node in self.nodes().filter(|node| INTERPOLATIONS.contains(&node.kind())) {
            for child in node.named_children(&mut node.walk()) {
                if !NOT_CODE.contains(&child.kind()) {
                    let line = child.start_position().row as u32 + 1;
                    interpolated.extend(tokenizer.tokens(child.byte_range(), line));
                }
            }
        }
        interpolated.extend(self.tokens.iter().cloned());
        interpolated.sort_by_key(|token| token.span.start);
        interpolated.dedup_by_key(|token| token.span.start);
        interpolated
    }

    fn tokenizer(&self) -> Tokenizer<'_> {
        let needs_tree = self.grammar.only_hard_literal.is_none_or(|hard| self.text.contains(hard));
        let nodes = needs_tree.then(|| self.nodes()).into_iter().flatten();
        Tokenizer::new(&self.text, &self.grammar, nodes)
    }

    fn tree(&self) -> Option<&Tree> {
        let parse = || tree::parse(self.grammar.tree_sitter.as_ref()?, &self.text);
        self.tree.get_or_init(parse).as_ref()
    }
}

/// The tokens of `text`, without comments.
pub fn tokens(path: &str, text: &str) -> Vec<Token> {
    ParsedFile::new(path, text).tokens
}

/// Several times faster than [`tokens`], but raw strings and regular expressions may be split.
pub fn tokens_without_parsing(path: &str, text: &str) -> Vec<Token> {
    let grammar = Grammar::of(path).unwrap_or(Grammar::C_LIKE);
    Tokenizer::new(text, &grammar, std::iter::empty()).tokens(0..text.len(), 1)
}

/// See [`ParsedFile::code`].
pub fn code_only(path: &str, text: &str) -> String {
    ParsedFile::new(path, text).code()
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
        assert_eq!(code("a.py", "a // b # c\n'''d\n'e'''\nf"), "a // b f");
        assert_eq!(code("a.rs", "fn f<'a>() { g('x', r#\"q\"r\"#) }"), "fn f<'a>() { g( , ) }");
        assert_eq!(code("a.js", "s.split(/'/) / `a\nb` + c"), "s.split( ) / + c");
        assert_eq!(code("a.cpp", "#include <x>\nint y = 1'000;"), "#include <x> int y = 1'000;");
    }

    #[test]
    fn interpolations_and_macro_bodies_are_code() {
        assert_eq!(code("a.py", "f'{{a}} {b(\"c\")!r:>{d}} e'"), "f b( ) d");
        assert_eq!(code("a.js", "`a ${b(`c ${d}`)} e`"), "b( d )");
        assert_eq!(
            code("a.c", "#define A b(\"c\") // d\n#define E \"/*\"\nf /* g */"),
            "#define A b( ) #define E f"
        );
    }

    #[test]
    fn a_string_that_is_not_closed_ends_with_its_line() {
        for path in ["A.java", "a.c", "a.py", "a.js", "a.kt"] {
            assert_eq!(code(path, "a(\"b);\nc(\"d\");\ne(\"f\");"), "a( c( ); e( );", "{path}");
        }
    }

    #[test]
    fn a_language_without_a_grammar_has_tokens() {
        assert_eq!(code("a.kt", "a /* b */ \"\"\"c\n\"d\"\"\" e // f"), "a e");
        assert_eq!(code("a.rb", "a 'b#' c # d"), "a c");
        assert_eq!(code("a.unknown", "a \"b\" c"), "a c");
    }

    #[test]
    fn deep_indentation_does_not_crash_the_parser() {
        let indent = |depth: usize| "\t".repeat(depth / 8) + &" ".repeat(depth % 8);
        let text: String = (0..600).map(|depth| indent(depth) + "if 'a':\n").collect();
        assert_eq!(tokens("a.py", &text).len(), 3 * 600);
    }

    #[test]
    fn deep_nesting_is_parsed_and_endless_error_recovery_is_not() {
        let nested = format!("a = {}1{}", "(".repeat(20_000), ")".repeat(20_000));
        assert!(ParsedFile::new("a.py", nested).is_well_formed());
        let broken = ParsedFile::new("a.c", "a /* ".repeat(20_000));
        assert_eq!((broken.nodes().count(), broken.words().count()), (0, 1));
    }

    proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn java_has_the_same_tokens_parsed_or_not(
            values in r#"(("([a'/*]|\\["\\])*"|'([a"/]|\\['\\])'|1|/\*[a"'/\n]*\*/b|//[a"'*]*\nc)\+){0,6}"#,
        ) {
            let file = ParsedFile::new("A.java", format!("class A {{ Object a = {values} 0; }}"));
            prop_assert!(file.is_well_formed());
            let parsed = Tokenizer::new(&file.text, &file.grammar, file.nodes());
            prop_assert_eq!(&parsed.tokens(0..file.text.len(), 1), &file.tokens);
        }

        #[test]
        fn blanking_keeps_every_offset(
            text in "[a-z0-9rRé\"'`/*#\\\\(${}\n ]{0,40}",
            path in "a\\.(java|py|rs|js|php|cpp|kt)",
        ) {
            let code = code_only(&path, &text);
            prop_assert_eq!(code.len(), text.len());
            prop_assert_eq!(code.matches('\n').count(), text.matches('\n').count());
        }
    }
}
