//! Submissions that are nearly identical, and which pairs are worth a page of their own.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::model::SimilarPair;

/// From this similarity up, two submissions count as nearly identical.
const NEARLY_IDENTICAL: f64 = 0.9;
/// Two are only a pair.
const MIN_MEMBERS: usize = 3;
/// So that one large group leaves pages for the rest of the class.
const PAGES_PER_GROUP: usize = 3;

/// In each group, every member is nearly identical to some other. The largest comes first.
pub fn groups(pairs: &[SimilarPair]) -> Vec<Vec<String>> {
    let mut partners: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for SimilarPair { a, b, .. } in pairs.iter().filter(|p| p.similarity >= NEARLY_IDENTICAL) {
        partners.entry(a).or_default().push(b);
        partners.entry(b).or_default().push(a);
    }
    let mut groups = Vec::new();
    while let Some((first, mut waiting)) = partners.pop_first() {
        let mut members = BTreeSet::from([first]);
        while let Some(member) = waiting.pop() {
            members.insert(member);
            waiting.extend(partners.remove(member).unwrap_or_default());
        }
        if members.len() >= MIN_MEMBERS {
            groups.push(members.into_iter().map(str::to_owned).collect::<Vec<_>>());
        }
    }
    groups.sort_by_key(|members| Reverse(members.len()));
    groups
}

/// The positions in `pairs` of those that show something new: a few within each group, and only
/// the best of those between a group and anyone else.
pub fn worth_showing(pairs: &[SimilarPair], groups: &[Vec<String>]) -> Vec<usize> {
    let first_member: BTreeMap<&String, &String> =
        groups.iter().flat_map(|members| members.iter().map(|one| (one, &members[0]))).collect();
    let mut shown: BTreeMap<[&String; 2], usize> = BTreeMap::new();
    let mut positions = Vec::new();
    for (position, SimilarPair { a, b, .. }) in pairs.iter().enumerate() {
        let [a, b] = [a, b].map(|name| first_member.get(name).copied().unwrap_or(name));
        let count = shown.entry([a.min(b), a.max(b)]).or_default();
        *count += 1;
        if *count <= if a == b { PAGES_PER_GROUP } else { 1 } {
            positions.push(position);
        }
    }
    positions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_of_copies_is_one_group_and_takes_few_pages() {
        let pair = |(names, similarity): (&str, f64)| SimilarPair {
            a: names[..1].to_owned(),
            b: names[1..].to_owned(),
            similarity,
            page: None,
        };
        let copies = ["ab", "cd", "ac", "ad", "xy", "be"].map(|names| (names, 0.95));
        let others = [("fa", 0.6), ("bf", 0.6), ("fx", 0.5)];
        let pairs: Vec<_> = copies.into_iter().chain(others).map(pair).collect();
        let groups = groups(&pairs);
        assert_eq!(groups, [["a", "b", "c", "d", "e"]]);
        assert_eq!(worth_showing(&pairs, &groups), [0, 1, 2, 4, 6, 8]);
    }
}
