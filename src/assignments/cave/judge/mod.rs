//! Marking each check of the cave assignment.

mod layout;
mod main_method;
mod own_cave;
mod path;
mod two_at_once;

pub use path::finding as path_finding;

use super::answer::{self, Answer, AnswerPart, Members, require};
use super::calls::{MAIN, OWN_CAVE, TWO_AT_ONCE};
use super::checks::{
    CHECKS, EXACT_STRING, FINAL_LAYOUT, FINDS_POOL, LOWER_CASE, REPEATABLE, SOLVED, START_LAYOUT,
    applies,
};
use super::draw;
use super::path::{PathVerdict, path_verdict};
use super::rules::CaveRules;
use crate::graders::{Batch, CaseRun, CheckResult, Judge, Judgement};
use crate::model::{Case, Evidence, Finding};
use crate::runner::StaffProgramError;

impl Judge for CaveRules {
    fn checks(&self, case: &Case) -> Vec<&'static str> {
        CHECKS.iter().copied().filter(|check| applies(self, check, case)).collect()
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        let files = batch.context.files;
        let judge =
            |(CaseRun { case, run }, answer): (&CaseRun<'_>, _)| match (case.built_in(), answer) {
                (built_in, Some(answer)) => {
                    let checks = self.checks(case).into_iter();
                    checks.map(|check| result(check, &answer, built_in.is_some())).collect()
                }
                (Some(MAIN), _) => main_method::judge(&self.options, run, files),
                (Some(OWN_CAVE), _) => {
                    Judgement::from_iter([own_cave::judge(&self.options, files)])
                }
                (Some(TWO_AT_ONCE), _) => Judgement::from_iter([two_at_once::judge(run)]),
                _ => Judgement::default(),
            };
        Ok(batch.case_runs.iter().zip(answer::answers(self, batch)).map(judge).collect())
    }
}

fn result(check: &'static str, answer: &Answer, is_built_in: bool) -> CheckResult {
    let marked = match (check, &answer.members) {
        (START_LAYOUT, _) => layout::starting(answer),
        (FINAL_LAYOUT, _) => layout::last(answer),
        (LOWER_CASE, _) => path::lower_case(answer),
        (FINDS_POOL, _) => path::finds_pool(answer),
        (SOLVED, Some(members)) => solved(answer, members, is_built_in),
        (EXACT_STRING, Some(members)) => layout::exact_string(answer, members),
        (REPEATABLE, Some(members)) => repeatable(answer, members),
        _ => path::judge(check, answer, is_built_in),
    };
    marked.unwrap_or_else(|no_answer| no_answer.result(check))
}

fn solved(answer: &Answer, members: &Members, is_built_in: bool) -> AnswerPart<CheckResult> {
    let (said, info) = (*require(&members.solved)?, &answer.info);
    let picture = || Evidence::pictures([draw::solved(info)]);
    if said != info.path.is_some() {
        let truth = if said { "cannot be" } else { "can be" };
        let message = format!("solve() returned {said}, but the pool {truth} reached.");
        return Ok(CheckResult::wrong(SOLVED, Finding::new(message).with(picture())));
    }
    // On one fixed cave, `return true` alone would be right.
    let shows_cave = answer.start.as_ref().is_ok_and(|layout| layout.fits);
    let finds_pool =
        answer.given().is_some_and(|given| path_verdict(info, given) != PathVerdict::Wrong);
    if is_built_in && !shows_cave && !finds_pool {
        let message = "solve() counts once toString() or getPath() shows that the cave is there.";
        return Ok(CheckResult::wrong(SOLVED, Finding::new(message)));
    }
    Ok(CheckResult::right(SOLVED))
}

fn repeatable(answer: &Answer, members: &Members) -> AnswerPart<CheckResult> {
    let (first, second) = (require(&answer.path)?, require(&members.second_path)?);
    if first == second {
        return Ok(CheckResult::right(REPEATABLE));
    }
    let message = format!(
        "getPath() gave {}. Asked again, it gave {}.",
        path::quoted(first),
        path::quoted(second)
    );
    Ok(CheckResult::wrong(REPEATABLE, Finding::new(message)))
}
