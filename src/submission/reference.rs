//! A submission that has been found in a download but not read yet.

use jiff::civil::DateTime;

use super::datetime::ParsedTime;
use super::entry::Entry;
use super::error::LoadError;
use super::load::{Submission, load_entries};
use crate::model::{Note, Person};
use crate::syntax::is_source;
use crate::text;

#[derive(Clone, Default)]
pub struct SubmissionRef {
    /// Several when the download names the members of a group.
    pub owners: Vec<Person>,
    /// The group's name, when several students share the submission.
    pub group: Option<String>,
    /// The name in the download that the platform matches feedback by.
    pub download_entry: Option<String>,
    /// An error if the download gives a time that cannot be read.
    pub submitted: Option<Result<ParsedTime, String>>,
    /// The platform marks it late, without saying by how much.
    pub marked_late: bool,
    /// For staff.
    pub notes: Vec<Note>,
    pub(super) entries: Vec<Entry>,
    /// Names that the platform may have added a suffix to, each with the name without it.
    pub(super) suffixed: Vec<(String, String)>,
}

impl SubmissionRef {
    pub fn new(owner: Person) -> SubmissionRef {
        SubmissionRef { owners: vec![owner], ..SubmissionRef::default() }
    }

    /// The time of submission as written, for putting attempts in order.
    pub(super) fn datetime(&self) -> Option<DateTime> {
        Some(self.submitted.as_ref()?.as_ref().ok()?.datetime)
    }

    pub fn load(&self) -> Result<Submission, LoadError> {
        let name = self.owners.first().map(|owner| owner.id.clone()).unwrap_or_default();
        let (mut submission, empty_error) = load_entries(name, self.entries.clone())?;
        empty_error.map_or(Ok(()), Err)?;
        for (given, bare) in &self.suffixed {
            // If the code mentions the name with its suffix, the student chose that name.
            let quoted = [format!("{given}\""), format!("{given}'")];
            let mut sources = submission.files.iter().filter(|(path, _)| is_source(path));
            let keeps_suffix = submission.files.contains_key(bare)
                || sources.any(|(_, code)| quoted.iter().any(|q| text::decode(code).contains(q)));
            if !keeps_suffix && let Some(contents) = submission.files.remove(given) {
                submission.files.insert(bare.clone(), contents);
            }
        }
        Ok(submission)
    }
}
