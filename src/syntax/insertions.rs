//! Text to put into source, around and between its nodes.

use super::NodeRef;
use super::edits::{Change, apply};

/// At one offset, what closes comes first and from the inside out, and what opens comes last.
#[derive(Default)]
pub struct Insertions(Vec<(usize, (u8, isize), String)>);

impl Insertions {
    pub fn insert(&mut self, offset: usize, text: String) {
        self.0.push((offset, (1, 0), text));
    }

    /// Of two round one node, the earlier is the outer.
    pub fn surround(&mut self, node: NodeRef<'_>, opening: String, closing: String) {
        let is_glued = node.text_before().ends_with(char::is_alphanumeric);
        let opening = if is_glued { format!(" {opening}") } else { opening };
        let depth = ((node.index as isize) << 20) + self.0.len() as isize;
        self.0.extend([(node.start(), (2, depth), opening), (node.end(), (0, -depth), closing)]);
    }

    pub fn apply(mut self, text: &str) -> String {
        self.0.sort_by_key(|(at, order, _)| (*at, *order));
        let changes = self.0.into_iter().map(|(at, _, text)| Change::new(at..at, text));
        apply(text, &Vec::from_iter(changes))
    }
}

impl NodeRef<'_> {
    /// For the root of a script: where code of ours can go first, after what must stay at the top.
    pub fn first_free_offset(self) -> Option<usize> {
        let must_be_first = |node: &NodeRef<'_>| {
            ["future_import_statement", "hash_bang_line"].contains(&node.kind())
                || node.kind() == "expression_statement"
                    && node.named_children().next().is_some_and(NodeRef::is_string)
        };
        self.named_children().find(|node| !must_be_first(node)).map(NodeRef::start)
    }
}
