//! Building and running edited versions of a program: many at once where the language can.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;

use super::patch::{Sources, patched_files};
use crate::graders::{Context, Grader, Outcome, Reading};
use crate::languages::{
    BuildOptions, Metamutant, MetamutantLimits, MetamutantRun, Project, Version, sanitizer,
};
use crate::model::{Case, Files, Limits, Run, Task};
use crate::runner::{Runner, StudentProgram, check_memory};
use crate::spec::Spec;
use crate::syntax::edits::{Change, Edit, apply};
use crate::{project, text};

/// What it costs to build one version by itself, where one in the cheapest metamutant costs 1.
const COMPILED_COST: usize = 60;
const SCRIPT_COST: usize = 15;
/// What a version costs besides, when it may take the most steps that a metamutant allows.
const STEPS_COST: u64 = 12;
/// A version that runs by itself gets this, and a few times what the program took.
const MIN_TIME: Duration = Duration::from_millis(150);
const MAX_SANITIZED: usize = 12;
/// What probes may write.
const MAX_TRACE_BYTES: u64 = 1 << 20;

/// An edit, and the file that it is for.
pub type FileEdit = (String, Edit);

/// By the index of the case, and then by the number of the version.
type RunsByCase = BTreeMap<usize, BTreeMap<usize, MetamutantRun>>;

/// One program, and the cases of one grader to try its versions on.
pub struct VersionRunner<'a> {
    pub spec: &'a Spec,
    pub runner: &'a Runner,
    pub grader: &'a Grader,
    pub files: &'a Files,
    options: &'a BuildOptions,
    reading: &'a Reading,
    pub cases: Vec<&'a Case>,
    project: Project,
    /// The student's own files that are built.
    pub sources: Sources,
    /// `None` when versions must run one by one.
    metamutant_limits: Option<MetamutantLimits>,
    limits: Limits,
}

impl<'a> VersionRunner<'a> {
    pub fn new(
        spec: &'a Spec,
        (context, options): (Context<'a>, &'a BuildOptions),
        grader: &'a Grader,
        cases: Vec<&'a Case>,
    ) -> Option<VersionRunner<'a>> {
        let Context { runner, files, reading, .. } = context;
        let project = project(options, grader, files, &cases)?;
        let source = |path: &String| Some((path.clone(), text::decode(files.get(path)?)));
        let sources = project.own_sources().filter_map(source).collect();
        Some(VersionRunner {
            spec,
            runner,
            grader,
            files,
            options,
            reading,
            cases,
            project,
            sources,
            metamutant_limits: None,
            limits: spec.limits,
        })
    }

    /// Sets the limits by what the program itself needs. If it can be made into a metamutant, returns its run on
    /// each graded case there. `real` are its graded runs, which are those of the first cases.
    pub fn calibrate(&mut self, real: &[&Run]) -> Option<Vec<MetamutantRun>> {
        let ended = || real.iter().filter(|run| run.failure.is_none());
        let time = ended().map(|run| run.cpu_time).max().unwrap_or_default();
        self.limits.time = self.limits.time.min(MIN_TIME + 4 * time);
        let answers = self
            .cases
            .iter()
            .map(|case| case.expected.output.as_ref().map_or(0, |bytes| bytes.len()));
        let output_bytes = 4096
            + 4 * ended().map(|run| run.size()).chain(answers).max().unwrap_or(0).min(64 << 10);
        let max_steps = self.project.metamutant_support()?.max_steps;
        let metamutant =
            self.runner.pool().ok()?.metamutant(&self.project, Vec::new(), &self.spec.limits)?;
        let limits = MetamutantLimits { steps: max_steps, output_bytes };
        let runs =
            metamutant.run(&[0], &self.grader.tasks(&self.cases[..real.len()]), limits).concat();
        let steps =
            runs.iter().map(|run| run.steps).filter(|steps| *steps < max_steps).max().unwrap_or(0);
        self.metamutant_limits = Some(MetamutantLimits {
            steps: max_steps.min(max_steps / 100 + 20 * steps),
            output_bytes,
        });
        Some(runs)
    }

    /// For a program that behaves differently in a metamutant.
    pub fn stop_using_metamutant(&mut self) {
        self.metamutant_limits = None;
    }

    /// What one version costs.
    pub fn cost(&self) -> usize {
        let Some((limits, support)) = self.metamutant_limits.zip(self.project.metamutant_support())
        else {
            return self.single_cost();
        };
        // A program that runs long gets fewer versions.
        support.cost + (STEPS_COST * limits.steps / support.max_steps) as usize
    }

    /// How many times as costly and as large as usual a batch is.
    pub fn batch_factor(&self) -> usize {
        if self.uses_metamutant() { self.project.batch_factor() } else { 1 }
    }

    pub fn uses_metamutant(&self) -> bool {
        self.metamutant_limits.is_some()
    }

    pub fn single_cost(&self) -> usize {
        if self.project.is_slow_to_start() { COMPILED_COST } else { SCRIPT_COST }
    }

    pub fn judge(&self, case: usize, run: Run) -> Option<Outcome> {
        let context = Context {
            project: Some(&self.project),
            reading: self.reading,
            ..Context::new(self.runner, self.files)
        };
        self.grader.judge(context, &[self.cases[case]], vec![run]).ok()?.0.pop()
    }

    /// Builds these sources in the ordinary way, and runs each case by itself. The cases are all hidden
    /// or all visible. There are no outcomes if it does not build.
    pub fn run_alone(&self, sources: &Sources) -> Vec<Outcome> {
        let alone = |task| match task {
            Task::Test { id } => Task::TestAlone { id },
            other => other,
        };
        let limits = Limits { output: self.limits.output + MAX_TRACE_BYTES, ..self.limits };
        let files = patched_files(self.files, sources);
        let project = project(self.options, self.grader, &files, &self.cases);
        let mut program = project.and_then(|it| StudentProgram::new(self.runner, it).ok());
        let tasks = self.grader.tasks(&self.cases).into_iter().map(alone).enumerate();
        let run = |(case, task): (usize, Task)| {
            let hidden = self.cases[case].hidden;
            self.judge(case, program.as_mut()?.run_stored(task, &limits, hidden).ok()?)
        };
        tasks.map(run).collect::<Option<_>>().unwrap_or_default()
    }

    /// Whether the sanitizers find an error in these sources on the first cases.
    pub fn has_memory_error(&self, sources: &Sources) -> bool {
        let files = patched_files(self.files, sources);
        let project = project(self.options, self.grader, &files, &self.cases);
        let hidden = self.cases[0].hidden;
        let cases = self.cases.iter().copied().filter(|it| it.hidden == hidden).take(MAX_SANITIZED);
        let tasks = self.grader.tasks(&cases.collect_vec());
        let check =
            |it: Project| check_memory(self.runner, &it, &tasks, &self.spec.limits, hidden).ok();
        let reports = project.filter(|it| it.suite.is_none()).and_then(check).unwrap_or_default();
        reports.iter().flat_map(|report| &report.errors).any(|error| error.code != sanitizer::LEAK)
    }

    /// Version 0 is `base`, and version `n` is that with the `n`th edit.
    pub fn build<'v>(&'v self, base: &'v Sources, edits: &'v [FileEdit]) -> Versions<'v, 'a> {
        let metamutant = || {
            let project =
                project(self.options, self.grader, &patched_files(self.files, base), &self.cases)?;
            let built: Sources = base
                .keys()
                .filter_map(|path| Some((path.clone(), text::decode(project.files().get(path)?))))
                .collect();
            let versions = (1..).zip(edits).filter_map(|(number, (path, edit))| {
                Some(Version {
                    number,
                    path,
                    changes: moved(&edit.changes, &base[path], built.get(path)?)?,
                })
            });
            self.runner.pool().ok()?.metamutant(&project, versions.collect(), &self.spec.limits)
        };
        let metamutant = self.metamutant_limits.and_then(|limits| Some((metamutant()?, limits)));
        let (singles, ahead) = Default::default();
        Versions { version_runner: self, base, edits, metamutant, singles, ahead }
    }
}

fn project(
    options: &BuildOptions,
    grader: &Grader,
    files: &Files,
    cases: &[&Case],
) -> Option<Project> {
    let options = options.clone();
    let options = match &grader.harness {
        Some(make) => make(files, options, cases).ok()?.options,
        None => options,
    };
    project::inspect(files, &options).ok()
}

/// The changes to `submitted` as changes to `built`, in which a driver may have renamed something.
fn moved(changes: &[Change], submitted: &str, built: &str) -> Option<Vec<Change>> {
    if submitted == built {
        return Some(changes.to_vec());
    }
    let (old, new) = (submitted.bytes(), built.bytes());
    let start = old.clone().zip(new.clone()).take_while(|(a, b)| a == b).count();
    let end = submitted.len() - old.rev().zip(new.rev()).take_while(|(a, b)| a == b).count();
    let shift = |at: usize| (at + built.len()).checked_sub(submitted.len());
    let one = |change: &Change| match &change.range {
        range if range.end <= start => Some(change.clone()),
        range if range.start >= end.max(start) => {
            Some(Change::new(shift(range.start)?..shift(range.end)?, &change.text))
        }
        _ => None,
    };
    changes.iter().map(one).collect()
}

pub fn edited(base: &Sources, (path, edit): &FileEdit) -> Sources {
    let mut sources = base.clone();
    sources.insert(path.clone(), apply(&base[path], &edit.changes));
    sources
}

pub struct Versions<'v, 'a> {
    version_runner: &'v VersionRunner<'a>,
    pub base: &'v Sources,
    edits: &'v [FileEdit],
    metamutant: Option<(Metamutant, MetamutantLimits)>,
    /// By number, and by whether it is built for hidden cases.
    singles: BTreeMap<(usize, bool), Option<StudentProgram<'a>>>,
    /// The runs that were made before they were asked for.
    ahead: RunsByCase,
}

impl Versions<'_, '_> {
    pub fn is_in_metamutant(&self, number: usize) -> bool {
        self.metamutant
            .as_ref()
            .is_some_and(|(metamutant, _)| number == 0 || metamutant.built.contains(&number))
    }

    pub fn is_rejected(&self, number: usize) -> bool {
        self.metamutant
            .as_ref()
            .is_some_and(|(metamutant, _)| metamutant.rejected.contains(&number))
    }

    /// Says that these versions are about to be run on these cases, which may then share a process.
    pub fn expect(&mut self, numbers: &[usize], cases: &[usize]) {
        let shares_process = |number: &usize| match self.metamutant.as_ref() {
            Some((metamutant, _)) if self.is_in_metamutant(*number) => {
                metamutant.is_slow_to_start()
            }
            _ => self.version_runner.project.suite.is_some(),
        };
        let numbers = numbers.iter().copied().filter(shares_process).collect_vec();
        self.ahead = self.run_all(&numbers, cases);
    }

    /// The runs of these versions on the case with this index. One that does not build has none.
    pub fn run(&mut self, numbers: &[usize], case: usize) -> BTreeMap<usize, MetamutantRun> {
        let mut runs = self.ahead.remove(&case).unwrap_or_default();
        runs.retain(|number, _| numbers.contains(number));
        let left = numbers.iter().copied().filter(|it| !runs.contains_key(it)).collect_vec();
        runs.extend(self.run_all(&left, &[case]).into_values().flatten());
        runs
    }

    fn run_all(&mut self, numbers: &[usize], indexes: &[usize]) -> RunsByCase {
        let VersionRunner { options, runner, grader, files, cases, limits, .. } =
            self.version_runner;
        let tasks =
            |indexes: &[usize]| grader.tasks(&indexes.iter().map(|at| cases[*at]).collect_vec());
        let (shared, others): (Vec<usize>, Vec<usize>) =
            numbers.iter().partition(|n| self.is_in_metamutant(**n));
        let mut runs = RunsByCase::new();
        if let Some((metamutant, limits)) = self.metamutant.as_ref().filter(|_| !shared.is_empty())
        {
            let by_number = |runs: Vec<MetamutantRun>| shared.iter().copied().zip(runs).collect();
            let all = metamutant.run(&shared, &tasks(indexes), *limits).into_iter();
            runs.extend(indexes.iter().copied().zip(all.map(by_number)));
        }
        let by_secrecy = indexes.iter().copied().into_group_map_by(|at| cases[*at].hidden);
        for ((&hidden, indexes), number) in by_secrecy.iter().cartesian_product(others) {
            let build = || {
                let cases = cases.iter().copied().filter(|it| it.hidden == hidden).collect_vec();
                let edit = number.checked_sub(1).map(|index| &self.edits[index]);
                let sources = edit.map(|edit| edited(self.base, edit));
                let files = patched_files(files, sources.as_ref().unwrap_or(self.base));
                StudentProgram::new(runner, project(options, grader, &files, &cases)?).ok()
            };
            let program = self.singles.entry((number, hidden)).or_insert_with(build);
            let own = program.as_mut().and_then(|it| it.run(&tasks(indexes), limits).ok());
            for (case, run) in indexes.iter().zip(own.unwrap_or_default()) {
                let run = MetamutantRun { run, ..MetamutantRun::default() };
                runs.entry(*case).or_default().insert(number, run);
            }
        }
        runs
    }
}
