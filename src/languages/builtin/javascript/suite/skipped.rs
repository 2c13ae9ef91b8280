//! Taking out what always skips a test of JavaScript.

use std::ops::Range;

use tree_sitter::Node;

use crate::languages::suite::with_replacements;
use crate::syntax::ParsedFile;

const DECLARERS: [&str; 4] = ["test", "it", "describe", "suite"];

pub fn enable_skipped(parsed: &ParsedFile) -> String {
    let text = parsed.text();
    let code = |node: Node<'_>| &text[node.byte_range()];
    let replacement = |node: Node<'_>| -> Option<(Range<usize>, String)> {
        let field = |name| node.child_by_field_name(name);
        let is_called = || {
            node.parent().is_some_and(|outer| {
                ["call_expression", "member_expression"].contains(&outer.kind())
            })
        };
        match node.kind() {
            "identifier" if is_called() => {
                let name = code(node).strip_prefix('x').filter(|name| DECLARERS.contains(name))?;
                // The file may import only the name with the `x`.
                Some((node.byte_range(), format!("globalThis.{name}")))
            }
            "member_expression" if code(field("property")?) == "skip" => {
                let object = field("object").filter(|object| DECLARERS.contains(&code(*object)))?;
                Some((object.end_byte()..node.end_byte(), String::new()))
            }
            "pair"
                if code(field("key")?) == "skip"
                    && ["true", "string"].contains(&field("value")?.kind()) =>
            {
                let call = node.parent()?.parent()?.parent()?.child_by_field_name("function")?;
                DECLARERS
                    .contains(&code(call))
                    .then_some((field("value")?.byte_range(), "false".into()))
            }
            _ => None,
        }
    };
    let cuts = Vec::from_iter(parsed.nodes().filter_map(replacement));
    with_replacements(text, cuts.iter().map(|(span, new)| (span.clone(), new.as_str())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_mark_without_a_condition_goes() {
        let kept =
            "import { xit } from 'a'; test('a', { skip: slow }, (t) => t.skip(f({ skip: true })));";
        let marked =
            "xit('b', f); describe.skip.each([])('c', f); test('d', { skip: 'later' }, f);";
        let enabled =
            "globalThis.it('b', f); describe.each([])('c', f); test('d', { skip: false }, f);";
        let parsed = ParsedFile::new("t.js", [kept, marked].concat());
        assert_eq!(enable_skipped(&parsed), [kept, enabled].concat());
    }
}
