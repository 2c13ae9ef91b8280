//! How far a version agrees with the reference on derived inputs.
//!
//! Some of those may be invalid, and a program may have a second bug that no case shows. So a
//! version need not agree on all of them.

use itertools::Itertools;

/// Counts of derived inputs, beside the submitted program.
#[derive(Clone, Copy, Debug, Default)]
pub struct Agreement {
    mended: usize,
    spoiled: usize,
    still_wrong: usize,
}

impl Agreement {
    /// From whether the submitted program and the version pass each input.
    pub fn of(before: &[bool], after: &[bool]) -> Agreement {
        let changes = before.iter().copied().zip(after.iter().copied()).counts();
        let count = |change| changes.get(&change).copied().unwrap_or(0);
        Agreement {
            mended: count((false, true)),
            spoiled: count((true, false)),
            still_wrong: count((false, false)),
        }
    }

    pub fn misses(self) -> usize {
        self.spoiled + self.still_wrong
    }

    /// No better fix need be looked for.
    pub fn is_convincing(self) -> bool {
        self.misses() == 0
    }

    /// It is at best a part of a fix. One miss may be an invalid input.
    pub fn leaves_most_wrong(self) -> bool {
        self.still_wrong > self.mended + 1
    }

    /// It breaks what worked, for less gain than a real fix has.
    pub fn only_fits_cases(self) -> bool {
        self.spoiled > 0 && 2 * self.spoiled >= self.mended
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agreement(mended: usize, spoiled: usize, still_wrong: usize) -> Agreement {
        let changes = [
            [(false, true)].repeat(mended),
            [(true, false)].repeat(spoiled),
            [(false, false)].repeat(still_wrong),
            [(true, true)].repeat(5),
        ];
        let (before, after): (Vec<bool>, Vec<bool>) = changes.concat().into_iter().unzip();
        Agreement::of(&before, &after)
    }

    #[test]
    fn one_miss_is_forgiven_before_most_count_as_wrong() {
        assert!(!agreement(0, 0, 1).leaves_most_wrong());
        assert!(agreement(0, 0, 2).leaves_most_wrong());
        assert!(!agreement(4, 0, 5).leaves_most_wrong());
        assert!(agreement(4, 0, 6).leaves_most_wrong());
    }

    #[test]
    fn spoiling_half_as_many_as_it_mends_only_fits_the_cases() {
        assert!(agreement(4, 2, 0).only_fits_cases());
        assert!(!agreement(5, 2, 0).only_fits_cases());
        assert!(!agreement(0, 0, 3).only_fits_cases());
    }

    #[test]
    fn a_convincing_version_is_never_refused() {
        let all = itertools::iproduct!(0..=16, 0..=16, 0..=16).map(|(m, s, w)| agreement(m, s, w));
        let convincing = all.filter(|one| one.is_convincing()).collect_vec();
        assert!(!convincing.is_empty());
        assert!(convincing.iter().all(|one| !one.leaves_most_wrong() && !one.only_fits_cases()));
    }
}
