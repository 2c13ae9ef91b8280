//! Running a case against the instructor's interactor, and taking its verdict, by the ICPC protocol.

use std::sync::Arc;

use super::checker;
use super::dialogue::with_exchange;
use super::evidence;
use super::executor::StdioExecutor;
use super::result::{self, ANSWER};
use crate::digest::Digest;
use crate::graders::{Batch, CaseRun, CheckResult, Executor, Judge, Judgement};
use crate::model::{Bytes, Case, Evidence, Interaction, Limits, REJECTED, Run, Stdin, Task};
use crate::runner::{StaffProgram, StaffProgramError};

pub struct Interactor {
    program: Arc<StaffProgram>,
    digest: String,
    limits: Limits,
    /// Gives the student's program all but its standard input.
    stdio: StdioExecutor,
}

impl Interactor {
    pub fn new(program: StaffProgram, limits: Limits, stdio: StdioExecutor) -> Interactor {
        let digest = Digest::default().add_json(&program.source.files).hex();
        Interactor { program: Arc::new(program), digest, limits, stdio }
    }

    /// The error is the interactor's own failure.
    fn verdict(
        &self,
        case: &Case,
        run: &Run,
        theirs: &Run,
    ) -> Result<Judgement, StaffProgramError> {
        self.program.expect_exit(None, &case.name, theirs)?;
        let said = checker::parse_verdict(case, "interactor", theirs, |finding| finding);
        let mut judgement =
            said.map_err(|what| self.program.failed_on(&case.name, &what, theirs))?;
        if let Some(result) = result::failure(case, run).filter(|_| judgement.results[0].passed()) {
            judgement.results = vec![result];
        }
        Ok(judgement)
    }

    /// A rejection comes first, since a program that gets no reply may then fail in any way. But if
    /// the program failed first, the interactor only saw its output stop.
    fn judge_one(&self, case: &Case, run: &Run) -> Result<Judgement, StaffProgramError> {
        let theirs = run.interactor.as_deref().cloned().unwrap_or_default();
        let saw_end = theirs.dialogue.as_ref().is_some_and(|dialogue| dialogue.reached_end);
        let has_wrong_code = run.exit_code.is_some_and(|code| code != case.expected.exit_code);
        let own_failure = match &run.failure {
            Some(failure) => Some(CheckResult::failed(ANSWER, failure)),
            None => result::failure(case, run).filter(|_| has_wrong_code),
        };
        let mut judgement = match (self.verdict(case, run, &theirs), own_failure) {
            (Ok(said), _) if theirs.exit_code == Some(REJECTED) && !saw_end => said,
            (Ok(said), Some(failure)) => Judgement { results: vec![failure], ..said },
            (Err(_), Some(failure)) if saw_end => Judgement::from_iter([failure]),
            (said, _) => said?,
        };
        for finding in judgement.results.iter_mut().filter_map(|result| result.finding.as_mut()) {
            finding.evidence.retain(|shown| Some(shown) != evidence::short_input(case).as_ref());
            with_exchange(finding, run);
        }
        Ok(Judgement { judges_failure: true, ..judgement })
    }
}

impl Executor for Interactor {
    fn task(&self, case: &Case) -> Task {
        let theirs = checker::task(case, Stdin::Typed(Bytes::default()));
        let interaction =
            Interaction { digest: self.digest.clone(), task: theirs, limits: self.limits };
        self.stdio.task_with(case, Stdin::Interactor(interaction.into()))
    }

    fn describe(&self, case: &Case) -> Evidence {
        match evidence::long_input(case) {
            Evidence::Log { text, .. } => Evidence::log("What the interactor was given", &text),
            other => other,
        }
    }

    fn interactor(&self) -> Option<Arc<StaffProgram>> {
        Some(Arc::clone(&self.program))
    }
}

impl Judge for Interactor {
    fn checks(&self, _: &Case) -> Vec<&'static str> {
        vec![ANSWER]
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        batch.case_runs.iter().map(|CaseRun { case, run }| self.judge_one(case, run)).collect()
    }
}
