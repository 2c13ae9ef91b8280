//! Work that takes the place of a student's entry in the download, and choosing one student.

use std::path::Path;

use itertools::Itertools;

use super::index::StudentIndex;
use super::matching::{Match, match_people};
use crate::model::{AuthorError, Note, Person, Student};
use crate::results::{Resubmission, Resubmissions, ScorePolicy, submission_digest};
use crate::submission::{self, SubmissionRef};
use crate::text;

/// `regrade --student`.
pub struct OneStudent<'a> {
    pub id: &'a str,
    pub work: WorkChoice<'a>,
}

pub enum WorkChoice<'a> {
    /// Whatever counted before.
    Unchanged,
    Resubmitted(&'a Path),
    Download,
}

impl OneStudent<'_> {
    /// Applies the choice of work to `resubmissions`. Returns the student's id.
    pub(super) fn choose(
        &self,
        submissions: &[SubmissionRef],
        absent: &[Person],
        resubmissions: &mut Resubmissions,
    ) -> Result<String, AuthorError> {
        let index = StudentIndex::new(submissions, Vec::new());
        let wanted = [Person::new(self.id)];
        let resubmitters = resubmissions.current.iter().map(|r| r.student.clone());
        // A merge can have brought a student several.
        let resubmitters: Vec<_> = resubmitters.unique_by(|p| p.id.clone()).collect();
        let find = |people: &[Person]| match match_people(&wanted, people).as_slice() {
            [Match::One(found)] => Some(people[*found].clone()),
            _ => None,
        };
        let is_new_work = matches!(self.work, WorkChoice::Resubmitted(_));
        let student = find(&index.people).or_else(|| find(&resubmitters));
        let Some(student) = student.or_else(|| find(absent).filter(|_| is_new_work)) else {
            let error = AuthorError::new(format!("{} is not one student who submitted", self.id));
            return Err(error.help(index.advice(&wanted[0])));
        };
        let entry = submissions.iter().find(|entry| is_owner(entry, &student.id));
        if !matches!(self.work, WorkChoice::Unchanged) {
            let is_theirs = |id: &str| id == student.id || entry.is_some_and(|e| is_owner(e, id));
            resubmissions.withdraw(is_theirs);
        }
        if let WorkChoice::Resubmitted(path) = self.work {
            let refuse = |message: String| {
                AuthorError::new(message)
                    .help("name the folder, the file or the archive with the work")
            };
            let work = submission::load(path).map_err(|error| refuse(error.to_string()))?;
            if work.files.values().all(|contents| contents.is_empty()) {
                return Err(refuse(format!("{} holds no program", path.display())));
            }
            let replaces = entry.map(download_digest).unwrap_or_default();
            let student = student.clone();
            resubmissions.add(Resubmission {
                student,
                files: work.files,
                notes: work.notes,
                replaces,
            });
        }
        Ok(student.id)
    }
}

pub fn is_owner(submission: &SubmissionRef, id: &str) -> bool {
    submission.owners.iter().any(|owner| owner.id == id)
}

/// Tells staff which work was graded.
pub fn note(resubmission: &Resubmission, entry: &SubmissionRef) -> Note {
    if download_digest(entry) == resubmission.replaces {
        return Note::new("resubmission", "A resubmission was graded.");
    }
    Note::for_review(
        "resubmission-outdated",
        format!(
            "A resubmission was graded, but the download has other work since. To grade that, \
         regrade with --student {} --forget submission.",
            resubmission.student.id
        ),
    )
}

/// A table cannot say which work its points were given for.
pub fn set_points_note(policy: &ScorePolicy) -> Option<Note> {
    let message = "A resubmission was graded, and the adjustments file still sets this student's points. \
                   If they were for the earlier work, change that row.";
    (policy.fixed_score.is_some() || !policy.marks.is_empty())
        .then(|| Note::for_review("resubmission-adjusted", message))
}

/// Keeps a grade out of the uploads until it is of the student's one resubmission. `graded` is the
/// digest of the work that it is of, unless the first of `theirs` is being graded now.
pub fn waiting_note(theirs: &[&Resubmission], graded: Option<&str>) -> Option<Note> {
    let message = match theirs {
        [] => return None,
        [one] if graded.is_none_or(|graded| graded == submission_digest(&one.files)) => {
            return None;
        }
        [one] => format!(
            "A resubmission is not graded yet. Regrade to grade it, or drop it with \
             --student {} --forget submission.",
            one.student.id
        ),
        [first, ..] => format!(
            "Markers took different resubmissions: {} in the results. Choose one with \
             regrade --student {} --submission FILE.",
            text::list(theirs.iter().map(|one| one.archive_name()), "and"),
            first.student.id
        ),
    };
    Some(Note::for_review(Student::RESUBMISSION_WAITS, message))
}

/// Empty when the download has no work that can be read.
fn download_digest(entry: &SubmissionRef) -> String {
    entry.load().map(|work| submission_digest(&work.files)).unwrap_or_default()
}
