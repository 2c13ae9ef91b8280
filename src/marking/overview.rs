//! What the server keeps in memory of a class: a short row for each student. Their code and
//! reports are read when they are opened.

use std::collections::{BTreeMap, BTreeSet};

use hyper::StatusCode;
use serde::Serialize;

use super::causes::causes;
use super::refusal::Refusal;
use super::repair::{Repair, repair};
use crate::class::{MarkBook, ScoredStudent, has_current_marks, score_with_marks};
use crate::model::{Class, CriterionReport, Location, Points, Report, Student};
use crate::report::html;
use crate::results::{ResultsReader, StudentRecord};
use crate::{parallel, text};

/// Each holds one student's whole record.
const MAX_READERS: usize = 8;

#[derive(Default)]
pub struct Overview {
    pub assignment: String,
    pub max_score: Points,
    /// In the spec's order.
    pub criteria: Vec<Criterion>,
    /// By a cause's id: its title.
    pub causes: BTreeMap<String, String>,
    /// As `class.json` had them, by id.
    students: BTreeMap<String, Student>,
    rows: BTreeMap<String, Row>,
    /// The students of each submission that several share, by the group's name.
    teams: BTreeMap<String, Vec<String>>,
    /// The student of each row that has changed since loading, in order.
    changes: Vec<String>,
}

#[derive(Serialize)]
pub struct Criterion {
    pub name: String,
    pub max_score: Points,
    pub manual: bool,
}

#[derive(Serialize)]
pub struct Row {
    id: String,
    name: Option<String>,
    aliases: Vec<String>,
    submission: String,
    score: Option<Points>,
    is_marked: bool,
    needs_review: bool,
    is_outdated: bool,
    has_conflict: bool,
    is_late: bool,
    has_failures: bool,
    /// The names of those that apply to this work.
    criteria: Vec<String>,
    /// How its cases failed, such as "did not build", for searching.
    failures: BTreeSet<&'static str>,
    /// By the cause's id: the line that it concerns in this student's code.
    causes: BTreeMap<String, Option<Location>>,
    /// The ids of their comments' wordings.
    wordings: BTreeSet<String>,
    repair: Option<Repair>,
}

/// What one student adds to the overview.
struct Entry {
    row: Row,
    /// By a cause's id: its title.
    titles: Vec<(String, String)>,
    criteria: Vec<Criterion>,
}

impl Overview {
    /// Also returns the students whose files do not show their current marks.
    pub fn load(
        class: Class,
        reader: &ResultsReader,
        book: &MarkBook,
    ) -> (Overview, BTreeSet<String>) {
        let mut overview = Overview { assignment: class.info.assignment, ..Overview::default() };
        let read = |student: &Student| {
            let record = reader.scorable_record(student);
            let is_current = |record: &StudentRecord| {
                let row = &record.student;
                let is_in_class = (row.score, &row.notes, &row.criteria)
                    == (student.score, &student.notes, &student.criteria);
                is_in_class && has_current_marks(record, book)
            };
            (Entry::new(student, record.as_ref(), book), record.as_ref().is_none_or(is_current))
        };
        let entries = parallel::map(parallel::cores().min(MAX_READERS), &class.students, read);
        let mut stale = BTreeSet::new();
        for (student, (entry, is_current)) in class.students.into_iter().zip(entries) {
            let id = student.person.id.clone();
            stale.extend((!is_current).then(|| id.clone()));
            if let Some(group) = &student.group {
                overview.teams.entry(group.clone()).or_default().push(id.clone());
            }
            overview.max_score = overview.max_score.max(student.max_score);
            overview.add(entry);
            overview.students.insert(id, student);
        }
        let position = |name: &String| class.info.criteria.iter().position(|other| other == name);
        overview.criteria.sort_by_key(|criterion| position(&criterion.name));
        (overview, stale)
    }

    /// Scores these students again.
    pub fn refresh(&mut self, ids: &BTreeSet<String>, reader: &ResultsReader, book: &MarkBook) {
        for student in
            ids.iter().filter_map(|id| self.students.get(id).cloned()).collect::<Vec<_>>()
        {
            self.add(Entry::new(&student, reader.scorable_record(&student).as_ref(), book));
            self.changes.push(student.person.id);
        }
    }

    pub fn student(&self, id: &str) -> Result<&Student, Refusal> {
        let unknown = || format!("{} is not in this class.", text::excerpt(id, 80));
        self.students.get(id).ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, unknown()))
    }

    /// The others who share the student's submission.
    pub fn teammates<'a>(&'a self, student: &'a Student) -> impl Iterator<Item = &'a String> {
        let team = student.group.as_ref().and_then(|group| self.teams.get(group));
        let is_teammate = |id: &&String| {
            let work = self.students.get(*id).map(|other| &other.submission_digest);
            **id != student.person.id && work == Some(&student.submission_digest)
        };
        team.into_iter().flatten().filter(is_teammate)
    }

    /// Work that could not be read has no criteria yet, and may come to have any.
    pub fn lacks_criterion(&self, id: &str, name: &str) -> bool {
        let own = self.rows.get(id).map_or(&[][..], |row| &row.criteria);
        !own.is_empty() && own.iter().all(|other| other != name)
    }

    /// Grows with every change to a row.
    pub fn revision(&self) -> usize {
        self.changes.len()
    }

    /// The rows that have changed since a revision, or all.
    pub fn rows(&self, since: Option<usize>) -> Vec<&Row> {
        match since.and_then(|revision| self.changes.get(revision..)) {
            Some(ids) => {
                BTreeSet::from_iter(ids).into_iter().filter_map(|id| self.rows.get(id)).collect()
            }
            None => self.rows.values().collect(),
        }
    }

    fn add(&mut self, Entry { row, titles, criteria }: Entry) {
        for (id, title) in titles {
            self.causes.entry(id).or_insert(title);
        }
        for found in criteria {
            if self.criteria.iter().all(|known| known.name != found.name) {
                self.criteria.push(found);
            }
        }
        self.rows.insert(row.id.clone(), row);
    }
}

impl Entry {
    fn new(stored: &Student, record: Option<&StudentRecord>, book: &MarkBook) -> Entry {
        let scored = record.and_then(|record| score_with_marks(record, book));
        let student = scored.as_ref().map_or(stored, |scored| &scored.record.student);
        let inputs = scored.as_ref().and_then(|scored| scored.record.inputs.as_ref());
        let report = scored.as_ref().map(|scored| &scored.staff_report);
        let causes = scored.as_ref().map(causes).unwrap_or_default();
        let row = Row {
            id: stored.person.id.clone(),
            name: stored.person.name.clone(),
            aliases: stored.person.aliases.clone(),
            submission: student.submission_digest.clone(),
            score: student.score,
            is_marked: scored.as_ref().is_some_and(is_marked),
            needs_review: student.needs_review(),
            is_outdated: inputs.is_some_and(|inputs| inputs.marks.is_outdated),
            has_conflict: student.has_conflict,
            is_late: student.days_late > Some(0),
            has_failures: inputs
                .is_some_and(|inputs| !inputs.automatic.staff_report.nothing_lost()),
            criteria: report.iter().flat_map(|r| &r.criteria).map(|c| c.name.clone()).collect(),
            failures: report.map(failures).unwrap_or_default(),
            causes: causes.iter().map(|it| (it.id.clone(), it.location.clone())).collect(),
            wordings: book.wordings_of(&stored.person.id).map(str::to_owned).collect(),
            repair: inputs.and_then(|inputs| {
                let report = &inputs.automatic.staff_report;
                repair(&stored.person.id, &student.submission_digest, report, book)
            }),
        };
        let criterion = |found: &CriterionReport| {
            let (name, max_score, manual) = (found.name.clone(), found.max_score, found.manual);
            Criterion { name, max_score, manual }
        };
        Entry {
            row,
            titles: causes.into_iter().map(|cause| (cause.id, cause.title)).collect(),
            criteria: report.iter().flat_map(|report| &report.criteria).map(criterion).collect(),
        }
    }
}

fn failures(report: &Report) -> BTreeSet<&'static str> {
    let verdicts = report.cases.iter().map(|case| case.verdict);
    verdicts.filter(|verdict| verdict.is_failure()).map(html::verdict_label).collect()
}

/// Points from comments alone do not finish a criterion, since a whole group may have been given them.
fn is_marked(scored: &ScoredStudent) -> bool {
    let Some(inputs) = &scored.record.inputs else { return false };
    let (policy, marks) = (&inputs.policy, &inputs.marks);
    let has_points =
        |name: &String| marks.criteria.iter().chain(&policy.marks).any(|(other, _)| other == name);
    let mut manual =
        scored.staff_report.criteria.iter().filter(|criterion| criterion.manual).peekable();
    let is_complete = match manual.peek() {
        Some(_) => manual.all(|criterion| has_points(&criterion.name)),
        None => marks.is_done,
    };
    let is_fixed = marks.fixed_score.is_some() || policy.fixed_score.is_some();
    let has_score = scored.staff_report.score.is_some();
    has_score && (is_complete || is_fixed) && !marks.is_outdated && !marks.has_conflict
}
