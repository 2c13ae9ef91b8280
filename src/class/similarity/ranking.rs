//! The most similar pairs of a class, in time that grows with the class and not with its square.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::duplicates;
use super::fingerprints::Fingerprints;
use crate::model::SimilarPair;

/// Among the holders of a fingerprint, each is tried against this many on either side.
const NEIGHBOURS: usize = 16;
/// How many likely partners of each submission are measured exactly.
const CANDIDATES: usize = 12;
/// Up to this many can share code without its counting as common, however small the class.
const MAX_UNCOMMON_HOLDERS: usize = 4;
/// The weight of a fingerprint that only two submissions have.
const RARE: f64 = 1_000.0;
/// Less own code than this many rare fingerprints is too little to call two submissions the same.
const MIN_EVIDENCE: f64 = 20.0;
/// The table has this many pairs, or one for each submission if that is more.
const MIN_ROWS: usize = 500;

/// A fingerprint that a submission shares with others, as its number among those.
type SharedId = u32;

/// The cosine of each pair's weighted fingerprints, highest first. For duplicates it may be unweighted.
pub fn pairs(submissions: &[(&str, &Fingerprints)]) -> Vec<SimilarPair> {
    let index = Index::new(submissions);
    let mut scratch = vec![0; submissions.len()];
    let candidates = (0..submissions.len()).flat_map(|a| {
        index.likely_partners(a, &mut scratch).into_iter().map(move |b| (a.min(b), a.max(b)))
    });
    let fingerprints: Vec<&Fingerprints> =
        submissions.iter().map(|(_, fingerprints)| *fingerprints).collect();
    let candidates: BTreeSet<_> = candidates.chain(duplicates::candidates(&fingerprints)).collect();
    let measure = |(a, b): (usize, usize)| {
        let weighted = index.thousandths(a, b);
        (
            weighted.max(duplicates::thousandths(fingerprints[a], fingerprints[b]).unwrap_or(0)),
            weighted,
            a,
            b,
        )
    };
    let mut measured: Vec<_> = candidates.into_iter().map(measure).collect();
    measured.retain(|&(thousandths, ..)| thousandths > 0);
    measured.sort_by_key(|&(thousandths, weighted, ..)| Reverse((thousandths, weighted)));
    measured.truncate(MIN_ROWS.max(submissions.len()));
    let pair = |(thousandths, _, a, b): (u32, u32, usize, usize)| SimilarPair {
        a: submissions[a].0.to_owned(),
        b: submissions[b].0.to_owned(),
        similarity: f64::from(thousandths) / 1000.0,
        page: None,
    };
    measured.into_iter().map(pair).collect()
}

struct Index {
    /// For each shared fingerprint: its weight, and its holders in order.
    holders: Vec<(u32, Vec<u32>)>,
    /// For each submission, in order.
    shared: Vec<Vec<SharedId>>,
    /// The weight of all of each submission's fingerprints.
    totals: Vec<u64>,
}

impl Index {
    fn new(submissions: &[(&str, &Fingerprints)]) -> Index {
        let class =
            submissions.iter().filter(|(_, fingerprints)| !fingerprints.0.is_empty()).count();
        let (shared, totals) = (vec![Vec::new(); submissions.len()], vec![0; submissions.len()]);
        let mut index = Index { holders: Vec::new(), shared, totals };
        let mut weights = HashMap::new();
        // A slice of the fingerprints at a time, to keep the memory small.
        for slice in 0..16 {
            let mut held: Vec<(u64, u32)> = Vec::new();
            for (submission, (_, Fingerprints(fingerprints))) in (0..).zip(submissions) {
                let [start, end] =
                    [slice, slice + 1].map(|s| fingerprints.partition_point(|p| p >> 60 < s));
                held.extend(fingerprints[start..end].iter().map(|&hash| (hash, submission)));
            }
            held.sort_unstable();
            for group in held.chunk_by(|a, b| a.0 == b.0) {
                let weight =
                    *weights.entry(group.len()).or_insert_with(|| weight(group.len(), class));
                index.add(weight, group);
            }
        }
        index
    }

    fn add(&mut self, weight: u32, group: &[(u64, u32)]) {
        let is_shared = weight > 0 && group.len() > 1;
        for &(_, submission) in group {
            self.totals[submission as usize] += u64::from(weight);
            self.shared[submission as usize]
                .extend(is_shared.then_some(self.holders.len() as SharedId));
        }
        if is_shared {
            self.holders.push((weight, group.iter().map(|&(_, submission)| submission).collect()));
        }
    }

    /// `overlap` has a zero for each submission, before and after.
    fn likely_partners(&self, submission: usize, overlap: &mut [u64]) -> Vec<usize> {
        let mut met = Vec::new();
        for &hash in &self.shared[submission] {
            let (weight, holders) = &self.holders[hash as usize];
            let own = holders.partition_point(|&holder| (holder as usize) < submission);
            let near = holders.iter().skip(own.saturating_sub(NEIGHBOURS)).take(2 * NEIGHBOURS + 1);
            for other in near.map(|&holder| holder as usize).filter(|&other| other != submission) {
                if overlap[other] == 0 {
                    met.push(other);
                }
                overlap[other] += u64::from(*weight);
            }
        }
        let mut rated: Vec<_> = met
            .into_iter()
            .map(|other| {
                (
                    Reverse(self.cosine(std::mem::take(&mut overlap[other]), submission, other)),
                    other,
                )
            })
            .collect();
        if rated.len() > CANDIDATES {
            rated.select_nth_unstable(CANDIDATES);
        }
        rated.into_iter().take(CANDIDATES).map(|(_, other)| other).collect()
    }

    fn thousandths(&self, a: usize, b: usize) -> u32 {
        let mut others = self.shared[b].iter().peekable();
        let both = self.shared[a].iter().filter(|&hash| {
            while others.next_if(|&other| other < hash).is_some() {}
            others.peek() == Some(&hash)
        });
        self.cosine(both.map(|&hash| u64::from(self.holders[hash as usize].0)).sum(), a, b)
    }

    /// In thousandths.
    fn cosine(&self, overlap: u64, a: usize, b: usize) -> u32 {
        let size = |submission: usize| (self.totals[submission] as f64).max(MIN_EVIDENCE * RARE);
        (1000.0 * overlap as f64 / (size(a) * size(b)).sqrt()).round() as u32
    }
}

/// The more submissions have a fingerprint the less it says, and nothing once most of them do.
fn weight(holders: usize, class: usize) -> u32 {
    if holders > MAX_UNCOMMON_HOLDERS && holders * 2 > class {
        return 0;
    }
    let rarity = |holders: usize| ((class + 1) as f64 / holders as f64).ln();
    (RARE * if holders <= 2 { 1.0 } else { rarity(holders) / rarity(2) }).round() as u32
}
