//! Counters in the languages with braces: a call before each statement, and in each round of a loop.

use super::writer::Writer;
use crate::syntax::{NodeRef, SourceTree};

const LISTS: [&str; 8] = [
    "block",
    "case_statement",
    "compound_statement",
    "constructor_body",
    "statement_block",
    "switch_block_statement_group",
    "switch_case",
    "switch_default",
];
/// Nothing may be put before one of these.
const UNCOUNTED: [&str; 8] = [
    "attribute_item",
    "case_statement",
    "else_clause",
    "explicit_constructor_invocation",
    "inner_attribute_item",
    "label",
    "switch_label",
    "empty_statement",
];

/// `step` writes the statement that counts one, for a line's number.
pub fn add_steps<'t>(
    writer: &mut Writer<'_>,
    nodes: impl Iterator<Item = NodeRef<'t>>,
    step: impl Fn(usize) -> String,
) {
    for node in nodes.filter(|node| node.is_named()) {
        let is_directive = node.kind() == "expression_statement"
            && node.named_children().next().is_some_and(NodeRef::is_string);
        if let Some(outer) =
            node.parent().filter(|outer| outer.is_loop() && node.field_name() == "body")
        {
            let opening = format!("{{ {} ", step(writer.mark(outer)));
            writer.insertions.surround(node, opening, " }".to_owned());
        } else if LISTS.contains(&node.parent_kind())
            && node.field_name() != "value"
            && !UNCOUNTED.contains(&node.kind())
            && !node.kind().starts_with("preproc")
            && !is_directive
        {
            let opening = format!("{} ", step(writer.mark(node)));
            writer.insertions.surround(node, opening, String::new());
        }
    }
}

pub fn add_to_javascript(writer: &mut Writer<'_>, tree: &SourceTree) {
    add_steps(writer, tree.nodes(), |mark| format!("whymarkCounter.step({mark});"));
    for node in tree.nodes() {
        let is_short_body = node.field_name() == "body"
            && node.parent_kind() == "arrow_function"
            && !node.is_block();
        if is_short_body {
            let opening = format!("(whymarkCounter.step({}), ", writer.mark(node));
            writer.insertions.surround(node, opening, ")".to_owned());
        }
        let is_copy = node.kind() == "new_expression"
            && node.field_name() != "constructor"
            && !node.arguments().is_empty();
        if is_copy || node.parent_kind() == "spread_element" && node.is_named() {
            writer.wrap(node, "whymarkCounter.made", "");
        }
    }
    if let Some(first) = tree.root().first_free_offset() {
        writer.insertions.insert(first, format!(";{}", include_str!("counter.cjs")));
    }
}

/// The compiler adds the counting, so these steps only tell the line. See `languages/counter`.
pub fn add_to_c(writer: &mut Writer<'_>, tree: &SourceTree) {
    add_steps(writer, at_run_time(tree, &["constexpr", "consteval"]), |mark| {
        format!("whymark_step({mark});")
    });
    let declaration = "#ifdef __cplusplus\nextern \"C\"\n#endif\nvoid whymark_step(int mark);\n";
    writer.insertions.insert(0, declaration.to_owned());
}

/// As for C. Each step declares the function, since a file's modules do not see each other's names.
pub fn add_to_rust(writer: &mut Writer<'_>, tree: &SourceTree) {
    let follows_attribute = |node: &NodeRef<'_>| node.text_before().trim_end().ends_with(']');
    let nodes = at_run_time(tree, &["const"])
        .filter(|node| node.field_name() == "body" || !follows_attribute(node));
    add_steps(writer, nodes, |mark| {
        format!(
            "{{ unsafe extern \"C\" {{ fn whymark_step(mark: i32); }} unsafe {{ whymark_step({mark}) }} }};"
        )
    });
}

/// The nodes in functions that have none of these keywords, which would let the compiler run them.
fn at_run_time<'t>(
    tree: &'t SourceTree,
    keywords: &'t [&str],
) -> impl Iterator<Item = NodeRef<'t>> {
    let is_constant = |function: NodeRef<'_>| {
        let head = function
            .children()
            .take_while(|part| !["declarator", "name"].contains(&part.field_name()));
        head.flat_map(NodeRef::descendants).any(|word| keywords.contains(&word.kind()))
    };
    tree.nodes().filter(move |node| {
        let functions = node
            .ancestors()
            .filter(|outer| ["function_definition", "function_item"].contains(&outer.kind()));
        functions.last().is_some_and(|function| !is_constant(function))
    })
}
