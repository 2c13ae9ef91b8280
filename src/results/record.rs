//! What is stored for one student.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::{Adjustment, Comment, Note, Points, Report, Student};

/// Source code by path.
pub type Sources = BTreeMap<String, String>;
/// A submission's other files by path. `None` for one that is not text, or is too large to keep.
/// A source file that is listed here was cut.
pub type OtherFiles = BTreeMap<String, Option<String>>;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredStarter {
    pub sources: Sources,
}

/// Everything that the class's summary needs of a student, and what their score was computed from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StudentRecord {
    pub student: Student,
    /// The submission's name in the similarity table: the ids of all its owners.
    #[serde(rename = "work")]
    pub submission_name: String,
    /// The cases that were run: the name, whether it is hidden, and whether it passed.
    pub cases: Vec<(String, bool, bool)>,
    /// The message of each named mistake, by code.
    pub mistakes: BTreeMap<String, String>,
    /// The failures that no named mistake explains: a digest of them all, and the first in words.
    pub unnamed: Option<(String, String)>,
    pub sources: Sources,
    #[serde(default, skip_serializing_if = "OtherFiles::is_empty")]
    pub other_files: OtherFiles,
    /// Format 1 did not store these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<ScoreInputs>,
}

impl StudentRecord {
    /// The text of one of the student's files.
    pub fn file(&self, path: &str) -> Option<&str> {
        self.sources.get(path).or_else(|| self.other_files.get(path)?.as_ref()).map(String::as_str)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScoreInputs {
    pub automatic: AutomaticResult,
    pub policy: ScorePolicy,
    /// What the download says of the submission, for staff.
    pub download_notes: Vec<Note>,
    #[serde(default, skip_serializing_if = "HandMarks::is_empty")]
    pub marks: HandMarks,
}

/// What staff gave one student on the marking page. It goes before the adjustments file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HandMarks {
    /// Points for criteria, each with its criterion's name.
    pub criteria: Vec<(String, Adjustment)>,
    pub fixed_score: Option<Adjustment>,
    pub comments: Vec<Comment>,
    /// The notes that are settled, each with what was decided.
    pub decisions: Vec<(String, String)>,
    /// The ids of the linters' findings that do not count.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dismissed: Vec<String>,
    /// What each `lint` criterion earns without them, with its name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lint_scores: Vec<(String, Points)>,
    /// For staff.
    pub notes: Vec<Note>,
    pub is_done: bool,
    /// Some were given for other code than the student's current submission.
    pub is_outdated: bool,
    pub has_conflict: bool,
}

impl HandMarks {
    pub fn is_empty(&self) -> bool {
        *self == HandMarks::default()
    }
}

/// A submission's result as the pipeline scored it, before any policy or marks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AutomaticResult {
    /// With the hidden cases in full.
    pub staff_report: Report,
    /// `None` when it equals the staff's.
    pub student_report: Option<Report>,
    /// The grader failed, as opposed to the submission being unreadable.
    pub is_fault: bool,
    pub submission_digest: String,
    /// Set when this is an earlier run's result, kept because the grader failed in the latest.
    pub kept: Option<KeptResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeptResult {
    /// For staff: that it was kept, and the fault.
    pub note: Note,
    /// The submission or the spec has changed since.
    pub is_outdated: bool,
}

/// What changes one student's automatic score: lateness, and the adjustments file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScorePolicy {
    /// Known when there is a due date and a time of submission.
    pub timing: Option<Timing>,
    /// Points for criteria, each with its criterion's name.
    pub marks: Vec<(String, Adjustment)>,
    /// A sheet's points for automatic criteria, until there is a result to compare them with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sheet_points: Vec<(String, Adjustment)>,
    pub adjustments: Vec<Adjustment>,
    /// A final score that overrides everything else.
    pub fixed_score: Option<Adjustment>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
    /// For staff.
    pub notes: Vec<Note>,
    /// A bonus or extra credit can take the score above the maximum. Records without this field were
    /// capped, and stay so.
    #[serde(default)]
    pub may_pass_maximum: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub days_late: u32,
    /// `None` when the submission is on time, or lateness costs nothing.
    pub penalty: Option<LatePenalty>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LatePenalty {
    /// What each day or hour costs.
    #[serde(rename = "per_day")]
    pub rate: PenaltyAmount,
    /// How many of them are charged, where that is not the number of days late.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub periods: Option<u32>,
    pub cap: Option<PenaltyAmount>,
    /// Shown to the student.
    pub reason: String,
}

/// Points, or a percentage of the assignment's maximum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PenaltyAmount {
    pub size: Points,
    pub is_percent: bool,
}

/// One student's rendered reports.
pub struct StudentPages {
    pub json: String,
    pub html: String,
    pub staff_html: Option<String>,
}
