//! The results of resolving names.

use crate::syntax::dialect::Dialect;
use crate::syntax::imports::Import;
use crate::syntax::tables;
use crate::syntax::token::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A keyword, or a name that the program does not declare.
    Library,
    /// A member that the program declares, of an object whose class is not known.
    Unsure,
    /// Also a field, a parameter or a label.
    OwnVariable,
    OwnFunction,
    OwnClass,
    /// A file, with its index, or else a namespace.
    OwnModule(Option<usize>),
}

#[derive(Clone, Debug)]
pub struct Meaning {
    pub origin: Origin,
    /// The dotted paths that it may stand for. After `from math import *`, `sqrt` is `sqrt` or
    /// `math.sqrt`. That of a value's member begins with a dot.
    pub paths: Vec<String>,
}

impl Meaning {
    pub(super) fn own(origin: Origin) -> Meaning {
        Meaning { origin, paths: Vec::new() }
    }

    pub(super) fn library(path: impl Into<String>) -> Meaning {
        Meaning { origin: Origin::Library, paths: vec![path.into()] }
    }

    pub fn is_own(&self) -> bool {
        !matches!(self.origin, Origin::Library | Origin::Unsure)
    }
}

/// A token of code, with its meaning if it is a word.
pub struct NameUse<'t> {
    pub token: Token,
    pub text: &'t str,
    pub meaning: Option<Meaning>,
    pub is_declaration: bool,
}

pub struct FileNames<'t> {
    pub path: &'t str,
    pub dialect: Option<Dialect>,
    /// With the code that is interpolated in strings.
    pub tokens: Vec<NameUse<'t>>,
    /// Those that bring in something which is not the program's own.
    pub library_imports: Vec<Import>,
    /// The others, unless they only have the name of a standard module.
    pub own_imports: Vec<Import>,
}

impl FileNames<'_> {
    /// Whether it uses a test framework or the language's assertions.
    pub fn is_test(&self) -> bool {
        let meanings = self.tokens.iter().filter_map(|word| word.meaning.as_ref());
        let used = meanings.filter(|meaning| !meaning.is_own()).flat_map(|meaning| &meaning.paths);
        let mut paths = self.library_imports.iter().map(|import| &import.path).chain(used);
        paths.any(|path| {
            let is_beneath = |rest: &str| rest.is_empty() || rest.starts_with(['.', '/']);
            let mut libraries = tables::of(self.dialect).test_libraries.iter();
            libraries.any(|library| path.strip_prefix(library).is_some_and(is_beneath))
        })
    }
}

/// Whether the language itself has this name, as Python has `sum`.
pub fn is_predeclared(dialect: Option<Dialect>, name: &str) -> bool {
    tables::of(dialect).predeclares(name)
}
