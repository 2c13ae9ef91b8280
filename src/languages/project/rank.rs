//! Choosing the program among drafts, tests, helpers and other assignments.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::group::Group;
use crate::languages::builtin;
use crate::languages::options::BuildOptions;
use crate::languages::paths::{folder, is_draft_word, stem, words};
use crate::languages::plan::{Selection, choice_note};
use crate::languages::source::Source;

const MAIN_NAMES: [&str; 7] = ["main", "solution", "index", "app", "program", "run", "solve"];
/// Names that show that a file reads input, in any language.
const INPUT_NAMES: [&str; 3] = ["stdin", "STDIN", "input"];
const ARGUMENT_NAMES: [&str; 2] = ["argv", "args"];
/// More possible entries than this are not compared with each other.
const MAX_CANDIDATES: usize = 64;

/// Better is greater, and earlier fields count first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_driver: bool,
    is_entry_point: bool,
    /// Nothing shows it to be an old version of another file, or a test of one.
    is_current: bool,
    /// No other program imports it.
    is_root: bool,
    /// And has no word of a draft in its name.
    is_named_for_assignment: bool,
    reads_input: bool,
    /// Weak on its own: `temp_table` and `test_scores` may well be the program.
    has_no_draft_word: bool,
    is_named_main: bool,
}

struct Candidate<'a> {
    group: &'a Group,
    source: &'a Source,
    rank: Rank,
}

pub fn choose<'a>(groups: &'a [Group], options: &BuildOptions) -> Option<(&'a Group, Selection)> {
    let mut candidates: Vec<Candidate> =
        groups.iter().flat_map(|group| candidates(group, options)).collect();
    sort(&mut candidates);
    candidates.truncate(MAX_CANDIDATES);
    rank_importers(&mut candidates);
    sort(&mut candidates);

    let (best, others) = candidates.split_first()?;
    let alternatives: Vec<&Candidate> =
        others.iter().filter(|other| other.rank.is_entry_point && other.rank.is_root).collect();
    let is_fallback = |other: &&&Candidate| {
        other.group.name == best.group.name
            && Rank { is_named_main: best.rank.is_named_main, ..other.rank } == best.rank
    };
    let fallbacks = alternatives.iter().filter(is_fallback).copied().take(3);
    let entries = std::iter::once(best).chain(fallbacks);
    let plans = entries.flat_map(|candidate| candidate.group.plans(candidate.source)).collect();
    // A choice for or against a file that is only named like a draft is a guess.
    let is_uncertain = alternatives.iter().any(|Candidate { rank, .. }| {
        let is_close = rank.is_current
            && (rank.has_no_draft_word || rank.reads_input >= best.rank.reads_input)
            || rank.reads_input && !best.rank.reads_input;
        let is_guess =
            rank.has_no_draft_word != best.rank.has_no_draft_word && !best.rank.is_driver;
        *rank == best.rank || is_guess && is_close
    });
    let paths: Vec<&str> = alternatives.iter().map(|other| other.source.path.as_str()).collect();
    let owner = if best.source.is_instructors { "the instructor's " } else { "" };
    let chosen = format!("{owner}{}", best.source.path);
    let note = choice_note("could be the program", &chosen, &paths, is_uncertain);
    Some((best.group, Selection { plans, notes: note.into_iter().collect() }))
}

fn candidates<'a>(group: &'a Group, options: &BuildOptions) -> Vec<Candidate<'a>> {
    let assignment = words(&options.assignment);
    let topics =
        [assignment.iter().find(|word| word.len() >= 3).cloned(), Some(assignment.concat())];
    let is_marker = |word: &String| is_draft_word(word) && !assignment.contains(word);
    // A script that only defines things can still be run; it just prints nothing.
    let is_compiled = group.built_in.is_some_and(|language| language.definition().is_compiled);
    let names: HashSet<Vec<String>> = group.sources.iter().map(|s| words(stem(&s.path))).collect();
    let (drivers, readers) = (drivers(group, is_compiled), readers(group, is_compiled));

    let candidate = |source: &'a Source| {
        let is_named = options
            .entry
            .as_ref()
            .map(|entry| source.path == *entry || source.path.ends_with(&format!("/{entry}")));
        let is_driver =
            drivers.contains(&source.path) || source.is_instructors && is_named.is_some();
        let is_entry_point = source.outline.is_entry_point || is_driver;
        is_named.unwrap_or(is_entry_point || !is_compiled).then_some(())?;

        let (markers, rest): (Vec<_>, Vec<_>) =
            words(stem(&source.path)).into_iter().partition(is_marker);
        let in_draft_folder = folder(&source.path)
            .split('/')
            .map(words)
            .any(|name| !name.is_empty() && name.iter().all(is_marker));
        let imported = if markers.is_empty() { Vec::new() } else { group.dependencies(source) };
        let is_old_version = !markers.is_empty()
            && !rest.is_empty()
            && names.contains(&rest)
            && imported.iter().all(|used| words(stem(&used.path)) != rest);
        let is_test = (rest.is_empty() || markers.iter().any(|word| word.contains("test")))
            && imported.iter().any(|used| used.outline.is_entry_point);
        let path = words(&source.path);
        let has_no_draft_word = is_driver || !path.iter().any(is_marker);
        let rank = Rank {
            is_driver,
            is_entry_point,
            is_current: is_driver || !(in_draft_folder || is_old_version || is_test),
            is_root: true,
            is_named_for_assignment: has_no_draft_word
                && topics.iter().flatten().any(|topic| path.contains(topic)),
            reads_input: readers.contains(&source.path),
            has_no_draft_word,
            is_named_main: MAIN_NAMES
                .contains(&stem(&source.path).trim_matches('_').to_lowercase().as_str()),
        };
        Some(Candidate { group, source, rank })
    };
    group.sources.iter().filter_map(candidate).collect()
}

/// The files that read input, or that import one that does.
fn readers(group: &Group, is_compiled: bool) -> HashSet<&String> {
    let own_names = builtin::definitions_for(&group.name).flat_map(|language| language.input_names);
    let names: Vec<&str> = own_names.chain(&INPUT_NAMES).copied().collect();
    let reads = |source: &&Source| {
        let code = source.words();
        // Where `main` declares its arguments, only a second mention reads them.
        let mut arguments = code.iter().filter(|word| ARGUMENT_NAMES.contains(word));
        arguments.nth(is_compiled.into()).is_some() || code.iter().any(|word| names.contains(word))
    };
    let mut importers: HashMap<&String, Vec<&String>> = HashMap::new();
    for user in group.sources.iter() {
        // Importing a whole program says nothing: tests and scratch files do that.
        for used in group.dependencies(user).into_iter().filter(|used| !used.outline.is_entry_point)
        {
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

fn sort(candidates: &mut [Candidate]) {
    candidates.sort_by_key(|candidate| {
        let Source { path, tokens, .. } = candidate.source;
        (Reverse(candidate.rank), folder(path).matches('/').count(), Reverse(tokens.len()))
    });
}

/// A program that imports another file ranks above it, and inherits the signs in its favour.
fn rank_importers(candidates: &mut [Candidate]) {
    let positions: HashMap<&String, usize> =
        candidates.iter().enumerate().map(|(at, candidate)| (&candidate.source.path, at)).collect();
    let mut imports = HashSet::new();
    for (user, Candidate { group, source, .. }) in candidates.iter().enumerate() {
        let used = group.dependencies(source).into_iter().filter_map(|s| positions.get(&s.path));
        imports.extend(used.map(|&used| (user, used)));
    }
    let before: Vec<Rank> = candidates.iter().map(|candidate| candidate.rank).collect();
    for &(user, used) in &imports {
        if before[user].is_entry_point
            && before[user].is_current
            && !imports.contains(&(used, user))
        {
            candidates[used].rank.is_root = false;
            candidates[user].rank.is_named_for_assignment |= before[used].is_named_for_assignment;
            candidates[user].rank.reads_input |= before[used].reads_input;
        }
    }
}
