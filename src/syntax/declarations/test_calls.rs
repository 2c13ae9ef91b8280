//! JavaScript's tests, which are calls such as `test("a", ...)` and `it.each([1])("b", ...)`.

use itertools::Itertools;
use tree_sitter::Node;

use super::declaration::{Declaration, DeclarationKind};
use crate::syntax::dialect::Dialect;
use crate::syntax::file::ParsedFile;
use crate::syntax::nodes::children;

const TEST_FUNCTIONS: [&str; 5] = ["test", "it", "xtest", "xit", "fit"];
const BLOCKS: [&str; 2] = ["describe", "xdescribe"];

/// Whether the file's top level opens a block of tests, and a function of the file declares some.
pub fn has_tests_in_helpers(file: &ParsedFile) -> bool {
    let is_block = |call: Node<'_>| {
        let callee = call.child_by_field_name("function").map(|it| &file.text()[it.byte_range()]);
        callee.and_then(|it| it.split(['.', '(']).next()).is_some_and(|it| BLOCKS.contains(&it))
    };
    let statements = file.nodes().next().map(children).unwrap_or_default();
    file.dialect() == Some(Dialect::JavaScript)
        && statements.iter().filter_map(|statement| statement.named_child(0)).any(is_block)
        && file.nodes().any(|node| declaration(node, file.text()).is_some())
}

pub fn declaration(call: Node<'_>, text: &str) -> Option<Declaration> {
    let arguments = call.child_by_field_name("arguments")?;
    let (title, last) = (arguments.named_child(0)?, arguments.named_child_count() - 1);
    let mut callees = std::iter::successors(call.child_by_field_name("function"), |callee| {
        callee.child_by_field_name("function").or(callee.child_by_field_name("object"))
    });
    let mut root = callees.find(|callee| callee.kind() == "identifier")?;
    if &text[root.byte_range()] == "globalThis" {
        root = root.parent()?.child_by_field_name("property")?;
    }
    let (name, line) = (&text[root.byte_range()], root.start_position().row as u32 + 1);
    let callee = text[call.child_by_field_name("function")?.byte_range()].replace('"', "'");
    let member = callee.strip_prefix("require('node:test')");
    let is_required = member.is_some_and(|rest| ["", ".test", ".it"].contains(&rest));
    ((TEST_FUNCTIONS.contains(&name) || is_required) && last > 0).then(|| Declaration {
        kind: DeclarationKind::Function,
        name: format!("{name}:{line}"),
        classes: Vec::new(),
        line,
        span: call.byte_range(),
        body: Some(title.end_byte()..call.end_byte()),
        signature: text[title.byte_range()].split_whitespace().join(" "),
        is_test: true,
    })
}
