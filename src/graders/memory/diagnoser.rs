//! Telling each kind of memory error once, with all the cases that it costs.

use std::sync::Arc;

use super::judge::{MEMORY, MemoryJudge};
use crate::graders::io::ANSWER;
use crate::graders::{Batch, Diagnoser, Diagnosis, Judgement};
use crate::languages::sanitizer::LEAK;

pub struct MemoryDiagnoser {
    pub judge: Arc<MemoryJudge>,
    /// Those of wrong answers, which fail the check `memory` too.
    pub of_answers: Vec<Arc<dyn Diagnoser>>,
}

impl Diagnoser for MemoryDiagnoser {
    fn diagnose(&self, batch: &Batch<'_>, judgements: &[Judgement]) -> Vec<Diagnosis> {
        let finding = |index: usize, check| judgements[index].result(check)?.finding.as_ref();
        let mut diagnoses: Vec<Diagnosis> =
            self.of_answers.iter().flat_map(|part| part.diagnose(batch, judgements)).collect();
        for diagnosis in &mut diagnoses {
            let cases = diagnosis.explains.iter().map(|&(index, _)| index);
            let alike = cases.filter(|&index| finding(index, MEMORY) == finding(index, ANSWER));
            diagnosis.explains.extend(alike.map(|index| (index, MEMORY)).collect::<Vec<_>>());
        }

        let mut found: Vec<Diagnosis> = Vec::new();
        let reports = self.judge.reports(batch, |index| finding(index, MEMORY).is_some());
        for (index, report) in reports.unwrap_or_default().iter().enumerate() {
            let error = report.as_ref().and_then(|report| report.errors.first());
            let Some((error, finding)) = error.zip(finding(index, MEMORY)) else { continue };
            let mut explains = vec![(index, MEMORY)];
            let has_crashed = batch.case_runs[index].run.failure.is_some();
            explains.extend((has_crashed && error.code != LEAK).then_some((index, ANSWER)));
            match found.iter_mut().find(|known| known.code == error.code) {
                Some(known) => known.explains.extend(explains),
                None => found.push(Diagnosis {
                    remedy: Default::default(),
                    code: error.code.to_owned(),
                    message: error.headline.to_owned(),
                    hint: error.hint.to_owned(),
                    explains,
                    example: index,
                    finding: finding.clone(),
                }),
            }
        }
        diagnoses.extend(found);
        diagnoses
    }
}
