//! Edits to operators: another one, another order, other parentheses.

use itertools::Itertools;

use super::edit::Change;
use super::editor::{Editor, as_operand, is_twin};
use super::kind::EditKind::{self, Comparison, Condition, Operator};
use crate::syntax::dialect::Dialect;
use crate::syntax::source_tree::NodeRef;

/// An operator, its kind, and its replacements with their weights.
type Swap = (&'static str, EditKind, &'static [(&'static str, f32)]);

#[rustfmt::skip]
const SWAPS: &[Swap] = &[
    ("<", Comparison, &[("<=", 1.0), (">", 0.4), (">=", 0.2), ("==", 0.1), ("!=", 0.15)]),
    (">", Comparison, &[(">=", 1.0), ("<", 0.4), ("<=", 0.2), ("==", 0.1), ("!=", 0.3)]),
    ("<=", Comparison, &[("<", 1.0), (">=", 0.4), (">", 0.2), ("==", 0.15)]),
    (">=", Comparison, &[(">", 1.0), ("<=", 0.4), ("<", 0.2), ("==", 0.15), ("!=", 0.1)]),
    ("==", Comparison, &[("!=", 0.4), ("<=", 0.3), (">=", 0.3), ("<", 0.1), (">", 0.1)]),
    ("!=", Comparison, &[("==", 0.4), ("<", 0.2), (">", 0.2), (">=", 0.1), ("<=", 0.1)]),
    ("===", Comparison, &[("!==", 0.4), ("==", 0.3), ("<=", 0.2), (">=", 0.2)]),
    ("!==", Comparison, &[("===", 0.4), ("!=", 0.3)]),
    ("is", Comparison, &[("==", 0.8)]),
    ("is not", Comparison, &[("!=", 0.8)]),
    ("in", Comparison, &[("not in", 0.6), ("==", 0.1)]),
    ("not in", Comparison, &[("in", 0.6), ("!=", 0.1)]),
    ("&&", Condition, &[("||", 0.5)]),
    ("||", Condition, &[("&&", 0.5)]),
    ("and", Condition, &[("or", 0.5)]),
    ("or", Condition, &[("and", 0.5)]),
    ("&", Condition, &[("&&", 0.2)]),
    ("&", Operator, &[("%", 0.2)]),
    ("|", Condition, &[("||", 0.2)]),
    ("+", Operator, &[("-", 0.4), ("*", 0.15), ("/", 0.04), ("%", 0.03)]),
    ("-", Operator, &[("+", 0.4), ("*", 0.05), ("%", 0.05), ("/", 0.05)]),
    ("*", Operator, &[("+", 0.25), ("/", 0.25), ("//", 0.2), ("**", 0.15), ("-", 0.05), ("%", 0.05)]),
    ("/", Operator, &[("//", 0.8), ("%", 0.4), ("*", 0.25), ("-", 0.05), ("+", 0.04)]),
    ("//", Operator, &[("/", 0.8), ("%", 0.4), ("*", 0.2), ("-", 0.05)]),
    ("%", Operator, &[("/", 0.4), ("//", 0.4), ("*", 0.05), ("-", 0.05)]),
    ("^", Operator, &[("**", 1.0)]),
    ("**", Operator, &[("*", 0.25)]),
    ("=", Operator, &[("+=", 0.2), ("-=", 0.03), ("*=", 0.03)]),
    ("+=", Operator, &[("=", 0.5), ("-=", 0.3), ("*=", 0.1)]),
    ("-=", Operator, &[("=", 0.2), ("+=", 0.3), ("%=", 0.15)]),
    ("*=", Operator, &[("=", 0.25), ("+=", 0.25)]),
    ("/=", Operator, &[("//=", 0.8), ("%=", 0.3)]),
    ("%=", Operator, &[("/=", 0.3)]),
    ("++", Operator, &[("--", 0.3)]),
    ("--", Operator, &[("++", 0.3)]),
];
/// As many lines as a small fix has.
const MAX_TWINS: usize = 3;
const MAX_EXCHANGED_SIGNS: usize = 8;
const ONLY_IN_PYTHON: [&str; 3] = ["//", "//=", "**"];
/// One slip that is often made throughout a condition or a function.
const THROUGHOUT: [&[(&str, &str)]; 5] = [
    &[("<", "<="), (">", ">=")],
    &[("<=", "<"), (">=", ">")],
    &[("<", ">"), (">", "<"), ("<=", ">="), (">=", "<=")],
    &[("&&", "||"), ("and", "or")],
    &[("||", "&&"), ("or", "and")],
];

pub fn add(editor: &mut Editor<'_>) {
    let tree = editor.tree;
    for node in tree.nodes() {
        if let Some([left, operator, right]) = node.operands() {
            regroup(editor, node, [left, operator, right]);
        }
        if is_operator(node) {
            swap(editor, node);
        }
        if let Some(condition) = node.condition() {
            swap_throughout(editor, &[condition], 0.7);
            exchange_signs(editor, condition);
        }
        if node.is_function() || node == tree.root() {
            let tests = node.descendants().filter(|inner| !inner.is_loop());
            let tests = tests.filter_map(NodeRef::condition).collect_vec();
            swap_throughout(editor, &tests, 0.5);
            // Tests that are alike have the same slip, though the cases may show it in only one.
            let twins = tests.chunk_by(|one, other| is_twin(*one, *other));
            for twins in twins.filter(|it| it.len() > 1 && node.is_function()) {
                swap_throughout(editor, &twins[..twins.len().min(MAX_TWINS)], 1.3);
            }
        }
        if matches!(node.kind(), "unary_expression" | "unary_operator" | "not_operator")
            && let Some(operand) = node.named_children().next()
        {
            let kind = if node.text().starts_with('-') { Operator } else { Condition };
            editor.replace(node, operand.text(), kind, 0.3);
        }
    }
}

fn is_operator(node: NodeRef<'_>) -> bool {
    let is_between = node.parent().and_then(NodeRef::operands).is_some_and(|all| all[1] == node);
    is_between
        || node.field_name() == "operators"
        || (node.parent_kind() == "update_expression" && matches!(node.kind(), "++" | "--"))
}

fn swap<'t>(editor: &mut Editor<'t>, operator: NodeRef<'t>) {
    let Some(operation) = operator.parent() else { return };
    let is_statement = operation.parent_kind() == "expression_statement";
    let is_tested = operation.ancestors().any(|outer| outer.field_name() == "condition");
    match operator.kind() {
        "=" if is_tested => editor.replace(operator, "==", Comparison, 1.5),
        "==" if is_statement => editor.replace(operator, "=", Operator, 1.5),
        _ => {}
    }
    // In a test for "between", `||` often passes by chance where a `<` is the wrong way round.
    let is_order = |side: NodeRef<'_>| {
        side.unwrapped().operands().is_some_and(|it| it[1].kind().starts_with(['<', '>']))
    };
    let is_between =
        ["&&", "and"].contains(&operator.kind()) && operation.named_children().all(is_order);
    let share = if is_between { 0.4 } else { 1.0 };
    let has_fraction = || operation.text().contains('.');
    for &(_, kind, others) in SWAPS.iter().filter(|swap| swap.0 == operator.kind()) {
        for &(other, weight) in others {
            let is_valid = match editor.dialect {
                Dialect::Python => true,
                _ => !(ONLY_IN_PYTHON.contains(&other) || (other == "%" && has_fraction())),
            };
            if is_valid {
                editor.replace(operator, other, kind, weight * share);
            }
        }
    }
}

fn swap_throughout<'t>(editor: &mut Editor<'t>, conditions: &[NodeRef<'t>], weight: f32) {
    for (pairs, share) in THROUGHOUT.iter().zip([1.0, 0.6, 0.3, 0.4, 0.4]) {
        let operators = conditions.iter().flat_map(|c| c.descendants()).filter(|n| is_operator(*n));
        let changes = operators.filter_map(|operator| {
            let (_, other) = pairs.iter().find(|(old, _)| *old == operator.kind())?;
            Some(Change::new(operator.range(), *other))
        });
        let kind = if pairs[0].0.starts_with(['<', '>']) { Comparison } else { Condition };
        editor.add(changes.collect_vec(), kind, weight * share);
    }
}

/// A condition compares the same two values twice, each time the wrong way round.
fn exchange_signs<'t>(editor: &mut Editor<'t>, condition: NodeRef<'t>) {
    let orders = condition.descendants().filter_map(NodeRef::operands);
    let orders = orders
        .filter(|it| it[1].kind().starts_with(['<', '>']))
        .take(MAX_EXCHANGED_SIGNS)
        .collect_vec();
    for [[a, one, b], [c, other, d]] in orders.into_iter().array_combinations() {
        let changes =
            [Change::new(one.range(), other.text()), Change::new(other.range(), one.text())];
        if (a.text(), b.text()) == (c.text(), d.text()) {
            editor.add(changes, Comparison, 0.5);
        }
    }
}

fn regroup<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>, parts: [NodeRef<'t>; 3]) {
    let ([left, operator, right], sign) = (parts, parts[1].kind());
    let is_arithmetic = |sign: &str| ["+", "-", "*", "/", "//", "%"].contains(&sign);
    if matches!(sign, "-" | "/" | "//" | "%" | "+") {
        let swapped = format!("{} {sign} {}", as_operand(right), as_operand(left));
        let is_idle = sign == "+" && editor.dialect == Dialect::C;
        editor.add((!is_idle).then(|| Change::new(node.range(), swapped)), Operator, 0.15);
    }
    let is_plain = |side: NodeRef<'_>| side.is_name() || side.kind().contains("subscript");
    if sign == "=" && is_plain(left) && is_plain(right) {
        editor.replace(
            node,
            format!("{} = {}", right.text(), left.text()),
            EditKind::Variable,
            0.3,
        );
    }
    // `a =+ b`, and a result that is not kept.
    if sign == "=" && operator.end() == right.start() && right.text().starts_with(['+', '-']) {
        let meant = format!("{}=", &right.text()[..1]);
        editor.add([Change::new(operator.start()..right.start() + 1, meant)], Operator, 1.0);
    }
    if !is_arithmetic(sign) {
        return;
    }
    if node.parent_kind() == "expression_statement" && left.is_name() {
        editor.replace(operator, format!("{sign}="), Operator, 1.5);
    }
    for kept in [left, right] {
        editor.replace(node, kept.text(), EditKind::Expression, 0.15);
    }
    if let Some([a, inner, b]) = left.operands().filter(|inner| is_arithmetic(inner[1].kind())) {
        let text = format!("{} {} ({} {sign} {})", a.text(), inner.kind(), b.text(), right.text());
        editor.replace(node, text, Operator, if inner.kind() == "/" { 0.6 } else { 0.2 });
    }
    if let Some([b, inner, c]) = right.operands().filter(|inner| is_arithmetic(inner[1].kind())) {
        let text = format!("({} {sign} {}) {} {}", left.text(), b.text(), inner.kind(), c.text());
        editor.replace(node, text, Operator, 0.5);
    }
}
