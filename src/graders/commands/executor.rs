//! Giving a case's command to the shell.

use crate::graders::io::{self, StdioExecutor};
use crate::graders::{Context, Executor, Reading};
use crate::languages::{self, BuildOptions};
use crate::model::{Case, Evidence, Failure, Files, Finding, Run, Task, Verdict};
use crate::project::Harness;

pub struct CommandExecutor {
    pub stdio: StdioExecutor,
}

pub fn harness(_: &Files, options: BuildOptions, _: &[&Case]) -> Result<Harness, Finding> {
    Ok(Harness::new(BuildOptions { runs_commands: true, ..options }))
}

fn is_crash(failure: &Failure) -> bool {
    failure.cause.verdict() == Verdict::Crashed
}

impl Executor for CommandExecutor {
    fn task(&self, case: &Case) -> Task {
        let args = languages::command_arguments(case.command().unwrap_or_default());
        self.stdio.task(&Case { args, ..case.clone() })
    }

    fn describe(&self, case: &Case) -> Evidence {
        self.stdio.describe(case)
    }

    /// A crash explains a case that fails, and never fails one: the command may expect it.
    fn interpret(
        &self,
        context: Context<'_>,
        cases: &[&Case],
        runs: Vec<Run>,
    ) -> (Vec<Run>, Reading) {
        let interpret = |(case, mut run): (&&Case, Run)| {
            let is_right = run.exit_code == Some(case.expected.exit_code)
                && io::difference(case, &run).is_none();
            // A repeat that ends in another way did not do what this run did.
            let repeat = run.follow_ups.first().filter(|repeat| repeat.exit_code == run.exit_code);
            run.failure = match run.failure.take() {
                Some(limit) if !is_crash(&limit) => Some(limit),
                _ if is_right => None,
                own => repeat.and_then(|repeat| repeat.failure.clone()).or(own),
            };
            run
        };
        (cases.iter().zip(runs).map(interpret).collect(), context.reading.clone())
    }

    fn follow_up(&self, case: &Case, run: &Run) -> Option<Task> {
        let is_open = |failure: &Failure| is_crash(failure) && failure.location.is_none();
        (run.follow_ups.is_empty() && run.failure.as_ref().is_none_or(is_open))
            .then(|| languages::crash_task(&self.task(case)))
    }
}
