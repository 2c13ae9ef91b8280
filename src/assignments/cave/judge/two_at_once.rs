//! Two explorers alive at once. One is compared with its own answers when it was alone, so that a
//! wrong search is not charged for again here.

use crate::assignments::cave::answer::{NoAnswer, describe, reply};
use crate::assignments::cave::calls::{GET_PATH, PAIRED_CALLS};
use crate::assignments::cave::checks::INDEPENDENT;
use crate::graders::CheckResult;
use crate::model::{Evidence, Finding, Reply, Run};

pub fn judge(run: &Run) -> CheckResult {
    let mut changes = Vec::new();
    for (member, alone, with_others) in PAIRED_CALLS {
        match (reply(run, alone, member, false), reply(run, with_others, member, false)) {
            (Err(NoAnswer::Absent(_)), _) if member != GET_PATH => {}
            (Err(no_answer), _) | (_, Err(no_answer)) => return no_answer.result(INDEPENDENT),
            (Ok(alone), Ok(with_others)) if alone == with_others => {}
            (Ok(alone), Ok(with_others)) => changes.push((member, alone, with_others)),
        }
    }
    let Some((member, alone, with_others)) = changes.pop() else {
        return CheckResult::right(INDEPENDENT);
    };
    let context = "Once other explorers had been made and solved";
    let finding = match (alone, with_others) {
        (Reply::Text(expected), Reply::Text(actual))
            if member != GET_PATH && actual.len() < 8192 =>
        {
            Finding::new(format!(
                "{context}, an explorer's {member}() no longer gave what it gives alone."
            ))
            .with(Evidence::Diff {
                expected: expected.clone(),
                actual: actual.clone(),
                first_line: 1,
            })
        }
        _ => Finding::new(format!(
            "Alone, an explorer's {member}() gave {}. {context}, it gave {}.",
            describe(alone),
            describe(with_others)
        )),
    };
    CheckResult::wrong(INDEPENDENT, finding)
}
