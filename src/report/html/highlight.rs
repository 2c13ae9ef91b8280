//! Source code as coloured HTML, line by line.

use std::ops::Range;

use askama::filters::Escaper as _;
use itertools::Itertools;

use super::common::Escaper;
use crate::syntax::{self, Kind, ParsedFile};

const KEYWORD: &str = "k";
const TYPE: &str = "t";
const FUNCTION: &str = "f";
const STRING: &str = "s";
const NUMBER: &str = "n";
const COMMENT: &str = "c";

/// Each line, escaped. A file that is not source code gets no colours.
pub fn highlight(path: &str, text: &str) -> Vec<String> {
    let coloured = if syntax::is_source(path) { classify(path, text) } else { Vec::new() };
    let (mut lines, mut at) = (vec![String::new()], 0);
    for (range, class) in coloured {
        append(&mut lines, &text[at..range.start], None);
        at = range.end;
        append(&mut lines, &text[range], Some(class));
    }
    append(&mut lines, &text[at..], None);
    lines.truncate(text.lines().count());
    lines
}

/// The stretches that get a colour, in order, each with its CSS class.
fn classify(path: &str, text: &str) -> Vec<(Range<usize>, &'static str)> {
    let file = ParsedFile::new(path, text);
    let class_of_word = |node: tree_sitter::Node| match node.kind() {
        "true" | "false" | "none" | "null" | "null_literal" | "this" | "self" => Some(KEYWORD),
        "type_identifier" | "primitive_type" | "boolean_type" | "void_type" => Some(TYPE),
        _ => (!node.is_named()).then_some(KEYWORD),
    };
    let mut leaves = file.nodes().filter(|node| node.child_count() == 0).peekable();
    let mut class_at = |end: usize| {
        let passed = leaves.peeking_take_while(|node| node.end_byte() <= end);
        passed.filter(|node| node.end_byte() == end).filter_map(class_of_word).last()
    };

    // Whatever lies between two tokens is space or a comment.
    let comment =
        |gap: Range<usize>| (!text[gap.clone()].trim().is_empty()).then_some((gap, COMMENT));
    let (mut coloured, mut at) = (Vec::new(), 0);
    for (token, _) in file.words() {
        coloured.extend(comment(at..token.span.start));
        at = token.span.end;
        let class = match token.kind {
            Kind::Literal => Some(STRING),
            Kind::Number => Some(NUMBER),
            Kind::Word => class_at(at).or(text[at..].starts_with('(').then_some(FUNCTION)),
            Kind::Symbol => None,
        };
        coloured.extend(class.map(|class| (token.span.clone(), class)));
    }
    coloured.extend(comment(at..text.len()));
    coloured
}

fn append(lines: &mut Vec<String>, text: &str, class: Option<&str>) {
    for (index, piece) in text.split('\n').enumerate() {
        if index > 0 {
            lines.push(String::new());
        }
        let Some(line) = lines.last_mut().filter(|_| !piece.is_empty()) else { continue };
        line.extend(class.into_iter().flat_map(|class| ["<span class=\"", class, "\">"]));
        // Tabs are layout here, so they bypass the escaper, which would spell them out.
        for part in piece.split('\t') {
            // Writing to a string cannot fail.
            let _ = Escaper.write_escaped_str(&mut *line, part);
            line.push('\t');
        }
        line.pop();
        line.extend(class.map(|_| "</span>"));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_string_or_comment_of_several_lines_is_coloured_on_each() {
        let lines = highlight("a.py", "def f():\n\treturn '''<a\nb''' + 1 # c\n");
        let expected = [
            r#"<span class="k">def</span> <span class="f">f</span>():"#,
            "\t<span class=\"k\">return</span> <span class=\"s\">&#39;&#39;&#39;&#60;a</span>",
            r#"<span class="s">b&#39;&#39;&#39;</span> + <span class="n">1</span><span class="c"> # c</span>"#,
        ];
        assert_eq!(lines, expected);
    }

    proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn colouring_changes_no_text(
            text in "[a-c1é\"'`/*#<>\\\\(${}\t\n ]{0,60}",
            path in "a\\.(java|py|rs|js|php|cpp|kt|md)",
        ) {
            let tags = regex::Regex::new("</?span[^>]*>").unwrap();
            let bare = |line: &String| tags.replace_all(line, "").into_owned();
            let lines: Vec<String> = highlight(&path, &text).iter().map(bare).collect();
            prop_assert_eq!(lines, highlight("a.txt", &text));
        }
    }
}
