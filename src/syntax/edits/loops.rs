//! Edits to whole loops: their direction, their nesting, and a last round that is left to do.

use itertools::Itertools;

use super::edit::Change;
use super::editor::{Editor, Gap, dedented, is_jump};
use super::kind::EditKind::{Direction, MissingStatement};
use crate::syntax::dialect::Dialect;
use crate::syntax::source_tree::NodeRef;

const MAX_COPIED_LINES: usize = 3;

pub fn add(editor: &mut Editor<'_>) {
    let tree = editor.tree;
    for node in tree.nodes().filter(|node| node.is_loop()) {
        editor.add(reversal(editor.dialect, node), Direction, 0.2);
        exchange_with_inner(editor, node);
        repeat_after(editor, node);
    }
}

/// All of a `for` before its body.
fn header(node: NodeRef<'_>) -> Option<Change> {
    let last = node.children().take_while(|child| child.field_name() != "body").last()?;
    let text = &node.text()[..last.end() - node.start()];
    text.starts_with("for").then(|| Change::new(node.start()..last.end(), text))
}

/// The changes that take a `for` over the same values from the other end.
fn reversal(dialect: Dialect, node: NodeRef<'_>) -> Vec<Change> {
    if dialect == Dialect::Python {
        let items =
            node.field("right").filter(|it| it.callee().is_some_and(|f| f.text() == "range"));
        return Vec::from_iter(
            items.map(|it| Change::new(it.range(), format!("reversed({})", it.text()))),
        );
    }
    let counted = || {
        let test = node.field("condition")?.descendants().find_map(NodeRef::operands)?;
        let start = node.field("initializer").or(node.field("init"))?;
        let first = start.descendants().find(|it| it.is_stored())?;
        let step = node.field("update").or(node.field("increment"))?;
        let ([name, sign, end], from) = (test, first.text());
        let (first_value, sign_and_end, direction) = match sign.kind() {
            "<" => (format!("{} - 1", end.text()), format!(">= {from}"), "--"),
            "<=" => (end.text().to_owned(), format!(">= {from}"), "--"),
            ">" => (format!("{} + 1", end.text()), format!("<= {from}"), "++"),
            ">=" => (end.text().to_owned(), format!("<= {from}"), "++"),
            _ => return None,
        };
        Some(vec![
            Change::new(first.range(), first_value),
            Change::new(sign.start()..end.end(), sign_and_end),
            Change::new(step.range(), format!("{}{direction}", name.text())),
        ])
    };
    counted().unwrap_or_default()
}

fn exchange_with_inner<'t>(editor: &mut Editor<'t>, outer: NodeRef<'t>) {
    let Some(body) = outer.field("body") else { return };
    let inner = if body.is_block() { body.statements() } else { vec![body] };
    let inner = inner.into_iter().exactly_one().ok().filter(|it| it.is_loop());
    if let Some((one, other)) = header(outer).zip(inner.and_then(header)) {
        let changes = [Change::new(one.range, other.text), Change::new(other.range, one.text)];
        editor.add(changes, Direction, 0.1);
    }
}

/// An `if` that ends a run of items is also needed for the run that the end of the input ends.
fn repeat_after<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>) {
    let is_short_if = |it: &NodeRef<'_>| {
        it.kind() == "if_statement"
            && it.text().lines().count() <= MAX_COPIED_LINES
            && !it.descendants().any(is_jump)
    };
    for copy in node.descendants().filter(is_short_if).take(3) {
        editor.insert(Gap::after(node), &dedented(copy), MissingStatement, 0.15);
    }
}
