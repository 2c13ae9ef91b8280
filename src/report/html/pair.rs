//! Two submissions side by side, with each shared passage level with its twin.

use std::collections::BTreeMap;

use askama::Template;

use super::common::{STAFF_STYLE, STYLE, owners, render};
use super::finding::expand_tabs;
use crate::model::{MarkedFile, PairComparison};

#[derive(Template)]
#[template(path = "pair.html")]
struct PairPage<'a> {
    names: [String; 2],
    similarity: f64,
    /// In the order of the first submission.
    rows: Vec<[Vec<Block<'a>>; 2]>,
}

/// Neighbouring lines of one passage, or of none.
struct Block<'a> {
    path: &'a str,
    passage: Option<usize>,
    /// Each with its number.
    lines: Vec<(usize, String)>,
    /// It does not follow on from the block above it.
    has_heading: bool,
}

pub fn pair(PairComparison { pair, class, sides }: &PairComparison) -> String {
    let names = [&pair.a, &pair.b].map(|submission| owners(class, submission));
    render(&PairPage { names, similarity: pair.similarity, rows: rows(sides) })
}

/// A row for each passage, with the code that follows it up to the next. Row 0 has what comes first.
fn rows(sides: &[Vec<MarkedFile>; 2]) -> Vec<[Vec<Block<'_>>; 2]> {
    let mut rows: BTreeMap<usize, [Vec<Block>; 2]> = BTreeMap::new();
    for (side, files) in sides.iter().enumerate() {
        let mut row = 0;
        for block in files.iter().flat_map(blocks) {
            row = block.passage.unwrap_or(row);
            rows.entry(row).or_default()[side].push(block);
        }
        let mut next = None;
        for block in rows.values_mut().flat_map(|row| &mut row[side]) {
            block.has_heading = next != Some((block.path, block.first_line()));
            next = Some((block.path, block.first_line() + block.lines.len()));
        }
    }
    rows.into_values().collect()
}

fn blocks(file: &MarkedFile) -> Vec<Block<'_>> {
    let mut numbers = 1..;
    let block = |lines: &[(String, Option<usize>)]| {
        let passage = lines.first().and_then(|(_, passage)| *passage);
        let lines = lines.iter().zip(&mut numbers).map(|((code, _), n)| (n, expand_tabs(code)));
        Block { path: &file.path, passage, lines: lines.collect(), has_heading: false }
    };
    file.lines.chunk_by(|a, b| a.1 == b.1).map(block).collect()
}

impl Block<'_> {
    fn first_line(&self) -> usize {
        self.lines.first().map_or(1, |(number, _)| *number)
    }
}
