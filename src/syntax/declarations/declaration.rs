//! One class, function or variable of a file.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Class,
    Function,
    Variable,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub name: String,
    /// The classes around it, outermost first.
    pub classes: Vec<String>,
    /// The line of its name, counted from 1.
    pub line: u32,
    /// All of it, with its decorators and annotations.
    pub span: Range<usize>,
    pub body: Option<Range<usize>>,
    /// What stands before its body, without annotations, on one line.
    pub signature: String,
    /// It has the form of a test: `TEST(A, b) {}`, `test("a", ...)` or `#[test] fn`. The first two
    /// have no name, and are known by their line, as in `TEST:12`.
    pub is_test: bool,
}
