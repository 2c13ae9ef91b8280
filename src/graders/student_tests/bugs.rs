//! The wrong solutions that a student's tests are run on.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::graders::Solution;
use crate::languages::paths::{extension, file_name};
use crate::model::Files;
use crate::syntax::{self, Declaration, DeclarationKind, ParsedFile, declarations};
use crate::text;

/// A bundle stores this, so the field names are fixed. A kit's is empty.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Solutions {
    /// Without its own tests. Empty where the reference is built in.
    pub reference: Files,
    pub bugs: Vec<Bug>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Bug {
    /// What staff know it by: its path, its mistake's code, or its edit.
    pub name: String,
    /// For the student, as a sentence. It never holds code.
    pub hint: String,
    /// All its files, at the same paths as the reference's. Empty for a built-in mistake.
    pub files: Files,
}

/// One solution that tests can be run on.
pub enum Code<'a> {
    Files(&'a Files),
    /// The ways of making one built-in mistake.
    Simulations(Vec<&'a Solution>),
}

impl Bug {
    /// `own` are laid over the reference, so that a test cannot tell the two apart by their names.
    pub fn new(name: String, own: &Files, reference: &Files, hint: Option<&str>) -> Bug {
        let is_in_language =
            |path: &String| reference.keys().any(|other| extension(other) == extension(path));
        let is_whole = !own.keys().filter(|path| syntax::is_source(path)).any(is_in_language);
        let mut files = if is_whole { Files::new() } else { reference.clone() };
        let sources = own.keys().filter(|path| syntax::is_source(path)).count();
        for (path, saved) in own {
            let namesakes = reference.keys().filter(|other| file_name(other) == file_name(path));
            let namesake = namesakes.max_by_key(|other| other.ends_with(path));
            let alike = || {
                most_alike(path, saved, reference)
                    .filter(|_| sources == 1 && syntax::is_source(path))
            };
            files.insert(namesake.or_else(alike).unwrap_or(path).clone(), saved.clone());
        }
        let hint = hint.filter(|hint| !hint.is_empty()).map(|hint| format!("Hint: {hint}"));
        let place = || Some(format!("Its slip is in {}().", changed_function(reference, &files)?));
        Bug { name, hint: hint.or_else(place).unwrap_or_default(), files }
    }
}

/// The reference's file that shares most lines with this one.
fn most_alike<'r>(path: &str, saved: &[u8], reference: &'r Files) -> Option<&'r String> {
    let code = text::decode(saved);
    let lines: BTreeSet<&str> = code.lines().map(str::trim).collect();
    let others = reference.iter().filter(|(other, _)| extension(other) == extension(path));
    let shared = |theirs: &[u8]| {
        text::decode(theirs).lines().unique().filter(|it| lines.contains(it.trim())).count()
    };
    others.max_by_key(|(_, theirs)| shared(theirs)).map(|(other, _)| other)
}

/// Each with its tokens, apart from its own name.
pub fn declarations_with_tokens(path: &str, saved: &[u8]) -> Vec<(Declaration, String)> {
    let code = text::decode(saved);
    let with_tokens = |declaration: Declaration| {
        let own = &code[declaration.span.clone()];
        let tokens = syntax::tokens_without_parsing(path, own).into_iter().map(|it| &own[it.span]);
        let is_name = |token: &&str| token.trim_matches(['"', '\'', '`']) == declaration.name;
        let tokens = tokens.filter(|token| !is_name(token)).join(" ");
        (declaration, tokens)
    };
    declarations(&ParsedFile::new(path, &code)).into_iter().map(with_tokens).collect()
}

/// The first of the reference's functions whose code the other files have changed.
fn changed_function(reference: &Files, files: &Files) -> Option<String> {
    let functions = |path: &str, saved: &[u8]| {
        let all = declarations_with_tokens(path, saved).into_iter();
        let functions = all.filter(|(one, _)| one.kind == DeclarationKind::Function);
        functions.map(|(one, tokens)| (one.name, tokens)).collect_vec()
    };
    reference.iter().filter(|(path, _)| syntax::is_source(path)).find_map(|(path, saved)| {
        let changed = functions(path, files.get(path).filter(|other| *other != saved)?);
        functions(path, saved)
            .into_iter()
            .find(|function| !changed.contains(function))
            .map(|(name, _)| name)
    })
}
