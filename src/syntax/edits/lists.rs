//! Edits to the use of Python's lists: methods that return nothing, the order of a sort, and records.

use itertools::Itertools;

use super::edit::Change;
use super::editor::{Editor, Gap};
use super::kind::EditKind::{Call, Expression};
use crate::syntax::dialect::Dialect;
use crate::syntax::source_tree::NodeRef;

/// They change the list, and return `None`.
pub const IN_PLACE_METHODS: [&str; 6] = ["sort", "reverse", "append", "extend", "insert", "remove"];
/// Beginners' records seldom have more.
const FIELDS: [usize; 2] = [0, 1];

pub fn add(editor: &mut Editor<'_>) {
    let tree = editor.tree;
    if tree.dialect != Dialect::Python {
        return;
    }
    let has_records = editor
        .clues
        .examples
        .iter()
        .any(|it| ["[(", "[[", "(("].iter().any(|s| it.input.contains(s)));
    for node in tree.nodes() {
        match node.callee().map(NodeRef::text) {
            Some(name) if IN_PLACE_METHODS.contains(&name) && !node.stands_alone() => {
                used_result(editor, node, name)
            }
            Some("sort" | "sorted") => order(editor, node, has_records),
            _ if has_records => compare_fields(editor, node),
            _ => {}
        }
    }
    editor.add(tree.nodes().filter_map(as_call), Call, 1.0);
}

fn used_result<'t>(editor: &mut Editor<'t>, call: NodeRef<'t>, method: &str) {
    let Some(list) = call.receiver().map(NodeRef::text) else { return };
    let arguments = call.arguments().into_iter().map(NodeRef::text).collect_vec();
    let copy = match method {
        "sort" => Some(format!("sorted({})", [list].iter().chain(&arguments).format(", "))),
        "reverse" => Some(format!("{list}[::-1]")),
        "remove" => Some(format!("{list}.pop({list}.index({}))", arguments.concat())),
        _ => None,
    };
    editor.add(copy.map(|text| Change::new(call.range(), text)), Call, 1.5);
    let statement = call.parent().filter(|it| it.kind() == "return_statement");
    if let Some(before) = statement.and_then(|it| editor.insertion(Gap::before(it), call.text())) {
        editor.add([before, Change::new(call.range(), list)], Call, 1.2);
    }
}

fn order<'t>(editor: &mut Editor<'t>, call: NodeRef<'t>, has_records: bool) {
    let arguments = call.arguments();
    let lacks = |key: &str| {
        arguments.iter().all(|it| it.field("name").is_none_or(|name| name.text() != key))
    };
    let fields = FIELDS.iter().filter(|_| has_records && lacks("key"));
    let keys = fields.map(|field| Some(format!("key=lambda item: item[{field}]"))).chain([None]);
    let directions =
        lacks("reverse").then(|| Some("reverse=True".to_owned())).into_iter().chain([None]);
    for (key, direction) in keys.cartesian_product(directions) {
        let weight = if key.is_some() { 0.45 } else { 0.8 };
        let added = key.into_iter().chain(direction).join(", ");
        let change = match arguments.last() {
            Some(last) => Change::new(last.end()..last.end(), format!(", {added}")),
            None => Change::new(call.end() - 1..call.end() - 1, &added),
        };
        editor.add((!added.is_empty()).then_some(change), Call, weight);
    }
}

/// Whole records are compared by their first fields, whichever was meant.
fn compare_fields<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>) {
    let is_order = |parts: &[NodeRef<'_>; 3]| ["<", ">", "<=", ">="].contains(&parts[1].kind());
    let Some([left, _, right]) = node.operands().filter(is_order) else { return };
    let may_be_record = |side: &NodeRef<'_>| side.is_name() || side.item().is_some();
    for field in FIELDS {
        let of = |side: NodeRef<'_>| Change::new(side.end()..side.end(), format!("[{field}]"));
        let sides = [left, right].into_iter().filter(may_be_record).map(of).collect_vec();
        editor.add(sides.clone(), Expression, 0.5);
        sides.into_iter().for_each(|side| editor.add([side], Expression, 0.3));
    }
}

/// `xs.append[x]` with the right brackets.
fn as_call(node: NodeRef<'_>) -> Option<Change> {
    let (method, argument) = node.item()?;
    let is_method = IN_PLACE_METHODS.contains(&method.field("attribute")?.text());
    is_method.then(|| Change::new(method.end()..node.end(), format!("({})", argument.text())))
}
