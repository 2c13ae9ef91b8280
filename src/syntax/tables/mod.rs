//! A table for each language that has a grammar.

mod c;
mod java;
mod javascript;
mod php;
mod python;
mod rust;
mod table;

pub use table::{CHILDREN, ImportForm, NameKind, Row, ScopeKind, Table};

use super::dialect::Dialect;

/// A language without a grammar has no tree, so only its imports are read.
const WITHOUT_GRAMMAR: Table = Table {
    imports: &[],
    import_words: &[
        ("import", ImportForm::List),
        ("from", ImportForm::List),
        ("use", ImportForm::List),
        ("using", ImportForm::List),
        ("include", ImportForm::Header),
        ("require", ImportForm::Expression),
    ],
    loaders: &[],
    scopes: &[],
    declarations: &[],
    patterns: &[],
    predeclared: "",
    standard_modules: "",
    test_libraries: &["assert", "org.junit", "kotlin.test", "testing"],
};

pub fn of(dialect: Option<Dialect>) -> &'static Table {
    match dialect {
        Some(Dialect::C) => &c::TABLE,
        Some(Dialect::Java) => &java::TABLE,
        Some(Dialect::JavaScript) => &javascript::TABLE,
        Some(Dialect::Php) => &php::TABLE,
        Some(Dialect::Python) => &python::TABLE,
        Some(Dialect::Rust) => &rust::TABLE,
        None => &WITHOUT_GRAMMAR,
    }
}

#[cfg(test)]
mod tests {
    use crate::syntax::grammar::Grammar;

    #[test]
    fn every_node_and_field_of_a_table_is_in_its_grammar() {
        for path in ["a.cpp", "A.java", "a.js", "a.php", "a.py", "a.rs"] {
            let grammar = Grammar::of(path).unwrap();
            let (table, language) = (super::of(grammar.dialect), grammar.tree_sitter.unwrap());
            let rows = table.declarations.iter();
            let nodes = (table.imports.iter().map(|(node, _)| *node))
                .chain(table.scopes.iter().flat_map(|(_, nodes)| nodes.iter().copied()))
                .chain(table.patterns.iter().map(|(node, _)| *node))
                .chain(rows.clone().map(|row| row.node));
            let fields = (rows.flat_map(|row| [Some(row.field), row.value, row.needs]).flatten())
                .chain(table.patterns.iter().map(|(_, field)| *field))
                .filter(|field| *field != super::CHILDREN);
            let unknown: Vec<&str> = (nodes.filter(|n| language.id_for_node_kind(n, true) == 0))
                .chain(fields.filter(|field| language.field_id_for_name(field).is_none()))
                .collect();
            assert_eq!(unknown, [""; 0], "{path}");
        }
    }
}
