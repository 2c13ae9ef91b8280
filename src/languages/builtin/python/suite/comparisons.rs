//! Letting the harness see what the tests compare, so that it can notice an object that equals everything.
//!
//! `assert f(1) == [2]` becomes `assert __whymark__(f(1)) == __whymark__([2])`. Every line stays put.

use std::collections::BTreeMap;

use itertools::Itertools;
use parking_lot::Mutex;
use tree_sitter::Node;

use crate::digest::Digest;
use crate::languages::paths::file_name;
use crate::languages::suite::parse;
use crate::model::{Bytes, Files};
use crate::syntax::ParsedFile;

/// `whymark_suite.py` makes it a built-in function that returns its argument.
const OPEN: &str = "__whymark__(";
const PLAIN_OPERANDS: [&str; 9] = [
    "integer",
    "float",
    "string",
    "true",
    "false",
    "none",
    "keyword_argument",
    "list_splat",
    "dictionary_splat",
];

/// The instructor's Python files, but for scripts that a test names, which run without the harness.
pub fn instrument(files: &Files) -> Files {
    static KNOWN: Mutex<BTreeMap<[u8; 32], Bytes>> = Mutex::new(BTreeMap::new());
    let code = || files.iter().filter(|(path, _)| path.ends_with(".py"));
    let is_script = |path: &str| {
        let mut others = code().filter(|(other, _)| *other != path);
        others.any(|(_, saved)| String::from_utf8_lossy(saved).contains(file_name(path)))
    };
    let instrumented = |(path, saved): (&String, &Bytes)| {
        let make = || with_noted_operands(&parse(path, saved)).into();
        let key = Digest::default().add(saved).bytes();
        (path.clone(), KNOWN.lock().entry(key).or_insert_with(make).clone())
    };
    code().filter(|(path, _)| !is_script(path)).map(instrumented).collect()
}

fn with_noted_operands(parsed: &ParsedFile) -> String {
    let text = parsed.text();
    let operands = parsed.nodes().flat_map(|node| operands(node, text));
    let operands =
        operands.filter(|node| !node.is_extra() && !PLAIN_OPERANDS.contains(&node.kind()));
    let insertions = operands.flat_map(|node| [(node.start_byte(), OPEN), (node.end_byte(), ")")]);
    let (mut edited, mut at) = (String::new(), 0);
    for (place, inserted) in insertions.sorted_by_key(|(place, _)| *place) {
        let is_glued = inserted == OPEN && text[..place].ends_with(char::is_alphanumeric);
        edited.extend([&text[at..place], if is_glued { " " } else { "" }, inserted]);
        at = place;
    }
    edited + &text[at..]
}

/// What this node compares for equality, if a test's verdict rests on it.
fn operands<'t>(node: Node<'t>, text: &str) -> Vec<Node<'t>> {
    let compared = match node.kind() {
        "comparison_operator" => {
            let mut cursor = node.walk();
            let mut operators = node.children_by_field_name("operators", &mut cursor);
            let is_equality =
                operators.any(|one| ["==", "!=", "in", "not in"].contains(&one.kind()));
            Some(node).filter(|_| is_equality && decides_verdict(node, text))
        }
        "call" => {
            let name = called_name(node, text);
            let is_equality = name == "assertIn"
                || name.starts_with("assert")
                    && name.contains("Equal")
                    && !["Not", "Less", "Greater"].iter().any(|word| name.contains(word));
            let arguments = node.child_by_field_name("arguments");
            arguments.filter(|list| is_equality && list.kind() == "argument_list")
        }
        _ => None,
    };
    compared.map(|node| node.named_children(&mut node.walk()).collect()).unwrap_or_default()
}

/// Other comparisons are left alone, since a helper's inner loop would be slowed.
fn decides_verdict(comparison: Node, text: &str) -> bool {
    let is_failing = |statement: Node| {
        let call = statement.child(0).filter(|call| call.kind() == "call");
        statement.kind() == "raise_statement"
            || call.is_some_and(|it| called_name(it, text) == "fail")
    };
    let mut around = std::iter::successors(comparison.parent(), Node::parent);
    let found = around.find_map(|node| match node.kind() {
        "string" | "block" => Some(false),
        "assert_statement" => Some(true),
        "call" => called_name(node, text).starts_with("assert").then_some(true),
        "if_statement" => {
            let block = node.child_by_field_name("consequence")?;
            Some(block.named_children(&mut block.walk()).any(is_failing))
        }
        _ => None,
    });
    found.unwrap_or(false)
}

fn called_name<'t>(call: Node, text: &'t str) -> &'t str {
    let function = call.child_by_field_name("function").map_or("", |it| &text[it.byte_range()]);
    function.rsplit('.').next().unwrap_or(function)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_verdict_compares_is_noted() {
        for marked in [
            "assert «f(1)» == 2, f'{a == b}'",
            "assert «(a)»in «b» and c < d",
            "self.assertEqual(«f(«x» == «y»)», 'a', msg=m)",
            "self.assertTrue(«a» == «[1]»)\nself.assertIsInstance(a, B)",
            "if «a» != «b»:\n  self.fail()\nif a != b:\n  n += a == b",
        ] {
            let code = marked.replace(['«', '»'], "");
            let expected = marked.replace('«', OPEN).replace('»', ")");
            assert_eq!(with_noted_operands(&ParsedFile::new("t.py", code)), expected);
        }
        let glued = with_noted_operands(&ParsedFile::new("t.py", "assert[a]==b"));
        assert_eq!(glued, "assert __whymark__([a])==__whymark__(b)");
    }
}
