//! Naming the mistakes on which all the best hypotheses agree.

use std::collections::BTreeSet;

use super::catalogue::Mistake;
use super::hypothesis::{Hypothesis, hypotheses};
use super::observation::{Observation, observe};
use super::remedy::remedy;
use super::wording::{headline, hint};
use crate::assignments::match3::audit::Audit;
use crate::assignments::match3::board::gaps;
use crate::assignments::match3::checks::RESULT;
use crate::assignments::match3::{Options, pictures};
use crate::graders::{Diagnosis, Judgement};

/// `audits` and `judgements` have an entry for each run.
pub fn diagnose(
    audits: &[Option<Audit>],
    judgements: &[Judgement],
    options: &Options,
) -> Vec<Diagnosis> {
    let audits = audits.iter().enumerate().filter_map(|(at, audit)| Some((at, audit.as_ref()?)));
    let observations: Vec<Observation<'_>> = audits
        .filter(|(_, audit)| audit.plays_the_input())
        .flat_map(|(case_run, audit)| observe(case_run, audit, options))
        .collect();
    if observations.iter().all(|seen| seen.error.is_none()) {
        return Vec::new();
    }
    let mut diagnoses = Vec::new();
    for hypotheses in hypotheses(&observations, options) {
        let Some(first) = hypotheses.first() else { continue };
        for code in codes(first) {
            if hypotheses.iter().all(|hypothesis| codes(hypothesis).contains(code)) {
                diagnoses.extend(diagnosis(code, &hypotheses, &observations, judgements, options));
            }
        }
    }
    diagnoses
}

fn codes(hypothesis: &[Mistake]) -> BTreeSet<&'static str> {
    hypothesis.iter().filter_map(Mistake::code).collect()
}

fn diagnosis(
    code: &'static str,
    hypotheses: &[Hypothesis],
    observations: &[Observation<'_>],
    judgements: &[Judgement],
    options: &Options,
) -> Option<Diagnosis> {
    let hypothesis = hypotheses.first()?;
    let (alone, without): (Hypothesis, Hypothesis) =
        hypothesis.iter().partition(|mistake| mistake.code() == Some(code));
    let is_to_blame = |seen: &&Observation<'_>| {
        seen.error.is_some()
            && seen.fits(hypothesis, options)
            && !seen.fits(&[], options)
            && (seen.fits(&alone, options) || !seen.fits(&without, options))
    };
    let blamed: Vec<&Observation<'_>> = observations.iter().filter(is_to_blame).collect();

    let mut explains = BTreeSet::new();
    for seen in &blamed {
        let follows = |check| {
            check == RESULT
                || seen.error.is_some_and(|error| error.check == check)
                || seen.audit.loses_to_fatal_error(check, seen.error)
        };
        let failed = judgements.get(seen.case_run)?.results.iter().filter(|mark| !mark.passed());
        explains.extend(failed.filter(|m| follows(m.check)).map(|m| (seen.case_run, m.check)));
    }

    let example = blamed.into_iter().min_by_key(|seen| {
        let steps = &seen.audit.game.steps;
        let removed: usize = steps.iter().map(|step| gaps(&step.marked).len()).sum();
        (!seen.fits(&alone, options), !seen.shows_its_cause(), seen.step, removed)
    })?;
    let mut finding = example.error?.finding.clone();
    finding.detail = pictures::cascade(&example.audit.game);
    let variants = hypotheses.iter().flatten().filter(|mistake| mistake.code() == Some(code));
    Some(Diagnosis {
        code: code.to_owned(),
        message: headline(&variants.copied().collect::<Vec<_>>()),
        hint: hint(alone.first()?).to_owned(),
        explains: explains.into_iter().collect(),
        example: example.case_run,
        finding,
        remedy: remedy(&alone, options),
    })
}
