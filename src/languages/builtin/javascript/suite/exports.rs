//! Letting a module load although it lacks a name that the tests import. Node would refuse them all.

use std::collections::BTreeSet;

use itertools::Itertools;
use tree_sitter::Node;

use crate::languages::build::BuildContext;
use crate::languages::paths::{file_name, folder, normalize};
use crate::languages::suite::parse;
use crate::model::Files;
use crate::syntax::{ParsedFile, imports};

/// Adds to the student's modules a function for each such name, which fails the test that calls it.
/// The reference gets none.
pub fn add_missing(files: &mut Files, context: &BuildContext) {
    let suite = &context.suite;
    let is_students =
        |place: &String| suite.ids.is_some() && context.plan.places.values().contains(place);
    let tests = suite.test_files.iter().filter_map(|path| suite.files.get_key_value(path));
    let wanted = tests.flat_map(|(path, saved)| {
        let source = parse(path, saved);
        let statements = imports(&source)
            .into_iter()
            .filter(|it| source.text()[it.span.clone()].starts_with("import "));
        let names = statements.flat_map(|import| {
            let place = normalize(&[folder(path), &import.path].concat());
            import.names.into_iter().map(move |name| (place.clone(), name.meant))
        });
        names.filter(|(_, name)| !name.is_empty()).collect_vec()
    });
    for (place, names) in wanted.sorted().dedup().into_group_map() {
        let Some(saved) = files.get_mut(&place).filter(|_| is_students(&place)) else { continue };
        let source = parse(&place, saved);
        let Some(exported) = exported_names(&source) else { continue };
        let stub = |(number, name): (usize, &String)| {
            let why = serde_json::json!(format!(
                "This test needs `{name}`, which {} does not export.",
                file_name(&place)
            ));
            format!(
                "\nfunction whymark_{number}() {{ globalThis[Symbol.for('whymark.unfit')]({why}); }}\nexport {{ whymark_{number} as {name} }};"
            )
        };
        let stubs: String = names
            .iter()
            .filter(|name| !exported.contains(name.as_str()))
            .enumerate()
            .map(stub)
            .collect();
        *saved = [source.text(), &stubs].concat().into();
    }
}

/// `None` if it is no module, or if its text does not show them all.
fn exported_names(source: &ParsedFile) -> Option<BTreeSet<&str>> {
    let statements = source.nodes().filter(|node| node.kind() == "export_statement").collect_vec();
    let mut names = BTreeSet::new();
    for statement in &statements {
        let mut cursor = statement.walk();
        let parts = statement.children(&mut cursor).collect_vec();
        if parts.iter().any(|part| ["*", "namespace_export"].contains(&part.kind())) {
            return None;
        } else if parts.iter().any(|part| part.kind() == "default") {
            continue;
        }
        let inner =
            parts.iter().flat_map(|part| part.named_children(&mut part.walk()).collect_vec());
        let is_named =
            |node: &Node<'_>| node.kind().contains("declar") || node.kind() == "export_specifier";
        for node in parts.iter().copied().chain(inner).filter(is_named) {
            let Some(name) = node.child_by_field_name("alias").or(node.child_by_field_name("name"))
            else {
                continue;
            };
            if name.kind() != "identifier" {
                return None;
            }
            names.insert(&source.text()[name.byte_range()]);
        }
    }
    (source.is_well_formed() && !statements.is_empty()).then_some(names)
}
