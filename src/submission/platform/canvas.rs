//! Canvas: `doejo_LATE_4021_99187_main.c`, all in one folder.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::feedback::{
    FeedbackFile, FeedbackUpload, FileChoice, FileForm, NOT_IN_DOWNLOAD, Recipient,
};
use super::interface::{
    DownloadListing, DownloadResult, GradebookLayout, Platform, is_number, parse_maximum,
    typed_text_note,
};
use crate::model::{Note, Person, Points};
use crate::submission::item::DownloadItem;
use crate::submission::names;
use crate::submission::reference::SubmissionRef;
use crate::submission::table::{Row, Table};

pub const CANVAS: Platform = Platform {
    id: "canvas",
    description: "a Canvas download",
    read_download,
    read_gradebook: Some(read_gradebook),
    feedback: FeedbackUpload {
        file: Some(feedback_file),
        advice: "In Canvas, open the assignment and choose \"Re-Upload Submissions\". Students get \
                 the report under the name of a file that they sent, and every upload adds a comment.",
        comment_column_help: None,
    },
};

/// Canvas reads only the ids in the name, and shows the file under the name of the upload that they
/// identify. So its form must suit that name.
fn feedback_file(to: &Recipient) -> FileChoice {
    let (ids, name) =
        to.download_entry.and_then(|entry| entry.split_once('/')).ok_or(NOT_IN_DOWNLOAD)?;
    let form = FileForm::for_name(name);
    let extension = match form {
        FileForm::Zip => "zip",
        FileForm::Notebook => "ipynb",
        FileForm::Text | FileForm::Html => "txt",
    };
    Ok(FeedbackFile { path: format!("{ids}feedback.{extension}"), form })
}

/// The upload whose name suits a report best, with a `/` between its ids and its own name.
fn feedback_target(uploads: &[Upload]) -> Option<String> {
    let files = uploads.iter().filter_map(|upload| Some((&upload.item.name, upload.file?.1)));
    let (whole, name) = files.max_by_key(|(_, name)| {
        let is_zip = name.to_lowercase().ends_with(".zip");
        (is_zip, names::is_code(name), FileForm::for_name(name))
    })?;
    Some(format!("{}/{name}", whole.strip_suffix(name)?))
}

/// `Lab 2 (5150)`. The titles are English in every language.
fn read_gradebook(table: &mut Table) -> Option<GradebookLayout> {
    let id_column = table.column(&["id"])?;
    let layout = GradebookLayout::with_score_columns(table, |index| {
        let (title, id) = table.header.get(index).strip_suffix(')')?.rsplit_once('(')?;
        id.parse::<u64>().is_ok().then(|| (title, points_possible(table, index)))
    })?;
    if let Some(name) = table.column(&["student"]) {
        table.label(name, "full name");
    }
    let upload_advice = Some("In Canvas, open the course's Grades and choose \"Import\".");
    Some(GradebookLayout { download_id_column: Some(id_column), upload_advice, ..layout })
}

fn is_points_possible(row: &Row) -> bool {
    row.values().take(8).any(|value| value.eq_ignore_ascii_case("points possible"))
}

/// A column's maximum. Its row comes first, or after the posting policies.
pub fn points_possible(table: &Table, index: usize) -> Option<Points> {
    let row = table.rows.iter().take(3).find(|row| is_points_possible(row))?;
    parse_maximum(row.get(index))
}

/// The rows of maximums and of posting policies, which names nobody, and the test student.
pub fn is_metadata_row(row: &Row) -> bool {
    is_points_possible(row)
        || row.get(0) == "Student, Test"
        || (row.values().count() > 4 && row.values().take(4).all(str::is_empty))
        || (row.get(0).is_empty() && row.values().any(|value| value.ends_with(" Posting")))
}

struct Upload<'a> {
    item: &'a DownloadItem,
    /// Empty under anonymous grading.
    student_name: &'a str,
    user: &'a str,
    is_late: bool,
    /// The file's id, which grows with time, and its name. `None` for typed text or a link.
    file: Option<(u128, &'a str)>,
}

fn read_download(items: &[DownloadItem]) -> DownloadResult {
    let mut listing = DownloadListing::default();
    let mut students: BTreeMap<&str, Vec<Upload>> = BTreeMap::new();
    let all: Vec<Vec<Upload>> = items.iter().map(readings).collect();
    let typical = typical_magnitudes(&all);
    for (item, readings) in items.iter().zip(all) {
        match choose_reading(readings, typical) {
            Some(upload) => students.entry(upload.user).or_default().push(upload),
            None => listing.unrecognised.push(item.name.clone()),
        }
    }
    // Names such as `ann_2026_03_lab.py` fit the pattern by chance, and would all be one student.
    let is_false_match = students.values().any(|uploads| {
        let ids: BTreeSet<_> = uploads.iter().map(|u| u.file.map(|(id, _)| id)).collect();
        uploads.windows(2).any(|pair| pair[0].student_name != pair[1].student_name)
            || (students.len() == 1 && uploads.len() > 1 && ids.len() == 1)
    });
    if !is_false_match {
        listing.submissions = students.into_values().filter_map(to_submission).collect();
    }
    Ok(listing.if_majority_of(items))
}

/// The ways to read a name. There are two for `team_1_4021_99187_a.py`, since a group's name keeps
/// a number at its end, and a file's name may begin with one.
fn readings(item: &DownloadItem) -> Vec<Upload<'_>> {
    let name = item.name.as_str();
    let unmarked = name.strip_prefix("LATE_").or(name.strip_prefix("late_"));
    let anonymous = unmarked.unwrap_or(name).strip_prefix("anon_").and_then(|rest| {
        let (user, rest) = rest.split_once('_')?;
        let is_late = unmarked.is_some();
        Some(Upload { item, student_name: "", user, is_late, file: file_part(rest)? })
    });
    if let Some(upload) = anonymous {
        return vec![upload];
    }
    let numbers = name.match_indices('_').filter_map(|(at, _)| {
        let (user, rest) = name[at + 1..].split_once('_')?;
        is_number(user).then_some((&name[..at], user, rest))
    });
    let mut readings = Vec::new();
    let mut shortest: Option<(&str, &str)> = None;
    for (before, user, rest) in numbers.take(2) {
        let on_time = before.strip_suffix("_LATE").or(before.strip_suffix("_late"));
        let student_name = on_time.unwrap_or(before);
        // Canvas leaves a number between underscores only at the end of a name.
        if shortest.is_none_or(|(start, number)| student_name == format!("{start}_{number}")) {
            let is_late = on_time.is_some();
            readings.extend(file_part(rest).map(|file| Upload {
                item,
                student_name,
                user,
                is_late,
                file,
            }));
        }
        shortest = Some((before, user));
    }
    readings
}

impl Upload<'_> {
    /// The logarithms of the user's id and of the file's.
    fn magnitudes(&self) -> [Option<f64>; 2] {
        [self.user.parse().ok(), self.file.map(|(id, _)| id as f64)].map(|id| id.map(f64::ln_1p))
    }
}

/// The median magnitudes of the ids in the names that read only one way.
fn typical_magnitudes(all: &[Vec<Upload>]) -> [Option<f64>; 2] {
    let certain = || all.iter().filter(|readings| readings.len() == 1).flatten();
    [0, 1].map(|id| {
        let sorted =
            certain().filter_map(|upload| upload.magnitudes()[id]).sorted_by(f64::total_cmp);
        sorted.as_slice().get(sorted.len() / 2).copied()
    })
}

/// The reading whose ids are most like the rest of the class's.
fn choose_reading(mut readings: Vec<Upload<'_>>, typical: [Option<f64>; 2]) -> Option<Upload<'_>> {
    /// With nothing to compare to, a number this short before a longer one counts groups.
    const MAX_GROUP_DIGITS: usize = 3;
    let distance = |upload: &Upload| {
        let pairs = upload.magnitudes().into_iter().zip(typical);
        pairs.filter_map(|(own, usual)| Some((own? - usual?).abs())).reduce(f64::max)
    };
    let is_second = match readings.as_slice() {
        [first, second] => match distance(first).zip(distance(second)) {
            Some((first, second)) => second < first,
            None => first.user.len() <= MAX_GROUP_DIGITS && first.user.len() < second.user.len(),
        },
        _ => false,
    };
    readings.truncate(1 + usize::from(is_second));
    readings.pop()
}

/// `Some(None)` for typed text or a link.
fn file_part(rest: &str) -> Option<Option<(u128, &str)>> {
    if matches!(rest, "text.html" | "link.html") {
        return Some(None);
    }
    let (id, name) = rest.split_once('_').filter(|(id, name)| is_number(id) && !name.is_empty())?;
    Some(Some((id.parse().ok()?, name)))
}

fn to_submission(mut uploads: Vec<Upload>) -> Option<SubmissionRef> {
    uploads.sort_by_key(|upload| upload.file);
    let newest = uploads.last()?;
    let mut submission = SubmissionRef::new(Person::new(newest.user).named(newest.student_name));
    submission.download_entry = feedback_target(&uploads);
    submission.marked_late = uploads.iter().any(|upload| upload.is_late);
    if uploads.iter().any(|upload| upload.file.is_none()) {
        submission.notes.push(typed_text_note());
    }
    let mut versions: BTreeMap<String, Vec<(&str, &DownloadItem)>> = BTreeMap::new();
    for upload in &uploads {
        if let Some((_, name)) = upload.file {
            versions.entry(without_suffix(name)).or_default().push((name, upload.item));
        }
    }
    for (bare, versions) in versions {
        // `part-1.py` and `part-2.py`, or `cave.txt` and `cave-1.txt`, may well be different files.
        let is_one_file = bare.ends_with(".java")
            || names::archive_stem(&bare).is_some()
            || (names::is_code(&bare) && versions.iter().any(|(name, _)| *name == bare));
        match versions.as_slice() {
            [older @ .., (name, item)] if is_one_file => {
                submission.entries.extend(item.contents(&bare));
                if !older.is_empty() {
                    let message = format!("{bare} was uploaded again; the newest, {name}, counts.");
                    submission.notes.push(Note::new("uploaded-again", message));
                }
            }
            [(name, item)] => {
                submission.entries.extend(item.contents(name));
                submission.suffixed.push((name.to_string(), bare));
            }
            all => {
                submission.entries.extend(all.iter().flat_map(|(name, item)| item.contents(name)))
            }
        }
    }
    Some(submission)
}

/// The name without the `-1` or `-UUID` that Canvas adds to one it has seen before.
fn without_suffix(name: &str) -> String {
    const UUID_LENGTH: usize = 36;
    let cut = names::archive_stem(name).map(str::len).or(name.rfind('.'));
    let (stem, extension) = name.split_at(cut.unwrap_or(name.len()));
    let is_uuid = |tail: &str| {
        tail.matches('-').count() == 5 && tail.bytes().all(|b| b == b'-' || b.is_ascii_hexdigit())
    };
    let by_uuid = (stem.len().checked_sub(UUID_LENGTH + 1))
        .and_then(|at| stem.split_at_checked(at))
        .filter(|(_, tail)| tail.starts_with('-') && is_uuid(tail));
    let by_number = stem.rsplit_once('-').filter(|(_, tail)| tail.len() <= 2 && is_number(tail));
    match by_uuid.or(by_number) {
        Some((bare, _)) if !bare.is_empty() => format!("{bare}{extension}"),
        _ => name.to_owned(),
    }
}
