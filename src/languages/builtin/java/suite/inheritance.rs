//! Making a student's class compile when it lacks a method of its interface or base class.

use super::super::compiler::Diagnostic;
use super::repair::stub;
use crate::languages::paths::stem;
use crate::model::Files;
use crate::syntax::{DeclarationKind, ParsedFile, declarations};
use crate::text;

const UNIMPLEMENTED: &str = " is not abstract and does not override abstract method ";
const OVERRIDES_NOTHING: &str = "method does not override or implement a method from a supertype";
const OVERRIDE: &str = "@Override";
/// An interface cannot give these a body.
const OBJECTS_METHODS: [&str; 3] = ["toString", "equals", "hashCode"];

/// Gives the abstract methods a body that fails the test. Says whether it changed anything.
pub fn repair(errors: &[Diagnostic], sources: &mut Files) -> bool {
    let mut has_changed = false;
    // A misnamed method has both errors. Blanking keeps the other errors' positions.
    for error in errors.iter().filter(|error| error.first_line() == OVERRIDES_NOTHING) {
        has_changed |= edit(sources, &error.file, |code| {
            let (before, rest) = code.split_at(error.offset_in(code));
            Some(format!("{before}{}{}", " ".repeat(OVERRIDE.len()), rest.strip_prefix(OVERRIDE)?))
        });
    }
    for error in errors {
        let base = error
            .first_line()
            .split_once(UNIMPLEMENTED)
            .and_then(|(_, rest)| rest.rsplit_once(" in "));
        let Some(base) = base.and_then(|(_, base)| base.rsplit('.').next()) else { continue };
        let Some(path) = sources.keys().find(|path| stem(path) == base).cloned() else { continue };
        has_changed |= edit(sources, &path, |code| with_bodies(&path, code, base));
    }
    has_changed
}

fn edit(sources: &mut Files, path: &str, change: impl FnOnce(&str) -> Option<String>) -> bool {
    let edited = sources.get(path).and_then(|saved| change(&text::decode(saved)));
    edited.map(|code| sources.insert(path.to_owned(), code.into())).is_some()
}

fn with_bodies(path: &str, code: &str, base: &str) -> Option<String> {
    let declared = declarations(&ParsedFile::new(path, code));
    let is_interface =
        declared.iter().any(|one| one.name == base && one.signature.contains("interface "));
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
