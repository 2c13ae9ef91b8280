//! Reading and changing how Python tests are marked as skipped or hidden.

use std::ops::Range;

use tree_sitter::Node;

use crate::languages::suite::with_replacements;
use crate::syntax::ParsedFile;

/// Without the marks that always skip a test. Those with a condition stay.
pub fn enable_skipped(parsed: &ParsedFile) -> String {
    let text = parsed.text();
    let replacement = |node: Node| -> Option<(Range<usize>, &str)> {
        let call = node.parent().filter(|call| call.child_by_field_name("function") == Some(node));
        let whole = call.unwrap_or(node);
        let name = Some(&text[node.byte_range()])
            .filter(|_| ["attribute", "identifier"].contains(&node.kind()))?;
        if name == "mark.skip" || name.ends_with(".mark.skip") {
            return Some((node.end_byte()..whole.end_byte(), "if(False, reason='')"));
        }
        let is_decorator = whole.parent().is_some_and(|parent| parent.kind() == "decorator");
        (is_decorator && (name == "skip" || name.ends_with(".skip")))
            .then(|| (whole.byte_range(), "(lambda test: test)"))
    };
    with_replacements(text, parsed.nodes().filter_map(replacement).collect())
}

/// The text in which each `pytest.param` within `function` that is marked as hidden has lost its
/// values. `None` if there is none, or if one is computed, so that its values stand elsewhere.
pub fn conceal_parameters(parsed: &ParsedFile, function: &Range<usize>) -> Option<String> {
    let text = parsed.text();
    let mut cuts = Vec::new();
    for call in parsed.nodes().filter(|node| function.contains(&node.start_byte())) {
        let Some(marks) = keyword_argument(call, "marks", text) else { continue };
        let marks = &text[marks.byte_range()];
        if !(marks.contains("mark.hidden") || marks.contains("mark.visibility"))
            || marks.contains("\"visible\"")
            || marks.contains("'visible'")
        {
            continue;
        }
        let arguments = call.child_by_field_name("arguments")?;
        for argument in arguments.named_children(&mut arguments.walk()) {
            let value = match argument.kind() {
                "keyword_argument" => keyword_argument(call, "id", text),
                "comment" => None,
                _ => Some(argument),
            };
            let Some(value) = value.filter(|it| argument.byte_range().contains(&it.start_byte()))
            else {
                continue;
            };
            let is_name = |node: Node| {
                node.kind() == "identifier" && value.byte_range().contains(&node.start_byte())
            };
            if parsed.nodes().any(is_name) {
                return None;
            }
            cuts.push((value.byte_range(), "None"));
        }
    }
    (!cuts.is_empty()).then(|| with_replacements(text, cuts))
}

/// What a script gives gradescope-utils' runner for the tests that declare no visibility.
pub fn runner_visibility(parsed: &ParsedFile) -> Option<String> {
    let text = parsed.text();
    let of_call = |call: Node| {
        let function = call.child_by_field_name("function")?;
        text[function.byte_range()].ends_with("JSONTestRunner").then_some(())?;
        let value = keyword_argument(call, "visibility", text).filter(|it| it.kind() != "none")?;
        // A value that is computed may hide them.
        let content = value.named_child(1).filter(|_| value.kind() == "string");
        Some(content.map_or("hidden", |content| &text[content.byte_range()]).to_owned())
    };
    parsed.nodes().find_map(of_call)
}

fn keyword_argument<'t>(call: Node<'t>, name: &str, text: &str) -> Option<Node<'t>> {
    let arguments = call.child_by_field_name("arguments")?;
    let is_named = |argument: &Node| {
        argument.child_by_field_name("name").is_some_and(|own| &text[own.byte_range()] == name)
    };
    arguments.named_children(&mut arguments.walk()).find(is_named)?.child_by_field_name("value")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(code: &str) -> ParsedFile {
        ParsedFile::new("t.py", code)
    }

    #[test]
    fn only_skips_without_a_condition_go() {
        let code =
            "@unittest.skip(\n'a')\n@skipIf(b, 'c')\n@pytest.mark.skip\ndef t(): pytest.skip()\n";
        let enabled = "@(lambda test: test)\n\n@skipIf(b, 'c')\n@pytest.mark.skipif(False, reason='')\ndef t(): pytest.skip()\n";
        assert_eq!(enable_skipped(&parsed(code)), enabled);
    }

    #[test]
    fn a_hidden_parameter_loses_its_values_unless_they_are_computed() {
        let concealed = |code: &str| conceal_parameters(&parsed(code), &(0..code.len()));
        let code = "[param(1, marks=m.slow), param(2, [3], id='x', marks=mark.hidden)]";
        let kept = "[param(1, marks=m.slow), param(None, None, id=None, marks=mark.hidden)]";
        assert_eq!(concealed(code).unwrap(), kept);
        assert_eq!(concealed("[param(n, marks=mark.hidden) for n in (7, 8)]"), None);
    }
}
