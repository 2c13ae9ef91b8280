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
        self.spoiled == 0 && 4 * self.still_wrong <= self.mended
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
