//! Taking the docstrings that have examples out of a file, which may be the solution.

use serde_json::json;
use tree_sitter::Node;

use crate::languages::paths::stem;
use crate::syntax::ParsedFile;

const PROMPT: &str = ">>> ";

pub fn has_examples(path: &str, text: &str) -> bool {
    text.contains(PROMPT) && !docstrings(path, text).is_empty()
}

/// The Python that `whymark_questions.py` reads. A text file is one docstring, of no module.
pub fn extract(path: &str, text: &str) -> String {
    let module = if path.ends_with(".py") { stem(path) } else { "" };
    let entries = docstrings(path, text).into_iter();
    let entries: String =
        entries.map(|(name, literal)| format!("{}: {literal},\n", json!(name))).collect();
    format!("MODULE = {}\nDOCSTRINGS = {{\n{entries}}}\n", json!(module))
}

/// Each with the dotted name of what it documents, and as it is written.
fn docstrings(path: &str, text: &str) -> Vec<(String, String)> {
    if [".txt", ".rst", ".md"].iter().any(|end| path.ends_with(end)) {
        return vec![(stem(path).to_owned(), json!(text).to_string())];
    }
    let parsed = ParsedFile::new(path, text);
    let of_node = |node: Node| {
        let body = if node.kind() == "module" { node } else { definition_body(node)? };
        let mut cursor = body.walk();
        let first = body.named_children(&mut cursor).find(|child| child.kind() != "comment")?;
        let string = first.child(0).filter(|it| it.kind().ends_with("string"))?;
        let literal = &text[string.byte_range()];
        (first.kind() == "expression_statement" && literal.contains(PROMPT)).then_some(())?;
        Some((dotted_name(node, text)?.unwrap_or(stem(path).to_owned()), literal.to_owned()))
    };
    parsed.nodes().filter(|_| path.ends_with(".py")).filter_map(of_node).collect()
}

fn definition_body(node: Node) -> Option<Node> {
    ["function_definition", "class_definition"].contains(&node.kind()).then_some(())?;
    node.child_by_field_name("body")
}

/// `None` inside a function, where doctest does not look. The module has no name.
fn dotted_name(node: Node, text: &str) -> Option<Option<String>> {
    let mut names = Vec::new();
    for outer in std::iter::successors(Some(node), Node::parent) {
        if outer != node && outer.kind() == "function_definition" {
            return None;
        }
        let name = definition_body(outer).and(outer.child_by_field_name("name"));
        names.extend(name.map(|name| &text[name.byte_range()]));
    }
    names.reverse();
    Some(Some(names.join(".")).filter(|name| !name.is_empty()))
}
