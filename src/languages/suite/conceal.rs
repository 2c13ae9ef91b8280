//! Taking hidden tests out of a file that also has visible ones.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use crate::model::TestFunction;
use crate::syntax::{Declaration, DeclarationKind, Dialect, ParsedFile, declarations};

const IMPORTS: [&str; 3] = ["import_statement", "import_from_statement", "import_declaration"];

/// The text without these functions, without what only they use, and without comments. Every line
/// keeps its number. `None` if one of them is not written out in the file.
///
/// `is_used_elsewhere` tells the names that other files need.
pub fn without_functions(
    path: &str,
    text: &str,
    functions: &[&TestFunction],
    is_used_elsewhere: &dyn Fn(&str) -> bool,
) -> Option<String> {
    let declared = declarations(&ParsedFile::new(path, text));
    let is_written = |function: &&TestFunction| declared.iter().any(|one| function.is(one));
    let is_cut = |one: &Declaration| functions.iter().any(|function| function.is(one));
    functions
        .iter()
        .all(is_written)
        .then(|| without_declarations(path, text, &is_cut, is_used_elsewhere))
}

/// As [`without_functions`], for any declarations.
pub fn without_declarations(
    path: &str,
    text: &str,
    is_cut: &dyn Fn(&Declaration) -> bool,
    is_used_elsewhere: &dyn Fn(&str) -> bool,
) -> String {
    let parsed = ParsedFile::new(path, text);
    let declared = declarations(&parsed);
    let mut removed: Vec<&Declaration> = declared.iter().filter(|one| is_cut(one)).collect();
    let mut mentions: HashMap<&str, Vec<usize>> = HashMap::new();
    for (token, word) in parsed.words() {
        // A string may name a fixture or a source of parameters.
        for name in word.split(|c: char| !c.is_alphanumeric() && c != '_') {
            mentions.entry(name).or_default().push(token.span.start);
        }
    }
    let mut is_removed = vec![false; text.len()];
    while !removed.is_empty() {
        removed.iter().for_each(|declaration| is_removed[declaration.span.clone()].fill(true));
        let is_orphan = |declaration: &&Declaration| {
            let all = mentions.get(declaration.name.as_str()).into_iter().flatten();
            let mut uses = all.filter(|at| !declaration.span.contains(at)).peekable();
            !is_removed[declaration.span.start]
                && declaration.kind != DeclarationKind::Class
                && !is_called_by_framework(declaration, text)
                && uses.peek().is_some()
                && uses.all(|at| is_removed[*at])
                && !is_used_elsewhere(&declaration.name)
        };
        removed = declared.iter().filter(is_orphan).collect();
    }
    let gone = declared.iter().filter(|declaration| is_removed[declaration.span.start]);
    let filler = if path.ends_with(".py") { "pass" } else { "" };
    let comments = parsed.nodes().filter(|node| node.kind().ends_with("comment"));
    let is_still_named = |declaration: &Declaration| {
        mentions.get(declaration.name.as_str()).into_iter().flatten().any(|at| !is_removed[*at])
    };
    let cut = |declaration: &Declaration| match (parsed.dialect(), &declaration.body) {
        // The test is an expression.
        (Some(Dialect::JavaScript), _) if declaration.is_test => (declaration.span.clone(), "0"),
        // A `main` may list the tests by their names.
        (Some(Dialect::C), Some(body)) if is_still_named(declaration) => (body.clone(), "{}"),
        _ => (declaration.span.clone(), filler),
    };
    let mut cuts: Vec<(Range<usize>, &str)> = gone.map(cut).collect();
    cuts.extend(comments.map(|comment| (comment.byte_range(), " ")));
    let imports = Vec::from_iter(parsed.nodes().filter(|node| {
        IMPORTS.contains(&node.kind()) && parsed.dialect() != Some(Dialect::JavaScript)
    }));
    let is_in_import = |at: &usize| imports.iter().any(|import| import.byte_range().contains(at));
    for &import in &imports {
        let is_orphan = |imported: &Node| {
            let name = text[imported.byte_range()].rsplit(['.', ' ']).next().unwrap_or_default();
            let all = mentions.get(name).into_iter().flatten();
            let uses = all.filter(|at| !is_in_import(at)).collect::<Vec<_>>();
            !uses.is_empty() && uses.iter().all(|at| is_removed[**at]) && !is_used_elsewhere(name)
        };
        let (orphans, kept): (Vec<Node>, Vec<Node>) =
            imported_names(import).into_iter().partition(is_orphan);
        match kept.first() {
            // Importing one name twice is harmless, and keeps the list's commas right.
            Some(other) => {
                cuts.extend(orphans.iter().map(|one| (one.byte_range(), &text[other.byte_range()])))
            }
            None => cuts.extend(orphans.first().map(|_| (import.byte_range(), filler))),
        }
    }
    with_replacements(text, cuts)
}

/// Each ends in the name by which the file uses it.
fn imported_names(import: Node) -> Vec<Node> {
    let mut cursor = import.walk();
    let mut named: Vec<Node> = import.children_by_field_name("name", &mut cursor).collect();
    // Java's grammar has no such field.
    named.extend(import.named_children(&mut cursor).last().filter(|_| named.is_empty()));
    named
}

/// Every line keeps its number. Of two ranges that overlap, the one that starts first counts.
pub fn with_replacements(text: &str, mut cuts: Vec<(Range<usize>, &str)>) -> String {
    cuts.sort_by_key(|(span, _)| span.start);
    let (mut kept, mut at) = (String::new(), 0);
    for (span, filler) in cuts {
        if span.start >= at {
            kept.extend([&text[at..span.start], filler]);
            kept.extend(text[span.clone()].matches('\n'));
            at = span.end;
        }
    }
    kept + &text[at..]
}

/// A hidden test may call a visible one, or the set-up.
pub fn is_called_by_framework(declaration: &Declaration, text: &str) -> bool {
    let name = declaration.name.to_lowercase();
    let head = &text[declaration.span.start
        ..declaration.body.as_ref().map_or(declaration.span.end, |b| b.start)];
    let is_marked =
        ["Test", "@Before", "@After", "Rule", "autouse"].iter().any(|m| head.contains(m));
    declaration.kind == DeclarationKind::Function
        && (declaration.is_test
            || is_marked
            || ["test", "setup", "teardown"].iter().any(|start| name.starts_with(start)))
}

impl TestFunction {
    pub fn is(&self, declaration: &Declaration) -> bool {
        declaration.kind == DeclarationKind::Function
            && declaration.name == self.name
            && declaration.classes.last().map_or("", String::as_str) == self.class
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without(path: &str, text: &str, class: &str, name: &str) -> Option<String> {
        let function = TestFunction { file: path.into(), class: class.into(), name: name.into() };
        without_functions(path, text, &[&function], &|name| name == "SHARED")
    }

    #[test]
    fn a_test_goes_with_its_data_and_every_line_stays_put() {
        let text = "SECRET = [7]\nBOTH = 1\nSHARED = 2\ndef table(): return SECRET\nclass T:\n  \
            # It is 7.\n  @weight(2)\n  def test_a(self):\n    assert table() == BOTH + SHARED\n\
            def test_a(): assert BOTH\n";
        assert_eq!(
            without("t.py", text, "T", "test_a").unwrap(),
            "pass\nBOTH = 1\nSHARED = 2\npass\nclass T:\n   \n  pass\n\n\ndef test_a(): assert BOTH\n"
        );
    }

    #[test]
    fn an_import_that_only_it_needs_goes_too() {
        let text = "import model, os\nfrom model import b as c\nimport d\ndef test_a(): c(model, d)\nos.d\n";
        let kept = "import os, os\npass\nimport d\npass\nos.d\n";
        assert_eq!(without("t.py", text, "", "test_a").unwrap(), kept);
    }

    #[test]
    fn a_source_of_parameters_goes_too() {
        let text = "class T { static int[] data() { return null; }\n\
                    @MethodSource(\"data\") void a(int n) { b(); }\n@Test void b() {} }";
        assert_eq!(without("T.java", text, "T", "a").unwrap(), "class T { \n\n@Test void b() {} }");
        assert_eq!(without("T.java", text, "T", "generated"), None);
    }
}
