//! Edits to whole conditions: a part dropped, added or written out.

use itertools::Itertools;

use super::edit::Change;
use super::editor::Editor;
use super::kind::EditKind::{Comparison, Condition, Variable};
use crate::syntax::dialect::Dialect;
use crate::syntax::source_tree::NodeRef;

const MAX_CHARACTERS: usize = 30;
const MAX_RIGHT_TESTS: usize = 2;

pub fn add(editor: &mut Editor<'_>) {
    let tree = editor.tree;
    for node in tree.nodes() {
        if let Some(parts) = node.operands() {
            write_out(editor, node, parts);
        }
        if let Some(condition) = node.condition().filter(|c| !c.is_statement()) {
            editor.replace(condition, editor.dialect.negated(condition.text()), Condition, 0.25);
            extend(editor, node, condition);
        }
        if node.is_block() {
            compare_with_best(editor, node);
        }
        if node.kind() == "case_statement" {
            add_label(editor, node);
        }
    }
    // Python means by a chain what the student does.
    let chains = tree.nodes().filter(|_| tree.dialect != Dialect::Python).filter_map(unchained);
    let chains = chains.collect_vec();
    editor.add(chains.clone(), Comparison, 1.5);
    chains.into_iter().for_each(|chain| editor.add([chain], Comparison, 1.5));
}

/// In `if (c < b) least = c;` the new value was meant to be compared with `least`.
fn compare_with_best<'t>(editor: &mut Editor<'t>, block: NodeRef<'t>) {
    let change = |test: NodeRef<'t>| {
        let [left, _, right] = test.condition().filter(|it| is_comparison(*it))?.operands()?;
        let body = test.field("consequence")?.descendants().filter(|it| it.is_statement());
        let [best, _, value] = body.exactly_one().ok()?.named_children().next()?.operands()?;
        let other =
            [(left, right), (right, left)].into_iter().find(|it| it.0.text() == value.text())?.1;
        (value.is_stored() && other.text() != best.text())
            .then(|| Change::new(other.range(), best.text()))
    };
    let changes = block.statements().into_iter().filter_map(change).collect_vec();
    // The first tests may be right, so the shorter edits come first.
    for start in 0..changes.len().min(MAX_RIGHT_TESTS + 1) {
        editor.add(changes[start..].to_vec(), Variable, 0.6 + 0.1 * start as f32);
    }
}

/// One more of the characters that a `switch` tests for.
fn add_label<'t>(editor: &mut Editor<'t>, case: NodeRef<'t>) {
    let is_first = case.parent().and_then(|it| it.named_children().next()) == Some(case);
    if is_first && case.field("value").is_some_and(NodeRef::is_character) {
        for other in untested_characters(editor, "'") {
            let label = Change::new(case.start()..case.start(), format!("case {other}: "));
            editor.add([label], Condition, 0.4);
        }
    }
}

/// Those of the failed cases' inputs that the code has no literal for, in these quotes.
fn untested_characters(editor: &Editor<'_>, quote: &str) -> Vec<String> {
    let inputs = editor.clues.examples.iter().flat_map(|example| example.input.chars());
    let characters = inputs.filter(|c| c.is_ascii() && !"'\"\\".contains(*c)).unique();
    let others = characters.map(|c| format!("{quote}{}{quote}", c.escape_default()));
    others.filter(|other| !editor.tree.text.contains(other)).take(MAX_CHARACTERS).collect()
}

/// `a < b < c` compares `c` with a truth value.
fn unchained(node: NodeRef<'_>) -> Option<Change> {
    let [left, sign, right] = node.operands().filter(|_| is_comparison(node))?;
    let [_, _, middle] = left.operands().filter(|_| is_comparison(left))?;
    let text = format!("{} && {} {} {}", left.text(), middle.text(), sign.kind(), right.text());
    Some(Change::new(node.range(), text))
}

/// The parts of `a or b or c`.
fn alternatives(node: NodeRef<'_>) -> Vec<&str> {
    match node.operands().filter(|parts| ["or", "||", "and", "&&"].contains(&parts[1].kind())) {
        Some([left, _, right]) => [alternatives(left), vec![right.text()]].concat(),
        None => vec![node.text()],
    }
}

fn is_comparison(node: NodeRef<'_>) -> bool {
    node.operands().is_some_and(|all| ["<", ">", "<=", ">=", "==", "!="].contains(&all[1].kind()))
}

fn is_literal(node: NodeRef<'_>) -> bool {
    node.is_number() || node.is_string() || node.kind().starts_with("char")
}

fn write_out<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>, parts: [NodeRef<'t>; 3]) {
    let ([left, _, right], sign, dialect) = (parts, parts[1].kind(), editor.dialect);
    let (a, b) = (left.text(), right.text());
    if sign == dialect.and() || sign == dialect.or() {
        editor.replace(node, a, Condition, 0.25);
        editor.replace(node, b, Condition, 0.25);
        editor.replace(node, format!("{b} {sign} {a}"), Condition, 0.05);
        // `x == 1 or 2`
        let compared = left.descendants().filter(|n| is_comparison(*n)).find_map(NodeRef::operands);
        if let Some([subject, operator, _]) = compared {
            let bare =
                node.descendants().filter_map(NodeRef::operands).filter(|p| p[1].kind() == sign);
            let bare = bare.map(|p| p[2]).filter(|part| is_literal(*part) || part.is_name());
            let whole = |part: NodeRef<'_>| {
                let text = format!("{} {} {}", subject.text(), operator.kind(), part.text());
                Change::new(part.range(), text)
            };
            editor.add(bare.map(whole).collect_vec(), Condition, 1.2);
        }
    }
    // "At most one" in place of "exactly one".
    if sign == "<" && b == "2" {
        editor.replace(node, format!("{a} == 1"), Comparison, 0.4);
    }
    // `x == (1 or 2)`
    let values = alternatives(right.unwrapped());
    if matches!(sign, "==" | "!=") && values.len() > 1 {
        let joint = if sign == "==" { dialect.or() } else { dialect.and() };
        let tests = values.iter().map(|value| format!("{a} {sign} {value}"));
        editor.replace(node, format!("({})", tests.format(&format!(" {joint} "))), Condition, 1.5);
    }
    let is_text = |side: NodeRef<'t>| {
        side.is_string() || editor.variables.resolve(side).is_some_and(|v| v.is_sequence)
    };
    if matches!(sign, "==" | "!=") && (is_text(left) || is_text(right)) {
        let not = if sign == "!=" { "!" } else { "" };
        match dialect {
            Dialect::Java => editor.replace(node, format!("{not}{a}.equals({b})"), Comparison, 1.5),
            Dialect::C if right.is_string() && b.len() == 3 => {
                editor.replace(right, b.replace('"', "'"), Comparison, 1.5);
            }
            Dialect::C => {
                editor.replace(node, format!("strcmp({a}, {b}) {sign} 0"), Comparison, 1.0)
            }
            _ => {}
        }
    }
    // An empty list is not equal to an empty tuple.
    if dialect == Dialect::Python
        && matches!(sign, "==" | "!=")
        && ["[]", "()", "\"\"", "''"].contains(&b)
    {
        editor.replace(node, format!("len({a}) {sign} 0"), Comparison, 2.0);
    }
    // The second half was copied from the first, and was meant to test the other order.
    if sign == dialect.or() && a == b {
        editor.replace(right, mirrored(b), Condition, 2.0);
    }
}

/// Adds a part before or after the condition.
fn extend<'t>(editor: &mut Editor<'t>, owner: NodeRef<'t>, condition: NodeRef<'t>) {
    let (and, or, old) = (editor.dialect.and(), editor.dialect.or(), condition.text());
    let is_or = condition.operands().is_some_and(|parts| parts[1].kind() == or);
    let tight = if is_or { format!("({old})") } else { old.to_owned() };
    let mut conditions = Vec::new();
    let comparisons = condition.descendants().filter(|n| is_comparison(*n));
    let comparisons = comparisons.filter_map(NodeRef::operands).collect_vec();

    // One more of the characters that are tested for.
    let with_character = comparisons.iter().rev().find(|p| p[2].text().starts_with(['\'', '"']));
    if let Some([subject, operator, literal]) = with_character.filter(|p| p[2].text().len() <= 4) {
        let subject = subject.unwrapped().operands().map_or(*subject, |assignment| assignment[0]);
        let (quote, sign) = (&literal.text()[..1], operator.kind());
        let ends = ["EOF", "'\\0'"].into_iter().filter(|_| editor.dialect == Dialect::C);
        for other in ends.map(String::from).chain(untested_characters(editor, quote)) {
            let part = format!("{} {sign} {other}", subject.text());
            let joined = if sign == "!=" {
                format!("{tight} {and} {part}")
            } else {
                format!("{old} {or} {part}")
            };
            conditions.push((joined, if comparisons.len() > 2 { 0.4 } else { 0.12 }));
        }
    }
    // An index is tested before it is used.
    for subscript in condition
        .descendants()
        .filter(|n| n.kind().contains("subscript") || n.kind() == "array_access")
    {
        let Some((array, index)) = subscript.named_children().collect_tuple() else { continue };
        for length in editor.dialect.lengths(array.text()).into_iter().take(1) {
            conditions.push((format!("{length} == 0 {or} {old}"), 0.4));
            conditions.push((format!("{length} > 0 {and} {tight}"), 0.3));
            if !index.is_number() {
                conditions.push((format!("{} < {length} {and} {tight}", index.text()), 0.3));
                conditions.push((format!("{} == {length} {or} {old}", index.text()), 0.1));
            }
        }
    }
    let scalars = editor.variables_at(condition.start()).into_iter().filter(|v| !v.is_sequence);
    let names = scalars.map(|variable| variable.name).take(5).collect_vec();
    for name in &names {
        conditions.push((format!("{old} {or} {name} == 0"), 0.04));
        conditions.push((format!("{tight} {and} {name} != 0"), 0.04));
        conditions.extend(owner.is_loop().then(|| (format!("{old} {or} {name} != 0"), 0.1)));
    }
    for [a, b] in names.iter().array_combinations().filter(|_| !owner.is_loop()) {
        conditions.push((format!("{old} {or} {a} == {b}"), 0.03));
        conditions.push((format!("{tight} {and} {a} != {b}"), 0.015));
    }
    // The same test from the other side, as for "between" in either order.
    if comparisons.len() == 2 && !is_or && !owner.is_loop() {
        conditions.push((format!("({old}) {or} ({})", mirrored(old)), 0.2));
    }
    for (text, weight) in conditions {
        editor.replace(condition, text, Condition, weight);
    }
}

fn mirrored(condition: &str) -> String {
    let mirror = |c| match c {
        '<' => '>',
        '>' => '<',
        other => other,
    };
    condition.chars().map(mirror).collect()
}
