//! The search for a fix: best first, in batches, and bounded by a count of versions.
//!
//! Each batch runs on one failed case. The few versions that do better there go on to the other
//! cases, and those that spoil none are edited further.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::attempt::{Attempt, CRASHED, Step, Trial};
use super::patch::{Sources, changed_lines, original_line};
use super::versions::{FileEdit, Testbed, Versions, edited};
use crate::analysis::judged::{JudgedCase, crashes};
use crate::digest::Digest;
use crate::graders::Outcome;
use crate::languages::ScreenRun;
use crate::model::{Bytes, Files, Location, Run, Verdict, Warning};
use crate::syntax::SourceTree;
use crate::syntax::edits::{Clues, Example, apply};

/// In units of `Testbed::cost`.
const OWN_BUDGET: usize = 2400;
const BORROWED_BUDGET: usize = 1400;
const BATCH_SIZES: [usize; 3] = [120, 240, 400];
const BATCH_COST: usize = 60;
const MAX_STEPS: usize = 3;
const MAX_LINES: usize = 5;
const MAX_VERIFICATIONS: usize = 8;
/// Of the versions that still fail the case but come closer, this many go on.
const MAX_CLOSER: usize = 6;
const MAX_CHILDREN: usize = 3;
/// An edit that no screen can hold is built by itself only if it has this weight.
const MIN_SINGLE_WEIGHT: f32 = 0.25;
/// A chain of edits that is less likely than this passes the cases by chance as often as not.
const MIN_LIKELIHOOD: f32 = -6.5;
/// A fix that leaves cases failing is told only if its edits are this likely.
const MIN_PARTIAL_WEIGHT: f32 = 0.4;

/// What a patched program did when it was built and run in the ordinary way.
pub struct Verified {
    /// The cases that failed and now pass. No case that passed fails.
    pub gained: Vec<String>,
    pub still_failing: usize,
    pub warnings: Vec<Warning>,
}

pub struct FoundFix {
    pub sources: Sources,
    pub steps: Vec<Step>,
    pub verified: Verified,
}

pub struct FixSearch<'s, 'a> {
    pub testbed: Testbed<'a>,
    /// The testbed's cases, the most telling first.
    pub cases: &'s [JudgedCase<'a>],
    /// Lines that a crash or a warning points at.
    pub suspects: &'s [Location],
    /// Right programs to borrow from.
    pub donors: &'s [SourceTree],
    pub verify: &'s mut dyn FnMut(&Sources) -> Option<Verified>,
}

/// What the search has learnt so far.
#[derive(Default)]
struct Memory {
    attempts: Vec<Attempt>,
    seen: HashSet<String>,
    /// Many versions do the same, and judging may run a checker.
    trials: BTreeMap<(usize, Bytes, Files, Option<i32>, Vec<usize>), Trial>,
    verifications: usize,
    spent: usize,
}

impl FixSearch<'_, '_> {
    pub fn run(mut self) -> Option<FoundFix> {
        let mut memory = Memory::default();
        let root = self.start(&mut memory);
        memory.attempts.push(root);
        for (budget, borrows) in [(OWN_BUDGET, false), (BORROWED_BUDGET, true)] {
            memory.spent = 0;
            while memory.spent < budget && memory.verifications < MAX_VERIFICATIONS {
                let Some(index) = most_promising(&memory.attempts, borrows) else { break };
                let mut attempt = std::mem::take(&mut memory.attempts[index]);
                self.prepare(&mut attempt, borrows);
                let children = self.try_batch(&mut attempt, &mut memory);
                memory.attempts[index] = attempt;
                if let Some(fix) = self.adopt(children, &mut memory) {
                    return Some(fix);
                }
            }
        }
        self.partial_fix(memory.attempts)
    }

    fn start(&mut self, memory: &mut Memory) -> Attempt {
        let real = self.cases.iter().map(|judged| &judged.outcome.run).collect_vec();
        let mut root = Attempt { sources: self.testbed.sources.clone(), ..Attempt::default() };
        root.trials = self.cases.iter().map(|judged| trial_of(judged, judged.outcome)).collect();
        let runs = self.testbed.calibrate(&real).unwrap_or_default();
        let trials = runs
            .iter()
            .enumerate()
            .map(|(case, run)| self.trial(case, &run.run, memory))
            .collect_vec();
        // An unset variable can make a case pass in one build and fail in another.
        let agree = |passed: bool| {
            trials
                .iter()
                .zip(&root.trials)
                .any(|(a, b)| a.has_passed() == passed && b.has_passed() == passed)
        };
        let works = runs.iter().any(|run| run.steps > 0) && agree(false);
        let runs = match works {
            true => {
                root.trials = trials;
                runs
            }
            false => {
                self.testbed.stop_screening();
                Vec::new()
            }
        };
        self.prepare(&mut root, false);
        self.weigh_by_lines(&mut root, &runs);
        root
    }

    /// A line is suspect if failed cases run it, and the more so if passed ones do not.
    fn weigh_by_lines(&self, root: &mut Attempt, runs: &[ScreenRun]) {
        if let Some(run) = self.target(root).and_then(|target| runs.get(target)) {
            root.use_coverage(&run.lines);
        }
        let passed = runs
            .iter()
            .zip(&root.trials)
            .filter(|(_, trial)| trial.has_passed())
            .map(|(run, _)| run)
            .collect_vec();
        let counts =
            passed.iter().flat_map(|run| &run.lines).map(|at| (at.file.as_str(), at.line)).counts();
        root.reweigh(|(path, edit)| {
            let runs = edit
                .statements
                .iter()
                .map(|line| counts.get(&(path.as_str(), *line)).copied().unwrap_or(0))
                .min();
            let rarity =
                runs.map_or(0.0, |runs| (passed.len() - runs) as f32 / passed.len().max(1) as f32);
            let is_suspect =
                self.suspects.iter().any(|at| at.file == *path && edit.lines.contains(&at.line));
            (1.0 + rarity) * if is_suspect { 2.5 } else { 1.0 }
        });
    }

    /// The failed case that the attempt's edits are first run on.
    fn target(&self, attempt: &Attempt) -> Option<usize> {
        let failed = || attempt.trials.iter().positions(|trial| !trial.has_passed());
        failed().find(|case| self.cases[*case].has_failed()).or(failed().next())
    }

    fn prepare(&self, attempt: &mut Attempt, borrows: bool) {
        if !attempt.has_own_edits {
            let failed =
                self.cases.iter().zip(&attempt.trials).filter(|(_, trial)| !trial.has_passed());
            let example = |(judged, trial): (&JudgedCase<'_>, &Trial)| {
                let pair = trial.answers.clone().or_else(|| judged.expected())?;
                Some(Example {
                    input: judged.input(),
                    expected: pair.expected,
                    actual: pair.actual,
                    is_value: pair.is_value,
                })
            };
            let examples = failed.filter_map(example).take(6).collect();
            let answers =
                self.cases.iter().filter_map(|judged| Some(judged.expected()?.expected)).collect();
            attempt.add_own_edits(&Clues { examples, answers });
        }
        if borrows && !attempt.has_borrowed_edits {
            attempt.add_borrowed_edits(self.donors);
        }
    }

    fn trial(&self, case: usize, run: &Run, memory: &mut Memory) -> Trial {
        let waits =
            run.dialogue.iter().flat_map(|dialogue| &dialogue.waits).map(|wait| wait.stdout);
        let code = run.exit_code.filter(|_| run.failure.is_none());
        let key = (case, run.stdout.clone(), run.files.clone(), code, waits.collect());
        let judge = || match self.testbed.judge(case, run.clone()) {
            Some(outcome) => trial_of(&self.cases[case], &outcome),
            None => Trial { distance: CRASHED, answers: None },
        };
        // The key leaves out what methods returned, how tests ended and what an interactor said.
        match run.replies.is_empty() && run.tests.is_empty() && run.interactor.is_none() {
            true => memory.trials.entry(key).or_insert_with(judge).clone(),
            false => judge(),
        }
    }

    /// Tries the attempt's likeliest edits. Returns the versions that are better and spoil no case.
    fn try_batch(&self, attempt: &mut Attempt, memory: &mut Memory) -> Vec<Attempt> {
        let (cost, mut edits) = (self.testbed.cost(), Vec::new());
        let size = (BATCH_SIZES[attempt.batches.min(BATCH_SIZES.len() - 1)] / cost).max(4);
        while edits.len() < size
            && let Some((path, edit)) = attempt.queue.pop()
        {
            let text = apply(&attempt.sources[&path], &edit.changes);
            let others =
                attempt.sources.iter().filter(|(other, _)| **other != path).map(|(_, text)| text);
            if memory
                .seen
                .insert(Digest::default().add(text).add(others.format("").to_string()).hex())
            {
                edits.push((path, edit));
            }
        }
        attempt.batches += 1;
        let is_screening = cost < self.testbed.single_cost();
        memory.spent += (BATCH_COST * usize::from(is_screening) + cost * edits.len()).max(1);
        let Some(target) = self.target(attempt) else { return Vec::new() };
        let base = attempt.sources.clone();
        let mut versions = self.testbed.build(&base, &edits);
        let is_single = |n: &usize| !versions.is_screened(*n) && !versions.is_rejected(*n);
        let (singles, mut numbers): (Vec<usize>, Vec<usize>) =
            (1..=edits.len()).partition(is_single);
        let singles = singles
            .into_iter()
            .filter(|n| !is_screening || edits[n - 1].1.weight >= MIN_SINGLE_WEIGHT);
        for number in singles.take(if is_screening { 2 } else { size }) {
            memory.spent += self.testbed.single_cost() - cost;
            numbers.push(number);
        }
        numbers.retain(|number| !versions.is_rejected(*number));
        numbers.extend((!attempt.has_coverage).then_some(0));
        let mut runs = versions.run(&numbers, target);
        if let Some(unedited) = runs.remove(&0) {
            attempt.use_coverage(&unedited.lines);
        }
        let trials =
            runs.into_iter().map(|(number, run)| (number, self.trial(target, &run.run, memory)));
        let better = better_versions(trials.collect(), attempt.trials[target].distance, &edits);
        let complete = self.run_other_cases(&mut versions, attempt, target, better, memory);
        let children = complete
            .into_iter()
            .map(|(number, trials)| self.child(attempt, &edits[number - 1], trials));
        children.filter(|child| child.distance() < attempt.distance()).collect()
    }

    /// The trials on every case of those versions that spoil none.
    fn run_other_cases(
        &self,
        versions: &mut Versions<'_, '_>,
        attempt: &Attempt,
        target: usize,
        better: Vec<(usize, Trial)>,
        memory: &mut Memory,
    ) -> BTreeMap<usize, Vec<Trial>> {
        let mut left: BTreeMap<usize, Vec<Trial>> = better
            .into_iter()
            .map(|(number, trial)| (number, vec![trial; self.cases.len()]))
            .collect();
        let others = (0..self.cases.len()).filter(|case| *case != target);
        for case in others.sorted_by_key(|case| !attempt.trials[*case].has_passed()) {
            let runs = versions.run(&left.keys().copied().collect_vec(), case);
            left.retain(|number, trials| {
                let Some(run) = runs.get(number) else { return false };
                trials[case] = self.trial(case, &run.run, memory);
                trials[case].has_passed() || !attempt.trials[case].has_passed()
            });
        }
        left
    }

    fn child(&self, parent: &Attempt, made: &FileEdit, trials: Vec<Trial>) -> Attempt {
        let (path, edit) = made;
        let location = |line: &u32| Location {
            file: path.clone(),
            line: original_line(&self.testbed.sources[path], &parent.sources[path], *line),
        };
        let locations = edit.lines.iter().map(location).collect();
        let step =
            Step { kind: edit.kind, weight: edit.weight, locations, is_borrowed: edit.is_borrowed };
        let steps = parent.steps.iter().cloned().chain([step]).collect();
        Attempt { sources: edited(&parent.sources, made), steps, trials, ..Attempt::default() }
    }

    /// Verifies the children that seem right, and keeps the best of the others.
    fn adopt(&mut self, mut children: Vec<Attempt>, memory: &mut Memory) -> Option<FoundFix> {
        let start = memory.attempts[0].distance();
        children.retain(|child| child.likelihood() >= MIN_LIKELIHOOD);
        let ranked =
            children.into_iter().sorted_by(|a, b| merit(b, start).total_cmp(&merit(a, start)));
        let sized = ranked
            .take(20)
            .map(|child| (changed_lines(&self.testbed.sources, &child.sources), child));
        let sized =
            sized.filter(|(lines, _)| *lines <= MAX_LINES).sorted_by_key(|(lines, _)| *lines > 3);
        // A case that passed by luck need not pass in the screen.
        let is_right = |child: &Attempt| {
            self.cases
                .iter()
                .zip(&child.trials)
                .all(|(judged, trial)| trial.has_passed() || !judged.has_failed())
        };
        let (right, others): (Vec<Attempt>, Vec<Attempt>) =
            sized.map(|(_, child)| child).partition(is_right);
        let mut unproved = Vec::new();
        for child in right.into_iter().sorted_by_key(Attempt::failures).take(3) {
            memory.verifications += 1;
            match (self.verify)(&child.sources) {
                Some(verified)
                    if self
                        .cases
                        .iter()
                        .all(|c| !c.has_failed() || verified.gained.contains(&c.case.name)) =>
                {
                    return Some(FoundFix { sources: child.sources, steps: child.steps, verified });
                }
                _ => unproved.extend((child.failures() > 0).then_some(child)),
            }
        }
        // Versions that do the same on every case would lead to the same search.
        let behaviour = |attempt: &Attempt| {
            attempt.trials.iter().map(|trial| trial.distance.to_bits()).collect_vec()
        };
        let mut known: HashSet<Vec<u32>> = memory.attempts.iter().map(behaviour).collect();
        let new = unproved.into_iter().chain(others).filter(|child| known.insert(behaviour(child)));
        memory.attempts.extend(new.take(MAX_CHILDREN));
        None
    }

    /// A likely edit or two that gain at least half of the failed cases.
    fn partial_fix(&mut self, attempts: Vec<Attempt>) -> Option<FoundFix> {
        let failures = attempts.first()?.failures();
        let is_likely = |step: &Step| step.weight >= MIN_PARTIAL_WEIGHT && !step.is_borrowed;
        let likely = attempts
            .into_iter()
            .filter(|a| 2 * a.failures() <= failures && a.steps.iter().all(is_likely));
        let best = likely.min_by_key(|attempt| (attempt.steps.len(), attempt.failures()))?;
        let verified =
            (self.verify)(&best.sources).filter(|v| v.gained.len() >= v.still_failing.max(2))?;
        Some(FoundFix { sources: best.sources, steps: best.steps, verified })
    }
}

fn trial_of(judged: &JudgedCase<'_>, outcome: &Outcome) -> Trial {
    match outcome.verdict(judged.checks) {
        Verdict::Passed => Trial::default(),
        Verdict::Wrong => Trial::wrong(judged.answers_of(&outcome.run)),
        _ if crashes(&outcome.run).next().is_some() => Trial { distance: CRASHED, answers: None },
        _ => Trial::wrong(judged.answers_of(&outcome.run)),
    }
}

/// Those that pass the case, and a few that come closer. Digits come closer by chance, so that
/// counts only for an edit to the output, the end of a crash, or a likely edit.
fn better_versions(
    trials: Vec<(usize, Trial)>,
    before: f32,
    edits: &[FileEdit],
) -> Vec<(usize, Trial)> {
    let (passed, failed): (Vec<_>, Vec<_>) =
        trials.into_iter().partition(|(_, trial)| trial.has_passed());
    let gain = |(number, trial): &(usize, Trial)| {
        5.0 * (before - trial.distance) + edits[number - 1].1.weight.ln()
    };
    let closer = failed.into_iter().filter(|(number, trial)| {
        let edit = &edits[number - 1].1;
        trial.distance < before
            && (edit.kind.is_about_output() || before == CRASHED || edit.weight >= 0.4)
    });
    passed
        .into_iter()
        .chain(closer.sorted_by(|a, b| gain(b).total_cmp(&gain(a))).take(MAX_CLOSER))
        .collect()
}

/// How likely its edits are, and how much of the way to a right program they go.
fn merit(attempt: &Attempt, start: f32) -> f32 {
    attempt.likelihood() + 6.0 * (1.0 - attempt.distance() / start)
}

fn most_promising(attempts: &[Attempt], borrows: bool) -> Option<usize> {
    let start = attempts.first()?.distance();
    let priority = |attempt: &Attempt| {
        let is_fresh = !attempt.has_own_edits || (borrows && !attempt.has_borrowed_edits);
        let next = if is_fresh { 0.4 } else { attempt.queue.last()?.1.weight };
        (attempt.steps.len() < MAX_STEPS).then(|| {
            merit(attempt, start) + next.ln() - 0.5 * attempt.batches as f32 * f32::from(!is_fresh)
        })
    };
    let priorities = attempts
        .iter()
        .enumerate()
        .filter_map(|(index, attempt)| Some((index, priority(attempt)?)));
    priorities.max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0))).map(|(index, _)| index)
}
