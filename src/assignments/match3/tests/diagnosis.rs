//! Naming mistakes, and never one that a program does not have.

use super::{Options, Trial, fixtures, named, output};
use crate::assignments::match3::engine::Axis;
use crate::assignments::match3::mistakes::{
    Cap, Direction, Mistake, Order, Shared, Spread, UnnamedMistake, WhichStep, catalogue,
};
use crate::graders::Diagnoser;
use crate::model::Case;
use crate::rng::SeededRng;

#[test]
fn the_fixtures_name_every_known_mistake_and_explain_every_failure() {
    let cases = fixtures();
    for mistake in catalogue(&Options::default()) {
        let trial = Trial::new(&cases, |case| output(&[mistake], case));
        let judgements = trial.judge();
        let found = trial.rules.diagnose(&trial.batch(), &judgements);
        let codes: Vec<&str> = found.iter().map(|diagnosis| &*diagnosis.code).collect();
        assert_eq!(codes, [mistake.code().unwrap()], "{mistake:?}");
        let failed = judgements.iter().flat_map(|case| &case.results).filter(|mark| !mark.passed());
        assert_eq!(found[0].explains.len(), failed.count(), "{mistake:?}");
    }
}

#[test]
fn a_single_case_never_names_a_look_alike() {
    let (cases, rng) = (fixtures(), &mut SeededRng::new(&["single cases"]));
    let unnamed_mistakes = [
        UnnamedMistake::FindsNothing,
        UnnamedMistake::MissesFirstLines,
        UnnamedMistake::MissesLongRuns,
    ];
    let mut mistakes = catalogue(&Options::default());
    mistakes.extend(unnamed_mistakes.map(Mistake::Unnamed));
    for mistake in mistakes {
        let mut failing: Vec<_> =
            cases.iter().filter(|case| output(&[mistake], case) != output(&[], case)).collect();
        rng.shuffle(&mut failing);
        for case in failing.into_iter().take(6) {
            let trial = Trial::new(std::slice::from_ref(case), |case| output(&[mistake], case));
            for code in trial.codes() {
                assert_eq!(Some(&*code), mistake.code(), "{mistake:?} on {}", case.name);
            }
        }
    }
}

#[test]
fn a_single_case_names_what_it_can_tell_apart() {
    let told_apart = [
        (Mistake::Only(Axis::Across), "example"),
        (Mistake::Capped(Cap::First), "run-across-5"),
        (Mistake::Flood { spread: Spread::FromRuns, scored: true }, "stays-neighbour"),
        (Mistake::Table { cells: 4, points: 25 }, "run-across-4"),
        (Mistake::Falls(Direction::Up), "run-down-3"),
        (Mistake::TotalOfOneStep(WhichStep::Last), "example"),
    ];
    for (mistake, name) in told_apart {
        let codes = Trial::new(&named(&[name]), |case| output(&[mistake], case)).codes();
        assert_eq!(codes, [mistake.code().unwrap()]);
    }
}

#[test]
fn several_mistakes_in_one_program_are_all_named() {
    let cases = fixtures();
    let by_rows = Mistake::Refill(Order { by_rows: true, ..Order::default() });
    let programs = [
        vec![
            Mistake::Only(Axis::Across),
            Mistake::Capped(Cap::InThrees),
            Mistake::TotalOfOneStep(WhichStep::Last),
        ],
        vec![
            Mistake::CrossingApart(Shared::InBoth),
            Mistake::Table { cells: 5, points: 25 },
            by_rows,
        ],
        vec![
            Mistake::NoCascade { refills: false },
            Mistake::AllOneGroup,
            Mistake::Falls(Direction::Up),
        ],
    ];
    for mistakes in programs {
        let mut expected: Vec<&str> = mistakes.iter().filter_map(Mistake::code).collect();
        expected.sort_unstable();
        assert_eq!(Trial::new(&cases, |case| output(&mistakes, case)).codes(), expected);
    }
}

#[test]
fn a_headline_says_which_size_and_which_order() {
    let cases = fixtures();
    let headline =
        |mistake| Trial::new(&cases, |case| output(&[mistake], case)).diagnose().remove(0).message;
    assert_eq!(
        headline(Mistake::Table { cells: 8, points: 60 }),
        "You give the wrong points for a group of 8 cells"
    );
    assert_eq!(
        headline(Mistake::Refill(Order { by_rows: true, from_top: true, from_right: false })),
        "You fill the empty cells by rows and from the top"
    );
}

#[test]
fn a_running_total_given_as_points_is_not_a_forgotten_sum() {
    let cases = named(&["example", "run-down-3"]);
    let trial = Trial::new(&cases, |case| match &*case.name {
        "example" => output(&[], case).replace("Points: 10", "Points: 45"),
        _ => output(&[], case),
    });
    assert!(!trial.messages().is_empty() && trial.codes().is_empty());
}

#[test]
fn points_that_come_from_no_table_are_not_blamed_on_one() {
    let cases = fixtures();
    let each_three = [Mistake::Unnamed(UnnamedMistake::ScoresEachThree)];
    assert!(Trial::new(&cases, |case| output(&each_three, case)).codes().is_empty());
    let always_ten = |case: &Case| {
        let fixed = |line| if str::starts_with(line, "Points") { "Points: 10\n" } else { line };
        output(&[], case).split_inclusive('\n').map(fixed).collect()
    };
    assert!(Trial::new(&cases, always_ten).codes().is_empty());
}
