//! What `new` produces.

use crate::model::Files;

/// A new assignment, yet to be written to its folder.
pub struct Draft {
    pub files: Files,
    /// What its author should know.
    pub notes: Vec<String>,
}
