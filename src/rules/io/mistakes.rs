//! Naming a mistake when a program behaves like one of the instructor's wrong solutions.
//!
//! A wrong name is worse than none, so every attempt must fit the names that are given.

use std::collections::BTreeSet;

use super::{ANSWER, behaves_alike};
use crate::model::{Run, Verdict};
use crate::rules::{Attempt, Diagnosis, Judgement};

/// A wrong solution, and what it did on the student's cases, in their order.
pub struct WrongSolution<'a> {
    pub code: &'a str,
    pub message: &'a str,
    pub hint: &'a str,
    pub runs: Vec<Run>,
    pub judgements: Vec<Judgement>,
}

/// The indexes of attempts.
type Cases = BTreeSet<usize>;

struct Suspect<'a> {
    solution: &'a WrongSolution<'a>,
    fails: Cases,
    /// Where it fails and the student's program does just the same.
    matches: Cases,
}

fn judged(judgements: &[Judgement], wanted: impl Fn(Verdict) -> bool) -> Cases {
    let is_wanted =
        |&index: &usize| judgements[index].mark(ANSWER).is_some_and(|mark| wanted(mark.verdict));
    (0..judgements.len()).filter(is_wanted).collect()
}

pub fn diagnose(
    attempts: &[Attempt<'_>],
    judgements: &[Judgement],
    solutions: &[WrongSolution<'_>],
) -> Vec<Diagnosis> {
    let (failed, passed) =
        (judged(judgements, Verdict::is_failure), judged(judgements, |v| v == Verdict::Passed));
    let mut suspects = Vec::new();
    for solution in solutions {
        let fails = judged(&solution.judgements, Verdict::is_failure);
        let is_alike = |&index: &usize| {
            behaves_alike(attempts[index].case, &solution.runs[index], attempts[index].run)
        };
        let matches = fails.intersection(&failed).copied().filter(is_alike).collect();
        suspects.push(Suspect { solution, fails, matches });
    }
    suspects.retain(|suspect| {
        suspect.fails.is_subset(&failed) && is_telling(&suspect.matches, attempts, &passed)
    });

    // Where two mistakes meet, the output may be like neither's. Anywhere else it must match.
    while let Some(misfit) = suspects.iter().position(|suspect| {
        let is_shared =
            |case: &usize| suspects.iter().filter(|other| other.fails.contains(case)).count() > 1;
        !suspect.fails.difference(&suspect.matches).all(is_shared)
    }) {
        suspects.remove(misfit);
    }
    // Being slow is a trouble of its own, but a wrong answer that no suspect gives tells against them all.
    let misbehaved =
        judged(judgements, |verdict| matches!(verdict, Verdict::Wrong | Verdict::Crashed));
    if !misbehaved.iter().all(|case| suspects.iter().any(|suspect| suspect.fails.contains(case))) {
        return Vec::new();
    }
    let stands_out = |suspect: &&Suspect<'_>| {
        let mut rivals =
            suspects.iter().filter(|other| other.solution.code != suspect.solution.code);
        !rivals.any(|rival| suspect.matches.is_subset(&rival.matches))
    };
    let mut diagnoses: Vec<Diagnosis> = Vec::new();
    for suspect in suspects.iter().filter(stands_out) {
        if diagnoses.iter().all(|told| told.code != suspect.solution.code) {
            diagnoses.extend(diagnosis(suspect, attempts, judgements));
        }
    }
    diagnoses
}

/// One case is little to go by, and programs that always crash or say nothing are alike whatever their bugs.
fn is_telling(matches: &Cases, attempts: &[Attempt<'_>], passed: &Cases) -> bool {
    let speaks = |run: &&Run| {
        run.failure.is_none() && !(run.stdout.trim_ascii().is_empty() && run.files.is_empty())
    };
    let spoken = matches.iter().map(|&index| attempts[index].run).filter(speaks).count();
    !matches.is_empty() && (!passed.is_empty() || spoken > 1)
}

fn diagnosis(
    suspect: &Suspect<'_>,
    attempts: &[Attempt<'_>],
    judgements: &[Judgement],
) -> Option<Diagnosis> {
    let example =
        suspect.matches.iter().copied().min_by_key(|&index| attempts[index].case.input.len())?;
    Some(Diagnosis {
        code: suspect.solution.code.to_owned(),
        message: suspect.solution.message.to_owned(),
        hint: suspect.solution.hint.to_owned(),
        explains: suspect.matches.iter().map(|&index| (index, ANSWER)).collect(),
        example,
        finding: judgements[example].mark(ANSWER)?.finding.clone()?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Case, Expected};
    use crate::rules::io::judge;

    /// Each character of a string is one case's output. The answers are `abcd`.
    fn named(student: &str, solutions: &[&str]) -> Vec<String> {
        let case = |answer: char| Case {
            expected: Expected { output: Some(answer.to_string().into()), ..Expected::default() },
            ..Case::default()
        };
        let cases: Vec<Case> = "abcd".chars().map(case).collect();
        let act = |outputs: &str| -> (Vec<Run>, Vec<Judgement>) {
            let runs: Vec<Run> = outputs.chars().map(|c| Run::printing(c.to_string())).collect();
            let marks = cases
                .iter()
                .zip(&runs)
                .map(|(case, run)| Judgement::from_iter([judge::mark(case, run)]));
            let judgements = marks.collect();
            (runs, judgements)
        };
        let solution = |code| {
            let (runs, judgements) = act(code);
            WrongSolution { code, message: "", hint: "", runs, judgements }
        };
        let solutions: Vec<WrongSolution<'_>> = solutions.iter().copied().map(solution).collect();
        let (runs, judgements) = act(student);
        let attempts: Vec<Attempt<'_>> =
            cases.iter().zip(&runs).map(|(case, run)| Attempt { case, run }).collect();
        diagnose(&attempts, &judgements, &solutions).into_iter().map(|told| told.code).collect()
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
