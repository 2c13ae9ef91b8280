//! Edits to names that stand for nothing, or for the wrong thing.

use itertools::Itertools;

use super::edit::Change;
use super::editor::Editor;
use super::kind::EditKind::{Call, Variable};
use super::variables::is_plain_name;
use crate::syntax::source_tree::NodeRef;

/// A library's function is seldom this like one of the student's.
const MIN_LIKENESS: f64 = 0.5;

/// A compiler finds these slips, so only the other languages have them.
pub fn add(editor: &mut Editor<'_>) {
    let tree = editor.tree;
    if tree.dialect.is_typed() {
        return;
    }
    let functions =
        tree.nodes().filter(|node| node.is_function()).filter_map(|it| it.field("name"));
    let functions = functions.map(NodeRef::text).collect_vec();
    for node in tree.nodes().filter(|node| node.is_name()) {
        if editor.is_full() {
            return;
        } else if is_plain_name(node) && editor.variables.resolve(node).is_none() {
            unknown_variable(editor, node);
        } else if node.field_name() == "function" && functions.contains(&node.text()) {
            hidden_function(editor, node);
        } else if node.field_name() == "function" {
            unknown_function(editor, node, &functions);
        }
    }
}

fn namesakes<'t>(name: NodeRef<'t>, within: NodeRef<'t>) -> impl Iterator<Item = NodeRef<'t>> {
    within.descendants().filter(move |other| other.is_name() && other.text() == name.text())
}

/// It is replaced, wherever it stands, by each variable. Or a parameter was meant to have that name.
fn unknown_variable<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>) {
    let is_defined = |n: NodeRef<'t>| n.field_name() == "name" || n.statement().is_none();
    if namesakes(node, node.root()).any(is_defined) {
        return;
    }
    let (uses, others) =
        (namesakes(node, node.function()).collect_vec(), editor.variables_at(node.start()));
    let capitalised =
        ["True", "False", "None"].into_iter().filter(|w| w.eq_ignore_ascii_case(node.text()));
    for name in others.iter().map(|other| other.name).chain(capitalised) {
        let weight = 0.4 + strsim::normalized_levenshtein(name, node.text()) as f32;
        editor.add(uses.iter().map(|n| Change::new(n.range(), name)), Variable, weight);
    }
    for parameter in others.iter().filter(|other| other.is_parameter) {
        editor.replace(parameter.node, node.text(), Variable, 0.4);
    }
}

fn unknown_function<'t>(editor: &mut Editor<'t>, callee: NodeRef<'t>, functions: &[&str]) {
    for name in functions {
        let likeness = strsim::normalized_levenshtein(name, callee.text());
        let calls = namesakes(callee, callee.root()).filter(|it| it.field_name() == "function");
        if likeness >= MIN_LIKENESS {
            editor.add(calls.map(|it| Change::new(it.range(), *name)), Call, 0.4 + likeness as f32);
        }
    }
}

/// In `total = total(xs)` the variable hides the function.
fn hidden_function<'t>(editor: &mut Editor<'t>, callee: NodeRef<'t>) {
    let is_variable = |it: &NodeRef<'t>| editor.variables.resolve(*it).is_some();
    let uses = namesakes(callee, callee.function()).filter(is_variable);
    let renamed = uses.map(|it| Change::new(it.range(), format!("{}_result", it.text())));
    editor.add(renamed.collect_vec(), Variable, 1.2);
}
