//! Choosing the program among drafts, tests, helpers and other assignments.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::group::Group;
use crate::languages::builtin;
use crate::languages::options::BuildOptions;
use crate::languages::paths::{file_name, folder, is_draft, stem, words};
use crate::languages::plan::{Selection, choice_note};
use crate::languages::source::Source;

const MAIN_NAMES: [&str; 7] = ["main", "solution", "index", "app", "program", "run", "solve"];
/// Names that show that a file reads input, in any language.
const INPUT_NAMES: [&str; 5] = ["argv", "args", "stdin", "STDIN", "input"];
/// More possible entries than this are not compared with each other.
const MAX_CANDIDATES: usize = 64;

/// Better is greater, and earlier fields count first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_instructors: bool,
    is_entry_point: bool,
    is_not_draft: bool,
    /// No other program imports it.
    is_root: bool,
    named_for_assignment: bool,
    reads_input: bool,
    named_main: bool,
}

struct Candidate<'a> {
    group: &'a Group,
    source: &'a Source,
    rank: Rank,
}

pub fn choose<'a>(groups: &'a [Group], options: &BuildOptions) -> Option<(&'a Group, Selection)> {
    let topic = words(&options.assignment).into_iter().find(|word| word.len() >= 3);
    let is_named = |source: &Source| {
        options.entry.as_ref().map(|e| *e == source.path || e == file_name(&source.path))
    };
    let mut candidates: Vec<Candidate> = Vec::new();
    for (group, source) in
        groups.iter().flat_map(|group| group.sources.iter().map(move |s| (group, s)))
    {
        let is_entry_point = source.outline.is_entry_point;
        // A script that only defines things can still be run; it just prints nothing.
        let needs_main = group.built_in.is_some_and(|language| language.definition().is_compiled);
        if !is_named(source).unwrap_or(is_entry_point || !needs_main) {
            continue;
        }
        let own_names = builtin::definitions_for(&group.name).flat_map(|l| l.input_names);
        let input_names: Vec<&str> = own_names.chain(&INPUT_NAMES).copied().collect();
        let rank = Rank {
            is_instructors: is_entry_point && options.overlay.contains_key(&source.path),
            is_entry_point,
            is_not_draft: !is_draft(&source.path),
            is_root: true,
            named_for_assignment: topic
                .as_ref()
                .is_some_and(|t| source.path.to_lowercase().contains(t)),
            reads_input: source.words().iter().any(|word| input_names.contains(word)),
            named_main: MAIN_NAMES
                .contains(&stem(&source.path).trim_matches('_').to_lowercase().as_str()),
        };
        candidates.push(Candidate { group, source, rank });
    }
    sort(&mut candidates);
    candidates.truncate(MAX_CANDIDATES);
    rank_importers(&mut candidates);
    sort(&mut candidates);

    let (best, others) = candidates.split_first()?;
    let alternatives: Vec<&Candidate> =
        others.iter().filter(|other| other.rank.is_entry_point && other.rank.is_root).collect();
    let is_fallback = |other: &&&Candidate| {
        let like_best = Rank {
            named_main: best.rank.named_main,
            reads_input: best.rank.reads_input,
            ..other.rank
        };
        other.group.name == best.group.name
            && like_best == best.rank
            && other.rank.reads_input >= best.rank.reads_input
    };
    let entries =
        std::iter::once(best).chain(alternatives.iter().filter(is_fallback).copied().take(3));
    let plans = entries.flat_map(|candidate| candidate.group.plans(candidate.source)).collect();
    let is_tie = alternatives.iter().any(|other| other.rank == best.rank);
    let alternatives: Vec<&str> =
        alternatives.iter().map(|other| other.source.path.as_str()).collect();
    let note = choice_note("could be the program", &best.source.path, &alternatives, is_tie);
    Some((best.group, Selection { plans, notes: note.into_iter().collect() }))
}

fn sort(candidates: &mut [Candidate]) {
    candidates.sort_by_key(|candidate| {
        let Source { path, tokens, .. } = candidate.source;
        (Reverse(candidate.rank), folder(path).matches('/').count(), Reverse(tokens.len()))
    });
}

/// A program that imports another file ranks above it, and inherits the signs in its favour.
fn rank_importers(candidates: &mut [Candidate]) {
    let imports: Vec<HashSet<&String>> = candidates
        .iter()
        .map(|user| user.group.dependencies(user.source).iter().map(|used| &used.path).collect())
        .collect();
    let uses = |user: usize, used: usize| imports[user].contains(&candidates[used].source.path);
    let pairs = (0..candidates.len()).flat_map(|a| (0..candidates.len()).map(move |b| (a, b)));
    let is_above = |&(user, used): &(usize, usize)| {
        let rank = candidates[user].rank;
        rank.is_entry_point && rank.is_not_draft && uses(user, used) && !uses(used, user)
    };
    for (user, used) in pairs.filter(is_above).collect::<Vec<_>>() {
        let below = candidates[used].rank;
        candidates[used].rank.is_root = false;
        candidates[user].rank.named_for_assignment |= below.named_for_assignment;
        candidates[user].rank.reads_input |= below.reads_input;
    }
}
