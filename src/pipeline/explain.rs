//! The stage that says why cases failed. It never changes a score.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::candidate::Candidate;
use super::fix::Fixer;
use super::moments::Follower;
use super::observe::{is_untouched_starter, observe, untouched_starter};
use super::plan::{Outcomes, Plan};
use super::repair::explain_repair;
use super::smaller::add_smaller_input;
use super::stored::{Found, stored_or_searched};
use super::test_causes::hidden_syntax_error;
use crate::analysis::{
    Counterexample, EncodingProblem, JudgedCase, Search, explain_build_error, explain_encoding,
    explain_encoding_in_build, show_lines,
};
use crate::graders::{Diagnosis, Grader};
use crate::model::{Evidence, Explanation, Files, Finding, Note, TraceStep, Verdict};

/// About a second's worth, since a student is waiting.
const MAX_SHRINK_RUNS: usize = 100;
const MAX_TRACED_CASES: usize = 5;

/// How hard to work at explaining.
#[derive(Default)]
pub struct Effort {
    /// Look for a smaller input when every failing one is hard to read.
    pub shrink: bool,
    /// Search for a fix.
    pub fix: bool,
    /// Record the steps of the chosen cases.
    pub trace: bool,
    /// Right work by others, which the search may borrow from.
    pub classmates: Vec<Files>,
}

/// The indexes in it are those of the plan's cases.
pub struct Explained {
    /// From the visible cases alone.
    pub for_student: Reasons,
    pub for_staff: Reasons,
    /// A failed case, and the same failure on a smaller input.
    pub smaller: Option<(usize, Finding)>,
}

#[derive(Clone)]
pub struct Reasons {
    pub diagnoses: Vec<Diagnosis>,
    pub explanations: Vec<Explanation>,
    /// What staff are asked about them.
    pub question: Option<Note>,
    pub traces: Traces,
}

/// By the name of the case.
type Traces = BTreeMap<String, Vec<TraceStep>>;

pub fn explain(
    candidate: &mut Candidate<'_>,
    plan: &Plan<'_>,
    outcomes: &Outcomes,
    effort: &Effort,
    wrapper: &str,
) -> Explained {
    let cases = plan.judged(outcomes);
    let is_starter = cases.iter().any(JudgedCase::has_failed) && is_untouched_starter(candidate);
    let reasons = |with_hidden: bool| {
        let mut diagnoses = diagnose(candidate, plan, outcomes, with_hidden);
        let named = diagnoses.iter().flat_map(|diagnosis| &diagnosis.explains);
        let named: HashSet<(&str, &str)> =
            named.map(|(at, check)| (plan.cases[*at].name.as_str(), *check)).collect();
        let is_named = |judged: &JudgedCase<'_>| {
            judged
                .outcome
                .failures(judged.checks)
                .all(|result| named.contains(&(&judged.case.name, result.check)))
        };
        let seen = cases.iter().filter(|judged| with_hidden || !judged.case.hidden);
        let seen = seen.copied().collect_vec();
        let mut explanations = if is_starter {
            Vec::from_iter(untouched_starter(&seen))
        } else {
            observe(candidate, &seen, is_named)
        };
        let encoding = encoding_problem(candidate, &seen);
        let (explanation, question) = encoding.map(|p| (p.explanation, p.note)).unzip();
        let syntax_error = hidden_syntax_error(candidate, &cases).filter(|_| !with_hidden);
        explanations.splice(0..0, explanation.into_iter().chain(syntax_error));
        // An unset variable that decides a case can make it look like any mistake.
        let unset = explanations
            .iter()
            .filter(|it| it.code == "uninitialized")
            .flat_map(|it| &it.cases)
            .collect_vec();
        diagnoses
            .retain(|it| !it.explains.iter().all(|(at, _)| unset.contains(&&plan.cases[*at].name)));
        Reasons { diagnoses, explanations, question, traces: BTreeMap::new() }
    };
    let mut for_student = reasons(false);
    let has_hidden = plan.groups.iter().any(|group| group.hidden);
    let mut for_staff = if has_hidden { reasons(true) } else { for_student.clone() };
    let follower = Follower::new(candidate);
    if effort.fix && !is_starter {
        let verdicts =
            cases.iter().map(|judged| (&judged.case.name, judged.verdict(), judged.input()));
        let start =
            (verdicts.collect_vec(), wrapper, &for_student.explanations, &for_staff.explanations);
        let search = || {
            let fixer =
                Fixer::new(candidate, (plan, outcomes), &effort.classmates, wrapper, &follower);
            search_causes(candidate, (fixer, &follower), &cases, [&for_student, &for_staff])
        };
        [
            (for_student.explanations, for_student.traces),
            (for_staff.explanations, for_staff.traces),
        ] = stored_or_searched(candidate, &start, &effort.classmates, search);
    }
    for judged in cases.iter().filter(|_| effort.trace).take(MAX_TRACED_CASES) {
        let steps = follower.steps_of(judged);
        for_student
            .traces
            .extend((!judged.case.hidden).then(|| (judged.case.name.clone(), steps.clone())));
        for_staff.traces.insert(judged.case.name.clone(), steps);
    }
    for explanation in for_student.explanations.iter_mut().chain(&mut for_staff.explanations) {
        let own = explanation.locations().filter(|at| candidate.is_own_file(&at.file));
        let lines = show_lines(candidate.files(), own);
        explanation.evidence.splice(0..0, lines);
    }
    drop(follower);
    let smaller = effort.shrink.then(|| smaller_failure(candidate, plan, outcomes)).flatten();
    Explained { for_student, for_staff, smaller }
}

/// For the student and for staff: the explanations with a fix and values, and the steps of one case.
fn search_causes(
    candidate: &Candidate<'_>,
    (mut fixer, follower): (Fixer<'_, '_>, &Follower<'_, '_>),
    cases: &[JudgedCase<'_>],
    [for_student, for_staff]: [&Reasons; 2],
) -> Found<[(Vec<Explanation>, Traces); 2]> {
    let (mut own, mut staffs) = (for_student.explanations.clone(), for_staff.explanations.clone());
    fixer.add_fixes(cases, &for_student.diagnoses, &mut own, &mut staffs);
    let visible = cases.iter().filter(|judged| !judged.case.hidden).copied().collect_vec();
    let describe = |mut explanations: Vec<Explanation>, reasons: &Reasons, cases| {
        follower.describe_others(&mut explanations, cases, !reasons.diagnoses.is_empty());
        add_smaller_input(candidate, &mut explanations, cases);
        let traces = Traces::from_iter(follower.first_steps(&explanations, cases));
        (explanations, traces)
    };
    let value = [describe(own, for_student, &visible), describe(staffs, for_staff, cases)];
    Found { value, used_classmates: fixer.has_read_donors() }
}

fn encoding_problem(
    candidate: &Candidate<'_>,
    cases: &[JudgedCase<'_>],
) -> Option<EncodingProblem> {
    let failed = cases.iter().copied().filter(JudgedCase::has_failed).collect_vec();
    failed.first()?;
    let built = candidate.own_sources();
    let saved = candidate.own_files().filter(|(path, _)| built.iter().any(|(own, _)| own == path));
    explain_encoding(&saved.collect_vec(), &failed)
}

/// What a compiler's error means, if it is a common one in the student's own code, and what staff
/// are asked about it.
pub fn explain_build(
    candidate: &Candidate<'_>,
    (plan, error): (&Plan<'_>, &Finding),
    effort: &Effort,
    wrapper: &str,
) -> (Option<Explanation>, Option<Note>) {
    let is_source = |(path, _): &(&str, &[u8])| candidate.options().language_of(path).is_some();
    let sources = candidate.own_files().filter(is_source).collect_vec();
    let encoding = explain_encoding_in_build(&sources, error);
    let (explanation, question) = encoding.map(|p| (p.explanation, p.note)).unzip();
    let is_own = error.location.as_ref().is_none_or(|at| candidate.is_own_file(&at.file));
    let common = || explain_build_error(error, candidate.files()).filter(|_| is_own);
    let with_lines = |explanation: Explanation| Explanation {
        evidence: show_lines(candidate.files(), explanation.locations()),
        ..explanation
    };
    let search =
        || Found { value: explain_repair(candidate, plan, error, wrapper), used_classmates: false };
    let repaired = || {
        let start = (error, wrapper, plan.groups.iter().map(|it| &it.indexes).collect_vec());
        (effort.fix && is_own).then(|| stored_or_searched(candidate, &start, &[], search)).flatten()
    };
    (explanation.or_else(repaired).or_else(common).map(with_lines), question)
}

fn diagnose(
    candidate: &Candidate<'_>,
    plan: &Plan<'_>,
    outcomes: &Outcomes,
    with_hidden: bool,
) -> Vec<Diagnosis> {
    let mut by_grader: Vec<(&Grader, Vec<usize>)> = Vec::new();
    for group in plan.groups.iter().filter(|group| with_hidden || !group.hidden) {
        match by_grader.iter_mut().find(|(grader, _)| grader.id == group.grader.id) {
            Some((_, indexes)) => indexes.extend(&group.indexes),
            None => by_grader.push((group.grader, group.indexes.clone())),
        }
    }
    let of_grader = |(grader, indexes): (&Grader, Vec<usize>)| {
        let judged: Vec<_> = indexes.iter().map(|at| (&plan.cases[*at], &outcomes[at])).collect();
        let diagnoses = grader.diagnose(candidate.context(), &judged).into_iter();
        diagnoses.filter_map(move |diagnosis| diagnosis.renumbered(&indexes))
    };
    by_grader.into_iter().flat_map(of_grader).collect()
}

/// Shrinks the smallest failed visible case, if even that one is hard to read.
fn smaller_failure(
    candidate: &mut Candidate<'_>,
    plan: &Plan<'_>,
    outcomes: &Outcomes,
) -> Option<(usize, Finding)> {
    let Candidate { spec, runner, rubric, .. } = *candidate;
    let shrinker = spec.inputs.shrinker.as_ref()?;
    let failed = outcomes.iter().filter_map(|(&index, outcome)| {
        let case = Some(&plan.cases[index]).filter(|c| !c.hidden && c.built_in().is_none())?;
        let result = outcome.failures(&plan.checks[&index]).next()?;
        Some((shrinker.size(case.input_text()), index, (result.check, result.verdict)))
    });
    let (size, index, failure) = failed.min()?;
    let (case, outcome) = (plan.cases[index].clone(), outcomes[&index].clone());
    // Confirming a timeout would take longer than a student should wait.
    if !shrinker.is_hard_to_read(case.input_text()) || failure.1 == Verdict::Timeout {
        return None;
    }
    let checks = plan.checks[&index].clone();
    let evaluate = &mut |cases: &[&_], limits: &_| candidate.evaluate(cases, limits);
    let mut search = Search { spec, runner, checks, evaluate, progress: &|_| {} };
    let start = Counterexample { case, size, outcome, failure };
    let smaller = search.shrink(&start, MAX_SHRINK_RUNS).ok()??;

    let mut finding = smaller.outcome.judgement.result(failure.0)?.finding.clone()?;
    finding.message =
        format!("Cut down to a smaller input that fails in the same way: {}", finding.message);
    if !finding.evidence.iter().any(|evidence| matches!(evidence, Evidence::Pictures { .. })) {
        finding.evidence.insert(0, rubric.grader.executor.as_ref()?.describe(&smaller.case));
    }
    finding.detail.push(Evidence::log("The smaller input", smaller.case.input_text()));
    Some((index, finding))
}
