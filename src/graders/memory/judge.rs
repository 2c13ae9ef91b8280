//! Adding the check `memory` to the judge of a program's answers.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::graders::io::{ANSWER, with_input};
use crate::graders::{Batch, CaseRun, CheckResult, Executor, Judge, Judgement, MakeHarness};
use crate::languages::sanitizer::MemoryError;
use crate::languages::{BuildOptions, Project, SUSPICIOUS_CODE, sanitizer};
use crate::model::{Case, Cause, Evidence, Fault, Files, Finding, Limits, Note, Task, Verdict};
use crate::project;
use crate::runner::{MemoryReport, RunError, StaffProgramError, check_memory};

/// The right answer and a clean run together, since a program that does nothing leaks nothing.
pub const MEMORY: &str = "memory";

pub struct MemoryJudge {
    pub answers: Arc<dyn Judge>,
    pub executor: Arc<dyn Executor>,
    /// The names of the spec's cases that are checked. Any other input is checked too.
    pub cases: BTreeSet<String>,
    pub limits: Limits,
    /// The languages that the spec names or that its reference is in. Those without sanitizers pass.
    pub named_languages: BTreeSet<String>,
    /// How one of the instructor's solutions is built.
    pub solution_options: BuildOptions,
    pub harness: Option<MakeHarness>,
}

impl MemoryJudge {
    fn applies_to(&self, case: &Case) -> bool {
        case.is_ad_hoc || self.cases.contains(&case.name)
    }

    fn solution(&self, files: &Files, cases: &[&Case]) -> Result<Project, Finding> {
        let mut options = self.solution_options.clone();
        if let Some(make) = &self.harness {
            options = make(files, options, cases)?.options;
        }
        project::inspect(files, &options)
    }

    /// A report for each run that is checked. One that passed a limit would only pass it again.
    pub(super) fn reports(
        &self,
        batch: &Batch<'_>,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<Vec<Option<MemoryReport>>, RunError> {
        let Batch { context, case_runs } = batch;
        let is_checked = |CaseRun { case, run }: &CaseRun<'_>| {
            let is_crash =
                |cause: Cause| cause.verdict() == Verdict::Crashed && cause != Cause::StackOverflow;
            self.applies_to(case) && run.failures().all(|failure| is_crash(failure.cause))
        };
        let mut reports = vec![None; case_runs.len()];
        for hidden in [false, true] {
            let chosen = case_runs.iter().zip(&mut reports).enumerate();
            let chosen = chosen.filter_map(|(index, pair)| is_wanted(index).then_some(pair));
            let chosen = chosen.filter(|(at, _)| at.case.hidden == hidden && is_checked(at));
            let (cases, places): (Vec<&Case>, Vec<_>) =
                chosen.map(|(at, report)| (at.case, report)).unzip();
            if cases.is_empty() {
                continue;
            }
            let project = match context.project {
                Some(project) => project,
                None => &self.solution(context.files, &cases).map_err(RunError::BuildFailed)?,
            };
            let tasks: Vec<Task> = cases.iter().map(|case| self.executor.task(case)).collect();
            let found = check_memory(context.runner, project, &tasks, &self.limits, hidden)?;
            places.into_iter().zip(found).for_each(|(place, report)| *place = Some(report));
        }
        Ok(reports)
    }
}

impl Judge for MemoryJudge {
    fn checks(&self, case: &Case) -> Vec<&'static str> {
        let mut checks = self.answers.checks(case);
        checks.extend(self.applies_to(case).then_some(MEMORY));
        checks
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        let mut judgements = self.answers.judge(batch)?;
        let reports = self.reports(batch, |_| true).map_err(StaffProgramError::from)?;
        let is_unchecked = |project: &&Project| {
            !sanitizer::has_sanitizers(&project.language)
                && !self.named_languages.contains(&project.language)
        };
        let is_other_language = batch.context.project.filter(is_unchecked).is_some();
        for ((case_run, judgement), report) in
            batch.case_runs.iter().zip(&mut judgements).zip(reports)
        {
            let Some(answer) = judgement.result(ANSWER).filter(|_| self.applies_to(case_run.case))
            else {
                continue;
            };
            let result = match &report {
                _ if is_other_language && answer.passed() => CheckResult::wrong(
                    MEMORY,
                    Finding::new(
                        "These points are for managing memory in C or C++, and the work is in another language.",
                    ),
                ),
                Some(MemoryReport { errors, .. }) if !errors.is_empty() => {
                    let verdict = if answer.passed() { Verdict::Wrong } else { answer.verdict };
                    CheckResult {
                        verdict,
                        ..CheckResult::wrong(MEMORY, finding(case_run.case, errors, answer))
                    }
                }
                Some(report) if !report.is_complete && !answer.credit.is_none() => {
                    return Err(RunError::from(inconclusive(case_run.case)).into());
                }
                _ => CheckResult { check: MEMORY, ..answer.clone() },
            };
            // What the sanitizers found is the likely cause of any other failure.
            judgement.results.insert(0, result);
            judgement.judges_failure = true;
            if report.is_some_and(|report| report.skips_leaks) && case_run.case.test().is_none() {
                let message = "The program ended in a way that goes round the search for leaks, so staff should look at it.";
                judgement.question = Some(Note::for_review(SUSPICIOUS_CODE, message));
            }
        }
        Ok(judgements)
    }
}

fn inconclusive(case: &Case) -> Fault {
    Fault(format!(
        "the memory check of {} reached no verdict: the program passes the case, but under the \
         sanitizers it aborts or passes a limit, as when it reads a variable that was never set",
        case.name
    ))
}

fn finding(case: &Case, errors: &[MemoryError], answer: &CheckResult) -> Finding {
    let mut findings = errors.iter().map(|error| error.finding.clone());
    let mut first = findings.next().unwrap_or_default();
    let describe = |other: Finding| {
        other.location.iter().map(|place| format!("{place}: ")).chain([other.message]).collect()
    };
    let others: Vec<String> = findings.map(describe).collect();
    first.evidence.extend((!others.is_empty()).then(|| Evidence::log("Also", &others.join("\n"))));
    if answer.finding.as_ref().is_some_and(|wrong| wrong.location.is_none())
        && answer.verdict == Verdict::Wrong
    {
        first.message += " The answer is wrong too.";
    }
    if case.test().is_some() { first } else { with_input(first, case) }
}
