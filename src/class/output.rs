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
use crate::results::{ResultsWriter, Sources, StudentPages, StudentRecord};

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

    /// Scores a student from the record's inputs, and writes their files. With `stored_pages`
    /// the record is written as it is, because one of release 1 has no inputs.
    pub fn add(
        &self,
        mut record: StudentRecord,
        stored_pages: Option<StudentPages>,
    ) -> Result<(), Fault> {
        let pages = match record.inputs.take_if(|_| stored_pages.is_none()) {
            Some(inputs) => {
                let (scored, student_report, staff_report) = score_student(record, inputs);
                record = scored;
                Some(StudentPages {
                    json: json::render(&student_report),
                    html: html::student(&student_report),
                    staff_html: record
                        .student
                        .has_staff_report
                        .then(|| html::student(&staff_report)),
                })
            }
            None => stored_pages,
        };
        match (self.earlier_grade(&record.student), pages) {
            (None, Some(pages)) => self.writer.write_student(&record, &pages)?,
            (earlier, _) => {
                record = earlier.unwrap_or(record);
                self.writer.write_record(&record)?;
            }
        }
        let fingerprints = Fingerprints::new(&record.sources, &self.starter);
        self.summary.lock().add(record, fingerprints);
        Ok(())
    }

    /// If the grader failed on `now` and an earlier run gave a grade: that run's record, flagged.
    fn earlier_grade(&self, now: &Student) -> Option<StudentRecord> {
        if !now.faulted || now.score.is_some() {
            return None;
        }
        let mut record = self.writer.reader.record(&now.folder)?;
        let kept = &mut record.student;
        if kept.person.id != now.person.id || kept.score.is_none() {
            return None;
        }
        let is_outdated =
            kept.submission_digest != now.submission_digest || kept.spec_digest != now.spec_digest;
        let outdated = if is_outdated { ", of another submission or spec" } else { "" };
        let fault = now.notes.first().map_or("", |note| &note.message);
        let note = format!("This grade is from an earlier run{outdated}. This run gave: {fault}");
        // A grade that was kept before has such a note in first place already.
        let replaced = usize::from(kept.faulted).min(kept.notes.len());
        kept.notes.splice(..replaced, [Note::for_review(note)]);
        kept.faulted = true;
        Some(record)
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
            class.gradebook = Some(summary);
        } else if let Some(stale) = writer.reader.existing_gradebook()
            && (is_rescaled || !class.changes.is_empty())
        {
            let warning = format!("{stale} has the old scores; give --gradebook to renew it");
            class.info.warnings.push(warning);
        }
        let tables = [tables::grades(&class, export.out_of), tables::similarity(&class)];
        writer.finish(&class, &html::class(&class), tables)?;
        Ok(class)
    }
}
