//! Asking an instructor's checker about one output, by the ICPC output validator protocol.

use super::result::{ANSWER, with_input};
use crate::graders::{CaseRun, CheckResult, Judgement};
use crate::model::{
    ACCEPTED, Amount, Case, Credit, Evidence, Files, Finding, Limits, Points, REJECTED, Run, Stdin,
    Task,
};
use crate::runner::{Reuse, Runner, StaffProgram, StaffProgramError};
use crate::text;

const FOR_STUDENT: &str = "feedback/teammessage.txt";
const FOR_STAFF: &str = "feedback/judgemessage.txt";
const SCORE: &str = "feedback/score.txt";
const MULTIPLIER: &str = "feedback/score_multiplier.txt";
/// A share of a case's points is kept to nine decimals.
const PARTS: u64 = 1_000_000_000;

pub struct Checker {
    pub program: StaffProgram,
    pub limits: Limits,
}

impl Checker {
    pub(super) fn judge(
        &self,
        runner: &Runner,
        case_runs: &[CaseRun<'_>],
    ) -> Result<Vec<Judgement>, StaffProgramError> {
        // The first chunk is small, so that a checker that hangs is reported after one timeout.
        let (first, rest) = case_runs.split_at(case_runs.len().min(runner.jobs()));
        let mut judgements = Vec::new();
        for chunk in std::iter::once(first).chain(rest.chunks(8 * runner.jobs())) {
            let tasks: Vec<Task> =
                chunk.iter().map(|at| task(at.case, at.run.stdout.clone().into())).collect();
            let runs = self.program.run(runner, &tasks, &self.limits, Reuse::Yes)?;
            for (CaseRun { case, run }, checked) in chunk.iter().zip(runs) {
                self.program.expect_exit(None, &case.name, &checked)?;
                let failed = |what: String| self.program.failed_on(&case.name, &what, &checked);
                let output = text::unify_line_ends(text::output(&run.stdout));
                let show = |finding: Finding| {
                    with_input(finding.with(Evidence::log("Your output", &output)), case)
                };
                judgements.push(parse_verdict(case, "checker", &checked, show).map_err(failed)?);
            }
        }
        Ok(judgements)
    }
}

/// The task of a checker or an interactor.
pub fn task(case: &Case, stdin: Stdin) -> Task {
    let answer = case.expected.output.clone().unwrap_or_default();
    let mut files: Files = case.files.clone();
    files.extend([("case.in".to_owned(), case.input.clone()), ("case.ans".to_owned(), answer)]);
    let protocol = ["case.in", "case.ans", "feedback/"].map(String::from);
    Task::Program {
        args: [&protocol[..], &case.expected.matching.args].concat(),
        stdin,
        files,
        collect: [FOR_STUDENT, FOR_STAFF, SCORE, MULTIPLIER].map(String::from).to_vec(),
    }
}

/// What a checker or an interactor, as `role` names it, said in the run `checked`. `show` adds the
/// evidence to a finding. The error tells how it broke the protocol, and is for staff only.
pub fn parse_verdict(
    case: &Case,
    role: &str,
    checked: &Run,
    show: impl FnOnce(Finding) -> Finding,
) -> Result<Judgement, String> {
    let said = |file: &str| Some(text::decode(checked.files.get(file)?).trim().to_owned());
    let out_of = case.expected.matching.out_of.map_or(1.0, Amount::get);
    let share = match (said(SCORE), said(MULTIPLIER)) {
        (Some(_), Some(_)) => {
            return Err("It wrote both score.txt and score_multiplier.txt.".into());
        }
        (Some(score), None) => Some(share(&score, out_of, "score.txt")?),
        (None, Some(multiplier)) => Some(share(&multiplier, 1.0, "score_multiplier.txt")?),
        (None, None) => None,
    };
    let credit = match (checked.exit_code, share) {
        (Some(ACCEPTED), share) => share.unwrap_or_else(Credit::full),
        (Some(REJECTED), Some(share)) if !share.is_none() => {
            return Err(format!(
                "It gave a score to output that it rejected; partial credit needs exit code {ACCEPTED}."
            ));
        }
        (Some(REJECTED), _) => Credit::none(),
        (code, _) => {
            let code =
                code.map_or_else(|| "no exit code".to_owned(), |code| format!("exit code {code}"));
            return Err(format!(
                "It ended with {code}; {ACCEPTED} accepts the output and {REJECTED} rejects it."
            ));
        }
    };

    let message = |file| said(file).filter(|message| !message.is_empty());
    let for_staff = message(FOR_STAFF).map(|message| {
        Finding::new(format!("The {role} left a message for staff."))
            .with(Evidence::log("judgemessage.txt", &message))
    });
    let result = if credit.is_full() {
        CheckResult::right(ANSWER)
    } else {
        let finding = finding(&credit, message(FOR_STUDENT), role);
        CheckResult::partly(ANSWER, credit, show(finding))
    };
    Ok(Judgement { for_staff, ..Judgement::from_iter([result]) })
}

fn share(written: &str, out_of: f64, file: &str) -> Result<Credit, String> {
    match written.parse::<f64>() {
        Ok(score) if score == out_of => Ok(Credit::full()),
        Ok(score) if (0.0..out_of).contains(&score) => {
            Ok(Credit::ratio((score / out_of * PARTS as f64).round() as u64, PARTS))
        }
        _ => Err(format!(
            "Its {file} holds \"{}\", not a number from 0 to {out_of}.",
            text::excerpt(written, 40)
        )),
    }
}

fn finding(credit: &Credit, message: Option<String>, role: &str) -> Finding {
    let verdict = if credit.is_none() {
        format!("The {role} rejects your output")
    } else {
        format!("Your output earns {}% here", Points::whole(100).share(credit))
    };
    match message {
        Some(message) if message.len() <= 300 && !message.contains('\n') => {
            Finding::new(format!("{verdict}: {message}"))
        }
        Some(message) => {
            Finding::new(verdict + ".").with(Evidence::log(format!("The {role} says"), &message))
        }
        None => Finding::new(verdict + "."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn credit(code: i32, files: &[(&str, &str)]) -> Result<Credit, String> {
        let files = files.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect();
        let checked = Run { exit_code: Some(code), files, ..Run::default() };
        parse_verdict(&Case::default(), "checker", &checked, |finding| finding)
            .map(|said| said.results[0].credit.clone())
    }

    #[test]
    fn the_protocol_gives_all_none_or_a_share() {
        assert_eq!(credit(42, &[]), Ok(Credit::full()));
        assert_eq!(credit(43, &[(SCORE, "0")]), Ok(Credit::none()));
        assert_eq!(credit(42, &[(MULTIPLIER, "0.25\r\n")]), Ok(Credit::ratio(1, 4)));
    }

    #[test]
    fn nonsense_is_neither_a_pass_nor_a_zero() {
        for score in ["", "lots", "nan", "inf", "-0.1", "1.5", "0.5 0.5"] {
            assert!(credit(42, &[(SCORE, score)]).is_err(), "{score}");
        }
        assert!(credit(0, &[]).is_err());
        assert!(credit(43, &[(SCORE, "0.5")]).is_err());
        assert!(credit(42, &[(SCORE, "1"), (MULTIPLIER, "1")]).is_err());
    }
}
