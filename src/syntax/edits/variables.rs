//! The variables that edits may use, and where each can be used.

use crate::syntax::source_tree::{DeclaredVariable, NodeRef, SourceTree};

const SEQUENCE_TYPES: [&str; 7] = ["[", "*", "tring", "List", "ector", "Vec", "Set"];

#[derive(Clone)]
pub struct Variable<'t> {
    pub name: &'t str,
    /// The name where it is declared or first assigned.
    pub node: NodeRef<'t>,
    /// `None` where the source gives no type.
    pub type_node: Option<NodeRef<'t>>,
    pub scope: NodeRef<'t>,
    pub is_parameter: bool,
    /// A string, an array or a list, as far as its type or its use shows.
    pub is_sequence: bool,
}

impl Variable<'_> {
    pub fn is_visible_at(&self, offset: usize) -> bool {
        self.node.end() <= offset && offset <= self.scope.end()
    }

    pub fn type_name(&self) -> &str {
        self.type_node.map_or("", NodeRef::text)
    }
}

pub struct Variables<'t>(Vec<Variable<'t>>);

impl<'t> Variables<'t> {
    pub fn of(tree: &'t SourceTree) -> Variables<'t> {
        let mut all: Vec<Variable<'t>> = Vec::new();
        for found in tree.variables().filter(|declared| declared.name.is_name()).map(variable) {
            if !all.iter().any(|known| known.name == found.name && known.scope == found.scope) {
                all.push(found);
            }
        }
        Variables(all)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Variable<'t>> {
        self.0.iter()
    }

    /// The latest first.
    pub fn visible_at(&self, offset: usize) -> impl Iterator<Item = &Variable<'t>> {
        self.0.iter().rev().filter(move |variable| variable.is_visible_at(offset))
    }

    /// The variable that this name stands for, if it is one.
    pub fn resolve(&self, name: NodeRef<'t>) -> Option<&Variable<'t>> {
        let is_meant = |v: &&Variable<'t>| v.name == name.text() && v.scope.contains(name);
        let meant = self.0.iter().filter(is_meant).max_by_key(|variable| variable.scope.index);
        meant.filter(|_| is_plain_name(name))
    }
}

/// A name that is not that of a member, a called function or a keyword argument.
pub fn is_plain_name(node: NodeRef<'_>) -> bool {
    let is_label = matches!(node.parent_kind(), "method_invocation" | "keyword_argument");
    node.is_name()
        && !matches!(node.field_name(), "attribute" | "field" | "function")
        && !(is_label && node.field_name() == "name")
}

fn variable(declared: DeclaredVariable<NodeRef<'_>>) -> Variable<'_> {
    let DeclaredVariable { name, declarator, declaration, scope, is_parameter } = declared;
    let type_node = declaration.field("type");
    let is_sequence = match type_node {
        Some(type_node) => {
            let declarator = declarator.text().split('=').next().unwrap_or_default();
            SEQUENCE_TYPES.iter().any(|s| type_node.text().contains(s) || declarator.contains(s))
        }
        None => scope.descendants().any(|n| n.text() == name.text() && is_used_as_sequence(n)),
    };
    Variable { name: name.text(), node: name, type_node, scope, is_parameter, is_sequence }
}

fn is_used_as_sequence(name: NodeRef<'_>) -> bool {
    let Some(parent) = name.parent().filter(|_| name.is_name()) else { return false };
    let callee = parent.parent().and_then(NodeRef::callee).map(NodeRef::text);
    let is_given_one = |[left, operator, right]: [NodeRef<'_>; 3]| match operator.text() {
        "in" | "not in" => right == name,
        _ => left == name && (right.text().starts_with(['[', '"', '\'']) || right.text() == "()"),
    };
    match parent.kind() {
        "subscript" | "subscript_expression" | "attribute" | "member_expression" => {
            parent.start() == name.start()
        }
        "for_statement" | "for_in_clause" | "for_in_statement" => name.field_name() == "right",
        "argument_list" => matches!(callee, Some("len" | "enumerate" | "set" | "list" | "sorted")),
        _ => parent.operands().is_some_and(is_given_one),
    }
}
