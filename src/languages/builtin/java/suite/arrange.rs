//! Putting a student's classes in the packages that the tests expect.
//!
//! Every edit keeps the lines where they were, so that messages still point at the right one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use itertools::Itertools;

use super::super::overlay::resolve_clashes;
use super::super::units::{TypeIndex, Unit};
use super::namesakes;
use crate::languages::language::Overlaid;
use crate::languages::paths::{file_name, is_vendored, stem, without_extension};
use crate::languages::ranking::{Ranking, Role};
use crate::languages::source::Source;
use crate::languages::suite::{self, Arrangement, Subject, Suite, mentioned_words};
use crate::model::{Files, Finding};
use crate::text;

/// A student's class in one of these could take the place of the framework's.
const RESERVED_PACKAGES: [&str; 6] =
    ["org.junit.", "junit.", "org.hamcrest.", "org.opentest4j.", "org.assertj.", "whymark."];
/// Submitted files that would configure JUnit.
const SETTINGS: [&str; 2] = ["junit-platform.properties", "META-INF/"];

pub fn sources(files: &Files) -> Vec<Source> {
    let own = files.iter().filter(|(path, _)| path.ends_with(".java") && !is_vendored(path));
    own.map(|(path, saved)| Source::new(path, saved)).collect()
}

pub fn subjects(reference: &Files, instructors: &Files) -> Vec<Subject> {
    let mut subjects = suite::subjects(reference, instructors);
    subjects.retain(|subject| subject.path.ends_with(".java") && !subject.names.is_empty());
    for subject in &mut subjects {
        let source = Source::new(&subject.path, &reference[&subject.path]);
        subject.package = Unit::read(&source).package;
    }
    subjects
}

pub fn arrange(mut files: Files, suite: &Suite, ranking: &Ranking) -> Result<Arrangement, Finding> {
    let taken: HashSet<&str> = suite.files.keys().map(|path| file_name(path)).collect();
    let expected: HashSet<&str> = suite.subjects.iter().map(|s| file_name(&s.path)).collect();
    let is_namesake =
        |path: &str| taken.contains(file_name(path)) && !expected.contains(file_name(path));
    files.retain(|path, _| !path.ends_with(".jar") && !SETTINGS.iter().any(|n| path.contains(n)));
    let submitted = sources(&files);
    files.retain(|path, _| !is_namesake(path));
    let mut units: Vec<Unit> = submitted.iter().map(Unit::read).collect();
    units.retain(|unit| !RESERVED_PACKAGES.iter().any(|start| unit.package.starts_with(start)));
    let own = namesakes::own_types(&units, suite, || sources(&suite.files));
    let is_copy = |name: &String| taken.contains(&*format!("{name}.java")) && !own.contains(name);
    units.retain(|unit| !is_namesake(unit.path()) || !unit.top_types().all(is_copy));
    let found = find_subjects(&units, suite, ranking)?;
    let roots: Vec<&Unit> = found.iter().map(|(unit, _)| *unit).unique_by(|u| u.path()).collect();
    let mut sources = TypeIndex::new(&units).reachable(&roots, ranking);
    let used: Vec<&Unit> = units.iter().filter(|u| sources.iter().any(|s| s == u.path())).collect();

    let packages = new_packages(&used, &found);
    let mut renamed = shadowing_types(&used, &packages, suite);
    let declared: HashSet<&str> =
        used.iter().flat_map(|u| u.top_types()).map(|t| t.as_str()).collect();
    renamed.extend(declared.iter().filter(|name| own.contains(**name)));
    // Errors and classes are told apart by the paths of their files.
    let free_path = |path: &str| {
        let is_taken = suite.files.contains_key(path) && is_namesake(path);
        if is_taken { format!("{}_.java", without_extension(path)) } else { path.to_owned() }
    };
    for unit in &used {
        files.insert(free_path(unit.path()), rewrite(unit, &used, &packages, &renamed).into());
    }
    sources.iter_mut().for_each(|path| *path = free_path(path));
    // Tests of the student's own stay, since source rules may ask for them.
    let places = files.keys().map(|path| (path.clone(), path.clone())).collect();
    let mut overlaid = Overlaid { students: files, ..Overlaid::default() };
    if suite.files.keys().any(|path| declared.contains(stem(path))) {
        let (instructors, students) =
            (self::sources(&suite.files), self::sources(&overlaid.students));
        let [instructors, students] =
            [&instructors, &students].map(|all| all.iter().map(Unit::read).collect_vec());
        resolve_clashes(&instructors, &students, &mut overlaid);
    }
    Ok(Arrangement { files: overlaid.students, places, sources, notes: overlaid.notes })
}

type Found<'u> = Vec<(&'u Unit<'u>, &'u str)>;

/// The file that declares each expected class, with the package that it belongs in.
fn find_subjects<'u>(
    units: &'u [Unit<'u>],
    suite: &'u Suite,
    ranking: &Ranking,
) -> Result<Found<'u>, Finding> {
    let mut found = Vec::new();
    let mut subjects: Vec<&Subject> = suite.subjects.iter().collect();
    subjects.sort_by_key(|subject| Reverse(subject.signatures.len()));
    let expected = || subjects.iter().flat_map(|s| s.names.iter().map(|name| (name, &*s.package)));
    for (name, package) in expected() {
        // Where the braces do not match, the compiler will say so.
        let may_declare = |unit: &&Unit| unit.types.contains(name) || stem(unit.path()) == name;
        let fit = |unit: &&Unit| {
            (unit.types.contains(name), stem(unit.path()) == name, unit.package == package)
        };
        let declaring = units.iter().filter(may_declare).collect();
        let best = ranking.choose(Role::Subject, declaring, |unit| unit.path(), fit);
        found.extend(best.map(|best| (best, package)));
    }
    if found.is_empty() {
        let names = expected().map(|(name, _)| name.as_str()).collect_vec();
        return Err(Finding::new(format!(
            "The tests need the class {}, but no Java file declares it. Check its spelling, and submit the .java file.",
            text::some_of(&names, 3)
        )));
    }
    Ok(found)
}

/// By path, the package that each file is built in. A helper goes with the class that it was beside.
fn new_packages<'u>(used: &[&'u Unit<'u>], found: &Found<'u>) -> BTreeMap<&'u str, &'u str> {
    let package = |unit: &'u Unit<'u>| {
        let own = found.iter().find(|(other, _)| other.path() == unit.path());
        let beside = || found.iter().find(|(other, _)| other.package == unit.package);
        own.or_else(beside).map_or(unit.package.as_str(), |(_, package)| package)
    };
    used.iter().map(|unit| (unit.path(), package(unit))).collect()
}

/// The student's types that a name in the tests, such as `Test` or `Math`, would otherwise mean.
fn shadowing_types<'u>(
    used: &[&'u Unit<'u>],
    packages: &BTreeMap<&str, &str>,
    suite: &Suite,
) -> HashSet<&'u str> {
    let is_foreign = |name: &&str| {
        suite.subjects.iter().all(|subject| !subject.names.contains(*name))
            && suite.files.keys().all(|path| stem(path) != *name)
    };
    let is_near = |unit: &&&Unit| suite.subjects.iter().any(|s| s.package == packages[unit.path()]);
    let types = used.iter().filter(is_near).flat_map(|unit| unit.top_types());
    let mut types: HashSet<&str> = types.map(String::as_str).filter(is_foreign).collect();
    if !types.is_empty() {
        let mentioned = mentioned_words(&suite.files);
        types.retain(|name| mentioned.contains(name));
    }
    if !types.is_empty() {
        let parsed = suite.files.iter().filter(|(path, _)| path.ends_with(".java"));
        let parsed = parsed.map(|(path, saved)| suite::parse(path, saved)).collect_vec();
        // A name in a string means no type, and one after a dot is not looked for in the package.
        let pairs =
            parsed.iter().flat_map(|file| file.words().map(|(_, word)| word).tuple_windows());
        let words: HashSet<&str> =
            pairs.filter(|(before, _)| *before != ".").map(|(_, word)| word).collect();
        types.retain(|name| words.contains(name));
    }
    types
}

fn rewrite(
    unit: &Unit,
    used: &[&Unit],
    packages: &BTreeMap<&str, &str>,
    renamed: &HashSet<&str>,
) -> String {
    let Source { text, tokens, .. } = unit.source;
    let moved = || used.iter().filter(|other| other.package != packages[other.path()]);
    if moved().next().is_none() && renamed.is_empty() {
        return text.clone();
    }
    // For each old full name, the new package. A whole package is imported as `lab.*`.
    let mut moves: HashMap<String, &str> = HashMap::new();
    for other in moved().filter(|other| !other.package.is_empty()) {
        let new = packages[other.path()];
        moves.extend(other.top_types().map(|name| (format!("{}{name}", other.package), new)));
        moves.insert(format!("{}*", other.package), "");
    }
    for other in used.iter().filter(|other| !other.package.is_empty()) {
        let names = other.top_types().filter(|name| renamed.contains(name.as_str()));
        moves
            .extend(names.map(|name| (format!("{}{name}", other.package), packages[other.path()])));
    }
    let own = packages[unit.path()];
    let others: BTreeSet<&str> =
        packages.values().copied().filter(|p| !p.is_empty() && *p != own).collect();
    let declaration = Some(own.trim_end_matches('.')).filter(|name| !name.is_empty());
    let mut edited: String = declaration.iter().map(|name| format!("package {name}; ")).collect();
    edited.extend(others.iter().map(|package| format!("import {package}*; ")));

    let (words, mut at, mut index) = (unit.source.words(), 0, 0);
    let mut replace = |from: usize, to: usize, new: &str| {
        let span = tokens[from].span.start..tokens[to].span.end;
        edited.extend([&text[at..span.start], new]);
        edited.extend(text[span.clone()].matches('\n'));
        at = span.end;
    };
    while index < words.len() {
        let is_member = index > 0 && words[index - 1] == ".";
        let end = || (index..words.len()).find(|&end| words[end] == ";").unwrap_or(index);
        let name_at = |start: usize| {
            let mut last = start;
            while words.get(last + 1) == Some(&".") && last + 2 < words.len() {
                last += 2;
                if let Some(new) = moves.get(&words[start..=last].concat()) {
                    return Some((last, *new));
                }
            }
            None
        };
        let is_dropped_import = words[index] == "import"
            && name_at(index + 1).is_some_and(|(last, _)| last + 1 == end());
        if words[index] == "package" || is_dropped_import {
            let end = end();
            replace(index, end, "");
            index = end;
        } else if let Some((last, new)) = name_at(index).filter(|_| !is_member) {
            let suffix = if renamed.contains(words[last]) { "_" } else { "" };
            replace(index, last, &format!("{new}{}{suffix}", words[last]));
            index = last;
        } else if !is_member && renamed.contains(words[index]) {
            replace(index, index, &format!("{}_", words[index]));
        }
        index += 1;
    }
    edited + &text[at..]
}
