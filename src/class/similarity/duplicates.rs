//! Submissions that are nearly identical. Weighing by rarity misses them when they are many.

/// With fewer fingerprints beyond the starter's, two people can write the same by chance.
pub const MIN_FINGERPRINTS: usize = 20;
/// Each duplicate has at most one fingerprint in this many that the other lacks.
const OWN_SHARE: usize = 10;
/// And at most this many, a few edits' worth, so that a large common library makes no duplicates.
const MAX_OWN: usize = 60;
/// How many of its neighbours in each order a submission is tried against.
const REACH: usize = 2;

/// Pairs that may be duplicates: neighbours in the order of their fingerprints, read from either end.
pub fn candidates(submissions: &[&[u64]]) -> Vec<(usize, usize)> {
    let mut forward: Vec<usize> = (0..submissions.len()).collect();
    let mut backward = forward.clone();
    forward.sort_by_key(|&index| submissions[index]);
    backward.sort_by(|&a, &b| submissions[a].iter().rev().cmp(submissions[b].iter().rev()));
    let mut pairs = Vec::new();
    for order in [forward, backward] {
        for (index, &a) in order.iter().enumerate() {
            pairs.extend(order[index + 1..].iter().take(REACH).map(|&b| (a.min(b), a.max(b))));
        }
    }
    pairs
}

/// The cosine of two duplicates' fingerprints, unweighted. `None` for any other pair.
pub fn cosine(a: &[u64], b: &[u64]) -> Option<f64> {
    let (fewer, more) = (a.len().min(b.len()), a.len().max(b.len()));
    let most_own = (more / OWN_SHARE).min(MAX_OWN);
    if fewer < MIN_FINGERPRINTS || more - fewer > most_own {
        return None;
    }
    let lacking = a.iter().filter(|hash| b.binary_search(hash).is_err());
    let both = a.len() - lacking.take(most_own + 1).count();
    let cosine = both as f64 / ((fewer * more) as f64).sqrt();
    (more - both <= most_own).then_some(cosine)
}
