//! Source code as a syntax tree, tokens, imports and small edits.

mod bindings;
mod constructs;
pub mod counters;
mod declarations;
mod dialect;
pub mod edits;
mod equality;
mod exits;
mod file;
mod grammar;
mod imports;
mod insertions;
pub mod names;
mod nodes;
pub mod notebook;
pub mod probes;
mod program;
pub mod recursion;
mod source_tree;
mod tables;
mod token;
mod tree;

pub use declarations::{Declaration, DeclarationKind, declarations, has_tests_in_helpers};
pub use dialect::Dialect;
pub use equality::always_true_equality;
pub use exits::with_failing_exits;
pub use file::{ParsedFile, code_only, tokens, tokens_without_parsing};
pub use grammar::{is_source, without_txt};
pub use imports::{Import, ImportKind, imports};
pub use source_tree::{NodeRef, SourceTree};
pub use token::{Kind, Token};
