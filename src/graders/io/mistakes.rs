//! Naming a mistake when a program behaves like one of the instructor's wrong solutions.
//!
//! A wrong name is worse than none, so every attempt must fit the names that are given.

use std::collections::BTreeSet;

use parking_lot::Mutex;

use super::result::ANSWER;
use crate::graders::{
    Batch, CaseRun, Diagnoser, Diagnosis, Execution, Grader, Judgement, Outcome, Solution,
};
use crate::model::{Case, Limits, Run, Verdict};
use crate::runner::Reuse;

pub type BehavesAlike = fn(&Case, &Run, &Run) -> bool;

#[derive(Clone)]
pub struct WrongSolution {
    pub code: String,
    pub message: String,
    pub hint: String,
    pub solution: Solution,
}

pub struct WrongSolutions {
    /// Runs and judges them as the student's program was.
    pub grader: Grader,
    pub limits: Limits,
    /// Whether two runs of a case differ in nothing that its judge would notice.
    pub behaves_alike: BehavesAlike,
    /// Locked while they run, so that a class waits for one set of runs and then reuses it.
    pub solutions: Mutex<Vec<WrongSolution>>,
}

impl Diagnoser for WrongSolutions {
    fn diagnose(&self, batch: &Batch<'_>, judgements: &[Judgement]) -> Vec<Diagnosis> {
        let cases: Vec<&Case> = batch.case_runs.iter().map(|case_run| case_run.case).collect();
        let (runner, solutions) = (batch.context.runner, self.solutions.lock());
        // No grade depends on a name, so a broken wrong solution is left for `verify` to report.
        let run = |wrong: &WrongSolution| {
            Execution::of_solution(runner, &wrong.solution)
                .run(&self.grader, &cases, &self.limits, Reuse::Yes)
                .ok()
        };
        let tried: Vec<_> = solutions.iter().filter_map(|s| Some((s, run(s)?))).collect();
        diagnose(&batch.case_runs, judgements, &tried, self.behaves_alike)
    }
}

/// The indexes of runs.
type Cases = BTreeSet<usize>;

struct Hypothesis<'a> {
    solution: &'a WrongSolution,
    fails: Cases,
    /// Where it fails and the student's program does just the same.
    matches: Cases,
}

fn judged<'a>(
    judgements: impl IntoIterator<Item = &'a Judgement>,
    wanted: impl Fn(Verdict) -> bool,
) -> Cases {
    let is_wanted =
        |one: &Judgement| one.result(ANSWER).is_some_and(|result| wanted(result.verdict));
    (0..).zip(judgements).filter(|(_, one)| is_wanted(one)).map(|(index, _)| index).collect()
}

fn diagnose(
    case_runs: &[CaseRun<'_>],
    judgements: &[Judgement],
    solutions: &[(&WrongSolution, Vec<Outcome>)],
    behaves_alike: BehavesAlike,
) -> Vec<Diagnosis> {
    let (failed, passed) =
        (judged(judgements, Verdict::is_failure), judged(judgements, |v| v == Verdict::Passed));
    let mut hypotheses = Vec::new();
    for (solution, outcomes) in solutions {
        let fails = judged(outcomes.iter().map(|outcome| &outcome.judgement), Verdict::is_failure);
        let is_alike = |&index: &usize| {
            behaves_alike(case_runs[index].case, &outcomes[index].run, case_runs[index].run)
        };
        let matches = fails.intersection(&failed).copied().filter(is_alike).collect();
        hypotheses.push(Hypothesis { solution, fails, matches });
    }
    hypotheses.retain(|hypothesis| {
        hypothesis.fails.is_subset(&failed)
            && is_distinctive(&hypothesis.matches, case_runs, &passed)
    });

    // Where two mistakes meet, the output may be like neither's. Anywhere else it must match.
    while let Some(misfit) = hypotheses.iter().position(|hypothesis| {
        let is_shared =
            |case: &usize| hypotheses.iter().filter(|other| other.fails.contains(case)).count() > 1;
        !hypothesis.fails.difference(&hypothesis.matches).all(is_shared)
    }) {
        hypotheses.remove(misfit);
    }
    // Slowness has other causes, but a wrong answer that no hypothesis predicts refutes them all.
    let misbehaved =
        judged(judgements, |verdict| matches!(verdict, Verdict::Wrong | Verdict::Crashed));
    if !misbehaved
        .iter()
        .all(|case| hypotheses.iter().any(|hypothesis| hypothesis.fails.contains(case)))
    {
        return Vec::new();
    }
    let stands_out = |hypothesis: &&Hypothesis<'_>| {
        let mut rivals =
            hypotheses.iter().filter(|other| other.solution.code != hypothesis.solution.code);
        !rivals.any(|rival| hypothesis.matches.is_subset(&rival.matches))
    };
    let mut diagnoses: Vec<Diagnosis> = Vec::new();
    for hypothesis in hypotheses.iter().filter(stands_out) {
        if diagnoses.iter().all(|message| message.code != hypothesis.solution.code) {
            diagnoses.extend(diagnosis(hypothesis, case_runs, judgements));
        }
    }
    diagnoses
}

/// Programs that always crash or print nothing are alike whatever their bugs, and one match may be chance.
fn is_distinctive(matches: &Cases, case_runs: &[CaseRun<'_>], passed: &Cases) -> bool {
    let has_output = |run: &&Run| {
        let is_silent = run.stdout.trim_ascii().is_empty() && run.files.is_empty();
        run.failure.is_none() && !(is_silent && run.tests.is_empty() && run.replies.is_empty())
    };
    let with_output = matches.iter().map(|&index| case_runs[index].run).filter(has_output).count();
    !matches.is_empty() && (!passed.is_empty() || with_output > 1)
}

fn diagnosis(
    hypothesis: &Hypothesis<'_>,
    case_runs: &[CaseRun<'_>],
    judgements: &[Judgement],
) -> Option<Diagnosis> {
    let example = hypothesis
        .matches
        .iter()
        .copied()
        .min_by_key(|&index| case_runs[index].case.input.len())?;
    Some(Diagnosis {
        remedy: Default::default(),
        code: hypothesis.solution.code.clone(),
        message: hypothesis.solution.message.clone(),
        hint: hypothesis.solution.hint.clone(),
        explains: hypothesis.matches.iter().map(|&index| (index, ANSWER)).collect(),
        example,
        finding: judgements[example].result(ANSWER)?.finding.clone()?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graders::Context;
    use crate::graders::io::{OutputJudge, StdioExecutor, behaves_alike};
    use crate::model::Expected;
    use std::sync::Arc;

    /// Each character of a string is one case's output. The answers are `abcd`.
    fn named(student: &str, solutions: &[&'static str]) -> Vec<String> {
        let case = |answer: char| Case {
            expected: Expected { output: Some(answer.to_string().into()), ..Expected::default() },
            ..Case::default()
        };
        let cases: Vec<Case> = "abcd".chars().map(case).collect();
        let cases: Vec<&Case> = cases.iter().collect();
        let grader = || Grader {
            executor: Some(Arc::new(StdioExecutor { input_file: None, writes: Vec::new() })),
            ..Grader::new(&[ANSWER], Arc::new(OutputJudge::default()))
        };
        let output = |outputs: &str, case: &Case| {
            let index = usize::from(case.expected.output.as_ref().unwrap()[0] - b'a');
            Run::printing(&outputs[index..=index])
        };
        let wrong = |code: &&'static str| {
            let code = *code;
            let solution = Solution::Simulation(Arc::new(move |case| output(code, case)));
            WrongSolution { code: code.into(), message: "".into(), hint: "".into(), solution }
        };
        let solutions = Mutex::new(solutions.iter().map(wrong).collect());
        let diagnoser = WrongSolutions {
            grader: grader(),
            limits: Limits::default(),
            behaves_alike,
            solutions,
        };
        let runs: Vec<Run> = cases.iter().map(|case| output(student, case)).collect();
        let batch = Batch::new(Context::empty(), &cases, &runs);
        let diagnoses = diagnoser.diagnose(&batch, &grader().judge.judge(&batch).unwrap());
        diagnoses.into_iter().map(|diagnosis| diagnosis.code).collect()
    }

    #[test]
    fn the_same_wrong_answers_earn_the_name() {
        assert_eq!(named("ab00", &["ab00", "1bcd", "abc0"]), ["ab00"]);
        assert_eq!(named("0000", &["ABCD", "0000"]), ["0000"]);
    }

    #[test]
    fn any_contradiction_withholds_it() {
        for student in ["abc0", "ab10", "xb00", "0000", "abcd"] {
            assert_eq!(named(student, &["ab00"]), [""; 0], "{student}");
        }
        assert_eq!(named("    ", &["    "]), [""; 0]);
    }

    #[test]
    fn two_mistakes_may_meet_in_one_case() {
        assert_eq!(named("1x2d", &["11cd", "a22d"]), ["11cd", "a22d"]);
        assert_eq!(named("1xcd", &["11cd", "a22d"]), [""; 0]);
    }
}
