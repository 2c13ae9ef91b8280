//! The last stage: the student's report and the staff's.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::explain::{Explained, Reasons};
use super::findings;
use super::plan::{Outcomes, Plan};
use super::score::{Item, Scores, score_credits};
use crate::graders::Diagnosis;
use crate::languages::SUSPICIOUS_CODE;
use crate::model::{
    Case, CaseReport, Credit, Evidence, Explanation, ExplanationKind, Finding, Mistake, Report,
    Status, Verdict,
};

const MAX_QUESTIONS: usize = 5;

pub struct Reports {
    /// Safe to hand to the student.
    pub student: Report,
    /// With the hidden cases in full.
    pub staff: Report,
}

pub fn graded(
    heading: Report,
    plan: &Plan<'_>,
    outcomes: &Outcomes,
    scores: &Scores,
    explanation: &Explained,
) -> Reports {
    let report = |Reasons { diagnoses, explanations, traces, .. }: &Reasons, is_staff: bool| {
        let explained: BTreeSet<Item> = diagnoses.iter().flat_map(|d| d.explains.clone()).collect();
        let mut smaller_example = None;
        let case = |index: usize| {
            let (case, checks) = (&plan.cases[index], &plan.checks[&index]);
            let outcome = outcomes.get(&index);
            let verdict = outcome.map_or(Verdict::Skipped, |outcome| outcome.verdict(checks));
            let bare = case_report(plan, scores, index, verdict);
            let Some(outcome) = outcome.filter(|_| is_staff || !case.hidden) else { return bare };
            let is_explained = |check| explained.contains(&(index, check));
            let explained = outcome.failures(checks).all(|result| is_explained(result.check))
                && verdict.is_failure();
            let smaller = explanation.smaller.iter().filter(|(at, _)| *at == index);
            let smaller = smaller.map(|(_, finding)| finding.clone()).next();
            if let (Some(finding), true) = (&smaller, explained) {
                smaller_example = Some((case.name.clone(), finding.clone()));
            }
            let input = || plan.describe(index);
            let findings = (smaller.into_iter())
                .chain(findings::of_case(outcome, checks, is_explained, input))
                .chain(outcome.judgement.for_staff.clone().filter(|_| is_staff));
            let behaviour =
                (is_staff && verdict.is_failure()).then(|| findings::behaviour(outcome, checks));
            let beyond_framework = outcome.judgement.beyond_framework;
            let trace = traces.get(&case.name).cloned().unwrap_or_default();
            let grid = match trace.iter().any(|step| step.cell.is_some()).then(input).flatten() {
                Some(Evidence::Pictures { pictures }) => pictures.into_iter().next().map(Box::new),
                _ => None,
            };
            CaseReport {
                findings: findings.collect(),
                trace,
                grid,
                explained,
                behaviour,
                beyond_framework,
                lint: outcome.judgement.lint.clone(),
                ..bare
            }
        };
        let cases = plan.checks.keys().copied().map(case).collect();
        let mut counted = BTreeSet::new();
        let mut mistakes = mistakes(diagnoses, (plan, scores), smaller_example, &mut counted);
        let mut explanations = ranked(explanations, plan, scores, counted);
        join_fixes(&mut mistakes, &mut explanations);
        Report { mistakes, explanations, ..with_total(with_scores(heading.clone(), scores, cases)) }
    };
    let mut staff = report(&explanation.for_staff, true);
    let questions = outcomes.values().flat_map(|outcome| outcome.judgement.question.clone());
    staff.notes.extend(questions.unique_by(|note| note.message.clone()).take(MAX_QUESTIONS));
    Reports { student: report(&explanation.for_student, false), staff }
}

/// Without what staff are told of suspected cheating. A hidden test's name may hold its input, so
/// those are numbered.
pub fn without_secrets(mut report: Report, cases: &[Case]) -> Report {
    report.notes.retain(|note| note.code != SUSPICIOUS_CODE);
    let hidden = cases.iter().filter(|case| case.hidden && case.test().is_some());
    let numbers: HashMap<&String, usize> = hidden.map(|case| &case.name).zip(1..).collect();
    let of_criteria = report.criteria.iter_mut().flat_map(|row| {
        let of_parts = row.parts.values_mut().flat_map(|part| &mut part.failed_cases);
        row.failed_cases.iter_mut().chain(of_parts)
    });
    for name in report.cases.iter_mut().map(|case| &mut case.name).chain(of_criteria) {
        if let Some(number) = numbers.get(name) {
            *name = format!("hidden-test-{number}");
        }
    }
    report
}

/// Every chosen case fails, and the reason is given once. The student's explanation comes first.
pub fn build_failed(
    heading: Report,
    plan: &Plan<'_>,
    error: Finding,
    explanations: [Option<Explanation>; 2],
) -> Reports {
    let chosen: BTreeSet<usize> = plan.groups.iter().flat_map(|g| g.indexes.clone()).collect();
    let scores = score_credits(plan, &|(case, _)| chosen.contains(&case).then(Credit::none));
    let case = |index: &usize| {
        let verdict = if chosen.contains(index) { Verdict::BuildFailed } else { Verdict::Skipped };
        case_report(plan, &scores, *index, verdict)
    };
    let visible = chosen.iter().map(|index| &plan.cases[*index]).filter(|case| !case.hidden);
    let cases: Vec<String> = visible.map(|case| case.name.clone()).collect();
    let heading = Report { build_error: Some(error), ..heading };
    let report = with_total(with_scores(heading, &scores, plan.checks.keys().map(case).collect()));
    let [student, staff] = explanations.map(|own| {
        let own = own.map(|it| Explanation { cases: cases.clone(), ..it });
        Report {
            explanations: ranked(own.as_slice(), plan, &scores, BTreeSet::new()),
            ..report.clone()
        }
    });
    Reports { student, staff }
}

pub fn ungraded(heading: Report, plan: &Plan<'_>, for_student: &str, for_staff: &str) -> Reports {
    let scores = score_credits(plan, &|_| None);
    let cases = plan.checks.keys().map(|&index| case_report(plan, &scores, index, Verdict::Fault));
    let report = with_scores(heading, &scores, cases.collect());
    Reports {
        student: Report { fault: Some(for_student.to_owned()), ..report.clone() },
        staff: Report { fault: Some(for_staff.to_owned()), ..report },
    }
}

/// The diagnoses that cost points, most costly first. The first that explains the case of
/// `smaller_example` is shown on that.
fn mistakes(
    diagnoses: &[Diagnosis],
    (plan, scores): (&Plan<'_>, &Scores),
    mut smaller_example: Option<(String, Finding)>,
    counted: &mut BTreeSet<Item>,
) -> Vec<Mistake> {
    let costly = |diagnosis: &Diagnosis| -> BTreeSet<Item> {
        diagnosis.explains.iter().copied().filter(|item| scores.is_costly(item)).collect()
    };
    let mut ranked: Vec<_> =
        diagnoses.iter().map(|diagnosis| (diagnosis, costly(diagnosis))).collect();
    ranked.retain(|(_, items)| !items.is_empty());
    ranked.sort_by_cached_key(|(_, items)| Reverse(scores.cost(items.iter())));
    let name = |index: usize| plan.cases[index].name.clone();
    let mistake = |(diagnosis, items): (&Diagnosis, BTreeSet<Item>)| {
        let mut cases: Vec<String> = items.iter().map(|(case, _)| name(*case)).collect();
        cases.dedup();
        let (example, finding) = smaller_example
            .take_if(|(case, _)| cases.contains(case))
            .unwrap_or_else(|| (name(diagnosis.example), diagnosis.finding.clone()));
        let Diagnosis { code, message, hint, .. } = diagnosis.clone();
        let cost = scores.cost(items.difference(counted));
        counted.extend(items);
        Mistake { code, message, hint, cases, cost, example, finding }
    };
    ranked.into_iter().map(mistake).collect()
}

/// With their costs, and their cases in the spec's order. The most costly comes first, and a lost point
/// counts only for the first that has it. `counted` are those of the mistakes.
fn ranked(
    explanations: &[Explanation],
    plan: &Plan<'_>,
    scores: &Scores,
    mut counted: BTreeSet<Item>,
) -> Vec<Explanation> {
    let with_items = |explanation: &Explanation| {
        let names: BTreeSet<&String> = explanation.cases.iter().collect();
        let own =
            || plan.checks.iter().filter(|(index, _)| names.contains(&plan.cases[**index].name));
        let items = own().flat_map(|(index, checks)| checks.iter().map(|check| (*index, *check)));
        let cases = own().map(|(index, _)| plan.cases[*index].name.clone()).collect();
        (Explanation { cases, ..explanation.clone() }, items.collect::<BTreeSet<Item>>())
    };
    let all = explanations.iter().map(with_items);
    let all =
        all.sorted_by_cached_key(|(one, items)| (Reverse(scores.cost(items.iter())), one.kind));
    let with_cost = |(explanation, items): (Explanation, BTreeSet<Item>)| {
        let cost = scores.cost(items.difference(&counted));
        counted.extend(items);
        Explanation { cost, ..explanation }
    };
    all.map(with_cost).sorted_by_key(|one| (Reverse(one.cost), one.cases.is_empty())).collect()
}

/// A fix that mends all of a mistake's cases shows where that mistake is.
fn join_fixes(mistakes: &mut [Mistake], explanations: &mut [Explanation]) {
    for start in explanations.iter_mut().filter(|one| one.code == "origin") {
        if let [mistake] = mistakes {
            start.mistake = Some(mistake.code.clone());
        }
    }
    for fix in explanations.iter_mut().filter(|one| one.kind == ExplanationKind::Fix) {
        let is_mended =
            |mistake: &&mut Mistake| mistake.cases.iter().all(|case| fix.cases.contains(case));
        if let Ok(mistake) = mistakes.iter_mut().filter(is_mended).exactly_one() {
            mistake.finding.location.clone_from(&fix.location);
            fix.mistake = Some(mistake.code.clone());
        }
    }
}

fn case_report(plan: &Plan<'_>, scores: &Scores, index: usize, verdict: Verdict) -> CaseReport {
    let (case, (score, max_score)) = (&plan.cases[index], scores.cases[&index]);
    CaseReport {
        name: case.name.clone(),
        verdict,
        hidden: case.hidden,
        score,
        max_score,
        findings: Vec::new(),
        explained: false,
        behaviour: None,
        trace: Vec::new(),
        grid: None,
        lint: None,
        beyond_framework: false,
    }
}

fn with_scores(heading: Report, scores: &Scores, cases: Vec<CaseReport>) -> Report {
    let unassessed_points = scores.criteria.iter().map(|row| row.unassessed_points).sum();
    Report { criteria: scores.criteria.clone(), unassessed_points, cases, ..heading }
}

fn with_total(report: Report) -> Report {
    let score = report.criteria.iter().map(|criterion| criterion.score).sum();
    Report { status: Status::Graded, score: Some(score), ..report }
}
