//! Checking what the page asks to save, and making one change of it.

use std::collections::BTreeMap;

use hyper::StatusCode;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::other_change;
use super::overview::Overview;
use super::refusal::Refusal;
use super::student::grading_command;
use crate::class::{MarkBook, anchor, highest_score};
use crate::model::Points;
use crate::results::{
    MARKS_FORMAT, Mark, MarkChange, MarkEntry, MarkKind, ResultsReader, StudentRecord, WHOLE_CLASS,
    Wording,
};
use crate::text;

/// Of a comment or a reason.
const MAX_CHARACTERS: usize = 10_000;
const MAX_ID_BYTES: usize = 64;

/// Sets or removes one mark, provided that it is still as the page last saw it.
#[derive(Serialize, Deserialize)]
pub struct Edit {
    pub student: String,
    /// Its versions: none when it was not set, and several when markers disagreed.
    pub before: Vec<Option<Mark>>,
    pub after: Option<Mark>,
    /// The mark stays as it is. The other edits rest on it, so they are refused if it has changed.
    #[serde(default, skip_serializing)]
    pub only_checks: bool,
}

pub struct Editor<'a> {
    pub overview: &'a Overview,
    pub reader: &'a ResultsReader,
    pub book: &'a MarkBook,
}

impl Editor<'_> {
    /// Completes the edits, and refuses them all if one is wrong.
    pub fn change(&self, edits: &mut [Edit]) -> Result<MarkChange, Refusal> {
        let mut entries = BTreeMap::new();
        let mut new_wordings = BTreeMap::new();
        for edit in edits {
            let any = edit.after.iter().chain(edit.before.iter().flatten()).next();
            let kind = any.ok_or_else(|| Refusal::invalid("This edit has no mark."))?.kind.clone();
            self.check_unchanged(edit, &kind)?;
            if edit.only_checks {
                continue;
            }
            let mut students = vec![edit.student.clone()];
            if edit.student == WHOLE_CLASS {
                self.check_class_mark(edit.after.as_ref(), &kind)?;
                if let MarkKind::Wording(wording) = &kind {
                    new_wordings.insert(wording.id.clone(), wording.clone());
                }
            } else {
                self.complete_student_mark(edit, &new_wordings)?;
                // A final score is one person's. Everything else is about the work.
                let teammates = self.overview.teammates(self.overview.student(&edit.student)?);
                students
                    .extend(teammates.filter(|_| !matches!(kind, MarkKind::Score { .. })).cloned());
            }
            for student in students {
                let key = kind.key();
                let replaces =
                    self.book.slot(&student, &key).map(|slot| slot.head_ids()).unwrap_or_default();
                let entry = MarkEntry { student, key, mark: edit.after.clone(), replaces };
                entries.insert((entry.student.clone(), entry.key.clone()), entry);
            }
        }
        Ok(MarkChange {
            format: MARKS_FORMAT,
            marker: std::env::var("USER")
                .or_else(|_| std::env::var("USERNAME"))
                .unwrap_or_default(),
            time: format!("{:.3}", jiff::Timestamp::now()),
            entries: entries.into_values().collect(),
        })
    }

    fn check_unchanged(&self, edit: &Edit, kind: &MarkKind) -> Result<(), Refusal> {
        let versions = self
            .book
            .slot(&edit.student, &kind.key())
            .map(|slot| slot.versions())
            .unwrap_or_default();
        let now = || versions.iter().map(|version| &version.mark);
        // The second case is a request that was repeated because its answer was lost.
        if now().eq(&edit.before) || (edit.after.is_some() && now().eq([&edit.after])) {
            return Ok(());
        }
        let message = other_change::describe(self.book, &edit.student, kind);
        Err(Refusal::new(StatusCode::CONFLICT, message))
    }

    fn check_class_mark(&self, after: Option<&Mark>, kind: &MarkKind) -> Result<(), Refusal> {
        match kind {
            MarkKind::Decision { reason, .. } => check_length(reason),
            // A wording is never removed, since another marker's copy may use it.
            MarkKind::Wording(wording) if after.is_some() => {
                let Wording { id, text, points, criterion, .. } = wording;
                require(
                    !id.is_empty() && id.len() <= MAX_ID_BYTES,
                    "This is no id for a comment.",
                )?;
                require(!text.trim().is_empty(), "Write the comment first.")?;
                check_length(text)?;
                let Some(points) = points else { return Ok(()) };
                if self.book.wording(id).is_some_and(|old| old.criterion != *criterion) {
                    let has_it =
                        |student: &&str| self.book.wordings_of(student).contains(id.as_str());
                    self.check_criterion(wording, self.book.recipients(id).filter(has_it))?;
                }
                let (name, limit) = match criterion {
                    Some(name) => {
                        let found = self.overview.criteria.iter().find(|known| known.name == *name);
                        (name.as_str(), found.ok_or_else(|| no_criterion(name))?.max_score)
                    }
                    None => ("the total", self.overview.max_score),
                };
                check_range(*points, Points::ZERO - limit, limit, &format!("A comment on {name}"))
            }
            _ => Err(Refusal::invalid("This cannot be done for the class as a whole.")),
        }
    }

    /// Some criteria are only for some kinds of submission.
    fn check_criterion<'s>(
        &self,
        wording: &Wording,
        mut students: impl Iterator<Item = &'s str>,
    ) -> Result<(), Refusal> {
        let Some(name) = wording.criterion.as_ref().filter(|_| wording.points.is_some()) else {
            return Ok(());
        };
        let message = format!(
            "A student who would get this has no criterion called {name}, so its points would not \
             count. Put them on another criterion, or on the total."
        );
        require(!students.any(|id| self.overview.lacks_criterion(id, name)), &message)
    }

    fn complete_student_mark(
        &self,
        edit: &mut Edit,
        new_wordings: &BTreeMap<String, Wording>,
    ) -> Result<(), Refusal> {
        let Some(Mark { kind, .. }) = &mut edit.after else { return Ok(()) };
        // A mark that was saved once may be kept, even if the spec no longer allows it.
        if edit.before.iter().flatten().any(|before| before.kind == *kind) {
            return Ok(());
        }
        let record = || read_record(self.overview, self.reader, &edit.student);
        match kind {
            MarkKind::Comment { wording, lines, code } => {
                let found = new_wordings.get(wording).or_else(|| self.book.wording(wording));
                let found = found.ok_or_else(|| Refusal::invalid("There is no such comment."))?;
                self.check_criterion(found, [edit.student.as_str()].into_iter())?;
                if let (Some(lines), None) = (lines, &code) {
                    *code = record()?.file(&lines.file).and_then(|text| anchor(lines, text));
                    require(code.is_some(), &format!("The submission has no {lines}."))?;
                }
                code.as_deref().map_or(Ok(()), check_length)
            }
            MarkKind::Criterion { name, points, reason, automatic } => {
                let criteria =
                    record()?.inputs.map(|inputs| inputs.automatic.staff_report.criteria);
                let found =
                    criteria.into_iter().flatten().find(|criterion| criterion.name == *name);
                let criterion = found.ok_or_else(|| no_criterion(name))?;
                match points {
                    Some(points) => check_range(*points, Points::ZERO, criterion.max_score, name)?,
                    None => require(criterion.manual && !reason.is_empty(), "Give the points.")?,
                }
                *automatic = automatic.or(Some(criterion.score)).filter(|_| !criterion.manual);
                if criterion.manual { check_length(reason) } else { check_reason(reason) }
            }
            MarkKind::Score { points, reason } => {
                let StudentRecord { student, inputs, .. } = record()?;
                let most =
                    inputs.map(|inputs| highest_score(&inputs.automatic.staff_report.criteria));
                let most = most.unwrap_or_default().max(student.max_score);
                check_range(*points, Points::ZERO, most, "The score")?;
                check_reason(reason)
            }
            MarkKind::Decision { reason, .. } => check_length(reason),
            MarkKind::Dismissal { finding } => {
                let report = record()?.inputs.map(|inputs| inputs.automatic.staff_report);
                let mut found = report.iter().flat_map(|report| report.lint_findings());
                require(found.any(|it| it.id == *finding), "There is no such finding.")
            }
            MarkKind::Done => Ok(()),
            MarkKind::Wording(_) => Err(Refusal::invalid("A wording belongs to the class.")),
        }
    }
}

pub fn read_record(
    overview: &Overview,
    reader: &ResultsReader,
    id: &str,
) -> Result<StudentRecord, Refusal> {
    reader.scorable_record(overview.student(id)?).ok_or_else(|| {
        let message = format!(
            "This student's code and results are missing or damaged. To add them, run: {}",
            grading_command(reader)
        );
        Refusal::new(StatusCode::GONE, message)
    })
}

fn require(holds: bool, message: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::invalid(message)) }
}

fn no_criterion(name: &str) -> Refusal {
    Refusal::invalid(format!("There is no criterion called {}.", text::excerpt(name, 80)))
}

fn check_range(points: Points, least: Points, most: Points, what: &str) -> Result<(), Refusal> {
    let message = format!("{points} is out of range. {what} takes from {least} to {most} points.");
    require((least..=most).contains(&points), &message)
}

fn check_length(words: &str) -> Result<(), Refusal> {
    let length = words.chars().count();
    require(
        length <= MAX_CHARACTERS,
        &format!("This has {length} characters, and the most is {MAX_CHARACTERS}."),
    )
}

fn check_reason(reason: &str) -> Result<(), Refusal> {
    require(!reason.trim().is_empty(), "Give a reason. The student sees it.")?;
    check_length(reason)
}
