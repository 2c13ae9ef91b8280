//! Collecting diagnoses, each with the failed marks that it explains.

use super::reach::Seen;
use crate::assignments::cave::mistakes::Mistake;
use crate::graders::{Diagnosis, Judgement};

/// The diagnoses so far.
pub struct Casebook<'a> {
    pub judgements: &'a [Judgement],
    pub named: Vec<Diagnosis>,
}

impl Casebook<'_> {
    /// Names a mistake if any of these checks failed on these cases. The smallest is its example.
    pub fn name(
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

    pub fn name_attempts(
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

    pub fn explains(&self, seen: &Seen<'_>, check: &'static str) -> bool {
        self.named.iter().any(|diagnosis| diagnosis.explains.contains(&(seen.index, check)))
    }
}
