//! Code that is nearly always a slip, and of which the language's own compiler says nothing.

use crate::model::{Explanation, ExplanationKind, Location};
use crate::syntax::{Dialect, NodeRef, SourceTree};

struct Pitfall {
    dialect: Dialect,
    /// The source holds this, or it is not worth parsing.
    sign: &'static str,
    is_at: fn(NodeRef<'_>) -> bool,
    code: &'static str,
    message: &'static str,
    hint: &'static str,
}

#[rustfmt::skip]
const PITFALLS: [Pitfall; 7] = [
    Pitfall { dialect: Dialect::Java, sign: "System.in", is_at: is_second_reader, code: "several-scanners",
        message: "More than one Scanner or reader is made for System.in",
        hint: "That works at a keyboard. With prepared input, the first Scanner reads ahead and the next finds nothing. Make one, and share it." },
    Pitfall { dialect: Dialect::Java, sign: "= \"", is_at: compares_with_string, code: "string-comparison",
        message: "A string is compared with == or !=",
        hint: "That asks whether they are the same object. Use equals to compare what they hold." },
    Pitfall { dialect: Dialect::Java, sign: "nextLine", is_at: is_line_after_number, code: "leftover-line-end",
        message: "nextLine comes straight after reading a number",
        hint: "Reading a number leaves the end of its line, so this nextLine gives an empty string. Call nextLine once more first." },
    Pitfall { dialect: Dialect::C, sign: "fflush", is_at: |node| node.is_call() && node.text().replace(' ', "") == "fflush(stdin)", code: "flushed-input",
        message: "fflush(stdin) is used to skip input",
        hint: "That works only on Windows, at a keyboard. To skip a line end, put a space before the %c, or read the rest of the line." },
    Pitfall { dialect: Dialect::Python, sign: " or ", is_at: is_or_with_constant, code: "condition",
        message: "One side of this `or` is a constant, so the condition is always true",
        hint: "Write each comparison in full, as in x == 1 or x == 2." },
    Pitfall { dialect: Dialect::Python, sign: ".", is_at: keeps_result_of_change, code: "none-assigned",
        message: "The result of a method that returns None is kept",
        hint: "append, sort and their like change the list itself. Call them on a line of their own." },
    Pitfall { dialect: Dialect::Python, sign: "for ", is_at: removes_while_iterating, code: "changed-while-iterating",
        message: "Items are removed from a list while a loop goes over it",
        hint: "Each removal moves the later items up, so the loop skips some or runs past the end. Build a new list instead." },
];

/// For one source file. `cases` are the failed ones that nothing else accounts for.
pub fn explain_pitfalls(path: &str, text: &str, cases: &[String]) -> Vec<Explanation> {
    let is_possible =
        !cases.is_empty() && PITFALLS.iter().any(|pitfall| text.contains(pitfall.sign));
    let Some(tree) = is_possible.then(|| SourceTree::parse(path, text)).flatten() else {
        return Vec::new();
    };
    let explain = |pitfall: &Pitfall| {
        let node = tree.nodes().find(|node| (pitfall.is_at)(*node))?;
        Some(Explanation {
            location: Some(Location::new(path.to_owned(), node.line())),
            cases: cases.to_vec(),
            ..Explanation::new(
                ExplanationKind::Warning,
                pitfall.code,
                pitfall.message,
                pitfall.hint,
            )
        })
    };
    PITFALLS
        .iter()
        .filter(|p| p.dialect == tree.dialect && text.contains(p.sign))
        .filter_map(explain)
        .collect()
}

fn calls(node: NodeRef<'_>, names: &[&str]) -> bool {
    node.callee().is_some_and(|name| names.contains(&name.text()))
}

/// One that follows another, is in a loop, or is in a method that is called more than once.
fn is_second_reader(node: NodeRef<'_>) -> bool {
    let is_reader =
        |n: NodeRef<'_>| n.arguments().iter().any(|argument| argument.text() == "System.in");
    let Some(root) = node.ancestors().last().filter(|_| is_reader(node)) else { return false };
    let is_in_loop = |n: NodeRef<'_>| n.ancestors().any(NodeRef::is_loop);
    let method = node.function().field("name").map_or("", NodeRef::text);
    let callers: Vec<_> = root.descendants().filter(|n| calls(*n, &[method])).collect();
    root.descendants().take(node.index).any(is_reader)
        || is_in_loop(node)
        || callers.len() > 1
        || callers.into_iter().any(is_in_loop)
}

fn compares_with_string(node: NodeRef<'_>) -> bool {
    node.operands().is_some_and(|[a, sign, b]| {
        matches!(sign.kind(), "==" | "!=") && (a.is_string() || b.is_string())
    })
}

fn is_line_after_number(node: NodeRef<'_>) -> bool {
    let is_kept = || !matches!(node.parent_kind(), "expression_statement");
    let is_read = |n: &NodeRef<'_>| n.callee().is_some_and(|name| name.text().starts_with("next"));
    let before =
        || node.function().descendants().filter(|n| n.index < node.index).filter(is_read).last();
    calls(node, &["nextLine"])
        && is_kept()
        && before().is_some_and(|read| calls(read, &["nextInt", "nextLong", "nextDouble"]))
}

fn is_or_with_constant(node: NodeRef<'_>) -> bool {
    node.operands().is_some_and(|[left, sign, right]| {
        let is_true = (right.is_string() && right.text().len() > 2)
            || (right.is_number() && right.text() != "0");
        sign.kind() == "or" && left.kind() == "comparison_operator" && is_true
    })
}

fn keeps_result_of_change(node: NodeRef<'_>) -> bool {
    matches!(node.parent_kind(), "assignment" | "return_statement")
        && calls(node, &["append", "extend", "sort", "reverse"])
        && node.field("function").is_some_and(|f| {
            f.kind() == "attribute"
                && !f.text().starts_with(['(', '['])
                && !f.text().starts_with("np.")
                && !f.text().starts_with("self.")
        })
}

fn removes_while_iterating(node: NodeRef<'_>) -> bool {
    let list = match node.kind() {
        "delete_statement" => node.named_children().next().and_then(|item| item.field("value")),
        _ if calls(node, &["remove", "pop"]) => {
            node.field("function").and_then(|f| f.field("object"))
        }
        _ => None,
    };
    let Some(list) = list.map(NodeRef::text) else { return false };
    let leaves = node.statement().and_then(NodeRef::parent).is_some_and(|block| {
        block
            .statements()
            .iter()
            .any(|s| matches!(s.kind(), "break_statement" | "return_statement"))
    });
    let ranges = [list.to_owned(), format!("enumerate({list})"), format!("range(len({list}))")];
    let iterated = node.ancestors().filter(|n| n.is_loop()).filter_map(|n| n.field("right"));
    !leaves && iterated.into_iter().any(|over| ranges.contains(&over.text().replace(' ', "")))
}
