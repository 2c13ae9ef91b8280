//! `UNFINISHED.txt`, which warns people off a folder whose files do not agree yet.

use std::fs;
use std::path::Path;

use super::paths;
use crate::disk;
use crate::model::Fault;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unfinished {
    /// A run of `grade` or `regrade`, or a merge of shards, is going or was interrupted.
    Grading,
    /// The same for a merge of markers' copies, which leaves the automatic results as they are.
    Merging,
    /// Marks are saved that the reports and tables do not show yet.
    Marking,
}

impl Unfinished {
    pub(super) fn text(self) -> &'static str {
        match self {
            Unfinished::Grading => {
                "whymark has not finished writing this folder. Its files are incomplete, or partly \
                 from an earlier run.\nUpload and hand out nothing. Run the same command again.\n"
            }
            Unfinished::Merging => {
                "whymark has not finished adding markers' copies to this folder. Nothing is lost.\n\
                 Upload and hand out nothing, and keep the copies. Run the same command again.\n"
            }
            Unfinished::Marking => {
                "The newest marks are saved, but the reports and tables do not show them yet.\n\
                 Upload and hand out nothing. If this file stays, run `whymark mark` or \
                 `whymark regrade` on this folder.\n"
            }
        }
    }

    pub fn of(results: &Path) -> Option<Unfinished> {
        let text = fs::read(results.join(paths::UNFINISHED)).ok()?;
        let mut others = [Unfinished::Marking, Unfinished::Merging].into_iter();
        Some(others.find(|state| text == state.text().as_bytes()).unwrap_or(Unfinished::Grading))
    }

    /// Says that marks are waiting, unless the folder is unfinished already.
    pub fn begin_marking(results: &Path) -> Result<(), Fault> {
        if Unfinished::of(results).is_some() {
            return Ok(());
        }
        disk::replace(&results.join(paths::UNFINISHED), Unfinished::Marking.text().as_bytes())
    }

    pub fn end_marking(results: &Path) {
        if Unfinished::of(results) == Some(Unfinished::Marking) {
            // A warning that stays too long does no harm.
            let _ = fs::remove_file(results.join(paths::UNFINISHED));
        }
    }
}
