//! Which lines of two submissions correspond.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::prints::{Passage, RUN};
use super::{Sources, Starter};
use crate::model::MarkedFile;

/// Shorter matches are mostly the idioms of the language.
const MIN_TOKENS: usize = 16;
/// A fingerprint that recurs is followed from only its first few places.
const MAX_STARTS: usize = 8;

/// A token: its file, and its place there.
type Place = (usize, usize);

/// Both submissions, with the passages that they share numbered in the order of the first.
pub fn side_by_side(a: &Sources, b: &Sources, starter: &Starter) -> [Vec<MarkedFile>; 2] {
    let read = |sources: &Sources| -> Vec<Passage> {
        sources.iter().map(|(path, text)| Passage::of(path, text)).collect()
    };
    let passages = [read(a), read(b)];
    let mut sides = [a, b].map(|sources| {
        let unmarked = |text: &String| text.lines().map(|line| (line.to_owned(), None)).collect();
        let file =
            |(path, text): (&String, _)| MarkedFile { path: path.clone(), lines: unmarked(text) };
        sources.iter().map(file).collect::<Vec<_>>()
    });
    for (number, (places, tokens)) in (1..).zip(tile(&passages, starter)) {
        for (side, (file, start)) in places.into_iter().enumerate() {
            let lines = &passages[side][file].lines;
            let (first, last) = (lines[start] as usize, lines[start + tokens - 1] as usize);
            for (_, passage) in sides[side][file].lines.iter_mut().take(last).skip(first - 1) {
                passage.get_or_insert(number);
            }
        }
    }
    sides
}

/// Matches that do not overlap, the longest taken first. Each is two places and a number of tokens.
fn tile(passages: &[Vec<Passage>; 2], starter: &Starter) -> Vec<([Place; 2], usize)> {
    let mut matches = matches(passages, starter);
    matches.sort_by_key(|&(places, tokens)| (Reverse(tokens), places));
    let mut used = passages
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

fn matches([ours, theirs]: &[Vec<Passage>; 2], starter: &Starter) -> Vec<([Place; 2], usize)> {
    let mut starts: HashMap<u64, Vec<Place>> = HashMap::new();
    for (file, passage) in theirs.iter().enumerate() {
        for (at, &print) in passage.prints.iter().enumerate().filter(|(_, p)| !starter.has(**p)) {
            let places = starts.entry(print).or_default();
            if places.len() < MAX_STARTS {
                places.push((file, at));
            }
        }
    }
    let mut matches = Vec::new();
    for (file, passage) in ours.iter().enumerate() {
        let mut at = 0;
        while let Some(print) = passage.prints.get(at) {
            let length = |&(other, start): &Place| {
                let both = passage.prints[at..].iter().zip(&theirs[other].prints[start..]);
                both.take_while(|(a, b)| a == b && !starter.has(**a)).count()
            };
            let places = starts.get(print).into_iter().flatten();
            let longest = places.map(|place| (length(place), Reverse(*place))).max();
            if let Some((prints, Reverse(place))) = longest {
                matches.push(([(file, at), place], prints + RUN - 1));
            }
            at += longest.map_or(1, |(prints, _)| prints);
        }
    }
    matches
}
