//! What the page shows of one student.

use std::collections::BTreeMap;

use serde::Serialize;

use super::causes::causes;
use crate::class::{MarkBook, Version, placed_comments, score_with_marks};
use crate::model::{
    Adjustment, AdjustmentKind, Comment, CriterionReport, Fix, Location, Points, Report, Student,
};
use crate::report::html::{self, CellRow, FlaggedLine, Listing};
use crate::results::{MarkKind, Question, ResultsReader, StudentRecord};
use crate::syntax::notebook;
use crate::text;

/// The part that marking does not change.
#[derive(Serialize)]
pub struct Work {
    /// The program's file first.
    files: Vec<File>,
    flagged: Vec<FlaggedLine>,
    /// Each with its id.
    findings: Vec<(String, FlaggedLine)>,
    /// Each with its first line.
    fixes: Vec<(Location, Fix)>,
    /// Escaped HTML, with the hidden cases in full.
    results: String,
    /// The student's own page, relative to the results folder.
    report: String,
}

#[derive(Serialize)]
struct File {
    path: String,
    /// With invisible characters spelt out.
    label: String,
    /// Escaped HTML. `None` when the file is not text, or too large to have been kept.
    lines: Option<Vec<String>>,
    is_cut: bool,
    /// One for each line of a notebook.
    cells: Vec<CellRow>,
}

#[derive(Default, Serialize)]
pub struct Marking {
    id: String,
    submission: String,
    teammates: Vec<String>,
    score: Option<Points>,
    max_score: Points,
    criteria: Vec<Criterion>,
    /// All but those of comments, which the page shows with the comments.
    adjustments: Vec<Adjustment>,
    questions: Vec<Asked>,
    notes: Vec<String>,
    /// Each cause's id, with this student's message. The most telling comes first.
    causes: Vec<(String, String)>,
    /// By key.
    marks: BTreeMap<String, Vec<Version>>,
    /// Each with its key.
    comments: Vec<(String, Comment)>,
    /// The record lacks what it takes to compute the score again.
    needs_grading: bool,
}

/// A note that asks for a person.
#[derive(Serialize)]
struct Asked {
    question: Question,
    /// That of a new decision.
    key: String,
    /// What was decided.
    reason: Option<String>,
    /// Those of its stored decisions. One of format 1 has another key than a new one.
    keys: Vec<String>,
}

#[derive(Serialize)]
struct Criterion {
    name: String,
    score: Points,
    max_score: Points,
    manual: bool,
    extra_credit: bool,
    automatic: Points,
    from_file: Option<Adjustment>,
    remark: String,
}

impl Work {
    pub fn new(student: &Student, record: &StudentRecord) -> Work {
        let no_report = Report::default();
        let report =
            record.inputs.as_ref().map_or(&no_report, |inputs| &inputs.automatic.staff_report);
        let scripts = record.sources.iter();
        let notebooks: Vec<String> =
            scripts.filter_map(|(path, code)| notebook::source_of(path, code.as_bytes())).collect();
        let is_shown =
            |path: &String| record.sources.contains_key(path) || notebooks.contains(path);
        let others = record.other_files.keys().filter(|path| !is_shown(path));
        let file = |path: &String| {
            let listing = record.file(path).map(|text| Listing::new(path, text));
            File {
                path: path.clone(),
                label: text::excerpt(listing.as_ref().map_or(path, |it| &it.name), usize::MAX),
                cells: listing.as_ref().map(|it| it.cells.clone()).unwrap_or_default(),
                lines: listing.map(|listing| listing.lines),
                is_cut: record.sources.contains_key(path) && record.other_files.contains_key(path),
            }
        };
        let mut files: Vec<File> = record.sources.keys().chain(others).map(file).collect();
        files.sort_by_key(|file| (Some(&file.path) != report.entry.as_ref(), file.lines.is_none()));
        Work {
            files,
            fixes: report
                .explanations
                .iter()
                .filter_map(|e| e.location.clone().zip(e.fix.clone()))
                .collect(),
            flagged: html::flagged_lines(report),
            findings: report.lint_findings().map(|it| (it.id.clone(), it.into())).collect(),
            results: html::results(&Report { command: None, notes: Vec::new(), ..report.clone() }),
            report: ResultsReader::report_name(student),
        }
    }
}

impl Marking {
    pub fn new(record: &StudentRecord, teammates: Vec<String>, book: &MarkBook) -> Marking {
        let scored = score_with_marks(record, book);
        let student = scored.as_ref().map_or(&record.student, |scored| &scored.record.student);
        let slots = book.slots(&student.person.id);
        let marks =
            slots.map(|(key, slot)| (key.clone(), slot.versions().into_iter().cloned().collect()));
        let comments = placed_comments(book, record);
        let is_shown_elsewhere = |(adjustment, kind): &(&Adjustment, &AdjustmentKind)| match kind {
            AdjustmentKind::Staff => {
                comments.iter().any(|(_, comment)| comment.text == adjustment.reason)
            }
            _ => false,
        };
        let adjustments = student.adjustments.iter().zip(&student.adjustment_kinds);
        let adjustments =
            adjustments.filter(|pair| !is_shown_elsewhere(pair)).map(|pair| pair.0.clone());
        let questions = scored.iter().flat_map(|scored| &scored.questions).cloned();
        let questions: Vec<Asked> = questions
            .map(|(question, reason)| {
                let keys = decision_keys(book, &student.person.id, &question);
                Asked { key: question.key(), question, reason, keys }
            })
            .collect();
        let is_asked =
            |note: &String| questions.iter().any(|asked| note.starts_with(&asked.question.note));
        // The page says in its own way that the student is not marked yet.
        let notes = student.notes.iter().filter(|note| note.code != Student::PROVISIONAL);
        let notes = notes.filter(|note| !note.review || scored.is_none());
        Marking {
            id: student.person.id.clone(),
            submission: student.submission_digest.clone(),
            teammates,
            score: student.score,
            max_score: student.max_score,
            criteria: scored
                .as_ref()
                .map(|scored| criteria(record, &scored.staff_report))
                .unwrap_or_default(),
            adjustments: adjustments.collect(),
            notes: notes.map(|note| note.message.clone()).filter(|note| !is_asked(note)).collect(),
            causes: scored.iter().flat_map(causes).map(|cause| (cause.id, cause.message)).collect(),
            marks: marks.collect(),
            needs_grading: scored.is_none(),
            questions,
            comments,
        }
    }
}

fn decision_keys(book: &MarkBook, student: &str, asked: &Question) -> Vec<String> {
    let settles = |kind: &&MarkKind| matches!(kind, MarkKind::Decision { question, .. } if question.id() == asked.id());
    book.marks(student).map(|mark| &mark.kind).filter(settles).map(MarkKind::key).collect()
}

fn criteria(record: &StudentRecord, report: &Report) -> Vec<Criterion> {
    let Some(inputs) = &record.inputs else { return Vec::new() };
    let criterion = |(automatic, marked): (&CriterionReport, &CriterionReport)| {
        let from_file = inputs.policy.marks.iter().find(|(name, _)| *name == marked.name);
        Criterion {
            name: marked.name.clone(),
            score: marked.score,
            max_score: marked.max_score,
            manual: marked.manual,
            extra_credit: marked.extra_credit,
            automatic: automatic.score,
            from_file: from_file.map(|(_, mark)| mark.clone()),
            remark: html::criterion_remark(automatic, &inputs.automatic.staff_report),
        }
    };
    inputs.automatic.staff_report.criteria.iter().zip(&report.criteria).map(criterion).collect()
}

/// The command that gives the folder everything that marking needs.
pub fn grading_command(reader: &ResultsReader) -> String {
    let folder = text::quoted(&reader.folder.to_string_lossy());
    match reader.settings() {
        Some(_) => format!("whymark regrade {folder}"),
        None => format!("whymark grade SPEC SUBMISSIONS --out {folder}"),
    }
}
