//! What a language's table says: which nodes of its grammar import, open a scope or declare a name.

pub struct Table {
    /// The nodes that import something.
    pub imports: &'static [(&'static str, ImportForm)],
    /// The words that begin an import, for text that the grammar cannot parse.
    pub import_words: &'static [(&'static str, ImportForm)],
    /// The functions that import the module which a string names.
    pub loaders: &'static [&'static str],
    pub scopes: &'static [(ScopeKind, &'static [&'static str])],
    pub declarations: &'static [Row],
    /// The nodes between a declaration and its names, each with the field that leads on.
    pub patterns: &'static [(&'static str, &'static str)],
    /// The names that the language gives every program, and that a program may declare again.
    pub predeclared: &'static str,
    /// The modules of its library that a program's own file can take the place of.
    pub standard_modules: &'static str,
    /// The paths of its assertions and its test frameworks.
    pub test_libraries: &'static [&'static str],
}

/// In place of a field: every child that is not a type or a value.
pub const CHILDREN: &str = "";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ImportForm {
    /// `import a.b as c`, `from a import b` or `use a::{b, c}`.
    List,
    /// `#include <a.h>`.
    Header,
    /// `import a, {b as c} from "d"`.
    Clause,
    /// `require __DIR__ . "/a.php"`.
    Expression,
    /// A call, which imports if it is of one of the `loaders`.
    Call,
    /// `mod a;`.
    ModuleFile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    File,
    Namespace,
    Class,
    Function,
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// Also a field or a constant.
    Variable,
    Parameter,
    /// JavaScript's `a = 1`, which makes a global variable unless `a` is declared.
    Assigned,
    Function,
    /// A function that is defined elsewhere, perhaps in a library.
    Prototype,
    /// Any type.
    Class,
    Module,
    Macro,
    /// A name that no expression can refer to, such as that of a keyword argument.
    Label,
    /// Python's `global a`.
    Global,
    /// Python's `del a`.
    Deleted,
}

/// One way to declare names.
#[derive(Clone, Copy)]
pub struct Row {
    pub kind: NameKind,
    pub node: &'static str,
    /// The field with the names.
    pub field: &'static str,
    pub value: Option<&'static str>,
    /// The name takes each element of the value in turn.
    pub is_element: bool,
    /// Without this field the node only mentions the name, as `struct tm` does.
    pub needs: Option<&'static str>,
    /// It belongs to the whole function, whichever block it stands in.
    pub is_hoisted: bool,
    /// It is among a file's `declarations`.
    pub is_listed: bool,
}

pub const fn declare(kind: NameKind, node: &'static str, field: &'static str) -> Row {
    Row {
        kind,
        node,
        field,
        value: None,
        is_element: false,
        needs: None,
        is_hoisted: false,
        is_listed: false,
    }
}

impl Row {
    pub const fn value(self, field: &'static str) -> Row {
        Row { value: Some(field), ..self }
    }

    pub const fn each_of(self, field: &'static str) -> Row {
        Row { value: Some(field), is_element: true, ..self }
    }

    pub const fn needs(self, field: &'static str) -> Row {
        Row { needs: Some(field), ..self }
    }

    pub const fn hoisted(self) -> Row {
        Row { is_hoisted: true, ..self }
    }

    pub const fn listed(self) -> Row {
        Row { is_listed: true, ..self }
    }
}

impl Table {
    pub fn rows(&self, node: &str) -> impl Iterator<Item = &'static Row> {
        self.declarations.iter().filter(move |row| row.node == node)
    }

    pub fn scope_kind(&self, node: &str) -> Option<ScopeKind> {
        self.scopes.iter().find(|(_, nodes)| nodes.contains(&node)).map(|(kind, _)| *kind)
    }

    pub fn predeclares(&self, name: &str) -> bool {
        self.predeclared.split(' ').any(|predeclared| predeclared == name)
    }
}
