//! A submission under one choice of how to take it, and the stages that build, run and judge it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::driver::blame_build_error;
use super::plan::{Group, Outcomes, Plan};
use crate::analysis::fix::VersionRunner;
use crate::graders::{Build, Context, Execution, Grader, OnProgress, Outcome};
use crate::languages::{BuildOptions, Choice, Rivalry, Role};
use crate::model::{Case, Files, Limits, Note, Verdict, Warning};
use crate::runner::{Reuse, RunError, Runner};
use crate::spec::{Arranged, Rubric, Spec};
use crate::{project, syntax, text};

pub struct Candidate<'a> {
    pub spec: &'a Spec,
    pub runner: &'a Runner,
    pub rubric: &'a Rubric,
    work: Arranged,
    execution: Execution<'a>,
    /// The index of the build for the rubric's own grader. `None` when only calls or tests are run.
    main: Option<Result<usize, RunError>>,
    /// Every source file counts as used, since the program does not work without the others.
    uses_all_files: bool,
}

/// What a report says of the program as a whole.
pub struct ProgramSummary {
    pub language: String,
    pub layers: Vec<String>,
    pub entry: String,
    pub notes: Vec<Note>,
}

impl<'a> Candidate<'a> {
    /// Under the likeliest choice.
    pub fn new(spec: &'a Spec, runner: &'a Runner, files: &Files) -> Candidate<'a> {
        Candidate::of(spec, runner, spec.arrange(files))
    }

    /// It comes under the first rubric for which the chosen files can be built.
    fn of(spec: &'a Spec, runner: &'a Runner, work: Arranged) -> Candidate<'a> {
        let under = |rubric| Candidate::under(rubric, spec, runner, work.clone());
        let mut passed_over = None;
        for candidate in spec.rubrics().map(under) {
            match &candidate.main {
                Some(Ok(_)) if !candidate.builds_chosen_file() => {}
                Some(Err(RunError::BuildFailed(_))) => {}
                _ => return candidate,
            }
            if !matches!(passed_over, Some(Candidate { main: Some(Ok(_)), .. })) {
                passed_over = Some(candidate);
            }
        }
        passed_over.unwrap_or_else(|| under(&spec.rubric))
    }

    fn under(
        rubric: &'a Rubric,
        spec: &'a Spec,
        runner: &'a Runner,
        work: Arranged,
    ) -> Candidate<'a> {
        let (files, options) = (Cow::Owned(work.files.clone()), work.options.clone());
        let mut execution = Execution::of_submission(runner, files, options);
        let has_main = rubric.runs_program() || rubric.grader.harness.is_some();
        let main = has_main.then(|| execution.prepare(&rubric.grader, &[]));
        Candidate { spec, runner, rubric, work, execution, main, uses_all_files: false }
    }

    /// Whether it builds the file that is preferred as the entry, or else any but a last resort.
    fn builds_chosen_file(&self) -> bool {
        let BuildOptions { choice, tried_last, .. } = &self.work.options;
        let preferred = choice.preferred.iter().find(|(role, _)| *role == Role::Entry);
        self.execution.builds().iter().map(|build| &build.program.project).all(|project| {
            match preferred {
                Some((_, path)) => project.is_built(path),
                None => {
                    self.work.files.contains_key(&project.entry)
                        && !tried_last.contains(&project.entry)
                }
            }
        })
    }

    pub fn with_choice(&self, choice: Choice) -> Candidate<'a> {
        let options = BuildOptions { choice, ..self.work.options.clone() };
        Candidate::of(self.spec, self.runner, Arranged { options, ..self.work.clone() })
    }

    /// Other files under the same choice and rubric, such as an edited version.
    pub fn with_files(&self, files: Files) -> Candidate<'a> {
        let work = Arranged { files, ..self.work.clone() };
        Candidate {
            uses_all_files: self.uses_all_files,
            ..Candidate::under(self.rubric, self.spec, self.runner, work)
        }
    }

    pub fn using_all_files(&self) -> Candidate<'a> {
        Candidate { uses_all_files: true, ..self.with_files(self.work.files.clone()) }
    }

    /// For its own runs, and not those under other choices.
    pub fn report_progress(&mut self, on_progress: Option<OnProgress>) {
        self.execution.on_progress = on_progress;
    }

    pub fn options(&self) -> &BuildOptions {
        &self.work.options
    }

    pub fn context(&self) -> Context<'_> {
        self.execution.context()
    }

    /// For edited versions of it.
    pub fn version_runner<'v>(
        &'v self,
        grader: &'v Grader,
        cases: Vec<&'v Case>,
    ) -> Option<VersionRunner<'v>> {
        VersionRunner::new(self.spec, (self.context(), self.options()), grader, cases)
    }

    pub fn files(&self) -> &Files {
        &self.work.files
    }

    pub fn builds(&self) -> &[Build<'a>] {
        self.execution.builds()
    }

    pub fn is_own_file(&self, path: &str) -> bool {
        self.work.files.contains_key(path)
            && !self.work.given.contains(path)
            && !self.builds().iter().any(|build| build.program.project.is_instructors(path))
    }

    /// The path and the text of each of the student's files that is built.
    pub fn own_sources(&self) -> Vec<(&str, String)> {
        let built = self.context().project.into_iter().flat_map(|project| project.own_sources());
        let paths =
            built.map(String::as_str).chain(self.builds().iter().map(Build::entry)).unique();
        let own = paths.filter(|path| self.is_own_file(path));
        own.map(|path| (path, text::decode(&self.work.files[path]))).collect()
    }

    /// The student's files as they were saved.
    pub fn own_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let own = self.work.files.iter().filter(|(path, _)| self.is_own_file(path));
        own.map(|(path, saved)| (path.as_str(), &saved[..]))
    }

    pub fn warnings(&self) -> &[Warning] {
        self.builds().first().map_or(&[], |build| build.program.warnings())
    }

    /// Lays the submission out for every grader, so that its rivals and its unused files are known.
    pub fn prepare(&mut self) {
        let plan = Plan::new(&self.rubric.criteria, &self.spec.cases, |_, grader| {
            grader.harness.is_some()
        });
        for group in &plan.groups {
            // The error comes again when the group is run.
            _ = self.execution.prepare(group.grader, &group.cases);
        }
    }

    /// The files that could be taken in place of the chosen ones, under another rubric too.
    pub fn rivalries(&self) -> Vec<Rivalry> {
        let mut all = self.builds().iter().flat_map(Build::rivalries).cloned().collect_vec();
        let Some(own) = self.builds().first().map(|build| &build.program.project) else {
            return all;
        };
        let is_other =
            |path: &String| !own.is_built(path) && self.work.options.language_of(path).is_some();
        let others = self.spec.rubrics().filter(|rubric| rubric.contract != self.rubric.contract);
        for rubric in others.filter(|_| self.work.files.keys().any(is_other)) {
            let other = Candidate::under(rubric, self.spec, self.runner, self.work.clone());
            let entries = other.builds().iter().flat_map(|build| {
                let rivals = build.rivalries().filter(|rivalry| rivalry.role == Role::Entry);
                [build.entry().to_owned()]
                    .into_iter()
                    .chain(rivals.flat_map(|rivalry| rivalry.others.clone()))
            });
            let is_new = |path: &String| !all.iter().any(|rivalry| rivalry.others.contains(path));
            let entries = entries.filter(is_other).filter(is_new).collect_vec();
            all.extend(
                (!entries.is_empty()).then(|| Rivalry::new(Role::Entry, &own.entry, entries)),
            );
        }
        all
    }

    /// The student's source files that no build uses, as far as the code shows.
    pub fn unused_sources(&self) -> BTreeSet<String> {
        let options = &self.work.options;
        if self.builds().is_empty() {
            return BTreeSet::new();
        }
        let of_build = |build: &Build| {
            project::used_sources(&build.program.project, &build.harness.subjects, options)
        };
        let used: BTreeSet<String> = self.builds().iter().flat_map(of_build).collect();
        let is_code =
            |path: &String| syntax::is_source(path) || options.language_of(path).is_some();
        let sources = project::clean(&self.work.files).into_keys().filter(is_code);
        sources.filter(|path| !used.contains(path) && !self.work.given.contains(path)).collect()
    }

    /// A build that fails costs only its own cases. If nothing could be run, it is the error.
    pub fn execute(&mut self, plan: &Plan<'_>) -> Result<Outcomes, RunError> {
        let (mut build_error, mut has_run) = (None, false);
        match &self.main {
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
                let results = outcomes.iter().flatten().flat_map(|it| &it.judgement.results);
                let earns = results.into_iter().any(|result| !result.credit.is_none());
                has_run |= group.grader.executor.is_some() || group.grader.runs_by_itself && earns;
                outcomes
            }
        })?;
        build_error.filter(|_| !has_run).map_or(Ok(outcomes), |e| Err(RunError::BuildFailed(e)))
    }

    fn evaluate_group(
        &mut self,
        &Group { grader, ref cases, .. }: &Group<'_>,
    ) -> Result<Vec<Outcome>, RunError> {
        let limits = &self.spec.limits;
        let mut run = || {
            if grader.reads_source() {
                // Work that does not compile earns nothing for its source either.
                if let Some(Ok(main)) = self.main {
                    self.execution.compile(main, limits)?;
                }
                self.prepare();
                let unused =
                    if self.uses_all_files { BTreeSet::new() } else { self.unused_sources() };
                self.execution.unused = &unused | &self.work.given;
            }
            self.execution.run(grader, cases, limits, Reuse::Yes)
        };
        match (run(), &self.main) {
            (Err(RunError::BuildFailed(error)), Some(Ok(main))) if grader.harness.is_none() => {
                Err(blame_build_error(self.spec, &self.builds()[*main].program.project, error))
            }
            (outcomes, _) => outcomes,
        }
    }

    /// Runs and judges it with the rubric's own grader, on inputs that are not worth caching.
    pub fn evaluate(&mut self, cases: &[&Case], limits: &Limits) -> Result<Vec<Outcome>, RunError> {
        self.execution.run(&self.rubric.grader, cases, limits, Reuse::No)
    }

    pub fn summary(&self) -> Option<ProgramSummary> {
        let first = self.builds().first()?;
        let rivalries = self.rivalries();
        let of_builds = self.builds().iter().flat_map(|build| build.program.notes().cloned());
        let notes = rivalries.iter().filter_map(Rivalry::note).chain(of_builds);
        Some(ProgramSummary {
            language: first.program.language.clone(),
            layers: first.program.layers.clone(),
            entry: first.entry().to_owned(),
            notes: notes.unique_by(|note| note.message.clone()).collect(),
        })
    }
}
