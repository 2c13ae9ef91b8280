//! Taking one submission through the stages. Each returns a new value, and none changes another's.

use std::sync::OnceLock;

use globset::GlobMatcher;

use super::candidate::{Candidate, ProgramSummary};
use super::driver::check_driver;
use super::explain::{Effort, explain, explain_build};
use super::plan::Plan;
use super::report::{self, Reports};
use super::score::score;
use crate::model::{Case, Error, Note, REPORT_FORMAT, Report};
use crate::runner::{Options, RunError, Runner, StaffProgramError};
use crate::spec::Spec;
use crate::submission::Submission;

/// Which cases to grade, and how hard to work at explaining them.
#[derive(Default)]
pub struct Request {
    /// Only the cases whose names match.
    pub only: Option<GlobMatcher>,
    /// This case instead of the spec's.
    pub input: Option<Case>,
    pub effort: Effort,
}

/// Grades any number of submissions, from any number of threads, within one pool of jobs.
pub struct Pipeline<'s> {
    pub spec: &'s Spec,
    pub runner: Runner,
    layers: Vec<String>,
    cases: OnceLock<Result<Vec<Case>, StaffProgramError>>,
    driver: OnceLock<Result<(), RunError>>,
}

impl<'s> Pipeline<'s> {
    pub fn new(spec: &'s Spec, options: Options) -> Result<Pipeline<'s>, Error> {
        let runner = spec.runner(options);
        let (cases, driver) = Default::default();
        Ok(Pipeline { spec, layers: runner.pool()?.layers(), runner, cases, driver })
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

    /// Fails when the reference does under the spec's driver.
    pub fn check_driver(&self) -> Result<(), RunError> {
        self.driver.get_or_init(|| check_driver(self.spec, &self.runner, self.cases()?)).clone()
    }

    pub fn grade(&self, submission: &Submission) -> Reports {
        self.check(submission, &Request::default())
    }

    pub fn check(&self, submission: &Submission, request: &Request) -> Reports {
        let candidate = Candidate::new(self.spec, &self.runner, &submission.files);
        self.check_candidate(submission, candidate, request)
    }

    /// As `check`, with a candidate that may have been built already.
    pub fn check_candidate(
        &self,
        submission: &Submission,
        mut candidate: Candidate<'_>,
        request: &Request,
    ) -> Reports {
        let rubric = candidate.rubric;
        let for_input = request.input.as_ref().map(|case| rubric.criterion_for_input(case));
        let (criteria, cases) = match &request.input {
            Some(_) => (for_input.as_slice(), Ok(request.input.as_slice())),
            None => (&rubric.criteria[..], self.cases()),
        };
        let plan = Plan::new(criteria, cases.as_deref().unwrap_or(&self.spec.cases), |case, _| {
            request.only.as_ref().is_none_or(|only| only.is_match(&case.name))
        });

        let judged = cases.clone().map_err(RunError::from).and_then(|_| {
            self.check_driver()?;
            let outcomes = candidate.execute(&plan)?;
            let scores = score(&plan, &outcomes);
            let explanation =
                explain(&mut candidate, &plan, &outcomes, &request.effort, &submission.wrapper);
            Ok((outcomes, scores, explanation))
        });

        let heading = self.heading(submission, &candidate);
        match judged {
            Ok((outcomes, scores, explanation)) => {
                report::graded(heading, &plan, &outcomes, &scores, &explanation)
            }
            Err(RunError::BuildFailed(error)) => {
                let explanation = explain_build(&candidate, &error);
                report::build_failed(heading, &plan, error, explanation)
            }
            Err(RunError::Fault(fault)) => report::ungraded(heading, &plan, &fault.0, &fault.0),
            Err(RunError::Staff(error)) => {
                report::ungraded(heading, &plan, &error.for_student(), &error.for_staff())
            }
        }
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
