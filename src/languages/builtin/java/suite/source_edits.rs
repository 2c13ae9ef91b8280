//! The two edits to Java sources that a suite needs. Every line stays put.

use tree_sitter::Node;

use crate::languages::suite::{parse, with_replacements};
use crate::model::Bytes;
use crate::syntax::ParsedFile;

const SKIPPING_ANNOTATIONS: [&str; 4] =
    ["Ignore", "Disabled", "org.junit.Ignore", "org.junit.jupiter.api.Disabled"];

/// Without the annotations that always skip a test.
pub fn enable_skipped(parsed: &ParsedFile) -> String {
    let is_skip = |node: &Node| {
        node.kind().ends_with("annotation")
            && SKIPPING_ANNOTATIONS.contains(&field_text(*node, "name", parsed))
    };
    let cuts = parsed.nodes().filter(is_skip).map(|node| (node.byte_range(), " "));
    with_replacements(parsed.text(), cuts.collect())
}

/// Each `equals(Object)` begins by calling `EqualsProbe.java`.
pub fn with_probed_equals(path: &str, saved: &Bytes) -> Bytes {
    // Most files can be ruled out without parsing them.
    if !String::from_utf8_lossy(saved).contains("equals") {
        return saved.clone();
    }
    let parsed = parse(path, saved);
    let insertion = |method: Node| {
        (method.kind() == "method_declaration" && field_text(method, "name", &parsed) == "equals")
            .then_some(())?;
        let parameters = method.child_by_field_name("parameters")?;
        let only = parameters.named_child(0).filter(|_| parameters.named_child_count() == 1)?;
        ["Object", "java.lang.Object"].contains(&field_text(only, "type", &parsed)).then_some(())?;
        let start = method.child_by_field_name("body")?.start_byte() + 1;
        Some((start..start, "whymark.EqualsProbe.onEquals(this);"))
    };
    with_replacements(parsed.text(), parsed.nodes().filter_map(insertion).collect()).into()
}

fn field_text<'t>(node: Node, field: &str, parsed: &'t ParsedFile) -> &'t str {
    node.child_by_field_name(field).map_or("", |child| &parsed.text()[child.byte_range()])
}
