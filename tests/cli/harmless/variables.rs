//! Renaming a program's local variables.

use std::collections::BTreeMap;

use rand_chacha::ChaCha8Rng;
use regex::Regex;
use tree_sitter::{Language, Node, Parser};

use super::changes::pick;

pub fn grammar(extension: &str) -> Option<Language> {
    let grammar = match extension {
        "c" => tree_sitter_c::LANGUAGE,
        "cpp" => tree_sitter_cpp::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "js" => tree_sitter_javascript::LANGUAGE,
        "php" => tree_sitter_php::LANGUAGE_PHP,
        "py" => tree_sitter_python::LANGUAGE,
        "rs" => tree_sitter_rust::LANGUAGE,
        _ => return None,
    };
    Some(grammar.into())
}

/// Gives some of the variables those of `names` that the code does not use yet.
pub fn renamed(code: &str, extension: &str, names: &[&str], rng: &mut ChaCha8Rng) -> String {
    let mut parser = Parser::new();
    parser.set_language(&grammar(extension).unwrap()).unwrap();
    let tree = parser.parse(code, None).unwrap();
    let word = Regex::new(r"[\w]+").unwrap();
    let mut uses: BTreeMap<&str, Vec<Node>> = BTreeMap::new();
    for found in word.find_iter(code) {
        let node = tree.root_node().descendant_for_byte_range(found.start(), found.end()).unwrap();
        if !node.kind().contains("comment") {
            uses.entry(found.as_str()).or_default().push(node);
        }
    }
    let is_variable =
        |nodes: &[Node]| nodes.iter().all(is_local_use) && nodes.iter().any(is_declared);
    let mut variables: Vec<&str> =
        uses.iter().filter(|(_, nodes)| is_variable(nodes)).map(|(name, _)| *name).collect();
    let mut new_names = BTreeMap::new();
    for name in names.iter().filter(|name| !uses.contains_key(*name)) {
        if !variables.is_empty() && pick(rng, &[true, false]) {
            let old = pick(rng, &variables);
            variables.retain(|other| *other != old);
            new_names.insert(old, *name);
        }
    }
    let rename =
        |found: &regex::Captures| new_names.get(&found[0]).copied().unwrap_or(&found[0]).to_owned();
    word.replace_all(code, rename).into_owned()
}

/// The name of the field under which the node's parent holds it.
fn field(node: &Node) -> &'static str {
    let holds = |name: &&str| {
        node.parent().and_then(|parent| parent.child_by_field_name(name)) == Some(*node)
    };
    ["attribute", "field", "function", "name", "left", "declarator", "pattern"]
        .into_iter()
        .find(holds)
        .unwrap_or("")
}

/// A plain name inside a function: no member, parameter, keyword argument or name of a function.
fn is_local_use(node: &Node) -> bool {
    let mut ancestors = std::iter::successors(node.parent(), Node::parent);
    let parent = node.parent().map_or("", |parent| parent.kind());
    let is_plain = match field(node) {
        "attribute" | "field" | "function" => false,
        "name" => parent == "variable_declarator",
        _ => {
            !parent.contains("param") && !parent.contains("shorthand") && !parent.contains("scoped")
        }
    };
    (node.kind() == "identifier" && is_plain || parent == "variable_name")
        && ancestors.any(|above| {
            above.kind().starts_with("function_") || above.kind().starts_with("method_de")
        })
}

fn is_declared(node: &Node) -> bool {
    let variable = node.parent().filter(|parent| parent.kind() == "variable_name").unwrap_or(*node);
    matches!(
        (variable.parent().map_or("", |parent| parent.kind()), field(&variable)),
        ("assignment" | "assignment_expression", "left")
            | ("init_declarator", "declarator")
            | ("variable_declarator", "name")
            | ("let_declaration", "pattern")
    )
}

#[test]
fn variables_are_renamed_in_every_language_and_nothing_else_is() {
    use rand_chacha::rand_core::SeedableRng;
    for (extension, code) in [
        ("py", "def f(a):\n    old = a.b\n    return g(key=old)"),
        ("c", "int g = 1; int f(int a) { int old = a + g; return old; }"),
        ("cpp", "int f(P a) { int old = a.b; return old; }"),
        ("java", "class A { int g = 1; int f(int a) { int old = h(a); return old; } }"),
        ("js", "function f(a) { const old = a.b; return old; }"),
        ("php", "<?php function f() { $old = g(); return $old; }"),
        ("rs", "fn f(a: P) -> i32 { let old = a.b; old }"),
    ] {
        let names = ["fresh"; 20];
        assert_eq!(
            renamed(code, extension, &names, &mut ChaCha8Rng::seed_from_u64(1)),
            code.replace("old", "fresh")
        );
    }
}
