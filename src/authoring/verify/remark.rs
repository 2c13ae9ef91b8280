//! The lines of the result.

use crate::model::{Evidence, Fault};
use crate::runner::{Blame, RunError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Ok,
    /// Worth knowing, though nobody is graded wrongly for it.
    Note,
    Problem,
}

/// One line of the result.
pub struct Remark {
    pub severity: Severity,
    pub subject: String,
    pub text: String,
    /// The names of cases, to be listed after the text.
    pub cases: Vec<String>,
    pub evidence: Vec<Evidence>,
}

impl Remark {
    pub(super) fn new(
        severity: Severity,
        subject: impl Into<String>,
        text: impl Into<String>,
    ) -> Remark {
        Remark {
            severity,
            subject: subject.into(),
            text: text.into(),
            cases: Vec::new(),
            evidence: Vec::new(),
        }
    }
}

/// A solution or a generator that fails is the author's to mend. Without its checker or a
/// toolchain, the grader cannot do its job at all.
pub fn from_error(subject: &str, error: RunError) -> Result<Remark, Fault> {
    match error {
        RunError::Staff(error) if error.blame == Blame::Machine || error.is_checker => {
            Err(Fault(error.for_staff()))
        }
        RunError::Staff(error) => Ok(Remark::new(Severity::Problem, subject, error.for_staff())),
        RunError::BuildFailed(finding) => {
            Ok(Remark::new(Severity::Problem, subject, finding.message))
        }
        RunError::Fault(fault) => Err(fault),
    }
}
