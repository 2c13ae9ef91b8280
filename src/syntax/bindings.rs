//! The names that a file declares, and the scope of each, by its language's table.

use std::collections::HashSet;

use tree_sitter::Node;

use super::dialect::Dialect;
use super::file::ParsedFile;
use super::nodes::{children, field, is_name, member, without_type_arguments};
use super::tables::{self, CHILDREN, NameKind, Row, ScopeKind, Table};

/// The index of the scope that is the whole file.
pub const FILE_SCOPE: usize = 0;
/// Deeper scopes count as part of the one round them, which bounds the work for each name.
const MAX_SCOPE_DEPTH: usize = 64;

pub struct LexicalScope<'t> {
    pub kind: ScopeKind,
    pub node: Node<'t>,
    pub parent: Option<usize>,
}

/// A declaration of a name, or an assignment that may be one.
#[derive(Clone, Copy)]
pub struct Binding<'t> {
    pub kind: NameKind,
    pub name: Node<'t>,
    /// The node of the table's row, as `int a = 1, *b;`.
    pub declaration: Node<'t>,
    /// The part of that for this name, as `*b`.
    pub declarator: Node<'t>,
    pub scope: usize,
    pub type_node: Option<Node<'t>>,
    /// How many `*` and `[]` the declarator adds to the type.
    pub indirections: usize,
    pub value: Option<Node<'t>>,
    /// It takes each element of `value` in turn.
    pub is_element: bool,
    /// It takes this member of `value`: `a` in `const {a: b} = c`.
    pub key: Option<Node<'t>>,
    /// It is a member of this: `a` in `a.b = 1` and in `void a::b() {}`.
    pub object: Option<Node<'t>>,
}

#[derive(Default)]
pub struct Bindings<'t> {
    /// In the order of the text. There are none without a tree.
    pub scopes: Vec<LexicalScope<'t>>,
    /// In the order of their names in the text.
    pub all: Vec<Binding<'t>>,
}

impl<'t> Bindings<'t> {
    pub fn of(file: &'t ParsedFile) -> Bindings<'t> {
        let (table, mut found) = (tables::of(file.dialect()), Bindings::default());
        let (mut open, mut globals) = (Vec::<usize>::new(), HashSet::new());
        for node in file.nodes().filter(Node::is_named) {
            let has_ended = |scope: &mut usize| {
                *scope != FILE_SCOPE && found.scopes[*scope].node.end_byte() <= node.start_byte()
            };
            while open.pop_if(has_ended).is_some() {}
            let around = open.last().copied();
            let kind = around.map_or(Some(ScopeKind::File), |_| table.scope_kind(node.kind()));
            if let Some(kind) = kind.filter(|_| open.len() < MAX_SCOPE_DEPTH) {
                open.push(found.scopes.len());
                found.scopes.push(LexicalScope { kind, node, parent: around });
            }
            for row in table.rows(node.kind()) {
                // A function's name lies outside the scope that it opens, and its parameters inside.
                let is_inner = matches!(row.kind, NameKind::Variable | NameKind::Parameter);
                let scope = if is_inner { open.last().copied() } else { around };
                for binding in declared_by(node, row, table, scope.unwrap_or(FILE_SCOPE)) {
                    let mut binding = found.placed(binding, row, file.dialect());
                    let key = (binding.scope, &file.text()[binding.name.byte_range()]);
                    if binding.kind == NameKind::Global {
                        globals.insert(key);
                    } else if !is_variant(&binding, key.1, file.dialect()) {
                        if globals.contains(&key) {
                            binding.scope = FILE_SCOPE;
                        }
                        found.all.push(binding);
                    }
                }
            }
        }
        found.all.sort_by_key(|binding| binding.name.start_byte());
        found
    }

    /// The scope and each one round it.
    pub fn outwards(&self, scope: usize) -> impl Iterator<Item = usize> {
        let first = Some(scope).filter(|&scope| scope < self.scopes.len());
        std::iter::successors(first, |&scope| self.scopes[scope].parent)
    }

    /// The innermost scope that holds this byte.
    pub fn scope_at(&self, offset: usize) -> usize {
        let started = self.scopes.partition_point(|scope| scope.node.start_byte() <= offset);
        let holds = |scope: &usize| offset < self.scopes[*scope].node.end_byte();
        self.outwards(started.saturating_sub(1)).find(holds).unwrap_or(FILE_SCOPE)
    }

    /// Settles what depends on where the declaration stands.
    fn placed(&self, binding: Binding<'t>, row: &Row, dialect: Option<Dialect>) -> Binding<'t> {
        let around = self.scopes[binding.scope].kind;
        let kind =
            match binding.kind {
                // Those of a prototype, and those of a record.
                NameKind::Parameter if around != ScopeKind::Function => {
                    if dialect == Some(Dialect::C) { NameKind::Label } else { NameKind::Variable }
                }
                NameKind::Prototype
                    if around == ScopeKind::Block && is_constructed(binding.declarator) =>
                {
                    NameKind::Variable
                }
                kind => kind,
            };
        let is_whole = |scope: &usize| self.scopes[*scope].kind != ScopeKind::Block;
        let scope = match kind {
            NameKind::Macro | NameKind::Assigned => None,
            _ if row.is_hoisted => self.outwards(binding.scope).find(is_whole),
            _ => Some(binding.scope),
        };
        Binding { kind, scope: scope.unwrap_or(FILE_SCOPE), ..binding }
    }
}

/// C++'s grammar takes `vector<int> a(n);` for a prototype, since `n` could be a type.
fn is_constructed(declarator: Node) -> bool {
    let arguments = field(declarator, &["parameters"]).map(children).unwrap_or_default();
    let is_bare = |argument: &Node| argument.child(0).is_some_and(is_name);
    arguments.first().is_some_and(|first| first.child_count() == 1 && is_bare(first))
}

/// In a pattern of Rust's, `None` is matched and `none` is bound.
fn is_variant(binding: &Binding, name: &str, dialect: Option<Dialect>) -> bool {
    dialect == Some(Dialect::Rust)
        && binding.declaration.child_by_field_name("pattern").is_some()
        && name.starts_with(char::is_uppercase)
}

/// The children in a field of the table.
fn children_in<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    if name != CHILDREN {
        return node.children_by_field_name(name, &mut node.walk()).collect();
    }
    let others = ["type", "condition"].map(|name| node.child_by_field_name(name));
    children(node).into_iter().filter(|child| !others.contains(&Some(*child))).collect()
}

/// The names that one node declares by one row.
fn declared_by<'t>(node: Node<'t>, row: &Row, table: &Table, scope: usize) -> Vec<Binding<'t>> {
    if row.needs.is_some_and(|needed| node.child_by_field_name(needed).is_none()) {
        return Vec::new();
    }
    // Until it comes to a name, a binding's `name` is the part that is still to be looked into.
    let whole = |declarator| Binding {
        kind: row.kind,
        name: declarator,
        declaration: node,
        declarator,
        scope,
        type_node: field(node, &["type"]),
        indirections: usize::from(field(node, &["dimensions"]).is_some()),
        value: row.value.and_then(|name| node.child_by_field_name(name)),
        is_element: row.is_element,
        key: None,
        object: None,
    };
    let mut pending: Vec<Binding<'t>> =
        children_in(node, row.field).into_iter().map(whole).collect();
    let mut found = Vec::new();
    while let Some(binding) = pending.pop() {
        let part = without_type_arguments(binding.name);
        if is_name(part) {
            found.push(Binding { name: part, ..binding });
        } else if part.kind() == "shorthand_property_identifier_pattern" {
            found.push(Binding { key: binding.key.and(Some(part)), ..binding });
        } else if let Some((object @ Some(_), name)) = member(part) {
            // `Color::Red` in a pattern declares nothing.
            if part.kind() != "scoped_identifier" {
                found.push(Binding { name, object, ..binding });
            }
        } else if let Some((_, inner)) =
            table.patterns.iter().find(|(kind, _)| *kind == part.kind())
        {
            let inside = look_into(binding, inner);
            let parts = children_in(part, inner);
            // `a.b` in a `case` of Python's is a value.
            if part.kind() != "dotted_name" || parts.len() == 1 {
                pending.extend(parts.into_iter().map(|name| Binding { name, ..inside }));
            }
        }
    }
    found
}

/// Adds what a declarator or a pattern says of the names in its field `inner`.
fn look_into<'t>(binding: Binding<'t>, inner: &str) -> Binding<'t> {
    let (part, kind) = (binding.name, binding.name.kind());
    match kind {
        "object_pattern" if binding.key.is_none() => Binding { key: Some(part), ..binding },
        "pair_pattern" => Binding { key: field(part, &["key"]), ..binding },
        "function_declarator" => {
            let is_pointer =
                field(part, &[inner]).is_some_and(|d| d.kind() == "parenthesized_declarator");
            let is_prototype = binding.kind == NameKind::Variable && !is_pointer;
            Binding {
                kind: if is_prototype { NameKind::Prototype } else { binding.kind },
                ..binding
            }
        }
        // The type and the value are those of the whole, and say nothing of its parts.
        _ if kind.contains("pattern") && kind != "mut_pattern" || kind == "list_literal" => {
            Binding { type_node: None, value: None, key: None, ..binding }
        }
        _ => {
            let is_indirect = matches!(kind, "pointer_declarator" | "array_declarator")
                || field(part, &["dimensions"]).is_some();
            Binding {
                type_node: field(part, &["type"]).or(binding.type_node),
                value: field(part, &["value", "default_value"]).or(binding.value),
                indirections: binding.indirections + usize::from(is_indirect),
                ..binding
            }
        }
    }
}
