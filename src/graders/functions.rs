//! The functions that a student defines, and the ones that some code calls.

use crate::languages::Project;
use crate::model::Location;
use crate::syntax::{DeclarationKind, ParsedFile, declarations};
use crate::text;

/// Each with the place where it is defined.
pub fn functions_of(project: &Project) -> Vec<(String, Location)> {
    let own = project.own_sources().filter_map(|path| Some((path, project.files().get(path)?)));
    let of_file = |(path, saved): (&String, &_)| {
        let all = declarations(&ParsedFile::new(path, text::decode(saved))).into_iter();
        let functions = all.filter(|one| one.kind == DeclarationKind::Function);
        Vec::from_iter(functions.map(|one| (one.name, Location::new(path.clone(), one.line))))
    };
    own.map(|(path, saved)| (path, &saved[..])).flat_map(of_file).collect()
}

/// The word before each `(`.
pub fn called_names(code: &str) -> impl Iterator<Item = &str> {
    let name_before =
        |(at, _)| code[..at].rsplit(|c: char| !c.is_alphanumeric() && c != '_').next();
    code.match_indices('(').filter_map(name_before)
}
