//! What changes one student's automatic score: lateness, and staff's marks and adjustments.

use serde::{Deserialize, Serialize};

use crate::model::{Adjustment, Note, Points};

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
