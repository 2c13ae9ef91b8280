//! The error for a submission or download that cannot be read.

use std::fmt::Display;
use std::io::{self, ErrorKind};

use crate::text;

/// Why a submission cannot be read. It stays ungraded, for a person to decide.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct LoadError {
    message: String,
    /// The machine failed, as with a full disk, and nothing may be wrong with the submission.
    pub is_fault: bool,
}

impl LoadError {
    pub fn too_much_source() -> LoadError {
        let (files, size) = (super::limits::KEPT.entries, text::size(super::limits::KEPT.bytes));
        LoadError::new(format!(
            "the source files pass the limit of {files} files or {size}; keep only this assignment's"
        ))
    }

    pub(super) fn new(message: String) -> LoadError {
        LoadError { message, is_fault: false }
    }

    /// `problem` is the rest of a sentence that begins with the file's name.
    pub(super) fn about(path: &str, problem: impl Display) -> LoadError {
        LoadError::new(format!("{} {problem}", text::excerpt(path, 200)))
    }

    pub(super) fn unreadable(path: &str, error: &dyn Display) -> LoadError {
        let error = text::excerpt(&error.to_string(), 200);
        LoadError::about(path, format!("cannot be read ({error}); check it, or get a new copy"))
    }

    pub(super) fn io(path: &str, error: &io::Error) -> LoadError {
        if !is_machine_fault(error) {
            return LoadError::unreadable(path, error);
        }
        let problem =
            format!("could not be read on this machine ({error}); mend that, and try again");
        LoadError { is_fault: true, ..LoadError::about(path, problem) }
    }
}

/// Decoders make up errors of their own for bad data, so an error from the system is the machine's,
/// unless it is about the file's name, its permissions or an offset read from it.
pub fn is_machine_fault(error: &io::Error) -> bool {
    use ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound, PermissionDenied};
    match error.kind() {
        // The temporary file library wraps these, which hides the system's code.
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::ReadOnlyFilesystem => true,
        NotFound | PermissionDenied | InvalidInput | InvalidFilename | NotADirectory => false,
        _ => error.raw_os_error().is_some(),
    }
}
