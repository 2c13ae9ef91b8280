//! Declarations as the syntax tree and the language's table show them.

use itertools::Itertools;
use tree_sitter::Node;

use super::declaration::{Declaration, DeclarationKind};
use super::test_calls;
use crate::syntax::dialect::Dialect;
use crate::syntax::file::ParsedFile;
use crate::syntax::tables::{self, NameKind, Table};

pub fn declarations(file: &ParsedFile) -> Vec<Declaration> {
    let mut found: Vec<Declaration> = Vec::new();
    let (mut classes, mut skip_until) = (Vec::<(usize, String)>::new(), 0);
    for node in file.nodes() {
        if node.start_byte() < skip_until {
            continue;
        }
        classes.retain(|(end, _)| *end > node.start_byte());
        if file.dialect() == Some(Dialect::JavaScript)
            && let Some(test) = test_calls::declaration(node, file.text())
        {
            skip_until = node.end_byte();
            found.push(test);
            continue;
        }
        let Some((kind, name)) = name_of(node, tables::of(file.dialect())) else { continue };
        let is_wrapper = |outer: &Node| match outer.kind() {
            "lexical_declaration" => outer.named_child_count() == 1,
            kind => ["decorated_definition", "expression_statement"].contains(&kind),
        };
        let whole = node.parent().filter(is_wrapper).unwrap_or(node);
        let body = node.child_by_field_name("body").map(|body| body.byte_range());
        let attributes = attributes(node);
        let is_test = |attribute: &Node| {
            let code = &file.text()[attribute.byte_range()];
            code.split(['(', ']']).next().is_some_and(|path| {
                path.rsplit(['[', ':']).next().is_some_and(|last| last.trim() == "test")
            })
        };
        let declaration = Declaration {
            kind,
            name: file.text()[name.byte_range()].to_owned(),
            classes: classes.iter().map(|(_, name)| name.clone()).collect(),
            line: name.start_position().row as u32 + 1,
            span: attributes.last().unwrap_or(&whole).start_byte()..whole.end_byte(),
            is_test: attributes.iter().any(is_test),
            signature: signature(file, node, body.as_ref().map_or(name.end_byte(), |b| b.start)),
            body,
        };
        match kind {
            DeclarationKind::Class => classes.push((node.end_byte(), declaration.name.clone())),
            _ => skip_until = node.end_byte(),
        }
        found.push(declaration);
    }
    found
}

/// Rust's stand before their item in the tree. The nearest is first.
fn attributes(node: Node<'_>) -> Vec<Node<'_>> {
    let before = node.kind().ends_with("_item").then(|| node.prev_sibling()).flatten();
    let before = std::iter::successors(before, Node::prev_sibling);
    let code = before.filter(|one| !one.kind().ends_with("comment"));
    code.take_while(|one| one.kind() == "attribute_item").collect()
}

/// JavaScript's `const f = () => ...` at the top of a file.
fn top_level_binding(node: Node<'_>) -> Option<(DeclarationKind, Node<'_>)> {
    let statement = node.parent().filter(|outer| outer.kind() == "lexical_declaration")?;
    statement.parent().filter(|outer| ["program", "export_statement"].contains(&outer.kind()))?;
    let name = node.child_by_field_name("name").filter(|name| name.kind() == "identifier")?;
    let is_function = node.child_by_field_name("value")?.kind().contains("function");
    Some((if is_function { DeclarationKind::Function } else { DeclarationKind::Variable }, name))
}

/// The name in JavaScript's `exports.f = () => ...` at the top of a file.
fn assigned_function(node: Node<'_>) -> Option<Node<'_>> {
    node.child_by_field_name("right").filter(|value| value.kind().contains("function"))?;
    let name = node.child_by_field_name("left")?.child_by_field_name("property")?;
    node.parent()?.parent().filter(|outer| outer.kind() == "program").map(|_| name)
}

fn name_of<'t>(node: Node<'t>, table: &Table) -> Option<(DeclarationKind, Node<'t>)> {
    if node.kind() == "variable_declarator" {
        return top_level_binding(node);
    } else if let Some(name) = assigned_function(node) {
        return Some((DeclarationKind::Function, name));
    }
    let row = table.rows(node.kind()).find(|row| row.is_listed)?;
    let kind = match row.kind {
        NameKind::Class | NameKind::Module => DeclarationKind::Class,
        NameKind::Function => DeclarationKind::Function,
        _ => DeclarationKind::Variable,
    };
    let target = node.child_by_field_name(row.field)?;
    let name = target.child_by_field_name("name").unwrap_or(target);
    (kind != DeclarationKind::Variable || name.kind() == "identifier").then_some((kind, name))
}

fn signature(file: &ParsedFile, node: Node<'_>, end: usize) -> String {
    let modifiers = node.child(0).filter(|first| first.kind() == "modifiers");
    let annotations = modifiers.and_then(|all| all.named_children(&mut all.walk()).last());
    let start = annotations.map_or(node.start_byte(), |last| last.end_byte());
    // Kits store signatures, and a comment in one may outline the solution.
    let (mut text, mut at, mut waiting) = (String::new(), start, vec![node]);
    while let Some(inner) = waiting.pop() {
        if inner.kind().ends_with("comment") && inner.start_byte() >= at {
            text.extend([&file.text()[at..inner.start_byte()], " "]);
            at = inner.end_byte();
        }
        let children =
            inner.children(&mut inner.walk()).filter(|it| it.start_byte() < end).collect_vec();
        waiting.extend(children.into_iter().rev());
    }
    (text + &file.text()[at..end.max(at)]).split_whitespace().join(" ")
}
