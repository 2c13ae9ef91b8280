//! Edits to single values: another constant, another variable, one more or less, another function.

use itertools::Itertools;

use super::edit::Change;
use super::editor::{Editor, as_operand};
use super::kind::EditKind::{self, Bound, Call, Constant, Expression, InitialValue, Return, Size};
use super::variables::is_plain_name;
use crate::syntax::dialect::Dialect;
use crate::syntax::source_tree::NodeRef;

const MAX_CONSTANTS: usize = 6;
/// Names of which one is often written for another.
const CONFUSED: [&[&str]; 20] = [
    &["True", "False"],
    &["true", "false"],
    &["min", "max"],
    &["floor", "ceil", "round"],
    &["append", "extend", "add"],
    &["pop", "remove"],
    &["pop", "shift"],
    &["pop", "popleft"],
    &["push", "unshift"],
    &["addFirst", "addLast"],
    &["sort", "reverse"],
    &["upper", "lower"],
    &["toupper", "tolower"],
    &["toUpperCase", "toLowerCase"],
    &["print", "println"],
    &["next", "nextLine"],
    &["nextInt", "nextLong", "nextDouble"],
    &["index", "count"],
    &["any", "all"],
    &["parseInt", "parseFloat"],
];

pub fn add(editor: &mut Editor<'_>) {
    let tree = editor.tree;
    let is_literal = |node: &NodeRef<'_>| {
        node.is_number() || node.kind().starts_with("char") && node.kind().ends_with("literal")
    };
    let constants = tree.nodes().filter(is_literal).map(NodeRef::text).unique().collect_vec();
    for node in tree.nodes() {
        if editor.is_full() {
            return;
        }
        if is_literal(&node) {
            constant(editor, node, &constants);
        } else if is_plain_name(node) {
            variable(editor, node);
        }
        if node.is_leaf() {
            confused(editor, node);
        }
        if node.is_call() {
            call(editor, node);
        }
        shift(editor, node);
    }
}

fn kind_of_value(node: NodeRef<'_>, otherwise: EditKind) -> EditKind {
    if node.parent_kind() == "return_statement" { Return } else { otherwise }
}

fn constant<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>, constants: &[&str]) {
    if node.field_name() == "size" {
        return editor.replace(node, format!("{}0", node.text()), Size, 0.3);
    }
    if node.parent_kind() == "case_statement" {
        return;
    }
    let kind = match node.parent_kind() {
        "dimensions_expr" => Size,
        _ => kind_of_value(node, if node.is_stored() { InitialValue } else { Constant }),
    };
    if let Ok(number) = node.text().parse::<i32>().map(i64::from) {
        // `n % 1` is always 0, and would only stand in for that.
        let is_modulus = editor.tree.text[..node.start()].trim_end().ends_with('%');
        let has_character = |it: NodeRef<'_>| it.descendants().any(NodeRef::is_character);
        if (0..=9).contains(&number) && node.statement().is_some_and(has_character) {
            editor.replace(node, format!("'{number}'"), kind, 0.9);
        }
        let near = if number.abs() <= 10 { 0.5 } else { 0.2 };
        let tenth = Some(number / 10).filter(|_| number % 10 == 0).map(|tenth| (tenth, 0.1));
        let others = [
            (number + 1, near),
            (number - 1, near),
            (0, 0.25),
            (1, 0.15),
            (-1, 0.1),
            (number * 10, 0.08),
        ];
        for (other, weight) in others.into_iter().chain(tenth) {
            let follows_sign = editor.tree.text[..node.start()].ends_with('-');
            if (other >= 0 || !follows_sign) && (other.abs() > 1 || !is_modulus) {
                editor.replace(node, other.to_string(), kind, weight);
            }
        }
    }
    let is_alike = |other: &&&str| other.starts_with('\'') == node.text().starts_with('\'');
    for other in constants.iter().filter(is_alike).take(MAX_CONSTANTS) {
        editor.replace(node, *other, kind, 0.08);
    }
    for other in editor.variables_at(node.start()) {
        let texts = match other.is_sequence {
            true if node.is_stored() => vec![format!("{}[0]", other.name)],
            true => editor.dialect.lengths(other.name),
            false => vec![other.name.to_owned()],
        };
        for text in texts {
            editor.replace(node, text, kind, if kind == Constant { 0.04 } else { 0.15 });
        }
    }
}

fn variable<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>) {
    let others = editor.variables_at(node.start());
    let Some(old) = editor.variables.resolve(node) else { return };
    if old.node == node && (editor.dialect.is_typed() || old.is_parameter) {
        return;
    }
    let statement = node.statement().unwrap_or(node);
    let uses = |within: NodeRef<'t>, name: &str| {
        within.descendants().filter(|n| is_plain_name(*n) && n.text() == name).collect_vec()
    };
    for other in others.iter().filter(|other| other.name != old.name) {
        let is_alike = other.is_sequence == old.is_sequence;
        let weight = match (is_alike, other.type_name() == old.type_name()) {
            (true, true) => 0.6 / (others.len() + 1) as f32,
            (false, _) if editor.dialect.is_typed() => continue,
            _ => 0.04,
        };
        // A variable that is never read was probably meant to be.
        let is_unread =
            uses(other.scope, other.name).iter().all(|n| *n == other.node || n.is_assigned());
        editor.replace(
            node,
            other.name,
            EditKind::Variable,
            weight * if is_unread { 3.0 } else { 1.0 },
        );
        let within = statement.condition().unwrap_or(statement);
        let (all, theirs) = (uses(within, old.name), uses(within, other.name));
        if all.first() == Some(&node) && !within.text().contains('\n') && !within.is_declaration() {
            let rename = |nodes: &[NodeRef<'t>], to: &str| {
                nodes.iter().map(|n| Change::new(n.range(), to)).collect_vec()
            };
            editor.add(rename(&all, other.name), EditKind::Variable, weight * 0.6);
            editor.add(
                [rename(&all, other.name), rename(&theirs, old.name)].concat(),
                EditKind::Variable,
                weight * 0.6,
            );
        }
        // An index in place of the item, or the other way round.
        if other.is_sequence
            && !old.is_sequence
            && !node.is_assigned()
            && !editor.dialect.is_typed()
        {
            editor.replace(node, format!("{}[{}]", other.name, old.name), Expression, 0.08);
        }
    }
    if !old.is_sequence && !node.is_assigned() && old.node != node {
        editor.replace(node, "0", kind_of_value(node, Constant), 0.02);
    }
}

fn confused<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>) {
    let is_called = node.ancestors().take(3).any(|call| call.callee() == Some(node));
    let is_truth = matches!(node.kind(), "true" | "false");
    let groups =
        CONFUSED.iter().filter(|group| (is_called || is_truth) && group.contains(&node.text()));
    let kind = match node.text() {
        _ if is_truth => kind_of_value(node, Constant),
        "print" | "println" if editor.dialect != Dialect::Java => return,
        "print" | "println" => EditKind::OutputText,
        name if name.starts_with("next") => EditKind::InputFormat,
        // They are no functions of C's, and a linker's error names no line.
        "min" | "max"
            if editor.dialect == Dialect::C && !node.parent_kind().contains("qualified") =>
        {
            return;
        }
        _ => Call,
    };
    let exists = |name: &&&str| match **name {
        "shift" => editor.dialect == Dialect::JavaScript,
        "popleft" => editor.tree.text.contains("deque"),
        _ => true,
    };
    for other in groups.copied().flatten().filter(exists).collect_vec() {
        editor.replace(node, *other, kind, 0.5);
    }
}

fn call<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>) {
    let arguments = node.arguments();
    for [a, b] in arguments.iter().array_combinations().filter(|[a, _]| !a.is_string()).take(10) {
        let swapped = [Change::new(a.range(), b.text()), Change::new(b.range(), a.text())];
        editor.add(swapped, EditKind::Variable, 0.15);
    }
    if let [only] = arguments[..]
        && node.parent_kind() != "expression_statement"
    {
        editor.replace(node, as_operand(only), Call, 0.15);
    }
    let (Some(callee), Some(parent)) = (node.callee(), node.parent()) else { return };
    match (node.receiver(), parent.kind()) {
        // A method that returns a new value, called as if it changed the old one.
        (Some(object), "expression_statement")
            if object.is_name() && editor.variables.resolve(object).is_some() =>
        {
            editor.replace(node, format!("{} = {}", object.text(), node.text()), Call, 0.2);
        }
        // And the other way round.
        (Some(_), "assignment") => editor.replace(parent, node.text(), Call, 0.6),
        _ => {}
    }
    if let ("range", [end]) = (callee.text(), &arguments[..]) {
        let end = end.text();
        for (text, weight) in [
            (format!("1, {end} + 1"), 0.4),
            (format!("1, {end}"), 0.3),
            (format!("{end} - 1, -1, -1"), 0.2),
        ] {
            editor.replace(arguments[0], text, Bound, weight);
        }
    }
}

/// Makes a bound, an index or a result one more or one less.
fn shift<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>) {
    let Some(parent) = node.parent() else { return };
    let is_sequence = editor.variables.resolve(node).is_some_and(|variable| variable.is_sequence);
    let arithmetic = node.operands().filter(|p| ["+", "-", "*", "/", "//"].contains(&p[1].kind()));
    if is_sequence || !(node.is_name() || node.is_call() || arithmetic.is_some()) {
        return;
    }
    let owner = parent.parent().filter(|_| parent.field_name() == "arguments");
    let is_compared = parent.operands().is_some_and(|p| {
        p[1].kind().starts_with(['<', '>', '=']) && p[2] == node && p[1].kind() != "="
    });
    let weight = match (parent.kind(), owner.and_then(NodeRef::callee).map(NodeRef::text)) {
        (_, Some("range" | "substring" | "slice" | "fgets" | "malloc")) | ("slice", _) => 0.6,
        (kind, _) if kind.contains("subscript") || kind == "array_access" => {
            if parent.start() == node.start() { return } else { 0.3 }
        }
        ("return_statement", _) => 0.4,
        _ if is_compared => {
            if node.statement().is_some_and(NodeRef::is_loop) {
                0.35
            } else {
                0.1
            }
        }
        _ if node.is_stored() => 0.12,
        (_, Some(_)) => 0.08,
        _ => return,
    };
    match arithmetic.filter(|p| p[2].text() == "1" && matches!(p[1].kind(), "+" | "-")) {
        Some([rest, ..]) => editor.replace(node, rest.text(), Bound, weight * 1.5),
        None => {
            editor.replace(node, format!("{} + 1", node.text()), Bound, weight);
            editor.replace(node, format!("{} - 1", node.text()), Bound, weight);
        }
    }
}
