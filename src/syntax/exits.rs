//! The places where a program ends itself with the exit code 0.

use super::dialect::Dialect;
use super::edits::{Change, apply};
use super::source_tree::{NodeRef, SourceTree};

const EXITS: [&str; 6] = ["exit", "_exit", "_Exit", "quick_exit", "quit", "halt"];

/// The code with a failing exit code in each such call, and the line of the first. A compiled
/// language's `main` is passed over, since no test program calls it.
pub fn with_failing_exits(tree: &SourceTree) -> Option<(String, u32)> {
    let is_in_main = |call: NodeRef<'_>| {
        tree.dialect.is_typed() && call.function().function_name() == Some("main")
    };
    let is_success = |code: &NodeRef<'_>| ["0", "EXIT_SUCCESS"].contains(&code.text());
    let calls =
        tree.nodes().filter(|node| node.callee().is_some_and(|it| EXITS.contains(&it.text())));
    let calls =
        calls.filter(|call| !is_in_main(*call)).filter(|call| match &call.arguments()[..] {
            [] => tree.dialect != Dialect::C,
            [code] => is_success(code),
            _ => false,
        });
    let lists = Vec::from_iter(calls.filter_map(|call| call.field("arguments")));
    let changes = Vec::from_iter(lists.iter().map(|list| Change::new(list.range(), "(1)")));
    Some((apply(&tree.text, &changes), lists.first()?.line()))
}
