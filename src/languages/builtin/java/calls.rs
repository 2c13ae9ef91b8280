//! The harness that calls a Java submission's methods. Each call is compiled into it.

use std::collections::BTreeMap;

use itertools::Itertools;
use tree_sitter::Node;

use crate::languages::prelude::*;

pub const SUPPORT: CallSupport = CallSupport {
    symbols,
    harness,
    as_program: |call| {
        format!("class A {{ void a() {{ {}\n; b(() -> {}\n); }} }}", call.setup, call.expression)
    },
};

/// Calls use these to build arguments. None can be instantiated, so none can stand in for a
/// collection that the student was to write.
const IMPORTED: [&str; 4] = ["Arrays", "List", "Map", "Set"];
const CALLS_GO_HERE: &str = "        // CALLS\n";

/// The top-level types, and their static methods. A type owns itself.
fn symbols(path: &str, text: &str) -> Vec<Symbol> {
    let parsed = ParsedFile::new(path, text);
    let name = |node: Node| Some(text[node.child_by_field_name("name")?.byte_range()].to_owned());
    let is_top = |node: &Node| node.parent().is_some_and(|outer| outer.parent().is_none());
    let symbol = |node: Node| {
        let owner = match node.kind() {
            "method_declaration" => node.parent()?.parent()?,
            "package_declaration" | "import_declaration" => return None,
            kind => Some(node).filter(|_| kind.ends_with("_declaration"))?,
        };
        Some(Symbol { name: name(node)?, owner: name(Some(owner).filter(is_top)?)? })
    };
    parsed.nodes().filter_map(symbol).collect()
}

fn harness(calls: &[Call<'_>], symbols: &[Symbol], _: &str, _: &Files) -> HarnessSource {
    let template = include_str!("WhymarkCalls.java");
    let (head, tail) = template.split_once(CALLS_GO_HERE).unwrap_or((template, ""));
    let imports = IMPORTED.iter().filter(|name| symbols.iter().all(|s| s.owner != **name));
    let mut text = imports.map(|name| format!("import java.util.{name}; ")).join("") + head;
    let (mut lines, mut line) = (BTreeMap::new(), text.matches('\n').count() as u32);
    for (index, call) in calls.iter().enumerate() {
        let [setup, expression] = [call.setup, call.expression].map(|code| qualify(code, symbols));
        let [.., id] = call.arguments();
        // A class for each call keeps every method under the JVM's limit on size.
        let code = format!(
            "if (id.equals(\"{id}\")) {{ new Object() {{ void go() throws Throwable {{\n{setup}\n; make(() ->\n{expression}\n); }} }}.go(); return; }}\n"
        );
        for _ in code.matches('\n') {
            line += 1;
            lines.insert(line, index);
        }
        text += &code;
    }
    HarnessSource { extension: "java", text: text + tail, lines, ..HarnessSource::default() }
}

/// Puts its class before each method that is called by its name alone.
fn qualify(code: &str, symbols: &[Symbol]) -> String {
    let parsed = ParsedFile::new("A.java", code);
    let words = parsed.words().collect_vec();
    let mut qualified = code.to_owned();
    for (at, (token, word)) in words.iter().enumerate().rev() {
        let before = at.checked_sub(1).map(|before| words[before].1);
        let is_bare_call = words.get(at + 1).is_some_and(|next| next.1 == "(")
            && !matches!(before, Some("." | "new"));
        if let Some(method) = symbols.iter().find(|symbol| is_bare_call && symbol.name == *word) {
            qualified.insert_str(token.span.start, &format!("{}.", method.owner));
        }
    }
    qualified
}
