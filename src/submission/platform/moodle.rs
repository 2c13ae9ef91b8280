//! Moodle: `Jo Doe_7731_assignsubmission_file/main.c`, or the same with `_` for the `/`.
//!
//! The offline grading worksheet is translated throughout, so its columns are found by their order,
//! which is that of Moodle's `gradingtable.php`. Those in brackets depend on settings:
//!
//! identifier, [name, other identity fields], status, [opens, due, cut-off], [group], [marker],
//! grade, maximum, [workflow state], can be changed, submitted, [online text], graded, [feedback]

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::feedback::{CommentColumns, FeedbackUpload, FileChoice, Recipient, page_in};
use super::interface::{
    AboveMaximum, DeadlineColumns, DownloadListing, DownloadResult, GradebookLayout, Platform,
    RowStatus, ScoreColumn, is_number, parse_maximum, typed_text_note,
};
use crate::model::{Note, Person, Points};
use crate::submission::datetime::{ParsedTime, looks_like_a_time};
use crate::submission::item::DownloadItem;
use crate::submission::reference::SubmissionRef;
use crate::submission::table::{Table, normalize};
use crate::text;

pub const MOODLE: Platform = Platform {
    id: "moodle",
    description: "a Moodle download",
    read_download,
    read_gradebook: Some(read_gradebook),
    feedback: FeedbackUpload {
        file: Some(feedback_file),
        advice: "In Moodle, upload any worksheet first. Then, among the assignment's grading actions, \
                 choose \"Upload multiple feedback files in a zip\", which needs the feedback type \
                 \"Feedback files\".",
        comment_column_help: Some(
            "turn on the feedback types \"Feedback comments\" and \"Offline grading worksheet\", and \
             give that worksheet as --gradebook",
        ),
    },
};

/// Ends a `download_entry` unless the download shows that its Moodle is 4.1 or later. Earlier ones
/// skip a folder without this `_`, and later ones take both forms.
const OLDER_FOLDER: &str = "_assignsubmission_file_";

/// Moodle goes by the number alone, which it looks for after the first `_`. Where the download has a
/// group's number, it takes every number for a group's.
fn feedback_file(to: &Recipient) -> FileChoice {
    let newer_entry = to.download_entry.filter(|entry| !entry.ends_with(OLDER_FOLDER));
    let ending =
        if newer_entry.is_some() { OLDER_FOLDER.trim_end_matches('_') } else { OLDER_FOLDER };
    let entry = to.download_entry.map(|entry| entry.trim_end_matches(OLDER_FOLDER));
    let is_group = |(name, _): &(&str, &str)| to.group.map(normalize) == Some(normalize(name));
    let of_group = entry.and_then(|entry| entry.rsplit_once('_')).filter(is_group);
    let own = to.id.map(|id| (to.name.unwrap_or("Participant"), id));
    let (name, id) = of_group.or(own).filter(|(_, id)| is_number(id)).ok_or((
        "no-number",
        "their own number in Moodle is not known; give a worksheet that lists them as --gradebook",
    ))?;
    // Moodle skips what begins with one of these.
    let name = name.trim_start_matches(['.', '~']).replace('_', " ");
    Ok(page_in(&format!("{name}_{id}{ending}")))
}

/// The last column, if it follows the time of grading.
fn comment_column(table: &Table) -> Option<usize> {
    let last = table.width().checked_sub(1).filter(|last| *last > 0)?;
    let by_place =
        is_date_column(table, last - 1, "-") && !table.cells(last).all(|v| v == "-" || is_date(v));
    table.column(&["feedback comments"]).or(by_place.then_some(last))
}

/// What the worksheet puts before an id, in some languages.
const PARTICIPANT: &str = "participant participante partecipante teilnehmer teilnehmerin deelnemer \
                           deltagare uczestnik участник 参加者";
const DRAFT: [&str; 9] = [
    "Draft",
    "Entwurf",
    "Brouillon",
    "Borrador",
    "Bozza",
    "Concept",
    "Rascunho",
    "Utkast",
    "Черновик",
];
const STATUS_TITLES: [&str; 7] = ["status", "statut", "estado", "stato", "tila", "stav", "статус"];
const GROUP_TITLES: [&str; 10] = [
    "gruppe",
    "groupe",
    "grupo",
    "gruppo",
    "groep",
    "grupp",
    "grupa",
    "ryhmä",
    "группа",
    "グループ",
];
const SUBMITTED: &str = "last modified (submission)";
const UPLOAD_ADVICE: &str = "In Moodle, among the assignment's grading actions, choose \
    \"Upload grading worksheet\". Moodle skips a row whose grade changed more recently than this \
    worksheet, so after an earlier upload, download the worksheet again and use that. An \
    old worksheet also erases the comments that were typed into Moodle since.";

/// The word and the number in `Participant 7731`.
fn split_identifier(written: &str) -> Option<(&str, &str)> {
    let word = written.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &written[word.len()..];
    (!number.is_empty() && word.contains(char::is_alphabetic)).then_some((word, number))
}

fn is_participant(word: &str) -> bool {
    let word = Some(word).filter(|word| !word.starts_with(char::is_lowercase)).map(normalize);
    word.is_some_and(|word| PARTICIPANT.split(' ').any(|known| known == word))
}

/// The number in `Participant 7731`, for a table that is not a whole worksheet.
pub fn participant_number(written: &str) -> Option<&str> {
    split_identifier(written).filter(|(word, _)| is_participant(word)).map(|(_, number)| number)
}

fn read_gradebook(table: &mut Table) -> Option<GradebookLayout> {
    if table.header.values().any(is_date) {
        return None;
    }
    let known_id = table.rows.first()?.values().position(|v| participant_number(v).is_some());
    let id = known_id.unwrap_or(0);
    let prefix = split_identifier(table.rows.first()?.get(id))?.0.to_owned();
    let by_place =
        (id + 3..table.width()).rev().find_map(|column| columns_after_grade(table, column));
    // With an unknown word, the rest must be unmistakable, since `s1001` is an ordinary id.
    let has_prefix = |value: &str| split_identifier(value).is_some_and(|(word, _)| word == prefix);
    let is_worksheet = || prefix.len() > 3 && by_place.is_some() && table.cells(id).all(has_prefix);
    if known_id.is_none() && !is_worksheet() {
        return None;
    }
    let is_decimal = |&column: &usize| {
        maximum_in(table, column).is_some() && table.rows[0].get(column).contains(['.', ','])
    };
    let maximum = table.column(&["maximum grade"]).or(by_place.map(|(maximum, _)| maximum));
    let maximum = maximum.or_else(|| (1..table.width()).rfind(is_decimal));
    let grade = table.column(&["grade"]).or(maximum.and_then(|column| column.checked_sub(1)));
    let before_grade = id + 1..grade.unwrap_or(table.width());
    let overrides = status_before_overrides(table, before_grade.clone());
    let status = table.column(&STATUS_TITLES).or(overrides).or_else(|| {
        before_grade.clone().find(|&column| table.cells(column).any(|value| value.contains(" - ")))
    });

    table.label(id, "identifier");
    table.map_column(id, |value| {
        split_identifier(value).filter(|_| has_prefix(value)).map_or(value, |v| v.1)
    });
    // Under anonymous marking the status comes next, and repeats.
    let is_varied = table.cells(id + 1).unique().count() * 2 > table.rows.len();
    if by_place.is_some() && is_varied && status != Some(id + 1) && before_grade.len() > 1 {
        table.label(id + 1, "full name");
    }
    let email = before_grade.clone().find(|&c| table.cells(c).any(|value| value.contains('@')));
    let submitted = by_place.and_then(|(_, submitted)| submitted);
    for (column, title) in
        [(email, "email"), (table.column(&GROUP_TITLES), "group"), (submitted, SUBMITTED)]
    {
        column.into_iter().for_each(|column| table.label(column, title));
    }

    let maximum = parse_maximum(table.rows[0].get(maximum));
    let due = table.column(&["due date"]).or(overrides.map(|status| status + 2));
    Some(GradebookLayout {
        score_columns: grade
            .iter()
            .map(|&c| ScoreColumn::new(c, table.header.get(c), maximum))
            .collect(),
        download_id_column: Some(id),
        has_group_names: true,
        deadlines: Some(DeadlineColumns { due, statuses: read_statuses(table, status) }),
        comments: comment_column(table).map(|text| CommentColumns { text, format: None }),
        upload_advice: Some(UPLOAD_ADVICE),
        above_maximum: AboveMaximum::Skipped,
    })
}

fn maximum_in(table: &Table, column: usize) -> Option<Points> {
    parse_maximum(table.cells(column).all_equal_value().ok()?).filter(|max| *max > Points::ZERO)
}

/// A date and nothing else. A spreadsheet may have shortened its year.
fn is_date(value: &str) -> bool {
    let numbers = value.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty());
    let is_unknown_form = (4..=6).contains(&numbers.count()) && value.contains(' ');
    !value.contains(" - ") && (is_unknown_form || ParsedTime::parse(value, None).is_ok())
}

/// One date will do, so that an unreadable cell is reported and does not hide its whole column.
fn is_date_column(table: &Table, column: usize, blank: &str) -> bool {
    table.cells(column).any(is_date) || table.cells(column).all(|value| value == blank)
}

/// If the maximum is at `maximum`: that column, and the column of the times of submission.
fn columns_after_grade(table: &Table, maximum: usize) -> Option<(usize, Option<usize>)> {
    maximum_in(table, maximum)?;
    let mut times =
        (maximum + 1..table.width()).filter(|&column| is_date_column(table, column, "-"));
    let first = times.next().filter(|first| (maximum + 2..=maximum + 3).contains(first))?;
    let is_yes_or_no = |value: &str| value.chars().next().is_some_and(char::is_alphabetic);
    // A lone column of times is when the work was graded.
    table.cells(first - 1).all(is_yes_or_no).then(|| (maximum, times.next().map(|_| first)))
}

/// The status column, if the three columns of dates that overrides add follow it.
fn status_before_overrides(table: &Table, columns: Range<usize>) -> Option<usize> {
    let has_dates = |column| is_date_column(table, column, "");
    let last = columns.clone().rfind(|&column| table.cells(column).any(is_date))?;
    let status = (columns.start..last).rfind(|&column| !has_dates(column))?;
    (last <= status + 3 && status + 3 < columns.end && (status + 1..=status + 3).all(has_dates))
        .then_some(status)
}

/// `Submitted for grading - Extension granted until: Friday, 6 March 2026, 11:59 PM -  - `.
fn read_statuses(table: &Table, column: Option<usize>) -> Vec<RowStatus> {
    fn state(status: &str) -> &str {
        status.split(" -").next().unwrap_or(status)
    }
    let submitted = table.column(&[SUBMITTED]);
    let timed = table.rows.iter().filter(|row| is_date(row.get(submitted)));
    let counts = timed.map(|row| state(row.get(column))).counts();
    let most = counts.values().copied().max().unwrap_or(0);
    let read = |status: &str| {
        // In any language, only an extension has a date.
        let parts = status.split(" - ").map(|part| part.trim_matches([' ', '-']));
        let extension =
            parts.skip(1).find(|part| looks_like_a_time(part) || part.contains("Extension"));
        // Where the word for a draft is unknown, it still differs from what most of the class has.
        let is_unusual = counts.get(state(status)).is_some_and(|count| count * 2 < most);
        let needs_review = is_unusual || DRAFT.iter().any(|draft| status.starts_with(draft));
        let note = || format!("Moodle's status is \"{}\".", text::excerpt(status, 200));
        RowStatus {
            extension: extension.map(|part| ParsedTime::parse(without_label(part), None)),
            note: needs_review.then(|| Note::for_review("platform-status", note())),
        }
    };
    table.rows.iter().map(|row| read(row.get(column))).collect()
}

/// Without the words and the colon before a date, which no space need follow.
fn without_label(part: &str) -> &str {
    let split = part.split_once([':', '：']);
    split.filter(|(label, _)| !label.contains(|c: char| c.is_ascii_digit())).map_or(part, |s| s.1)
}

fn students_share_one_word(owners: Vec<&Person>) -> bool {
    let name = owners.iter().map(|owner| owner.name.as_deref()).all_equal_value();
    owners.len() > 1 && name.is_ok_and(|name| name.is_some_and(|name| !name.contains(' ')))
}

fn read_download(items: &[DownloadItem]) -> DownloadResult {
    let mut listing = DownloadListing::default();
    let mut students: BTreeMap<String, SubmissionRef> = BTreeMap::new();
    let is_newer = items.iter().any(|item| item.name.ends_with(OLDER_FOLDER.trim_end_matches('_')));
    let ending = if is_newer { "" } else { OLDER_FOLDER };
    for item in items {
        let Some((student, plugin)) = item.name.split_once("_assignsubmission_") else {
            listing.unrecognised.push(item.name.clone());
            continue;
        };
        let owner = match student.rsplit_once('_').filter(|(_, id)| is_number(id)) {
            // Under anonymous marking, everyone has this name.
            Some((name, id)) if is_participant(name) => Person::new(id),
            Some((name, id)) => Person::new(id).named(name),
            // The team of those who are in no group has no id.
            None => Person::new(student),
        };
        let submission =
            students.entry(owner.id.clone()).or_insert_with(|| SubmissionRef::new(owner));
        submission.download_entry = Some(format!("{student}{ending}"));
        match plugin.split_once('_').unwrap_or((plugin, "")) {
            ("file", name) => submission.entries.extend(item.contents(name)),
            _ => submission.notes = vec![typed_text_note()],
        }
    }
    listing.submissions = students.into_values().collect();
    // The same, in a language whose word for it is not known.
    let owners = listing.submissions.iter().flat_map(|submission| &submission.owners);
    if students_share_one_word(owners.collect()) {
        listing
            .submissions
            .iter_mut()
            .flat_map(|s| &mut s.owners)
            .for_each(|owner| owner.name = None);
    }
    Ok(listing.if_majority_of(items))
}
