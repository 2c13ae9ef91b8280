//! The counters that go into one file, each numbered by its line.

use crate::model::Location;
use crate::syntax::NodeRef;
use crate::syntax::insertions::Insertions;

pub struct Writer<'w> {
    pub lines: &'w mut Vec<Location>,
    pub path: &'w str,
    pub insertions: Insertions,
}

impl Writer<'_> {
    /// A number for the node's line.
    pub fn mark(&mut self, node: NodeRef<'_>) -> usize {
        self.lines.push(Location::new(self.path.to_owned(), node.line()));
        self.lines.len() - 1
    }

    /// Passes the node's value through a function, after the number of its line and any `further` arguments.
    pub fn wrap(&mut self, node: NodeRef<'_>, function: &str, further: &str) {
        let opening = format!("{function}({}, {further}(", self.mark(node));
        self.insertions.surround(node, opening, "))".to_owned());
    }
}
