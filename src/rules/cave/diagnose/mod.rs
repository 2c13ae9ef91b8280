//! Naming mistakes from behaviour alone. A mistake is named only when it accounts for failures
//! and no case contradicts it: a wrong name is worse than none.

mod endless;
mod notation;
mod reach;
mod search;

use super::answer::{self, Answer, Lack};
use super::calls::{ALONE_AND_IN_COMPANY, TWO_AT_ONCE};
use super::fixture::EXAMPLE;
use super::judge::{
    self, CHECKS, EXACT_STRING, FINDS_POOL, INDEPENDENT, LOWER_CASE, MAIN_PATHS, NO_PATH, PATH,
    REPEATABLE, START_LAYOUT,
};
use super::mistakes::Mistake;
use super::path::Said;
use super::{CaveRules, draw, engine};
use crate::model::{Evidence, Finding, Reply};
use crate::rules::{Diagnosis, Judgement, Work};
use reach::{Reach, Seen};

/// What a wrong path costs, and nothing else.
const PATH_CHECKS: &[&str] = &[PATH, FINDS_POOL];

/// The diagnoses so far.
struct Casebook<'a> {
    judgements: &'a [Judgement],
    named: Vec<Diagnosis>,
}

impl Casebook<'_> {
    /// Names a mistake if any of these checks failed on these cases. The smallest is its example.
    fn name(
        &mut self,
        mistake: Mistake,
        cases: &[&Seen<'_>],
        checks: &[&str],
    ) -> Option<&mut Diagnosis> {
        let mut cases = cases.to_vec();
        cases
            .sort_by_key(|seen| (!seen.known().is_example, seen.is_built_in, seen.known().cells()));
        self.name_attempts(mistake, cases.iter().map(|seen| seen.index), checks)
    }

    fn name_attempts(
        &mut self,
        mistake: Mistake,
        attempts: impl Iterator<Item = usize>,
        checks: &[&str],
    ) -> Option<&mut Diagnosis> {
        let judgements = self.judgements;
        let failed = |index: usize| {
            let marks = judgements[index]
                .marks
                .iter()
                .filter(|mark| !mark.passed() && checks.contains(&mark.check));
            marks.map(move |mark| (index, mark))
        };
        let marks: Vec<_> = attempts.flat_map(failed).collect();
        let (example, mark) = marks.first()?;
        let wording = mistake.wording();
        self.named.push(Diagnosis {
            code: wording.code.to_owned(),
            message: wording.message.to_owned(),
            hint: wording.hint.to_owned(),
            explains: marks.iter().map(|(index, mark)| (*index, mark.check)).collect(),
            example: *example,
            finding: mark.finding.clone().unwrap_or_default(),
        });
        self.named.last_mut()
    }

    fn explains(&self, seen: &Seen<'_>, check: &'static str) -> bool {
        self.named.iter().any(|diagnosis| diagnosis.explains.contains(&(seen.index, check)))
    }
}

pub fn diagnose(rules: &CaveRules, work: &Work<'_>, judgements: &[Judgement]) -> Vec<Diagnosis> {
    let answers = answer::answers(rules, work);
    let answered =
        answers.iter().enumerate().filter_map(|(index, answer)| Some((index, answer.as_ref()?)));
    let mut seen: Vec<Seen<'_>> = answered
        .map(|(index, answer)| Seen {
            index,
            answer,
            is_built_in: work.attempts[index].case.own.is_some(),
            reach: Reach::Strayed,
        })
        .collect();
    let mut book = Casebook { judgements, named: Vec::new() };

    name_plain_ones(&mut book, &seen, work);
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
fn name_plain_ones(book: &mut Casebook<'_>, seen: &[Seen<'_>], work: &Work<'_>) {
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
        let attempt = &work.attempts[index];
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
        attempt.case.own == Some(TWO_AT_ONCE)
            && ALONE_AND_IN_COMPANY.iter().all(|&(_, alone, _)| is_sound(alone))
            && ALONE_AND_IN_COMPANY.iter().any(differs)
            && (changed_quietly || explores)
    };
    if let Some(disturbed) = (0..work.attempts.len()).find(is_disturbed) {
        let checks = [INDEPENDENT, MAIN_PATHS];
        book.name_attempts(
            Mistake::SharedState,
            [disturbed].into_iter().chain((0..work.attempts.len()).filter(|&i| i != disturbed)),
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
                        && reach::stays_in_cave(one.known(), &given.moves);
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
    let checks: &[&str] = if crashed.is_empty() { &[NO_PATH, judge::SOLVED] } else { CHECKS };
    let only_crashes = answered.is_empty();
    if let (Some(diagnosis), true) =
        (book.name(Mistake::WhenUnsolvable, &[answered, crashed].concat(), checks), only_crashes)
    {
        diagnosis.message = "Your program crashes when there is no way to the pool".to_owned();
    }
}
