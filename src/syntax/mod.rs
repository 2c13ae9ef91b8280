//! Source code as a syntax tree, tokens and imports.

mod declarations;
mod file;
mod grammar;
mod imports;
mod token;
mod tree;

pub use declarations::{Declaration, DeclarationKind, declarations};
pub use file::{ParsedFile, code_only, tokens, tokens_without_parsing};
pub use grammar::{is_source, without_txt};
pub use imports::{Import, imports};
pub use token::{Kind, Token};
