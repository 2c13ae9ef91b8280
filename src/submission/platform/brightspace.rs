//! Brightspace: `5512-88104 - Jo Doe - Mar 2, 2026 815 AM/main.c`, or the same with ` - ` for `/`.

use std::collections::{BTreeMap, BTreeSet};

use super::feedback::{FeedbackUpload, NOT_IN_DOWNLOAD, page_in};
use super::interface::{
    AboveMaximum, DownloadListing, DownloadResult, GradebookLayout, Platform, is_number,
    latest_attempt, maximum_after_colon,
};
use crate::model::{Note, Person};
use crate::submission::datetime::{DayOrder, ParsedTime, looks_like_a_time};
use crate::submission::item::DownloadItem;
use crate::submission::names;
use crate::submission::reference::SubmissionRef;
use crate::submission::table::Table;

pub const BRIGHTSPACE: Platform = Platform {
    id: "brightspace",
    description: "a Brightspace download",
    read_download,
    read_gradebook: Some(read_gradebook),
    feedback: FeedbackUpload {
        file: Some(|to| to.download_entry.map(page_in).ok_or(NOT_IN_DOWNLOAD)),
        advice: "In Brightspace, open the assignment's submissions and choose \"Add Feedback Files\". \
                 They arrive as drafts, for you to publish.",
        comment_column_help: None,
    },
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

/// `Lab 2 Points Grade <Numeric MaxPoints:20>`. Ids begin with `#`, and the last column is `#` alone.
fn read_gradebook(table: &mut Table) -> Option<GradebookLayout> {
    let has_end_marks = table.rows.first().is_some_and(|row| row.values().last() == Some("#"));
    let is_translated = has_end_marks && table.column(&["end-of-line indicator"]).is_none();
    let layout = GradebookLayout::with_score_columns(table, |index| {
        let header = table.header.get(index);
        let annotated =
            header.rsplit_once('<').filter(|_| is_translated).map(|(title, _)| title.len());
        let end = header.to_ascii_lowercase().rfind(" points grade").or(annotated)?;
        Some((&header[..end], maximum_after_colon(&header[end..]).map(|(maximum, _)| maximum)))
    })?;
    let (mut ids, mut names) =
        (["org defined id", "username"].iter(), ["last name", "first name"].iter());
    for column in (0..layout.score_columns[0].index).filter(|_| is_translated) {
        let label = if table.cells(column).any(|value| value.starts_with('#')) {
            ids.next()
        } else if table.cells(column).any(|value| value.contains('@')) {
            Some(&"email")
        } else {
            names.next()
        };
        label.into_iter().for_each(|label| table.label(column, label));
    }
    let upload_advice =
        Some("In Brightspace, open Grades, and under \"Enter Grades\" choose \"Import\".");
    Some(GradebookLayout { upload_advice, above_maximum: AboveMaximum::Capped, ..layout })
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
    let order = DayOrder::infer(uploads.iter().map(|upload| upload.time));
    let mut students: BTreeMap<&str, BTreeMap<&str, SubmissionRef>> = BTreeMap::new();
    for upload in &uploads {
        let id = if is_second { upload.numbers.1 } else { upload.numbers.0 };
        let attempts = students.entry(id).or_default();
        let attempt =
            attempts.entry(upload.time).or_insert_with(|| to_submission(id, upload, order));
        attempt.entries.extend(upload.item.contents(&upload.file_name));
    }
    for attempts in students.into_values() {
        let mut attempts: Vec<SubmissionRef> = attempts.into_values().collect();
        attempts.sort_by_key(|attempt| attempt.datetime());
        let is_unsure = attempts.len() > 1 && attempts.iter().any(|a| a.datetime().is_none());
        listing.submissions.extend(latest_attempt(attempts).map(|mut submission| {
            let message = "The attempts' dates could not be read; remove all but the latest.";
            submission.notes.extend(is_unsure.then(|| Note::for_review("attempt-dates", message)));
            submission
        }));
    }
    Ok(listing.if_majority_of(items))
}

fn parse_name(item: &DownloadItem) -> Option<Upload<'_>> {
    let (numbers, rest) = item.name.split_once(SEPARATOR)?;
    let numbers = numbers.split_once('-').filter(|(a, b)| is_number(a) && is_number(b))?;
    // Some sites leave out the space before a dash.
    rest.match_indices("- ").find_map(|(at, dash)| {
        let after = &rest[at + dash.len()..];
        let (time, file_name) = after.split_once(dash).unwrap_or((after, ""));
        // An archive that was named after its folder has the suffix on the time.
        let time = names::archive_stem(time).unwrap_or(time).trim_end();
        let student_fields = rest[..at].trim_end().split(SEPARATOR).collect();
        let file_name = file_name.to_owned();
        looks_like_a_time(time).then_some(Upload { item, numbers, student_fields, time, file_name })
    })
}

fn to_submission(id: &str, upload: &Upload, order: Option<DayOrder>) -> SubmissionRef {
    let is_id = |field: &&str| !field.contains(' ') && field.contains(|c: char| c.is_ascii_digit());
    let (ids, name): (Vec<&str>, Vec<&str>) =
        upload.student_fields.iter().copied().partition(is_id);
    let aliases = ids.into_iter().map(str::to_owned).collect();
    let owner = Person { aliases, ..Person::new(id).named(&name.join(SEPARATOR)) };
    let name = upload.item.name.as_str();
    // The name of the attempt's folder, which a flat download has before each file's name.
    let folder = name.find(upload.time).map_or(name, |at| &name[..at + upload.time.len()]);
    SubmissionRef {
        download_entry: Some(folder.to_owned()),
        submitted: Some(ParsedTime::parse(upload.time, order)),
        ..SubmissionRef::new(owner)
    }
}
