//! The stages that build, run and judge a submission.

use std::borrow::Cow;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::driver::blame_build_error;
use super::execute::Execution;
use super::plan::{Group, Outcomes, Plan};
use crate::graders::{Context, MakeHarness, Outcome};
use crate::languages::{self, Project};
use crate::model::{Case, Files, Finding, Limits, Note, Run, Verdict, Warning};
use crate::runner::{RunError, Runner, StudentProgram};
use crate::spec::{Rubric, Spec};
use crate::text;

/// A submission, and the programs that are built from it.
pub struct Candidate<'a> {
    pub spec: &'a Spec,
    pub runner: &'a Runner,
    pub rubric: &'a Rubric,
    files: Cow<'a, Files>,
    /// The submission's own program. `None` when the rubric only calls its functions.
    program: Option<Result<StudentProgram<'a>, RunError>>,
    /// That of the first build with a harness.
    with_harness: Option<ProgramSummary>,
}

/// What a report says of the program as a whole.
#[derive(Clone)]
pub struct ProgramSummary {
    pub language: String,
    pub layers: Vec<String>,
    pub entry: String,
    pub notes: Vec<Note>,
}

impl ProgramSummary {
    fn new(program: &StudentProgram<'_>, entry: &str, notes: &[Note]) -> ProgramSummary {
        ProgramSummary {
            language: program.language.clone(),
            layers: program.layers.clone(),
            entry: entry.to_owned(),
            notes: program.notes().chain(notes).cloned().collect(),
        }
    }
}

impl<'a> Candidate<'a> {
    pub fn new(spec: &'a Spec, runner: &'a Runner, files: &'a Files) -> Candidate<'a> {
        let files = spec.without_unused_starters(files);
        let find = || StudentProgram::new(runner, &files, &spec.build_options(&files));
        let program = spec.rubric.runs_program().then(find);
        let is_class = matches!(&program, Some(Ok(program)) if program.project.is_class);
        let rubric = spec.class_rubric.as_ref().filter(|_| is_class).unwrap_or(&spec.rubric);
        Candidate { spec, runner, rubric, files, program, with_harness: None }
    }

    pub fn context(&self) -> Context<'_> {
        let project = self.program.iter().flatten().map(|program| &program.project).next();
        Context { runner: self.runner, files: &self.files, project }
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    pub fn is_own_file(&self, path: &str) -> bool {
        self.files.contains_key(path)
            && !self.context().project.is_some_and(|p| p.is_instructors(path))
    }

    /// The path and the text of each of the student's files that is built.
    pub fn own_sources(&self) -> Vec<(&str, String)> {
        let built = self.context().project.into_iter().flat_map(Project::own_sources);
        let paths = built.chain(self.with_harness.iter().map(|summary| &summary.entry)).unique();
        paths
            .filter_map(|path| Some((path.as_str(), text::decode(self.files.get(path)?))))
            .collect()
    }

    pub fn warnings(&self) -> &[Warning] {
        self.program.iter().flatten().next().map_or(&[], StudentProgram::warnings)
    }

    /// A build that fails costs only its own cases. If nothing could be run, it is the error.
    pub fn execute(&mut self, plan: &Plan<'_>) -> Result<Outcomes, RunError> {
        let (mut build_error, mut has_run) = (None, false);
        match &self.program {
            Some(Err(RunError::BuildFailed(error))) => build_error = Some(error.clone()),
            Some(Err(error)) => return Err(error.clone()),
            _ => {}
        }
        let outcomes = plan.execute(|group| match self.evaluate_group(group) {
            Err(RunError::BuildFailed(error)) => {
                let unrun = |case: &&Case| group.grader.unrun(case, Verdict::BuildFailed, &error);
                let outcomes = group.cases.iter().map(unrun).collect();
                build_error.get_or_insert(error);
                Ok(outcomes)
            }
            outcomes => {
                has_run |= group.grader.executor.is_some();
                outcomes
            }
        })?;
        build_error.filter(|_| !has_run).map_or(Ok(outcomes), |e| Err(RunError::BuildFailed(e)))
    }

    fn evaluate_group(&mut self, group: &Group<'_>) -> Result<Vec<Outcome>, RunError> {
        let Group { grader, hidden, ref cases, .. } = *group;
        let (runner, limits) = (self.runner, &self.spec.limits);
        let execution = Execution { runner, files: &self.files, grader, limits, hidden };
        match (&grader.harness, &mut self.program) {
            (Some(make), _) => {
                run_with_harness(&execution, self.spec, make, cases, &mut self.with_harness)
            }
            (None, Some(program)) if program.is_ok() || grader.executor.is_some() => {
                let program = program.as_mut().map_err(|e| e.clone())?;
                execution.run(program, cases).map_err(|error| match error {
                    RunError::BuildFailed(e) => blame_build_error(self.spec, &program.project, e),
                    other => other,
                })
            }
            (None, _) => {
                let project = self.project_for_calls();
                let context = Context { project: project.as_ref(), ..self.context() };
                grader.judge(context, cases, vec![Run::default(); cases.len()])
            }
        }
    }

    /// Tells which files are in use in work that has functions and no program.
    fn project_for_calls(&self) -> Option<Project> {
        let make = self.rubric.criteria.iter().find_map(|row| row.grader.harness.as_ref())?;
        let calls: Vec<&Case> =
            self.spec.cases.iter().filter(|case| case.call().is_some()).collect();
        let harness = make(&self.files, self.spec.build_options(&self.files), &calls).ok()?;
        languages::inspect(&self.files, &harness.options).ok()
    }

    /// Runs and judges the submission's own program on inputs that are not worth caching.
    pub fn evaluate(&mut self, cases: &[&Case], limits: &Limits) -> Result<Vec<Outcome>, RunError> {
        let (files, runner, spec) = (&self.files, self.runner, self.spec);
        let find = || StudentProgram::new(runner, files, &spec.build_options(files));
        let program = self.program.get_or_insert_with(find).as_mut().map_err(|e| e.clone())?;
        let runs = program.run(&self.rubric.grader.tasks(cases), limits)?;
        self.rubric.grader.judge(self.context(), cases, runs)
    }

    pub fn summary(&self) -> Option<ProgramSummary> {
        let Some(Ok(program)) = &self.program else { return self.with_harness.clone() };
        let (entry, build) = (&program.project.entry, &self.spec.build);
        // A class is graded in preference to a program in another language, which may be a surprise.
        let language = build.language_of(entry);
        let is_other =
            |path: &&String| build.language_of(path).is_some_and(|l| Some(l) != language);
        let ignored = self.files.keys().filter(|_| program.project.is_class).find(is_other);
        let note = ignored.map(|other| {
            Note::for_review(
                "entry",
                format!(
                    "{entry} was graded, not {other}. To hand in that one instead, remove {entry}."
                ),
            )
        });
        Some(ProgramSummary::new(program, entry, note.as_slice()))
    }
}

/// A case whose own part of the harness does not compile fails, and the others are built without it.
fn run_with_harness(
    execution: &Execution<'_>,
    spec: &Spec,
    make: &MakeHarness,
    cases: &[&Case],
    summary: &mut Option<ProgramSummary>,
) -> Result<Vec<Outcome>, RunError> {
    let Execution { runner, files, grader, hidden, .. } = *execution;
    let (mut left, mut outcomes): (Vec<usize>, _) = ((0..cases.len()).collect(), BTreeMap::new());
    while !left.is_empty() {
        let tried: Vec<&Case> = left.iter().map(|&index| cases[index]).collect();
        let harness =
            make(files, spec.build_options(files), &tried).map_err(RunError::BuildFailed)?;
        let mut program = StudentProgram::new(runner, files, &harness.options)?;
        let result = execution.run(&mut program, &tried);
        let subject = harness.subject.as_ref().unwrap_or(&program.project.entry);
        summary.get_or_insert_with(|| ProgramSummary::new(&program, subject, &harness.notes));
        let error = match result {
            Err(RunError::BuildFailed(error)) => error,
            judged => {
                outcomes.extend(left.into_iter().zip(judged?));
                break;
            }
        };
        let Some(at) = error.location.as_ref().and_then(|location| harness.call_at(location))
        else {
            // The compiler's output may quote a hidden case.
            let bare = Finding { evidence: Vec::new(), detail: Vec::new(), ..error.clone() };
            return Err(RunError::BuildFailed(if hidden { bare } else { error }));
        };
        let input = grader.executor.iter().map(|executor| executor.describe(tried[at]));
        let message = format!("This call does not fit your code. {}", error.message);
        let finding = Finding { evidence: input.collect(), ..Finding::new(message) };
        outcomes.insert(left.remove(at), grader.unrun(tried[at], Verdict::Wrong, &finding));
    }
    Ok(outcomes.into_values().collect())
}
