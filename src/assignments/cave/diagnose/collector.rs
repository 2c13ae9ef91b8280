//! Collecting diagnoses, each with the failed marks that it explains.

use super::progress::Observation;
use crate::assignments::cave::mistakes::Mistake;
use crate::graders::{Diagnosis, Judgement};

/// The diagnoses so far.
pub struct DiagnosisCollector<'a> {
    pub judgements: &'a [Judgement],
    pub named: Vec<Diagnosis>,
}

impl DiagnosisCollector<'_> {
    /// Names a mistake if any of these checks failed on these cases. The smallest is its example.
    pub fn name(
        &mut self,
        mistake: Mistake,
        cases: &[&Observation<'_>],
        checks: &[&str],
    ) -> Option<&mut Diagnosis> {
        let mut cases = cases.to_vec();
        cases.sort_by_key(|obs| (!obs.info().is_example, obs.is_built_in, obs.info().cells()));
        self.name_attempts(mistake, cases.iter().map(|obs| obs.index), checks)
    }

    pub fn name_attempts(
        &mut self,
        mistake: Mistake,
        case_runs: impl Iterator<Item = usize>,
        checks: &[&str],
    ) -> Option<&mut Diagnosis> {
        let judgements = self.judgements;
        let failed = |index: usize| {
            let results = judgements[index]
                .results
                .iter()
                .filter(|result| !result.passed() && checks.contains(&result.check));
            results.map(move |result| (index, result))
        };
        let results: Vec<_> = case_runs.flat_map(failed).collect();
        let (example, result) = results.first()?;
        let text = mistake.text();
        self.named.push(Diagnosis {
            code: text.code.to_owned(),
            message: text.message.to_owned(),
            hint: text.hint.to_owned(),
            explains: results.iter().map(|(index, result)| (*index, result.check)).collect(),
            example: *example,
            finding: result.finding.clone().unwrap_or_default(),
            remedy: mistake.remedy(),
        });
        self.named.last_mut()
    }

    pub fn explains(&self, obs: &Observation<'_>, check: &'static str) -> bool {
        self.named.iter().any(|diagnosis| diagnosis.explains.contains(&(obs.index, check)))
    }
}
