//! An inverted index from hashes to the sets that hold them, with weighted cosines between sets.

use std::cmp::Reverse;

use itertools::Itertools;

/// The weight of a hash that at most two submissions have. Whole numbers add up alike everywhere.
pub const UNIT_WEIGHT: u64 = 100_000;
/// Up to this many can share a hash without its counting as common, however small the class.
const MAX_UNCOMMON_HOLDERS: usize = 4;
/// Among the holders of a hash, each is tried against this many on either side.
const NEIGHBOURS: usize = 16;
/// How many likely partners of each set are returned.
const CANDIDATES: usize = 12;

pub struct Index {
    /// The hashes that several submissions have.
    shared: Vec<SharedHash>,
    /// For each set: its positions in `shared`, in order.
    shared_by_set: Vec<Vec<u32>>,
    /// For each set: how many hashes no other submission has.
    own_counts: Vec<u64>,
    class_size: usize,
}

struct SharedHash {
    /// In order.
    sets: Vec<u32>,
    submissions: usize,
}

pub struct Weights {
    /// For each shared hash.
    of_hash: Vec<u64>,
    /// For each set: that of all its hashes.
    of_set: Vec<u64>,
}

impl Index {
    /// Each set is sorted, and stands for as many submissions as `sizes` says.
    pub fn new(sets: &[&[u64]], sizes: &[usize]) -> Index {
        let (mut shared, mut shared_by_set) = (Vec::new(), vec![Vec::new(); sets.len()]);
        let mut own_counts = vec![0; sets.len()];
        // A sixteenth of the hashes at a time, to keep the memory small.
        for slice in 0..16 {
            let mut held: Vec<(u64, u32)> = Vec::new();
            for (set, hashes) in (0..).zip(sets) {
                let [start, end] =
                    [slice, slice + 1].map(|s| hashes.partition_point(|h| h >> 60 < s));
                held.extend(hashes[start..end].iter().map(|&hash| (hash, set)));
            }
            held.sort_unstable();
            for holders in held.chunk_by(|a, b| a.0 == b.0) {
                let sets = holders.iter().map(|&(_, set)| set);
                let submissions = sets.clone().map(|set| sizes[set as usize]).sum();
                if submissions == 1 {
                    sets.for_each(|set| own_counts[set as usize] += 1);
                    continue;
                }
                sets.clone().for_each(|set| shared_by_set[set as usize].push(shared.len() as u32));
                shared.push(SharedHash { sets: sets.collect(), submissions });
            }
        }
        Index { shared, shared_by_set, own_counts, class_size: sizes.iter().sum() }
    }

    fn is_common(&self, hash: &SharedHash) -> bool {
        hash.submissions > MAX_UNCOMMON_HOLDERS && hash.submissions * 2 > self.class_size
    }

    /// The more submissions have a hash the less it weighs, down to `floor`. Those that most of the
    /// class has are scaled down to weigh at most `max_common` together.
    pub fn weights(&self, floor: u64, max_common: u64) -> Weights {
        let rarity = |holders: usize| ((self.class_size + 1) as f64 / holders as f64).ln();
        let weight = |hash: &SharedHash| {
            floor.max((UNIT_WEIGHT as f64 * rarity(hash.submissions) / rarity(2)).round() as u64)
        };
        let common: u64 = self.shared.iter().filter(|hash| self.is_common(hash)).map(weight).sum();
        let scaled = |hash| match self.is_common(hash) && common > max_common {
            true => weight(hash) * max_common / common,
            false => weight(hash),
        };
        let of_hash: Vec<u64> = self.shared.iter().map(scaled).collect();
        let total = |(shared, own): (&Vec<u32>, &u64)| {
            own * UNIT_WEIGHT + shared.iter().map(|&hash| of_hash[hash as usize]).sum::<u64>()
        };
        Weights {
            of_set: self.shared_by_set.iter().zip(&self.own_counts).map(total).collect(),
            of_hash,
        }
    }

    /// The cosine of two sets under each of `weights`. No set counts as lighter than `min_weight`.
    pub fn cosines<const N: usize>(
        &self,
        a: usize,
        b: usize,
        weights: [&Weights; N],
        min_weight: u64,
    ) -> [f64; N] {
        let mut others = self.shared_by_set[b].iter().peekable();
        let mut overlaps = [0; N];
        for hash in &self.shared_by_set[a] {
            while others.next_if(|&other| other < hash).is_some() {}
            if others.peek() == Some(&hash) {
                (0..N).for_each(|n| overlaps[n] += weights[n].of_hash[*hash as usize]);
            }
        }
        std::array::from_fn(|n| {
            let size = |set: usize| weights[n].of_set[set].max(min_weight) as f64;
            overlaps[n] as f64 / (size(a) * size(b)).sqrt()
        })
    }

    /// For each set, the few that a pass over its hashes finds closest under both weights together.
    pub fn likely_pairs(&self, weights: [&Weights; 2]) -> impl Iterator<Item = (usize, usize)> {
        let mut overlaps = vec![0; self.shared_by_set.len()];
        self.shared_by_set.iter().enumerate().flat_map(move |(set, hashes)| {
            let mut met = Vec::new();
            for &hash in hashes {
                let weight = weights.iter().map(|w| w.of_hash[hash as usize]).sum::<u64>().max(1);
                let holders = &self.shared[hash as usize].sets;
                let own = holders.partition_point(|&holder| (holder as usize) < set);
                let near =
                    holders.iter().skip(own.saturating_sub(NEIGHBOURS)).take(2 * NEIGHBOURS + 1);
                for other in near.map(|&holder| holder as usize).filter(|&other| other != set) {
                    met.extend((overlaps[other] == 0).then_some(other));
                    overlaps[other] += weight;
                }
            }
            let rated = met.into_iter().map(|other| {
                let size = weights.iter().map(|w| w.of_set[other]).sum::<u64>().isqrt().max(1);
                (Reverse(std::mem::take(&mut overlaps[other]) / size), other)
            });
            rated.k_smallest(CANDIDATES).map(move |(_, other)| (set.min(other), set.max(other)))
        })
    }
}
