//! Keeping what `--explain` found, so that grading the same work again runs nothing.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::candidate::Candidate;
use crate::digest::Digest;
use crate::model::Files;
use crate::runner::cache_key;

/// What a search found, and whether the classmates' work had a part in it.
pub struct Found<T> {
    pub value: T,
    pub used_classmates: bool,
}

/// What `search` found for this work before, or else what it finds now. `start` is all that it depends on
/// besides the spec, the work, its toolchains and the classmates.
pub fn stored_or_searched<T: Serialize + DeserializeOwned>(
    candidate: &Candidate<'_>,
    start: &impl Serialize,
    classmates: &[Files],
    search: impl FnOnce() -> Found<T>,
) -> T {
    let Candidate { spec, runner, .. } = *candidate;
    let builds = Vec::from_iter(candidate.builds().iter().map(|build| &build.program.digest));
    let alone = cache_key(&(&spec.digest, candidate.files(), builds, start));
    let in_class = || Digest::default().add(&alone).add_json(&classmates).hex();
    if let Some(value) = runner.load(&alone).or_else(|| runner.load(&in_class())) {
        return value;
    }
    let Found { value, used_classmates } = search();
    runner.store(&if used_classmates { in_class() } else { alone }, &value);
    value
}
