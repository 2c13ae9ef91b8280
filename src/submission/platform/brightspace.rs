//! Brightspace: `5512-88104 - Jo Doe - Mar 2, 2026 815 AM/main.c`, or the same with ` - ` for `/`.

use std::collections::{BTreeMap, BTreeSet};

use super::{Item, Parcel, Sorting, is_number, latest};
use crate::model::{Note, Person};
use crate::submission::Moment;

const SEPARATOR: &str = " - ";

struct Upload<'a> {
    item: &'a Item,
    numbers: (&'a str, &'a str),
    /// The name, and on some sites a student number.
    who: Vec<&'a str>,
    time: &'a str,
    file_name: String,
}

pub fn sort(items: &[Item]) -> Sorting {
    let mut sorting = Sorting::default();
    let mut uploads = Vec::new();
    for item in items {
        match upload(item) {
            Some(upload) => uploads.push(upload),
            None => sorting.strays.push(item.name.clone()),
        }
    }
    // One number is the assignment's, so the student's is the one that varies.
    let firsts: BTreeSet<_> = uploads.iter().map(|upload| upload.numbers.0).collect();
    let names: BTreeSet<_> = uploads.iter().map(|upload| &upload.who).collect();
    let is_second = firsts.len() == 1 && names.len() > 1;
    let mut students: BTreeMap<&str, BTreeMap<&str, Parcel>> = BTreeMap::new();
    for upload in &uploads {
        let id = if is_second { upload.numbers.1 } else { upload.numbers.0 };
        let attempts = students.entry(id).or_default();
        let attempt = attempts.entry(upload.time).or_insert_with(|| parcel(id, upload));
        attempt.entries.extend(upload.item.contents(&upload.file_name));
    }
    for attempts in students.into_values() {
        let mut attempts: Vec<Parcel> = attempts.into_values().collect();
        attempts.sort_by_key(|attempt| attempt.submitted.as_ref().map(|moment| moment.clock));
        let is_unsure = attempts.len() > 1 && attempts.iter().any(|a| a.submitted.is_none());
        sorting.parcels.extend(latest(attempts).map(|mut parcel| {
            let doubt = "The attempts' dates could not be read; remove all but the latest.";
            parcel.notes.extend(is_unsure.then(|| Note::for_review(doubt)));
            parcel
        }));
    }
    sorting
}

fn upload(item: &Item) -> Option<Upload<'_>> {
    let fields: Vec<&str> = item.name.split(SEPARATOR).collect();
    let numbers = fields.first()?.split_once('-').filter(|(a, b)| is_number(a) && is_number(b))?;
    let time = (2..fields.len()).find(|&index| looks_like_a_time(fields[index]))?;
    let (who, file_name) = (fields[1..time].to_vec(), fields[time + 1..].join(SEPARATOR));
    Some(Upload { item, numbers, who, time: fields[time], file_name })
}

/// A year and two more numbers, in whatever language.
fn looks_like_a_time(field: &str) -> bool {
    let numbers = || field.split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty());
    numbers().count() >= 3 && numbers().any(|n| n.len() == 4 && n.starts_with("20"))
}

fn parcel(id: &str, upload: &Upload) -> Parcel {
    let is_id = |field: &&str| !field.contains(' ') && field.contains(|c: char| c.is_ascii_digit());
    let (ids, name): (Vec<&str>, Vec<&str>) = upload.who.iter().copied().partition(is_id);
    let aliases = ids.into_iter().map(str::to_owned).collect();
    let owner = Person { aliases, ..Person::new(id).named(&name.join(SEPARATOR)) };
    // An archive that was named after its folder has the suffix on the time.
    let time = super::names::archive_stem(upload.time).unwrap_or(upload.time);
    Parcel { submitted: Moment::parse(time, None).ok(), ..Parcel::of(owner) }
}
