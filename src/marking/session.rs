//! One run of `whymark mark` on a results folder: everything that the page can ask for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use parking_lot::RwLock;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::edits::{Edit, Editor, read_record};
use super::overview::{Overview, Row};
use super::publisher::Publisher;
use super::refusal::Refusal;
use super::student::{Marking, Work, grading_command};
use crate::class::{MarkBook, Upload, Version, uploads};
use crate::model::{Class, Error};
use crate::results::{MarkKind, MarkLog, ResultsReader, Unfinished, WHOLE_CLASS};

pub struct Session {
    pub reader: ResultsReader,
    log: MarkLog,
    book: Arc<RwLock<MarkBook>>,
    publisher: Arc<Publisher>,
    overview: Overview,
    /// How often the class has been loaded. A regrade makes it load again.
    loads: usize,
}

/// How much of the session the page has been told.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Revision {
    loads: usize,
    rows: usize,
    wordings: usize,
}

/// What the page has and wants. Every request says so, and every answer brings the page up to date.
#[derive(Deserialize)]
pub struct PageRequest {
    /// From the last answer.
    revision: Option<Revision>,
    /// The student to show.
    student: Option<String>,
    /// The page has that student's work already, unless the class has been loaded again.
    #[serde(default)]
    has_work: bool,
    #[serde(default)]
    edits: Vec<Edit>,
}

#[derive(Default, Serialize)]
pub struct Answer<'a> {
    revision: Revision,
    /// Those that have changed.
    rows: Vec<&'a Row>,
    /// The request's edits as they were stored, for undoing them.
    saved: Vec<Edit>,
    problems: Vec<String>,
    /// By id: the open student's, and those that have changed, or with `class` the reusable ones.
    wordings: BTreeMap<String, Vec<Version>>,
    /// The id of the wording that each number key gives, from 1 up.
    number_keys: Vec<Option<String>>,
    /// Given when `rows` is the whole class.
    class: Option<Value>,
    marking: Option<Marking>,
    work: Option<Work>,
    /// Why the student cannot be shown.
    missing: Option<String>,
}

impl Session {
    pub fn open(folder: &Path) -> Result<Session, Error> {
        let book = Arc::default();
        let mut session = Session {
            reader: ResultsReader::new(folder),
            log: MarkLog::new(folder),
            publisher: Publisher::start(folder.to_owned(), Arc::clone(&book)),
            book,
            overview: Overview::default(),
            loads: 0,
        };
        session.catch_up()?;
        Ok(session)
    }

    /// Takes in what other processes have written: marks, or a regrade.
    fn catch_up(&mut self) -> Result<(), Error> {
        let mut changed = BTreeSet::new();
        let read =
            self.log.read_new(|id, change| changed.extend(self.book.write().add(id, change)));
        let needs_update = match self.publisher.foreign_version() {
            Some(version) => {
                let class = self.reader.required_class()?;
                let lacks_feedback =
                    class.feedback.as_ref().is_some_and(|feedback| feedback.files > 0)
                        && !self.reader.feedback_path().exists();
                let is_behind = lacks_feedback
                    || class.settled != self.book.read().settled()
                    || Unfinished::of(&self.reader.folder) == Some(Unfinished::Marking);
                (self.overview, changed) = Overview::load(class, &self.reader, &self.book.read());
                self.publisher.set_loaded(version);
                self.loads += 1;
                is_behind
            }
            None => {
                self.overview.refresh(&changed, &self.reader, &self.book.read());
                false
            }
        };
        if needs_update || !changed.is_empty() {
            self.publisher.queue(changed);
        }
        read
    }

    /// Saves any edits, and tells the page what has changed.
    pub fn exchange(&mut self, mut request: PageRequest) -> Result<Answer<'_>, Refusal> {
        self.catch_up()?;
        if !request.edits.is_empty() {
            self.save(&mut request.edits)?;
        }
        request.edits.retain(|edit| !edit.only_checks);
        let since = request.revision.filter(|revision| revision.loads == self.loads);
        let (book, overview) = (self.book.read(), &self.overview);
        let mut answer = Answer {
            revision: Revision {
                loads: self.loads,
                rows: overview.revision(),
                wordings: book.wording_revision(),
            },
            rows: overview.rows(since.map(|since| since.rows)),
            number_keys: book.number_keys().to_vec(),
            saved: request.edits,
            problems: self.problems(),
            ..Answer::default()
        };
        answer.class = since.is_none().then(|| {
            json!({
                "assignment": overview.assignment,
                "max_score": overview.max_score,
                "criteria": overview.criteria,
                "causes": overview.causes,
                "grading_command": grading_command(&self.reader),
            })
        });
        let mut wordings: Vec<&str> = match since {
            Some(since) => book.reworded_since(since.wordings).collect(),
            None => book.reusable().collect(),
        };
        if let Some(id) = &request.student {
            match read_record(overview, &self.reader, id) {
                Ok(record) => {
                    let student = overview.student(id)?;
                    let teammates = overview.teammates(student).cloned().collect();
                    answer.marking = Some(Marking::new(&record, teammates, &book));
                    let needs_work = since.is_none() || !request.has_work;
                    answer.work = needs_work.then(|| Work::new(student, &record));
                }
                Err(refusal) => answer.missing = Some(refusal.message),
            }
            wordings.extend(book.wordings_of(id));
        }
        let versions = |id: &str| {
            Some((id.to_owned(), book.wording_slot(id)?.versions().into_iter().cloned().collect()))
        };
        answer.wordings = wordings.into_iter().filter_map(versions).collect();
        Ok(answer)
    }

    fn save(&mut self, edits: &mut [Edit]) -> Result<(), Refusal> {
        let change =
            Editor { overview: &self.overview, reader: &self.reader, book: &self.book.read() }
                .change(edits)?;
        if change.entries.is_empty() {
            return Ok(());
        }
        let changed = self.publisher.record(|| {
            let id = self.log.append(&change)?;
            Ok(self.book.write().add(&id, change))
        })?;
        self.overview.refresh(&changed, &self.reader, &self.book.read());
        Ok(())
    }

    pub fn problems(&self) -> Vec<String> {
        let behind = |error| {
            format!("Marks are saved, but the reports and tables do not show them yet: {error}.")
        };
        self.publisher.error().map(behind).into_iter().chain(self.log.warnings()).collect()
    }

    /// The edits that take a comment from everyone who has it.
    pub fn removals(&mut self, wording: &str) -> Result<Vec<Edit>, Refusal> {
        self.catch_up()?;
        let book = self.book.read();
        let mut edits = Vec::new();
        for student in book.recipients(wording).filter(|id| self.overview.student(id).is_ok()) {
            for (_, slot) in book.slots(student) {
                let kind = slot.current().map(|mark| &mark.kind);
                if matches!(kind, Some(MarkKind::Comment { wording: own, .. }) if own == wording) {
                    let before =
                        slot.versions().into_iter().map(|version| version.mark.clone()).collect();
                    edits.push(Edit {
                        student: student.to_owned(),
                        before,
                        after: None,
                        only_checks: false,
                    });
                }
            }
        }
        Ok(edits)
    }

    /// What is left to do for the class as a whole, once every file is up to date.
    pub fn summary(&mut self) -> Result<Value, Refusal> {
        let class = self.finish()?;
        let upload = |upload: Upload| {
            let name =
                upload.file.as_ref().and_then(|file| Some(file.file_name()?.to_string_lossy()));
            json!({"file": name, "advice": upload.advice})
        };
        let book = self.book.read();
        let decisions =
            book.marks(WHOLE_CLASS).filter(|mark| matches!(mark.kind, MarkKind::Decision { .. }));
        Ok(json!({
            "questions": class.question_lists(),
            "decisions": decisions.collect::<Vec<_>>(),
            "uploads": uploads(&class, &self.reader).into_iter().map(upload).collect::<Vec<_>>(),
            "has_feedback": class.feedback.is_some(),
        }))
    }

    /// Brings every file up to date, and returns the class.
    pub fn finish(&mut self) -> Result<Class, Error> {
        self.catch_up()?;
        self.publisher.flush()?;
        Ok(self.reader.required_class()?)
    }
}
