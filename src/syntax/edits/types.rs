//! Edits to types: declarations, casts and conversions.

use itertools::Itertools;

use super::edit::Change;
use super::editor::{Editor, as_operand};
use super::formats;
use super::kind::EditKind::{self, Call, Expression, InitialValue, Size, Type};
use super::variables::Variable;
use crate::syntax::dialect::Dialect;
use crate::syntax::source_tree::NodeRef;
use crate::text;

/// A type, the one that may be meant, and a weight.
const OTHER_TYPES: [(&str, &str, f32); 6] = [
    ("int", "long", 0.25),
    ("int", "double", 0.25),
    ("float", "double", 0.5),
    ("float", "int", 0.2),
    ("double", "int", 0.15),
    ("double", "float", 0.1),
];

pub fn add(editor: &mut Editor<'_>) {
    let (tree, variables) = (editor.tree, editor.variables);
    for variable in variables.iter().filter(|_| tree.dialect.is_typed()) {
        declaration(editor, variable);
        second_declaration(editor, variable);
    }
    for node in tree.nodes() {
        if let Some(parts) = node.operands() {
            arithmetic(editor, node, parts);
        }
        if is_result(node) {
            wrap(editor, node);
        }
        if tree.dialect == Dialect::Python {
            python(editor, node);
        }
        if node.kind() == "field_declaration" && tree.dialect == Dialect::Java {
            field(editor, node);
        }
        if node.kind() == "cast_expression"
            && let Some(value) = node.field("value")
        {
            editor.replace(node, value.text(), Type, 0.3);
        }
        if node.text() == "void"
            && node.parent().is_some_and(|f| f.is_function() && f.text().starts_with("void main"))
            && tree.dialect == Dialect::C
        {
            editor.replace(node, "int", EditKind::Return, 1.0);
        }
    }
}

fn declaration<'t>(editor: &mut Editor<'t>, variable: &Variable<'t>) {
    let Some(type_node) = variable.type_node else { return };
    let variables = editor.variables;
    let declared = variables.iter().filter(|v| v.type_node == Some(type_node)).collect_vec();
    let names = declared.iter().map(|variable| variable.name).collect_vec();
    let is_first = declared[0].node == variable.node;
    for (_, other, weight) in OTHER_TYPES.iter().filter(|t| is_first && t.0 == type_node.text()) {
        let mut changes = vec![Change::new(type_node.range(), *other)];
        changes.extend(formats::for_type(variable.scope, &names, other));
        editor.add(changes, Type, *weight);
    }
    if editor.dialect != Dialect::C || variable.is_parameter || variable.scope == editor.tree.root()
    {
        return;
    }
    if type_node.text() == "char" && !declared.iter().any(|variable| variable.is_sequence) {
        editor.replace(type_node, "int", Type, 0.1);
    }
    if type_node.text() == "char" {
        editor.replace(type_node, "unsigned char", Type, 0.2);
    }
    let unset = |variable: &Variable<'t>, value: &str| {
        let declarator =
            variable.node.ancestors().find(|n| n.parent().is_some_and(NodeRef::is_declaration))?;
        let value = if declarator.kind() == "array_declarator" { "{0}" } else { value };
        let text = format!("{} = {value}", declarator.text());
        (declarator.kind() != "init_declarator").then(|| Change::new(declarator.range(), text))
    };
    editor.add(unset(variable, "0"), InitialValue, 0.6);
    editor.add(unset(variable, "1"), InitialValue, 0.15);
    editor.add(declared.iter().filter_map(|variable| unset(variable, "0")), InitialValue, 0.2);
    if let Some(size) = variable.node.parent().and_then(|array| array.field("size")) {
        editor.replace(size, format!("{} + 1", size.text()), Size, 0.25);
        // An array that is sized by a variable which has yet to be read.
        editor.replace(size, "1000", Size, if size.is_number() { 0.1 } else { 0.2 });
    }
}

/// A local variable that hides a global one or a field, which was the one meant.
fn second_declaration<'t>(editor: &mut Editor<'t>, variable: &Variable<'t>) {
    let hides = |own: &Variable<'t>| {
        let is_outer = |it: &Variable<'t>| it.scope != own.scope && it.scope.contains(own.node);
        editor.variables.iter().any(|it| it.name == own.name && is_outer(it))
    };
    let statement = variable.node.statement().filter(|it| it.is_declaration() && hides(variable));
    let Some((statement, type_node)) = statement.zip(variable.type_node) else { return };
    let declarators = statement.named_children().filter(|it| it.field_name() == "declarator");
    let is_hiding = |declarator: &NodeRef<'t>| {
        editor.variables.iter().any(|it| declarator.contains(it.node) && hides(it))
    };
    let (hiding, others): (Vec<_>, Vec<_>) = declarators.partition(is_hiding);
    let kept = others.iter().map(|it| it.text()).join(", ");
    let kept = (!others.is_empty()).then(|| format!("{} {kept};", type_node.text()));
    let assigned = hiding.iter().filter(|it| it.field("value").is_some());
    let text = kept.into_iter().chain(assigned.map(|it| format!("{};", it.text()))).join(" ");
    editor.replace(statement, text, EditKind::SecondDeclaration, 1.0);
}

/// One that all objects share by mistake, or that is left `null`.
fn field<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>) {
    if let Some(word) = node.descendants().find(|it| it.kind() == "static") {
        let is_constant = node.descendants().any(|it| it.is_stored() && it.is_string());
        editor.replace(word, "", Type, if is_constant { 0.02 } else { 0.2 });
    }
    let Some((type_node, declarator)) = node.field("type").zip(node.field("declarator")) else {
        return;
    };
    let empty = match type_node.text() {
        _ if declarator.field("value").is_some() => return,
        "String" => "\"\"".to_owned(),
        name if type_node.kind() == "generic_type" || name == "StringBuilder" => {
            format!("new {name}()")
        }
        _ => return,
    };
    editor.replace(declarator, format!("{} = {empty}", declarator.text()), InitialValue, 0.5);
}

fn arithmetic<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>, parts: [NodeRef<'t>; 3]) {
    let [left, operator, right] = parts;
    match (editor.dialect, operator.kind()) {
        (Dialect::C | Dialect::Java, "/") if right.is_number() && !right.text().contains('.') => {
            editor.replace(right, format!("{}.0", right.text()), Type, 0.7);
        }
        (Dialect::C | Dialect::Java, "/") => {
            editor.replace(left, format!("(double) {}", as_operand(left)), Type, 0.6);
        }
        (Dialect::C | Dialect::Java, "*") => {
            editor.replace(left, format!("(long) {}", as_operand(left)), Type, 0.1);
        }
        (Dialect::JavaScript, "/") => {
            editor.replace(node, format!("Math.floor({})", node.text()), Type, 0.6);
        }
        (Dialect::JavaScript, "+" | "+=" | "<" | ">") => {
            let number =
                |side: NodeRef<'_>| Change::new(side.range(), format!("Number({})", side.text()));
            editor.add([number(right)], Type, 0.2);
            editor.add([number(left), number(right)], Type, 0.2);
        }
        (Dialect::Python, "+" | "+=") => {
            for side in [left, right].into_iter().skip(usize::from(operator.kind() == "+=")) {
                let item = side.unwrapped().text();
                for (form, weight) in [
                    ("[@]", 0.5),
                    ("(@,)", 0.3),
                    ("str(@)", 0.15),
                    ("int(@)", 0.15),
                    ("list(@)", 0.05),
                ] {
                    editor.replace(side, form.replace('@', item), Type, weight);
                }
            }
        }
        _ => {}
    }
}

/// A value that is stored, returned or printed.
fn is_result(node: NodeRef<'_>) -> bool {
    let is_computed = node.is_name()
        || node.is_call()
        || node.operands().is_some()
        || node.kind().starts_with("parenthesized");
    let is_printed = node.parent().is_some_and(|list| list.field_name() == "arguments")
        && node.statement().is_some_and(NodeRef::is_print);
    is_computed && (is_printed || node.is_stored() || node.parent_kind() == "return_statement")
}

fn wrap<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>) {
    let is_sequence = editor.variables.resolve(node).is_some_and(|variable| variable.is_sequence);
    let has_math = editor.tree.text.contains("math.h") || editor.tree.text.contains("cmath");
    let forms: &[(&str, EditKind, f32)] = match editor.dialect {
        Dialect::Python if is_sequence => &[
            ("list(@)", Type, 0.3),
            ("tuple(@)", Type, 0.15),
            ("sorted(@)", Call, 0.1),
            ("@[::-1]", Expression, 0.2),
            ("len(@)", Call, 0.1),
            ("@.strip()", Call, 0.1),
            ("@.lower()", Call, 0.1),
        ],
        Dialect::Python => &[
            ("int(@)", Type, 0.2),
            ("float(@)", Type, 0.1),
            ("str(@)", Type, 0.08),
            ("list(@)", Type, 0.1),
            ("abs(@)", Call, 0.1),
            ("round(@)", Call, 0.05),
        ],
        _ if is_sequence => &[],
        Dialect::C if has_math => {
            &[("fabs(@)", Call, 0.15), ("abs(@)", Call, 0.12), ("(int) (@)", Type, 0.05)]
        }
        Dialect::C => &[
            ("abs(@)", Call, 0.12),
            ("(@) < 0 ? -(@) : (@)", Expression, 0.05),
            ("(int) (@)", Type, 0.05),
        ],
        Dialect::Java => &[("Math.abs(@)", Call, 0.1), ("(int) (@)", Type, 0.05)],
        Dialect::JavaScript => &[("Math.abs(@)", Call, 0.1), ("Number(@)", Type, 0.2)],
        Dialect::Php | Dialect::Rust => &[],
    };
    for &(form, kind, weight) in forms {
        editor.replace(node, form.replace('@', node.text()), kind, weight);
    }
    if is_sequence {
        return;
    }
    editor.replace(node, format!("-{}", as_operand(node)), EditKind::Operator, 0.05);
    // A step that is left out, with a number that the program already has.
    let numbers = editor.tree.nodes().filter(|n| n.is_number()).map(NodeRef::text).unique();
    let is_fraction = node.descendants().any(|n| {
        editor.variables.resolve(n).is_some_and(|v| ["float", "double"].contains(&v.type_name()))
    });
    for number in
        numbers.filter(|n| text::decimals(n) == 0 && !["0", "1"].contains(n)).take(3).collect_vec()
    {
        for sign in ["/", "*", "%"].into_iter().take(if is_fraction { 2 } else { 3 }) {
            editor.replace(node, format!("{} {sign} {number}", as_operand(node)), Expression, 0.04);
        }
    }
}

fn python<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>) {
    let text = node.text();
    match (node.kind(), node.callee().map(NodeRef::text)) {
        ("list" | "tuple" | "dictionary" | "string", _) if text.len() == 2 => {
            for other in ["[]", "()", "0"] {
                editor.replace(node, other, Type, 0.4);
            }
        }
        (_, Some("input")) => {
            for form in ["int(@)", "float(@)", "@.strip()", "@.split()"] {
                editor.replace(node, form.replace('@', text), Type, 0.4);
            }
            let all =
                editor.tree.nodes().filter(|n| n.callee().is_some_and(|c| c.text() == "input"));
            editor.add(
                all.map(|n| Change::new(n.range(), format!("int({})", n.text()))),
                Type,
                0.5,
            );
        }
        (_, Some(name @ ("int" | "float" | "list" | "tuple"))) => {
            let other = match name {
                "int" => "float",
                "float" => "int",
                "list" => "tuple",
                _ => "list",
            };
            editor.replace(node, text.replacen(name, other, 1), Type, 0.4);
        }
        // A list that changes while a loop goes over it.
        ("identifier", _)
            if node.field_name() == "right" && node.parent_kind() == "for_statement" =>
        {
            for (form, weight) in [
                ("@[:]", 0.4),
                ("range(len(@))", 0.3),
                ("range(@)", 0.2),
                ("@[::-1]", 0.15),
                ("enumerate(@)", 0.15),
            ] {
                editor.replace(node, form.replace('@', text), Expression, weight);
            }
        }
        (_, Some("len")) if node.parent_kind() == "for_statement" => {
            editor.replace(node, format!("range({text})"), Call, 1.0);
        }
        // A method that is named and not called, and brackets of the wrong kind.
        ("attribute", _) if node.field_name() != "function" => {
            editor.replace(node, format!("{text}()"), Call, 0.5)
        }
        // A line's first character in place of its first word.
        ("subscript", _) if let Some(line) = node.field("value").filter(|it| it.is_call()) => {
            editor.replace(line, format!("{}.split()", line.text()), EditKind::InputFormat, 0.5);
        }
        ("subscript", _) if node.field("value").is_some_and(|v| v.kind() == "attribute") => {
            editor.replace(node, text.replacen('[', "(", 1).replace(']', ")"), Call, 0.5);
        }
        ("call", Some(name)) if editor.variables.iter().any(|variable| variable.name == name) => {
            editor.replace(
                node,
                format!("{}]", text[..text.len() - 1].replacen('(', "[", 1)),
                Call,
                0.8,
            );
        }
        _ => {}
    }
}
