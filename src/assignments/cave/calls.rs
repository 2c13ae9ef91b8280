//! What is run for each case under each contract.

use super::draw;
use super::fixture::EXAMPLE;
use super::rules::CaveRules;
use crate::graders::Executor;
use crate::languages::BuildOptions;
use crate::model::{
    Bytes, CallStep, Case, CaseKind, Contract, Evidence, Files, Finding, Picture, Task,
};
use crate::project::Harness;

pub const CLASS: &str = "CaveExplorer";

pub const BUILT_IN: &str = "built-in";
pub const TWO_AT_ONCE: &str = "two-at-once";
pub const MAIN: &str = "main";
pub const OWN_CAVE: &str = "own-cave";

pub const TO_STRING: &str = "toString";
pub const SOLVE: &str = "solve";
pub const GET_PATH: &str = "getPath";

/// No student's own file has this name, so a program must really use its argument.
const FILE: &str = "given-cave.txt";
const OTHER_FILE: &str = "other-cave.txt";

/// Corridors, so that even a search in random order gives one answer each.
pub const FIRST_CAVE: &str = "6 6\nRRRRRR\nRS..RR\nRRR.RR\nRRR.RR\nRM..RR\nRRRRRR\n";
pub const OTHER_CAVE: &str = "5 5\nRRRRR\nR..MR\nR.RRR\nRSRRR\nRRRRR\n";

/// In `TWO_AT_ONCE`: the index of a call on a lone explorer, and of the same call while others exist.
pub const PAIRED_CALLS: [(&str, usize, usize); 3] =
    [(TO_STRING, 1, 7), (SOLVE, 2, 8), (GET_PATH, 3, 11)];

pub fn built_in_cases() -> Vec<Case> {
    let own = [(BUILT_IN, EXAMPLE), (TWO_AT_ONCE, FIRST_CAVE), (MAIN, ""), (OWN_CAVE, "")];
    own.map(|(name, input)| Case { kind: CaseKind::BuiltIn(name), ..Case::new(name, input) }).into()
}

/// Has the submission built for calls on its class.
pub fn harness(_: &Files, options: BuildOptions, _: &[&Case]) -> Result<Harness, Finding> {
    Ok(Harness::new(BuildOptions { class: Some(CLASS), ..options }))
}

impl Executor for CaveRules {
    fn task(&self, case: &Case) -> Task {
        task(case, self.contract)
    }

    fn describe(&self, case: &Case) -> Evidence {
        let picture = self.info(case).map(|info| draw::cave(&info));
        Evidence::pictures(picture.map(|cave| Picture { title: "The cave".to_owned(), ..cave }))
    }
}

fn task(case: &Case, contract: Contract) -> Task {
    let mut files = Files::from([(FILE.to_owned(), case.input.clone())]);
    let new = |object, file: &str| CallStep::New { object, argument: Some(file.to_owned()) };
    let call = |object, name| CallStep::Method { object, name };
    let exploring = |new| {
        [new]
            .into_iter()
            .chain([TO_STRING, SOLVE, TO_STRING, GET_PATH, GET_PATH].map(|name| call(0, name)))
            .collect()
    };
    let calling =
        |calls, files| Task::Calls { calls, stdin: Bytes::default(), files, collect: Vec::new() };
    match (contract, case.built_in()) {
        (Contract::Program, _) => Task::Program {
            args: vec![FILE.to_owned()],
            stdin: case.input.clone().into(),
            files,
            collect: Vec::new(),
        },
        (_, Some(MAIN)) => Task::Main,
        (_, Some(OWN_CAVE)) => Task::Nothing,
        (_, Some(BUILT_IN)) => {
            calling(exploring(CallStep::New { object: 0, argument: None }), Files::new())
        }
        (_, Some(TWO_AT_ONCE)) => {
            files.insert(OTHER_FILE.to_owned(), OTHER_CAVE.into());
            let alone = [new(0, FILE), call(0, TO_STRING), call(0, SOLVE), call(0, GET_PATH)];
            let made_second = [
                new(1, FILE),
                new(2, OTHER_FILE),
                call(2, SOLVE),
                call(1, TO_STRING),
                call(1, SOLVE),
            ];
            let solved_between = [new(3, OTHER_FILE), call(3, SOLVE), call(1, GET_PATH)];
            calling(alone.into_iter().chain(made_second).chain(solved_between).collect(), files)
        }
        _ => calling(exploring(new(0, FILE)), files),
    }
}
