//! Bringing a results folder up to date with new marks. It needs nothing from outside the folder.

use std::collections::BTreeSet;
use std::path::Path;

use parking_lot::RwLock;

use super::export::GradebookExport;
use super::feedback::FeedbackComments;
use super::marks::MarkBook;
use super::render::{pages, score_with_marks};
use super::tables;
use crate::model::{Class, Error, Fault, Student};
use crate::report::html;
use crate::results::ResultsWriter;

/// A results folder that is locked for an update.
pub struct ClassUpdate {
    pub writer: ResultsWriter,
    class: Class,
    export: GradebookExport,
}

impl ClassUpdate {
    pub fn open(folder: &Path) -> Result<ClassUpdate, Error> {
        let (writer, class) = ResultsWriter::reopen(folder)?;
        let export = GradebookExport::stored(&writer.reader, &class)?;
        Ok(ClassUpdate { writer, class, export })
    }

    /// Writes the reports of the `changed` students, and the tables. The feedback archive would be
    /// out of date, so it is removed until it is packed again.
    pub fn apply(
        &mut self,
        book: &RwLock<MarkBook>,
        changed: &BTreeSet<String>,
        comments: &mut FeedbackComments,
    ) -> Result<(), Fault> {
        self.writer.remove_feedback()?;
        for row in self.class.students.iter_mut().filter(|row| changed.contains(&row.person.id)) {
            let record = self.writer.reader.scorable_record(row);
            let scored = record.and_then(|record| score_with_marks(&record, &book.read()));
            let Some(mut scored) = scored else { continue };
            let pages = pages(&scored);
            // Format 1 kept hidden cases only in the staff's page, which therefore stays.
            scored.record.student.has_staff_report |= row.has_staff_report;
            self.writer.write_student(&scored.record, &pages)?;
            comments.remove(&row.person.id);
            // The row may have a name from the gradebook, which the record lacks.
            *row = Student { person: row.person.clone(), ..scored.record.student };
        }
        self.class.settled = book.read().settled();
        self.export.write_gradebook(&mut self.class, &self.writer, comments)
    }

    pub fn pack_feedback(&mut self) -> Result<(), Fault> {
        self.export.write_feedback(&mut self.class, &self.writer)
    }

    /// The folder stays locked until this is dropped.
    pub fn write_tables(&self) -> Result<&Class, Fault> {
        let class = &self.class;
        self.writer.write_class(class, &html::class(class), tables::grades(class))?;
        Ok(class)
    }
}
