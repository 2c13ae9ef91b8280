//! The classes of growth, and what some counts show about one.

use derive_more::Display;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A power of n too many gives an excess of 0.85 or more, less what the lower terms hide. A factor of
/// log n gives about 0.15, and a square root 0.5.
const CLEAR_EXCESS: f64 = 0.6;
/// So that one jump, such as a table that is made only for large inputs, fails nobody.
const CLEAR_EXCESS_OF_STEP: f64 = 0.4;
/// Fewer steps than this may grow by luck, as when a search ends early.
const MIN_CLEAR_STEPS: u64 = 500;

#[derive(
    Clone, Copy, Debug, Display, PartialEq, Eq, PartialOrd, Deserialize, Serialize, JsonSchema,
)]
pub enum GrowthClass {
    #[serde(rename = "1", alias = "O(1)")]
    #[display("1")]
    Constant,
    #[serde(rename = "log n", alias = "O(log n)")]
    #[display("log n")]
    Logarithmic,
    #[serde(rename = "n", alias = "O(n)")]
    #[display("n")]
    Linear,
    #[serde(rename = "n log n", alias = "O(n log n)")]
    #[display("n log n")]
    Linearithmic,
    #[serde(rename = "n^2", alias = "O(n^2)")]
    #[display("n^2")]
    Quadratic,
    #[serde(rename = "n^3", alias = "O(n^3)")]
    #[display("n^3")]
    Cubic,
}

/// The work at one size.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub n: u64,
    pub steps: u64,
    /// The program was ended, and would have taken more.
    pub is_capped: bool,
    /// The words of its input, which it may take a step each to read.
    pub input_words: u64,
}

impl GrowthClass {
    const ALL: [GrowthClass; 6] = [
        GrowthClass::Constant,
        GrowthClass::Logarithmic,
        GrowthClass::Linear,
        GrowthClass::Linearithmic,
        GrowthClass::Quadratic,
        GrowthClass::Cubic,
    ];

    /// The last is used only where the others leave a doubt.
    pub fn sizes(self) -> &'static [u64] {
        match self {
            GrowthClass::Quadratic => &[16, 32, 64, 128, 256, 512],
            GrowthClass::Cubic => &[8, 16, 32, 64, 128],
            _ => &[16, 64, 256, 1024, 4096, 16384],
        }
    }

    fn at(self, n: u64) -> f64 {
        let n = n as f64;
        [1.0, n.log2(), n, n * n.log2(), n * n, n * n * n][self as usize]
    }

    /// How many times the steps may grow from one size to another.
    pub fn allowed(self, from: &Count, to: &Count) -> f64 {
        (self.at(to.n) / self.at(from.n))
            .max(to.input_words as f64 / from.input_words.max(1) as f64)
    }

    /// The power of n by which the steps grow faster than that.
    fn excess_between(self, from: &Count, to: &Count) -> f64 {
        let times = to.steps.max(1) as f64 / from.steps.max(1) as f64;
        (times / self.allowed(from, to)).ln() / (to.n as f64 / from.n as f64).ln()
    }

    /// Over the three largest sizes.
    pub fn excess(self, counts: &[Count]) -> f64 {
        match &counts[counts.len().saturating_sub(3)..] {
            [first, .., last] => self.excess_between(first, last),
            _ => 0.0,
        }
    }

    pub fn is_clearly_exceeded(self, counts: &[Count]) -> bool {
        let is_steep = |from, to| self.excess_between(from, to) >= CLEAR_EXCESS_OF_STEP;
        self.excess(counts) >= CLEAR_EXCESS
            && match counts {
                [.., before, last] if last.is_capped => is_steep(before, last),
                [.., first, second, last] => {
                    last.steps >= MIN_CLEAR_STEPS
                        && is_steep(first, second)
                        && is_steep(second, last)
                }
                _ => false,
            }
    }

    /// The class above this one that fits best, if any does.
    pub fn nearest_above(self, from: &Count, to: &Count) -> Option<GrowthClass> {
        let [from, to] = [from, to].map(|count| Count { input_words: 0, ..*count });
        let distance = |class: &GrowthClass| class.excess_between(&from, &to).abs();
        let higher =
            GrowthClass::ALL.into_iter().filter(|class| *class > self && distance(class) < 0.15);
        higher.min_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|_| !to.is_capped)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn counts(class: GrowthClass, steps: impl Fn(u64) -> f64) -> Vec<Count> {
        let count =
            |&n: &u64| Count { n, steps: steps(n) as u64, is_capped: false, input_words: 0 };
        class.sizes().iter().map(count).collect()
    }

    #[test]
    fn one_jump_and_the_reading_of_input_fail_nobody() {
        let table_for_large =
            counts(GrowthClass::Linear, |n| if n > 5000 { 1e9 } else { n as f64 });
        assert!(!GrowthClass::Linear.is_clearly_exceeded(&table_for_large));
        let mut linear = counts(GrowthClass::Logarithmic, |n| n as f64);
        assert!(GrowthClass::Logarithmic.is_clearly_exceeded(&linear));
        linear.iter_mut().for_each(|count| count.input_words = count.n + 1);
        assert!(!GrowthClass::Logarithmic.is_clearly_exceeded(&linear));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_class_holds_its_own_and_not_a_power_more(index in 0..6usize, factor in 1.0..500.0, start in 0.0..500.0, noise in prop::collection::vec(0.7..1.4, 16)) {
            let class = GrowthClass::ALL[index];
            let own = |n: u64| start + factor * class.at(n) * noise[n.ilog2() as usize];
            prop_assert!(!class.is_clearly_exceeded(&counts(class, own)));
            let slow = |n: u64| start + factor * class.at(n) * (n as f64 + 1.0);
            prop_assert!(class.is_clearly_exceeded(&counts(class, slow)));
        }
    }
}
