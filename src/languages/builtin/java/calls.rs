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
const TYPE_KINDS: [&str; 4] =
    ["class_declaration", "enum_declaration", "interface_declaration", "record_declaration"];

/// The types and their methods. An owner is the package, a slash, and the types around the name.
fn symbols(path: &str, text: &str) -> Vec<Symbol> {
    let parsed = ParsedFile::new(path, text);
    let name = |node: Node| Some(&text[node.child_by_field_name("name")?.byte_range()]);
    let words = parsed.words().map(|(_, word)| word).skip_while(|word| *word != "package");
    let package: String = words.skip(1).take_while(|word| *word != ";").collect();
    let symbol = |node: Node| {
        let is_type = |node: &Node| TYPE_KINDS.contains(&node.kind());
        let outer = std::iter::successors(node.parent(), Node::parent);
        let is_member = || !outer.clone().any(|n| n.kind() == "block");
        ((is_type(&node) || node.kind() == "method_declaration") && is_member()).then_some(())?;
        let types = outer.filter(is_type).filter_map(name).collect_vec();
        let owner = format!("{package}/{}", types.iter().rev().join("."));
        Some(Symbol { name: name(node)?.to_owned(), owner })
    };
    let mut symbols = parsed.nodes().filter_map(symbol).collect_vec();
    // Of two with one name, the outer is meant.
    symbols.sort_by_key(|symbol| symbol.owner.len());
    symbols
}

fn package_of(symbol: &Symbol) -> &str {
    symbol.owner.split('/').next().unwrap_or_default()
}

fn harness(calls: &[Call<'_>], symbols: &[Symbol], _: &str, _: &Files) -> HarnessSource {
    let imports = IMPORTED.iter().filter(|name| symbols.iter().all(|s| s.name != **name));
    // The harness joins a package of the student's. A class without one is visible from no other.
    let home = symbols.iter().map(package_of).min_by_key(|name| !name.is_empty()).unwrap_or("");
    let package = Some(format!("package {home}; ")).filter(|_| !home.is_empty());
    let imports = imports.map(|name| format!("import java.util.{name}; "));
    let mut text = package.into_iter().chain(imports).join("") + include_str!("WhymarkCalls.java");
    let (mut lines, mut line) = (BTreeMap::new(), text.matches('\n').count() as u32);
    for (index, call) in calls.iter().enumerate().unique_by(|(_, call)| call.id()) {
        let [setup, expression] =
            [call.setup, call.expression].map(|code| qualify(code, symbols, home));
        let id = call.id();
        // `Case.java` finds it by this name. `prepare` runs the setup, and returns the expression.
        let code = format!(
            "final class WhymarkCalls_{id} {{ Object prepare() throws Throwable {{\n{setup}\n; return new WhymarkCalls(() ->\n{expression}\n); }} }}\n"
        );
        for _ in code.matches('\n') {
            line += 1;
            lines.insert(line, index);
        }
        text += &code;
    }
    HarnessSource { extension: "java", text, lines, ..HarnessSource::default() }
}

/// Puts its package and its class before each method or type that is used by its name alone.
fn qualify(code: &str, symbols: &[Symbol], home: &str) -> String {
    let parsed = ParsedFile::new("A.java", code);
    let words = parsed.words().collect_vec();
    let mut qualified = code.to_owned();
    for (at, (token, word)) in words.iter().enumerate().rev() {
        let is_bare = at == 0 || words[at - 1].1 != ".";
        let is_called = words.get(at + 1).is_some_and(|next| next.1 == "(");
        // A variable may have the name of a method.
        let can_be_meant = is_bare && (is_called || word.starts_with(char::is_uppercase));
        if let Some(symbol) = symbols.iter().find(|symbol| can_be_meant && symbol.name == *word) {
            let parts = symbol.owner.split('/').skip(usize::from(package_of(symbol) == home));
            let prefix =
                parts.filter(|part| !part.is_empty()).map(|part| format!("{part}.")).join("");
            qualified.insert_str(token.span.start, &prefix);
        }
    }
    qualified
}
