//! Which lines of two submissions correspond.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::fingerprints::{KGRAM_TOKENS, StarterCode, TokenizedFile};
use crate::model::MarkedFile;
use crate::results::Sources;

/// Shorter matches are mostly the idioms of the language.
const MIN_TOKENS: usize = 16;
/// A fingerprint that recurs is followed from only its first few positions.
const MAX_STARTS: usize = 8;

/// A token: its file, and its index there.
type Position = (usize, usize);

/// Both submissions, with the passages that they share numbered in the order of the first.
pub fn side_by_side(a: &Sources, b: &Sources, starter: &StarterCode) -> [Vec<MarkedFile>; 2] {
    let read = |sources: &Sources| -> Vec<TokenizedFile> {
        sources.iter().map(|(path, text)| TokenizedFile::new(path, text)).collect()
    };
    let files = [read(a), read(b)];
    let mut sides = [a, b].map(|sources| {
        let unmarked = |text: &String| text.lines().map(|line| (line.to_owned(), None)).collect();
        let file =
            |(path, text): (&String, _)| MarkedFile { path: path.clone(), lines: unmarked(text) };
        sources.iter().map(file).collect::<Vec<_>>()
    });
    for (number, (positions, tokens)) in (1..).zip(tile(&files, starter)) {
        for (side, (file, start)) in positions.into_iter().enumerate() {
            let lines = &files[side][file].lines;
            let (first, last) = (lines[start] as usize, lines[start + tokens - 1] as usize);
            for (_, passage) in sides[side][file].lines.iter_mut().take(last).skip(first - 1) {
                passage.get_or_insert(number);
            }
        }
    }
    sides
}

/// Matches that do not overlap, the longest taken first. Each is two positions and a number of tokens.
fn tile(files: &[Vec<TokenizedFile>; 2], starter: &StarterCode) -> Vec<([Position; 2], usize)> {
    let mut matches = matches(files, starter);
    matches.sort_by_key(|&(positions, tokens)| (Reverse(tokens), positions));
    let mut used = files
        .each_ref()
        .map(|files| files.iter().map(|file| vec![false; file.lines.len()]).collect::<Vec<_>>());
    let mut tiles = Vec::new();
    for ([(file_a, a), (file_b, b)], tokens) in matches {
        // Two matches often share a few tokens at their ends, so the free stretch is taken.
        let is_free =
            |&offset: &usize| !used[0][file_a][a + offset] && !used[1][file_b][b + offset];
        let Some(skip) = (0..tokens).find(is_free) else { continue };
        let (a, b, tokens) = (a + skip, b + skip, (skip..tokens).take_while(is_free).count());
        if tokens >= MIN_TOKENS {
            used[0][file_a][a..a + tokens].fill(true);
            used[1][file_b][b..b + tokens].fill(true);
            tiles.push(([(file_a, a), (file_b, b)], tokens));
        }
    }
    tiles.sort_unstable();
    tiles
}

fn matches(
    [ours, theirs]: &[Vec<TokenizedFile>; 2],
    starter: &StarterCode,
) -> Vec<([Position; 2], usize)> {
    let mut starts: HashMap<u64, Vec<Position>> = HashMap::new();
    for (file, tokenized) in theirs.iter().enumerate() {
        for (at, &hash) in
            tokenized.hashes.iter().enumerate().filter(|(_, p)| !starter.contains(**p))
        {
            let positions = starts.entry(hash).or_default();
            if positions.len() < MAX_STARTS {
                positions.push((file, at));
            }
        }
    }
    let mut matches = Vec::new();
    for (file, tokenized) in ours.iter().enumerate() {
        let mut at = 0;
        while let Some(hash) = tokenized.hashes.get(at) {
            let length = |&(other, start): &Position| {
                let both = tokenized.hashes[at..].iter().zip(&theirs[other].hashes[start..]);
                both.take_while(|(a, b)| a == b && !starter.contains(**a)).count()
            };
            let positions = starts.get(hash).into_iter().flatten();
            let longest = positions.map(|index| (length(index), Reverse(*index))).max();
            if let Some((hashes, Reverse(index))) = longest {
                matches.push(([(file, at), index], hashes + KGRAM_TOKENS - 1));
            }
            at += longest.map_or(1, |(hashes, _)| hashes);
        }
    }
    matches
}
