//! What the cases of tests are called, and which of them `only` picks.

use std::collections::{HashMap, HashSet};

use globset::GlobSet;
use itertools::Itertools;

use crate::model::Test;

/// The name without its parameters.
fn stem(name: &str) -> &str {
    name.split_once('[').filter(|_| name.ends_with(']')).map_or(name, |(stem, _)| stem)
}

/// A test answers to its name with or without its class and its parameters, and to its title.
pub fn is_picked(test: &Test, only: &GlobSet) -> bool {
    let own = stem(&test.name).rfind('.').map_or(0, |dot| dot + 1);
    let names =
        [&*test.name, stem(&test.name), &test.name[own..], stem(&test.name[own..]), &test.title];
    names.iter().any(|name| !name.is_empty() && only.is_match(name))
}

/// One for each test, none of them among those `taken`. A hidden test's parameters are only counted,
/// since they are its input.
pub fn case_names(tests: &[Test], taken: &mut HashSet<String>) -> Vec<String> {
    let mut counts: HashMap<(&str, &str), usize> = HashMap::new();
    let mut files: HashMap<&str, HashSet<&str>> = HashMap::new();
    for test in tests {
        files.entry(stem(&test.name)).or_default().insert(&test.file);
    }
    let mut name = |test: &'_ Test, number: usize| {
        let stem = stem(&test.name);
        let own = if test.hidden && stem != test.name {
            format!("{stem}[{number}]")
        } else {
            test.name.clone()
        };
        let file = test.file.rsplit_once('.').map_or("", |(file, _)| file);
        let own = if files[stem].len() > 1 { format!("{file}.{own}") } else { own };
        let mut candidates =
            std::iter::once(own.clone()).chain((2..).map(|n| format!("{own}-{n}")));
        candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
    };
    let mut numbered = Vec::new();
    for (at, test) in tests.iter().enumerate() {
        let count = counts.entry((&test.file, stem(&test.name))).or_default();
        *count += 1;
        numbered.push((at, test, *count));
    }
    let mut names = vec![String::new(); tests.len()];
    // A hidden test's number must not take a visible test's name.
    for (at, test, number) in numbered.into_iter().sorted_by_key(|(_, test, _)| test.hidden) {
        names[at] = name(test, number);
    }
    names
}
