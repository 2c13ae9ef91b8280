//! Listing the files that a program could start in, the likeliest first.

use std::collections::{HashMap, HashSet};

use super::group::Group;
use crate::languages::paths::stem;
use crate::languages::{self, BuildOptions, Ranking, Rivalry, Role, Source};

/// Names that show that a file reads input, in any language. They only order the trials.
const INPUT_NAMES: [&str; 3] = ["stdin", "STDIN", "input"];
const ARGUMENT_NAMES: [&str; 2] = ["argv", "args"];

/// What the code shows of a file. Greater is likelier, and earlier fields count first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    is_entry_point: bool,
    /// No other program imports it.
    is_root: bool,
    reads_input: bool,
}

struct Candidate<'a> {
    group: &'a Group,
    source: &'a Source,
    is_driver: bool,
    fit: Fit,
}

pub fn choose<'a>(
    groups: &'a [Group],
    options: &BuildOptions,
    ranking: &Ranking,
) -> Option<(&'a Group, &'a Source)> {
    let mut candidates: Vec<Candidate> =
        groups.iter().flat_map(|group| candidates(group, options, ranking)).collect();
    // No trial may go round the instructor's driver.
    let has_driver = candidates.iter().any(|candidate| candidate.is_driver);
    candidates.retain(|candidate| candidate.is_driver || !has_driver);
    ranking.sort(Role::Entry, &mut candidates, |one| &one.source.path, |one| one.fit);

    let (best, others) = candidates.split_first()?;
    let uses_entry = |group: &Group| {
        let definition = group.built_in.map(|language| language.definition());
        options.custom.get(&group.name).is_none_or(|custom| custom.uses_entry(definition))
    };
    let mut rivalry = Rivalry::new(Role::Entry, &best.source.path, Vec::new());
    // Where the spec's commands name the files themselves, one file of a language stands for all.
    let mut languages = HashSet::from([&best.group.name]);
    for Candidate { group, source, fit, .. } in others.iter().filter(|_| !has_driver) {
        if languages.insert(&group.name) || uses_entry(group) {
            let is_likely = fit.is_entry_point && fit.is_root;
            let list = if is_likely { &mut rivalry.others } else { &mut rivalry.unlikely };
            list.push(source.path.clone());
        }
    }
    ranking.record(rivalry);
    Some((best.group, best.source))
}

fn candidates<'a>(
    group: &'a Group,
    options: &BuildOptions,
    ranking: &Ranking,
) -> Vec<Candidate<'a>> {
    // A script that only defines things can still be run; it just prints nothing.
    let is_compiled = group.built_in.is_some_and(|language| language.definition().is_compiled);
    let (drivers, readers) = (drivers(group, is_compiled), readers(group, is_compiled));
    let imported = imported_by_programs(group, ranking);

    let candidate = |source: &'a Source| {
        let is_named = options
            .entry
            .as_ref()
            .map(|entry| source.path == *entry || source.path.ends_with(&format!("/{entry}")));
        let is_driver =
            drivers.contains(&source.path) || source.is_instructors && is_named.is_some();
        let is_entry_point = source.outline.is_entry_point || is_driver;
        let fit = Fit {
            is_entry_point,
            is_root: !imported.contains(&source.path),
            reads_input: readers.contains(&source.path),
        };
        let can_start = is_named.unwrap_or(is_entry_point || !is_compiled);
        can_start.then_some(Candidate { group, source, is_driver, fit })
    };
    group.sources.iter().filter_map(candidate).collect()
}

/// The files that a program imports, and that do not import it in turn. A test is no program.
fn imported_by_programs<'a>(group: &'a Group, ranking: &Ranking) -> HashSet<&'a String> {
    let programs = group.sources.iter().filter(|source| source.outline.is_entry_point);
    let programs = programs.filter(|source| !ranking.is_draft(&source.path));
    let imports: HashSet<(&String, &String)> = programs
        .flat_map(|user| group.dependencies(user).into_iter().map(|used| (&user.path, &used.path)))
        .collect();
    let one_way = imports.iter().filter(|&&(user, used)| !imports.contains(&(used, user)));
    one_way.map(|&(_, used)| used).collect()
}

/// The files that read input, or that import one that does.
fn readers(group: &Group, is_compiled: bool) -> HashSet<&String> {
    let own_names =
        languages::definitions_for(&group.name).flat_map(|language| language.input_names);
    let names: Vec<&str> = own_names.chain(&INPUT_NAMES).copied().collect();
    let reads = |source: &&Source| {
        let code = source.words();
        // Where `main` declares its arguments, only a second mention reads them.
        let mut arguments = code.iter().filter(|word| ARGUMENT_NAMES.contains(word));
        arguments.nth(is_compiled.into()).is_some() || code.iter().any(|word| names.contains(word))
    };
    let mut importers: HashMap<&String, Vec<&String>> = HashMap::new();
    for user in group.sources.iter() {
        for used in group.dependencies(user) {
            importers.entry(&used.path).or_default().push(&user.path);
        }
    }
    let mut pending: Vec<&String> = group.sources.iter().filter(reads).map(|s| &s.path).collect();
    let mut readers = HashSet::new();
    while let Some(path) = pending.pop() {
        readers.insert(path);
        pending.extend(importers.remove(path).unwrap_or_default());
    }
    readers
}

/// The instructor's files that are meant to be run, as opposed to libraries for the student.
fn drivers(group: &Group, is_compiled: bool) -> HashSet<&String> {
    let (instructors, students): (Vec<&Source>, Vec<&Source>) =
        group.sources.iter().partition(|source| source.is_instructors);
    if instructors.is_empty() {
        return HashSet::new();
    }
    let imported = students.iter().flat_map(|source| group.dependencies(source));
    let imported: HashSet<&String> = imported.map(|source| &source.path).collect();
    let is_students = |source: &Source| !source.is_instructors;
    let uses_students_code = |source: &Source| {
        let named =
            source.strings().filter_map(|(_, name)| group.sources.with_stem(stem(name), source));
        group.dependencies(source).into_iter().chain(named).any(is_students)
    };
    let is_driver = |source: &&Source| {
        let (is_imported, uses_code) =
            (imported.contains(&source.path), uses_students_code(source));
        if source.outline.is_entry_point {
            uses_code || !is_imported
        } else {
            !is_compiled && uses_code && !is_imported
        }
    };
    let mut drivers: Vec<&Source> = instructors.into_iter().filter(is_driver).collect();
    if drivers.iter().any(|driver| driver.outline.is_entry_point) {
        drivers.retain(|driver| driver.outline.is_entry_point);
    }
    drivers.into_iter().map(|source| &source.path).collect()
}
