//! Scoring a student under the current marks, and rendering their reports.

use super::marks::{MarkBook, hand_marks};
use super::record::{ScoredStudent, score_student};
use crate::report::{html, json};
use crate::results::{StudentPages, StudentRecord};

/// `None` for a record without inputs, whose score cannot be computed again.
pub fn score_with_marks(record: &StudentRecord, book: &MarkBook) -> Option<ScoredStudent> {
    let mut inputs = record.inputs.clone()?;
    inputs.marks = hand_marks(book, record, &inputs);
    Some(score_student(record, inputs))
}

/// Whether the record was scored under the marks that the book has now.
pub fn has_current_marks(record: &StudentRecord, book: &MarkBook) -> bool {
    record.inputs.as_ref().is_none_or(|inputs| inputs.marks == hand_marks(book, record, inputs))
}

pub fn pages(scored: &ScoredStudent) -> StudentPages {
    let source = |path: &str| scored.record.file(path).map(str::to_owned);
    let student = &scored.record.student;
    let staff_page = || html::staff_report(&scored.staff_report, &student.person, &source);
    StudentPages {
        json: json::render(&scored.student_report),
        html: html::student(&scored.student_report, &source),
        staff_html: student.has_staff_report.then(staff_page),
    }
}
