//! What every family of edits works with: the tree, the clues, and the list that it adds to.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;

use super::edit::{Change, Edit, Replacements};
use super::kind::EditKind;
use super::variables::{Variable, Variables};
use crate::syntax::dialect::Dialect;
use crate::syntax::file::tokens_without_parsing;
use crate::syntax::source_tree::{NodeRef, SourceTree};
use crate::syntax::token::Kind;

/// No more are added, so that a long file stays cheap.
const MAX_EDITS: usize = 40_000;
const MAX_VARIABLES: usize = 8;

/// What the cases show, for the edits that take text or values from them.
#[derive(Default)]
pub struct Clues {
    /// The failed cases.
    pub examples: Vec<Example>,
    /// The answers of all the cases.
    pub answers: Vec<String>,
    /// Those that named mistakes suggest.
    pub replacements: Vec<Replacements>,
}

pub struct Example {
    pub input: String,
    pub expected: String,
    /// Empty when the program gave nothing.
    pub actual: String,
    /// They are returned values, and not printed text.
    pub is_value: bool,
}

/// A place between statements, or at an end of a block.
#[derive(Clone, Copy)]
pub struct Gap<'t> {
    pub neighbour: NodeRef<'t>,
    /// Otherwise it is after the neighbour, which is the last of its block.
    pub is_before: bool,
}

impl<'t> Gap<'t> {
    pub fn before(neighbour: NodeRef<'t>) -> Gap<'t> {
        Gap { neighbour, is_before: true }
    }

    pub fn after(statement: NodeRef<'t>) -> Gap<'t> {
        let siblings = statement.parent().filter(|p| p.is_block()).map(NodeRef::statements);
        let next = siblings.into_iter().flatten().find(|other| other.index > statement.index);
        next.map_or(Gap { neighbour: statement, is_before: false }, Gap::before)
    }

    pub fn offset(self) -> usize {
        if self.is_before { self.neighbour.start() } else { self.neighbour.end() }
    }

    /// The statement that runs just before it, in the same block.
    pub fn previous(self) -> Option<NodeRef<'t>> {
        let siblings = self.neighbour.parent()?.statements().into_iter();
        siblings.take_while(|statement| statement.end() <= self.offset()).last()
    }
}

pub struct Editor<'t> {
    pub tree: &'t SourceTree,
    pub dialect: Dialect,
    pub variables: &'t Variables<'t>,
    pub clues: &'t Clues,
    edits: Vec<Edit>,
    /// The index of each edit, by its changes.
    known: HashMap<Vec<Change>, usize>,
}

impl<'t> Editor<'t> {
    pub fn new(tree: &'t SourceTree, variables: &'t Variables<'t>, clues: &'t Clues) -> Editor<'t> {
        let (edits, known) = Default::default();
        Editor { tree, dialect: tree.dialect, variables, clues, edits, known }
    }

    pub fn finish(self) -> Vec<Edit> {
        self.edits
    }

    pub fn is_full(&self) -> bool {
        self.edits.len() >= MAX_EDITS
    }

    /// The nearest variables that can be used at this place.
    pub fn variables_at(&self, offset: usize) -> Vec<&'t Variable<'t>> {
        self.variables.visible_at(offset).unique_by(|v| v.name).take(MAX_VARIABLES).collect()
    }

    /// Every place where a statement could be added and would be reached.
    pub fn gaps(&self, within: NodeRef<'t>) -> Vec<Gap<'t>> {
        let statements = within.descendants().filter(|node| node.is_statement());
        let in_body =
            |s: &NodeRef<'t>| s.parent().is_some_and(|p| p.is_block()) || is_bare_body(*s);
        let gaps = statements.filter(in_body).flat_map(|s| [Gap::before(s), Gap::after(s)]);
        let gaps = gaps.unique_by(|gap| (gap.neighbour.index, gap.is_before));
        gaps.filter(|gap| !gap.previous().is_some_and(is_jump)).collect()
    }

    pub fn replace(
        &mut self,
        node: NodeRef<'t>,
        text: impl Into<String>,
        kind: EditKind,
        weight: f32,
    ) {
        self.add([Change::new(node.range(), text)], kind, weight);
    }

    pub fn insert(&mut self, gap: Gap<'t>, statement: &str, kind: EditKind, weight: f32) {
        self.add(self.insertion(gap, statement), kind, weight);
    }

    /// Further lines of `statement` are indented relative to its first.
    pub fn insertion(&self, gap: Gap<'t>, statement: &str) -> Option<Change> {
        let (node, text) = (gap.neighbour, &self.tree.text);
        let new_line = format!("\n{}", node.indent());
        let statement = statement.replace('\n', &new_line);
        let starts_line = text[self.tree.line_start(node.start())..node.start()].trim().is_empty();
        let space = if starts_line { new_line.as_str() } else { " " };
        if !starts_line && self.dialect == Dialect::Python {
            return None;
        }
        let rest = text[node.end()..self.tree.line_end(node.end())].trim_start();
        let is_comment = rest.is_empty() || rest.starts_with("//") || rest.starts_with('#');
        let end =
            if is_comment && starts_line { self.tree.line_end(node.end()) } else { node.end() };
        Some(match (is_bare_body(node), gap.is_before) {
            (true, true) => Change::new(node.range(), format!("{{ {statement} {} }}", node.text())),
            (true, false) => {
                Change::new(node.range(), format!("{{ {} {statement} }}", node.text()))
            }
            (false, true) => Change::new(node.start()..node.start(), statement + space),
            (false, false) => Change::new(end..end, format!("{space}{statement}")),
        })
    }

    /// With its lines, if it has them to itself.
    pub fn removal(&self, statement: NodeRef<'t>) -> Change {
        let is_only = statement.parent().is_some_and(|block| block.named_children().count() == 1);
        if is_bare_body(statement) || (self.dialect == Dialect::Python && is_only) {
            let nothing = if self.dialect == Dialect::Python { "pass" } else { "{}" };
            return Change::new(statement.range(), nothing);
        }
        let lines = self.tree.line_start(statement.start())..self.tree.line_end(statement.end());
        match self.tree.text[lines.clone()].trim() == statement.text() {
            true if lines.start > 0 => Change::new(lines.start - 1..lines.end, ""),
            true => Change::new(0..self.tree.text.len().min(lines.end + 1), ""),
            false => Change::new(statement.range(), ""),
        }
    }

    /// An edit is left out if it changes nothing, or names a variable that is not in scope.
    pub fn add(&mut self, changes: impl IntoIterator<Item = Change>, kind: EditKind, weight: f32) {
        let is_real = |change: &Change| self.tree.text[change.range.clone()] != change.text;
        let mut changes: Vec<Change> = changes.into_iter().filter(is_real).collect();
        let lines = changes.iter().map(|change| self.line_of(change)).unique().collect();
        changes.sort_by_key(|change| (change.range.start, change.range.end));
        changes.dedup();
        let overlap = changes.windows(2).any(|pair| pair[0].range.end > pair[1].range.start);
        if changes.is_empty() || overlap || self.is_full() {
            return;
        }
        if let Some(&index) = self.known.get(&changes) {
            let edit = &mut self.edits[index];
            if weight > edit.weight {
                (edit.kind, edit.weight) = (kind, weight);
            }
        } else if changes.iter().all(|change| self.is_in_scope(change)) {
            let statements = changes.iter().map(|change| self.statement_of(&change.range));
            let statements = statements.collect::<Option<_>>().unwrap_or_default();
            self.known.insert(changes.clone(), self.edits.len());
            self.edits.push(Edit { kind, changes, weight, lines, statements, is_borrowed: false });
        }
    }

    /// The first line on which it changes something.
    fn line_of(&self, change: &Change) -> u32 {
        let old = &self.tree.text[change.range.clone()];
        if change.text.is_empty() {
            return self.tree.line_at(change.range.end - old.trim_start().len());
        }
        let same = old.chars().zip(change.text.chars()).take_while(|(a, b)| a == b);
        self.tree.line_at(change.range.start + same.map(|(c, _)| c.len_utf8()).sum::<usize>())
    }

    fn statement_of(&self, range: &Range<usize>) -> Option<u32> {
        let node = self.tree.enclosing(range);
        let statement = match node.is_block() {
            true => {
                let all = node.statements().into_iter().filter(|s| !s.is_declaration());
                all.take_while(|statement| statement.start() <= range.end).last()
            }
            false => node
                .ancestors()
                .find(|n| n.is_statement() && n.parent_kind() != "for_statement")
                .or(node.statement()),
        };
        statement.filter(|statement| !statement.is_declaration()).map(NodeRef::line)
    }

    /// A compiler would refuse the edit otherwise, and that takes time to find out.
    fn is_in_scope(&self, change: &Change) -> bool {
        let old = &self.tree.text[change.range.clone()];
        let tokens = self.dialect.is_typed().then(|| tokens_without_parsing("", &change.text));
        let words = tokens.iter().flatten().filter(|token| token.kind == Kind::Word);
        words.into_iter().all(|token| {
            let word = &change.text[token.span.clone()];
            let mut named =
                self.variables.iter().filter(|variable| variable.name == word).peekable();
            let declares = |type_name: &str| change.text.contains(&format!("{type_name} {word}"));
            named.peek().is_none()
                || named.any(|v| {
                    v.is_visible_at(change.range.start)
                        || (change.range.contains(&v.node.start()) && old.contains(word))
                        || (v.type_node.is_some() && declares(v.type_name()))
                })
        })
    }
}

/// The whole body of an `if`, an `else` or a loop, with no braces round it.
pub fn is_bare_body(statement: NodeRef<'_>) -> bool {
    let is_body = matches!(statement.field_name(), "body" | "consequence" | "alternative");
    statement.is_statement() && (is_body || statement.parent_kind() == "else_clause")
}

pub fn is_jump(statement: NodeRef<'_>) -> bool {
    matches!(statement.kind(), "return_statement" | "break_statement" | "continue_statement")
}

/// Its text, with the lines after the first indented relative to that.
pub fn dedented(node: NodeRef<'_>) -> String {
    node.text().replace(&format!("\n{}", node.indent()), "\n")
}

/// Its text, in parentheses unless it is a single thing.
pub fn as_operand(node: NodeRef<'_>) -> String {
    let is_compound = node.operands().is_some() || node.kind().starts_with("conditional");
    if is_compound { format!("({})", node.text()) } else { node.text().to_owned() }
}

/// They differ at most in their names.
pub fn is_twin(one: NodeRef<'_>, other: NodeRef<'_>) -> bool {
    fn shape(node: NodeRef<'_>) -> &str {
        if node.is_leaf() && !node.is_name() { node.text() } else { node.kind() }
    }
    one.descendants().map(shape).eq(other.descendants().map(shape))
}

/// Without those that hold only a brace.
pub fn lines_of_code(node: NodeRef<'_>) -> usize {
    node.text().lines().filter(|line| line.contains(char::is_alphanumeric)).count()
}
