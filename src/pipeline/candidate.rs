//! The stages that build, run and judge a submission.

use std::borrow::Cow;
use std::time::Instant;

use super::plan::Group;
use crate::graders::{Batch, Context, Outcome};
use crate::model::{Case, Files, Limits, Note, Task};
use crate::runner::{RunError, Runner, StudentProgram};
use crate::spec::{Rubric, Spec};

/// Output past this is judged in several batches, and then only its start is kept.
const MAX_BATCH_BYTES: usize = 24 << 20;

/// A submission in which a program was found.
pub struct Candidate<'a> {
    pub spec: &'a Spec,
    pub runner: &'a Runner,
    pub rubric: &'a Rubric,
    pub program: StudentProgram<'a>,
    files: Cow<'a, Files>,
}

impl<'a> Candidate<'a> {
    pub fn new(
        spec: &'a Spec,
        runner: &'a Runner,
        files: &'a Files,
    ) -> Result<Candidate<'a>, RunError> {
        let files = spec.without_unused_starters(files);
        let program = StudentProgram::new(runner, &files, &spec.build_options(&files))?;
        let class_rubric = spec.class_rubric.as_ref().filter(|_| program.project.is_class);
        Ok(Candidate { spec, runner, rubric: class_rubric.unwrap_or(&spec.rubric), program, files })
    }

    pub fn context(&self) -> Context<'_> {
        Context { runner: self.runner, files: &self.files, project: Some(&self.program.project) }
    }

    /// Runs and judges cases of the spec, through the cache.
    pub fn evaluate_group(&mut self, group: &Group<'_>) -> Result<Vec<Outcome>, RunError> {
        let (tasks, mut outcomes) = (group.grader.tasks(&group.cases), Vec::new());
        while outcomes.len() < tasks.len() {
            let done = outcomes.len();
            let batch = self.evaluate_batch(group, &group.cases[done..], &tasks[done..])?;
            let is_only_batch = batch.len() == tasks.len();
            outcomes
                .extend(batch.into_iter().map(|one| if is_only_batch { one } else { one.cut() }));
        }
        Ok(outcomes)
    }

    /// The first cases, as many as fit in memory together.
    fn evaluate_batch(
        &mut self,
        &Group { grader, hidden, .. }: &Group<'_>,
        cases: &[&Case],
        tasks: &[Task],
    ) -> Result<Vec<Outcome>, RunError> {
        let (limits, started) = (&self.spec.limits, Instant::now());
        let mut runs = self.program.run_batch(tasks, limits, hidden, MAX_BATCH_BYTES)?;
        let cases = &cases[..runs.len()];
        while let Some(replayer) = &grader.replayer
            && let Some((index, pause)) =
                replayer.replay(&Batch::new(self.context(), cases, &runs), started.elapsed())
        {
            std::thread::sleep(pause);
            runs.splice(index..=index, self.program.run(&tasks[index..=index], limits)?);
        }
        grader.judge(self.context(), cases, runs)
    }

    /// Runs and judges inputs that are not worth caching.
    pub fn evaluate(&mut self, cases: &[&Case], limits: &Limits) -> Result<Vec<Outcome>, RunError> {
        let runs = self.program.run(&self.rubric.grader.tasks(cases), limits)?;
        self.rubric.grader.judge(self.context(), cases, runs)
    }

    pub fn notes(&self) -> impl Iterator<Item = Note> {
        self.program.notes().cloned().chain(self.ignored_program())
    }

    /// A class is graded in preference to a program in another language, which may be a surprise.
    fn ignored_program(&self) -> Option<Note> {
        let (project, build) = (&self.program.project, &self.spec.build);
        let (entry, language) = (&project.entry, build.language_of(&project.entry));
        let is_other =
            |path: &&String| build.language_of(path).is_some_and(|l| Some(l) != language);
        let other = self.files.keys().filter(|_| project.is_class).find(is_other)?;
        Some(Note::for_review(format!(
            "{entry} was graded, not {other}. To hand in that one instead, remove {entry}."
        )))
    }
}
