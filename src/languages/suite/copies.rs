//! Telling a student's copy of an instructor's file from their own code of the same name.
//!
//! The tests get the instructor's either way. This decides only which one the student's code gets.

use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

use itertools::Itertools;

use super::data::Suite;
use crate::languages::paths::{distinct_name, without_extension};
use crate::model::Files;
use crate::syntax::{self, Declaration, DeclarationKind, Kind, ParsedFile, declarations};
use crate::text;

/// Code without declarations is compared by its runs of this many tokens.
const RUN_LENGTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// The student's own code.
    Unrelated,
    /// A copy in which the student has declared more at the top level.
    Extended,
    /// A copy, perhaps of an older version or with edits.
    Copy,
}

pub fn likeness(students: &ParsedFile, instructors: &ParsedFile) -> Likeness {
    let [own, given] = [students, instructors].map(declarations);
    if own.is_empty() && given.is_empty() {
        let [own, given] = [students, instructors].map(token_runs);
        return if is_mostly_shared(&own, &given) { Likeness::Copy } else { Likeness::Unrelated };
    }
    let is_given = |one: &Declaration| given.iter().any(|other| other.name == one.name);
    if !declare_alike(&own, &given) {
        Likeness::Unrelated
    } else if own.iter().filter(|one| one.classes.is_empty()).all(is_given) {
        Likeness::Copy
    } else {
        Likeness::Extended
    }
}

/// Whether half of the shorter list is in the other. A class counts by its members, if it has any,
/// and a function with its parameters. Bodies and values are what an edit changes, so they do not.
pub fn declare_alike(one: &[Declaration], other: &[Declaration]) -> bool {
    let keys = |all: &[Declaration]| -> HashSet<String> {
        let owners: HashSet<&String> = all.iter().flat_map(|one| &one.classes).collect();
        let key = |one: &Declaration| {
            let is_function = one.kind == DeclarationKind::Function;
            let parameters = one.signature.split_once('(').filter(|_| is_function);
            let parameters = parameters.map_or("", |(_, rest)| rest).split_whitespace();
            format!("{}.{}({}", one.classes.join("."), one.name, parameters.format(""))
        };
        let has_members =
            |one: &Declaration| one.kind == DeclarationKind::Class && owners.contains(&one.name);
        all.iter().filter(|one| !has_members(one)).map(key).collect()
    };
    is_mostly_shared(&keys(one), &keys(other))
}

fn token_runs(file: &ParsedFile) -> HashSet<Vec<&str>> {
    let words = file.words().map(|(_, word)| word).collect_vec();
    words.windows(RUN_LENGTH.min(words.len()).max(1)).map(<[_]>::to_vec).collect()
}

fn is_mostly_shared<T: Eq + Hash>(one: &HashSet<T>, other: &HashSet<T>) -> bool {
    let shared = one.intersection(other).count();
    shared > 0 && 2 * shared >= one.len().min(other.len())
}

/// Takes out the files that are named like one of the instructor's, but for source files that the
/// student's other code names and that are no more like the instructor's than `kept`.
pub fn remove_copies(files: &mut Files, suite: &Suite, kept: Likeness) {
    let wanted: HashSet<&str> = suite.subjects.iter().map(|s| distinct_name(&s.path)).collect();
    let given = suite.files.iter().into_group_map_by(|(path, _)| distinct_name(path));
    // A package's marker is no copy of the instructor's.
    let is_namesake =
        |name: &str| given.contains_key(name) && !wanted.contains(name) && !name.starts_with("__");
    let is_own = |path: &str, saved: &[u8]| {
        let given = &given[distinct_name(path)];
        // A stub with the name of a model answer must not be replaced by that.
        if syntax::is_source(path) && given.iter().all(|(path, _)| suite.is_private_helper(path)) {
            return true;
        }
        syntax::is_source(path) && given.iter().all(|(_, theirs)| theirs[..] != *saved) && {
            let own = parse(path, saved);
            given.iter().all(|(path, theirs)| likeness(&own, &parse(path, theirs)) <= kept)
        }
    };
    let mut waiting: Files =
        files.extract_if(.., |path, _| is_namesake(distinct_name(path))).collect();
    waiting.retain(|path, saved| is_own(path, saved));
    let mut users = files.clone();
    while !waiting.is_empty() && !users.is_empty() {
        let names = names_in(&users);
        let is_named = |path: &str| {
            parts_of(without_extension(distinct_name(path))).all(|part| names.contains(part))
        };
        users = waiting.extract_if(.., |path, _| is_named(path)).collect();
        files.extend(users.clone());
    }
}

/// The names in the code and the strings of the source files. Comments have no say.
pub fn names_in(files: &Files) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (path, saved) in files.iter().filter(|(path, _)| syntax::is_source(path)) {
        let parsed = parse(path, saved);
        let words = parsed.words().filter(|(token, _)| token.kind != Kind::Symbol);
        names.extend(words.flat_map(|(_, word)| parts_of(word)).map(String::from));
    }
    names
}

fn parts_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|part| !part.is_empty())
}

pub fn parse(path: &str, saved: &[u8]) -> ParsedFile {
    ParsedFile::new(path, text::decode(saved))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_told_by_what_it_declares() {
        let given = "N = 3\ndef load(path): return 1\nclass Node:\n  def grow(self): pass\n";
        for (own, expected) in [
            ("N = 4 # edited\ndef load( path ): return 2\n", Likeness::Copy),
            (&format!("{given}def mine(): pass\n"), Likeness::Extended),
            ("def load(name, mode): pass\n", Likeness::Unrelated),
            ("class Node:\n  def link(self): pass\n", Likeness::Unrelated),
            ("from other import *\n", Likeness::Unrelated),
        ] {
            let [own, given] = [own, given].map(|text| ParsedFile::new("a.py", text));
            assert_eq!(likeness(&own, &given), expected, "{}", own.text());
        }
    }

    #[test]
    fn without_declarations_it_is_told_by_its_tokens() {
        let given = ParsedFile::new("a.h", "struct list { int n; };\nint size(struct list *l);");
        let of = |own| likeness(&ParsedFile::new("a.h", own), &given);
        assert_eq!(of("/* old */ struct list { int n; };"), Likeness::Copy);
        assert_eq!(of("static int twice(int n) { return 2 * n; }"), Likeness::Unrelated);
    }
}
