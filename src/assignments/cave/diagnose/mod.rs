//! Naming mistakes from behaviour. A mistake is named only when it accounts for failures
//! and no case contradicts it: a wrong name is worse than none.

mod collector;
mod constructor;
mod endless;
mod notation;
mod progress;
mod search;
mod unread_file;

use super::answer::{self, Answer, NoAnswer};
use super::calls::{PAIRED_CALLS, TWO_AT_ONCE};
use super::checks::{
    CHECKS, EXACT_STRING, INDEPENDENT, LOWER_CASE, MAIN_PATHS, NO_PATH, REPEATABLE, SOLVED,
    START_LAYOUT,
};
use super::mistakes::Mistake;
use super::path::PathAnswer;
use super::rules::CaveRules;
use super::{draw, engine};
use crate::graders::{Batch, Diagnoser, Diagnosis, Judgement};
use crate::model::{Evidence, Finding, Reply};
use collector::DiagnosisCollector;
use progress::{Observation, SearchResult};

impl Diagnoser for CaveRules {
    fn diagnose(&self, batch: &Batch<'_>, judgements: &[Judgement]) -> Vec<Diagnosis> {
        let answers = answer::answers(self, batch);
        let answered = answers
            .iter()
            .enumerate()
            .filter_map(|(index, answer)| Some((index, answer.as_ref()?)));
        let mut observed: Vec<Observation<'_>> = answered
            .map(|(index, answer)| Observation {
                index,
                answer,
                is_built_in: batch.case_runs[index].case.built_in().is_some(),
                progress: SearchResult::Other,
            })
            .collect();
        let mut collector = DiagnosisCollector { judgements, named: Vec::new() };

        name_direct_evidence(&mut collector, &observed, batch);
        if !unread_file::name(&mut collector, &observed, batch.context) {
            let errors = notation::errors(&observed);
            for one in &mut observed {
                one.progress = progress::progress(one.answer, &errors, !self.options.corridor);
            }
            notation::name(&mut collector, &observed, &errors);
            search::name(&mut collector, &observed, self.options.corridor);
            name_path_when_unsolvable(&mut collector, &observed);
        }
        for diagnosis in &mut collector.named {
            if let Some(answer) = &answers[diagnosis.example] {
                add_picture(&mut diagnosis.finding, answer);
            }
        }
        collector.named
    }
}

/// A crash's finding has no picture, so the cave is added and the trace moves to the detail.
fn add_picture(finding: &mut Finding, answer: &Answer) {
    if answer.failure.as_ref().is_some_and(|failure| failure.message == finding.message) {
        finding.detail.append(&mut finding.evidence);
        finding.evidence.push(Evidence::pictures([draw::cave(&answer.info)]));
    }
}

/// The mistakes that a single answer proves.
fn name_direct_evidence(
    collector: &mut DiagnosisCollector<'_>,
    observed: &[Observation<'_>],
    batch: &Batch<'_>,
) {
    let those = |test: &dyn Fn(&Answer) -> bool| {
        observed.iter().filter(|obs| test(obs.answer)).collect::<Vec<_>>()
    };
    collector.name(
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
    collector.name(Mistake::MissingFinalNewline, &those(&lacks_newline), &[EXACT_STRING]);
    collector.name(Mistake::NotRepeatable, &those(&|answer| answer.path.is_ok()), &[REPEATABLE]);

    let is_disturbed = |&index: &usize| {
        let case_run = &batch.case_runs[index];
        let has_returned = |call: usize| {
            !matches!(
                case_run.run.replies.get(call),
                Some(Reply::Failed(_) | Reply::NotReached) | None
            )
        };
        let differs = |&(_, alone, with_others): &(&str, usize, usize)| {
            case_run.run.replies.get(alone) != case_run.run.replies.get(with_others)
        };
        // The other cave must be one that the program can explore, or its failure proves nothing.
        let explores =
            !observed.is_empty() && observed.iter().all(|obs| obs.answer.failure.is_none());
        let changed_quietly = case_run.run.failures().next().is_none();
        case_run.case.built_in() == Some(TWO_AT_ONCE)
            && PAIRED_CALLS.iter().all(|&(_, alone, _)| has_returned(alone))
            && PAIRED_CALLS.iter().any(differs)
            && (changed_quietly || explores)
    };
    if let Some(disturbed) = (0..batch.case_runs.len()).find(is_disturbed) {
        let checks = [INDEPENDENT, MAIN_PATHS];
        collector.name_attempts(
            Mistake::SharedState,
            [disturbed].into_iter().chain((0..batch.case_runs.len()).filter(|&i| i != disturbed)),
            &checks,
        );
    }
}

fn name_path_when_unsolvable(collector: &mut DiagnosisCollector<'_>, observed: &[Observation<'_>]) {
    let (solvable, unsolvable): (Vec<&Observation<'_>>, Vec<&Observation<'_>>) =
        observed.iter().partition(|obs| obs.info().path.is_some());
    let finds_some = solvable.iter().any(|obs| obs.progress.found());
    let shows_it = |one: &&Observation<'_>| {
        let is_taken = [NO_PATH, START_LAYOUT].iter().any(|check| collector.explains(one, check));
        !is_taken
            && match (&one.answer.failure, &one.answer.path) {
                (Some(failure), _) => {
                    let alike = |other: &&Observation<'_>| {
                        other.answer.failure.as_ref().is_some_and(|f| {
                            (f.cause, &f.location) == (failure.cause, &failure.location)
                        })
                    };
                    let made_cave = !matches!(
                        (&one.answer.members, &one.answer.start),
                        (Some(_), Err(NoAnswer::Failed(_)))
                    );
                    finds_some
                        && made_cave
                        && !progress::is_nontermination(failure.cause)
                        && !solvable
                            .iter()
                            .filter(|other| other.progress == SearchResult::Failed)
                            .any(alike)
                }
                (None, Ok(PathAnswer::Null(_))) => finds_some || solvable.is_empty(),
                (None, Ok(PathAnswer::Garbled(_))) => finds_some,
                (None, Ok(PathAnswer::Path(given))) => {
                    let as_searched = solvable.iter().all(|obs| obs.progress.found())
                        && one.info().cave.follow(&given.moves).is_some();
                    (finds_some || solvable.is_empty())
                        && (matches!(one.progress, SearchResult::GaveUp(_))
                            || as_searched
                            || solvable.iter().any(|obs| obs.progress == SearchResult::DeadEnds))
                }
                _ => false,
            }
    };
    let (crashed, answered): (Vec<&Observation<'_>>, Vec<&Observation<'_>>) =
        unsolvable.into_iter().filter(shows_it).partition(|obs| obs.answer.failure.is_some());
    let checks: &[&str] = if crashed.is_empty() { &[NO_PATH, SOLVED] } else { CHECKS };
    let only_crashes = answered.is_empty();
    if let (Some(diagnosis), true) = (
        collector.name(Mistake::WhenUnsolvable, &[answered, crashed].concat(), checks),
        only_crashes,
    ) {
        diagnosis.message = "Your program crashes when there is no way to the pool".to_owned();
    }
}
