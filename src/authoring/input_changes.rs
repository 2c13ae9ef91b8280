//! Telling the author where a program does not get the bytes that were saved.

use std::collections::BTreeMap;

use crate::model::{Case, InputChange};

/// For each kind of change, a sentence that ends before a list of cases, and those cases.
pub fn changed_inputs(cases: &[Case]) -> Vec<(String, Vec<&str>)> {
    let mut by_change: BTreeMap<InputChange, Vec<&str>> = BTreeMap::new();
    for case in cases {
        for change in &case.input_changes {
            by_change.entry(*change).or_default().push(&case.name);
        }
    }
    let sentence = |(change, mut names): (InputChange, Vec<_>)| {
        names.dedup();
        let advice = "set `raw = true` in `[io]` to give programs the saved bytes";
        (format!("in input files, {change}; {advice}. This affects"), names)
    };
    by_change.into_iter().map(sentence).collect()
}
