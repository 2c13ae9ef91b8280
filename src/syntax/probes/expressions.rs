//! Which parts of an expression have their values noted.

use super::{Role, Writer};
use crate::syntax::{Dialect, NodeRef};

/// Their parts are looked into.
const COMPOUNDS: &str = "parenthesized_expression condition_clause binary_expression binary_operator \
    boolean_operator comparison_operator not_operator unary_operator unary_expression cast_expression \
    conditional_expression ternary_expression argument_list arguments subscript_argument_list tuple \
    list array expression_list slice keyword_argument";
const ITEMS: &str = "subscript subscript_expression array_access";
const MEMBERS: &str = "attribute field_access field_expression member_expression";
/// They fill their arguments, which hold nothing before.
const READERS: [&str; 6] = ["scanf", "fscanf", "sscanf", "fgets", "gets", "getline"];

pub fn is_one_of(kinds: &str, node: NodeRef<'_>) -> bool {
    kinds.split(' ').any(|kind| kind == node.kind())
}

/// What a call such as `scanf`, or `cin >>`, reads into.
pub fn filled_by(node: NodeRef<'_>) -> Option<Vec<NodeRef<'_>>> {
    if node.callee().is_some_and(|name| READERS.contains(&name.text())) {
        let pointee = |one: NodeRef<'_>| one.text().starts_with('&');
        let arguments = node.arguments().into_iter();
        return Some(
            arguments
                .filter_map(|it| if pointee(it) { it.field("argument") } else { Some(it) })
                .collect(),
        );
    }
    let [left, _, right] = node.operands().filter(|[_, sign, _]| sign.kind() == ">>")?;
    let earlier = if left.text().ends_with("cin") { Some(Vec::new()) } else { filled_by(left) };
    Some([earlier?, vec![right]].concat())
}

/// The variable that a method is called on.
pub fn receiver(call: NodeRef<'_>) -> Option<NodeRef<'_>> {
    call.receiver().filter(|it| it.is_name())
}

impl Writer<'_> {
    pub(super) fn is_variable(&self, node: NodeRef<'_>) -> bool {
        node.is_name() && self.variables.contains(&node.text()) && node.field_name() != "name"
    }

    /// Notes the variables, items and calls in an expression.
    pub(super) fn note_reads(&mut self, node: NodeRef<'_>, site: usize) {
        let is_dereference = node.kind() == "pointer_expression" && node.text().starts_with('*');
        if node.kind() == "assignment_expression" {
            let name = node.field("left").map_or("", NodeRef::text);
            let probe = self.probe(site, Role::Read, name);
            return self.wrap(node, 'v', probe);
        } else if filled_by(node).is_some() && !node.is_call() {
            return;
        } else if is_one_of(COMPOUNDS, node) {
            return node.named_children().for_each(|child| self.note_reads(child, site));
        } else if !(self.is_variable(node)
            || is_dereference
            || node.is_call()
            || is_one_of(ITEMS, node)
            || is_one_of(MEMBERS, node))
            || node.text().starts_with("new ")
        {
            return;
        }
        let probe = self.probe(site, Role::Read, node.text());
        self.wrap(node, 'v', probe);
        self.note_parts(node, site);
    }

    /// Notes a call's arguments or an item's index, and not the thing itself.
    pub(super) fn note_parts(&mut self, node: NodeRef<'_>, site: usize) {
        let is_c = self.tree.dialect == Dialect::C;
        self.note_cell(node, site);
        if is_one_of(ITEMS, node) {
            // An array of C has no value to show.
            let parts = node.named_children().enumerate();
            for (at, part) in parts {
                if at > 0 || part.is_name() && !is_c {
                    self.note_reads(part, site);
                } else {
                    self.note_parts(part, site);
                }
            }
        } else if node.is_call() && filled_by(node).is_none() && !self.is_macro(node) {
            let parts = receiver(node).filter(|_| !is_c).into_iter().chain(node.field("arguments"));
            parts.for_each(|part| self.note_reads(part, site));
        }
    }

    /// Notes the indexes of `grid[row][column]`, or of `rows[row].charAt(column)`.
    pub(super) fn note_cell(&mut self, node: NodeRef<'_>, site: usize) {
        let is_letter = node.callee().is_some_and(|name| name.text() == "charAt");
        let letter = || node.receiver().zip(node.arguments().pop()).filter(|_| is_letter);
        let Some((line, column)) = node.item().or_else(letter) else { return };
        let Some((_, row)) = line.item() else { return };
        if [row, column].iter().all(|index| index.is_name() || index.operands().is_some()) {
            for (index, role) in [(row, Role::Row), (column, Role::Column)] {
                let probe = self.probe(site, role, "");
                self.wrap(index, 'v', probe);
            }
        }
    }

    /// A macro may assign to its argument.
    fn is_macro(&self, call: NodeRef<'_>) -> bool {
        let mut macros =
            self.tree.root().children().filter(|it| it.kind() == "preproc_function_def");
        macros.any(|it| it.field("name").map(NodeRef::text) == call.callee().map(NodeRef::text))
    }

    /// The parts of an assignment's left side that can be read again with no effect.
    pub(super) fn targets<'t>(&self, left: NodeRef<'t>) -> Vec<NodeRef<'t>> {
        let has_effect = |node: NodeRef<'_>| {
            node.is_call() || ["update_expression", "assignment_expression"].contains(&node.kind())
        };
        let is_place = is_one_of(ITEMS, left)
            || is_one_of(MEMBERS, left)
            || left.kind() == "pointer_expression";
        if left.is_name() {
            vec![left]
        } else if is_one_of("pattern_list tuple_pattern list_pattern array_pattern", left) {
            left.named_children().flat_map(|part| self.targets(part)).collect()
        } else if is_one_of(ITEMS, left) && !self.tree.dialect.is_typed() {
            left.named_children().take(1).flat_map(|whole| self.targets(whole)).collect()
        } else {
            Vec::from_iter((is_place && !left.descendants().any(has_effect)).then_some(left))
        }
    }
}
