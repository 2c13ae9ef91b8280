//! What an assignment's author does: start one, import one, prove it sound, and copy it for others.

mod explicit;
mod import;
mod new;
mod verify;

pub use explicit::explicit_copy;
pub use import::import;
pub use new::{editable_copy, template};
pub use verify::{Remark, Section, Standing, verify};

use crate::model::Files;

/// A new assignment, yet to be written to its folder.
pub struct Draft {
    pub files: Files,
    /// What its author should know.
    pub notes: Vec<String>,
}
