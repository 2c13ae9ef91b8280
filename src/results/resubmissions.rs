//! The resubmissions that a results folder keeps. It may hold the only copy of each.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::paths;
use crate::digest::Digest;
use crate::model::{Files, Note, Person};

/// Work that is graded in place of a student's entry in the download.
#[derive(Clone, Serialize, Deserialize)]
pub struct Resubmission {
    pub student: Person,
    pub files: Files,
    /// What was left out when it was read.
    pub notes: Vec<Note>,
    /// The digest of the download's work at that time. Empty if there was none.
    pub replaces: String,
}

impl Resubmission {
    /// The student's id, and the digest of the files.
    pub fn key(&self) -> (String, String) {
        (self.student.id.clone(), submission_digest(&self.files))
    }

    /// Where a copy of the files is put when staff must choose, relative to the results folder.
    pub fn archive_name(&self) -> String {
        paths::resubmission_archive(&submission_digest(&self.files))
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Resubmissions {
    /// A merge can bring a student several. The first of those is graded until staff choose.
    #[serde(rename = "resubmissions")]
    pub current: Vec<Resubmission>,
    /// The keys of those that staff replaced or dropped, so that an older copy does not bring them back.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    withdrawn: BTreeSet<(String, String)>,
}

impl Resubmissions {
    pub fn is_empty(&self) -> bool {
        self.current.is_empty() && self.withdrawn.is_empty()
    }

    pub fn add(&mut self, resubmission: Resubmission) {
        self.withdrawn.remove(&resubmission.key());
        self.current.push(resubmission);
    }

    /// `is_theirs` is given a student's id.
    pub fn withdraw(&mut self, is_theirs: impl Fn(&str) -> bool) {
        let theirs = self.current.extract_if(.., |one| is_theirs(&one.student.id));
        self.withdrawn.extend(theirs.map(|one| one.key()));
    }

    /// Adds those that were never here. What `other` has withdrawn stays, since a merge only adds.
    pub fn add_missing(&mut self, other: Resubmissions) {
        let mut known: BTreeSet<_> = self.current.iter().map(Resubmission::key).collect();
        known.extend(self.withdrawn.iter().cloned());
        self.current.extend(other.current.into_iter().filter(|one| known.insert(one.key())));
    }
}

pub fn submission_digest(files: &Files) -> String {
    let mut digest = Digest::default();
    for (path, contents) in files {
        let code = crate::syntax::notebook::code_of_cells(contents);
        digest.add(path).add(code.as_ref().map_or(&contents[..], |code| code.as_bytes()));
    }
    digest.hex()
}
