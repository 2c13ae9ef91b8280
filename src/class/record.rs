//! Deriving a student's row, and what the class's summary needs, from the inputs of their score.

use super::score::final_report;
use crate::digest::Digest;
use crate::model::{
    CaseReport, CriterionReport, CriterionScore, Note, Points, Report, Student, Verdict,
};
use crate::results::{ScoreInputs, StudentRecord};
use crate::text;

/// Work that builds but earns less than one part in this many is flagged for a look.
const LOW_SHARE: i64 = 5;

/// The scored record, the student's final report and the staff's. Of `record`, only the student's
/// identity and the sources are used.
pub fn score_student(
    record: StudentRecord,
    inputs: ScoreInputs,
) -> (StudentRecord, Report, Report) {
    let ScoreInputs { automatic, policy, download_notes } = &inputs;
    let Student { person, folder, group, .. } = record.student;
    let finalize = |automatic| {
        let (report, kinds) = final_report(automatic, policy);
        (Report { submission: person.id.clone(), ..report }, kinds)
    };
    let (report, adjustment_kinds) = finalize(&automatic.staff_report);
    let (student_report, _) =
        finalize(automatic.student_report.as_ref().unwrap_or(&automatic.staff_report));

    let mut notes: Vec<Note> = automatic.kept.iter().map(|kept| kept.note.clone()).collect();
    notes.extend(review_notes(&report));
    if report.score.is_none() && !(policy.adjustments.is_empty() && policy.marks.is_empty()) {
        notes.push(Note::for_review(
            "The points in your adjustments count once there is a grade; \
             a row with `score` gives one.",
        ));
    }
    notes.extend([&report.notes, download_notes, &policy.notes].into_iter().flatten().cloned());
    let is_assessed =
        |c: &&CriterionReport| c.unassessed_points < c.max_score || c.max_score == Points::ZERO;
    let criteria = report.criteria.iter().filter(is_assessed).filter(|_| report.score.is_some());
    let student = Student {
        person,
        folder,
        group,
        status: report.status,
        score: report.score,
        raw_score: report.raw_score.or(report.score),
        max_score: report.max_score,
        unassessed_points: report.unassessed_points,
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
        has_staff_report: report.cases.iter().any(|case| case.hidden && !case.findings.is_empty()),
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
        ..record
    };
    (record, student_report, report)
}

/// Why staff should look at this result, if they should.
fn review_notes(report: &Report) -> Vec<Note> {
    let automatic = || report.criteria.iter().filter(|criterion| !criterion.manual);
    let earned: Points = automatic().map(|criterion| criterion.score).sum();
    let assessed: Points = automatic().map(|c| c.max_score - c.unassessed_points).sum();
    let message = if let Some(fault) = &report.fault {
        format!("Ungraded: {}.", first_line(fault).trim_end_matches('.'))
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
