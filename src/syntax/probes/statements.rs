//! Which statements and conditions are sites, and where their probes go.

use super::expressions::{filled_by, is_one_of, receiver};
use super::{Role, SiteKind, Writer};
use crate::syntax::{Dialect, NodeRef};

/// Passing one through a function would change its type, or a compiler's view of the flow.
const CONSTANTS: &str = "true false null null_literal none nullptr number_literal char_literal \
    character_literal decimal_integer_literal initializer_list lambda_expression method_reference \
    object_creation_expression switch_expression";
/// The parts of a `for` that are statements in some grammars.
const HEAD_FIELDS: [&str; 5] = ["initializer", "init", "condition", "update", "increment"];

impl Writer<'_> {
    pub(super) fn visit(&mut self, node: NodeRef<'_>) {
        let is_outside = self.tree.dialect.is_typed() && !node.function().is_function();
        if is_outside
            || HEAD_FIELDS.contains(&node.field_name())
            || node.parent_kind() == "switch_rule"
        {
            return;
        }
        match node.kind() {
            "if_statement" | "elif_clause" => self.condition(node, SiteKind::If),
            _ if node.is_loop() && node.field("condition").is_some() => {
                self.condition(node, SiteKind::Loop)
            }
            _ if node.is_loop() => self.each(node),
            "return_statement" => self.returning(node),
            "break_statement" | "continue_statement" => {
                let site = self.site(node, SiteKind::Other);
                self.before(node, site, "");
            }
            "expression_statement" => self.expression(node),
            _ if node.is_declaration() => self.declaration(node),
            _ => {}
        }
    }

    fn condition(&mut self, statement: NodeRef<'_>, kind: SiteKind) {
        let Some(condition) = statement.condition() else { return };
        let is_fixed = self.tree.dialect == Dialect::Java && condition.kind() == "true";
        if is_fixed || condition.is_statement() || !condition.is_named() {
            return;
        }
        let site = self.site(condition, kind);
        let end = self.probe(site, Role::End, "");
        self.wrap(condition, 'c', end);
        self.note_reads(condition, site);
    }

    fn each(&mut self, node: NodeRef<'_>) {
        let name = ["left", "name", "declarator"].into_iter().find_map(|field| node.field(field));
        let items = node.field("right").or(node.field("value"));
        let (Some(name), Some(items), Some(body)) = (name, items, node.field("body")) else {
            return;
        };
        let site = self.site(items, SiteKind::Each);
        if self.tree.dialect == Dialect::Python {
            let [target, end] =
                [Role::Target, Role::End].map(|role| self.probe(site, role, name.text()));
            debug_assert_eq!(target + 1, end, "the runtime counts on this");
            if !node.text().starts_with("async") {
                self.wrap(items, 'l', target);
            }
        } else {
            let names = Vec::from_iter(name.descendants().filter(|it| it.is_name()));
            let notes = self.notes(site, &names);
            self.insertions.surround(body, format!("{{ {notes}; "), " }".to_owned());
        }
    }

    fn returning(&mut self, node: NodeRef<'_>) {
        let site = self.site(node, SiteKind::Return);
        match node.named_children().next() {
            Some(value) if !is_one_of(CONSTANTS, value) => {
                let end = self.probe(site, Role::End, "");
                self.wrap(value, 'v', end);
                self.note_reads(value, site);
            }
            value => {
                self.before(node, site, value.filter(|it| it.is_leaf()).map_or("", NodeRef::text))
            }
        }
    }

    fn expression(&mut self, statement: NodeRef<'_>) {
        let Some(node) = statement.named_children().next().filter(|it| !it.is_string()) else {
            return;
        };
        let (mut reads, mut targets) = (Vec::new(), Vec::new());
        if let Some(filled) = filled_by(node) {
            targets.extend(filled.into_iter().flat_map(|one| self.targets(one)));
        } else if node.kind().contains("assignment") {
            let mut value = Some(node);
            while let Some(inner) = value.filter(|it| it.kind().contains("assignment")) {
                targets.extend(inner.field("left").into_iter().flat_map(|left| self.targets(left)));
                value = inner.field("right");
            }
            let Some(value) = value else { return };
            reads.push(value);
        } else if node.kind() == "update_expression" {
            targets.extend(node.named_children().flat_map(|operand| self.targets(operand)));
        } else if node.is_call() {
            targets.extend(receiver(node).filter(|it| self.is_variable(*it)));
        } else if statement.is_print() {
            reads.push(node);
        }
        let kind = if targets.is_empty() { SiteKind::Other } else { SiteKind::Set };
        let site = self.site(statement, if statement.is_print() { SiteKind::Print } else { kind });
        self.after(statement, site, &targets);
        reads.into_iter().for_each(|value| self.note_reads(value, site));
        match node.field("left") {
            Some(left) if node.kind().contains("assignment") => self.note_index(left, site),
            _ => self.note_parts(node, site),
        }
    }

    fn note_index(&mut self, left: NodeRef<'_>, site: usize) {
        if left.item().is_some() {
            self.note_cell(left, site);
            left.named_children().skip(1).for_each(|index| self.note_reads(index, site));
        }
    }

    fn declaration(&mut self, node: NodeRef<'_>) {
        let given = node.named_children().filter_map(|one| {
            let name = one.field("declarator").or(one.field("name"))?;
            Some((name.descendants().find(|it| it.is_name())?, one.field("value")?))
        });
        let (names, values): (Vec<NodeRef<'_>>, Vec<NodeRef<'_>>) = given.unzip();
        let is_constant = |word: &str| ["static", "const", "constexpr", "final"].contains(&word);
        if names.is_empty() || !node.parent().is_some_and(NodeRef::is_block) {
            return;
        }
        let site = self.site(node, SiteKind::Set);
        self.after(node, site, &names);
        if !self.tree.dialect.is_typed() || !node.text().split(' ').take(2).any(is_constant) {
            values.into_iter().for_each(|value| self.note_reads(value, site));
        }
    }

    /// Statements that note the targets, and then the end of the site.
    fn notes(&mut self, site: usize, targets: &[NodeRef<'_>]) -> String {
        let mut code = String::new();
        for target in targets {
            let probe = self.probe(site, Role::Target, target.text());
            code += &format!("{}v({probe}, {}); ", self.runtime.prefix, target.text());
        }
        let end = self.probe(site, Role::End, "");
        format!("{code}{}e({end})", self.runtime.prefix)
    }

    fn after(&mut self, statement: NodeRef<'_>, site: usize, targets: &[NodeRef<'_>]) {
        let notes = self.notes(site, targets);
        let gap = if statement.text().ends_with(';') { " " } else { "; " };
        let end = if self.tree.dialect == Dialect::Python { "" } else { ";" };
        self.beside(statement, "", &format!("{gap}{notes}{end}"));
    }

    /// For a statement that leaves. `result` is a constant that it returns.
    fn before(&mut self, statement: NodeRef<'_>, site: usize, result: &str) {
        let end = self.probe(site, Role::End, result);
        self.beside(statement, &format!("{}e({end}); ", self.runtime.prefix), "");
    }

    /// A lone statement that is a body gets braces.
    fn beside(&mut self, statement: NodeRef<'_>, before: &str, after: &str) {
        let is_listed = statement.parent().is_some_and(NodeRef::is_block);
        let (open, close) =
            if is_listed || self.tree.dialect == Dialect::Python { ("", "") } else { ("{ ", " }") };
        self.insertions.surround(statement, [open, before].concat(), [after, close].concat());
    }
}
