//! Crashes and limits.

use serde::{Deserialize, Serialize};

use super::{Evidence, Finding, Location, Verdict};

/// A crash or a limit, in plain words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub cause: Cause,
    /// Whole sentences for the student, without the location.
    pub message: String,
    /// The innermost line of the student's own code.
    pub location: Option<Location>,
    /// A short trace of the student's own frames, innermost first.
    pub trace: Vec<String>,
    /// An uncaught exception in the runtime's own words: `Type: message`.
    #[serde(default)]
    pub exception: Option<String>,
}

impl Failure {
    pub fn new(cause: Cause, message: impl Into<String>) -> Failure {
        let message = message.into();
        Failure { cause, message, location: None, trace: Vec::new(), exception: None }
    }

    pub fn finding(&self) -> Finding {
        let mut finding = Finding::new(&self.message);
        finding.location = self.location.clone();
        if !self.trace.is_empty() {
            finding.evidence.push(Evidence::log("Trace", &self.trace.join("\n")));
        }
        finding
    }
}

/// The kinds of failure that look the same in every language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cause {
    StackOverflow,
    OutOfBounds,
    /// A member of `null`, `None` or `undefined` was used.
    NullValue,
    /// A segmentation fault or bus error that is not known to be a stack overflow.
    BadMemoryAccess,
    /// More input, or another item, was asked for when none was left.
    EndOfInput,
    /// The program was ended from inside a call, as by `System.exit`.
    Exit,
    OtherCrash,
    /// A command that also compiles the work failed to.
    NotBuilt,
    CpuTime,
    /// Depends on the machine's load, so it is never cached.
    WallTime,
    Memory,
    Output,
    Processes,
    Disk,
}

impl Cause {
    pub fn verdict(self) -> Verdict {
        match self {
            Cause::StackOverflow
            | Cause::OutOfBounds
            | Cause::NullValue
            | Cause::BadMemoryAccess
            | Cause::EndOfInput
            | Cause::Exit
            | Cause::OtherCrash => Verdict::Crashed,
            Cause::CpuTime | Cause::WallTime => Verdict::Timeout,
            Cause::NotBuilt => Verdict::BuildFailed,
            Cause::Memory => Verdict::Memory,
            Cause::Output => Verdict::Output,
            Cause::Processes => Verdict::Processes,
            Cause::Disk => Verdict::Disk,
        }
    }
}
