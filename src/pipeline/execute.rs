//! Running and judging a group of cases on one build of a submission.

use std::time::Instant;

use crate::graders::{Batch, Context, Grader, Outcome};
use crate::model::{Case, Files, Limits};
use crate::runner::{RunError, Runner, StudentProgram};

/// Output past this is judged in several batches, and then only its start is kept.
const MAX_BATCH_BYTES: usize = 24 << 20;

pub struct Execution<'a> {
    pub runner: &'a Runner,
    pub files: &'a Files,
    pub grader: &'a Grader,
    pub limits: &'a Limits,
    pub hidden: bool,
}

impl Execution<'_> {
    /// The runs go through the cache.
    pub fn run(
        &self,
        program: &mut StudentProgram<'_>,
        cases: &[&Case],
    ) -> Result<Vec<Outcome>, RunError> {
        let Execution { grader, limits, hidden, .. } = *self;
        let (all_tasks, mut outcomes) = (grader.tasks(cases), Vec::new());
        while outcomes.len() < cases.len() {
            let (tasks, started) = (&all_tasks[outcomes.len()..], Instant::now());
            let mut runs = program.run_batch(tasks, limits, hidden, MAX_BATCH_BYTES)?;
            let batch = &cases[outcomes.len()..][..runs.len()];
            while let Some(replayer) = &grader.replayer
                && let Some((index, pause)) = replayer
                    .replay(&Batch::new(self.context(program), batch, &runs), started.elapsed())
            {
                std::thread::sleep(pause);
                runs.splice(index..=index, program.run(&tasks[index..=index], limits)?);
            }
            let judged = grader.judge(self.context(program), batch, runs)?.into_iter();
            outcomes
                .extend(judged.map(|one| if batch.len() < cases.len() { one.cut() } else { one }));
        }
        Ok(outcomes)
    }

    fn context<'a>(&'a self, program: &'a StudentProgram<'_>) -> Context<'a> {
        Context { runner: self.runner, files: self.files, project: Some(&program.project) }
    }
}
