//! Counters in Python. Only expressions are rewritten, so indentation plays no part.

use super::writer::Writer;
use crate::syntax::{NodeRef, SourceTree};

pub fn add(writer: &mut Writer<'_>, tree: &SourceTree) {
    let is_code = |node: &NodeRef<'_>| {
        node.ancestors().all(|outer| !["type", "case_pattern"].contains(&outer.kind()))
    };
    tree.nodes().filter(is_code).for_each(|node| _ = visit(writer, node));
    // As a module, the runtime is shared by all files and sees none of their names.
    let runtime = format!(
        "_whymark = (lambda modules, new: modules.get('whymark_counter') or exec({}, vars(new)) \
         or modules.setdefault('whymark_counter', new))(__import__('sys').modules, type(__import__('sys'))('whymark_counter'))\n",
        serde_json::json!(include_str!("counter.py"))
    );
    if let Some(first) = tree.root().first_free_offset() {
        writer.insertions.insert(tree.line_start(first), runtime);
    }
}

fn visit(writer: &mut Writer<'_>, node: NodeRef<'_>) -> Option<()> {
    let mut wrap = |inner: NodeRef<'_>, function: &str| {
        writer.wrap(inner, &format!("_whymark.{function}"), "")
    };
    match node.kind() {
        "for_statement" | "for_in_clause" if !node.text().starts_with("async") => {
            wrap(node.field("right")?, "each")
        }
        "while_statement" => wrap(node.field("condition")?, "step"),
        "call" => wrap(node.field("function")?, "call"),
        "comparison_operator" if node.named_children().count() == 2 => {
            let is_search =
                node.children().any(|word| word.kind().ends_with("in") && !word.is_named());
            wrap(node.named_children().last().filter(|_| is_search)?, "searched");
        }
        "subscript" if is_within(node, "delete_statement") => wrap(node.field("value")?, "shifted"),
        "subscript" if node.field("subscript")?.kind() == "slice" && !is_assigned(node) => {
            wrap(node, "made")
        }
        "binary_operator" if ["+", "*", "|", "-"].contains(&node.field("operator")?.text()) => {
            wrap(node, if is_appended(node) { "joined" } else { "made" });
        }
        "augmented_assignment" => wrap(node.field("right")?, "made"),
        "list_splat" | "dictionary_splat" => wrap(node.named_children().next()?, "made"),
        _ => {}
    }
    Some(())
}

fn is_within(node: NodeRef<'_>, kind: &str) -> bool {
    node.ancestors()
        .skip(1)
        .find(|outer| outer.kind() != "expression_list")
        .is_some_and(|outer| outer.kind() == kind)
}

fn is_assigned(node: NodeRef<'_>) -> bool {
    node.field_name() == "left" && node.parent_kind().contains("assignment")
        || node.parent_kind().contains("pattern")
}

/// Whether it is part of `s = s + ...`, for which Python extends a string in place.
fn is_appended(node: NodeRef<'_>) -> bool {
    let first = std::iter::successors(Some(node), |inner| inner.field("left")).last();
    let outer = node.ancestors().find(|outer| outer.kind() != "binary_operator");
    let target =
        outer.filter(|outer| outer.kind() == "assignment").and_then(|outer| outer.field("left"));
    target.zip(first).is_some_and(|(target, first)| target.text() == first.text())
}
