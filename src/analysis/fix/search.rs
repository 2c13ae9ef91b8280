//! The search for a fix: best first, in batches, and bounded by a count of versions.
//!
//! A version that is better and spoils no case is edited further. Edits to the program's own code
//! come first, and then those that borrow from right programs. A fix that derived inputs leave in
//! doubt is kept while the search goes on a little for a better one, and is then edited to pass those too.

use std::collections::HashSet;

use itertools::Itertools;

use super::advice::adds_self_comparison;
use super::batches::{Batches, trial_of};
use super::edited_program::{EditedProgram, Step, Trial};
use super::found_fix::{FoundFix, Verified};
use super::patch::{Hunk, Sources, changed_lines, hunks, rewritten_lines};
use super::ties::{as_one_chain, widen_alike};
use super::versions::VersionRunner;
use crate::analysis::judged::JudgedCase;
use crate::languages::MetamutantRun;
use crate::model::Location;
use crate::syntax::SourceTree;
use crate::syntax::edits::{Clues, EditKind, Example, Remedy};

/// In units of `VersionRunner::cost`.
const OWN_BUDGET: usize = 2400;
const BORROWED_BUDGET: usize = 1400;
/// What is left of each budget once there is a fix in doubt.
const BUDGET_IN_DOUBT: usize = 400;
/// For the edits that make such a fix pass the derived inputs.
const BUDGET_TO_COMPLETE: usize = 700;
/// What a miss on a derived input takes from a version's merit.
const MISS_PENALTY: f32 = 0.7;
/// How much likelier an edit is when its kind mends a mistake that was named.
const REMEDY_FACTOR: f32 = 4.0;
const MAX_STEPS: usize = 3;
/// Edits to printed text are checked by every character of it, so this many of them, and of their
/// lines, are not counted.
const FREE_OUTPUT_STEPS: usize = 2;
const FREE_OUTPUT_LINES: usize = 5;
/// A fix may change this many lines, but one within the second number is preferred. More borrowed
/// lines than that are another program, and say nothing of the slip.
const MAX_LINES: usize = 5;
const PREFERRED_LINES: usize = 3;
const MAX_VERIFICATIONS: usize = 8;
const MAX_CHILDREN: usize = 3;
/// A chain of edits that is less likely than this passes the cases by chance as often as not.
const MIN_LIKELIHOOD: f32 = -6.5;

#[derive(Default)]
pub struct SearchResult {
    pub fix: Option<FoundFix>,
    /// Without a fix: the line that decides the first thing that is wrong on the first case.
    pub origin: Option<Location>,
}

pub struct FixSearch<'s, 'a> {
    /// The version runner's cases, the most telling first.
    pub cases: &'s [JudgedCase<'a>],
    /// The version runner's further cases, whose inputs are derived and whose outcomes are the reference's.
    pub derived: &'s [JudgedCase<'a>],
    /// Whether a fix is also tried on inputs that are no cases, derived or generated.
    pub has_other_inputs: bool,
    /// Lines that a crash or a warning points at.
    pub suspects: &'s [Location],
    /// Those of the named mistakes.
    pub remedies: &'s [&'s Remedy],
    /// The lines that the first case runs, for a build that does not count them by itself.
    pub lines_run: &'s dyn Fn() -> Vec<Location>,
    /// Right programs to borrow from.
    pub donors: &'s dyn Fn() -> &'s [SourceTree],
    pub verify: &'s mut dyn FnMut(&Sources) -> Option<Verified>,
}

/// What the search has learnt so far.
struct Memory {
    edited_programs: Vec<EditedProgram>,
    verifications: usize,
    /// The versions that seem right on the cases, and do not convince on derived inputs.
    in_doubt: Vec<EditedProgram>,
}

impl<'a> FixSearch<'_, 'a> {
    pub fn run(mut self, mut version_runner: VersionRunner<'a>) -> SearchResult {
        let root = self.start(&mut version_runner);
        let mut batches = Batches::new(&version_runner, self.cases, self.derived);
        let fix = self.find(root, &mut batches, &version_runner);
        let fix = fix.map(|fix| {
            self.with_alike_comparisons(&fix, &version_runner.sources, &mut batches).unwrap_or(fix)
        });
        let is_sought = fix.is_none() && matches!(self.remedies, [only] if only.is_where_it_shows);
        let origin = is_sought.then(|| batches.influence.strongest(&version_runner.sources));
        SearchResult { origin: origin.flatten(), fix }
    }

    fn find(
        &mut self,
        root: EditedProgram,
        batches: &mut Batches<'_, 'a>,
        version_runner: &VersionRunner<'a>,
    ) -> Option<FoundFix> {
        let mut memory =
            Memory { edited_programs: vec![root], verifications: 0, in_doubt: Vec::new() };
        for (mut budget, borrows) in [(OWN_BUDGET, false), (BORROWED_BUDGET, true)] {
            batches.spent = 0;
            while batches.spent < budget && memory.verifications < MAX_VERIFICATIONS {
                if !memory.in_doubt.is_empty() {
                    budget = budget.min(batches.spent + BUDGET_IN_DOUBT);
                }
                let Some(index) = most_promising(&memory.edited_programs, borrows) else { break };
                let mut edited = std::mem::take(&mut memory.edited_programs[index]);
                self.prepare(&mut edited, self.cases, borrows);
                let children = batches.try_next(&mut edited);
                memory.edited_programs[index] = edited;
                if let Some(fix) = self.adopt(children, &mut memory, version_runner) {
                    return Some(self.without_needless_changes(
                        fix,
                        &version_runner.sources,
                        batches,
                    ));
                }
            }
        }
        let start = memory.edited_programs[0].distance();
        let by_merit = |a: &_, b: &_| merit(b, start).total_cmp(&merit(a, start));
        let mut best = memory.in_doubt.into_iter().sorted_by(by_merit).take(2).collect_vec();
        best.splice(0..0, best.first().and_then(|it| self.completed(it, version_runner)));
        match best.iter().find_map(|edited| self.prove(edited)) {
            Some(fix) => Some(self.without_needless_changes(fix, &version_runner.sources, batches)),
            None => self.partial_fix(memory.edited_programs, batches),
        }
    }

    /// A tie that one test misses is missed by the others on the same values, whether or not a case shows it.
    fn with_alike_comparisons(
        &mut self,
        fix: &FoundFix,
        original: &Sources,
        batches: &mut Batches<'_, 'a>,
    ) -> Option<FoundFix> {
        (fix.is_in_doubt || !self.has_other_inputs).then_some(())?;
        let (sources, locations) = widen_alike(original, &fix.sources)?;
        let chained = as_one_chain(&sources, &locations);
        let (verified, sources) = [sources].into_iter().chain(chained).find_map(|sources| {
            let verified = (self.verify)(&sources)?;
            (verified.gained.len() >= fix.verified.gained.len()).then_some((verified, sources))
        })?;
        let agreement = batches.agreement(&sources);
        (agreement.misses() <= batches.agreement(&fix.sources).misses()).then_some(())?;
        let mut steps = fix.steps.clone();
        steps
            .iter_mut()
            .rfind(|step| step.kind == EditKind::Comparison)?
            .locations
            .extend(locations);
        Some(FoundFix { sources, steps, verified, is_in_doubt: !agreement.is_convincing() })
    }

    /// With the further edits after which it also passes every derived input.
    fn completed(
        &self,
        in_doubt: &EditedProgram,
        version_runner: &VersionRunner<'a>,
    ) -> Option<EditedProgram> {
        let cases = [self.cases, self.derived].concat();
        let mut batches = Batches::new(version_runner, &cases, &[]);
        let EditedProgram { sources, steps, .. } = in_doubt.clone();
        let trials = batches.trials_of(&sources)?;
        let mut edited = EditedProgram { sources, steps, trials, ..EditedProgram::default() };
        let is_small = |it: &EditedProgram| {
            let lines = changed_lines(&version_runner.sources, &it.sources);
            // A derived input may be larger than the task allows, and no size or type is wrong for that.
            let is_about_range = |step: &Step| {
                matches!(
                    step.kind,
                    EditKind::Type | EditKind::Size | EditKind::Constant | EditKind::Bound
                )
            };
            lines <= MAX_LINES
                && it.steps.last().is_some_and(|step| step.is_plausible() && !is_about_range(step))
        };
        while batches.spent < BUDGET_TO_COMPLETE && edited.failures() > 0 {
            self.prepare(&mut edited, &cases, false);
            let children = batches.try_next(&mut edited).into_iter().filter(is_small);
            let best = children.min_by(|a, b| {
                a.failures().cmp(&b.failures()).then(b.likelihood().total_cmp(&a.likelihood()))
            });
            match best.filter(|it| it.failures() < edited.failures()) {
                Some(child) => edited = child,
                None if edited.queue.is_empty() => break,
                None => {}
            }
        }
        (edited.failures() == 0).then_some(edited)
    }

    fn start(&self, version_runner: &mut VersionRunner<'a>) -> EditedProgram {
        let real = self.cases.iter().map(|judged| &judged.outcome.run).collect_vec();
        let mut root =
            EditedProgram { sources: version_runner.sources.clone(), ..EditedProgram::default() };
        root.trials = self.cases.iter().map(|judged| trial_of(judged, judged.outcome)).collect();
        let runs = version_runner.calibrate(&real).unwrap_or_default();
        let mut batches = Batches::new(version_runner, self.cases, &[]);
        let trials =
            runs.iter().enumerate().map(|(case, run)| batches.trial(case, run)).collect_vec();
        // An unset variable can make a case pass in one build and fail in another.
        let both_fail = |(a, b): (&Trial, &Trial)| !a.has_passed() && !b.has_passed();
        let works =
            runs.iter().any(|run| run.steps > 0) && trials.iter().zip(&root.trials).any(both_fail);
        let depends_on_build = !works && runs.iter().any(|run| run.steps > 0);
        let runs = match works {
            true => {
                root.trials = trials;
                runs
            }
            false => {
                version_runner.stop_using_metamutant();
                Vec::new()
            }
        };
        self.prepare(&mut root, self.cases, false);
        self.weigh_by_lines(&mut root, &runs);
        if depends_on_build {
            // Any edit may then pass by luck, so the likely cause must come first.
            root.reweigh(|(_, edit)| if edit.kind == EditKind::InitialValue { 10.0 } else { 1.0 });
        }
        root
    }

    /// A line is suspect if failed cases run it, and the more so if passed ones do not.
    fn weigh_by_lines(&self, root: &mut EditedProgram, runs: &[MetamutantRun]) {
        match root.target(self.cases).and_then(|target| runs.get(target)) {
            Some(run) if !run.lines.is_empty() => root.use_coverage(&run.lines),
            _ => root.use_coverage(&(self.lines_run)()),
        }
        let passed = runs
            .iter()
            .zip(&root.trials)
            .filter(|(run, trial)| trial.has_passed() && !run.lines.is_empty())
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

    fn prepare(&self, edited: &mut EditedProgram, cases: &[JudgedCase<'_>], borrows: bool) {
        if !edited.has_own_edits {
            let failed = cases.iter().zip(&edited.trials).filter(|(_, trial)| !trial.has_passed());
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
            let replacements = self.remedies.iter().map(|it| it.replacements.clone()).collect();
            edited.add_own_edits(&Clues { examples, answers, replacements });
            let is_remedy = |kind| self.remedies.iter().any(|it| it.kinds.contains(&kind));
            edited.reweigh(|(_, edit)| if is_remedy(edit.kind) { REMEDY_FACTOR } else { 1.0 });
        }
        if borrows && !edited.has_borrowed_edits {
            edited.add_borrowed_edits((self.donors)());
        }
    }

    /// Verifies the children that seem right, and keeps the best of the others.
    fn adopt(
        &mut self,
        mut children: Vec<EditedProgram>,
        memory: &mut Memory,
        version_runner: &VersionRunner<'a>,
    ) -> Option<FoundFix> {
        let start = memory.edited_programs[0].distance();
        let rests_on_one_case = !self.has_other_inputs
            && self.cases.iter().filter(|judged| judged.has_failed()).count() == 1;
        children.retain(|child| {
            child.likelihood() >= MIN_LIKELIHOOD
                && !child.agreement.only_fits_cases()
                && (!rests_on_one_case || child.is_credible_on_one_case())
        });
        let ranked =
            children.into_iter().sorted_by(|a, b| merit(b, start).total_cmp(&merit(a, start)));
        let sized =
            ranked.sorted_by_key(|child| !child.seems_right(self.cases)).take(20).map(|child| {
                (changed_lines(&memory.edited_programs[0].sources, &child.sources), child)
            });
        let sized = sized
            .filter(|(lines, child)| {
                let free = child.output_steps().map(|step| step.locations.len()).sum::<usize>();
                let limit = MAX_LINES + free.min(FREE_OUTPUT_LINES);
                *lines <= if child.borrows() { PREFERRED_LINES } else { limit }
                    && !adds_self_comparison(&version_runner.sources, &child.sources)
            })
            .sorted_by_key(|(lines, _)| *lines > PREFERRED_LINES);
        let (right, others): (Vec<EditedProgram>, Vec<EditedProgram>) =
            sized.map(|(_, child)| child).partition(|child| child.seems_right(self.cases));
        let (right, in_doubt): (Vec<EditedProgram>, Vec<EditedProgram>) =
            right.into_iter().partition(|child| child.agreement.is_convincing());
        let is_credible =
            |child: &EditedProgram| child.agreement.misses() <= 1 || child.has_only_common_slips();
        memory.in_doubt.extend(in_doubt.into_iter().filter(is_credible));
        let mut unproved = Vec::new();
        for child in right.into_iter().sorted_by_key(EditedProgram::failures).take(3) {
            memory.verifications += 1;
            match self.prove(&child) {
                Some(fix) if passes_by_memory_error(&fix, version_runner) => {}
                Some(fix) => return Some(fix),
                None => unproved.extend((child.failures() > 0).then_some(child)),
            }
        }
        // Versions that do the same on every case would lead to the same search.
        let behaviour = |edited: &EditedProgram| {
            edited.trials.iter().map(|trial| trial.distance.to_bits()).collect_vec()
        };
        let mut known: HashSet<Vec<u32>> = memory.edited_programs.iter().map(behaviour).collect();
        let new = unproved.into_iter().chain(others).filter(|child| known.insert(behaviour(child)));
        memory.edited_programs.extend(new.take(MAX_CHILDREN));
        None
    }

    /// `None` unless it gains every failed case when it is graded in the ordinary way.
    fn prove(&mut self, edited: &EditedProgram) -> Option<FoundFix> {
        let verified = (self.verify)(&edited.sources)?;
        let mut failed = self.cases.iter().filter(|judged| judged.has_failed());
        let is_complete = failed.all(|judged| verified.gained.contains(&judged.case.name));
        let EditedProgram { sources, steps, agreement, .. } = edited.clone();
        let is_in_doubt = !agreement.is_convincing();
        is_complete.then_some(FoundFix { sources, steps, verified, is_in_doubt })
    }

    /// An early edit of a chain may have gained by chance, and would point at a line that is right.
    fn without_needless_changes(
        &mut self,
        mut fix: FoundFix,
        original: &Sources,
        batches: &mut Batches<'_, 'a>,
    ) -> FoundFix {
        let mut kept = 0;
        if let Some(removal) = self.as_removal(&fix, original) {
            return removal;
        }
        while fix.steps.len() > 1 {
            let mut all = hunks(original, &fix.sources);
            if all.len() < 2 || kept >= all.len() {
                break;
            }
            let sources = all.remove(kept).without;
            let verified = (self.verify)(&sources).filter(|v| v.gained == fix.verified.gained);
            let Some(verified) =
                verified.filter(|_| fix.is_in_doubt || batches.agreement(&sources).is_convincing())
            else {
                kept += 1;
                continue;
            };
            let is_changed = |at: &Location| {
                all.iter().any(|Hunk { location, lines, .. }| {
                    location.file == at.file && lines.contains(&at.line)
                })
            };
            let locations = all.iter().map(|hunk| hunk.location.clone()).collect();
            let last = fix.steps.last().map(|step| Step { locations, ..step.clone() });
            // What a step borrowed may have moved to another's line.
            let is_borrowed = fix.steps.iter().any(|step| step.is_borrowed);
            let mut steps = fix
                .steps
                .into_iter()
                .map(|mut step| {
                    step.locations.retain(is_changed);
                    step
                })
                .filter(|step| !step.locations.is_empty())
                .collect_vec();
            steps.extend(last.filter(|_| steps.is_empty()));
            steps.iter_mut().for_each(|step| step.is_borrowed = is_borrowed);
            fix = FoundFix { sources, steps, verified, ..fix };
        }
        named_by_its_diff(fix, original)
    }

    /// A statement may only have been moved to where it does nothing.
    fn as_removal(&mut self, fix: &FoundFix, original: &Sources) -> Option<FoundFix> {
        let step = fix.steps.iter().exactly_one().ok().filter(|step| step.kind.is_move())?;
        let count =
            |sources: &Sources| sources.values().map(|it| it.lines().count()).sum::<usize>();
        let mut versions = hunks(original, &fix.sources).into_iter().map(|hunk| hunk.without);
        let sources = versions.find(|it| count(it) < count(original))?;
        let verified = (self.verify)(&sources).filter(|it| it.gained == fix.verified.gained)?;
        let locations = step.locations[..1].to_vec();
        let steps = vec![Step { kind: EditKind::ExtraStatement, locations, ..step.clone() }];
        Some(FoundFix { sources, steps, verified, is_in_doubt: fix.is_in_doubt })
    }

    /// A likely edit or two that gain at least half of the failed cases.
    fn partial_fix(
        &mut self,
        edited_programs: Vec<EditedProgram>,
        batches: &mut Batches<'_, 'a>,
    ) -> Option<FoundFix> {
        let failures = edited_programs.first()?.failures();
        let likely = edited_programs
            .into_iter()
            .filter(|a| 2 * a.failures() <= failures && a.has_only_common_slips());
        let best = likely.min_by_key(|edited| (edited.steps.len(), edited.failures()))?;
        let answer = |(judged, trial): (&JudgedCase<'_>, &Trial)| match &trial.answers {
            Some(pair) => Some(pair.actual.trim().to_owned()),
            None => {
                Some(judged.expected().filter(|_| trial.has_passed())?.expected.trim().to_owned())
            }
        };
        // One answer to everything passes the cases that have it, and mends nothing.
        (!self
            .cases
            .iter()
            .zip(&best.trials)
            .map(answer)
            .all_equal_value()
            .is_ok_and(|it| it.is_some()))
        .then_some(())?;
        let agreement = batches.agreement(&best.sources);
        (!agreement.only_fits_cases() && !agreement.leaves_most_wrong()).then_some(())?;
        // With no other inputs to try, a gain of just half is too often chance.
        let needed =
            |still_failing: usize| (still_failing + usize::from(!self.has_other_inputs)).max(2);
        let verified =
            (self.verify)(&best.sources).filter(|v| v.gained.len() >= needed(v.still_failing))?;
        Some(FoundFix { sources: best.sources, steps: best.steps, verified, is_in_doubt: false })
    }
}

/// A wider bound can pass the cases by reading a zero that lies outside an array.
fn passes_by_memory_error(fix: &FoundFix, version_runner: &VersionRunner<'_>) -> bool {
    let moves_bound = |step: &Step| {
        [EditKind::Comparison, EditKind::Bound, EditKind::Operator].contains(&step.kind)
    };
    fix.steps.iter().any(moves_bound)
        && fix.sources.values().any(|code| code.contains('['))
        && version_runner.has_memory_error(&fix.sources)
        && !version_runner.has_memory_error(&version_runner.sources)
}

/// Edits may undo each other, and a borrowed one may rewrite a right line only in its layout.
fn named_by_its_diff(mut fix: FoundFix, original: &Sources) -> FoundFix {
    let locations = rewritten_lines(original, &fix.sources);
    let is_rewritten = |step: &Step| step.is_borrowed || step.kind == EditKind::ExtraStatement;
    let is_one_change = fix.steps.len() == 1 || changed_lines(original, &fix.sources) == 1;
    if is_one_change
        && !locations.is_empty()
        && (fix.steps.len() > 1 || is_rewritten(&fix.steps[0]))
    {
        let kind =
            fix.steps.iter().map(|step| step.kind).all_equal_value().unwrap_or(EditKind::Statement);
        let is_borrowed = fix.steps.iter().any(|step| step.is_borrowed);
        fix.steps = vec![Step { kind, locations, is_borrowed, ..fix.steps[0].clone() }];
    }
    fix
}

/// How likely its edits are, and how much of the way to a right program they go.
fn merit(edited: &EditedProgram, start: f32) -> f32 {
    edited.likelihood() + 6.0 * (1.0 - edited.distance() / start)
        - MISS_PENALTY * edited.agreement.misses() as f32
}

fn most_promising(edited_programs: &[EditedProgram], borrows: bool) -> Option<usize> {
    let start = edited_programs.first()?.distance();
    let priority = |edited: &EditedProgram| {
        let is_fresh = !edited.has_own_edits || (borrows && !edited.has_borrowed_edits);
        let next = if is_fresh { 0.4 } else { edited.queue.last()?.1.weight };
        let free = edited.output_steps().count().min(FREE_OUTPUT_STEPS);
        (edited.steps.len() < MAX_STEPS + free).then(|| {
            merit(edited, start) + next.ln() - 0.5 * edited.batches as f32 * f32::from(!is_fresh)
        })
    };
    let priorities = edited_programs
        .iter()
        .enumerate()
        .filter_map(|(index, edited)| Some((index, priority(edited)?)));
    priorities.max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0))).map(|(index, _)| index)
}
