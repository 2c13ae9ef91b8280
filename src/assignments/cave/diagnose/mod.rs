//! Naming mistakes from behaviour alone. A mistake is named only when it accounts for failures
//! and no case contradicts it: a wrong name is worse than none.

mod collector;
mod endless;
mod notation;
mod reach;
mod search;

use super::answer::{self, Answer, Lack};
use super::calls::{ALONE_AND_IN_COMPANY, TWO_AT_ONCE};
use super::fixture::EXAMPLE;
use super::checks::{
    CHECKS, EXACT_STRING, INDEPENDENT, LOWER_CASE, MAIN_PATHS, NO_PATH, REPEATABLE, SOLVED, START_LAYOUT,
};
use super::mistakes::Mistake;
use super::path::Said;
use super::rules::CaveRules;
use super::{draw, engine};
use crate::model::{Evidence, Finding, Reply};
use crate::graders::{Diagnoser, Diagnosis, Judgement, Batch};
use collector::Casebook;
use reach::{Reach, Seen};

impl Diagnoser for CaveRules {
    fn diagnose(&self, batch: &Batch<'_>, judgements: &[Judgement]) -> Vec<Diagnosis> {
        diagnose(self, batch, judgements)
    }
}

fn diagnose(rules: &CaveRules, batch: &Batch<'_>, judgements: &[Judgement]) -> Vec<Diagnosis> {
    let answers = answer::answers(rules, batch);
    let answered =
        answers.iter().enumerate().filter_map(|(index, answer)| Some((index, answer.as_ref()?)));
    let mut seen: Vec<Seen<'_>> = answered
        .map(|(index, answer)| Seen {
            index,
            answer,
            is_built_in: batch.attempts[index].case.built_in.is_some(),
            reach: Reach::Strayed,
        })
        .collect();
    let mut book = Casebook { judgements, named: Vec::new() };

    name_plain_ones(&mut book, &seen, batch);
    if !name_ignored_file(&mut book, &seen) {
        let slips = notation::slips(&seen);
        for one in &mut seen {
            one.reach = reach::reach(one.answer, &slips, !rules.options.corridor);
        }
        notation::name(&mut book, &seen, &slips);
        search::name(&mut book, &seen, rules.options.corridor);
        name_path_when_unsolvable(&mut book, &seen);
    }
    for diagnosis in &mut book.named {
        if let Some(answer) = &answers[diagnosis.example] {
            add_picture(&mut diagnosis.finding, answer);
        }
    }
    book.named
}

/// A crash says where in the code; the cave says where in the input.
fn add_picture(finding: &mut Finding, answer: &Answer) {
    if answer.failure.as_ref().is_some_and(|failure| failure.message == finding.message) {
        finding.detail.append(&mut finding.evidence);
        finding.evidence.push(Evidence::pictures([draw::cave(&answer.known)]));
    }
}

/// The mistakes that one answer shows beyond doubt.
fn name_plain_ones(book: &mut Casebook<'_>, seen: &[Seen<'_>], batch: &Batch<'_>) {
    let those = |test: &dyn Fn(&Answer) -> bool| {
        seen.iter().filter(|seen| test(seen.answer)).collect::<Vec<_>>()
    };
    book.name(
        Mistake::Uppercase,
        &those(&|answer| answer.given().is_some_and(|given| given.has_capitals())),
        &[LOWER_CASE],
    );

    let lacks_newline = |answer: &Answer| match (&answer.members, &answer.start) {
        (Some(members), Ok(start)) => members.strings[0]
            .as_ref()
            .is_ok_and(|text| start.fits && format!("{text}\n") == engine::layout(&start.rows)),
        _ => false,
    };
    book.name(Mistake::MissingFinalNewline, &those(&lacks_newline), &[EXACT_STRING]);
    book.name(Mistake::NotRepeatable, &those(&|answer| answer.path.is_ok()), &[REPEATABLE]);

    let is_disturbed = |&index: &usize| {
        let attempt = &batch.attempts[index];
        let is_sound = |call: usize| {
            !matches!(
                attempt.run.replies.get(call),
                Some(Reply::Failed(_) | Reply::NotReached) | None
            )
        };
        let differs = |&(_, alone, in_company): &(&str, usize, usize)| {
            attempt.run.replies.get(alone) != attempt.run.replies.get(in_company)
        };
        // The other cave must be one that the program can explore, or its failure proves nothing.
        let explores = !seen.is_empty() && seen.iter().all(|seen| seen.answer.failure.is_none());
        let changed_quietly = attempt.run.failures().next().is_none();
        attempt.case.built_in == Some(TWO_AT_ONCE)
            && ALONE_AND_IN_COMPANY.iter().all(|&(_, alone, _)| is_sound(alone))
            && ALONE_AND_IN_COMPANY.iter().any(differs)
            && (changed_quietly || explores)
    };
    if let Some(disturbed) = (0..batch.attempts.len()).find(is_disturbed) {
        let checks = [INDEPENDENT, MAIN_PATHS];
        book.name_attempts(
            Mistake::SharedState,
            [disturbed].into_iter().chain((0..batch.attempts.len()).filter(|&i| i != disturbed)),
            &checks,
        );
    }
}

fn name_ignored_file(book: &mut Casebook<'_>, seen: &[Seen<'_>]) -> bool {
    let others: Vec<&Seen<'_>> =
        seen.iter().filter(|seen| !seen.is_built_in && !seen.known().is_example).collect();
    let layouts: Vec<&Vec<String>> =
        others.iter().filter_map(|seen| Some(&seen.answer.start.as_ref().ok()?.rows)).collect();
    let paths: Vec<_> =
        others.iter().filter_map(|seen| Some(&seen.answer.given()?.moves)).collect();
    let is_cave = |rows: &Vec<String>| super::fixture::from_rows(rows).is_ok();
    let one_layout = layouts.len() == others.len()
        && layouts.first().is_some_and(|first| {
            let is_example = EXAMPLE.ends_with(&engine::layout(first));
            is_cave(first)
                && (is_example || layouts.len() > 2)
                && layouts.iter().all(|rows| rows == first)
        });
    let one_path = layouts.is_empty()
        && paths.len() == others.len()
        && paths.len() > 2
        && paths.iter().all(|moves| *moves == paths[0]);
    let checks: Vec<&str> = CHECKS
        .iter()
        .copied()
        .filter(|check| ![LOWER_CASE, EXACT_STRING, REPEATABLE].contains(check))
        .collect();
    (one_layout || one_path) && book.name(Mistake::IgnoresFile, &others, &checks).is_some()
}

fn name_path_when_unsolvable(book: &mut Casebook<'_>, seen: &[Seen<'_>]) {
    let (solvable, unsolvable): (Vec<&Seen<'_>>, Vec<&Seen<'_>>) =
        seen.iter().partition(|seen| seen.known().path.is_some());
    let finds_some = solvable.iter().any(|seen| seen.reach.found());
    let shows_it = |one: &&Seen<'_>| {
        let is_taken = [NO_PATH, START_LAYOUT].iter().any(|check| book.explains(one, check));
        !is_taken
            && match (&one.answer.failure, &one.answer.path) {
                (Some(failure), _) => {
                    let alike = |other: &&Seen<'_>| {
                        other.answer.failure.as_ref().is_some_and(|f| {
                            (f.cause, &f.location) == (failure.cause, &failure.location)
                        })
                    };
                    let made_cave = !matches!(
                        (&one.answer.members, &one.answer.start),
                        (Some(_), Err(Lack::Failed(_)))
                    );
                    finds_some
                        && made_cave
                        && !reach::is_runaway(failure.cause)
                        && !solvable.iter().filter(|other| other.reach == Reach::Failed).any(alike)
                }
                (None, Ok(Said::Null(_))) => finds_some || solvable.is_empty(),
                (None, Ok(Said::Garbled(_))) => finds_some,
                (None, Ok(Said::Path(given))) => {
                    let as_searched = solvable.iter().all(|seen| seen.reach.found())
                        && one.known().cave.follow(&given.moves).is_some();
                    (finds_some || solvable.is_empty())
                        && (matches!(one.reach, Reach::GaveUp(_))
                            || as_searched
                            || solvable.iter().any(|seen| seen.reach == Reach::DeadEnds))
                }
                _ => false,
            }
    };
    let (crashed, answered): (Vec<&Seen<'_>>, Vec<&Seen<'_>>) =
        unsolvable.into_iter().filter(shows_it).partition(|seen| seen.answer.failure.is_some());
    let checks: &[&str] = if crashed.is_empty() { &[NO_PATH, SOLVED] } else { CHECKS };
    let only_crashes = answered.is_empty();
    if let (Some(diagnosis), true) =
        (book.name(Mistake::WhenUnsolvable, &[answered, crashed].concat(), checks), only_crashes)
    {
        diagnosis.message = "Your program crashes when there is no way to the pool".to_owned();
    }
}
