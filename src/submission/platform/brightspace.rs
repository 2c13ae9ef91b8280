//! Brightspace: `5512-88104 - Jo Doe - Mar 2, 2026 815 AM/main.c`, or the same with ` - ` for `/`.

use std::collections::{BTreeMap, BTreeSet};

use super::interface::{
    DownloadListing, DownloadResult, GradebookLayout, Platform, is_number, latest_attempt,
    maximum_after,
};
use crate::model::{Note, Person};
use crate::submission::datetime::ParsedTime;
use crate::submission::item::DownloadItem;
use crate::submission::names;
use crate::submission::reference::SubmissionRef;
use crate::submission::table::Table;

pub const BRIGHTSPACE: Platform = Platform {
    id: "brightspace",
    description: "a Brightspace download",
    read_download,
    read_gradebook: Some(read_gradebook),
};

const SEPARATOR: &str = " - ";

struct Upload<'a> {
    item: &'a DownloadItem,
    numbers: (&'a str, &'a str),
    /// The name, and on some sites a student number.
    student_fields: Vec<&'a str>,
    time: &'a str,
    file_name: String,
}

/// `Lab 2 Points Grade <Numeric MaxPoints:20>`.
fn read_gradebook(table: &Table) -> Option<GradebookLayout> {
    GradebookLayout::with_score_columns(table, |index| {
        let header = table.header.get(index);
        let lower = header.to_ascii_lowercase();
        let end = lower.rfind(" points grade")?;
        Some((&header[..end], maximum_after(&lower[end..], "points:")))
    })
}

fn read_download(items: &[DownloadItem]) -> DownloadResult {
    let mut listing = DownloadListing::default();
    let mut uploads = Vec::new();
    for item in items {
        match parse_name(item) {
            Some(upload) => uploads.push(upload),
            None => listing.unrecognised.push(item.name.clone()),
        }
    }
    // One number is the assignment's, so the student's is the one that varies.
    let firsts: BTreeSet<_> = uploads.iter().map(|upload| upload.numbers.0).collect();
    let names: BTreeSet<_> = uploads.iter().map(|upload| &upload.student_fields).collect();
    let is_second = firsts.len() == 1 && names.len() > 1;
    let mut students: BTreeMap<&str, BTreeMap<&str, SubmissionRef>> = BTreeMap::new();
    for upload in &uploads {
        let id = if is_second { upload.numbers.1 } else { upload.numbers.0 };
        let attempts = students.entry(id).or_default();
        let attempt = attempts.entry(upload.time).or_insert_with(|| to_submission(id, upload));
        attempt.entries.extend(upload.item.contents(&upload.file_name));
    }
    for attempts in students.into_values() {
        let mut attempts: Vec<SubmissionRef> = attempts.into_values().collect();
        attempts.sort_by_key(|attempt| attempt.submitted.as_ref().map(|time| time.datetime));
        let is_unsure = attempts.len() > 1 && attempts.iter().any(|a| a.submitted.is_none());
        listing.submissions.extend(latest_attempt(attempts).map(|mut submission| {
            let message = "The attempts' dates could not be read; remove all but the latest.";
            submission.notes.extend(is_unsure.then(|| Note::for_review(message)));
            submission
        }));
    }
    Ok(listing.if_majority_of(items))
}

fn parse_name(item: &DownloadItem) -> Option<Upload<'_>> {
    let fields: Vec<&str> = item.name.split(SEPARATOR).collect();
    let numbers = fields.first()?.split_once('-').filter(|(a, b)| is_number(a) && is_number(b))?;
    let time = (2..fields.len()).find(|&index| looks_like_a_time(fields[index]))?;
    let (student_fields, file_name) =
        (fields[1..time].to_vec(), fields[time + 1..].join(SEPARATOR));
    Some(Upload { item, numbers, student_fields, time: fields[time], file_name })
}

/// A year and two more numbers, in whatever language.
fn looks_like_a_time(field: &str) -> bool {
    let numbers = || field.split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty());
    numbers().count() >= 3 && numbers().any(|n| n.len() == 4 && n.starts_with("20"))
}

fn to_submission(id: &str, upload: &Upload) -> SubmissionRef {
    let is_id = |field: &&str| !field.contains(' ') && field.contains(|c: char| c.is_ascii_digit());
    let (ids, name): (Vec<&str>, Vec<&str>) =
        upload.student_fields.iter().copied().partition(is_id);
    let aliases = ids.into_iter().map(str::to_owned).collect();
    let owner = Person { aliases, ..Person::new(id).named(&name.join(SEPARATOR)) };
    // An archive that was named after its folder has the suffix on the time.
    let time = names::archive_stem(upload.time).unwrap_or(upload.time);
    SubmissionRef { submitted: ParsedTime::parse(time, None).ok(), ..SubmissionRef::new(owner) }
}
