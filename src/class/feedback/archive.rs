//! `feedback.zip`: each student's report, named and packed as the download's platform wants it.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Seek, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::comment::in_words;
use crate::class::gradebook::Gradebook;
use crate::class::record::student_report;
use crate::model::{Class, Fault, FeedbackSummary, Question, Report, Student, Topic};
use crate::report::{self, html};
use crate::results::{ResultsReader, ResultsWriter, StudentRecord};
use crate::submission::platform::{self, FeedbackFile, FileForm, LeftOut, Recipient};

/// Of the lines that a comment is on, plain text quotes this many.
const MAX_QUOTED_LINES: usize = 8;

/// The students who would get each file, by its name.
type Addressed<'a> = BTreeMap<String, (FileForm, Vec<&'a Student>)>;

pub fn pack(
    class: &Class,
    gradebook: Option<&Gradebook>,
    writer: &ResultsWriter,
) -> Result<FeedbackSummary, Fault> {
    let mut summary = FeedbackSummary::default();
    let Some(file_for) = platform::by_id(&class.info.platform).feedback.file else {
        return Ok(summary);
    };
    let ids = gradebook.and_then(|gradebook| gradebook.download_ids(class));
    let mut files = Addressed::new();
    for (index, student) in class.students.iter().enumerate() {
        let is_own_id = student.group.is_none() && student.download_entry.is_some();
        let own_id = is_own_id.then_some(student.person.id.as_str());
        let recipient = Recipient {
            id: ids.as_ref().map_or(own_id, |ids| ids[index]),
            group: student.group.as_deref(),
            name: student.person.name.as_deref(),
            download_entry: student.download_entry.as_deref(),
            folder: &student.folder,
        };
        match file_for(&recipient).and_then(|file| is_final(student).map(|()| file)) {
            Ok(FeedbackFile { path, form }) => {
                files.entry(path).or_insert((form, Vec::new())).1.push(student);
            }
            Err(why) => summary.questions.push(left_out(student, why)),
        }
    }
    writer.write_feedback(|file| {
        let mut archive = ZipWriter::new(file);
        for (path, (form, students)) in &files {
            match shared_report(students, &writer.reader) {
                Ok((report, record)) => {
                    add(&mut archive, path, &contents(*form, &report, &record)?)?;
                    summary.files += 1;
                }
                Err(why) => summary.questions.extend(students.iter().map(|s| left_out(s, why))),
            }
        }
        Ok(archive.finish().map(drop)?)
    })?;
    Ok(summary)
}

fn left_out(Student { person, .. }: &Student, (code, why): LeftOut) -> Question {
    let code = format!("feedback-{code}");
    Question::new(Topic::LeftOutOfFeedback, &code, &person.id, format!("{person}: {why}"))
}

fn is_final(student: &Student) -> Result<(), LeftOut> {
    if student.has_conflict {
        Err(("conflict", "markers disagree"))
    } else if student.faulted {
        Err(("fault", "whymark failed on this work"))
    } else if student.has_note(Student::RESUBMISSION_WAITS) {
        Err(("resubmission", "their resubmission is not graded yet"))
    } else {
        Ok(())
    }
}

/// The report for a file that all these students can open. It must tell nothing of just one.
fn shared_report(
    students: &[&Student],
    reader: &ResultsReader,
) -> Result<(Report, StudentRecord), LeftOut> {
    let mut shared: Option<(Report, StudentRecord)> = None;
    for student in students {
        let missing = ("no-record", "their record is missing, or of format 1; regrade the class");
        let record = reader.record(&student.folder).ok_or(missing)?;
        let mut report = student_report(&record).ok_or(missing)?;
        if students.len() > 1 {
            report.submission = student.group.clone().unwrap_or_default();
        }
        if shared.as_ref().is_some_and(|(other, _)| *other != report) {
            let why = "the group would share one file, and its members' reports differ";
            return Err(("reports-differ", why));
        }
        shared = Some((report, record));
    }
    shared.ok_or(("nobody", "nobody is named"))
}

fn add(archive: &mut ZipWriter<impl Write + Seek>, path: &str, contents: &[u8]) -> io::Result<()> {
    archive.start_file(path, SimpleFileOptions::default())?;
    archive.write_all(contents)
}

fn contents(form: FileForm, report: &Report, record: &StudentRecord) -> io::Result<Vec<u8>> {
    let page = || html::student(report, &|path| record.file(path).map(str::to_owned)).into_bytes();
    Ok(match form {
        FileForm::Html => page(),
        FileForm::Text => plain_text(report, record).into_bytes(),
        FileForm::Zip => {
            let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
            add(&mut archive, "report.html", &page())?;
            archive.finish()?.into_inner()
        }
        FileForm::Notebook => {
            let cell = serde_json::json!({"cell_type": "raw", "metadata": {}, "source": plain_text(report, record)});
            let notebook = serde_json::json!({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4});
            serde_json::to_vec(&notebook)?
        }
    })
}

fn plain_text(report: &Report, record: &StudentRecord) -> String {
    let mut lines = Vec::new();
    for criterion in &report.criteria {
        lines.extend(criterion.note.as_ref().map(|note| format!("\n{}: {note}", criterion.name)));
    }
    for comment in &report.comments {
        lines.push(format!("\n{}", in_words(comment)));
        let Some(range) = &comment.lines else { continue };
        let code =
            record.file(&range.file).and_then(|code| range.text_in(code)).unwrap_or_default();
        let quoted = (range.first..).zip(code.lines()).take(MAX_QUOTED_LINES);
        lines.extend(
            quoted.map(|(number, line)| format!("{number:>6} | {}", line.replace('\t', "    "))),
        );
    }
    let remarks =
        if lines.is_empty() { String::new() } else { format!("\nRemarks\n{}\n", lines.join("\n")) };
    format!(
        "This is the feedback on your work. It only has the name of the file that you sent.\n\n{}{}",
        report::text::unstyled(&report::text::render(report, false)),
        crate::text::visible(&remarks)
    )
}
