//! The classes, functions and variables that a file declares outside any function.

use std::ops::Range;

use itertools::Itertools;
use tree_sitter::Node;

use super::file::ParsedFile;
use super::tables::{self, NameKind, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Class,
    Function,
    Variable,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub name: String,
    /// The classes around it, outermost first.
    pub classes: Vec<String>,
    /// The line of its name, counted from 1.
    pub line: u32,
    /// All of it, with its decorators and annotations.
    pub span: Range<usize>,
    pub body: Option<Range<usize>>,
    /// What stands before its body, without annotations, on one line.
    pub signature: String,
}

/// In the order of the text, for Python, Java and JavaScript.
pub fn declarations(file: &ParsedFile) -> Vec<Declaration> {
    let mut found: Vec<Declaration> = Vec::new();
    let (mut classes, mut skip_until) = (Vec::<(usize, String)>::new(), 0);
    for node in file.nodes() {
        if node.start_byte() < skip_until {
            continue;
        }
        classes.retain(|(end, _)| *end > node.start_byte());
        let Some((kind, name)) = name_of(node, tables::of(file.dialect())) else { continue };
        let is_wrapper =
            |outer: &Node| ["decorated_definition", "expression_statement"].contains(&outer.kind());
        let whole = node.parent().filter(is_wrapper).unwrap_or(node);
        let body = node.child_by_field_name("body").map(|body| body.byte_range());
        let declaration = Declaration {
            kind,
            name: file.text()[name.byte_range()].to_owned(),
            classes: classes.iter().map(|(_, name)| name.clone()).collect(),
            line: name.start_position().row as u32 + 1,
            span: whole.byte_range(),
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

fn name_of<'t>(node: Node<'t>, table: &Table) -> Option<(DeclarationKind, Node<'t>)> {
    let row = table.rows(node.kind()).find(|row| row.is_listed)?;
    let kind = match row.kind {
        NameKind::Class => DeclarationKind::Class,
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

#[cfg(test)]
mod tests {
    use super::*;

    fn of(path: &str, text: &str) -> Vec<String> {
        let show = |d: Declaration| format!("{}|{}|{}", d.classes.join("."), d.name, d.signature);
        declarations(&ParsedFile::new(path, text)).into_iter().map(show).collect()
    }

    #[test]
    fn members_have_their_classes_and_locals_are_left_out() {
        let java = "class A { int n = 1; @Test\n public int f(int  a) { class L {} }\n\
                    static class B { B() {} } void g() {} }";
        let members = ["|A|class A", "A|n|int n", "A|f|public int f(int a)"];
        assert_eq!(of("A.java", java)[..3], members);
        assert_eq!(of("A.java", java)[3..], ["A|B|static class B", "A.B|B|B()", "A|g|void g()"]);
        let python =
            "N = 1\nclass A:\n  @x\n  def f(self):\n    y = 1\ndef g():  # a\n  # b\n  pass\n";
        assert_eq!(of("a.py", python), ["|N|N", "|A|class A:", "A|f|def f(self):", "|g|def g():"]);
    }
}
