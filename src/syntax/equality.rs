//! Finding an `operator==` of C++ or a `PartialEq` of Rust that is true whatever it compares.

use tree_sitter::Node;

use super::file::ParsedFile;
use super::nodes::{LAMBDAS, children, declared, field, is_one_of, member, without_type_arguments};

/// An expression that is nested deeper is taken to depend on its operands.
const MAX_DEPTH: usize = 50;

/// The line of the first. A type without fields is passed over, since all its values are equal.
pub fn always_true_equality(file: &ParsedFile) -> Option<usize> {
    let text = file.text();
    let empty_types: Vec<&str> = file.nodes().filter_map(|it| empty_type(it, text)).collect();
    let is_always_true = |function: &Node| {
        compared_type(*function, text).is_some_and(|name| !empty_types.contains(&name))
            && field(*function, &["body"]).is_some_and(|body| returns_only_true(body, text))
    };
    file.nodes().find(is_always_true).map(|function| function.start_position().row + 1)
}

/// The name of the type whose equality this node defines, or "" if that has no plain name.
fn compared_type<'t>(function: Node, text: &'t str) -> Option<&'t str> {
    let text_of = |node: Node| &text[node.byte_range()];
    let outer = || function.parent()?.parent();
    let owner = match function.kind() {
        "function_item" => {
            let implemented = without_type_arguments(field(outer()?, &["trait"])?);
            let implemented = field(implemented, &["name"]).unwrap_or(implemented);
            if (text_of(implemented), text_of(field(function, &["name"])?)) != ("PartialEq", "eq") {
                return None;
            }
            field(outer()?, &["type"])
        }
        "function_definition" => {
            let (declarator, _) = declared(field(function, &["declarator"])?);
            let name = field(declarator, &["declarator"])?;
            let (scope, name) = member(name).unwrap_or((None, name));
            if name.kind() != "operator_name" || name.child(1)?.kind() != "==" {
                return None;
            }
            let parameters = children(field(declarator, &["parameters"])?);
            match parameters[..] {
                [first, _] => field(first, &["type"]),
                _ => scope.or_else(|| field(outer()?, &["name"])),
            }
        }
        _ => return None,
    };
    Some(owner.map(without_type_arguments).map_or("", text_of))
}

/// The name of the type that this node defines, if that has no fields and no base.
fn empty_type<'t>(node: Node, text: &'t str) -> Option<&'t str> {
    let body = field(node, &["body"]);
    let is_data = |one: &Node| {
        let declarator = field(*one, &["declarator"]).map(|it| declared(it).0.kind());
        one.kind() == "field_declaration" && declarator != Some("function_declarator")
    };
    let is_empty = match node.kind() {
        "struct_item" => body.is_none_or(|body| children(body).is_empty()),
        "struct_specifier" | "class_specifier" => {
            !children(body?).iter().any(is_data)
                && !children(node).iter().any(|one| one.kind() == "base_class_clause")
        }
        _ => false,
    };
    field(node, &["name"]).filter(|_| is_empty).map(|name| &text[name.byte_range()])
}

fn returns_only_true(body: Node, text: &str) -> bool {
    let (mut waiting, mut returned) = (vec![body], Vec::new());
    while let Some(node) = waiting.pop() {
        if is_one_of("return_statement return_expression", node) {
            returned.push(node);
        } else if !is_one_of(LAMBDAS, node) && node.kind() != "closure_expression" {
            waiting.extend(children(node));
        }
    }
    // A block of Rust's also has a value of its own.
    returned.extend((body.kind() == "block").then_some(body));
    !returned.is_empty() && returned.into_iter().all(|value| is_true(value, text, 0))
}

fn is_true(node: Node, text: &str, depth: usize) -> bool {
    let text_of = |node: Node| &text[node.byte_range()];
    let holds = |inner: Option<Node>| {
        inner.is_some_and(|inner| depth < MAX_DEPTH && is_true(inner, text, depth + 1))
    };
    let side = |name| field(node, &[name]);
    match node.kind() {
        "true" | "boolean_literal" | "number_literal" => ["true", "1"].contains(&text_of(node)),
        "return_statement"
        | "return_expression"
        | "parenthesized_expression"
        | "block"
        | "expression_statement"
        | "else_clause" => holds(children(node).pop()),
        "if_expression" | "conditional_expression" => {
            holds(side("consequence")) && holds(side("alternative"))
        }
        "match_expression" => {
            side("body").into_iter().flat_map(children).all(|arm| holds(field(arm, &["value"])))
        }
        "binary_expression" => match side("operator").map(text_of) {
            Some("&&" | "and") => holds(side("left")) && holds(side("right")),
            Some("||" | "or") => holds(side("left")) || holds(side("right")),
            // As in `x == x`, where `other.` was forgotten.
            Some("==") => side("left").map(text_of) == side("right").map(text_of),
            _ => false,
        },
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_found(path: &str, code: &str) -> bool {
        let file = ParsedFile::new(path, code);
        assert!(file.is_well_formed(), "{code}");
        always_true_equality(&file).is_some()
    }

    #[test]
    fn an_operator_is_found_wherever_it_is_defined() {
        for code in [
            "struct P { int x; bool operator==(const P &) const { return true; } };",
            "class P { int x; friend bool operator == (P a, P b) { return (1); } };",
            "bool geo::P::operator==(const P &o) const { return x == x && y == y; }",
            "template <class T> bool operator==(const P &a, const T &b) { return a.x == b || true; }",
            "bool operator==(P a, P b) { if (a.x) return true; return b.x ? true : true; }",
            "struct P : Base { bool operator==(P) const { return true; } };",
        ] {
            assert!(is_found("p.cpp", code), "{code}");
        }
        for code in [
            "bool operator==(P a, P b) { if (a.x != b.x) return false; return true; }",
            "bool P::operator==(P o) const { return x == x && y == o.y; }",
            "bool P::operator==(End) const { return is_done; }",
            "bool P::operator==(P o) const { auto f = [] { return true; }; throw f(); }",
            "struct P { int x; bool operator==(const P &) const = default; };",
            "bool operator<=(P a, P b) { return true; }",
            "struct Pool { void *take(); bool operator==(Pool) const { return true; } };",
            "struct Nil {}; bool operator==(const Nil &, const Nil &) { return true; }",
        ] {
            assert!(!is_found("p.cpp", code), "{code}");
        }
    }

    #[test]
    fn every_result_of_a_partial_eq_counts() {
        let found = |head: &str, body: &str| {
            is_found(
                "p.rs",
                &format!("{head} for P {{ fn eq(&self, o: &P) -> bool {{ {body} }} }}"),
            )
        };
        for body in [
            "true // later\n",
            "return true;",
            "self.0 == self.0",
            "if self.0 == o.0 { true } else { true }",
            "match o.0 { 0 => true, _ => { true } }",
        ] {
            assert!(found("impl PartialEq", body), "{body}");
        }
        for body in ["self.0 == o.0", "if self.0 != o.0 { return false; } true", "todo!()", "false"]
        {
            assert!(!found("impl PartialEq", body), "{body}");
        }
        assert!(found("struct P(u8); impl<T> std::cmp::PartialEq<T>", "true"));
        assert!(!found("struct P; impl PartialEq", "true") && !found("impl Other", "true"));
    }
}
