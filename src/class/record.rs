//! Deriving a student's row, and what the class's summary needs, from the inputs of their score.

use itertools::Itertools;

use super::score::final_report;
use crate::digest::Digest;
use crate::model::{
    CaseReport, CriterionReport, CriterionScore, Finding, Note, Points, Report, Student, Verdict,
};
use crate::results::{Question, ScoreInputs, StudentRecord};
use crate::text;

/// Work that builds but earns less than one part in this many is flagged for a look.
const LOW_SHARE: i64 = 5;

const OUTDATED_NOTE: &str =
    "The code has changed since it was marked. The marks were kept; check them.";
const CONFLICT_NOTE: &str = "Two markers changed the same mark. Choose one on the marking page.";

pub struct ScoredStudent {
    pub record: StudentRecord,
    pub student_report: Report,
    pub staff_report: Report,
    /// The notes that ask for a person's decision, each with that decision once it is made.
    pub questions: Vec<(Question, Option<String>)>,
}

/// The final report that the student gets. `None` for a record without inputs.
pub fn student_report(record: &StudentRecord) -> Option<Report> {
    Some(for_student(record.inputs.as_ref()?, &record.student.person.id))
}

fn for_student(ScoreInputs { automatic, policy, marks, .. }: &ScoreInputs, id: &str) -> Report {
    let automatic = automatic.student_report.as_ref().unwrap_or(&automatic.staff_report);
    Report { submission: id.to_owned(), ..final_report(automatic, policy, marks).0 }
}

/// Of `record`, only the student's identity and their files are used.
pub fn score_student(record: &StudentRecord, inputs: ScoreInputs) -> ScoredStudent {
    let ScoreInputs { automatic, policy, marks, .. } = &inputs;
    let Student { person, folder, group, download_entry, .. } = record.student.clone();
    let (report, adjustment_kinds) = final_report(&automatic.staff_report, policy, marks);
    let report = Report { submission: person.id.clone(), ..report };
    let student_report = for_student(&inputs, &person.id);

    let mut questions = Vec::new();
    let mut notes = notes(&report, &inputs);
    for note in notes.iter_mut().filter(|note| note.review) {
        let question = Question::of(note);
        let decision = marks.decisions.iter().find(|(settled, _)| *settled == question.id());
        questions.push((question, decision.map(|(_, reason)| reason.clone())));
        if let Some((_, reason)) = decision {
            let reason = if reason.is_empty() { ".".to_owned() } else { format!(": {reason}") };
            note.message += &format!(" Settled{reason}");
            note.review = false;
        }
    }
    // These two end when the marks are mended, and not by a decision.
    notes.extend(marks.is_outdated.then(|| Note::for_review("marks-outdated", OUTDATED_NOTE)));
    notes.extend(marks.has_conflict.then(|| Note::for_review("marks-conflict", CONFLICT_NOTE)));
    let is_assessed =
        |c: &&CriterionReport| c.unassessed_points < c.max_score || c.max_score == Points::ZERO;
    let criteria = report.criteria.iter().filter(is_assessed).filter(|_| report.score.is_some());
    let student = Student {
        person,
        folder,
        group,
        download_entry,
        status: report.status,
        score: report.score,
        raw_score: report.raw_score.or(report.score),
        max_score: report.max_score,
        unassessed_points: report.unassessed_points,
        unassessed_extra_credit: report.unassessed_points - report.unassessed_of_maximum(),
        criteria: criteria
            .map(|c| CriterionScore { name: c.name.clone(), score: c.score })
            .collect(),
        adjustments: report.adjustments.clone(),
        adjustment_kinds,
        days_late: policy.timing.as_ref().map(|timing| timing.days_late),
        mistakes: report.mistakes.iter().map(|mistake| mistake.code.clone()).collect(),
        notes,
        faulted: automatic.kept.is_some() || (automatic.is_fault && report.score.is_none()),
        outdated: automatic.kept.as_ref().is_some_and(|kept| kept.is_outdated),
        has_conflict: marks.has_conflict,
        has_staff_report: report.cases.iter().any(|case| case.hidden && !case.findings.is_empty())
            || report.explanations.iter().any(|explanation| explanation.fix.is_some())
            || report.notes.iter().any(|note| note.code == crate::languages::SUSPICIOUS_CODE)
            || !report.decisions.is_empty(),
        spec_digest: report.spec_digest.clone(),
        submission_digest: automatic.submission_digest.clone(),
    };
    let was_run = |case: &&CaseReport| {
        !matches!(case.verdict, Verdict::Skipped | Verdict::Fault | Verdict::BuildFailed)
    };
    let outcome = |case: &CaseReport| (case.name.clone(), case.hidden, !case.verdict.is_failure());
    let record = StudentRecord {
        student,
        cases: report.cases.iter().filter(was_run).map(outcome).collect(),
        mistakes: report.mistakes.iter().map(|m| (m.code.clone(), m.message.clone())).collect(),
        unnamed: unnamed_failures(&report),
        inputs: Some(inputs),
        submission_name: record.submission_name.clone(),
        sources: record.sources.clone(),
        other_files: record.other_files.clone(),
    };
    ScoredStudent { record, student_report, staff_report: report, questions }
}

fn notes(report: &Report, inputs: &ScoreInputs) -> Vec<Note> {
    let ScoreInputs { automatic, policy, download_notes, marks } = inputs;
    let mut notes: Vec<Note> = automatic.kept.iter().map(|kept| kept.note.clone()).collect();
    notes.extend(review_notes(report));
    if report.score.is_none() && !(policy.adjustments.is_empty() && policy.marks.is_empty()) {
        notes.push(Note::for_review(
            "adjustments-without-grade",
            "The points in your adjustments count once there is a grade; \
             a row with `score` gives one.",
        ));
    }
    notes.extend(
        [&report.notes, download_notes, &policy.notes, &marks.notes].into_iter().flatten().cloned(),
    );
    notes.into_iter().unique_by(|note| note.message.clone()).collect()
}

/// Where each case compiles the work by itself.
fn error_in_every_case(report: &Report) -> Option<&Finding> {
    report.cases.iter().all(|case| case.verdict == Verdict::BuildFailed).then_some(())?;
    report.cases.iter().find_map(|case| case.findings.first())
}

/// Why staff should look at this result, if they should.
fn review_notes(report: &Report) -> Vec<Note> {
    let automatic = || report.criteria.iter().filter(|c| !c.manual && !c.extra_credit);
    let earned: Points = automatic().map(|criterion| criterion.score).sum();
    let assessed: Points = automatic().map(|c| c.max_score - c.unassessed_points).sum();
    let (code, message) = if let Some(fault) = &report.fault {
        ("ungraded", format!("Ungraded: {}.", first_line(fault).trim_end_matches('.')))
    } else if let Some(error) = report.build_error.as_ref().or(error_in_every_case(report)) {
        let is_told = report.notes.iter().any(|note| note.message == error.message);
        let reason = if is_told { ".".into() } else { format!(": {}", first_line(&error.message)) };
        ("no-program", format!("No program to run{reason}"))
    } else if earned.hundredths() * LOW_SHARE < assessed.hundredths() {
        let message =
            "It builds but scores under 20%; see whether one small slip costs it everything.";
        ("low-score", message.to_owned())
    } else {
        return Vec::new();
    };
    vec![Note::for_review(code, message)]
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
