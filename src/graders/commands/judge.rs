//! Judging a command by its exit code, and by whatever else its case gives.

use crate::graders::io::{self, ANSWER};
use crate::graders::{Batch, CaseRun, CheckResult, Judge, Judgement};
use crate::languages::{self, Project};
use crate::model::{Case, Evidence, Finding, Run, Verdict};
use crate::runner::StaffProgramError;
use crate::text;

pub struct CommandJudge;

impl Judge for CommandJudge {
    fn checks(&self, _: &Case) -> Vec<&'static str> {
        vec![ANSWER]
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        let judge = |&CaseRun { case, run }: &CaseRun<'_>| {
            Judgement::from_iter([match failure(case, run, batch.context.project) {
                Some((verdict, finding)) => CheckResult {
                    verdict,
                    ..CheckResult::wrong(ANSWER, io::with_input(finding, case))
                },
                None => CheckResult::right(ANSWER),
            }])
        };
        Ok(batch.case_runs.iter().map(judge).collect())
    }
}

fn failure(case: &Case, run: &Run, project: Option<&Project>) -> Option<(Verdict, Finding)> {
    let (wanted, given) = (case.expected.exit_code, run.exit_code.unwrap_or(0));
    let difference = io::difference(case, run);
    if given == wanted {
        return difference.map(|finding| (Verdict::Wrong, finding));
    }
    let [output, errors] =
        [&run.stdout, &run.stderr].map(|stream| text::unify_line_ends(text::output(stream)));
    if let Some(error) = project.and_then(|project| languages::compile_error(&errors, project)) {
        return Some((Verdict::BuildFailed, error));
    }
    let opening = format!("The command ended with exit code {given} instead of {wanted}.");
    let mut finding = match difference {
        Some(found) => Finding { message: format!("{opening} {}", found.message), ..found },
        None => Finding::new(opening),
    };
    // A test program says here what it found.
    let streams = [
        ("Output", output, &case.expected.output),
        ("Standard error", errors, &case.expected.errors),
    ];
    let unjudged = streams.iter().filter(|(_, text, answer)| answer.is_none() && !text.is_empty());
    finding.evidence.extend(unjudged.map(|(title, text, _)| Evidence::log(*title, text)));
    Some((Verdict::Wrong, finding))
}
