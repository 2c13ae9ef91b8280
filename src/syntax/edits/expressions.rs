//! Edits to the parts of an expression: one dropped, two exchanged, or a fuller one taken from nearby.

use itertools::Itertools;

use super::edit::Change;
use super::editor::{Editor, Gap};
use super::kind::EditKind::{Call, Expression, Return, SpecialCase, Statement, Variable};
use crate::syntax::dialect::Dialect;
use crate::syntax::source_tree::NodeRef;

const MAX_EXCHANGED_ITEMS: usize = 4;
const MAX_FULLER_VALUES: usize = 4;

pub fn add(editor: &mut Editor<'_>) {
    let tree = editor.tree;
    for node in tree.nodes() {
        if let Some((whole, index)) = node.item() {
            subscript(editor, node, whole, index);
        }
        if let Some(object) = node.receiver().filter(|_| !node.stands_alone()) {
            editor.replace(node, object.text(), Call, 0.2);
        }
        if ["tuple", "list", "array", "initializer_list", "array_initializer"]
            .contains(&node.kind())
        {
            exchange_items(editor, node);
        }
        if node.is_name() && (node.is_stored() || node.parent_kind() == "return_statement") {
            fuller_value(editor, node);
        }
        if node.kind() == "return_statement" {
            return_if_flag(editor, node);
        }
        if node.is_statement() {
            exchange_through_copy(editor, node);
        }
    }
}

fn subscript<'t>(
    editor: &mut Editor<'t>,
    node: NodeRef<'t>,
    whole: NodeRef<'t>,
    index: NodeRef<'t>,
) {
    if node.field_name() != "left" && index.kind() != "slice" {
        editor.replace(node, index.text(), Expression, 0.08);
    }
    if !editor.dialect.is_typed() {
        editor.replace(node, whole.text(), Expression, 0.15);
    }
    let length = |of: NodeRef<'_>| editor.dialect.lengths(of.text()).into_iter().next();
    let (Some(columns), true) = (length(whole), index.is_name()) else { return };
    let guard = whole.item().and_then(|(grid, row)| {
        let within =
            |at: &str, end: &str| format!("{at} < 0 {} {at} >= {end}", editor.dialect.or());
        let tests = [within(row.text(), &length(grid)?), within(index.text(), &columns)];
        Some((node.statement()?, tests.join(&format!(" {} ", editor.dialect.or()))))
    });
    editor.replace(index, format!("{} % {columns}", index.text()), Expression, 0.08);
    // A cell of a grid is used before it is known to be inside.
    let Some((statement, is_outside)) = guard else { return };
    let is_in_loop = statement.ancestors().skip(1).any(NodeRef::is_loop);
    let returns = statement.function().descendants().filter(|it| it.kind() == "return_statement");
    let gives_up = returns.filter(|it| it.named_children().all(NodeRef::is_leaf)).last();
    let jumps = is_in_loop.then(|| editor.dialect.statement("continue"));
    for jump in jumps.into_iter().chain(gives_up.map(|it| it.text().to_owned())) {
        let guarded = editor.dialect.guarded(&is_outside, &jump);
        editor.insert(Gap::before(statement), &guarded, SpecialCase, 0.15);
    }
}

fn exchange_items<'t>(editor: &mut Editor<'t>, list: NodeRef<'t>) {
    let items = list.named_children().collect_vec();
    let weight = if items.len() == 2 { 0.3 } else { 0.08 };
    for [a, b] in items.iter().array_combinations().filter(|_| items.len() <= MAX_EXCHANGED_ITEMS) {
        let changes = [Change::new(a.range(), b.text()), Change::new(b.range(), a.text())];
        editor.add(changes, Variable, weight);
    }
}

/// `path = way` becomes `path = way + letter`, where the function has that expression elsewhere.
fn fuller_value<'t>(editor: &mut Editor<'t>, name: NodeRef<'t>) {
    let uses = name.function().descendants().filter(|it| *it != name && it.text() == name.text());
    let is_value = |it: &NodeRef<'_>| {
        ["list", "array", "tuple", "binary_operator", "binary_expression"].contains(&it.kind())
            && it.field_name() != "condition"
    };
    let fuller = uses.filter_map(|it| it.ancestors().skip(1).take(2).find(is_value));
    for value in fuller.map(NodeRef::text).unique().take(MAX_FULLER_VALUES) {
        editor.replace(name, value, Expression, 0.15);
    }
}

/// A text is returned whether or not the work on it succeeded.
fn return_if_flag<'t>(editor: &mut Editor<'t>, statement: NodeRef<'t>) {
    let Some(value) = statement.named_children().next() else { return };
    let is_text = statement.function().field("type").is_some_and(|it| it.text() == "String");
    let flags = editor.variables.visible_at(statement.start());
    for flag in flags.filter(|it| is_text && it.type_name() == "boolean").collect_vec() {
        editor.replace(value, format!("{} ? {} : \"\"", flag.name, value.text()), Return, 0.5);
    }
}

/// After `a = b; b = a` both hold the same value.
fn exchange_through_copy<'t>(editor: &mut Editor<'t>, second: NodeRef<'t>) {
    let sides = |statement: NodeRef<'t>| {
        let [left, sign, right] = statement.named_children().next()?.operands()?;
        let bare = |side: NodeRef<'_>| side.text().replace(' ', "");
        (sign.kind() == "=").then(|| (left, right, [bare(left), bare(right)]))
    };
    let Some(first) = Gap::before(second).previous() else { return };
    let (Some((a, b, one)), Some((.., other))) = (sides(first), sides(second)) else { return };
    let (a, b) = (a.text(), b.text());
    let text = match editor.dialect {
        _ if one.iter().ne(other.iter().rev()) => return,
        Dialect::Python => format!("{a}, {b} = {b}, {a}"),
        Dialect::JavaScript | Dialect::Php => format!("[{a}, {b}] = [{b}, {a}];"),
        Dialect::C => format!("{{ __typeof__({a}) kept = {a}; {a} = {b}; {b} = kept; }}"),
        Dialect::Java => format!("{{ var kept = {a}; {a} = {b}; {b} = kept; }}"),
        Dialect::Rust => format!("({a}, {b}) = ({b}, {a});"),
    };
    editor.add([Change::new(first.start()..second.end(), text)], Statement, 1.5);
}
