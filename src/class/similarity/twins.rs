//! Submissions that are all but the same. Weighing by rarity misses them when they are many.

use super::Prints;

/// With fewer fingerprints beyond the starter's, two people can write the same by chance.
const MIN_PRINTS: usize = 20;
/// Each twin has at most one fingerprint in this many that the other lacks.
const OWN_SHARE: usize = 10;
/// And at most this many, a few edits' worth, so that a large common library makes no twins.
const MAX_OWN: usize = 60;
/// A small class has all its pairs tried. In a large one, a crowd of twins must not fill the table.
const PAIRS_TRIED: usize = 250;

/// Pairs that may be twins: neighbours in the order of their fingerprints, read from either end.
pub fn candidates(works: &[&Prints]) -> Vec<(usize, usize)> {
    let mut forward: Vec<usize> =
        (0..works.len()).filter(|&work| works[work].0.len() >= MIN_PRINTS).collect();
    let mut backward = forward.clone();
    forward.sort_by_key(|&work| &works[work].0);
    backward.sort_by(|&a, &b| works[a].0.iter().rev().cmp(works[b].0.iter().rev()));
    let reach = (PAIRS_TRIED / forward.len().max(1)).max(1);
    let mut pairs = Vec::new();
    for order in [forward, backward] {
        for (place, &a) in order.iter().enumerate() {
            pairs.extend(order[place + 1..].iter().take(reach).map(|&b| (a.min(b), a.max(b))));
        }
    }
    pairs
}

/// The cosine of two twins' fingerprints, unweighted. `None` for any other pair.
pub fn thousandths(Prints(a): &Prints, Prints(b): &Prints) -> Option<u32> {
    let (fewer, more) = (a.len().min(b.len()), a.len().max(b.len()));
    let most_own = (more / OWN_SHARE).min(MAX_OWN);
    if fewer < MIN_PRINTS || more - fewer > most_own {
        return None;
    }
    let lacking = a.iter().filter(|print| b.binary_search(print).is_err());
    let both = a.len() - lacking.take(most_own + 1).count();
    let cosine = both as f64 / ((fewer * more) as f64).sqrt();
    (more - both <= most_own).then(|| (1000.0 * cosine).round() as u32)
}
