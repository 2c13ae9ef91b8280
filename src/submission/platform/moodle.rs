//! Moodle: `Jo Doe_7731_assignsubmission_file/main.c`, or the same with `_` for the `/`.

use std::collections::BTreeMap;

use super::interface::{
    DownloadListing, DownloadResult, GradebookLayout, Platform, RowStatus, ScoreColumn, is_number,
    typed_text_note,
};
use crate::model::{Note, Person};
use crate::submission::datetime::ParsedTime;
use crate::submission::item::DownloadItem;
use crate::submission::reference::SubmissionRef;
use crate::submission::table::{Row, Table, normalize, parse_number};
use crate::text;

pub const MOODLE: Platform = Platform {
    id: "moodle",
    description: "a Moodle download",
    read_download,
    read_gradebook: Some(read_gradebook),
};

/// What the worksheet puts before an id, in the teacher's language.
const PARTICIPANT: &str = "participant participante partecipante teilnehmer teilnehmerin deelnemer \
                           deltagare uczestnik участник 参加者";

/// The number in `Participant 7731`.
pub fn participant_number(written: &str) -> Option<&str> {
    let word = written.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = Some(&written[word.len()..]).filter(|number| !number.is_empty())?;
    let prefix = Some(normalize(word)).filter(|_| !word.starts_with(char::is_lowercase))?;
    PARTICIPANT.split(' ').any(|known| known == prefix).then_some(number)
}

fn read_gradebook(table: &Table) -> Option<GradebookLayout> {
    let id_column = |row: &Row| row.values().position(|value| participant_number(value).is_some());
    let download_id_column = Some(table.rows.iter().find_map(id_column)?);
    let status = table.column(&["status"]);
    Some(GradebookLayout {
        score_columns: grade_column(table).into_iter().collect(),
        download_id_column,
        has_group_names: true,
        has_times: true,
        statuses: table.rows.iter().map(|row| read_status(row.get(status))).collect(),
    })
}

/// The worksheet has one grade. In any language, the maximum follows it in every row.
fn grade_column(table: &Table) -> Option<ScoreColumn> {
    let first = table.rows.first()?;
    let is_maximum = |&index: &usize| {
        let value = first.get(index);
        value.contains(['.', ','])
            && parse_number(value).is_ok()
            && table.rows.iter().all(|row| row.get(index) == value)
    };
    let maximum = table.column(&["maximum grade"]);
    let maximum = maximum.or_else(|| (1..first.values().count()).rfind(is_maximum));
    let grade = table.column(&["grade"]).or(maximum.and_then(|index| index.checked_sub(1)))?;
    Some(ScoreColumn::new(grade, table.header.get(grade), parse_number(first.get(maximum)).ok()))
}

/// `Submitted for grading - Extension granted until: Friday, 6 March 2026, 11:59 PM`.
fn read_status(status: &str) -> RowStatus {
    // In any language, only an extension has a date, and it comes last.
    let extension =
        status.rsplit_once(" - ").and_then(|(_, end)| ParsedTime::parse(end, None).ok());
    let needs_review =
        status.starts_with("Draft") || (status.contains("Extension") && extension.is_none());
    let note = format!("Moodle's status is \"{}\".", text::excerpt(status, 200));
    RowStatus { extension, note: needs_review.then(|| Note::for_review(note)) }
}

fn read_download(items: &[DownloadItem]) -> DownloadResult {
    let mut listing = DownloadListing::default();
    let mut students: BTreeMap<String, SubmissionRef> = BTreeMap::new();
    for item in items {
        let Some((student, plugin)) = item.name.split_once("_assignsubmission_") else {
            listing.unrecognised.push(item.name.clone());
            continue;
        };
        let owner = match student.rsplit_once('_').filter(|(_, id)| is_number(id)) {
            // Under anonymous marking, everyone has this name.
            Some(("Participant", id)) => Person::new(id),
            Some((name, id)) => Person::new(id).named(name),
            // The team of those who are in no group has no id.
            None => Person::new(student),
        };
        let submission =
            students.entry(owner.id.clone()).or_insert_with(|| SubmissionRef::new(owner));
        match plugin.split_once('_').unwrap_or((plugin, "")) {
            ("file", name) => submission.entries.extend(item.contents(name)),
            _ => submission.notes = vec![typed_text_note()],
        }
    }
    listing.submissions = students.into_values().collect();
    Ok(listing.if_majority_of(items))
}
