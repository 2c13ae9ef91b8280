//! The parts of a node, under the names that the seven grammars give them.

use tree_sitter::Node;

pub const LAMBDAS: &str = "lambda lambda_expression arrow_function function_expression \
    generator_function anonymous_function";

/// `kinds` are separated by spaces.
pub fn is_one_of(kinds: &str, node: Node) -> bool {
    kinds.split(' ').any(|kind| kind == node.kind())
}

/// The child under the first of these fields that the node has.
pub fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

/// The named children, without comments.
pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

pub fn is_name(node: Node) -> bool {
    matches!(node.kind(), "name" | "variable_name" | "this" | "self" | "super" | "relative_scope")
        || node.kind().ends_with("identifier") && node.named_child_count() == 0
        || node.kind() == "crate"
}

/// The two sides of `a.b`, `a->b` or `a::b`. The first is missing in `::b`.
pub fn member(node: Node) -> Option<(Option<Node>, Node)> {
    let kinds = [
        "attribute",
        "field_access",
        "field_expression",
        "member_access_expression",
        "member_expression",
        "nullsafe_member_access_expression",
        "qualified_identifier",
        "scoped_identifier",
    ];
    kinds.contains(&node.kind()).then_some(())?;
    let mut owner = field(node, &["object", "argument", "value", "scope", "path"]);
    let mut name = field(node, &["attribute", "field", "property", "name"])?;
    // C++ nests `a::b::c` to the right.
    while name.kind() == "qualified_identifier" {
        (owner, name) = (field(name, &["scope"]), field(name, &["name"])?);
    }
    Some((owner, without_type_arguments(name)))
}

pub fn without_type_arguments(node: Node) -> Node {
    match node.kind() {
        "template_function" | "template_method" | "template_type" | "generic_function"
        | "generic_type" => field(node, &["name", "function", "type"]).unwrap_or(node),
        _ => node,
    }
}

/// Without brackets, `&`, `*`, `await` and the like.
pub fn bare(mut node: Node) -> Node {
    let wrappers = [
        "argument",
        "await",
        "await_expression",
        "keyword_argument",
        "parenthesized_expression",
        "reference_expression",
        "try_expression",
    ];
    while wrappers.contains(&node.kind())
        && let Some(inner) = children(node).pop()
    {
        node = inner;
    }
    node
}

/// What a declarator of C or Java declares, and how many `*` and `[]` it adds to the type. For a
/// function it is the `function_declarator`.
pub fn declared(mut node: Node) -> (Node, usize) {
    let mut depth = 0;
    while node.kind().ends_with("declarator") && node.kind() != "function_declarator" {
        let is_indirect = node.kind().contains("pointer") || node.kind().contains("array");
        depth += usize::from(is_indirect || field(node, &["dimensions"]).is_some());
        match field(node, &["declarator", "name"]).or_else(|| children(node).pop()) {
            Some(inner) => node = inner,
            None => break,
        }
    }
    (node, depth)
}
