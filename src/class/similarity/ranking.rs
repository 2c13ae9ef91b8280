//! The most similar pairs of a class, in time that grows with the class and not with its square.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::duplicates;
use super::fingerprints::Fingerprints;
use super::index::{Index, UNIT_WEIGHT};
use crate::model::SimilarPair;

/// With up to this many different submissions, every pair is measured.
const MAX_EXHAUSTIVE: usize = 120;
/// The table has this many pairs, and besides them each submission's best.
const MAX_ROWS: usize = 5_000;
/// Less code than this many rare fingerprints is too little to call two submissions the same.
const MIN_EVIDENCE: u64 = 20 * UNIT_WEIGHT;
/// What most of the class has counts as no more than so many fingerprints or literals in all. That
/// is the whole of a short program that most have copied, and little of a library that all include.
const MAX_COMMON_CODE: u64 = 60 * UNIT_WEIGHT;
const MAX_COMMON_LITERALS: u64 = 10 * UNIT_WEIGHT;

/// The pairs, highest first. docs/class-similarity.md gives the method.
pub fn pairs(submissions: &[(&str, &Fingerprints)]) -> Vec<SimilarPair> {
    // Identical submissions are measured once, as a group.
    let mut groups: BTreeMap<&Fingerprints, Vec<usize>> = BTreeMap::new();
    for (member, (_, fingerprints)) in submissions.iter().enumerate() {
        groups.entry(fingerprints).or_default().push(member);
    }
    groups.retain(|fingerprints, _| !fingerprints.code.is_empty());
    let (distinct, members): (Vec<_>, Vec<_>) =
        groups.into_iter().sorted_by_key(|g| g.1[0]).unzip();
    let ranked = rank(&distinct, &members.iter().map(Vec::len).collect::<Vec<_>>());

    let members = &members;
    let all = ranked.iter().flat_map(|&(score, a, b)| {
        let pairs = members[a].iter().enumerate().flat_map(move |(position, &first)| {
            let others = if a == b { &members[b][position + 1..] } else { &members[b] };
            others.iter().map(move |&second| (first, second))
        });
        pairs.map(move |(first, second)| (score, first, second))
    });
    let mut rows: Vec<_> = all.take(MAX_ROWS).collect();
    // A crowd of copies must not push anyone else out of the table.
    let mut listed: BTreeSet<usize> = rows.iter().flat_map(|&(_, a, b)| [a, b]).collect();
    let mut finished = vec![false; members.len()];
    for &(score, a, b) in &ranked {
        for (own, other) in [(a, b), (b, a)] {
            if !std::mem::replace(&mut finished[own], true) {
                let unlisted = members[own].iter().filter(|&&member| listed.insert(member));
                let partner = |member| members[other].iter().copied().find(|&m| m != member);
                rows.extend(unlisted.filter_map(|&member| Some((score, member, partner(member)?))));
            }
        }
    }
    let rows = rows.into_iter().map(|(score, a, b)| (score, a.min(b), a.max(b))).unique();
    let pair = |(thousandths, a, b): (u32, usize, usize)| SimilarPair {
        a: submissions[a].0.to_owned(),
        b: submissions[b].0.to_owned(),
        similarity: f64::from(thousandths) / 1000.0,
        page: None,
    };
    rows.map(pair).collect()
}

/// Pairs of groups with their similarity in thousandths, highest first. `sizes` counts their members.
fn rank(groups: &[&Fingerprints], sizes: &[usize]) -> Vec<(u32, usize, usize)> {
    let code_sets: Vec<&[u64]> = groups.iter().map(|group| &group.code[..]).collect();
    let literal_sets: Vec<&[u64]> = groups.iter().map(|group| &group.literals[..]).collect();
    let (code, literals) = (Index::new(&code_sets, sizes), Index::new(&literal_sets, sizes));
    let by_rarity = code.weights(0, 0);
    let even = code.weights(UNIT_WEIGHT, MAX_COMMON_CODE);
    let of_literals = literals.weights(UNIT_WEIGHT / 4, MAX_COMMON_LITERALS);

    let mut candidates: BTreeSet<(usize, usize)> = if groups.len() <= MAX_EXHAUSTIVE {
        (0..groups.len()).flat_map(|a| (0..a).map(move |b| (b, a))).collect()
    } else {
        code.likely_pairs([&by_rarity, &even]).chain(duplicates::candidates(&code_sets)).collect()
    };
    candidates.extend((0..groups.len()).filter(|&group| sizes[group] > 1).map(|g| (g, g)));

    let thousandths = |share: f64| (1000.0 * share).round() as u32;
    let measure = |(a, b): (usize, usize)| {
        let [rare, all] = code.cosines(a, b, [&by_rarity, &even], MIN_EVIDENCE);
        let [same_literals] = literals.cosines(a, b, [&of_literals], 1);
        let duplicate = duplicates::cosine(code_sets[a], code_sets[b]).unwrap_or(0.0);
        // Code that many share is evidence only if there is enough of it, and its messages and
        // constants are nearly all the same too.
        let is_enough = code_sets[a].len().min(code_sets[b].len()) >= duplicates::MIN_FINGERPRINTS;
        let verbatim = if is_enough { all * same_literals.powi(4) } else { 0.0 };
        let either = 1.0 - (1.0 - rare) * (1.0 - verbatim);
        (thousandths(either.max(duplicate)), thousandths(rare + verbatim), a, b)
    };
    let measured = candidates.into_iter().map(measure).filter(|pair| pair.0 > 0);
    let ranked = measured.sorted_by_key(|&(score, tie_break, ..)| Reverse((score, tie_break)));
    ranked.map(|(score, _, a, b)| (score, a, b)).collect()
}
