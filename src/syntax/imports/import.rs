//! One thing that a file imports.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Import {
    /// A module's path with `.` between its parts, or a header's or a package's name as it is
    /// written. One that is put together from a folder, as in `__DIR__ . '/a.php'`, is `./a.php`.
    pub path: String,
    pub line: u32,
    pub kind: ImportKind,
    /// The dots before a relative import of Python's: 2 in `from ..a import b`.
    pub leading_dots: usize,
    /// The bytes of the whole statement or call.
    pub span: Range<usize>,
    pub names: Vec<ImportedName>,
    /// It brings in every name beneath its path, as `a.*` and `using namespace a` do.
    pub is_wildcard: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportKind {
    /// `import a.b`, `use a::b` or `using a::b`.
    Named,
    /// `#include "a.h"`, `require("./a")` or `import b from "a"`.
    Quoted,
    /// `#include <a.h>`.
    SystemHeader,
    /// Rust's `mod a;`, which makes a file part of the program.
    ModuleFile,
}

/// A name that an import gives to something.
#[derive(Clone, Debug)]
pub struct ImportedName {
    pub local: String,
    /// The dotted path that it stands for. After a quoted path, it is the member: empty for all.
    pub meant: String,
}

impl Import {
    pub(super) fn new(path: String, kind: ImportKind) -> Import {
        let names = Vec::new();
        Import { path, kind, names, line: 0, leading_dots: 0, span: 0..0, is_wildcard: false }
    }
}
