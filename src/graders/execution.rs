//! The one way to run cases on some code: build it for their grader, run them, and judge the runs.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

use super::grader::{Grader, Solution};
use super::judgement::{Batch, Context, Outcome, Reading};
use super::progress::{OnProgress, watch_runs};
use crate::languages::{BuildOptions, Project, Rivalry};
use crate::model::{Case, Files, Finding, Limits, Run, Task, Verdict};
use crate::project::{self, Harness};
use crate::runner::{Reuse, RunError, Runner, StaffProgram, StudentProgram};

/// Output past this is judged in several batches, and then only its start is kept.
const MAX_BATCH_BYTES: usize = 24 << 20;

pub type AdjustLimits = fn(&Limits) -> Limits;

/// A submission or one of the assignment's own solutions, with the builds that it has needed.
pub struct Execution<'a> {
    runner: &'a Runner,
    files: Cow<'a, Files>,
    code: Code<'a>,
    builds: Vec<Build<'a>>,
    pub reading: Reading,
    /// See `Context::unused`.
    pub unused: BTreeSet<String>,
    /// Turns a case's limits into those that it is run under.
    pub adjust_limits: AdjustLimits,
    pub on_progress: Option<OnProgress>,
}

enum Code<'a> {
    Submitted(Box<BuildOptions>),
    Solution(&'a Solution),
}

/// A submission as one grader needs it.
pub struct Build<'a> {
    /// For the submission's own program, it has only the options.
    pub harness: Harness,
    pub program: StudentProgram<'a>,
}

impl Build<'_> {
    /// The student's file that is graded.
    pub fn entry(&self) -> &str {
        self.harness.subjects.first().unwrap_or(&self.program.project.entry)
    }

    pub fn rivalries(&self) -> impl Iterator<Item = &Rivalry> {
        self.harness.rivalries.iter().chain(&self.program.project.rivalries)
    }
}

/// Cases that are all hidden or all visible, and how to run them.
#[derive(Clone, Copy)]
struct RunRequest<'r> {
    grader: &'r Grader,
    cases: &'r [&'r Case],
    limits: &'r Limits,
    reuse: Reuse,
}

/// What runs a request's tasks.
enum Program {
    /// By its index.
    Build(usize),
    Staff(Arc<StaffProgram>),
    /// Nothing is run: the cases are judged from the files.
    None,
}

impl<'a> Execution<'a> {
    pub fn of_submission(runner: &'a Runner, files: Cow<'a, Files>, options: BuildOptions) -> Self {
        Execution::new(runner, files, Code::Submitted(options.into()))
    }

    pub fn of_solution(runner: &'a Runner, solution: &'a Solution) -> Self {
        let files = match solution {
            Solution::Program(program) => Cow::Borrowed(&program.source.files),
            Solution::Simulation(_) => Cow::Owned(Files::new()),
        };
        Execution::new(runner, files, Code::Solution(solution))
    }

    /// For running a program that was judged in one way with a grader that has no harness.
    pub fn of_project(context: Context<'a>, project: &Project) -> Result<Self, RunError> {
        let (files, options) = (Cow::Borrowed(context.files), BuildOptions::default());
        let program = StudentProgram::new(context.runner, project.clone())?;
        let builds = vec![Build { harness: Harness::new(options.clone()), program }];
        Ok(Execution { builds, ..Execution::of_submission(context.runner, files, options) })
    }

    fn new(runner: &'a Runner, files: Cow<'a, Files>, code: Code<'a>) -> Self {
        let (builds, reading, unused, on_progress) = Default::default();
        Execution {
            runner,
            files,
            code,
            builds,
            reading,
            unused,
            adjust_limits: Limits::clone,
            on_progress,
        }
    }

    pub fn builds(&self) -> &[Build<'a>] {
        &self.builds
    }

    /// Its project is that of the first build that is laid out as the student's own files are.
    pub fn context(&self) -> Context<'_> {
        let mut projects = self.builds.iter().map(|build| &build.program.project);
        let project = projects.find(|project| project.suite.is_none());
        let (reading, unused) = (&self.reading, &self.unused);
        let options =
            if let Code::Submitted(options) = &self.code { Some(&**options) } else { None };
        Context { project, options, reading, unused, ..Context::new(self.runner, &self.files) }
    }

    /// The index of the submission's build for these cases. Nothing is compiled yet.
    pub fn prepare(&mut self, grader: &Grader, cases: &[&Case]) -> Result<usize, RunError> {
        let options = match &self.code {
            Code::Submitted(options) => (**options).clone(),
            Code::Solution(_) => BuildOptions::default(),
        };
        let harness = match &grader.harness {
            Some(make) => make(&self.files, options, cases).map_err(RunError::BuildFailed)?,
            None => Harness::new(options),
        };
        if let Some(index) =
            self.builds.iter().position(|build| build.harness.builds_like(&harness))
        {
            self.builds[index].harness = harness;
            return Ok(index);
        }
        let project = project::inspect(&self.files, &harness.options);
        let program = StudentProgram::new(self.runner, project.map_err(RunError::BuildFailed)?)?;
        self.builds.push(Build { harness, program });
        Ok(self.builds.len() - 1)
    }

    /// Hidden and visible cases are run and judged apart, so that neither can affect the other.
    /// `limits` are for those that have none of their own.
    pub fn run(
        &mut self,
        grader: &Grader,
        cases: &[&Case],
        limits: &Limits,
        reuse: Reuse,
    ) -> Result<Vec<Outcome>, RunError> {
        let mut outcomes = Vec::new();
        for cases in cases.chunk_by(|a, b| (a.hidden, a.limits) == (b.hidden, b.limits)) {
            let limits = &(self.adjust_limits)(cases[0].limits.as_ref().unwrap_or(limits));
            let request = RunRequest { grader, cases, limits, reuse };
            outcomes.extend(match self.code {
                _ if grader.executor.is_none() => self.run_on(&Program::None, request)?,
                Code::Submitted(_) => self.run_submitted(request)?,
                Code::Solution(Solution::Program(program)) => {
                    let program = match &grader.harness {
                        Some(make) => {
                            program.with_harness(|files, options| make(files, options, cases))?
                        }
                        None => Arc::clone(program),
                    };
                    self.run_on(&Program::Staff(program), request)?
                }
                Code::Solution(Solution::Simulation(simulate)) => {
                    let runs = cases.iter().map(|case| simulate(case)).collect();
                    self.judge(&Program::None, request, runs)?
                }
            });
        }
        Ok(outcomes)
    }

    /// Compiles one of the builds, unless it is known to compile.
    pub fn compile(&mut self, build: usize, limits: &Limits) -> Result<(), RunError> {
        let program = &mut self.builds[build].program;
        program.run_batch(&[Task::Nothing], limits, (false, Reuse::Yes), MAX_BATCH_BYTES).map(drop)
    }

    /// A case whose own part of the harness does not compile fails, and the others are built without it.
    fn run_submitted(&mut self, request: RunRequest<'_>) -> Result<Vec<Outcome>, RunError> {
        let RunRequest { grader, cases, .. } = request;
        let (mut left, mut outcomes): (Vec<usize>, _) =
            ((0..cases.len()).collect(), BTreeMap::new());
        while !left.is_empty() {
            let tried: Vec<&Case> = left.iter().map(|&index| cases[index]).collect();
            let build = self.prepare(grader, &tried)?;
            let error = match self
                .run_on(&Program::Build(build), RunRequest { cases: &tried, ..request })
            {
                Err(RunError::BuildFailed(error)) => error,
                judged => {
                    outcomes.extend(left.into_iter().zip(judged?));
                    break;
                }
            };
            let Build { harness, program } = &self.builds[build];
            let call_of = |error: &Finding| {
                harness.call_at(error.location.as_ref()?).filter(|at| *at < tried.len())
            };
            if call_of(&error).is_none() {
                // The compiler's output may quote a hidden case.
                let may_quote = cases[0].hidden && harness.holds_cases();
                let bare = Finding { evidence: Vec::new(), detail: Vec::new(), ..error.clone() };
                return Err(RunError::BuildFailed(if may_quote { bare } else { error }));
            }
            let errors = std::iter::once(&error).chain(program.other_errors());
            for (at, error) in errors.filter_map(|error| Some((call_of(error)?, error))) {
                let input = grader.executor.iter().map(|executor| executor.describe(tried[at]));
                let message = format!("This call does not fit your code. {}", error.message);
                let finding = Finding { evidence: input.collect(), ..Finding::new(message) };
                let unrun = || grader.unrun(tried[at], Verdict::Wrong, &finding);
                outcomes.entry(left[at]).or_insert_with(unrun);
            }
            left.retain(|index| !outcomes.contains_key(index));
            self.builds.remove(build);
        }
        Ok(outcomes.into_values().collect())
    }

    fn run_on(
        &mut self,
        program: &Program,
        request: RunRequest<'_>,
    ) -> Result<Vec<Outcome>, RunError> {
        let RunRequest { grader, cases, .. } = request;
        let (all_tasks, mut outcomes) = (grader.tasks(cases), Vec::new());
        while outcomes.len() < cases.len() {
            let (tasks, started) = (&all_tasks[outcomes.len()..], Instant::now());
            let left = RunRequest { cases: &cases[outcomes.len()..], ..request };
            let mut runs = self.run_watched(program, tasks, left)?;
            let batch = RunRequest { cases: &cases[outcomes.len()..][..runs.len()], ..request };
            while let Some(replayer) = &grader.replayer
                && let Some((index, pause)) = replayer.replay(
                    &Batch::new(self.context_of(program), batch.cases, &runs),
                    started.elapsed(),
                )
            {
                std::thread::sleep(pause);
                let again = RunRequest { reuse: Reuse::No, ..request };
                runs.splice(index..=index, self.run_tasks(program, &tasks[index..=index], again)?);
            }
            let is_whole = runs.len() == cases.len();
            let judged = self.judge(program, batch, runs)?.into_iter();
            outcomes.extend(judged.map(|outcome| if is_whole { outcome } else { outcome.cut() }));
        }
        Ok(outcomes)
    }

    /// Makes the follow-up runs that the executor asks for, and judges again.
    fn judge(
        &mut self,
        program: &Program,
        request: RunRequest<'_>,
        mut runs: Vec<Run>,
    ) -> Result<Vec<Outcome>, RunError> {
        let RunRequest { grader, cases, .. } = request;
        loop {
            let (outcomes, reading) =
                grader.judge(self.context_of(program), cases, runs.clone())?;
            let follow_up =
                |at: usize| Some((at, grader.executor.as_ref()?.follow_up(cases[at], &runs[at])?));
            let failed = (0..cases.len()).filter(|&at| !outcomes[at].passed());
            let (indexes, tasks): (Vec<usize>, Vec<Task>) = failed.filter_map(follow_up).unzip();
            if tasks.is_empty() || matches!(program, Program::None) {
                self.reading = reading;
                return Ok(outcomes);
            }
            for (at, run) in indexes.into_iter().zip(self.run_tasks(program, &tasks, request)?) {
                runs[at].follow_ups.push(run);
            }
        }
    }

    /// As `run_tasks`, with progress for whoever waits.
    fn run_watched(
        &mut self,
        program: &Program,
        tasks: &[Task],
        request: RunRequest<'_>,
    ) -> Result<Vec<Run>, RunError> {
        let (Some(on_progress), &Program::Build(index)) = (self.on_progress.clone(), program)
        else {
            return self.run_tasks(program, tasks, request);
        };
        let (files, project) = (self.files.clone(), self.builds[index].program.project.clone());
        let context = Context { project: Some(&project), ..Context::new(self.runner, &files) };
        watch_runs(&on_progress, (context, request.grader), (request.cases, tasks), |listener| {
            self.builds[index].program.listener = Some(listener);
            let runs = self.run_tasks(program, tasks, request);
            self.builds[index].program.listener = None;
            runs
        })
    }

    /// The runs of the first tasks, or of all.
    fn run_tasks(
        &mut self,
        program: &Program,
        tasks: &[Task],
        RunRequest { cases, limits, reuse, .. }: RunRequest<'_>,
    ) -> Result<Vec<Run>, RunError> {
        match program {
            Program::Build(index) => {
                let program = &mut self.builds[*index].program;
                program.run_batch(tasks, limits, (cases[0].hidden, reuse), MAX_BATCH_BYTES)
            }
            Program::Staff(program) => Ok(program.run(self.runner, tasks, limits, reuse)?),
            Program::None => Ok(vec![Run::default(); tasks.len()]),
        }
    }

    fn context_of(&self, program: &Program) -> Context<'_> {
        match program {
            Program::Build(index) => {
                Context { project: Some(&self.builds[*index].program.project), ..self.context() }
            }
            _ => self.context(),
        }
    }
}
