//! Blackboard: `Lab 2_jdoe_attempt_2026-03-02-08-15-00_main.c`, and a receipt for each attempt.

use std::collections::BTreeMap;

use super::{Item, Parcel, Sorting, latest};
use crate::model::Person;
use crate::submission::{Moment, limits};
use crate::text;

const STAMP_LENGTH: usize = "2026-03-02-08-15-00".len();

#[derive(Default)]
struct Attempt<'a> {
    receipt: Receipt,
    files: Vec<(&'a str, &'a Item)>,
}

#[derive(Default)]
struct Receipt {
    /// The name and the username.
    student: Option<(String, String)>,
    /// The names that the student gave, by the names in the download.
    originals: BTreeMap<String, String>,
}

pub fn sort(items: &[Item]) -> Sorting {
    let mut sorting = Sorting::default();
    // By title and username, which only a receipt can tell apart, and then by time.
    let mut students: BTreeMap<&str, BTreeMap<&str, Attempt>> = BTreeMap::new();
    for item in items {
        let Some((who, stamp, rest)) = split(&item.name) else {
            sorting.strays.push(item.name.clone());
            continue;
        };
        let attempt = students.entry(who).or_default().entry(stamp).or_default();
        match rest.strip_prefix('_') {
            Some(name) => attempt.files.push((name, item)),
            None => attempt.receipt = receipt(item),
        }
    }
    let title = title(&students);
    for (who, attempts) in &students {
        let name = attempts.values().find_map(|attempt| attempt.receipt.student.as_ref());
        let owner = Person::new(&who[title..]).named(name.map_or("", |(name, _)| name));
        let attempts = attempts.iter().map(|(stamp, attempt)| parcel(&owner, stamp, attempt));
        sorting.parcels.extend(latest(attempts.collect()));
    }
    sorting
}

/// The title with the username, the time, and the rest. The word for "attempt" may be any.
fn split(name: &str) -> Option<(&str, &str, &str)> {
    name.match_indices('_').find_map(|(at, _)| {
        let (stamp, rest) = name[at + 1..].split_at_checked(STAMP_LENGTH)?;
        let shape = stamp.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
        let (who, word) = name[..at].rsplit_once('_')?;
        let fits = shape.eq(*b"0000-00-00-00-00-00")
            && (rest == ".txt" || rest.starts_with('_'))
            && who.contains('_')
            && word.chars().all(char::is_alphabetic);
        fits.then_some((who, stamp, rest))
    })
}

/// The length of the title, with its `_`, that every name starts with.
fn title(students: &BTreeMap<&str, BTreeMap<&str, Attempt>>) -> usize {
    let is_shared = |title: &&str| students.keys().all(|who| who.starts_with(title));
    let by_receipt = students.iter().find_map(|(who, attempts)| {
        let (_, username) = attempts.values().find_map(|a| a.receipt.student.as_ref())?;
        who.strip_suffix(username).filter(|title| title.ends_with('_'))
    });
    let first = students.keys().next().copied().unwrap_or_default();
    let guesses = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    by_receipt.into_iter().chain(guesses).find(is_shared).map_or(0, str::len)
}

fn receipt(item: &Item) -> Receipt {
    let file = item.file().filter(|file| file.size <= limits::FILE_BYTES);
    let written = text::decode(&file.and_then(|file| file.read().ok()).unwrap_or_default());
    // Only the first line is sure to be the platform's: the student's own words come later.
    let student = written.lines().next().and_then(|line| {
        let (name, username) =
            line.split_once(':')?.1.trim().strip_suffix(')')?.rsplit_once('(')?;
        Some((name.trim().to_owned(), username.to_owned()))
    });
    let lines: Vec<&str> = written.lines().map(str::trim).collect();
    let originals = lines.windows(2).filter_map(|pair| {
        let original = pair[0].strip_prefix("Original filename:")?.trim();
        Some((pair[1].strip_prefix("Filename:")?.trim().to_owned(), original.to_owned()))
    });
    Receipt { student, originals: originals.collect() }
}

fn parcel(owner: &Person, stamp: &str, attempt: &Attempt) -> Parcel {
    let (date, time) = stamp.split_at("2026-03-02".len());
    let time = time.trim_start_matches('-').replace('-', ":");
    let mut parcel = Parcel::of(owner.clone());
    parcel.submitted = Moment::parse(&format!("{date} {time}"), None).ok();
    for (name, item) in &attempt.files {
        let original = attempt.receipt.originals.get(&item.name);
        parcel.entries.extend(item.contents(original.map_or(name, String::as_str)));
    }
    parcel
}
