//! What each name in a program means: something of the program's own, or of a library.
//!
//! `file` and `index` gather what is declared, `lookup` finds the declaration of a bare name, and
//! `members` that of `a.b`. `resolver` follows imports and aliases between them.

mod file;
mod index;
mod lookup;
mod meaning;
mod members;
mod resolver;

pub use meaning::{FileNames, Meaning, NameUse, Origin, is_predeclared};
pub use resolver::resolve_names;
