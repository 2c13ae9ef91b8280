//! A syntax tree that owns its text, and that gives the same names to the same things in every
//! language.

use std::ops::Range;

use super::dialect::Dialect;
use super::file::ParsedFile;

/// Edits take time in proportion to the square of these, at worst.
const MAX_BYTES: usize = 64 << 10;
const MAX_DEPTH: usize = 100;

const BLOCKS: [&str; 8] = [
    "block",
    "compound_statement",
    "statement_block",
    "constructor_body",
    "case_statement",
    "switch_block_statement_group",
    "module",
    "program",
];
const FUNCTIONS: [&str; 6] = [
    "function_definition",
    "function_declaration",
    "function_item",
    "method_declaration",
    "method_definition",
    "constructor_declaration",
];
const DECLARATIONS: [&str; 5] = [
    "declaration",
    "local_variable_declaration",
    "lexical_declaration",
    "variable_declaration",
    "let_declaration",
];
/// What a statement that prints begins with.
const PRINTS: [&str; 10] = [
    "print",
    "puts",
    "putchar",
    "System.out.",
    "console.log",
    "process.stdout.",
    "sys.stdout.",
    "cout",
    "std::cout",
    "echo",
];

pub struct SourceTree {
    pub text: String,
    pub dialect: Dialect,
    /// Parents first, without comments.
    nodes: Vec<NodeData>,
}

struct NodeData {
    kind: String,
    field: String,
    is_named: bool,
    range: Range<usize>,
    line: u32,
    parent: Option<usize>,
    /// The index after its last descendant.
    end: usize,
}

#[derive(Clone, Copy)]
pub struct NodeRef<'t> {
    tree: &'t SourceTree,
    pub index: usize,
}

impl SourceTree {
    /// `None` for a file that is large, deeply nested, has an error or has no grammar.
    pub fn parse(path: &str, text: &str) -> Option<SourceTree> {
        let parsed = (text.len() <= MAX_BYTES).then(|| ParsedFile::new(path, text))?;
        let root = parsed.nodes().next().filter(|_| parsed.is_well_formed())?;
        let (mut nodes, mut open, mut cursor) = (Vec::new(), Vec::<usize>::new(), root.walk());
        loop {
            let node = cursor.node();
            if !node.is_extra() {
                nodes.push(NodeData {
                    kind: node.kind().to_owned(),
                    field: cursor.field_name().unwrap_or_default().to_owned(),
                    is_named: node.is_named(),
                    range: node.byte_range(),
                    line: node.start_position().row as u32 + 1,
                    parent: open.last().copied(),
                    end: nodes.len() + 1,
                });
                if cursor.goto_first_child() {
                    open.push(nodes.len() - 1);
                    (open.len() <= MAX_DEPTH).then_some(())?;
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(closed) = open.pop() else {
                    let dialect = Dialect::of(&root.language());
                    return Some(SourceTree { text: text.to_owned(), dialect, nodes });
                };
                // A comment after the last child is no part of the node.
                nodes[closed].range.end =
                    nodes[nodes.len() - 1].range.end.max(nodes[closed].range.start);
                nodes[closed].end = nodes.len();
                cursor.goto_parent();
            }
        }
    }

    pub fn root(&self) -> NodeRef<'_> {
        NodeRef { tree: self, index: 0 }
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeRef<'_>> + Clone {
        self.root().descendants()
    }

    /// The smallest node that holds the range. An empty one must be strictly inside it.
    pub fn enclosing(&self, range: &Range<usize>) -> NodeRef<'_> {
        let margin = usize::from(range.is_empty());
        let holds = |node: &NodeRef<'_>| {
            node.start() + margin <= range.start && range.end + margin <= node.end()
        };
        let inwards = std::iter::successors(Some(self.root()), |node| node.children().find(holds));
        inwards.last().unwrap_or(self.root())
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.text[..offset].matches('\n').count() as u32 + 1
    }

    pub fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |at| at + 1)
    }

    pub fn line_end(&self, offset: usize) -> usize {
        self.text[offset..].find('\n').map_or(self.text.len(), |at| offset + at)
    }
}

impl PartialEq for NodeRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'t> NodeRef<'t> {
    fn data(self) -> &'t NodeData {
        &self.tree.nodes[self.index]
    }

    fn at(self, index: usize) -> NodeRef<'t> {
        NodeRef { index, ..self }
    }

    pub fn kind(self) -> &'t str {
        &self.data().kind
    }

    /// Its role in its parent, or nothing.
    pub fn field_name(self) -> &'t str {
        &self.data().field
    }

    pub fn range(self) -> Range<usize> {
        self.data().range.clone()
    }

    pub fn start(self) -> usize {
        self.data().range.start
    }

    pub fn end(self) -> usize {
        self.data().range.end
    }

    pub fn line(self) -> u32 {
        self.data().line
    }

    pub fn text(self) -> &'t str {
        &self.tree.text[self.range()]
    }

    /// The white space that its first line begins with.
    pub fn indent(self) -> &'t str {
        let line = &self.tree.text[self.tree.line_start(self.start())..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn parent(self) -> Option<NodeRef<'t>> {
        self.data().parent.map(|index| self.at(index))
    }

    pub fn parent_kind(self) -> &'t str {
        self.parent().map_or("", NodeRef::kind)
    }

    /// Itself first.
    pub fn ancestors(self) -> impl Iterator<Item = NodeRef<'t>> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Itself first.
    pub fn descendants(self) -> impl Iterator<Item = NodeRef<'t>> + Clone {
        (self.index..self.data().end).map(move |index| self.at(index))
    }

    pub fn contains(self, other: NodeRef<'_>) -> bool {
        (self.index..self.data().end).contains(&other.index)
    }

    /// With keywords and punctuation.
    pub fn children(self) -> impl Iterator<Item = NodeRef<'t>> + Clone {
        let inside = move |index: usize| (index < self.data().end).then(|| self.at(index));
        std::iter::successors(inside(self.index + 1), move |child| inside(child.data().end))
    }

    pub fn named_children(self) -> impl Iterator<Item = NodeRef<'t>> + Clone {
        self.children().filter(|child| child.data().is_named)
    }

    pub fn field(self, name: &str) -> Option<NodeRef<'t>> {
        self.children().find(|child| child.field_name() == name)
    }

    pub fn is_leaf(self) -> bool {
        self.data().end == self.index + 1
    }

    pub fn is_block(self) -> bool {
        BLOCKS.contains(&self.kind())
    }

    pub fn is_function(self) -> bool {
        FUNCTIONS.contains(&self.kind())
    }

    pub fn is_declaration(self) -> bool {
        DECLARATIONS.contains(&self.kind())
    }

    /// Neither a block nor an import.
    pub fn is_statement(self) -> bool {
        let kind = self.kind();
        (kind.ends_with("_statement") || kind == "for_range_loop" || self.is_declaration())
            && !self.is_block()
            && !kind.contains("import")
    }

    pub fn is_loop(self) -> bool {
        let starts = ["for_", "while_", "do_statement", "enhanced_for", "foreach_"];
        starts.iter().any(|start| self.kind().starts_with(start)) && self.field("body").is_some()
    }

    pub fn is_name(self) -> bool {
        matches!(self.kind(), "identifier" | "variable_name")
    }

    pub fn is_number(self) -> bool {
        self.is_leaf()
            && self.data().is_named
            && self.text().trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
            && !self.parent_kind().contains("string")
            && !self.parent_kind().contains("char")
    }

    pub fn is_string(self) -> bool {
        let kinds = ["string", "string_literal", "template_string", "encapsed_string"];
        kinds.contains(&self.kind())
            && self.data().is_named
            && self.parent_kind() != "preproc_include"
    }

    pub fn is_call(self) -> bool {
        self.field("arguments").is_some()
    }

    /// The last name of what a call calls.
    pub fn callee(self) -> Option<NodeRef<'t>> {
        let function = self.field("function").or(self.field("name")).filter(|_| self.is_call())?;
        function.descendants().last()
    }

    pub fn arguments(self) -> Vec<NodeRef<'t>> {
        self.field("arguments").into_iter().flat_map(NodeRef::named_children).collect()
    }

    pub fn is_print(self) -> bool {
        self.is_statement() && PRINTS.iter().any(|start| self.text().starts_with(start))
    }

    /// The two operands and the operator of a binary operation or an assignment.
    pub fn operands(self) -> Option<[NodeRef<'t>; 3]> {
        let kind = self.kind();
        (kind.ends_with("_operator") || kind.starts_with("binary_") || kind.contains("assignment"))
            .then(|| self.children().collect::<Vec<_>>().try_into().ok())?
    }

    /// The condition of an `if`, a loop or a `?:`, without its parentheses.
    pub fn condition(self) -> Option<NodeRef<'t>> {
        self.field("condition").map(NodeRef::unwrapped)
    }

    /// Without parentheses round it.
    pub fn unwrapped(self) -> NodeRef<'t> {
        let is_wrapper = matches!(self.kind(), "parenthesized_expression" | "condition_clause");
        self.named_children().next().filter(|_| is_wrapper).map_or(self, NodeRef::unwrapped)
    }

    /// The statement that it is, or is part of.
    pub fn statement(self) -> Option<NodeRef<'t>> {
        self.ancestors().find(|node| node.is_statement())
    }

    /// The function that it is in, or else the whole file.
    pub fn function(self) -> NodeRef<'t> {
        self.ancestors().find(|node| node.is_function()).unwrap_or(self.tree.root())
    }

    /// The statements of a block.
    pub fn statements(self) -> Vec<NodeRef<'t>> {
        self.children().filter(|child| child.is_statement()).collect()
    }
}
