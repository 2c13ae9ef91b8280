//! Choosing the program among drafts, tests, helpers and other assignments.

use std::cmp::Reverse;

use super::{Choice, Group, Source, file_name, folder, stem};
use crate::languages::BuildOptions;
use crate::model::Note;
use crate::text;

const ASIDE_WORDS: [&str; 21] = [
    "old", "draft", "drafts", "backup", "bak", "copy", "wip", "broken", "scratch", "tmp", "temp",
    "unused", "starter", "template", "test", "tests", "tester", "testing", "setup", "conftest",
    "notes",
];
const MAIN_NAMES: [&str; 7] = ["main", "solution", "index", "app", "program", "run", "solve"];
const INPUT_WORDS: [&str; 14] = [
    "argv",
    "$argv",
    "args",
    "stdin",
    "STDIN",
    "input",
    "Scanner",
    "BufferedReader",
    "scanf",
    "cin",
    "fgets",
    "readFileSync",
    "argparse",
    "getchar",
];
/// More possible entries than this are not compared with each other.
const MAX_CANDIDATES: usize = 64;

/// The words of a name, in lower case: `src/OldCave2` has src, old and cave.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, c) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if !c.is_alphabetic() || (c.is_uppercase() && before.is_lowercase()) {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase().filter(|c| c.is_alphabetic()));
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// Whether a path's name sets it aside as a draft or a test.
pub fn is_aside(path: &str) -> bool {
    words(path).iter().any(|word| ASIDE_WORDS.contains(&word.as_str()))
}

/// Better is greater, and earlier fields count first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    is_instructors: bool,
    starts: bool,
    is_in_use: bool,
    /// No other program draws on it.
    is_top: bool,
    named_for_assignment: bool,
    reads_input: bool,
    named_main: bool,
}

struct Candidate<'a> {
    group: &'a Group,
    source: &'a Source,
    merit: Merit,
}

pub fn choose<'a>(groups: &'a [Group], options: &BuildOptions) -> Option<(&'a Group, Choice)> {
    let topic = words(&options.assignment).into_iter().find(|word| word.len() >= 3);
    let is_named = |source: &Source| {
        options.entry.as_ref().map(|e| *e == source.path || e == file_name(&source.path))
    };
    let mut candidates: Vec<Candidate> = Vec::new();
    for (group, source) in
        groups.iter().flat_map(|group| group.sources.iter().map(move |s| (group, s)))
    {
        let starts = group.built_in.is_none_or(|language| (language.starts)(source));
        // A script that only defines things can still be run; it just prints nothing.
        let needs_main = ["java", "c", "cpp", "rust"].contains(&group.name.as_str());
        if !is_named(source).unwrap_or(starts || !needs_main) {
            continue;
        }
        let merit = Merit {
            is_instructors: starts && options.overlay.contains_key(&source.path),
            starts,
            is_in_use: !is_aside(&source.path),
            is_top: true,
            named_for_assignment: topic
                .as_ref()
                .is_some_and(|t| source.path.to_lowercase().contains(t)),
            reads_input: source.tokens().any(|(_, word)| INPUT_WORDS.contains(&word)),
            named_main: MAIN_NAMES
                .contains(&stem(&source.path).trim_matches('_').to_lowercase().as_str()),
        };
        candidates.push(Candidate { group, source, merit });
    }
    sort(&mut candidates);
    candidates.truncate(MAX_CANDIDATES);
    credit_users(&mut candidates);
    sort(&mut candidates);

    let (best, others) = candidates.split_first()?;
    let rivals: Vec<&Candidate> =
        others.iter().filter(|other| other.merit.starts && other.merit.is_top).collect();
    let can_stand_in = |other: &&&Candidate| {
        let like_best = Merit {
            named_main: best.merit.named_main,
            reads_input: best.merit.reads_input,
            ..other.merit
        };
        other.group.name == best.group.name
            && like_best == best.merit
            && other.merit.reads_input >= best.merit.reads_input
    };
    let entries = std::iter::once(best).chain(rivals.iter().filter(can_stand_in).copied().take(3));
    let plans = entries.flat_map(|candidate| candidate.group.plans(candidate.source)).collect();
    let is_tie = rivals.iter().any(|other| other.merit == best.merit);
    let rivals: Vec<&str> = rivals.iter().map(|other| other.source.path.as_str()).collect();
    let note = choice_note("could be the program", &best.source.path, &rivals, is_tie);
    Some((best.group, Choice { plans, notes: note.into_iter().collect() }))
}

fn sort(candidates: &mut [Candidate]) {
    candidates.sort_by_key(|candidate| {
        let Source { path, tokens, .. } = candidate.source;
        (Reverse(candidate.merit), folder(path).matches('/').count(), Reverse(tokens.len()))
    });
}

/// A program that draws on another file is above it, and shares in that file's merits.
fn credit_users(candidates: &mut [Candidate]) {
    let uses = |user: &Candidate, used: &Candidate| {
        user.group.name == used.group.name
            && user.source.path != used.source.path
            && user.group.built_in.is_some_and(|language| (language.uses)(user.source, used.source))
    };
    let pairs = (0..candidates.len()).flat_map(|a| (0..candidates.len()).map(move |b| (a, b)));
    let is_above = |&(user, used): &(usize, usize)| {
        let (user, used) = (&candidates[user], &candidates[used]);
        user.merit.starts && user.merit.is_in_use && uses(user, used) && !uses(used, user)
    };
    for (user, used) in pairs.filter(is_above).collect::<Vec<_>>() {
        let below = candidates[used].merit;
        candidates[used].merit.is_top = false;
        candidates[user].merit.named_for_assignment |= below.named_for_assignment;
        candidates[user].merit.reads_input |= below.reads_input;
    }
}

/// Tells which of several files was taken. A tie is for staff to look at.
pub fn choice_note(what: &str, chosen: &str, others: &[&str], is_tie: bool) -> Option<Note> {
    let mut names: Vec<String> = others.iter().take(4).map(|name| name.to_string()).collect();
    names.extend((others.len() > 4).then(|| format!("{} more", others.len() - 4)));
    let message =
        format!("Several files {what}: {chosen} was used, and not {}.", text::list(names, "or"));
    (!others.is_empty()).then_some(Note { message, review: is_tie })
}
