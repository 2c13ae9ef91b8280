//! Why a program gave no runs.

use crate::model::{Error, Fault, Finding};

#[derive(Clone, Debug, derive_more::From)]
pub enum RunError {
    /// The submission has no program, or it does not compile. This is the student's mistake.
    #[from(skip)]
    BuildFailed(Finding),
    Fault(Fault),
    Staff(StaffProgramError),
}

/// One of the instructor's programs failed.
#[derive(Clone, Debug)]
pub struct StaffProgramError {
    /// Safe for a student: nothing in it comes from a case's contents or the program's.
    pub summary: String,
    pub detail: String,
    pub blame: Blame,
    pub is_checker: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// Such as a missing toolchain.
    Machine,
    /// The program does not build.
    Source,
    /// The program ran, and failed on one case.
    Case,
}

impl StaffProgramError {
    pub fn for_student(&self) -> String {
        match self.detail.is_empty() {
            true => self.summary.clone(),
            false => {
                format!("{}. Tell your instructor, who can see why with --staff.", self.summary)
            }
        }
    }

    pub fn for_staff(&self) -> String {
        format!("{}. {}", self.summary, self.detail).trim_end().to_owned()
    }
}

/// The machine could not run it, for a reason that anyone may read.
impl From<Fault> for StaffProgramError {
    fn from(Fault(summary): Fault) -> StaffProgramError {
        StaffProgramError {
            summary,
            detail: String::new(),
            blame: Blame::Machine,
            is_checker: false,
        }
    }
}

impl From<RunError> for Error {
    fn from(error: RunError) -> Error {
        match error {
            RunError::BuildFailed(finding) => Fault(finding.message).into(),
            RunError::Fault(fault) => fault.into(),
            RunError::Staff(error) => error.into(),
        }
    }
}

impl From<StaffProgramError> for Error {
    fn from(error: StaffProgramError) -> Error {
        Fault(error.for_staff()).into()
    }
}

/// For a judge that could not run what it needs, whoever's program that is.
impl From<RunError> for StaffProgramError {
    fn from(error: RunError) -> StaffProgramError {
        let summary = match error {
            RunError::Staff(error) => return error,
            RunError::BuildFailed(finding) => finding.message,
            RunError::Fault(fault) => fault.0,
        };
        StaffProgramError {
            summary,
            detail: String::new(),
            blame: Blame::Machine,
            is_checker: false,
        }
    }
}
