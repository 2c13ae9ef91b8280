//! Turning records into the files of a results folder. `grade`, `regrade` and `merge` end here.

use std::path::Path;

use itertools::Itertools;
use parking_lot::Mutex;

use super::adjustments::compare_with_result;
use super::export::GradebookExport;
use super::feedback::FeedbackComments;
use super::marks::MarkBook;
use super::render::{has_current_marks, pages, score_with_marks};
use super::similarity::{self, Fingerprints, StarterCode};
use super::summary::SummaryBuilder;
use super::{changes, tables};
use crate::model::{Class, ClassInfo, Error, Fault, Note, Question, Student};
use crate::report::html;
use crate::results::{
    KeptResult, MarkLog, ResultsReader, ResultsWriter, ScorePolicy, Sources, StudentPages,
    StudentRecord, Unfinished,
};
use crate::text;

pub struct ClassOutput {
    pub writer: ResultsWriter,
    info: ClassInfo,
    starter: StarterCode,
    marks: MarkBook,
    log: MarkLog,
    summary: Mutex<SummaryBuilder>,
}

impl ClassOutput {
    pub fn open(folder: &Path, info: ClassInfo, starter: &Sources) -> Result<ClassOutput, Error> {
        let writer = ResultsWriter::open(folder, &info, starter, Unfinished::Grading)?;
        ClassOutput::new(writer, info, starter)
    }

    pub fn new(
        writer: ResultsWriter,
        mut info: ClassInfo,
        starter: &Sources,
    ) -> Result<ClassOutput, Error> {
        let mut log = MarkLog::new(&writer.reader.folder);
        let marks = MarkBook::read(&mut log)?;
        let damaged = log.warnings().into_iter();
        info.questions.extend(damaged.map(|text| Question::warning("marks-damaged", &text, &text)));
        Ok(ClassOutput {
            writer,
            info,
            starter: StarterCode::new(starter),
            marks,
            log,
            summary: Mutex::default(),
        })
    }

    /// Whether a stored question is worked out anew by every run, and not only by one that grades.
    pub fn asks_again(question: &Question) -> bool {
        const CODES: [&str; 8] = [
            "marks-damaged",
            "unused-marks",
            "stale-gradebook",
            "gradebook-unscaled",
            "gradebook-maximum",
            "gradebook-display",
            "no-comment-column",
            Student::RESUBMISSION_WAITS,
        ];
        CODES.contains(&question.code.as_str())
    }

    pub fn has_marks(&self, id: &str) -> bool {
        self.marks.marks(id).next().is_some()
    }

    /// As `add`, for a record of an earlier run in the folder `source`.
    pub fn add_stored(&self, record: StudentRecord, source: &ResultsReader) -> Result<(), Fault> {
        let had_staff_page = record.student.has_staff_report;
        let (mut record, mut pages) = render(record, &self.marks);
        // Format 1 kept hidden cases only in the staff's page, which therefore stays.
        if let Some(pages) = pages.as_mut().filter(|p| had_staff_page && p.staff_html.is_none()) {
            pages.staff_html = source.staff_page(&record.student);
            record.student.has_staff_report = pages.staff_html.is_some();
        }
        self.add_rendered(record, pages)
    }

    /// Scores a student from the record's inputs and their marks, and writes their files.
    pub fn add(&self, record: StudentRecord) -> Result<(), Fault> {
        let (record, pages) = render(record, &self.marks);
        self.add_rendered(record, pages)
    }

    /// Keeps a student's automatic result. Their files are written only if the `policy` or their
    /// marks have changed.
    pub fn carry_over(
        &self,
        mut record: StudentRecord,
        policy: Option<&ScorePolicy>,
    ) -> Result<(), Fault> {
        let mut is_current = has_current_marks(&record, &self.marks);
        if let Some((inputs, policy)) = record.inputs.as_mut().zip(policy) {
            let mut policy = policy.clone();
            compare_with_result(&mut policy, &inputs.automatic.staff_report);
            is_current &= inputs.policy == policy;
            inputs.policy = policy;
        }
        if is_current {
            self.summarize(record);
            return Ok(());
        }
        self.add(record)
    }

    /// Writes a student's files. If the grader failed on them, an earlier grade is kept instead.
    pub fn add_rendered(
        &self,
        record: StudentRecord,
        pages: Option<StudentPages>,
    ) -> Result<(), Fault> {
        let (record, pages) = match self.earlier_grade(&record.student) {
            Some(earlier) => keep(earlier, record, &self.marks),
            None => (record, pages),
        };
        match pages {
            Some(pages) => self.writer.write_student(&record, &pages)?,
            None => self.writer.write_record(&record)?,
        }
        self.summarize(record);
        Ok(())
    }

    fn summarize(&self, record: StudentRecord) {
        let fingerprints = Fingerprints::new(&record.sources, &self.starter);
        self.summary.lock().add(record, fingerprints);
    }

    /// If the grader failed on `now`: the record of an earlier run that graded this assignment.
    fn earlier_grade(&self, now: &Student) -> Option<StudentRecord> {
        if !now.faulted || now.score.is_some() {
            return None;
        }
        let earlier = self.writer.reader.record(&now.folder)?;
        let is_grade = match earlier.inputs.as_ref().map(|inputs| &inputs.automatic.staff_report) {
            Some(report) => report.assignment == self.info.assignment && report.score.is_some(),
            // A record of format 1 names no assignment, so `class.json` must vouch for it.
            None => {
                let previous = &self.writer.previous.as_ref()?.students;
                let is_same = |student: &Student| {
                    student.folder == now.folder
                        && student.spec_digest == earlier.student.spec_digest
                };
                earlier.student.score.is_some() && previous.iter().any(is_same)
            }
        };
        (is_grade && earlier.student.person.id == now.person.id).then_some(earlier)
    }

    /// Writes the files about the class as a whole.
    pub fn finish(self, export: &GradebookExport) -> Result<Class, Error> {
        let ClassOutput { writer, info, starter, marks, mut log, summary } = self;
        let (mut class, folders) = summary.into_inner().finish(info);
        (class.out_of, class.settled) = (export.out_of, marks.settled());
        let plain = std::mem::take(&mut class.info.warnings).into_iter();
        class.info.questions.extend(plain.map(|text| Question::warning("", "", text)));
        let unused = unused_marks(&marks, &class);
        class.info.questions.extend(unused);
        let mut is_rescaled = false;
        if let Some(previous) = &writer.previous {
            class.changes = changes::score_changes(&previous.students, &class.students);
            let warning = changes::maximum_warning(&previous.students, &class.students);
            is_rescaled = warning.is_some();
            class.info.questions.extend(warning);
        }
        if let Some(gradebook) = &export.gradebook {
            gradebook.add_names(&mut class);
        } else if let Some(stale) = writer.reader.existing_gradebook()
            && (is_rescaled || !class.changes.is_empty())
        {
            let warning = format!("{stale} has the old scores; give --gradebook to renew it");
            class.info.questions.push(Question::warning("stale-gradebook", stale, warning));
        }
        similarity::write_pair_pages(&mut class, &folders, &starter, &writer)?;
        export.write_gradebook(&mut class, &writer, &mut FeedbackComments::new())?;
        export.write_feedback(&mut class, &writer)?;
        let warnings = export.warnings(&class);
        // A merge starts from the warnings of its first folder.
        let all = class.info.questions.into_iter().chain(warnings);
        class.info.questions = all.unique_by(|one| (one.topic, one.message.clone())).collect();
        writer.write_similarity(tables::similarity(&class))?;
        writer.write_class(&class, &html::class(&class), tables::grades(&class))?;
        let found_damage = writer.found_damage;
        let mut has_newer_marks = false;
        log.read_new(|_, _| has_newer_marks = true)?;
        writer.finish(has_newer_marks.then_some(Unfinished::Marking))?;
        let newer = "marks were saved during this run; unless the marking page is still open, regrade again";
        class
            .info
            .questions
            .extend(has_newer_marks.then(|| Question::warning("newer-marks", "", newer)));
        // Not stored, since it is about the files that were replaced.
        let repaired =
            "class.json was damaged and is written anew, so changed scores are not listed";
        class
            .info
            .questions
            .extend(found_damage.then(|| Question::warning("class-damaged", "", repaired)));
        Ok(class)
    }
}

/// Marks are kept by the student's id, which another kind of download may change.
fn unused_marks(marks: &MarkBook, class: &Class) -> Option<Question> {
    let is_absent =
        |id: &&str| class.students.binary_search_by(|s| s.person.id.as_str().cmp(id)).is_err();
    let absent: Vec<&str> = marks.students().filter(is_absent).collect();
    (!absent.is_empty() && class.info.shard.is_none()).then(|| {
        let ids = text::some_of(&absent, 5);
        let message = format!("the marks of {ids} are kept, but they have no submission now");
        Question::warning("unused-marks", absent.join(" "), message)
    })
}

/// The record with its final score, and its pages. Without inputs it stays as it is.
fn render(mut record: StudentRecord, marks: &MarkBook) -> (StudentRecord, Option<StudentPages>) {
    if let Some(inputs) = &mut record.inputs {
        compare_with_result(&mut inputs.policy, &inputs.automatic.staff_report);
    }
    let Some(scored) = score_with_marks(&record, marks) else { return (record, None) };
    let pages = pages(&scored);
    (scored.record, Some(pages))
}

/// The `earlier` automatic result under the policy of the `failed` run.
fn keep(
    mut earlier: StudentRecord,
    mut failed: StudentRecord,
    marks: &MarkBook,
) -> (StudentRecord, Option<StudentPages>) {
    let (old, new) = (&mut earlier.student, &failed.student);
    let fault = new.notes.first().map_or("", |note| &note.message);
    let note = |caveat| {
        Note::for_review(
            "earlier-grade",
            format!("This grade is from an earlier run{caveat}. This run gave: {fault}"),
        )
    };
    let (Some(stored), Some(inputs)) = (earlier.inputs.take(), &mut failed.inputs) else {
        // Format 1 stored no inputs to score again. An earlier such note is in first place.
        let replaced = usize::from(old.faulted).min(old.notes.len());
        old.notes.splice(..replaced, [note(", without any newer lateness or adjustments")]);
        (old.faulted, old.outdated) = (true, true);
        return (earlier, None);
    };
    let is_outdated =
        old.submission_digest != new.submission_digest || old.spec_digest != new.spec_digest;
    let note = note(if is_outdated { ", of another submission or spec" } else { "" });
    inputs.automatic = stored.automatic;
    inputs.automatic.kept = Some(KeptResult { note, is_outdated });
    render(
        StudentRecord { sources: earlier.sources, other_files: earlier.other_files, ..failed },
        marks,
    )
}
