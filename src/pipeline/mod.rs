//! Grading one submission: build, run, judge, score, diagnose.

mod cache;
mod candidate;
mod hunt;
mod outcome;
mod programs;
mod record;
mod rehearsal;
mod score;
mod shrink;
mod sizes;

use std::path::PathBuf;

use globset::GlobMatcher;

pub use cache::folder as cache_folder;
pub use candidate::Stop;
pub use hunt::{Hunt, Progress};
pub use programs::Blame;
pub use rehearsal::{Actor, Rehearsal};

use crate::languages::{BuildPool, PoolOptions};
use crate::model::{Case, Contract, Error, Note, Report};
use crate::spec::document::Worth;
use crate::spec::{Check, Criterion, Spec};
use crate::submission::Submission;
use candidate::Candidate;
use outcome::Outcomes;
use programs::Programs;
use score::Plan;

pub struct Options {
    pub jobs: usize,
    pub use_cache: bool,
    /// What a student's program must not read, besides the spec and the cache.
    pub secrets: Vec<PathBuf>,
}

/// One result, told twice.
pub struct Reports {
    /// Safe to hand to the student.
    pub student: Report,
    /// With the hidden cases in full.
    pub staff: Report,
}

/// Which cases to grade, and how hard to work at explaining them.
#[derive(Default)]
pub struct Request {
    /// Only the cases whose names match.
    pub only: Option<GlobMatcher>,
    /// This case instead of the spec's.
    pub input: Option<Case>,
    /// Look for a smaller input when every failing one is hard to read.
    pub shrink: bool,
}

/// Grades any number of submissions, from any number of threads, within one pool of jobs.
pub struct Pipeline<'s> {
    spec: &'s Spec,
    programs: Programs<'s>,
    pool: std::sync::Arc<BuildPool>,
    /// Where runs are stored, when they are.
    cache: Option<PathBuf>,
    jobs: usize,
}

impl<'s> Pipeline<'s> {
    pub fn new(spec: &'s Spec, options: Options) -> Result<Pipeline<'s>, Error> {
        let cache = cache_folder();
        let mut secrets = options.secrets;
        secrets.extend(cache.as_deref().map(cache::runs));
        if let Some(folder) = spec.folder() {
            let outside = spec.files.keys().filter(|path| path.starts_with(['.', '/']));
            secrets.extend(outside.map(|path| folder.join(path)).chain([folder.to_owned()]));
        }
        let pool =
            BuildPool::new(PoolOptions { jobs: options.jobs, cache: cache.clone(), secrets })?;
        let cache = cache.filter(|_| options.use_cache && spec.rules.luck().is_none());
        Ok(Pipeline { spec, programs: Programs::new(spec), pool, cache, jobs: options.jobs })
    }

    /// What the confinement in force does not protect against.
    pub fn weakness(&self) -> Option<String> {
        self.pool.weakness()
    }

    pub fn grade(&self, submission: &Submission) -> Reports {
        self.check(submission, &Request::default())
    }

    /// The result of work that could not be graded, for a reason that is not the program's.
    pub fn ungraded(&self, name: &str, reason: impl Into<String>) -> Reports {
        let spec = self.spec;
        let plan =
            Plan::new(&spec.criteria, &spec.cases, spec.rules.as_ref(), spec.usual_contract());
        record::ungraded(self.heading(name), &plan, reason.into())
    }

    pub fn check(&self, submission: &Submission, request: &Request) -> Reports {
        self.check_candidate(submission, Candidate::new(self, &submission.files), request)
    }

    fn check_candidate<'g>(
        &'g self,
        submission: &Submission,
        mut candidate: Result<Candidate<'g>, Stop>,
        request: &Request,
    ) -> Reports {
        let mut report = self.heading(&submission.name);
        let contract = candidate.as_ref().map_or(self.spec.usual_contract(), |c| c.contract());

        let complete = if request.input.is_some() { Ok(&[][..]) } else { self.cases() };
        let for_input = [self.criterion_for_input(contract)];
        let (criteria, cases) = match &request.input {
            Some(case) => (&for_input[..], std::slice::from_ref(case)),
            None => (&self.spec.criteria[..], complete.clone().unwrap_or(&self.spec.cases)),
        };
        let plan = Plan::new(criteria, cases, self.spec.rules.as_ref(), contract);
        let is_chosen = |&index: &usize| {
            request.only.as_ref().is_none_or(|only| only.is_match(&cases[index].name))
        };
        let chosen: Vec<usize> = plan.checks_by_case().into_keys().filter(is_chosen).collect();

        let outcomes = match (complete, &mut candidate) {
            (Err(breakdown), _) => Err(breakdown.into()),
            (_, Ok(candidate)) => Outcomes::gather(candidate, cases, &chosen),
            (_, Err(stop)) => Err(stop.clone()),
        };
        report.notes.extend(submission.notes.iter().cloned());
        if let Ok(candidate) = &candidate {
            report.language = Some(candidate.label.clone());
            report.confinement = candidate.layers.clone();
            report.entry = Some(candidate.project.entry.clone());
            report.contract = Some(contract);
            report.notes.extend(candidate.notes().cloned());
            report.notes.extend(candidate.passed_over());
        }
        report.notes.extend(self.spec.rules.luck().map(Note::new));

        match outcomes {
            Err(Stop::Fault(fault)) => record::ungraded(report, &plan, fault.0),
            Err(Stop::Broken(breakdown)) => {
                let mut graded = record::ungraded(report, &plan, breakdown.for_student());
                graded.staff.fault = Some(breakdown.for_staff());
                graded
            }
            Err(Stop::Unbuilt(error)) => record::unbuilt(report, &plan, &chosen, error),
            Ok(outcomes) => {
                let mut graded = self.record(report, &plan, &outcomes);
                if let (true, Ok(candidate)) = (request.shrink, &mut candidate) {
                    self.add_smaller_failure(&mut graded, candidate, &plan, &outcomes);
                }
                graded
            }
        }
    }

    /// The checks that the rubric pays for on fixtures.
    fn checks_in_use(&self, contract: Contract) -> Vec<&'static str> {
        let paying =
            self.spec.criteria.iter().filter(|c| !c.manual && c.points.under(contract).is_some());
        let used: Vec<&str> =
            paying.flat_map(|criterion| &criterion.checks).map(|check| check.name).collect();
        self.spec.rules.checks().iter().copied().filter(|check| used.contains(check)).collect()
    }

    fn criterion_for_input(&self, contract: Contract) -> Criterion {
        let checks = self.checks_in_use(contract).into_iter();
        Criterion {
            name: "The given input".to_owned(),
            points: Worth::Always(self.spec.max_score()),
            cases: vec![0],
            checks: checks.map(|name| Check { name, weight: 1, withheld: 0 }).collect(),
            requires: None,
            all_or_nothing: false,
            hidden: false,
            manual: false,
        }
    }
}
