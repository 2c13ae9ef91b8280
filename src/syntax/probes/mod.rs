//! Rewriting source so that it tells what it does: each test, assignment and return, with its values.
//!
//! `if (a < b)` becomes `if (C(0, V(1, a) < V(2, b)))`. A value is noted where the program itself
//! works it out, so nothing is evaluated that would not have been. Each probe writes a line to standard
//! error: [`MARK`], its number, `=` and the value. After [`MAX_EVENTS`] of them the program is ended.

mod expressions;
mod runtime;
mod statements;

use super::insertions::Insertions;
use super::{NodeRef, SourceTree};

pub use runtime::{MARK, MAX_EVENTS};

#[derive(Default)]
pub struct Probes {
    pub sites: Vec<Site>,
    /// By their numbers.
    pub all: Vec<Probe>,
}

/// A statement or a condition.
pub struct Site {
    pub path: String,
    pub line: u32,
    pub kind: SiteKind,
    pub text: String,
    pub is_in_function: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    /// The condition of an `if`. Its result is `1` or `0`, as is a loop's.
    If,
    Loop,
    /// A loop that takes its next item.
    Each,
    Set,
    Return,
    Print,
    Other,
}

pub struct Probe {
    pub site: usize,
    pub role: Role,
    /// The code whose value it notes.
    pub name: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Read,
    /// What the statement has changed.
    Target,
    /// The two indexes of an item of a grid.
    Row,
    Column,
    /// The site is over. Its value is the result, if there is one.
    End,
}

impl Probes {
    /// The file's text with probes in it. `None` for a language that has none.
    pub fn add(&mut self, path: &str, tree: &SourceTree) -> Option<String> {
        let runtime = runtime::Runtime::of(tree, self.all.len())?;
        let variables = tree.variables().map(|variable| variable.name.text()).collect();
        let mut writer = Writer {
            probes: self,
            path,
            tree,
            runtime,
            variables,
            insertions: Insertions::default(),
        };
        tree.nodes().for_each(|node| writer.visit(node));
        let Writer { mut insertions, runtime, .. } = writer;
        insertions.insert(runtime.place, runtime.code);
        Some(insertions.apply(&tree.text))
    }
}

struct Writer<'w> {
    probes: &'w mut Probes,
    path: &'w str,
    tree: &'w SourceTree,
    runtime: runtime::Runtime,
    variables: Vec<&'w str>,
    insertions: Insertions,
}

impl Writer<'_> {
    fn site(&mut self, node: NodeRef<'_>, kind: SiteKind) -> usize {
        self.probes.sites.push(Site {
            path: self.path.to_owned(),
            line: node.line(),
            kind,
            text: one_line(node.text()),
            is_in_function: node.function().is_function(),
        });
        self.probes.sites.len() - 1
    }

    fn probe(&mut self, site: usize, role: Role, name: &str) -> usize {
        self.probes.all.push(Probe { site, role, name: one_line(name) });
        self.probes.all.len() - 1
    }

    /// Passes the node's value through the runtime's function of this letter.
    fn wrap(&mut self, node: NodeRef<'_>, function: char, probe: usize) {
        let opening = format!("{}{function}({probe}, (", self.runtime.prefix);
        self.insertions.surround(node, opening, "))".to_owned());
    }
}

fn one_line(code: &str) -> String {
    Vec::from_iter(code.trim_end_matches(';').split_whitespace()).join(" ")
}
