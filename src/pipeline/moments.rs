//! With `--explain` or `--trace`: following the run of a case, to say what happens there.

use itertools::Itertools;

use super::candidate::Candidate;
use crate::analysis::JudgedCase;
use crate::analysis::fix::{Sources, VersionRunner};
use crate::analysis::values::{self, Moment, Trace};
use crate::model::{Explanation, ExplanationKind, TraceStep, Verdict};

/// Each takes a build.
const MAX_FOLLOWED: usize = 2;

/// The run of the submitted code, or of `edited`, with the sources that it ran.
fn follow(
    candidate: &Candidate<'_>,
    judged: &JudgedCase<'_>,
    edited: Option<&Sources>,
) -> Option<(Trace, Sources)> {
    judged.grader.executor.as_ref()?;
    let context = (candidate.context(), candidate.options());
    let runner = VersionRunner::new(candidate.spec, context, judged.grader, vec![judged.case])?;
    let sources = edited.unwrap_or(&runner.sources);
    let trace = values::record(&runner, sources).pop()?;
    // Probes can change what a program with undefined behaviour does.
    let wanted = if edited.is_some() { Verdict::Passed } else { judged.verdict() };
    let is_faithful = trace.is_cut || trace.outcome.verdict(judged.checks) == wanted;
    (is_faithful && !(trace.steps.is_empty() && trace.unfinished.is_none()))
        .then(|| (trace, sources.clone()))
}

pub fn steps_of(candidate: &Candidate<'_>, judged: &JudgedCase<'_>) -> Vec<TraceStep> {
    follow(candidate, judged, None)
        .map(|(trace, _)| values::steps_in_words(&trace))
        .unwrap_or_default()
}

/// Follows the runs of one submission's failed cases, each once.
pub struct Follower<'f, 'a> {
    candidate: &'f Candidate<'a>,
    /// By the name of its case, in the order in which they were followed.
    traces: Vec<(String, Option<(Trace, Sources)>)>,
}

impl<'f, 'a> Follower<'f, 'a> {
    pub fn new(candidate: &'f Candidate<'a>) -> Follower<'f, 'a> {
        Follower { candidate, traces: Vec::new() }
    }

    fn trace(&mut self, judged: &JudgedCase<'_>) -> Option<&(Trace, Sources)> {
        let known = self.traces.iter().position(|(name, _)| *name == judged.case.name);
        let at = known.unwrap_or_else(|| {
            self.traces.push((judged.case.name.clone(), follow(self.candidate, judged, None)));
            self.traces.len() - 1
        });
        self.traces[at].1.as_ref()
    }

    /// The first of these cases that was followed, with its steps.
    pub fn first_steps(&self, cases: &[JudgedCase<'_>]) -> Option<(String, Vec<TraceStep>)> {
        let mut own =
            self.traces.iter().filter(|(name, _)| cases.iter().any(|it| it.case.name == *name));
        own.find_map(|(name, trace)| {
            Some((name.clone(), values::steps_in_words(&trace.as_ref()?.0)))
        })
    }

    /// Says where the run first parts from that of the `fixed` sources.
    pub fn describe_fix(
        &mut self,
        fix: &mut Explanation,
        fixed: &Sources,
        cases: &[JudgedCase<'_>],
    ) {
        let Some(judged) = smallest(cases, &fix.cases) else { return };
        let candidate = self.candidate;
        let Some((own, sources)) = self.trace(judged) else { return };
        let Some((right, _)) = follow(candidate, judged, Some(fixed)) else { return };
        if let Some(moment) =
            values::where_they_part((own, sources), (&right, fixed), judged.answers().as_ref())
        {
            fix.hint.clear();
            tell(fix, judged, moment);
        }
    }

    /// Says what the runs show of the other explanations, or else of the smallest failed case.
    pub fn describe_others(
        &mut self,
        explanations: &mut Vec<Explanation>,
        cases: &[JudgedCase<'_>],
        is_named: bool,
    ) {
        let open = explanations
            .iter_mut()
            .filter(|it| it.kind != ExplanationKind::Fix && !it.cases.is_empty());
        for explanation in
            open.filter(|it| it.location.is_some() || is_unanswered(it)).take(MAX_FOLLOWED)
        {
            let Some(judged) = smallest(cases, &explanation.cases) else { continue };
            let Some((trace, _)) = self.trace(judged) else { continue };
            let moment = match (explanation.code.as_str(), &explanation.location) {
                ("endless-loop", _) => values::in_endless_loop(trace),
                ("no-output", _) => values::at_untaken_branches(trace, "nothing is printed"),
                ("returns-nothing", _) => values::at_untaken_branches(trace, "nothing is returned"),
                (_, at) => at.as_ref().and_then(|at| values::at_failure(trace, at)),
            };
            if let Some(moment) = moment {
                if explanation.code == "endless-loop" || is_unanswered(explanation) {
                    explanation.location = None;
                    explanation.hint.clear();
                }
                tell(explanation, judged, moment);
            }
        }
        let failed =
            cases.iter().filter(|it| it.has_failed()).map(|it| it.case.name.clone()).collect_vec();
        let Some(judged) = smallest(cases, &failed) else { return };
        let has_line =
            is_named || explanations.iter().any(|it| it.location.is_some() && !it.cases.is_empty());
        let Some((trace, _)) = self.trace(judged).filter(|_| !has_line) else { return };
        let endless = values::in_endless_loop(trace).filter(|_| judged.failure().is_some());
        if let Some(moment) = endless.or_else(|| values::at_last_result(trace)) {
            let mut remark = Explanation::new(
                ExplanationKind::Runtime,
                "values",
                "How the program comes to its result",
                "",
            );
            tell(&mut remark, judged, moment);
            explanations.push(remark);
        }
    }
}

fn is_unanswered(explanation: &Explanation) -> bool {
    ["no-output", "returns-nothing"].contains(&explanation.code.as_str())
}

/// A visible one, if there is any.
fn smallest<'c, 'a>(cases: &'c [JudgedCase<'a>], names: &[String]) -> Option<&'c JudgedCase<'a>> {
    let own =
        cases.iter().filter(|it| names.contains(&it.case.name) && it.grader.executor.is_some());
    own.min_by_key(|it| (it.case.hidden, it.input().len()))
}

fn tell(
    explanation: &mut Explanation,
    judged: &JudgedCase<'_>,
    Moment { location, words, values }: Moment,
) {
    explanation.moment = format!("On {}, {words}", values::case_in_words(judged));
    explanation.message = format!("{}. {}", explanation.message, explanation.moment);
    (explanation.case, explanation.values) = (Some(judged.case.name.clone()), values);
    explanation.example.clone_from(&explanation.case);
    if explanation.location.is_none() {
        explanation.location = Some(location);
    }
}
