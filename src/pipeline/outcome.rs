//! What happened on each case, and how it is told in a report.

use std::collections::{BTreeMap, BTreeSet};

use super::candidate::{Candidate, Stop};
use super::score::{Item, Scored};
use crate::digest::Digest;
use crate::model::{Case, CaseReport, Credit, Evidence, Finding, Mistake, Run, Verdict};
use crate::rules::{Diagnosis, Judgement, Mark, Rules};
use crate::text;

pub struct Outcome {
    pub run: Run,
    pub judgement: Judgement,
}

/// The outcomes by the index of their case, and the mistakes that they show.
#[derive(Default)]
pub struct Outcomes {
    pub by_case: BTreeMap<usize, Outcome>,
    /// From the visible cases alone. Their indexes are those of the cases.
    pub for_student: Vec<Diagnosis>,
    pub for_staff: Vec<Diagnosis>,
}

impl Outcomes {
    /// Hidden and visible cases are run and judged apart, so that neither can shape the other.
    pub fn gather(
        candidate: &mut Candidate<'_>,
        cases: &[Case],
        chosen: &[usize],
    ) -> Result<Outcomes, Stop> {
        let (hidden, mut indexes): (Vec<usize>, Vec<usize>) =
            chosen.iter().partition(|&&i| cases[i].hidden);
        let of =
            |indexes: &[usize]| indexes.iter().map(|&index| &cases[index]).collect::<Vec<&Case>>();

        let mut tried = candidate.try_stored(&of(&indexes))?;
        let for_student = renumbered(candidate.diagnose(&of(&indexes), &tried)?, &indexes);
        let mut for_staff = for_student.clone();
        if !hidden.is_empty() {
            let more = candidate.try_stored(&of(&hidden))?;
            indexes.extend(hidden);
            tried.runs.extend(more.runs);
            tried.judgements.extend(more.judgements);
            for_staff = renumbered(candidate.diagnose(&of(&indexes), &tried)?, &indexes);
        }
        let outcomes = tried
            .runs
            .into_iter()
            .zip(tried.judgements)
            .map(|(run, judgement)| Outcome { run, judgement });
        Ok(Outcomes {
            by_case: indexes.into_iter().zip(outcomes).collect(),
            for_student,
            for_staff,
        })
    }

    pub fn credit(&self, (case, check): Item) -> Option<Credit> {
        Some(self.by_case.get(&case)?.judgement.mark(check)?.credit.clone())
    }
}

fn renumbered(diagnoses: Vec<Diagnosis>, indexes: &[usize]) -> Vec<Diagnosis> {
    diagnoses.into_iter().filter_map(|diagnosis| diagnosis.renumbered(indexes)).collect()
}

/// The diagnoses that cost points, most costly first.
pub fn mistakes(diagnoses: &[Diagnosis], cases: &[Case], scored: &Scored) -> Vec<Mistake> {
    let mistake = |diagnosis: &Diagnosis| {
        let costly: BTreeSet<&Item> =
            diagnosis.explains.iter().filter(|item| scored.is_costly(item)).collect();
        let explained: BTreeSet<usize> = costly.iter().map(|(case, _)| *case).collect();
        (!explained.is_empty()).then(|| Mistake {
            code: diagnosis.code.clone(),
            message: diagnosis.message.clone(),
            hint: diagnosis.hint.clone(),
            cases: explained.iter().map(|&case| cases[case].name.clone()).collect(),
            cost: scored.cost(costly.into_iter()),
            example: cases[diagnosis.example].name.clone(),
            finding: diagnosis.finding.clone(),
        })
    };
    let mut mistakes: Vec<Mistake> = diagnoses.iter().filter_map(mistake).collect();
    mistakes.sort_by_key(|mistake| std::cmp::Reverse(mistake.cost));
    mistakes
}

impl Outcome {
    /// The failed marks among these checks, the most telling first.
    pub fn failures<'a>(&'a self, checks: &'a [&str]) -> impl Iterator<Item = &'a Mark> {
        self.judgement.marks.iter().filter(|mark| !mark.passed() && checks.contains(&mark.check))
    }

    /// Fills in the findings. What no named mistake explains comes first.
    pub fn tell(
        &self,
        report: &mut CaseReport,
        rules: &dyn Rules,
        case: &Case,
        checks: &[&str],
        is_explained: impl Fn(&'static str) -> bool,
    ) {
        let mut failures: Vec<&Mark> = self.failures(checks).collect();
        failures.sort_by_key(|mark| is_explained(mark.check));
        report.explained = failures.first().is_some_and(|mark| is_explained(mark.check));
        let told = failures.iter().filter_map(|mark| mark.finding.as_ref());
        for finding in told.chain(&self.judgement.record) {
            if !report.findings.contains(finding) {
                report.findings.push(finding.clone());
            }
        }
        let errors = stream("Standard error", &self.run.stderr);
        match report.findings.first_mut() {
            Some(first) if !failures.is_empty() => self.add_background(first, rules, case),
            _ => report.findings.extend(errors.map(|log| {
                Finding::new("The program wrote to standard error, which is not judged.").with(log)
            })),
        }
    }

    /// Adds the input and what the program printed, where the finding does not show them already.
    fn add_background(&self, finding: &mut Finding, rules: &dyn Rules, case: &Case) {
        let input = case.own.is_none().then(|| rules.draw(case));
        let printed =
            [stream("Your output", &self.run.stdout), stream("Standard error", &self.run.stderr)];
        let crashed = self.run.failures().any(|failure| failure.message == finding.message);
        for (number, more) in [input].into_iter().chain(printed).enumerate() {
            let Some(more) =
                more.filter(|more| !finding.evidence.iter().any(|shown| shows(shown, more)))
            else {
                continue;
            };
            // A crash says where in the code; the input says on what.
            if number == 0 && crashed { &mut finding.evidence } else { &mut finding.detail }
                .push(more);
        }
    }

    /// A crash or a limit says more than a wrong answer that came with it.
    pub fn verdict(&self, checks: &[&str]) -> Verdict {
        let verdicts = || self.failures(checks).map(|mark| mark.verdict);
        verdicts()
            .find(|verdict| *verdict != Verdict::Wrong)
            .or(verdicts().next())
            .unwrap_or(Verdict::Passed)
    }

    /// Equal for submissions whose failures here read alike.
    pub fn behaviour(&self, checks: &[&str]) -> String {
        let mut digest = Digest::default();
        for mark in self.failures(checks) {
            digest.add(mark.check).add_json(&mark.verdict);
            if let (Verdict::Wrong, Some(finding)) = (mark.verdict, &mark.finding) {
                digest.add_json(&(&finding.message, &finding.evidence));
            }
        }
        digest.hex().chars().take(12).collect()
    }
}

fn shows(shown: &Evidence, more: &Evidence) -> bool {
    match (shown, more) {
        (Evidence::Pictures { pictures: shown }, Evidence::Pictures { pictures: more }) => {
            more.iter().all(|more| shown.iter().any(|shown| shown.rows == more.rows))
        }
        (Evidence::Log { title: shown, .. }, Evidence::Log { title: more, .. }) => shown == more,
        _ => false,
    }
}

fn stream(title: &str, bytes: &[u8]) -> Option<Evidence> {
    let printed = text::unify_line_ends(text::output(bytes));
    (!printed.is_empty()).then(|| Evidence::log(title, &text::strip_colour(&printed)))
}
