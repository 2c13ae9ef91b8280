//! With `--explain` or `--trace`: following the run of a case, to say what happens there.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;

use super::candidate::Candidate;
use crate::analysis::JudgedCase;
use crate::analysis::fix::Sources;
use crate::analysis::values::{self, Moment, Trace};
use crate::model::{Explanation, ExplanationKind, Location, TraceStep};
use crate::text;

/// Each takes a build.
const MAX_FOLLOWED: usize = 2;
/// With more, it is not asked which lines no case reaches.
const MAX_COVERED_CASES: usize = 30;
const MAX_UNREACHED_LINES: usize = 5;

/// A run, and the sources that it ran.
type Followed = Rc<(Trace, Sources)>;
/// A case's name, and the edited sources if it is not the submitted ones that are run.
type RunKey = (String, Option<Sources>);

/// Follows the runs of one submission's cases, each once.
pub struct Follower<'f, 'a> {
    candidate: &'f Candidate<'a>,
    /// In the order in which they were followed.
    traces: RefCell<Vec<(RunKey, Option<Followed>)>>,
}

impl<'f, 'a> Follower<'f, 'a> {
    pub fn new(candidate: &'f Candidate<'a>) -> Follower<'f, 'a> {
        Follower { candidate, traces: RefCell::default() }
    }

    fn follow(&self, judged: &JudgedCase<'_>, edited: Option<&Sources>) -> Option<Followed> {
        let [followed] = self.follow_all(judged, [edited]);
        followed
    }

    /// The versions that are new are built side by side.
    fn follow_all<const N: usize>(
        &self,
        judged: &JudgedCase<'_>,
        versions: [Option<&Sources>; N],
    ) -> [Option<Followed>; N] {
        let key = |edited: Option<&Sources>| (judged.case.name.clone(), edited.cloned());
        let known = |edited| {
            let (traces, key) = (self.traces.borrow(), key(edited));
            traces.iter().find(|(own, _)| *own == key).map(|(_, known)| known.clone())
        };
        let new = versions.into_iter().filter(|it| known(*it).is_none()).collect_vec();
        let runner = (!new.is_empty() && judged.grader.executor.is_some())
            .then(|| self.candidate.version_runner(judged.grader, vec![judged.case]))
            .flatten();
        let record = |edited: &Option<&Sources>| {
            let runner = runner.as_ref()?;
            let sources = edited.unwrap_or(&runner.sources);
            let trace = values::record(runner, sources).pop()?;
            // Probes can change what a program with undefined behaviour does.
            let is_faithful = trace.is_cut
                || edited.is_some()
                || trace.outcome.verdict(judged.checks) == judged.verdict();
            let has_run = !trace.steps.is_empty() || trace.outcome.run.failures().next().is_some();
            (is_faithful && has_run).then(|| (trace, sources.clone()))
        };
        for (edited, followed) in new.iter().zip(self.candidate.runner.in_parallel(&new, record)) {
            self.traces.borrow_mut().push((key(*edited), followed.map(Rc::new)));
        }
        versions.map(|edited| known(edited).flatten())
    }

    pub fn steps_of(&self, judged: &JudgedCase<'_>) -> Vec<TraceStep> {
        self.follow(judged, None).map(|it| values::steps_in_words(&it.0)).unwrap_or_default()
    }

    /// The name and the steps of the first of these cases that an explanation tells of, or else that was followed.
    pub fn first_steps(
        &self,
        explanations: &[Explanation],
        cases: &[JudgedCase<'_>],
    ) -> Option<(String, Vec<TraceStep>)> {
        let followed = self.traces.borrow().iter().map(|((name, _), _)| name.clone()).collect_vec();
        let mut names = explanations.iter().filter_map(|it| it.case.as_ref()).chain(&followed);
        let judged = names.find_map(|name| cases.iter().find(|it| it.case.name == *name))?;
        Some((judged.case.name.clone(), self.steps_of(judged)))
    }

    /// Every line but those that this case is seen not to reach. Empty if nothing is known.
    pub fn lines_run(&self, judged: &JudgedCase<'_>) -> Vec<Location> {
        let Some(followed) = self.follow(judged, None) else { return Vec::new() };
        let (trace, sources) = &*followed;
        let unreached = unreached_lines([trace]);
        let lines = sources.iter().flat_map(|(path, code)| {
            (1..=code.lines().count() as u32).map(|line| Location::new(path.clone(), line))
        });
        lines
            .filter(|at| !unreached.iter().any(|it| (&it.file, it.line) == (&at.file, at.line)))
            .collect()
    }

    /// Where a version that fails this case first parts from one that passes it. The first is the
    /// submitted one unless it is `partly` fixed.
    fn parting(
        &self,
        judged: &JudgedCase<'_>,
        partly: Option<&Sources>,
        (fixed, says_need): (&Sources, bool),
    ) -> Option<Moment> {
        let fails = |it: &Followed| it.0.outcome.verdict(judged.checks).is_failure();
        let [own, right] = self.follow_all(judged, [partly, Some(fixed)]);
        let own = own.filter(|it| it.0.is_cut || fails(it))?;
        let right = right.filter(|it| it.0.is_cut || !fails(it))?;
        let submitted = &self.candidate.version_runner(judged.grader, vec![judged.case])?.sources;
        let answers = judged.answers_of(&own.0.outcome.run).filter(|_| !own.0.is_cut);
        let runs = [(&own.0, &own.1), (&right.0, fixed)];
        values::where_they_part(submitted, runs, answers.as_ref(), says_need)
    }

    /// Says where the run first parts from that of the `fixed` sources, and with the flag beside
    /// those also what is needed there.
    pub fn describe_fix(
        &self,
        fix: &mut Explanation,
        fixed: (&Sources, bool),
        cases: &[JudgedCase<'_>],
    ) -> Option<Location> {
        let judged = smallest(cases, &fix.cases)?;
        let moment = self.parting(judged, None, fixed)?;
        let location = moment.location.clone();
        tell(fix, judged, moment);
        Some(location)
    }

    /// Says what is still wrong while the work is only `partly` fixed, and so has `failing` cases.
    pub fn describe_rest(
        &self,
        fix: &mut Explanation,
        (partly, fixed): (&Sources, &Sources),
        failing: &[String],
        cases: &[JudgedCase<'_>],
    ) {
        let Some(judged) = smallest(cases, failing) else { return };
        let moment = self.parting(judged, Some(partly), (fixed, true));
        if let Some(Moment { words, .. }) = moment.filter(|it| !fix.moment.contains(&it.words)) {
            let more =
                format!(" With the rest mended, on {}, {words}", values::case_in_words(judged));
            fix.moment += &more;
            fix.message += &more;
        }
    }

    /// Says what the runs show of the other explanations, or else of the smallest failed case.
    pub fn describe_others(
        &self,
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
            self.describe(explanation, cases);
        }
        let has_line = |name: &String| {
            explanations.iter().any(|it| it.location.is_some() && it.cases.contains(name))
        };
        let failed = cases.iter().filter(|it| it.has_failed()).map(|it| it.case.name.clone());
        let (told, open): (Vec<String>, Vec<String>) = failed.partition(has_line);
        let judged = smallest(cases, &open).filter(|_| !is_named && told.len() < open.len());
        let Some((judged, mut remark)) = judged.and_then(|it| Some((it, self.remark(it, cases)?)))
        else {
            return;
        };
        // A symptom says what is wrong with the result, and the run where that comes from.
        let is_effect = |it: &mut Explanation| {
            it.kind == ExplanationKind::Symptom && it.cases.contains(&judged.case.name)
        };
        if let Some(symptom) = explanations.extract_if(.., is_effect).next() {
            let message =
                if remark.cases.is_empty() { &symptom.message } else { remark.headline() };
            let Explanation { location, case, values, moment, example, .. } = remark.clone();
            let message = format!("{message}. {moment}");
            remark = Explanation { message, location, case, values, moment, example, ..symptom };
        }
        explanations.push(remark);
    }

    fn describe(&self, explanation: &mut Explanation, cases: &[JudgedCase<'_>]) -> Option<()> {
        let judged = smallest(cases, &explanation.cases)?;
        let trace = &self.follow(judged, None)?.0;
        let moment = match (explanation.code.as_str(), &explanation.location) {
            ("endless-loop", _) => values::in_endless_loop(trace),
            ("no-output", _) => values::at_untaken_branches(trace, "nothing is printed"),
            ("returns-nothing", _) => values::at_untaken_branches(trace, "nothing is returned"),
            (_, at) => values::at_failure(trace, at.as_ref()?),
        }?;
        if explanation.code == "endless-loop" || is_unanswered(explanation) {
            explanation.location = None;
            explanation.hint.clear();
        }
        tell(explanation, judged, moment);
        Some(())
    }

    /// What the run of a case shows by itself. It claims the case only where it shows a slip at work.
    fn remark(&self, judged: &JudgedCase<'_>, cases: &[JudgedCase<'_>]) -> Option<Explanation> {
        let (followed, answers) = (self.follow(judged, None)?, judged.answers());
        let (trace, sources) = &*followed;
        let shown = |code, message, moment: Option<Moment>| {
            let mut found = Explanation::new(ExplanationKind::Runtime, code, message, "");
            found.cases.push(judged.case.name.clone());
            tell(&mut found, judged, moment?);
            Some(found)
        };
        let too_large = values::at_number_too_large(trace, &judged.input())
            .or_else(|| values::at_char_overflow(trace));
        if let found @ Some(_) = shown("overflow", "A number is too large for its type", too_large)
        {
            return found;
        }
        let crashed_at = trace.unfinished.as_ref().filter(|_| judged.failure().is_some());
        let mut moment = (values::in_endless_loop(trace).filter(|_| judged.failure().is_some()))
            .or_else(|| values::at_failure(trace, &crashed_at?.location))
            .or_else(|| values::at_reading_past_end(trace))
            .or_else(|| values::at_unreached_answer(trace, answers.as_ref()?))
            .or_else(|| values::at_result(trace, answers.as_ref()))?;
        moment.words += &self.lines_never_reached(judged, cases).unwrap_or_default();
        let remark = shown("values", "How the program comes to its result", Some(moment))?;
        let others = cases
            .iter()
            .filter(|it| it.case.name != judged.case.name && it.case.hidden <= judged.case.hidden);
        let others = others.filter_map(JudgedCase::answers).collect_vec();
        let unwritten = answers
            .as_ref()
            .and_then(|it| values::unwritten_words(sources, &judged.input(), it, &others));
        let hint = unwritten.or_else(|| values::unused_values(sources)).unwrap_or_default();
        Some(Explanation { cases: Vec::new(), hint, ..remark })
    }

    fn lines_never_reached(
        &self,
        like: &JudgedCase<'_>,
        cases: &[JudgedCase<'_>],
    ) -> Option<String> {
        let own = cases.iter().filter(|it| it.grader.id == like.grader.id && !it.case.hidden);
        let own = own.map(|it| it.case).collect_vec();
        // Each test would need a process of its own.
        if own.len() > MAX_COVERED_CASES || like.case.test().is_some() || like.failure().is_some() {
            return None;
        }
        let runner = self.candidate.version_runner(like.grader, own)?;
        let lines = unreached_lines(&values::record(&runner, &runner.sources));
        let words = text::list(lines.iter().map(Location::line_in_words), "or");
        (1..=MAX_UNREACHED_LINES)
            .contains(&lines.len())
            .then(|| format!(" No case reaches {words}."))
    }
}

/// Those on which none of these runs has a step.
fn unreached_lines<'t>(traces: impl IntoIterator<Item = &'t Trace>) -> Vec<Location> {
    let of_run = |trace: &Trace| {
        let run = trace.steps.iter().chain(&trace.unfinished).map(|it| &it.location).dedup();
        let mut lines = trace.unreached.iter().map(|it| it.location.clone()).dedup().collect_vec();
        run.for_each(|at| lines.retain(|it| it != at));
        lines
    };
    let shared = |mut one: Vec<Location>, other: Vec<Location>| {
        one.retain(|it| other.contains(it));
        one
    };
    traces.into_iter().map(of_run).reduce(shared).unwrap_or_default()
}

fn is_unanswered(explanation: &Explanation) -> bool {
    ["no-output", "returns-nothing"].contains(&explanation.code.as_str())
}

/// A visible one, if there is any.
pub fn smallest<'c, 'a>(
    cases: &'c [JudgedCase<'a>],
    names: &[String],
) -> Option<&'c JudgedCase<'a>> {
    let own = cases.iter().filter(|it| names.contains(&it.case.name) && it.is_run());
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
