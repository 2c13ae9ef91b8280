//! Trying one batch of edits. It runs on one failed case first, and the few versions that do better
//! there go on to the other cases.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::agreement::Agreement;
use super::edited_program::{EditedProgram, Step, Trial};
use super::influence::Influence;
use super::patch::{Sources, original_line};
use super::versions::{FileEdit, VersionRunner, Versions, edited};
use crate::analysis::judged::{JudgedCase, crashes};
use crate::digest::Digest;
use crate::graders::{CheckResult, Outcome};
use crate::languages::MetamutantRun;
use crate::model::{Bytes, Files, Location, Run, Verdict};
use crate::syntax::edits::apply;

/// In units of `VersionRunner::cost`. A program's first batches are small, since most fixes come early.
const BATCH_SIZES: [usize; 3] = [120, 240, 400];
/// After this many, it is known which lines matter.
const INFLUENCE_BATCHES: usize = 2;
const BATCH_COST: usize = 60;
/// Of the versions that still fail the case but come closer, this many go on.
const MAX_CLOSER: usize = 6;
/// A rarer edit that only comes closer does so by chance.
const MIN_LIKELY_WEIGHT: f32 = 0.4;
/// An edit that no metamutant can hold is built by itself only if it has this weight.
const MIN_SINGLE_WEIGHT: f32 = 0.25;

/// A case's index, then a run's output, files, replies, exit code and the places of its waits.
type Behaviour = (usize, Bytes, Files, String, Option<i32>, Vec<usize>);

pub struct Batches<'s, 'a> {
    version_runner: &'s VersionRunner<'a>,
    cases: &'s [JudgedCase<'a>],
    /// The version runner has them after `cases`.
    derived: &'s [JudgedCase<'a>],
    /// Whether the submitted program passes each of `derived`. Empty until that is known.
    passed_before: Vec<bool>,
    /// The digest of each version that has been tried.
    seen: HashSet<String>,
    /// Many versions do the same, and judging may run a checker.
    trials: BTreeMap<Behaviour, Trial>,
    pub spent: usize,
    pub influence: Influence,
}

impl<'s, 'a> Batches<'s, 'a> {
    pub fn new(
        version_runner: &'s VersionRunner<'a>,
        cases: &'s [JudgedCase<'a>],
        derived: &'s [JudgedCase<'a>],
    ) -> Batches<'s, 'a> {
        let (passed_before, seen, trials, influence) = Default::default();
        Batches { version_runner, cases, derived, passed_before, seen, trials, spent: 0, influence }
    }

    pub fn trial(
        &mut self,
        case: usize,
        MetamutantRun { run, steps, .. }: &MetamutantRun,
    ) -> Trial {
        let has_crashed = run.failures().any(|it| it.cause.verdict() == Verdict::Crashed);
        Trial { crashed_after: has_crashed.then_some(*steps), ..self.judged(case, run) }
    }

    fn judged(&mut self, case: usize, run: &Run) -> Trial {
        let waits =
            run.dialogue.iter().flat_map(|dialogue| &dialogue.waits).map(|wait| wait.stdout);
        let code = run.exit_code.filter(|_| run.failure.is_none());
        let replies = serde_json::to_string(&run.replies).unwrap_or_default();
        let key = (case, run.stdout.clone(), run.files.clone(), replies, code, waits.collect());
        let version_runner = self.version_runner;
        let judged = self.cases.get(case).unwrap_or_else(|| &self.derived[case - self.cases.len()]);
        let judge = || match version_runner.judge(case, run.clone()) {
            Some(outcome) => trial_of(judged, &outcome),
            None => Trial::crashed(),
        };
        // The key leaves out how tests ended and what an interactor said.
        match run.tests.is_empty() && run.interactor.is_none() {
            true => self.trials.entry(key).or_insert_with(judge).clone(),
            false => judge(),
        }
    }

    /// Tries the program's likeliest edits. Returns the versions that are better and spoil no case.
    pub fn try_next(&mut self, edited: &mut EditedProgram) -> Vec<EditedProgram> {
        let (cost, mut edits) = (self.version_runner.cost(), Vec::new());
        let factor = self.version_runner.batch_factor();
        let size = (factor * BATCH_SIZES[edited.batches.min(BATCH_SIZES.len() - 1)] / cost).max(4);
        while edits.len() < size
            && let Some((path, edit)) = edited.queue.pop()
        {
            let text = apply(&edited.sources[&path], &edit.changes);
            let others =
                edited.sources.iter().filter(|(other, _)| **other != path).map(|(_, text)| text);
            if self
                .seen
                .insert(Digest::default().add(text).add(others.format("").to_string()).hex())
            {
                edits.push((path, edit));
            }
        }
        edited.batches += 1;
        let uses_metamutant = self.version_runner.uses_metamutant();
        self.spent +=
            (factor * BATCH_COST * usize::from(uses_metamutant) + cost * edits.len()).max(1);
        let Some(target) = edited.target(self.cases) else { return Vec::new() };
        let base = edited.sources.clone();
        let mut versions = self.version_runner.build(&base, &edits);
        let is_single = |n: &usize| !versions.is_in_metamutant(*n) && !versions.is_rejected(*n);
        let (singles, mut numbers): (Vec<usize>, Vec<usize>) =
            (1..=edits.len()).partition(is_single);
        let singles = singles
            .into_iter()
            .filter(|n| !uses_metamutant || edits[n - 1].1.weight >= MIN_SINGLE_WEIGHT);
        for number in singles.take(if uses_metamutant { 2 } else { size }) {
            self.spent += self.version_runner.single_cost().saturating_sub(cost);
            numbers.push(number);
        }
        numbers.retain(|number| !versions.is_rejected(*number));
        numbers.extend((!edited.has_coverage && versions.is_in_metamutant(0)).then_some(0));
        let mut runs = versions.run(&numbers, target);
        if let Some(unedited) = runs.remove(&0) {
            edited.use_coverage(&unedited.lines);
        }
        let trial = |(number, run): (usize, MetamutantRun)| {
            let (trial, is_likely) =
                (self.trial(target, &run), edits[number - 1].1.weight >= MIN_LIKELY_WEIGHT);
            (number, if is_likely { trial.beside(&edited.trials[target]) } else { trial })
        };
        let trials = runs.into_iter().map(trial).collect_vec();
        for (number, trial) in trials.iter().filter(|_| edited.steps.is_empty()) {
            self.influence.add(&edits[number - 1], &edited.trials[target], trial);
        }
        if edited.steps.is_empty() && edited.batches == INFLUENCE_BATCHES {
            edited.reweigh(|edit| self.influence.factor(edit));
        }
        let better = better_versions(trials, &edited.trials[target], &edits);
        let complete = self.run_other_cases(&mut versions, edited, target, better);
        let mut children: BTreeMap<usize, EditedProgram> = complete
            .into_iter()
            .map(|(number, trials)| (number, self.child(edited, &edits[number - 1], trials)))
            .filter(|(_, child)| child.distance() < edited.distance())
            .collect();
        let right = children.iter().filter(|(_, child)| child.seems_right(self.cases));
        let right = right.map(|(number, _)| *number).collect_vec();
        for (number, agreement) in right.iter().zip(self.agreements(&mut versions, &right)) {
            children.entry(*number).and_modify(|child| child.agreement = agreement);
        }
        children.into_values().collect()
    }

    /// The trials of these sources on every case. `None` if they do not build.
    pub fn trials_of(&mut self, sources: &Sources) -> Option<Vec<Trial>> {
        let (version_runner, cases) = (self.version_runner, (0..self.cases.len()).collect_vec());
        let mut versions = version_runner.build(sources, &[]);
        versions.expect(&[0], &cases);
        let trial = |case| Some(self.trial(case, versions.run(&[0], case).get(&0)?));
        cases.into_iter().map(trial).collect()
    }

    pub fn agreement(&mut self, sources: &Sources) -> Agreement {
        let version_runner = self.version_runner;
        if self.derived.is_empty() {
            return Agreement::default();
        }
        self.agreements(&mut version_runner.build(sources, &[]), &[0]).pop().unwrap_or_default()
    }

    fn agreements(&mut self, versions: &mut Versions<'_, '_>, numbers: &[usize]) -> Vec<Agreement> {
        if numbers.is_empty() || self.derived.is_empty() {
            return Vec::new();
        }
        let version_runner = self.version_runner;
        let is_first = self.passed_before.is_empty();
        // The submitted program can share the versions' processes, unless they have an earlier edit.
        let is_shared = is_first && *versions.base == version_runner.sources;
        let all = is_shared.then_some(0).into_iter().chain(numbers.iter().copied());
        let all = all.unique().collect_vec();
        let passed: BTreeMap<usize, Vec<bool>> =
            all.iter().copied().zip(self.run_derived(versions, &all)).collect();
        if is_shared {
            self.passed_before = passed[&0].clone();
        } else if is_first {
            let mut submitted = version_runner.build(&version_runner.sources, &[]);
            self.passed_before = self.run_derived(&mut submitted, &[0]).concat();
        }
        numbers.iter().map(|number| Agreement::of(&self.passed_before, &passed[number])).collect()
    }

    /// For each of these versions, whether it passes each derived case.
    fn run_derived(
        &mut self,
        versions: &mut Versions<'_, '_>,
        numbers: &[usize],
    ) -> Vec<Vec<bool>> {
        let mut passed = vec![Vec::new(); numbers.len()];
        let cases = (self.cases.len()..).take(self.derived.len()).collect_vec();
        versions.expect(numbers, &cases);
        for case in cases {
            let runs = versions.run(numbers, case);
            for (number, passed) in numbers.iter().zip(&mut passed) {
                passed.push(runs.get(number).is_some_and(|run| self.trial(case, run).has_passed()));
            }
        }
        passed
    }

    /// The trials on every case of those versions that spoil none.
    fn run_other_cases(
        &mut self,
        versions: &mut Versions<'_, '_>,
        edited: &EditedProgram,
        target: usize,
        better: Vec<(usize, Trial)>,
    ) -> BTreeMap<usize, Vec<Trial>> {
        let mut left: BTreeMap<usize, Vec<Trial>> = better
            .into_iter()
            .map(|(number, trial)| (number, vec![trial; self.cases.len()]))
            .collect();
        let others = (0..self.cases.len()).filter(|case| *case != target).collect_vec();
        versions.expect(&left.keys().copied().collect_vec(), &others);
        for case in others.into_iter().sorted_by_key(|case| !edited.trials[*case].has_passed()) {
            let runs = versions.run(&left.keys().copied().collect_vec(), case);
            left.retain(|number, trials| {
                let Some(run) = runs.get(number) else { return false };
                trials[case] = self.trial(case, run);
                trials[case].has_passed() || !edited.trials[case].has_passed()
            });
        }
        left
    }

    fn child(&self, parent: &EditedProgram, made: &FileEdit, trials: Vec<Trial>) -> EditedProgram {
        let (path, edit) = made;
        let location = |line: &u32| {
            Location::new(
                path.clone(),
                original_line(&self.version_runner.sources[path], &parent.sources[path], *line),
            )
        };
        let locations = edit.lines.iter().map(location).collect();
        let step =
            Step { kind: edit.kind, weight: edit.weight, locations, is_borrowed: edit.is_borrowed };
        let steps = parent.steps.iter().cloned().chain([step]).collect();
        EditedProgram {
            sources: edited(&parent.sources, made),
            steps,
            trials,
            ..EditedProgram::default()
        }
    }
}

pub fn trial_of(judged: &JudgedCase<'_>, outcome: &Outcome) -> Trial {
    let verdict = outcome.verdict(judged.checks);
    if verdict == Verdict::Passed {
        return Trial::default();
    } else if verdict != Verdict::Wrong && crashes(&outcome.run).next().is_some() {
        return Trial::crashed();
    } else if judged.grader.answers.is_some() {
        return Trial::wrong(judged.answers_of(&outcome.run));
    }
    let failures = outcome.failures(judged.checks).collect_vec();
    let told = |first: &&CheckResult| {
        let finding = first.finding.as_ref().map(|it| (&it.message, &it.evidence));
        (first.check.to_owned(), Digest::default().add_json(&finding).hex())
    };
    Trial::by_checks(failures.len() as f32 / judged.checks.len() as f32, failures.first().map(told))
}

/// Those that pass the case, and a few that come closer. Digits come closer by chance, so that
/// counts only for an edit to the output, the end of a crash, or a likely edit that gains much.
fn better_versions(
    trials: Vec<(usize, Trial)>,
    unedited: &Trial,
    edits: &[FileEdit],
) -> Vec<(usize, Trial)> {
    let before = unedited.distance;
    let (passed, failed): (Vec<_>, Vec<_>) =
        trials.into_iter().partition(|(_, trial)| trial.has_passed());
    let gain = |(number, trial): &(usize, Trial)| {
        5.0 * (before - trial.distance) + edits[number - 1].1.weight.ln()
    };
    let closer = failed.into_iter().filter(|(number, trial)| {
        let edit = &edits[number - 1].1;
        let is_clear = edit.weight >= MIN_LIKELY_WEIGHT && before - trial.distance >= 0.15;
        trial.distance < before
            && (edit.kind.is_about_output() || unedited.has_crashed() || is_clear)
    });
    passed
        .into_iter()
        .chain(closer.sorted_by(|a, b| gain(b).total_cmp(&gain(a))).take(MAX_CLOSER))
        .collect()
}
