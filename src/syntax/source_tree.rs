//! A syntax tree that owns its text, and whose nodes know their parents.

use std::collections::HashMap;
use std::ops::Range;

use super::bindings::Bindings;
use super::dialect::Dialect;
use super::file::ParsedFile;
use super::tables::NameKind;

/// Edits take time in proportion to the square of these, at worst.
const MAX_BYTES: usize = 64 << 10;
const MAX_DEPTH: usize = 100;

pub struct SourceTree {
    pub text: String,
    pub dialect: Dialect,
    /// Parents first, without comments.
    nodes: Vec<NodeData>,
    variables: Vec<DeclaredVariable<usize>>,
}

/// The nodes of a variable's binding.
#[derive(Clone, Copy)]
pub struct DeclaredVariable<N> {
    pub name: N,
    pub declarator: N,
    pub declaration: N,
    pub scope: N,
    pub is_parameter: bool,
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
        let mut indexes = HashMap::new();
        loop {
            let node = cursor.node();
            if !node.is_extra() {
                indexes.insert(node.id(), nodes.len());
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
                    let (dialect, variables) = (parsed.dialect()?, variables(&parsed, &indexes));
                    return Some(SourceTree { text: text.to_owned(), dialect, nodes, variables });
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

    /// Each declaration of a variable or a parameter, in the order of the text.
    pub fn variables(&self) -> impl Iterator<Item = DeclaredVariable<NodeRef<'_>>> {
        let at = |index| NodeRef { tree: self, index };
        self.variables.iter().map(move |variable| DeclaredVariable {
            name: at(variable.name),
            declarator: at(variable.declarator),
            declaration: at(variable.declaration),
            scope: at(variable.scope),
            is_parameter: variable.is_parameter,
        })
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

/// `indexes` has the index of each node by its id.
fn variables(parsed: &ParsedFile, indexes: &HashMap<usize, usize>) -> Vec<DeclaredVariable<usize>> {
    let Bindings { scopes, all } = Bindings::of(parsed);
    let index = |node: tree_sitter::Node| indexes.get(&node.id()).copied();
    let variables = all.iter().filter(|binding| {
        matches!(binding.kind, NameKind::Variable | NameKind::Parameter) && binding.object.is_none()
    });
    let indexed = variables.filter_map(|binding| {
        Some(DeclaredVariable {
            name: index(binding.name)?,
            declarator: index(binding.declarator)?,
            declaration: index(binding.declaration)?,
            scope: index(scopes[binding.scope].node)?,
            is_parameter: binding.kind == NameKind::Parameter,
        })
    });
    indexed.collect()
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

    pub fn text_before(self) -> &'t str {
        &self.tree.text[..self.start()]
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

    /// Whether this use of a name may give it a value.
    pub fn is_assigned(self) -> bool {
        let parent = self.parent_kind();
        (parent.contains("assignment") && self.field_name() == "left")
            || matches!(parent, "update_expression" | "pointer_expression" | "pattern_list")
    }

    pub fn is_leaf(self) -> bool {
        self.data().end == self.index + 1
    }

    pub fn is_named(self) -> bool {
        self.data().is_named
    }

    pub fn root(self) -> NodeRef<'t> {
        self.tree.root()
    }
}
