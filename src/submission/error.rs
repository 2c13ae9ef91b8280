//! The error for a submission or download that cannot be read.

use std::fmt::Display;

use crate::text;

/// Why a submission cannot be read. It stays ungraded, for a person to decide.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LoadError(pub(super) String);

impl LoadError {
    /// `problem` is the rest of a sentence that begins with the file's name.
    pub(super) fn about(path: &str, problem: impl Display) -> LoadError {
        LoadError(format!("{} {problem}", text::excerpt(path, 200)))
    }

    pub(super) fn unreadable(path: &str, error: &dyn Display) -> LoadError {
        let error = text::excerpt(&error.to_string(), 200);
        LoadError::about(path, format!("cannot be read ({error}); check it, or get a new copy"))
    }
}
