//! Telling the student's own lines from the starter's.

use std::collections::HashSet;

use similar::{Algorithm, DiffOp};

use crate::languages::paths::file_name;
use crate::model::Files;
use crate::{syntax, text};

/// A diff can take time in the square of this.
const MAX_COMPARED_LINES: usize = 10_000;

pub struct OwnLines {
    pub lines: Vec<String>,
    /// The numbers of those that the starter has too.
    given: HashSet<usize>,
    /// It has code, and not only the starter's.
    pub has_code: bool,
}

impl OwnLines {
    pub fn new(path: &str, saved: &[u8], starter: &Files) -> OwnLines {
        let code = text::decode(saved);
        let namesakes = starter.iter().filter(|(other, _)| file_name(other) == file_name(path));
        let nearest = namesakes.max_by_key(|(other, _)| path.ends_with(*other));
        let original = nearest.map(|(_, saved)| text::decode(saved)).unwrap_or_default();
        let [old, new]: [Vec<&str>; 2] =
            [&original, &code].map(|text| text.lines().map(str::trim_end).collect());
        let operations = similar::capture_diff_slices(
            Algorithm::Myers,
            &old,
            &new[..new.len().min(MAX_COMPARED_LINES)],
        );
        let kept = operations.iter().filter(|operation| matches!(operation, DiffOp::Equal { .. }));
        let [before, after] = [&original, &code].map(|text| {
            let tokens = syntax::tokens_without_parsing(path, text).into_iter();
            Vec::from_iter(tokens.map(|token| &text[token.span]))
        });
        OwnLines {
            given: kept.flat_map(DiffOp::new_range).map(|index| index + 1).collect(),
            has_code: !after.is_empty() && before != after,
            lines: new.into_iter().map(String::from).collect(),
        }
    }

    pub fn is_own(&self, line: u32) -> bool {
        !self.given.contains(&(line as usize))
    }
}
