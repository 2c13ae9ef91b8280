//! Writing the two reports of a submission: the student's and the staff's.

use std::collections::BTreeSet;

use super::outcome::{self, Outcomes};
use super::score::{Item, Plan, Scored};
use super::{Pipeline, Reports};
use crate::model::{CaseReport, Credit, Finding, REPORT_FORMAT, Report, Status, Verdict};
use crate::rules::Diagnosis;

impl Pipeline<'_> {
    /// The fields that do not depend on the program.
    pub(super) fn heading(&self, submission: &str) -> Report {
        Report {
            format: REPORT_FORMAT,
            assignment: self.spec.name.clone(),
            submission: submission.to_owned(),
            max_score: self.spec.max_score(),
            whymark_version: env!("CARGO_PKG_VERSION").to_owned(),
            spec_digest: self.spec.digest.clone(),
            confinement: self.pool.layers(),
            ..Report::default()
        }
    }

    pub(super) fn record(&self, report: Report, plan: &Plan<'_>, outcomes: &Outcomes) -> Reports {
        let scored = plan.score(&|item| outcomes.credit(item));
        let checks = plan.checks_by_case();
        let verdict = |case| match (outcomes.by_case.get(&case), checks.get(&case)) {
            (Some(outcome), Some(checks)) => outcome.verdict(checks),
            _ => Verdict::Skipped,
        };
        let bare = graded(with_scores(report, plan, &scored, verdict));
        let told = |diagnoses: &[Diagnosis], staff: bool| {
            let mut report = bare.clone();
            report.mistakes = outcome::mistakes(diagnoses, plan.cases, &scored);
            let explained: BTreeSet<&Item> = diagnoses.iter().flat_map(|d| &d.explains).collect();
            for (told, (&index, checks)) in report.cases.iter_mut().zip(&checks) {
                let case = &plan.cases[index];
                let Some(outcome) = outcomes.by_case.get(&index).filter(|_| staff || !case.hidden)
                else {
                    continue;
                };
                let is_explained = |check| explained.contains(&(index, check));
                outcome.tell(told, self.spec.rules.as_ref(), case, checks, is_explained);
                told.findings.extend(outcome.judgement.for_staff.clone().filter(|_| staff));
                told.behaviour =
                    (staff && told.verdict.is_failure()).then(|| outcome.behaviour(checks));
            }
            report
        };
        Reports {
            student: told(&outcomes.for_student, false),
            staff: told(&outcomes.for_staff, true),
        }
    }
}

/// Every chosen case fails, and the reason is given once.
pub fn unbuilt(mut report: Report, plan: &Plan<'_>, chosen: &[usize], error: Finding) -> Reports {
    let is_chosen = |case| chosen.binary_search(&case).is_ok();
    let scored = plan.score(&|(case, _)| is_chosen(case).then(Credit::none));
    let verdict = |case| if is_chosen(case) { Verdict::BuildFailed } else { Verdict::Skipped };
    report.build_error = Some(error);
    let report = graded(with_scores(report, plan, &scored, verdict));
    Reports { student: report.clone(), staff: report }
}

pub fn ungraded(mut report: Report, plan: &Plan<'_>, reason: String) -> Reports {
    report.fault = Some(reason);
    let report = with_scores(report, plan, &plan.score(&|_| None), |_| Verdict::Fault);
    Reports { student: report.clone(), staff: report }
}

fn with_scores(
    mut report: Report,
    plan: &Plan<'_>,
    scored: &Scored,
    verdict: impl Fn(usize) -> Verdict,
) -> Report {
    report.criteria = scored.criteria.clone();
    report.unassessed_points =
        report.criteria.iter().map(|criterion| criterion.unassessed_points).sum();
    for (&index, &(score, max_score)) in &scored.cases {
        report.cases.push(CaseReport {
            name: plan.cases[index].name.clone(),
            verdict: verdict(index),
            hidden: plan.cases[index].hidden,
            score,
            max_score,
            findings: Vec::new(),
            explained: false,
            behaviour: None,
        });
    }
    report
}

fn graded(report: Report) -> Report {
    let score = report.criteria.iter().map(|criterion| criterion.score).sum();
    Report { status: Status::Graded, score: Some(score), ..report }
}
