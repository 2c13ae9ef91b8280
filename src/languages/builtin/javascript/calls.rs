//! The harness that calls a JavaScript submission's functions.

use std::collections::BTreeMap;

use itertools::Itertools;
use tree_sitter::Node;

use crate::languages::prelude::*;
use crate::{syntax, text};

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
    let code = syntax::code_only(path, &text);
    code.lines().any(|line| line.starts_with("import ") || line.starts_with("export "))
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

fn harness(_: &[Call<'_>], symbols: &[Symbol], subject: &str, files: &Files) -> HarnessSource {
    let owners: BTreeMap<&str, &str> = symbols.iter().map(|s| (&*s.name, &*s.owner)).collect();
    let paths = owners.values().copied().chain([subject]).unique().collect_vec();
    let is_esm = |path: &&&str| path.ends_with(".mjs") || is_module(path, files);
    let modules = paths.iter().filter(is_esm).collect_vec();
    // Imports that never run, so that the build checks these files and puts the harness above them.
    let import =
        |path| format!("if (false) require({});\n", serde_json::json!(format!("./{path}")));
    let text = format!(
        "{}\n{}main({});\n",
        include_str!("calls.cjs"),
        paths.iter().map(import).format(""),
        serde_json::json!({"owners": owners, "subject": subject, "modules": modules}),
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
