//! With `--explain`: searching for a fix, proving it as any submission is graded, and wording it.

use std::ptr;

use itertools::Itertools;

use super::candidate::Candidate;
use super::moments::Follower;
use super::plan::{Outcomes, Plan};
use super::score::score;
use crate::analysis::fix::{
    FixSearch, FoundFix, Sources, Step, Verified, VersionRunner, derive_cases, patched_files,
    unified_diff,
};
use crate::analysis::{JudgedCase, agrees_with_edit, explain_warnings};
use crate::graders::{Draw, Grader, Outcome, Solution};
use crate::model::{Case, Explanation, ExplanationKind, Files, Fix, Location, Verdict, Warning};
use crate::rng::SeededRng;
use crate::spec::document::Reveal;
use crate::syntax::SourceTree;
use crate::syntax::notebook;
use crate::text;

/// Edits are sorted out on this many failed cases, and as many passed ones.
const MAX_SEARCH_CASES: usize = 12;
/// The sizes of the fresh inputs that a fix is checked on.
const FRESH_SIZES: [usize; 8] = [1, 2, 3, 6, 10, 15, 20, 30];
const FRESH_INPUTS: usize = 24;

pub struct Fixer<'f, 'a> {
    candidate: &'f Candidate<'a>,
    plan: &'f Plan<'f>,
    outcomes: &'f Outcomes,
    classmates: &'f [Files],
    /// See `Submission::wrapper`.
    wrapper: &'f str,
    /// Inputs that are no cases, and whether the submitted program passes each.
    fresh: Option<Vec<(Case, bool)>>,
}

impl<'f, 'a> Fixer<'f, 'a> {
    pub fn new(
        candidate: &'f Candidate<'a>,
        plan: &'f Plan<'f>,
        outcomes: &'f Outcomes,
        classmates: &'f [Files],
        wrapper: &'f str,
    ) -> Fixer<'f, 'a> {
        Fixer { candidate, plan, outcomes, classmates, wrapper, fresh: None }
    }

    /// The student's fix is the one that the visible cases alone lead to.
    pub fn add_fixes(
        &mut self,
        cases: &[JudgedCase<'_>],
        for_student: &mut Vec<Explanation>,
        for_staff: &mut Vec<Explanation>,
        follower: &mut Follower<'_, '_>,
    ) {
        if self.candidate.spec.nondeterminism.is_some() {
            return;
        }
        let visible = cases.iter().filter(|judged| !judged.case.hidden).copied().collect_vec();
        let own = self.search(&visible, for_student);
        let reveal = self.candidate.spec.document.explain.unwrap_or_default().reveal;
        if let Some(fix) = own.as_ref().filter(|_| reveal != Reveal::Nothing) {
            let may_see = reveal == Reveal::Fix && !fix.steps.iter().any(|step| step.is_borrowed);
            self.add(fix, may_see, for_student, (follower, &visible));
        }
        let fix = match own {
            _ if visible.len() == cases.len() => own,
            None => self.search(cases, for_staff),
            Some(fix) => match self.grade(&fix.sources, true) {
                Some(verified) if verified.still_failing == fix.verified.still_failing => {
                    Some(FoundFix { verified, ..fix })
                }
                partly => self
                    .search(cases, for_staff)
                    .or(partly.map(|verified| FoundFix { verified, ..fix })),
            },
        };
        fix.iter().for_each(|fix| self.add(fix, true, for_staff, (follower, cases)));
    }

    /// What has the same cause is told on the fix's own card, and what had another cause goes.
    fn add(
        &self,
        fix: &FoundFix,
        with_diff: bool,
        explanations: &mut Vec<Explanation>,
        (follower, cases): (&mut Follower<'_, '_>, &[JudgedCase<'_>]),
    ) {
        let Verified { gained, warnings, .. } = &fix.verified;
        let mut own =
            Explanation { fix: with_diff.then(|| self.patch(fix)).flatten(), ..explanation(fix) };
        follower.describe_fix(&mut own, &fix.sources, cases);
        let standing = explain_warnings(warnings, gained, |_| true);
        let is_at_fix =
            |other: &Explanation| own.locations().any(|at| Some(at) == other.location.as_ref());
        let is_mended = |other: &Explanation| match other.cases.is_empty() {
            true => is_at_fix(other) && !standing.iter().any(|it| it.message == other.message),
            false => other.cases.iter().all(|case| gained.contains(case)),
        };
        let is_cause = |other: &Explanation| match other.kind {
            ExplanationKind::Symptom => {
                fix.steps.iter().any(|step| agrees_with_edit(&other.code, step.kind))
            }
            // A warning that the fix leaves standing did not cause the failures that it ends.
            _ => !standing.iter().any(|warning| warning.message == other.message),
        };
        let mended = explanations.extract_if(.., |other| is_mended(other)).collect_vec();
        let plainest = mended.into_iter().filter(is_cause).min_by_key(|other| !is_at_fix(other));
        if let Some(other) = plainest {
            let has_advice = is_at_fix(&other) || other.kind == ExplanationKind::Symptom;
            own.message = format!("{}. {}", other.message, own.message);
            own.hint = if has_advice { other.hint } else { own.hint };
            own.evidence = other.evidence;
        }
        explanations.push(own);
    }

    fn search(&mut self, cases: &[JudgedCase<'_>], observed: &[Explanation]) -> Option<FoundFix> {
        let Candidate { spec, rubric, .. } = *self.candidate;
        let was_run = |judged: &&JudgedCase<'_>| {
            judged.grader.executor.is_some() && judged.verdict() != Verdict::BuildFailed
        };
        let by_size = cases
            .iter()
            .filter(was_run)
            .sorted_by_cached_key(|judged| judged.input().len())
            .collect_vec();
        let grader = by_size.iter().find(|judged| judged.has_failed())?.grader;
        let own = by_size.into_iter().filter(|judged| judged.grader.id == grader.id);
        let (failed, passed): (Vec<JudgedCase<'_>>, Vec<_>) =
            own.partition(|judged| judged.has_failed());
        let chosen = [failed, passed]
            .into_iter()
            .flat_map(|all| all.into_iter().take(MAX_SEARCH_CASES))
            .collect_vec();
        let derived = self.derived_cases(cases, grader);
        let checks = &grader.checks;
        let derived =
            derived.iter().map(|(case, outcome)| JudgedCase { case, grader, checks, outcome });
        let derived = derived.collect_vec();
        let version_runner = VersionRunner::new(
            spec,
            (self.candidate.context(), self.candidate.options()),
            grader,
            chosen.iter().chain(&derived).map(|c| c.case).collect(),
        )?;
        let reference = rubric.grader.reference.iter().filter_map(|solution| match solution {
            Solution::Program(program) => Some(&program.source.files),
            Solution::Simulation(_) => None,
        });
        let donors = reference.chain(self.classmates).flatten();
        let donors = donors
            .filter_map(|(path, bytes)| SourceTree::parse(path, &text::decode(bytes)))
            .collect_vec();
        let suspects = observed.iter().flat_map(Explanation::locations).cloned().collect_vec();
        let with_hidden = cases.iter().any(|judged| judged.case.hidden);
        let verify = &mut |sources: &Sources| {
            self.grade(sources, with_hidden).filter(|_| self.holds_on_fresh_inputs(sources))
        };
        FixSearch {
            cases: &chosen,
            derived: &derived,
            has_other_inputs: !derived.is_empty() || spec.inputs.generator.is_some(),
            suspects: &suspects,
            donors: &donors,
            verify,
        }
        .run(version_runner)
    }

    /// A generator's inputs are known to be valid, so with one there are none.
    fn derived_cases(&self, cases: &[JudgedCase<'_>], grader: &Grader) -> Vec<(Case, Outcome)> {
        let Candidate { spec, runner, rubric, .. } = *self.candidate;
        let own = cases.iter().filter(|judged| judged.grader.id == grader.id);
        match (&rubric.grader.reference, &spec.inputs.generator) {
            (Some(reference), None) => {
                derive_cases(runner, reference, &own.copied().collect_vec(), &spec.limits)
            }
            _ => Vec::new(),
        }
    }

    fn run(&self, sources: &Sources, with_hidden: bool) -> Option<(Outcomes, Vec<Warning>)> {
        let files = patched_files(self.candidate.files(), sources);
        let is_chosen = |case: &Case| {
            let groups = self.plan.groups.iter().filter(|group| with_hidden || !group.hidden);
            groups.flat_map(|group| &group.cases).any(|chosen| ptr::eq(*chosen, case))
        };
        let plan = Plan::new(self.plan.criteria, self.plan.cases, |case, _| is_chosen(case));
        let mut patched = self.candidate.with_files(files);
        Some((patched.execute(&plan).ok()?, patched.warnings().to_vec()))
    }

    /// `None` unless some case is gained, and no check that passed fails.
    fn grade(&self, sources: &Sources, with_hidden: bool) -> Option<Verified> {
        let (outcomes, warnings) = self.run(sources, with_hidden)?;
        let mut verified = Verified { gained: Vec::new(), still_failing: 0, warnings };
        for (index, after) in outcomes {
            let checks = &self.plan.checks[&index];
            let before =
                self.outcomes[&index].failures(checks).map(|result| result.check).collect_vec();
            after.failures(checks).all(|result| before.contains(&result.check)).then_some(())?;
            match after.verdict(checks).is_failure() {
                true => verified.still_failing += 1,
                false if !before.is_empty() => {
                    verified.gained.push(self.plan.cases[index].name.clone())
                }
                false => {}
            }
        }
        (!verified.gained.is_empty()).then_some(verified)
    }

    /// A fix that only fits the cases spoils a fresh input, or leaves most failed ones failing.
    fn holds_on_fresh_inputs(&mut self, sources: &Sources) -> bool {
        let Candidate { spec, runner, rubric, .. } = *self.candidate;
        let (candidate, Some(generator)) = (self.candidate, &spec.inputs.generator) else {
            return true;
        };
        let passes = |files: &Files, cases: &[&Case]| {
            let outcomes = candidate.with_files(files.clone()).evaluate(cases, &spec.limits);
            let checks = rubric.checks_in_use();
            outcomes
                .unwrap_or_default()
                .iter()
                .map(|one| one.failures(&checks).next().is_none())
                .collect_vec()
        };
        let has_timeouts = self
            .outcomes
            .values()
            .any(|outcome| outcome.run.failures().any(|f| f.cause.verdict() == Verdict::Timeout));
        let fresh = self.fresh.get_or_insert_with(|| {
            let draw = |number: usize| Draw {
                kind: spec.inputs.kinds.get(number % spec.inputs.kinds.len().max(1)).copied(),
                size: FRESH_SIZES[number % FRESH_SIZES.len()],
                rng: SeededRng::new(&["explain", &number.to_string()]),
            };
            // Each may take the whole time limit.
            let count = if has_timeouts { FRESH_SIZES.len() } else { FRESH_INPUTS };
            let cases = generator.generate(runner, &(0..count).map(draw).collect_vec());
            let cases = cases.unwrap_or_default().into_iter().flatten().collect_vec();
            let passed = passes(self.candidate.files(), &cases.iter().collect_vec());
            cases.into_iter().zip(passed).collect()
        });
        let cases = fresh.iter().map(|(case, _)| case).collect_vec();
        let after = passes(&patched_files(self.candidate.files(), sources), &cases);
        let changes = fresh.iter().map(|(_, before)| *before).zip(after).counts();
        let count = |change| changes.get(&change).copied().unwrap_or(0);
        count((true, false)) == 0 && count((false, true)) >= count((false, false))
    }

    fn patch(&self, fix: &FoundFix) -> Option<Fix> {
        let files = self.candidate.files();
        let score = score(self.plan, &self.run(&fix.sources, true)?.0).total();
        Some(Fix {
            diff: unified_diff(files, &patched_files(files, &fix.sources), self.wrapper),
            score,
            criteria: Default::default(),
        })
    }
}

/// Such as "Look at the comparison on line 4: one change there passes 7 more cases".
fn explanation(FoundFix { steps, verified, sources }: &FoundFix) -> Explanation {
    let places = steps.iter().map(|step| {
        let line = |at: &Location| {
            let layout = sources.get(&at.file).and_then(|code| notebook::Layout::of(code));
            let cell = layout.and_then(|layout| layout.cell_line(&at.file, at.line));
            cell.map_or(at.line.to_string(), |it| format!("{} of cell {}", it.line, it.number))
        };
        let mut lines = step.locations.iter().map(line).collect_vec();
        // A statement that is moved is named by where it stands.
        lines.truncate(if step.kind.is_move() { 1 } else { 3 });
        let noun = if lines.len() > 1 { "lines" } else { "line" };
        let file = step
            .locations
            .first()
            .filter(|_| sources.len() > 1)
            .map(|at| format!(" of {}", at.file));
        format!(
            "{} {noun} {}{}",
            step.kind.wording().subject,
            text::list(lines, "and"),
            file.unwrap_or_default()
        )
    });
    let count = |step: &Step| if step.kind.is_move() { 1 } else { step.locations.len() };
    let changes = match steps.iter().map(count).sum() {
        1usize => "one change there passes".to_owned(),
        count => format!("{count} changes there pass"),
    };
    let message = format!(
        "Look at {}: {changes} {}",
        text::list(places.unique(), "and"),
        text::count(verified.gained.len(), "more case")
    );
    let hint = steps.iter().map(|step| step.kind.wording().hint).unique().join(" ");
    let shown = steps.iter().flat_map(|step| {
        step.locations.iter().take(if step.kind.is_move() { 1 } else { usize::MAX })
    });
    let mut locations = shown.cloned().unique_by(Location::to_string);
    let code = steps.first().map_or("", |step| step.kind.wording().code);
    Explanation {
        location: locations.next(),
        other_locations: locations.collect(),
        cases: verified.gained.clone(),
        ..Explanation::new(ExplanationKind::Fix, code, message, hint)
    }
}
