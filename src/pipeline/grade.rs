//! Taking one submission through the stages. Each returns a new value, and none changes another's.

use std::borrow::Cow;
use std::sync::OnceLock;

use globset::GlobMatcher;

use super::candidate::{Candidate, ProgramSummary};
use super::cells::{name_cells, skipped_install};
use super::choose::choose;
use super::decisions::Decisions;
use super::driver::{check_answers, check_driver, needs_saved_form};
use super::explain::{Effort, explain, explain_build};
use super::fix_wording::revealed;
use super::plan::{Outcomes, Plan};
use super::report::{self, Reports};
use super::score::score;
use super::trial::{Scope, Trial};
use crate::graders::{OnProgress, Outcome, Progress};
use crate::model::{Case, Error, Finding, Note, REPORT_FORMAT, Report};
use crate::runner::{Options, RunError, Runner, StaffProgramError};
use crate::spec::Spec;
use crate::submission::Submission;
use crate::syntax::notebook;

/// Which cases to grade, and how hard to work at explaining them.
#[derive(Default)]
pub struct CheckRequest {
    /// Only the cases whose names match.
    pub only: Option<GlobMatcher>,
    /// This case instead of the spec's.
    pub input: Option<Case>,
    pub effort: Effort,
    pub on_progress: Option<OnProgress>,
}

/// Grades any number of submissions, from any number of threads, within one pool of jobs.
pub struct Pipeline<'s> {
    pub spec: &'s Spec,
    pub runner: Runner,
    layers: Vec<String>,
    cases: OnceLock<Result<Vec<Case>, StaffProgramError>>,
    cases_as_saved: OnceLock<Vec<Case>>,
    reference_needs_saved_form: OnceLock<bool>,
    driver: OnceLock<Result<(), RunError>>,
}

impl<'s> Pipeline<'s> {
    pub fn new(spec: &'s Spec, options: Options) -> Result<Pipeline<'s>, Error> {
        let runner = spec.runner(options);
        let (cases, cases_as_saved, reference_needs_saved_form, driver) = Default::default();
        Ok(Pipeline {
            spec,
            layers: runner.pool()?.layers(),
            runner,
            cases,
            cases_as_saved,
            reference_needs_saved_form,
            driver,
        })
    }

    /// What the confinement in force does not protect against.
    pub fn weakness(&self) -> Option<String> {
        self.runner.pool().ok()?.weakness()
    }

    /// Says that a class is about to be graded.
    pub fn expect_many_builds(&self) {
        self.runner.pool().iter().for_each(|pool| pool.expect_many_builds());
    }

    /// The spec's cases, each with its input and its answer.
    pub fn cases(&self) -> Result<&[Case], StaffProgramError> {
        let cases = self.cases.get_or_init(|| match &self.spec.suites.fault {
            Some(fault) => Err(StaffProgramError::from(fault.clone())),
            None => self.spec.inputs.source.cases(&self.runner),
        });
        cases.as_deref().map_err(Clone::clone)
    }

    /// The cases without the line ends that were added to them, if any were.
    fn cases_as_saved(&self) -> Option<&[Case]> {
        let cases = self.cases().ok().filter(|cases| cases.iter().any(Case::has_added_line_end))?;
        Some(self.cases_as_saved.get_or_init(|| cases.iter().map(Case::as_saved).collect()))
    }

    /// The cases in the form that the reference does best on.
    pub fn reference_cases(&self) -> Result<&[Case], RunError> {
        let (typed, Some(as_saved)) = (self.cases()?, self.cases_as_saved()) else {
            return Ok(self.cases()?);
        };
        let needs = self
            .reference_needs_saved_form
            .get_or_init(|| needs_saved_form(self.spec, &self.runner, typed, as_saved));
        Ok(if *needs { as_saved } else { typed })
    }

    /// Fails when the reference does under the spec's driver.
    pub fn check_driver(&self) -> Result<(), RunError> {
        let cases =
            || if self.spec.has_driver() { self.reference_cases() } else { Ok(self.cases()?) };
        self.driver.get_or_init(|| check_driver(self.spec, &self.runner, cases()?)).clone()
    }

    /// Fails when the reference misses a stored answer, since right work would then lose points too.
    pub fn check_answers(&self) -> Result<(), RunError> {
        // Each submission is left ungraded for these, with the reason.
        if self.cases().is_err() || self.check_driver().is_err() {
            return Ok(());
        }
        check_answers(self.spec, &self.runner, self.reference_cases()?)
    }

    /// The part of an upload that the spec takes.
    pub fn select<'u>(&self, upload: &'u Submission) -> Cow<'u, Submission> {
        if self.spec.selection.takes_everything() {
            return Cow::Borrowed(upload);
        }
        let work = self.spec.selection.select(&upload.files, &upload.name, &upload.wrapper);
        let notes = upload.notes.iter().cloned().chain(work.note).collect();
        Cow::Owned(Submission {
            name: upload.name.clone(),
            files: work.files,
            wrapper: work.wrapper,
            notes,
        })
    }

    pub fn grade(&self, upload: &Submission) -> Reports {
        self.check(upload, &CheckRequest::default())
    }

    pub fn check(&self, upload: &Submission, request: &CheckRequest) -> Reports {
        if request.input.is_some() {
            return self.check_input(upload, self.settle(upload), request);
        }
        let submission = self.select(upload);
        let mut candidate = Candidate::new(self.spec, &self.runner, &submission.files);
        let is_chosen =
            |case: &Case| request.only.as_ref().is_none_or(|only| only.is_match(&case.name));
        let cases = match self
            .cases()
            .map_err(RunError::from)
            .and_then(|cases| self.check_driver().map(|()| cases))
        {
            Ok(cases) => cases,
            Err(error) => {
                let plan = Plan::new(&candidate.rubric.criteria, &self.spec.cases, |case, _| {
                    is_chosen(case)
                });
                return self.report(
                    &submission,
                    candidate,
                    &plan,
                    Err(error),
                    request,
                    Decisions::default(),
                );
            }
        };
        // A file is chosen by all the cases, so that `--only` repeats what a full check does.
        if request.only.is_some() {
            candidate.prepare();
            if !candidate.rivalries().is_empty() {
                candidate = self.settle(upload);
            }
        }
        candidate.report_progress(request.on_progress.clone());
        let scope = Scope { cases, as_saved: self.cases_as_saved(), is_chosen: &is_chosen };
        let (Trial { candidate, plan, outcomes, .. }, decisions) =
            choose(candidate, &scope, request.only.is_none());
        self.report(&submission, candidate, &plan, outcomes, request, decisions)
    }

    /// The submission under the choice that does best on the spec's cases, ready for other inputs.
    pub fn settle(&self, upload: &Submission) -> Candidate<'_> {
        let mut first = Candidate::new(self.spec, &self.runner, &self.select(upload).files);
        first.prepare();
        let has_data = first.builds().iter().any(|build| build.program.project.data.is_sought);
        let Some(cases) = self.cases().ok().filter(|_| has_data || !first.rivalries().is_empty())
        else {
            return first;
        };
        let scope = Scope { cases, as_saved: self.cases_as_saved(), is_chosen: &|_| true };
        let chosen = choose(first, &scope, true).0.candidate;
        chosen.with_choice(chosen.options().choice.clone())
    }

    /// Grades the request's own input, on a candidate that may have been built already.
    pub fn check_input(
        &self,
        upload: &Submission,
        mut candidate: Candidate<'_>,
        request: &CheckRequest,
    ) -> Reports {
        let cases = request.input.as_slice();
        let criteria =
            Vec::from_iter(cases.iter().map(|case| candidate.rubric.criterion_for_input(case)));
        let as_saved = Vec::from_iter(
            cases.iter().filter(|case| case.has_added_line_end()).map(Case::as_saved),
        );
        let [mut plan, other] = [cases, &as_saved].map(|cases| {
            Plan::new(if cases.is_empty() { &[] } else { &criteria }, cases, |_, _| true)
        });
        let mut outcomes = self.check_driver().and_then(|()| candidate.execute(&plan));
        let passes = |outcomes: &Outcomes| outcomes.get(&0).is_some_and(Outcome::passed);
        if outcomes.as_ref().is_ok_and(|outcomes| !passes(outcomes))
            && let Some(again) = candidate.execute(&other).ok().filter(passes)
        {
            (plan, outcomes) = (other, Ok(again));
        }
        self.report(&self.select(upload), candidate, &plan, outcomes, request, Decisions::default())
    }

    fn report(
        &self,
        submission: &Submission,
        mut candidate: Candidate<'_>,
        plan: &Plan<'_>,
        outcomes: Result<Outcomes, RunError>,
        request: &CheckRequest,
        decisions: Decisions,
    ) -> Reports {
        candidate.report_progress(None);
        request.on_progress.iter().for_each(|tell| tell(Progress::Explaining));
        let mut heading = self.heading(submission, &candidate);
        heading.notes.retain(|note| !decisions.tells_of(note));
        heading.notes.extend(decisions.notes.clone());
        let mut reports = match outcomes {
            Ok(outcomes) => {
                let explanation =
                    explain(&mut candidate, plan, &outcomes, &request.effort, &submission.wrapper);
                heading.notes.extend(explanation.for_staff.question.clone());
                report::graded(heading, plan, &outcomes, &score(plan, &outcomes), &explanation)
            }
            Err(RunError::BuildFailed(error)) => {
                // The upload is not empty, though nothing of it was taken.
                let why = submission.notes.last().filter(|_| {
                    submission.files.is_empty() && !self.spec.selection.takes_everything()
                });
                let error = why.map_or(error, |note| Finding::new(&note.message));
                let (explanation, question) =
                    explain_build(&candidate, (plan, &error), &request.effort, &submission.wrapper);
                heading.notes.extend(question);
                let reveal = self.spec.document.explain.unwrap_or_default().reveal;
                let for_student = explanation.clone().and_then(|it| revealed(it, reveal));
                report::build_failed(heading, plan, error, [for_student, explanation])
            }
            Err(RunError::Fault(fault)) => report::ungraded(heading, plan, &fault.0, &fault.0),
            Err(RunError::Staff(error)) => {
                report::ungraded(heading, plan, &error.for_student(), &error.for_staff())
            }
        };
        let files = notebook::with_scripts(submission.files.clone());
        reports.student.notes.extend(skipped_install(&reports.student, &files));
        reports.staff.notes.extend(skipped_install(&reports.staff, &files));
        name_cells(&mut reports.student, &files);
        name_cells(&mut reports.staff, &files);
        reports.student = report::without_secrets(reports.student, plan.cases);
        reports.student.decisions = decisions.for_report(false);
        reports.staff.decisions = decisions.for_report(true);
        reports
    }

    /// The result of work that could not be graded, for a reason that is not the program's.
    pub fn ungraded(&self, name: &str, reason: impl Into<String>) -> Reports {
        let plan = Plan::new(&self.spec.rubric.criteria, &self.spec.cases, |_, _| false);
        let reason = reason.into();
        report::ungraded(self.blank_report(name), &plan, &reason, &reason)
    }

    fn blank_report(&self, submission: &str) -> Report {
        Report {
            format: REPORT_FORMAT,
            assignment: self.spec.name.clone(),
            submission: submission.to_owned(),
            max_score: self.spec.max_score(),
            whymark_version: env!("CARGO_PKG_VERSION").to_owned(),
            spec_digest: self.spec.digest.clone(),
            confinement: self.layers.clone(),
            ..Report::default()
        }
    }

    /// The fields of a report that do not depend on any case.
    fn heading(&self, submission: &Submission, candidate: &Candidate<'_>) -> Report {
        let mut report = self.blank_report(&submission.name);
        report.notes.clone_from(&submission.notes);
        if let Some(ProgramSummary { language, layers, entry, notes }) = candidate.summary() {
            (report.language, report.entry) = (Some(language), Some(entry));
            (report.confinement, report.contract) = (layers, Some(candidate.rubric.contract));
            report.notes.extend(notes);
        }
        report.notes.extend(self.spec.nondeterminism.map(|why| Note::new("not-repeatable", why)));
        report
    }
}
