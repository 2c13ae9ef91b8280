//! Reading submissions from folders, archives and course platforms.

mod archive;
mod download;
mod entry;
mod folder;
mod gather;
mod item;
mod limits;
mod moment;
mod names;
mod platform;
#[cfg(test)]
mod tests;
mod whole;

use std::path::Path;

use crate::model::{Files, Note};
pub use download::{Download, Parcel};
use entry::Entry;
pub use moment::{DayOrder, Moment, Zone};
pub use whole::load_whole;

/// One student's work, wholly in memory.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    pub name: String,
    pub files: Files,
    /// What was left out, and why.
    pub notes: Vec<Note>,
}

/// Why a submission cannot be read. It stays ungraded, for a person to decide.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

/// Reads a folder, a single file or an archive.
pub fn load(path: &Path) -> Result<Submission, Refusal> {
    let entry = Entry::on_disk(path)?;
    let name = entry.submission_name().to_owned();
    let (mut submission, emptiness) = gather::submission(name, vec![entry.at_top()])?;
    // In a class, a person decides on empty work. Here its author is reading, and can send more.
    submission.notes.extend(emptiness.map(|complaint| Note::new(format!("{complaint}."))));
    Ok(submission)
}
