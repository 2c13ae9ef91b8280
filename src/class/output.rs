//! Turning records into the files of a results folder. `grade` and `merge` both end here.

use std::path::Path;

use parking_lot::Mutex;

use super::gradebook::Gradebook;
use super::record::score_student;
use super::similarity::{self, Fingerprints, StarterCode};
use super::summary::SummaryBuilder;
use super::{changes, tables};
use crate::model::{Class, ClassInfo, Error, Fault, Note, PairComparison, Points, Student};
use crate::report::{html, json};
use crate::results::{KeptResult, ResultsWriter, Sources, StudentPages, StudentRecord};

/// How many of the most similar pairs get a side-by-side page.
const PAIR_PAGES: usize = 25;

pub struct GradebookExport {
    pub gradebook: Option<Gradebook>,
    /// The maximum to scale scores to.
    pub out_of: Option<Points>,
}

pub struct ClassOutput {
    writer: ResultsWriter,
    info: ClassInfo,
    starter: StarterCode,
    summary: Mutex<SummaryBuilder>,
}

impl ClassOutput {
    pub fn open(folder: &Path, info: ClassInfo, starter: &Sources) -> Result<ClassOutput, Error> {
        let writer = ResultsWriter::open(folder, &info, starter)?;
        Ok(ClassOutput {
            writer,
            info,
            starter: StarterCode::new(starter),
            summary: Mutex::default(),
        })
    }

    /// Scores a student from the record's inputs, and writes their files.
    pub fn add(&self, record: StudentRecord) -> Result<(), Fault> {
        let (record, pages) = render(record);
        self.add_rendered(record, pages)
    }

    /// Writes a student's files. If the grader failed on them, an earlier grade is kept instead.
    pub fn add_rendered(
        &self,
        record: StudentRecord,
        pages: Option<StudentPages>,
    ) -> Result<(), Fault> {
        let (record, pages) = match self.earlier_grade(&record.student) {
            Some(earlier) => keep(earlier, record),
            None => (record, pages),
        };
        match pages {
            Some(pages) => self.writer.write_student(&record, &pages)?,
            None => self.writer.write_record(&record)?,
        }
        let fingerprints = Fingerprints::new(&record.sources, &self.starter);
        self.summary.lock().add(record, fingerprints);
        Ok(())
    }

    /// If the grader failed on `now`: the record of an earlier run that graded this assignment.
    fn earlier_grade(&self, now: &Student) -> Option<StudentRecord> {
        if !now.faulted || now.score.is_some() {
            return None;
        }
        let earlier = self.writer.reader.record(&now.folder)?;
        let is_grade = match earlier.inputs.as_ref().map(|inputs| &inputs.automatic.staff_report) {
            Some(report) => report.assignment == self.info.assignment && report.score.is_some(),
            // A record of release 1 names no assignment, so `class.json` must vouch for it.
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
    pub fn finish(self, export: &GradebookExport) -> Result<Class, Fault> {
        let ClassOutput { writer, info, starter, summary } = self;
        let (mut class, folders) = summary.into_inner().finish(info);
        let mut is_rescaled = false;
        if let Some(previous) = &writer.previous {
            class.changes = changes::score_changes(&previous.students, &class.students);
            let warning = changes::maximum_warning(&previous.students, &class.students);
            is_rescaled = warning.is_some();
            class.info.warnings.extend(warning);
        }
        let sources = |name: &String| Some(writer.reader.record(folders.get(name)?)?.sources);
        for rank in 1..=PAIR_PAGES {
            let page = class.similarity.get(rank - 1).map(|pair| {
                let [a, b] = [&pair.a, &pair.b].map(|name| sources(name).unwrap_or_default());
                let sides = similarity::side_by_side(&a, &b, &starter);
                html::pair(&PairComparison { pair, sides })
            });
            let page = writer.write_pair_page(rank, page.as_deref())?;
            if let Some(pair) = class.similarity.get_mut(rank - 1) {
                pair.page = Some(page);
            }
        }
        if let Some(gradebook) = &export.gradebook {
            gradebook.add_names(&mut class);
            let (contents, mut summary) = gradebook.fill(&class, export.out_of);
            summary.file = writer.write_gradebook(&gradebook.extension, &contents)?;
            let unscaled = "the gradebook gives no maximum, so scores are not scaled; see --out-of";
            class.info.warnings.extend(summary.out_of.is_none().then(|| unscaled.to_owned()));
            class.info.warnings.extend(gradebook.warning().cloned());
            class.gradebook = Some(summary);
        } else if let Some(stale) = writer.reader.existing_gradebook()
            && (is_rescaled || !class.changes.is_empty())
        {
            let warning = format!("{stale} has the old scores; give --gradebook to renew it");
            class.info.warnings.push(warning);
        }
        let tables = [tables::grades(&class, export.out_of), tables::similarity(&class)];
        let found_damage = writer.found_damage;
        writer.finish(&class, &html::class(&class), tables)?;
        // Not stored, since it is about the files that were replaced.
        let repaired =
            "class.json was damaged and is written anew, so changed scores are not listed";
        class.info.warnings.extend(found_damage.then(|| repaired.to_owned()));
        Ok(class)
    }
}

/// The record with its final score, and its pages. Without inputs it stays as it is.
fn render(mut record: StudentRecord) -> (StudentRecord, Option<StudentPages>) {
    let Some(inputs) = record.inputs.take() else { return (record, None) };
    let (record, student_report, staff_report) = score_student(record, inputs);
    let source = |path: &str| record.sources.get(path).cloned();
    let pages = StudentPages {
        json: json::render(&student_report),
        html: html::student(&student_report, &source),
        staff_html: record.student.has_staff_report.then(|| html::student(&staff_report, &source)),
    };
    (record, Some(pages))
}

/// The `earlier` automatic result under the policy of the `failed` run.
fn keep(
    mut earlier: StudentRecord,
    mut failed: StudentRecord,
) -> (StudentRecord, Option<StudentPages>) {
    let (old, new) = (&mut earlier.student, &failed.student);
    let fault = new.notes.first().map_or("", |note| &note.message);
    let note = |caveat| {
        Note::for_review(format!(
            "This grade is from an earlier run{caveat}. This run gave: {fault}"
        ))
    };
    let (Some(stored), Some(inputs)) = (earlier.inputs.take(), &mut failed.inputs) else {
        // Release 1 stored no inputs to score again. An earlier such note is in first place.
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
    render(StudentRecord { sources: earlier.sources, ..failed })
}
