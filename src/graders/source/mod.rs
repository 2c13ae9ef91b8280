//! Rules about a submission's source, which a criterion can add to any kind of assignment.

mod lint;
mod search;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

pub use search::{SourceRules, SourceTable};

use crate::model::{AuthorError, Bytes, Case, Contract, Evidence, Run, Task};
use crate::rng::SeededRng;
use crate::rules::{Diagnosis, Judgement, KnownMistake, Mark, Rules, Work};

/// The check, and the `own` field of its cases.
pub const SOURCE: &str = "source";

/// The one case of a criterion with source rules, which bears the criterion's name.
pub fn case(criterion: &str) -> Case {
    Case { own: Some(SOURCE), ..Case::new(criterion, "") }
}

fn is_ours(case: &Case) -> bool {
    case.own == Some(SOURCE)
}

/// Judges the source cases itself, and shows the inner rules only the others.
pub struct WithSourceRules {
    inner: Box<dyn Rules>,
    checks: Vec<&'static str>,
    by_case: BTreeMap<String, SourceRules>,
    /// The names of the instructor's files, whose copies in a submission are never run.
    replaced: BTreeSet<String>,
}

impl WithSourceRules {
    pub fn new(
        inner: Box<dyn Rules>,
        by_case: BTreeMap<String, SourceRules>,
        replaced: BTreeSet<String>,
    ) -> WithSourceRules {
        WithSourceRules { checks: [inner.checks(), &[SOURCE]].concat(), inner, by_case, replaced }
    }
}

/// The work without the source cases, and where each of its attempts stood.
fn inner_work<'a>(work: &Work<'a>) -> (Work<'a>, Vec<usize>) {
    let theirs =
        work.attempts.iter().copied().enumerate().filter(|(_, attempt)| !is_ours(attempt.case));
    let (places, attempts) = theirs.unzip();
    (Work { attempts, ..*work }, places)
}

impl Rules for WithSourceRules {
    fn checks(&self) -> &[&'static str] {
        &self.checks
    }

    fn applies(&self, check: &str, case: &Case, contract: Contract) -> bool {
        match (check == SOURCE, is_ours(case)) {
            (false, false) => self.inner.applies(check, case, contract),
            (check_is_ours, case_is_ours) => check_is_ours && case_is_ours,
        }
    }

    fn task(&self, case: &Case, contract: Contract) -> Task {
        if is_ours(case) { Task::Nothing } else { self.inner.task(case, contract) }
    }

    fn judge(&self, work: &Work<'_>) -> Vec<Judgement> {
        let mut theirs = self.inner.judge(&inner_work(work).0).into_iter();
        let judgement = |case: &Case| match self.by_case.get(&case.name).filter(|_| is_ours(case)) {
            Some(rules) => Judgement::from_iter([match rules.breach(work.files, &self.replaced) {
                Some(finding) => Mark::wrong(SOURCE, finding),
                None => Mark::right(SOURCE),
            }]),
            None => theirs.next().unwrap_or_default(),
        };
        work.attempts.iter().map(|attempt| attempt.case).map(judgement).collect()
    }

    fn diagnose(&self, work: &Work<'_>, judgements: &[Judgement]) -> Vec<Diagnosis> {
        let (work, places) = inner_work(work);
        let judgements: Vec<Judgement> =
            places.iter().filter_map(|&place| judgements.get(place).cloned()).collect();
        let diagnoses = self.inner.diagnose(&work, &judgements);
        diagnoses.into_iter().filter_map(|diagnosis| diagnosis.renumbered(&places)).collect()
    }

    fn imitate(&self, mistake: Option<usize>, case: &Case, contract: Contract) -> Run {
        if is_ours(case) { Run::default() } else { self.inner.imitate(mistake, case, contract) }
    }

    fn replay(&self, work: &Work<'_>, elapsed: Duration) -> Option<(usize, Duration)> {
        let (work, places) = inner_work(work);
        let (index, pause) = self.inner.replay(&work, elapsed)?;
        Some((*places.get(index)?, pause))
    }

    fn class_name(&self) -> Option<&'static str> {
        self.inner.class_name()
    }

    fn own_cases(&self) -> Vec<Case> {
        self.inner.own_cases()
    }

    fn clean_input(&self, saved: &[u8]) -> Result<Bytes, AuthorError> {
        self.inner.clean_input(saved)
    }

    fn solve(&self, saved: &[u8]) -> Result<String, AuthorError> {
        self.inner.solve(saved)
    }

    fn known_mistakes(&self, contract: Contract) -> Vec<KnownMistake> {
        self.inner.known_mistakes(contract)
    }

    fn kinds(&self) -> Vec<&'static str> {
        self.inner.kinds()
    }

    fn generate(&self, kind: &str, size: usize, rng: &mut SeededRng) -> Option<String> {
        self.inner.generate(kind, size, rng)
    }

    fn simplify(&self, input: &str) -> Vec<String> {
        self.inner.simplify(input)
    }

    fn bulk(&self, input: &str) -> usize {
        self.inner.bulk(input)
    }

    fn is_hard_to_read(&self, input: &str) -> bool {
        self.inner.is_hard_to_read(input)
    }

    fn draw(&self, case: &Case) -> Evidence {
        self.inner.draw(case)
    }

    fn luck(&self) -> Option<&'static str> {
        self.inner.luck()
    }
}
