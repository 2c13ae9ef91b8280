//! Submissions that are nearly identical. Weighing by rarity misses them when they are many.

use super::fingerprints::Fingerprints;

/// With fewer fingerprints beyond the starter's, two people can write the same by chance.
const MIN_FINGERPRINTS: usize = 20;
/// Each duplicate has at most one fingerprint in this many that the other lacks.
const OWN_SHARE: usize = 10;
/// And at most this many, a few edits' worth, so that a large common library makes no duplicates.
const MAX_OWN: usize = 60;
/// A small class has all its pairs tried. In a large one, a crowd of duplicates must not fill the table.
const PAIRS_TRIED: usize = 250;

/// Pairs that may be duplicates: neighbours in the order of their fingerprints, read from either end.
pub fn candidates(submissions: &[&Fingerprints]) -> Vec<(usize, usize)> {
    let mut forward: Vec<usize> = (0..submissions.len())
        .filter(|&index| submissions[index].0.len() >= MIN_FINGERPRINTS)
        .collect();
    let mut backward = forward.clone();
    forward.sort_by_key(|&index| &submissions[index].0);
    backward.sort_by(|&a, &b| submissions[a].0.iter().rev().cmp(submissions[b].0.iter().rev()));
    let reach = (PAIRS_TRIED / forward.len().max(1)).max(1);
    let mut pairs = Vec::new();
    for order in [forward, backward] {
        for (index, &a) in order.iter().enumerate() {
            pairs.extend(order[index + 1..].iter().take(reach).map(|&b| (a.min(b), a.max(b))));
        }
    }
    pairs
}

/// The cosine of two duplicates' fingerprints, unweighted. `None` for any other pair.
pub fn thousandths(Fingerprints(a): &Fingerprints, Fingerprints(b): &Fingerprints) -> Option<u32> {
    let (fewer, more) = (a.len().min(b.len()), a.len().max(b.len()));
    let most_own = (more / OWN_SHARE).min(MAX_OWN);
    if fewer < MIN_FINGERPRINTS || more - fewer > most_own {
        return None;
    }
    let lacking = a.iter().filter(|hash| b.binary_search(hash).is_err());
    let both = a.len() - lacking.take(most_own + 1).count();
    let cosine = both as f64 / ((fewer * more) as f64).sqrt();
    (more - both <= most_own).then(|| (1000.0 * cosine).round() as u32)
}
