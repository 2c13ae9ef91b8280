//! What is stored for one student.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::{Adjustment, Note, Points, Report, Student};

/// Source code by path.
pub type Sources = BTreeMap<String, String>;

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
    /// Release 1 did not store these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<ScoreInputs>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScoreInputs {
    pub automatic: AutomaticResult,
    pub policy: ScorePolicy,
    /// What the download says of the submission, for staff.
    pub download_notes: Vec<Note>,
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

/// What changes one student's automatic score: lateness, and staff's marks and adjustments.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ScorePolicy {
    /// Known when there is a due date and a time of submission.
    pub timing: Option<Timing>,
    /// The points of manual criteria, each with its criterion's name.
    pub marks: Vec<(String, Adjustment)>,
    pub adjustments: Vec<Adjustment>,
    /// A final score that overrides everything else.
    pub fixed_score: Option<Adjustment>,
    /// For staff.
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timing {
    pub days_late: u32,
    /// `None` when the submission is on time, or lateness costs nothing.
    pub penalty: Option<LatePenalty>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LatePenalty {
    pub per_day: PenaltyAmount,
    pub cap: Option<PenaltyAmount>,
    /// Shown to the student.
    pub reason: String,
}

/// Points, or a percentage of the assignment's maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
