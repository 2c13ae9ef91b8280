//! Blackboard: `Lab 2_jdoe_attempt_2026-03-02-08-15-00_main.c`, and a receipt for each attempt.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::feedback::{CommentColumns, FeedbackUpload};
use super::interface::{
    DownloadListing, DownloadResult, GradebookLayout, Platform, ScoreColumn, latest_attempt,
    maximum_after_colon,
};
use crate::model::{Person, Points};
use crate::submission::datetime::ParsedTime;
use crate::submission::item::DownloadItem;
use crate::submission::limits;
use crate::submission::reference::SubmissionRef;
use crate::submission::table::{Table, normalize};
use crate::text;

pub const BLACKBOARD: Platform = Platform {
    id: "blackboard",
    description: "a Blackboard download",
    read_download,
    read_gradebook: Some(read_gradebook),
    feedback: FeedbackUpload {
        file: None,
        advice: "Blackboard takes no feedback files in bulk. It takes comments with the grades, under \
                 \"Work Offline\" and \"Upload\" in the Grade Center.",
        comment_column_help: Some(
            "download just this column from the Grade Center, with its comments, and give that as \
             --gradebook",
        ),
    },
};

const STAMP_LENGTH: usize = "2026-03-02-08-15-00".len();

#[derive(Default)]
struct Attempt<'a> {
    receipt: Receipt,
    files: Vec<(&'a str, &'a DownloadItem)>,
}

#[derive(Default)]
struct Receipt {
    /// The name and the username.
    student: Option<(String, String)>,
    /// The names that the student gave, by the names in the download.
    originals: BTreeMap<String, String>,
}

/// How a column is displayed, which is also how an upload to it is read.
const AS_POINTS: &str = "score puntuación puntaje note punktzahl ergebnis pontuação punteggio cijfer \
                         poäng resultat 分数";
const AS_PERCENTAGE: &str = "percentage porcentaje pourcentage prozentsatz prozent porcentagem \
                             percentagem percentuale procent procentandel yüzde 百分比";

/// `Lab 2 [Total Pts: 20 Score] |31337`, after the last name, first name, username and student id.
fn read_gradebook(table: &mut Table) -> Option<GradebookLayout> {
    let titles = table.header.values().enumerate();
    let columns: Vec<_> =
        titles.filter_map(|(index, title)| split_title(title).map(|t| (index, t))).collect();
    let leading = columns.first()?.0;
    // In any language, a single column's notes and feedback follow it, each with its format.
    let by_place = (columns.len() == 1 && table.width() == leading + 5).then_some(leading + 3);
    let comments = table.column(&["feedback to learner"]).or(by_place).map(|text| {
        let format = table.column(&["feedback format"]).or(by_place.map(|text| text + 1));
        CommentColumns { text, format: format.map(|column| (column, "SMART_TEXT")) }
    });
    let score_columns = columns.into_iter().filter_map(score_column).collect();
    if leading >= 3 && table.column(&["username"]).is_none() {
        let labels = ["last name", "first name", "username", "student id"];
        (0..leading).zip(labels).for_each(|(column, label)| table.label(column, label));
    }
    let upload_advice =
        Some("In Blackboard's Grade Center, choose \"Work Offline\" and then \"Upload\".");
    Some(GradebookLayout { score_columns, comments, upload_advice, ..GradebookLayout::default() })
}

/// The title and the annotation of a column that has an id.
fn split_title(header: &str) -> Option<(&str, &str)> {
    let (title, _) = header.rsplit_once('|').filter(|(_, id)| id.trim().parse::<u64>().is_ok())?;
    Some(title.rsplit_once('[').unwrap_or((title, "")))
}

fn score_column((index, (title, annotation)): (usize, (&str, &str))) -> Option<ScoreColumn> {
    if !annotation.contains([':', '：']) {
        return Some(ScoreColumn::new(index, title, None));
    }
    // A calculated column has words such as "up to" before its maximum, and takes no scores.
    let (maximum, display) = maximum_after_colon(annotation)?;
    let is_one_of = |words: &str| words.split(' ').any(|word| word == normalize(display));
    let (shown, name) = (display.trim_matches([']', ' ']), title.trim());
    let (maximum, warning) = if shown.is_empty() || is_one_of(AS_POINTS) {
        (maximum, None)
    } else if is_one_of(AS_PERCENTAGE) {
        let warning =
            format!("\"{name}\" is displayed as a percentage, so it takes scores out of 100");
        (Points::whole(100), Some(warning))
    } else {
        let warning = format!(
            "\"{name}\" is displayed as \"{shown}\", so Blackboard may read the points as a \
             percentage or a letter; set its primary display to Score before you upload"
        );
        (maximum, Some(warning))
    };
    Some(ScoreColumn { warning, ..ScoreColumn::new(index, title, Some(maximum)) })
}

fn read_download(items: &[DownloadItem]) -> DownloadResult {
    let mut listing = DownloadListing::default();
    // By title and username, which only a receipt can tell apart, and then by time.
    let mut students: BTreeMap<&str, BTreeMap<&str, Attempt>> = BTreeMap::new();
    for item in items {
        let Some((prefix, stamp, rest)) = split_name(&item.name) else {
            listing.unrecognised.push(item.name.clone());
            continue;
        };
        let attempt = students.entry(prefix).or_default().entry(stamp).or_default();
        match rest.strip_prefix('_') {
            Some(name) => attempt.files.push((name, item)),
            None => attempt.receipt = read_receipt(item),
        }
    }
    let title = title_length(&students);
    for (prefix, attempts) in &students {
        let name = attempts.values().find_map(|attempt| attempt.receipt.student.as_ref());
        let owner = Person::new(&prefix[title..]).named(name.map_or("", |(name, _)| name));
        let attempts =
            attempts.iter().map(|(stamp, attempt)| to_submission(&owner, stamp, attempt));
        listing.submissions.extend(latest_attempt(attempts.collect()));
    }
    Ok(listing.if_majority_of(items))
}

/// The title with the username, the time, and the rest. The word for "attempt" may be any.
fn split_name(name: &str) -> Option<(&str, &str, &str)> {
    name.match_indices('_').find_map(|(at, _)| {
        let (stamp, rest) = name[at + 1..].split_at_checked(STAMP_LENGTH)?;
        let shape = stamp.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
        let (prefix, word) = name[..at].rsplit_once('_')?;
        let fits = shape.eq(*b"0000-00-00-00-00-00")
            && (rest == ".txt" || rest.starts_with('_'))
            && prefix.contains('_')
            && word.chars().all(char::is_alphabetic);
        fits.then_some((prefix, stamp, rest))
    })
}

/// The length of the title, with its `_`, that every name starts with.
fn title_length(students: &BTreeMap<&str, BTreeMap<&str, Attempt>>) -> usize {
    let is_shared = |title: &&str| students.keys().all(|prefix| prefix.starts_with(title));
    let by_receipt = students.iter().find_map(|(prefix, attempts)| {
        let (_, username) = attempts.values().find_map(|a| a.receipt.student.as_ref())?;
        prefix.strip_suffix(username).filter(|title| title.ends_with('_'))
    });
    let first = students.keys().next().copied().unwrap_or_default();
    let guesses = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    by_receipt.into_iter().chain(guesses).find(is_shared).map_or(0, str::len)
}

fn read_receipt(item: &DownloadItem) -> Receipt {
    let file = item.file().filter(|file| file.size <= limits::MAX_FILE_BYTES);
    let written = text::decode(&file.and_then(|file| file.read().ok()).unwrap_or_default());
    // Only the first line is sure to be the platform's: the student's own words come later.
    let student = written.lines().next().and_then(|line| {
        let (name, username) =
            line.split_once([':', '：'])?.1.trim().strip_suffix(')')?.rsplit_once('(')?;
        Some((name.trim().to_owned(), username.to_owned()))
    });
    // The labels are translated. A file's name in the download follows its original name.
    let values = written.lines().map(|line| line.split_once([':', '：']).map(|(_, v)| v.trim()));
    let originals = values.tuple_windows().filter_map(|(original, stored)| {
        Some((stored?.to_owned(), original.filter(|name| !name.is_empty())?.to_owned()))
    });
    Receipt { student, originals: originals.collect() }
}

fn to_submission(owner: &Person, stamp: &str, attempt: &Attempt) -> SubmissionRef {
    let (date, time) = stamp.split_at("2026-03-02".len());
    let time = time.trim_start_matches('-').replace('-', ":");
    let mut submission = SubmissionRef::new(owner.clone());
    submission.submitted = Some(ParsedTime::parse(&format!("{date} {time}"), None));
    for (name, item) in &attempt.files {
        let original = attempt.receipt.originals.get(&item.name);
        submission.entries.extend(item.contents(original.map_or(name, String::as_str)));
    }
    submission
}
