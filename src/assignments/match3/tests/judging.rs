//! Follow-through, and the audit of random games.

use std::time::Duration;

use super::{Trial, fixtures, named, output, random, standard};
use crate::assignments::match3::mistakes::{
    Direction, Mistake, Order, Spread, Unit, WhichStep, catalogue,
};
use crate::assignments::match3::{random_games, simulate};
use crate::graders::{Judge, Replayer};
use crate::model::{Case, Evidence};

#[test]
fn a_mistake_costs_its_own_stage_and_the_result() {
    let cases = fixtures();
    let costs = [
        (Mistake::OneAtATime(Unit::Group), "runs"),
        (Mistake::AllOneGroup, "points"),
        (Mistake::Falls(Direction::Left), "fall"),
        (Mistake::Refill(Order { from_top: true, ..Order::default() }), "refill"),
        (Mistake::NoCascade { refills: true }, "cascade"),
        (Mistake::TotalOfOneStep(WhichStep::Last), "total"),
    ];
    for (mistake, check) in costs {
        let trial = Trial::new(&cases, |case| output(&[mistake], case));
        assert_eq!(trial.checks_that(false), [check, "result"], "{mistake:?}");
    }
}

#[test]
fn points_are_judged_against_the_students_own_marks() {
    let flood = [Mistake::Flood { spread: Spread::FromRuns, scored: true }];
    let cases = named(&["stays-neighbour"]);
    assert_eq!(
        Trial::new(&cases, |case| output(&flood, case)).checks_that(false),
        ["runs", "result"]
    );
}

#[test]
fn nothing_is_earned_without_playing_the_input() {
    let cases = named(&["run-down-3", "cascade-long", "refill-gaps-at-start"]);
    let example = output(&[], &named(&["example"])[0]);
    let programs: [&dyn Fn(&Case) -> String; 3] =
        [&|_| String::new(), &|_| example.clone(), &|case| case.input_text().to_owned()];
    for program in programs {
        let trial = Trial::new(&cases, program);
        assert!(trial.checks_that(true).is_empty() && trial.codes().is_empty());
    }
}

#[test]
fn a_step_that_marks_nothing_earns_nothing() {
    let cases = named(&["run-across-3"]);
    let trial = Trial::new(&cases, |case| output(&[], case).replace('*', "1"));
    assert!(trial.checks_that(true).is_empty());
    assert_eq!(
        trial.messages(),
        ["In step 1, row 4, column 3 is in a run of 3 across, but you do not remove it."]
    );
}

#[test]
fn the_stages_of_an_unfinished_program_keep_their_credit() {
    let cases = named(&["example"]);
    let lines = |count| {
        Trial::new(&cases, |case| output(&[], case).split_inclusive('\n').take(count).collect())
    };
    assert_eq!(lines(18).checks_that(true), ["runs"]);
    assert_eq!(lines(28).checks_that(true), ["runs", "points", "fall"]);
}

#[test]
fn the_marks_are_the_checks_that_apply() {
    let cases = named(&["no-match", "example"]);
    for (case, judgement) in cases.iter().zip(Trial::new(&cases, |_| String::new()).judge()) {
        for check in standard().all_checks() {
            let applies = standard().checks(case).contains(&check);
            assert_eq!(judgement.result(check).is_some(), applies);
            assert_eq!(
                applies,
                case.name == "example" || !["points", "fall", "refill"].contains(&check)
            );
        }
    }
}

#[test]
fn the_first_wrong_stage_comes_first_with_both_boards_and_the_cascade() {
    let cases = named(&["example"]);
    let judgement =
        Trial::new(&cases, |case| output(&[Mistake::Falls(Direction::Up)], case)).judge();
    let finding = judgement[0].results[0].finding.as_ref().unwrap();
    assert_eq!(
        finding.message,
        "After the fall in step 1, row 8, column 2 should be colour 5, but it is empty."
    );
    let [Evidence::Pictures { pictures }] = &finding.evidence[..] else { panic!("{finding:?}") };
    assert!(pictures.len() == 2 && pictures.iter().all(|board| !board.highlights.is_empty()));
    assert!(finding.detail.len() >= 2);
}

/// Each case plays the game that `seed` picks for it.
fn random_trial(cases: &[Case], mistake: Option<Mistake>, seed: fn(usize) -> usize) -> Trial<'_> {
    let run = |index| simulate(&random(), mistake, &cases[seed(index)]);
    let runs = (0..cases.len()).map(run).collect();
    Trial { rules: random(), runs, ..Trial::new(cases, |_| String::new()) }
}

#[test]
fn right_random_games_pass_and_are_kept() {
    let games = random_games::games();
    let trial = random_trial(&games, None, |index| index);
    assert_eq!(trial.messages(), [""; 0]);
    assert!(
        trial.judge().iter().all(|game| game.remark.as_ref().is_some_and(|r| !r.detail.is_empty()))
    );
    assert_eq!(trial.rules.replay(&trial.batch(), Duration::ZERO), None);
}

#[test]
fn a_repeated_game_is_played_again_until_time_runs_out() {
    let games = random_games::games();
    let trial = random_trial(&games, None, |_| 0);
    assert!(trial.rules.replay(&trial.batch(), Duration::from_secs(19)).is_some());
    assert_eq!(trial.rules.replay(&trial.batch(), Duration::from_secs(20)), None);
    assert_eq!(trial.checks_that(false), ["variety"]);
}

#[test]
fn a_stage_that_no_random_game_shows_earns_nothing() {
    let games = random_games::games();
    let settled = |index: usize| {
        let plain = output(&[], &fixtures()[index]);
        plain[plain.find("Settled").unwrap()..plain.find("Total").unwrap()].to_owned()
    };
    let program = |case: &Case| settled(case.args[0].parse().unwrap());
    let trial = Trial { rules: random(), ..Trial::new(&games[..4], program) };
    assert_eq!(trial.checks_that(true), ["variety"]);
}

#[test]
fn random_colours_must_be_in_range() {
    let games = random_games::games();
    let program = |case: &Case| {
        let plain = simulate(&random(), None, case).stdout;
        let recolour = |line: &str| line.replace('5', if line.contains(':') { "5" } else { "6" });
        String::from_utf8_lossy(&plain).split_inclusive('\n').map(recolour).collect()
    };
    let trial = Trial { rules: random(), ..Trial::new(&games, program) };
    assert_eq!(trial.checks_that(false), ["variety"]);
}

#[test]
fn the_random_games_catch_every_known_mistake() {
    let games = random_games::games();
    for known in catalogue(&random().options) {
        let differs = |game| {
            let run = |mistake| simulate(&random(), mistake, game);
            run(Some(known)) != run(None)
        };
        assert!(games.iter().any(differs), "{known:?}");
    }
}
