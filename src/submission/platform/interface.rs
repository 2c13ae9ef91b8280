//! What a platform's file provides, and the helpers that those files share.

use crate::model::{Note, Points};
use crate::submission::datetime::ParsedTime;
use crate::submission::error::LoadError;
use crate::submission::item::DownloadItem;
use crate::submission::reference::SubmissionRef;
use crate::submission::table::{Table, parse_number};
use crate::text;

/// `None` when the download is not this platform's.
pub type DownloadResult = Result<Option<DownloadListing>, LoadError>;

pub struct Platform {
    /// Stored in `class.json`.
    pub id: &'static str,
    /// Completes "graded from ...".
    pub description: &'static str,
    pub(in crate::submission) read_download: fn(&[DownloadItem]) -> DownloadResult,
    /// Returns `None` when the table is not this platform's export.
    pub(super) read_gradebook: Option<fn(&Table) -> Option<GradebookLayout>>,
}

#[derive(Default)]
pub struct DownloadListing {
    pub submissions: Vec<SubmissionRef>,
    /// The items that belong to no student, in order of name.
    pub unrecognised: Vec<String>,
}

impl DownloadListing {
    /// `None` unless it accounts for at least half of the items that could be submissions.
    pub(super) fn if_majority_of(self, items: &[DownloadItem]) -> Option<DownloadListing> {
        let is_missed = |item: &&DownloadItem| {
            item.could_be_submission() && self.unrecognised.binary_search(&item.name).is_ok()
        };
        let recognised = items.len() - self.unrecognised.len();
        let is_majority = recognised >= items.iter().filter(is_missed).count();
        (!self.submissions.is_empty() && is_majority).then_some(self)
    }
}

/// Where things are in a gradebook export.
#[derive(Default)]
pub struct GradebookLayout {
    pub score_columns: Vec<ScoreColumn>,
    /// The column with the ids that this platform's downloads use.
    pub download_id_column: Option<usize>,
    /// The platform's downloads name a group's submission by the group alone.
    pub has_group_names: bool,
    /// The export says when each student submitted.
    pub has_times: bool,
    /// One for each row, or none at all.
    pub statuses: Vec<RowStatus>,
}

impl GradebookLayout {
    /// `read` gives the title and the maximum of the column at an index, if it takes scores.
    pub(super) fn with_score_columns<'t>(
        table: &'t Table,
        read: impl Fn(usize) -> Option<(&'t str, Option<Points>)>,
    ) -> Option<GradebookLayout> {
        let column = |index| read(index).map(|(title, max)| ScoreColumn::new(index, title, max));
        let score_columns: Vec<_> = (0..table.header.values().count()).filter_map(column).collect();
        (!score_columns.is_empty()).then(|| GradebookLayout { score_columns, ..Default::default() })
    }
}

#[derive(Clone)]
pub struct ScoreColumn {
    pub index: usize,
    /// Without the platform's id and annotations.
    pub title: String,
    pub maximum: Option<Points>,
}

impl ScoreColumn {
    pub(super) fn new(index: usize, title: &str, maximum: Option<Points>) -> ScoreColumn {
        let maximum = maximum.filter(|maximum| *maximum > Points::ZERO);
        ScoreColumn { index, title: title.trim().to_owned(), maximum }
    }
}

/// What a row of an export says about the student's deadline.
#[derive(Default)]
pub struct RowStatus {
    pub extension: Option<ParsedTime>,
    pub note: Option<Note>,
}

/// The number that follows `label` in a column's title.
pub fn maximum_after(annotation: &str, label: &str) -> Option<Points> {
    parse_maximum(annotation.split_once(label)?.1.trim_start().split([' ', ']', '>']).next()?)
}

/// Platforms write two decimals at most, so `1,000` is a thousand.
pub fn parse_maximum(written: &str) -> Option<Points> {
    parse_number(written).or_else(|_| parse_number(&written.replace(',', ""))).ok()
}

/// The last attempt that has files. `attempts` are one student's, oldest first.
pub fn latest_attempt(mut attempts: Vec<SubmissionRef>) -> Option<SubmissionRef> {
    let count = attempts.len();
    let chosen = attempts.iter().rposition(|attempt| !attempt.entries.is_empty());
    let chosen = chosen.or(count.checked_sub(1))?;
    let mut submission = attempts.swap_remove(chosen);
    if chosen + 1 < count {
        let message =
            format!("The last attempt has no files, so number {} was graded.", chosen + 1);
        submission.notes.push(Note::for_review(message));
    } else if count > 1 {
        let attempts = text::count(count, "attempt");
        submission.notes.push(Note::new(format!("The latest of {attempts} was graded.")));
    }
    Some(submission)
}

pub fn typed_text_note() -> Note {
    Note::for_review("Text or a link was entered on the platform; only files are graded.")
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|digit| digit.is_ascii_digit())
}
