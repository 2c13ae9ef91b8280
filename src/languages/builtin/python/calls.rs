//! The harness that calls a Python submission's functions.

use std::collections::BTreeMap;

use itertools::Itertools;
use tree_sitter::Node;

use crate::languages::paths::{stem, without_extension};
use crate::languages::prelude::*;
use crate::text;

pub const SUPPORT: CallSupport = CallSupport {
    symbols,
    harness,
    as_program: |call| format!("{}\n({}\n)\n", call.setup, call.expression),
};

/// The file's own name too, for a call such as `shapes.area(2)`.
fn symbols(path: &str, text: &str) -> Vec<Symbol> {
    let parsed = ParsedFile::new(path, text);
    let is_global = |node: &Node| {
        let mut outer = std::iter::successors(node.parent(), Node::parent);
        outer.all(|outer| !["function_definition", "class_definition"].contains(&outer.kind()))
    };
    let name = |node: Node| {
        match node.kind() {
            "function_definition" | "class_definition" => node.child_by_field_name("name"),
            // A variable such as `s` is more often the student's own trial than what a call means.
            "assignment" => node.child_by_field_name("left").filter(|left| {
                node.child_by_field_name("right").is_some_and(|right| right.kind() == "lambda")
                    || !text[left.byte_range()].contains(char::is_lowercase)
            }),
            _ => None,
        }
        .filter(|_| is_global(&node))
        .map(|name| &text[name.byte_range()])
    };
    // A definition with a syntax error has no node, and its file must still be found.
    let broken = text.lines().filter(|_| !parsed.is_well_formed()).filter_map(|line| {
        let rest = line.strip_prefix("def ").or(line.strip_prefix("class "))?;
        rest.trim().split(['(', ':', ' ']).next()
    });
    let names = parsed.nodes().filter_map(name).chain(broken).chain([stem(path)]);
    names.map(|name| Symbol { name: name.to_owned(), owner: path.to_owned() }).collect()
}

fn harness(_: &[Call<'_>], symbols: &[Symbol], subject: &str, files: &Files) -> HarnessSource {
    let owners: BTreeMap<&str, &str> = symbols.iter().map(|s| (&*s.name, &*s.owner)).collect();
    // Imports that never run, so that the build checks these files.
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphabetic())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let mut paths = owners.values().copied().chain([subject]).unique().collect_vec();
    // A syntax error in one of several files costs only the calls that go to it.
    let parses = |path: &&str| ParsedFile::new(path, text::decode(&files[*path])).is_well_formed();
    if paths.len() > 1 && paths.iter().any(parses) {
        paths.retain(parses);
    }
    let modules = paths.into_iter().map(without_extension);
    let imports = modules.filter(|module| module.split('/').all(is_name));
    let imports = imports.map(|module| format!("    import {}\n", module.replace('/', ".")));
    let imports = imports.filter(|line| ParsedFile::new("a.py", line.trim()).is_well_formed());
    let text = format!(
        "{}\nif False:\n    pass\n{}main({}, {})\n",
        include_str!("calls.py"),
        imports.format(""),
        serde_json::json!(owners),
        serde_json::json!(subject),
    );
    HarnessSource { extension: "py", text, ..HarnessSource::default() }
}
