//! The harness that calls a JavaScript submission's functions.

use std::collections::BTreeMap;

use itertools::Itertools;
use tree_sitter::Node;

use crate::languages::prelude::*;
use crate::text;

pub const SUPPORT: CallSupport = CallSupport {
    symbols,
    harness,
    as_program: |call| {
        format!("async () => {{ {}\n;return ({}\n); }}", call.setup, call.expression)
    },
};

/// Newer versions of Node recognise a module by its syntax; older ones need to be told.
pub fn is_module(path: &str, files: &Files) -> bool {
    let text = files.get(path).map(|bytes| text::decode(bytes)).unwrap_or_default();
    let is_module_syntax =
        |node: Node| ["import_statement", "export_statement"].contains(&node.kind());
    ParsedFile::new(path, text).nodes().any(is_module_syntax)
}

fn symbols(path: &str, text: &str) -> Vec<Symbol> {
    let parsed = ParsedFile::new(path, text);
    let is_global = |node: &Node| {
        let mut outer = std::iter::successors(node.parent(), Node::parent);
        outer.all(|outer| outer.kind() != "statement_block")
    };
    let name = |node: Node| {
        match node.kind() {
            "variable_declarator" | "class_declaration" => node.child_by_field_name("name"),
            kind if kind.ends_with("function_declaration") => node.child_by_field_name("name"),
            // As in `exports.search = ...`.
            "assignment_expression" => {
                node.child_by_field_name("left")?.child_by_field_name("property")
            }
            _ => None,
        }
        .filter(|_| is_global(&node))
        .map(|name| Symbol { name: text[name.byte_range()].to_owned(), owner: path.to_owned() })
    };
    parsed.nodes().filter_map(name).collect()
}

/// The script, on the same lines, with an error at its top level costing only that statement.
fn guard(path: &str, text: &str) -> String {
    let parsed = ParsedFile::new(path, text);
    let is_top = |node: Node| node.parent().is_some_and(|outer| outer.parent().is_none());
    let wrapping = |node: Node| {
        if node.kind().ends_with("_statement") && is_top(node) {
            let is_directive = node.named_child(0).is_some_and(|first| first.kind() == "string");
            let after = " } catch (error) { module.attempt(() => { throw error; }); }";
            return (!is_directive).then_some((node.byte_range(), "try { ", after));
        }
        node.parent().filter(|outer| node.kind() == "variable_declarator" && is_top(*outer))?;
        // A function takes its name from the variable, which wrapping would undo.
        let value = node.child_by_field_name("value");
        let value = value.filter(|v| !v.kind().contains("function") && v.kind() != "class")?;
        let is_pattern = node.child_by_field_name("name")?.kind() != "identifier";
        Some((
            value.byte_range(),
            "module.attempt(() => (",
            if is_pattern { "), [])" } else { "))" },
        ))
    };
    let (mut guarded, mut at) = (String::new(), 0);
    for (span, before, after) in parsed.nodes().filter_map(wrapping) {
        guarded.extend([&text[at..span.start], before, &text[span.clone()], after]);
        at = span.end;
    }
    if parsed.is_well_formed() { guarded + &text[at..] } else { text.to_owned() }
}

fn harness(_: &[Call<'_>], symbols: &[Symbol], subject: &str, files: &Files) -> HarnessSource {
    let owners: BTreeMap<&str, &str> = symbols.iter().map(|s| (&*s.name, &*s.owner)).collect();
    let paths = owners.values().copied().chain([subject]).unique().collect_vec();
    let is_esm = |path: &&str| path.ends_with(".mjs") || is_module(path, files);
    let (modules, scripts): (Vec<&str>, Vec<&str>) = paths.iter().copied().partition(is_esm);
    let guarded = |path| (path, guard(path, &text::decode(&files[path])));
    let scripts: BTreeMap<&str, String> = scripts.into_iter().map(guarded).collect();
    // Imports that never run, so that the build checks these files and puts the harness above them.
    let import =
        |path| format!("if (false) require({});\n", serde_json::json!(format!("./{path}")));
    let text = format!(
        "{}\n{}start({});\n",
        include_str!("calls.cjs"),
        paths.iter().map(import).format(""),
        serde_json::json!({"owners": owners, "subject": subject, "scripts": scripts}),
    );
    let package =
        (!modules.is_empty()).then(|| ("package.json".into(), r#"{"type": "module"}"#.into()));
    HarnessSource {
        extension: "cjs",
        text,
        other_files: Files::from_iter(package),
        lines: [].into(),
    }
}
