//! With `--explain`: searching for a fix, and proving it as any submission is graded.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::ptr;
use std::rc::Rc;

use itertools::Itertools;

use super::candidate::Candidate;
use super::fix_wording::{absorb, explanation, origin};
use super::moments::Follower;
use super::plan::{Group, Outcomes, Plan};
use super::score::score;
use crate::analysis::JudgedCase;
use crate::analysis::fix::{
    FixSearch, FoundFix, SearchResult, Sources, Step, Verified, derive_cases, hunks, patched_files,
    unified_diff,
};
use crate::graders::source::SOURCE;
use crate::graders::{Diagnosis, Draw, Grader, Outcome, Solution};
use crate::model::{Case, Explanation, Files, Fix, Location, Verdict, Warning};
use crate::rng::SeededRng;
use crate::spec::document::Reveal;
use crate::syntax::SourceTree;
use crate::text;

/// Edits are sorted out on this many failed cases, and as many passed ones.
const MAX_SEARCH_CASES: usize = 12;
/// The sizes of the fresh inputs that a fix is checked on.
const FRESH_SIZES: [usize; 8] = [1, 2, 3, 6, 10, 15, 20, 30];
const FRESH_INPUTS: usize = 24;
/// Enough for a fix, and for that fix without each of its steps.
const MAX_KEPT_VERSIONS: usize = 4;

pub struct Fixer<'f, 'a> {
    candidate: &'f Candidate<'a>,
    plan: &'f Plan<'f>,
    outcomes: &'f Outcomes,
    classmates: &'f [Files],
    /// The reference's sources and the classmates', once the program's own code has given no fix.
    donors: Rc<OnceCell<Vec<SourceTree>>>,
    /// See `Submission::wrapper`.
    wrapper: &'f str,
    follower: &'f Follower<'f, 'a>,
    /// Inputs that are no cases.
    fresh: Option<Vec<Case>>,
    /// Whether the submitted program passes each of those, once a fix has failed one.
    passed_fresh: Option<Vec<bool>>,
    /// The versions that were graded last. While one is held, the runner does not build it again.
    kept: RefCell<VecDeque<Candidate<'a>>>,
}

impl<'f, 'a> Fixer<'f, 'a> {
    pub fn new(
        candidate: &'f Candidate<'a>,
        (plan, outcomes): (&'f Plan<'f>, &'f Outcomes),
        classmates: &'f [Files],
        wrapper: &'f str,
        follower: &'f Follower<'f, 'a>,
    ) -> Fixer<'f, 'a> {
        let (donors, fresh, passed_fresh, kept) = Default::default();
        Fixer {
            candidate,
            plan,
            outcomes,
            classmates,
            donors,
            wrapper,
            follower,
            fresh,
            passed_fresh,
            kept,
        }
    }

    pub fn has_read_donors(&self) -> bool {
        self.donors.get().is_some()
    }

    /// The student's fix is the one that the visible cases alone lead to. `diagnoses` are from those too.
    pub fn add_fixes(
        &mut self,
        cases: &[JudgedCase<'_>],
        diagnoses: &[Diagnosis],
        for_student: &mut Vec<Explanation>,
        for_staff: &mut Vec<Explanation>,
    ) {
        let is_futile = matches!(diagnoses, [only] if only.remedy.needs_new_code);
        if is_futile || self.candidate.spec.nondeterminism.is_some() {
            return;
        }
        let visible = cases.iter().filter(|judged| !judged.case.hidden).copied().collect_vec();
        let (own, start) = self.search(&visible, diagnoses, for_student).unwrap_or_default();
        let reveal = self.candidate.spec.document.explain.unwrap_or_default().reveal;
        if reveal != Reveal::Nothing {
            for_student.extend(start.clone());
            if let Some(fix) = &own {
                let may_see = reveal == Reveal::Fix && !fix.steps.iter().any(|it| it.is_borrowed);
                self.add(fix, may_see, for_student, &visible);
            }
        }
        let again = |fixer: &mut Self| fixer.search(cases, diagnoses, for_staff)?.0;
        let fix = match own {
            _ if visible.len() == cases.len() => own,
            None => again(self),
            Some(fix) => match self.grade(&fix.sources, true) {
                Some(verified) if verified.still_failing == fix.verified.still_failing => {
                    Some(FoundFix { verified, ..fix })
                }
                partly => again(self).or(partly.map(|verified| FoundFix { verified, ..fix })),
            },
        };
        match fix {
            Some(fix) => self.add(&fix, true, for_staff, cases),
            None => for_staff.extend(start),
        }
    }

    fn add(
        &self,
        fix: &FoundFix,
        with_diff: bool,
        explanations: &mut Vec<Explanation>,
        cases: &[JudgedCase<'_>],
    ) {
        let as_submitted =
            |path: &String| (path.clone(), text::decode(&self.candidate.files()[path]));
        let submitted: Sources = fix.sources.keys().map(as_submitted).collect();
        let mut own = explanation(fix, &submitted);
        own.fix = with_diff.then(|| self.patch(fix)).flatten();
        // The values of a version that only works round the slip are not the ones that are needed.
        let says_need =
            fix.is_common() || fix.steps.iter().all(Step::adds_code) && !fix.is_rewrite(&submitted);
        if let Some(told) = self
            .follower
            .describe_fix(&mut own, (&fix.sources, says_need), cases)
            .filter(|_| says_need)
        {
            for partly in without_each_other_step(fix, &submitted, &told) {
                let gained = self.grade(&partly, cases.iter().any(|it| it.case.hidden));
                let mut failing = fix.verified.gained.clone();
                failing.retain(|name| !gained.iter().any(|it| it.gained.contains(name)));
                self.follower.describe_rest(&mut own, (&partly, &fix.sources), &failing, cases);
            }
        }
        absorb(&mut own, fix, explanations);
        explanations.push(own);
    }

    /// A fix, or else where to start looking.
    fn search(
        &mut self,
        cases: &[JudgedCase<'_>],
        diagnoses: &[Diagnosis],
        observed: &[Explanation],
    ) -> Option<(Option<FoundFix>, Option<Explanation>)> {
        let Candidate { spec, rubric, .. } = *self.candidate;
        let was_run =
            |judged: &&JudgedCase<'_>| judged.is_run() && judged.verdict() != Verdict::BuildFailed;
        let by_size = cases
            .iter()
            .filter(was_run)
            // A crash shows the place of its slip, so it is mended first.
            .sorted_by_cached_key(|it| (it.verdict() != Verdict::Crashed, it.input().len()))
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
        let all = chosen.iter().chain(&derived).map(|it| it.case).collect();
        let version_runner = self.candidate.version_runner(grader, all)?;
        let reference = rubric.grader.reference.iter().filter_map(|solution| match solution {
            Solution::Program(program) => Some(&program.source.files),
            Solution::Simulation(_) => None,
        });
        let (files, donors) = (reference.chain(self.classmates).flatten(), Rc::clone(&self.donors));
        let trees = files.filter_map(|(path, bytes)| SourceTree::parse(path, &text::decode(bytes)));
        let suspects = observed.iter().flat_map(Explanation::locations).cloned().collect_vec();
        let with_hidden = cases.iter().any(|judged| judged.case.hidden);
        let follower = self.follower;
        let verify = &mut |sources: &Sources| {
            self.grade(sources, with_hidden).filter(|_| self.holds_on_fresh_inputs(sources))
        };
        let SearchResult { fix, origin: at } = FixSearch {
            cases: &chosen,
            derived: &derived,
            has_other_inputs: !derived.is_empty() || spec.inputs.generator.is_some(),
            suspects: &suspects,
            remedies: &diagnoses.iter().map(|it| &it.remedy).collect_vec(),
            lines_run: &|| follower.lines_run(&chosen[0]),
            donors: &|| donors.get_or_init(|| trees.clone().collect()),
            verify,
        }
        .run(version_runner);
        Some((fix, at.map(|at| origin(at, &chosen[0].case.name))))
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

    fn run(
        &self,
        sources: &Sources,
        is_run: &dyn Fn(&Group<'_>) -> bool,
    ) -> Option<(Outcomes, Vec<Warning>)> {
        let files = patched_files(self.candidate.files(), sources);
        let is_chosen = |case: &Case| {
            let groups = self.plan.groups.iter().filter(|group| is_run(group));
            groups.flat_map(|group| &group.cases).any(|chosen| ptr::eq(*chosen, case))
        };
        let plan = Plan::new(self.plan.criteria, self.plan.cases, |case, _| is_chosen(case));
        let mut patched = self.candidate.with_files(files);
        let ran = (patched.execute(&plan).ok()?, patched.warnings().to_vec());
        let mut kept = self.kept.borrow_mut();
        kept.push_front(patched);
        kept.truncate(MAX_KEPT_VERSIONS);
        Some(ran)
    }

    /// `None` unless some case is gained, and no check that passed fails.
    fn grade(&self, sources: &Sources, with_hidden: bool) -> Option<Verified> {
        // A fix is about answers, though it must keep to the source rules.
        let is_run = |Group { grader, hidden, .. }: &Group<'_>| {
            (with_hidden || !hidden) && (grader.executor.is_some() || grader.checks == [SOURCE])
        };
        let (outcomes, warnings) = self.run(sources, &is_run)?;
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
            cases.unwrap_or_default().into_iter().flatten().collect()
        });
        let cases = fresh.iter().collect_vec();
        let after = passes(&patched_files(candidate.files(), sources), &cases);
        if after.iter().all(|has_passed| *has_passed) {
            return true;
        }
        let before = self.passed_fresh.get_or_insert_with(|| passes(candidate.files(), &cases));
        let changes = before.iter().copied().zip(after).counts();
        let count = |change| changes.get(&change).copied().unwrap_or(0);
        count((true, false)) == 0 && count((false, true)) >= count((false, false))
    }

    fn patch(&self, fix: &FoundFix) -> Option<Fix> {
        let files = self.candidate.files();
        let score = score(self.plan, &self.run(&fix.sources, &|_| true)?.0).total();
        Some(Fix {
            diff: unified_diff(files, &patched_files(files, &fix.sources), self.wrapper),
            score,
            criteria: Default::default(),
        })
    }
}

/// For each step but the one nearest to the line that is `told` of, the fix without that step.
fn without_each_other_step(fix: &FoundFix, submitted: &Sources, told: &Location) -> Vec<Sources> {
    let distance = |step: &&Step| step.locations.iter().map(|at| at.line.abs_diff(told.line)).min();
    let all = hunks(submitted, &fix.sources);
    let hunk_of = |step: &Step| {
        let at = step.locations.first().filter(|_| !step.kind.is_move())?;
        all.iter().position(|hunk| hunk.location.file == at.file && hunk.lines.contains(&at.line))
    };
    let places = fix.steps.iter().sorted_by_key(distance).map(hunk_of).unique().skip(1).flatten();
    places.map(|at| all[at].without.clone()).collect()
}
