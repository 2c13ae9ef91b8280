//! Making a student's class compile when it lacks a method of its interface or base class.

use itertools::Itertools;

use super::super::compiler::Diagnostic;
use super::repair::stub;
use crate::model::Files;
use crate::syntax::{DeclarationKind, ParsedFile, declarations};
use crate::text;

const UNIMPLEMENTED: &str = "compiler.err.does.not.override.abstract";
const OVERRIDES_NOTHING: &str = "compiler.err.method.does.not.override.superclass";
/// An interface cannot give these a body.
const OBJECTS_METHODS: [&str; 3] = ["toString", "equals", "hashCode"];

/// Gives the abstract methods a body that fails the test. Says whether it changed anything.
pub fn repair(errors: &[Diagnostic], sources: &mut Files) -> bool {
    let mut has_changed = false;
    // A misnamed method has both errors. Blanking keeps the other errors' positions.
    for error in errors.iter().filter(|error| error.code == OVERRIDES_NOTHING) {
        has_changed |= edit(sources, &error.file, |code| {
            let span = error.span_in(code);
            let annotation = Some(&code[span.clone()]).filter(|text| text.starts_with('@'))?;
            let blank = annotation.replace(|c: char| c != '\n', " ");
            Some([&code[..span.start], &blank, &code[span.end..]].concat())
        });
    }
    let unimplemented = errors.iter().filter(|error| error.code == UNIMPLEMENTED);
    for base in unimplemented.map(Diagnostic::last_argument).unique() {
        for path in sources.keys().cloned().collect_vec() {
            has_changed |= edit(sources, &path, |code| with_bodies(&path, code, base));
        }
    }
    has_changed
}

fn edit(sources: &mut Files, path: &str, change: impl FnOnce(&str) -> Option<String>) -> bool {
    let edited = sources.get(path).and_then(|saved| change(&text::decode(saved)));
    edited.map(|code| sources.insert(path.to_owned(), code.into())).is_some()
}

fn with_bodies(path: &str, code: &str, base: &str) -> Option<String> {
    let parsed = code.contains(base).then(|| ParsedFile::new(path, code))?;
    let declared = declarations(&parsed);
    let interfaces = parsed.nodes().filter(|node| node.kind() == "interface_declaration");
    let mut names = interfaces.filter_map(|node| node.child_by_field_name("name"));
    let is_interface = names.any(|name| &code[name.byte_range()] == base);
    let mut edited = code.to_owned();
    let methods = declared.iter().rev().filter(|one| {
        one.kind == DeclarationKind::Function
            && one.body.is_none()
            && one.classes.last().is_some_and(|class| class == base)
            && !(is_interface && OBJECTS_METHODS.contains(&one.name.as_str()))
    });
    for method in methods {
        let head = code[method.span.clone()].trim_end_matches(';').replace("abstract ", "");
        let why =
            format!("The test needs `{}` of {base}, and your class does not have it.", method.name);
        let modifier = if is_interface { "default " } else { "" };
        edited.replace_range(method.span.clone(), &format!("{modifier}{head} {}", stub(&why)));
    }
    (edited != code).then_some(edited)
}
