//! Two explorers alive at once. One is compared with its own answers when it was alone, so that a
//! wrong search is not charged for again here.

use crate::assignments::cave::checks::INDEPENDENT;
use crate::model::{Evidence, Finding, Reply, Run};
use crate::graders::Mark;
use crate::assignments::cave::answer::{Lack, describe, reply};
use crate::assignments::cave::calls::{ALONE_AND_IN_COMPANY, GET_PATH};

pub fn judge(run: &Run) -> Mark {
    let mut changes = Vec::new();
    for (member, alone, in_company) in ALONE_AND_IN_COMPANY {
        match (reply(run, alone, member, false), reply(run, in_company, member, false)) {
            (Err(Lack::Absent(_)), _) if member != GET_PATH => {}
            (Err(lack), _) | (_, Err(lack)) => return lack.mark(INDEPENDENT),
            (Ok(alone), Ok(in_company)) if alone == in_company => {}
            (Ok(alone), Ok(in_company)) => changes.push((member, alone, in_company)),
        }
    }
    let Some((member, alone, in_company)) = changes.pop() else { return Mark::right(INDEPENDENT) };
    let story = "Once other explorers had been made and solved";
    let finding = match (alone, in_company) {
        (Reply::Text(expected), Reply::Text(actual))
            if member != GET_PATH && actual.len() < 8192 =>
        {
            Finding::new(format!(
                "{story}, an explorer's {member}() no longer gave what it gives alone."
            ))
            .with(Evidence::Diff {
                expected: expected.clone(),
                actual: actual.clone(),
                first_line: 1,
            })
        }
        _ => Finding::new(format!(
            "Alone, an explorer's {member}() gave {}. {story}, it gave {}.",
            describe(alone),
            describe(in_company)
        )),
    };
    Mark::wrong(INDEPENDENT, finding)
}
