//! Giving staff's solutions the file names that a student's tests know the code by.

use std::collections::{BTreeMap, BTreeSet};

use crate::languages::mentioned_words;
use crate::languages::paths::{extension, file_name, folder, stem};
use crate::model::{Bytes, Files};
use crate::syntax::{self, ParsedFile, declarations};
use crate::text;

/// By a path of the reference, the path that it is to have.
pub struct NewNames(BTreeMap<String, String>);

impl NewNames {
    /// For each file of the reference that nothing names: the one that the tests use for the same
    /// functions. `others` are the student's files and the starter's.
    pub fn find(reference: &Files, tests: &Files, others: [&Files; 2]) -> NewNames {
        let words = mentioned_words(tests);
        let is_taken = |name: &str| reference.keys().any(|path| file_name(path) == name);
        let new_name = |(path, saved): (&String, &Bytes)| {
            let mut rest = reference.clone();
            rest.remove(path);
            if words.contains(stem(path)) || mentioned_words(&rest).contains(stem(path)) {
                return None;
            }
            let defined = top_level_names(path, saved);
            let alike = others.into_iter().flatten().filter(|(other, _)| {
                extension(other) == extension(path) && words.contains(stem(other))
            });
            let shared = alike.map(|(other, code)| {
                (top_level_names(other, code).intersection(&defined).count(), file_name(other))
            });
            let best = shared.filter(|(count, name)| *count > 0 && !is_taken(name)).max();
            let imported =
                || imported_module(tests, &defined).map(|it| format!("{it}.{}", extension(path)));
            let name = best.map(|(_, name)| name.to_owned()).or_else(imported)?;
            (!is_taken(&name)).then(|| (path.clone(), [folder(path), &name].concat()))
        };
        let sources = reference.iter().filter(|(path, _)| syntax::is_source(path));
        NewNames(sources.filter_map(new_name).collect())
    }

    pub fn apply(&self, solution: &Files) -> Files {
        let renamed = |path: &String| self.0.get(path).unwrap_or(path).clone();
        solution.iter().map(|(path, saved)| (renamed(path), saved.clone())).collect()
    }
}

fn top_level_names(path: &str, saved: &[u8]) -> BTreeSet<String> {
    let declared = declarations(&ParsedFile::new(path, text::decode(saved))).into_iter();
    declared.filter(|it| it.classes.is_empty() && it.name != "main").map(|it| it.name).collect()
}

/// For tests that come without a solution: `search` after `from search import find`.
fn imported_module(tests: &Files, defined: &BTreeSet<String>) -> Option<String> {
    let parsed = tests.iter().map(|(path, saved)| ParsedFile::new(path, text::decode(saved)));
    parsed.flat_map(|file| syntax::imports(&file)).find_map(|import| {
        let (module, member) = import.path.split_once('.')?;
        defined.contains(member).then(|| module.to_owned())
    })
}
