//! The settings of property tests.

/// For `proptest!`: this many cases, the same on every run. `PROPTEST_RNG_SEED` gives others.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
