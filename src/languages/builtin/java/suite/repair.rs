//! Making tests compile with a submission that lacks something, so that it costs only the tests that
//! use it. Every edit keeps the lines where they were.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::super::compiler::Diagnostic;
use crate::syntax::{Declaration, DeclarationKind, ParsedFile, declarations};

/// What was taken out of the tests, by its name, and why.
pub type Removed = BTreeMap<String, String>;

const STUB: &str = "throw whymark.TestServer.unfit(";

/// A method with an error in its body fails when it is called. Any other declaration with an error is
/// removed, so that its users have errors in the next round.
pub fn repair(
    path: &str,
    text: &str,
    errors: &[&Diagnostic],
    removed: &mut Removed,
    explain: &dyn Fn(&Diagnostic, &Removed) -> String,
) -> String {
    let parsed = ParsedFile::new(path, text);
    let declared = declarations(&parsed);
    let mut edits: BTreeMap<(usize, Reverse<usize>), String> = BTreeMap::new();
    let is_in_field = |error: &&&Diagnostic| {
        let mut fields = declared.iter().filter(|one| one.kind == DeclarationKind::Variable);
        fields.any(|field| field.span.contains(&error.offset_in(text)))
    };
    // Fields go first, since what becomes of an assignment depends on whether its field is gone.
    for error in errors.iter().sorted_by_cached_key(|error| !is_in_field(error)) {
        let (at, why) = (error.offset_in(text), explain(error, removed));
        let around = |declaration: &&Declaration| declaration.span.contains(&at);
        let is_stub = |body: &Range<usize>| text[body.clone()].contains(STUB);
        let (span, new) = match declared.iter().rfind(around) {
            _ if let Some(span) = assignment_to_removed(text, at, removed) => (span, ";".into()),
            Some(Declaration { kind: DeclarationKind::Function, body: Some(body), .. })
                if body.contains(&at) && !is_stub(body) =>
            {
                (body.clone(), stub(&why))
            }
            Some(declaration) => {
                removed.entry(declaration.name.clone()).or_insert(why);
                (declaration.span.clone(), String::new())
            }
            None => {
                let imports = parsed.nodes().filter(|node| node.kind() == "import_declaration");
                let mut spans = imports.map(|node| node.byte_range());
                (spans.find(|span| span.contains(&at)).unwrap_or(0..text.len()), String::new())
            }
        };
        edits.entry((span.start, Reverse(span.end))).or_insert(new);
    }
    let (mut repaired, mut at) = (String::new(), 0);
    for ((start, Reverse(end)), new) in edits {
        if start >= at {
            repaired.extend([&text[at..start], &new]);
            repaired.extend(text[start..end].matches('\n'));
            at = end;
        }
    }
    repaired + &text[at..]
}

/// The statement `queue = new Queue();` around an error, where that field is gone. A set-up method
/// that fills several fields then still serves the tests of the others.
fn assignment_to_removed(text: &str, at: usize, removed: &Removed) -> Option<Range<usize>> {
    let start = text[..at].rfind([';', '{', '}', '\n'])? + 1;
    let end = at + text[at..].find(';')? + 1;
    let (target, value) = text[start..end].split_once('=')?;
    let is_simple = !value.starts_with('=') && !value.contains(['{', '}']);
    (is_simple && removed.contains_key(target.trim().trim_start_matches("this.")))
        .then_some(start..end)
}

/// A method's body that fails the test which reaches it.
pub fn stub(why: &str) -> String {
    let escaped = why.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], " ");
    format!("{{ {STUB}\"{escaped}\"); }}")
}
