//! What is kept of one student, so that a class can be summed up without its reports.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::plan::{Seat, Work};
use super::similarity::Sources;
use crate::digest::Digest;
use crate::model::{CaseReport, CriterionReport, Mark, Note, Points, Report, Student, Verdict};
use crate::text;

/// Work that builds but earns less than one part in this many is flagged for a look.
const LOW_SHARE: i64 = 5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub student: Student,
    /// The submission's name in the similarity table: the ids of all its students.
    pub work: String,
    /// The cases that were run: the name, whether it is hidden, and whether it passed.
    pub cases: Vec<(String, bool, bool)>,
    /// The message of each named mistake, by code.
    pub mistakes: BTreeMap<String, String>,
    /// The failures that no named mistake explains: a digest of them all, and the first in words.
    pub unnamed: Option<(String, String)>,
    pub sources: Sources,
}

impl Record {
    /// `report` is the staff's, with the seat's terms applied.
    pub fn new(work: &Work, seat: &Seat, report: &Report) -> Record {
        let is_assessed =
            |c: &&CriterionReport| c.unassessed_points < c.max_score || c.max_score == Points::ZERO;
        let marks = report.criteria.iter().filter(is_assessed).filter(|_| report.score.is_some());
        let mut remarks = remarks(report);
        let has_points = !(seat.terms.adjustments.is_empty() && seat.terms.marks.is_empty());
        if report.score.is_none() && has_points {
            let message = "The points in your adjustments count once there is a grade; \
                           a row with `score` gives one.";
            remarks.push(Note::for_review(message));
        }
        let notes = [&remarks, &report.notes, &work.parcel.notes, &seat.terms.notes];
        let student = Student {
            person: seat.person.clone(),
            folder: seat.folder.clone(),
            group: work.parcel.group.clone(),
            status: report.status,
            score: report.score,
            raw_score: report.raw_score.or(report.score),
            max_score: report.max_score,
            unassessed_points: report.unassessed_points,
            criteria: marks.map(|c| Mark { name: c.name.clone(), score: c.score }).collect(),
            adjustments: report.adjustments.clone(),
            days_late: seat.terms.timing.map(|timing| timing.days_late),
            mistakes: report.mistakes.iter().map(|mistake| mistake.code.clone()).collect(),
            notes: notes.into_iter().flatten().cloned().collect(),
            spec_digest: report.spec_digest.clone(),
            ..Student::default()
        };
        let was_run = |case: &&CaseReport| {
            !matches!(case.verdict, Verdict::Skipped | Verdict::Fault | Verdict::BuildFailed)
        };
        let outcome =
            |case: &CaseReport| (case.name.clone(), case.hidden, !case.verdict.is_failure());
        let ids: Vec<&str> = work.seats.iter().map(|seat| seat.person.id.as_str()).collect();
        Record {
            student,
            work: ids.join(" + "),
            cases: report.cases.iter().filter(was_run).map(outcome).collect(),
            mistakes: report.mistakes.iter().map(|m| (m.code.clone(), m.message.clone())).collect(),
            unnamed: unnamed_failures(report),
            sources: Sources::new(),
        }
    }
}

/// What a person should know of the result itself.
fn remarks(report: &Report) -> Vec<Note> {
    let automatic = || report.criteria.iter().filter(|criterion| !criterion.manual);
    let earned: Points = automatic().map(|criterion| criterion.score).sum();
    let assessed: Points = automatic().map(|c| c.max_score - c.unassessed_points).sum();
    let message = if let Some(fault) = &report.fault {
        format!("Ungraded: {}.", fault.trim_end_matches('.'))
    } else if let Some(error) = &report.build_error {
        format!("No program to run: {}", first_line(&error.message))
    } else if earned.hundredths() * LOW_SHARE < assessed.hundredths() {
        "It builds but scores under 20%; see whether one small slip costs it everything.".to_owned()
    } else {
        return Vec::new();
    };
    vec![Note::for_review(message)]
}

fn unnamed_failures(report: &Report) -> Option<(String, String)> {
    if report.build_error.is_some() {
        return Some(("build-failed".to_owned(), "There was no program to run.".to_owned()));
    }
    let is_unnamed = |case: &&CaseReport| case.verdict.is_failure() && !case.explained;
    let failures: Vec<&CaseReport> = report.cases.iter().filter(is_unnamed).collect();
    let first = failures.first()?;
    let mut digest = Digest::default();
    for case in &failures {
        digest.add(&case.name).add_json(&(case.verdict, &case.behaviour));
    }
    let what = first.findings.first().map_or(first.verdict.to_string(), |f| first_line(&f.message));
    let others = match failures.len() - 1 {
        0 => String::new(),
        others => format!(" and {}", text::count(others, "other case")),
    };
    Some((digest.hex()[..12].to_owned(), format!("{}{others}: {what}", first.name)))
}

fn first_line(message: &str) -> String {
    text::excerpt(message.lines().next().unwrap_or_default(), 240)
}
