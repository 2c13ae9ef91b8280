//! What both kinds of merge do with students whom another run graded. Neither runs a program.

use std::collections::HashMap;

use crate::class::export::GradebookExport;
use crate::class::output::ClassOutput;
use crate::class::resubmission::waiting_note;
use crate::model::{ClassInfo, Error, Question, Student};
use crate::results::{Resubmission, Resubmissions, ResultsReader, ResultsWriter, StudentRecord};

/// Stores the resubmissions, with those first that these students' results are of. Returns a
/// warning for each whose student has no result at all.
pub fn store_resubmissions(
    resubmissions: &mut Resubmissions,
    students: &[&Student],
    writer: &ResultsWriter,
) -> Result<Vec<Question>, Error> {
    let graded: HashMap<&String, &String> =
        students.iter().map(|student| (&student.person.id, &student.submission_digest)).collect();
    resubmissions.current.sort_by_cached_key(|one| {
        let (id, digest) = one.key();
        (graded.get(&id) != Some(&&digest), id, digest)
    });
    writer.write_resubmissions(resubmissions.clone())?;
    let unknown = resubmissions.current.iter().filter(|one| !graded.contains_key(&one.student.id));
    let warning = |Resubmission { student, .. }: &Resubmission| {
        let message = format!("the resubmission of {student} is not graded yet; regrade the class");
        Question::warning(Student::RESUBMISSION_WAITS, &student.id, message)
    };
    Ok(unknown.map(warning).collect())
}

/// Scores a student from their record in `source`. Returns false if their files there are damaged.
pub fn add_student(
    mut record: StudentRecord,
    source: &ResultsReader,
    resubmissions: &Resubmissions,
    output: &ClassOutput,
) -> Result<bool, Error> {
    let student = &record.student;
    if record.inputs.is_none() && output.has_marks(&student.person.id) {
        record.inputs = source.scorable_record(student).and_then(|scorable| scorable.inputs);
    }
    let Some(inputs) = &mut record.inputs else {
        let Some(pages) = source.pages(student) else { return Ok(false) };
        output.add_rendered(record, Some(pages))?;
        return Ok(true);
    };
    let is_theirs = |one: &&Resubmission| {
        format!(" + {} + ", record.submission_name).contains(&format!(" + {} + ", one.student.id))
    };
    let theirs: Vec<_> = resubmissions.current.iter().filter(is_theirs).collect();
    inputs.download_notes.retain(|note| note.code != Student::RESUBMISSION_WAITS);
    let graded = Some(inputs.automatic.submission_digest.as_str());
    inputs.download_notes.extend(waiting_note(&theirs, graded));
    output.writer.write_archives(&theirs)?;
    output.add_stored(record, source)?;
    Ok(true)
}

/// Whether the students were graded with a due date and no times, and the gradebook has their times.
pub fn lack_times(students: &[&Student], info: &ClassInfo, export: &GradebookExport) -> bool {
    info.late_policy.is_some()
        && students.iter().all(|student| student.days_late.is_none())
        && export.gradebook.as_ref().is_some_and(|book| book.has_time_of(students, &info.platform))
}
