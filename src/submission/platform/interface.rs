//! What a platform's file provides, and the helpers that those files share.

use super::feedback::{CommentColumns, FeedbackUpload};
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
    /// Labels the columns whose titles may be translated. Returns `None`, and labels nothing, when
    /// the table is not this platform's export.
    pub(super) read_gradebook: Option<fn(&mut Table) -> Option<GradebookLayout>>,
    pub feedback: FeedbackUpload,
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
    /// Set when the export may say when each student submitted, and give them their own deadlines.
    pub deadlines: Option<DeadlineColumns>,
    pub comments: Option<CommentColumns>,
    /// Where in the platform the filled-in export goes, and what to mind.
    pub upload_advice: Option<&'static str>,
    pub above_maximum: AboveMaximum,
}

/// What a platform's importer does with a score above the column's maximum.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum AboveMaximum {
    #[default]
    Taken,
    /// Unless the column is set to allow more.
    Capped,
    /// The student gets no grade at all.
    Skipped,
}

pub struct DeadlineColumns {
    /// The student's due date before any extension.
    pub due: Option<usize>,
    /// One for each row.
    pub statuses: Vec<RowStatus>,
}

impl GradebookLayout {
    /// `read` gives the title and the maximum of the column at an index, if it takes scores.
    pub(super) fn with_score_columns<'t>(
        table: &'t Table,
        read: impl Fn(usize) -> Option<(&'t str, Option<Points>)>,
    ) -> Option<GradebookLayout> {
        let column = |index| read(index).map(|(title, max)| ScoreColumn::new(index, title, max));
        let score_columns: Vec<_> = (0..table.width()).filter_map(column).collect();
        (!score_columns.is_empty()).then(|| GradebookLayout { score_columns, ..Default::default() })
    }
}

#[derive(Clone)]
pub struct ScoreColumn {
    pub index: usize,
    /// Without the platform's id and annotations.
    pub title: String,
    pub maximum: Option<Points>,
    /// Why the platform may not take the scores as they are meant.
    pub warning: Option<String>,
}

impl ScoreColumn {
    pub(super) fn new(index: usize, title: &str, maximum: Option<Points>) -> ScoreColumn {
        let maximum = maximum.filter(|maximum| *maximum > Points::ZERO);
        ScoreColumn { index, title: title.trim().to_owned(), maximum, warning: None }
    }
}

/// What a row of an export says about the student's deadline.
#[derive(Default)]
pub struct RowStatus {
    /// An error if there is one whose date cannot be read.
    pub extension: Option<Result<ParsedTime, String>>,
    pub note: Option<Note>,
}

/// The number after the first colon in a column's annotation, and the text after that.
pub fn maximum_after_colon(annotation: &str) -> Option<(Points, &str)> {
    let rest = annotation.split_once([':', '：'])?.1.trim_start();
    let is_numeric = |c: char| c.is_ascii_digit() || " ,.'\u{202F}".contains(c);
    let (number, rest) = rest.split_at(rest.find(|c| !is_numeric(c)).unwrap_or(rest.len()));
    Some((parse_maximum(number)?, rest))
}

/// A number in any locale. Platforms write two decimals at most, so `1,000` and `1.000` are a thousand.
pub fn parse_maximum(written: &str) -> Option<Points> {
    let written = written.replace([' ', '\'', '\u{202F}'], "");
    let decimals = written.rsplit_once(['.', ',']).filter(|(_, decimals)| decimals.len() != 3);
    let (whole, decimals) = decimals.unwrap_or((&written, "0"));
    let whole = Some(whole.replace(['.', ','], "")).filter(|whole| is_number(whole))?;
    parse_number(&format!("{whole}.{decimals}")).ok()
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
        submission.notes.push(Note::for_review("empty-attempt", message));
    } else if count > 1 {
        let attempts = text::count(count, "attempt");
        submission
            .notes
            .push(Note::new("latest-attempt", format!("The latest of {attempts} was graded.")));
    }
    Some(submission)
}

pub fn typed_text_note() -> Note {
    Note::for_review(
        "typed-text",
        "Text or a link was entered on the platform; only files are graded.",
    )
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|digit| digit.is_ascii_digit())
}
