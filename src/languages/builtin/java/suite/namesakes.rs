//! Telling a student's copy of an instructor's class from their own class of the same name.

use std::collections::HashSet;

use itertools::Itertools;

use super::super::units::Unit;
use crate::languages::source::Source;
use crate::languages::suite::{Suite, declare_alike, mentioned_words};
use crate::syntax::{Declaration, ParsedFile, declarations};

/// The student's top-level types that only share their name with one of the instructor's.
/// `instructors` reads the instructor's sources, which is seldom needed.
pub fn own_types(
    students: &[Unit],
    suite: &Suite,
    instructors: impl FnOnce() -> Vec<Source>,
) -> HashSet<String> {
    let declared = students.iter().flat_map(|unit| unit.top_types().map(move |name| (unit, name)));
    let mut suspects = declared.filter(|(_, name)| !is_exchanged(name, suite)).collect_vec();
    if !suspects.is_empty() {
        let words = mentioned_words(&suite.files);
        suspects.retain(|(_, name)| words.contains(name.as_str()));
    }
    if suspects.is_empty() {
        return HashSet::new();
    }
    let instructors = instructors();
    let instructors = instructors.iter().map(Unit::read).collect_vec();
    let is_own = |(unit, name): &(&Unit, &String)| {
        let mut given = instructors.iter().filter(|given| given.types.contains(name)).peekable();
        given.peek().is_some()
            && given.all(|given| {
                suite.is_private_helper(given.path()) || !is_copy(name, unit, given, students)
            })
    };
    suspects.into_iter().filter(is_own).map(|(_, name)| name.clone()).collect()
}

/// Whether the tests use the class as the student's, or pass its objects to and from the student's.
fn is_exchanged(name: &str, suite: &Suite) -> bool {
    let signatures = suite.subjects.iter().flat_map(|s| s.signatures.values().flatten());
    let mut words =
        signatures.flat_map(|one| one.split(|c: char| !c.is_alphanumeric() && c != '_'));
    suite.subjects.iter().any(|s| s.names.contains(name)) || words.any(|word| word == name)
}

fn is_copy(name: &str, own: &Unit, given: &Unit, students: &[Unit]) -> bool {
    if own.source.text == given.source.text {
        return true;
    }
    let [own_members, given_members] = [own, given].map(|unit| members(unit, name));
    let uses = students.iter().filter(|unit| unit.words.contains(name));
    let uses = uses.map(|unit| (unit.path() == own.path(), unit.source.words())).collect_vec();
    let is_extended = uses.iter().any(|(_, words)| {
        let heads = words.split(|word| ["{", ";", "}"].contains(word));
        let mut bases = heads.flat_map(|head| {
            head.iter().skip_while(|word| !["extends", "implements"].contains(word))
        });
        bases.any(|base| *base == name)
    });
    if is_extended {
        // The tests may hold the student's object in a variable of this type.
        let is_given = |one: &Declaration| given_members.iter().any(|other| other.name == one.name);
        let mut members = own_members.iter().filter(|one| !one.classes.is_empty()).peekable();
        return members.peek().is_none() || members.any(is_given);
    }
    // Code that uses a member which the instructor's class lacks could not compile with that.
    let is_lacking = |(owner, dot, member): (&&str, &&str, &&str)| {
        let is_declared = || own_members.iter().any(|one| one.name == *member);
        *dot == "."
            && !given.words.contains(member)
            && (*owner == name && own.words.contains(member) || is_declared())
    };
    let mut others = uses.iter().filter(|(is_itself, _)| !is_itself);
    declare_alike(&own_members, &given_members)
        && !others.any(|(_, words)| words.iter().tuple_windows().any(is_lacking))
}

/// The type's own declaration, and all inside it.
fn members(unit: &Unit, name: &str) -> Vec<Declaration> {
    let mut all = declarations(&ParsedFile::new(unit.path(), &unit.source.text));
    all.retain(|one| one.classes.first().unwrap_or(&one.name) == name);
    all
}
