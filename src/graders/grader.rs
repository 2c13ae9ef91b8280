//! A grader: the parts that run, judge and diagnose the cases of a criterion.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::judgement::{
    AnswerPair, Batch, CaseRun, CheckResult, Context, Diagnosis, Judgement, Outcome, Reading,
};
use super::parts::{Diagnoser, Executor, Judge, Replayer};
use crate::languages::BuildOptions;
use crate::model::{Case, Fault, Files, Finding, Run, Task, Verdict};
use crate::project::Harness;
use crate::runner::{RunError, StaffProgram};

/// The cases are all hidden or all visible.
pub type MakeHarness =
    Arc<dyn Fn(&Files, BuildOptions, &[&Case]) -> Result<Harness, Finding> + Send + Sync>;

/// `None` for a case that has no single answer, or a run that gave none.
pub type ReadAnswers = fn(&Case, &Run) -> Option<AnswerPair>;

/// Tells one grader from another within a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GraderId(usize);

pub struct Grader {
    pub id: GraderId,
    /// The checks that a criterion may pick, in the order in which their findings are shown.
    pub checks: Vec<&'static str>,
    /// What passing a check means, to complete "pays once ... in 3 cases".
    pub check_phrases: Vec<(&'static str, &'static str)>,
    /// `None` when cases are judged from the submission's files alone.
    pub executor: Option<Arc<dyn Executor>>,
    /// Its judge builds and runs what it needs.
    pub runs_by_itself: bool,
    /// False if work that has no program to start can be graded, where no other criterion runs one.
    pub needs_program: bool,
    /// Set when the cases need a program of whymark's to be built with the submission.
    pub harness: Option<MakeHarness>,
    pub judge: Arc<dyn Judge>,
    /// With it, failed cases get symptoms, and the search for a fix is guided by the answers.
    pub answers: Option<ReadAnswers>,
    pub diagnosers: Vec<Arc<dyn Diagnoser>>,
    pub replayer: Option<Arc<dyn Replayer>>,
    /// `verify` requires full results of it.
    pub reference: Option<Solution>,
    /// `verify` requires each to cost points.
    pub known_mistakes: Vec<KnownMistake>,
}

/// One way of making a named mistake. A code may have several.
pub struct KnownMistake {
    pub code: String,
    /// Tells it from the code's other ways, such as `north`. Empty when there is only one.
    pub variant: String,
    pub solution: Solution,
}

/// A right or wrong solution that comes with the assignment.
#[derive(Clone)]
pub enum Solution {
    Program(Arc<StaffProgram>),
    /// Computes what a program would do, without running one.
    Simulation(Arc<dyn Fn(&Case) -> Run + Send + Sync>),
}

impl Grader {
    pub fn new(checks: &[&'static str], judge: Arc<dyn Judge>) -> Grader {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        Grader {
            id: GraderId(COUNT.fetch_add(1, Ordering::Relaxed)),
            checks: checks.to_vec(),
            check_phrases: Vec::new(),
            executor: None,
            runs_by_itself: false,
            needs_program: true,
            harness: None,
            judge,
            answers: None,
            diagnosers: Vec::new(),
            replayer: None,
            reference: None,
            known_mistakes: Vec::new(),
        }
    }

    /// Whether its cases are judged from the submission's source, with nothing of that being run.
    pub fn reads_source(&self) -> bool {
        self.executor.is_none() && !self.runs_by_itself
    }

    pub fn tasks(&self, cases: &[&Case]) -> Vec<Task> {
        let task = |case| self.executor.as_ref().map_or(Task::Nothing, |e| e.task(case));
        cases.iter().copied().map(task).collect()
    }

    /// A run that crashed or passed a limit fails every check, unless the judge has seen to it.
    pub fn judge(
        &self,
        context: Context<'_>,
        cases: &[&Case],
        runs: Vec<Run>,
    ) -> Result<(Vec<Outcome>, Reading), RunError> {
        let (runs, reading) = match &self.executor {
            Some(executor) => executor.interpret(context, cases, runs),
            None => (runs, context.reading.clone()),
        };
        let judgements = self.judge.judge(&Batch::new(context, cases, &runs))?;
        let outcome = |((case, run), judgement): ((&&Case, Run), Judgement)| {
            let mut checks = self.judge.checks(case).into_iter();
            if let Some(failure) = run.failure.as_ref().filter(|_| !judgement.judges_failure) {
                let results = checks.map(|check| CheckResult::failed(check, failure)).collect();
                return Ok(Outcome {
                    judgement: Judgement { results, ..judgement },
                    run,
                    is_cut: false,
                });
            }
            match checks.find(|check| judgement.result(check).is_none()) {
                Some(check) => Err(RunError::Fault(Fault(format!(
                    "the check `{check}` was left unjudged; this is a bug in whymark"
                )))),
                None => Ok(Outcome { run, judgement, is_cut: false }),
            }
        };
        let outcomes = cases.iter().zip(runs).zip(judgements).map(outcome);
        Ok((outcomes.collect::<Result<_, _>>()?, reading))
    }

    /// The outcome of a case that could not be run, by the submission's fault.
    pub fn unrun(&self, case: &Case, verdict: Verdict, finding: &Finding) -> Outcome {
        let result = |check| CheckResult { verdict, ..CheckResult::wrong(check, finding.clone()) };
        let judgement = self.judge.checks(case).into_iter().map(result).collect();
        Outcome { run: Run::default(), judgement, is_cut: false }
    }

    pub fn diagnose(&self, context: Context<'_>, outcomes: &[(&Case, &Outcome)]) -> Vec<Diagnosis> {
        // Output that was cut could suggest a mistake that the program does not make.
        let is_cut = outcomes.iter().any(|(_, outcome)| outcome.is_cut);
        if is_cut || outcomes.iter().all(|(_, outcome)| outcome.passed()) {
            return Vec::new();
        }
        let case_runs = outcomes.iter().map(|(case, outcome)| CaseRun { case, run: &outcome.run });
        let batch = Batch { context, case_runs: case_runs.collect() };
        let judgements: Vec<Judgement> =
            outcomes.iter().map(|(_, outcome)| outcome.judgement.clone()).collect();
        self.diagnosers.iter().flat_map(|part| part.diagnose(&batch, &judgements)).collect()
    }
}
