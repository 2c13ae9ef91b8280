//! Having the reference answer the calls that have no stored answer.

use std::sync::Arc;

use super::executor::{CallExecutor, harness};
use super::judge::returned;
use super::value::Value;
use crate::graders::{CaseSource, Executor};
use crate::model::{Case, CaseKind, Limits, Reply, Task};
use crate::runner::{Reuse, Runner, StaffProgram, StaffProgramError};

pub struct CallAnswers {
    /// Supplies the cases, and completes those that are not calls.
    pub inner: Arc<dyn CaseSource>,
    pub reference: Arc<StaffProgram>,
    pub limits: Limits,
}

impl CaseSource for CallAnswers {
    fn cases(&self, runner: &Runner) -> Result<Vec<Case>, StaffProgramError> {
        let mut cases = self.inner.cases(runner)?;
        let open: Vec<&mut Case> = cases.iter_mut().filter(|c| c.is_unanswered_call()).collect();
        if open.is_empty() {
            return Ok(cases);
        }
        let asked: Vec<&Case> = open.iter().map(|case| &**case).collect();
        let reference =
            self.reference.with_harness(|files, options| harness(files, options, &asked))?;
        let tasks: Vec<Task> = asked.iter().map(|case| CallExecutor.task(case)).collect();
        let runs = reference.run(runner, &tasks, &self.limits, Reuse::Yes)?;
        for (case, run) in open.into_iter().zip(runs) {
            let failed = |what: String| Err(reference.failed_on(&case.name, &what, &run));
            match (run.replies.first(), returned(&run), &mut case.kind) {
                (Some(Reply::Raised(names)), ..) if !names.is_empty() => {
                    let name = &names[0];
                    return failed(format!(
                        "It raised {name}. If that is meant, add `raises = \"{name}\"`."
                    ));
                }
                (Some(Reply::Missing(why)), ..) => {
                    return failed(format!("The call does not fit it: {why}."));
                }
                (Some(Reply::Unsupported(what)), ..) => {
                    return failed(format!("It returned {what}. Make the call give plain values."));
                }
                (_, Some((_, Value::Null)), _) if !run.stdout.is_empty() => {
                    case.expected.output = Some(run.stdout.clone());
                }
                (_, Some((text, _)), CaseKind::Call(call)) if run.failure.is_none() => {
                    call.returns = Some(text.to_owned());
                }
                _ => {
                    reference.expect_exit(Some(0), &case.name, &run)?;
                    return failed("It ended before the call returned.".to_owned());
                }
            }
        }
        Ok(cases)
    }
}
