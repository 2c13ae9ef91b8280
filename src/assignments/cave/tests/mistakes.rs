use super::*;
use crate::assignments::cave::engine::to_letters;
use crate::assignments::cave::{checks, shrink::parse};

fn all_cases(folders: &[&str], contract: Contract) -> Vec<Case> {
    let own = calls::built_in_cases()
        .into_iter()
        .filter(|case| contract == Contract::Class && case.name != "own-cave");
    own.chain(fixtures(folders)).collect()
}

#[test]
fn every_way_of_making_a_mistake_gets_its_code_and_no_other() {
    for (rules, folders) in [
        (corridor(), &["cave"][..]),
        (maze(), &["cave/turns", "cave/path/tall.txt", "cave/open-border", "cave-maze"]),
    ] {
        for contract in [Contract::Program, Contract::Class] {
            let cases = all_cases(folders, contract);
            let grader = grader_of(&rules, contract);
            let diagnosed = |solution: &Solution| {
                let Solution::Simulation(run) = solution else { panic!("not a simulation") };
                examine(&rules, contract, &cases, &cases.iter().map(&**run).collect::<Vec<_>>())
            };
            assert_eq!(failed_checks(&diagnosed(grader.reference.as_ref().unwrap()).0), [""; 0]);
            for info in grader.known_mistakes {
                let codes: Vec<String> = diagnosed(&info.solution)
                    .1
                    .into_iter()
                    .map(|diagnosis| diagnosis.code)
                    .collect();
                assert_eq!(codes, [info.code], "{} under the {contract} contract", info.variant);
            }
        }
    }
}

#[test]
fn one_case_that_two_mistakes_fit_gets_no_name() {
    let cases = [Case::new("nees", "4 5\nRRRRR\nR...R\nRSRMR\nRRRRR\n")];
    let printed = corridor().solve(&cases[0].input).unwrap().replace("nees", "seen");
    let (judgements, diagnoses) =
        examine(&corridor(), Contract::Program, &cases, &[Run::printing(printed)]);
    assert_eq!(failed_checks(&judgements), [checks::PATH]);
    assert_eq!(diagnoses, []);
}

#[test]
fn no_constant_answer_finds_the_pool_in_three_caves() {
    let (rules, cases) = (maze(), fixtures(&["cave", "cave-maze"]));
    let answers = cases
        .iter()
        .filter_map(|case| parse(case.input_text()).unwrap().path())
        .map(|path| to_letters(&path));
    for answer in answers {
        let runs = vec![Run::printing(format!("Path: {answer}\n")); cases.len()];
        let (judgements, _) = examine(&rules, Contract::Program, &cases, &runs);
        let found = judgements
            .iter()
            .filter_map(|judgement| judgement.result(checks::FINDS_POOL))
            .filter(|result| result.passed());
        assert!(found.count() < 3, "{answer}");
    }
}

#[test]
fn a_longer_path_is_right_unless_the_spec_wants_a_shortest() {
    let cases = [Case::new("ring", "3 3\nS.M\n.R.\n...\n")];
    let runs = [Run::printing("S.M\n.R.\n...\nS.M\n.R.\n...\nsseenn\n")];
    assert_eq!(failed_checks(&examine(&maze(), Contract::Program, &cases, &runs).0), [""; 0]);
    let strict = Options { shortest: true, ..maze() };
    assert!(
        failed_checks(&examine(&strict, Contract::Program, &cases, &runs).0)
            .contains(&checks::PATH)
    );
}
