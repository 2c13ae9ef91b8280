//! The reference gets full marks, twice alike, well inside the limits.

use super::{Remark, Standing};
use crate::graders::source::SOURCE;
use crate::model::{Case, Limits, Run};
use crate::pipeline::{Actor, Pipeline, Rehearsal, Stop};
use crate::rules::io::exit_code_advice;
use crate::spec::Spec;
use crate::text;

const SOURCE_ADVICE: &str =
    "Source rules bind the reference too; for more files, make it a folder.";

pub fn check(spec: &Spec, grader: &Pipeline<'_>) -> Result<Vec<Remark>, Stop> {
    let Some(io) = &spec.io else {
        let under = |&contract| {
            let (subject, actor) = (format!("{contract} contract"), Actor::Engine(None, contract));
            Ok(judge(&subject, &grader.rehearse(actor)?, &grader.rehearse(actor)?, spec))
        };
        return spec.contracts.iter().map(under).collect();
    };
    let Some(reference) = &io.reference else {
        let told = "there is none, so nothing here proves the stored answers; name one with `reference` in `[io]`";
        return Ok(vec![Remark::new(Standing::Note, "reference", told)]);
    };
    let Limits { time, memory, .. } = spec.limits;
    let halved = Limits { time: time / 2, memory: memory / 2, ..spec.limits };
    let first = grader.rehearse(Actor::Reference(spec.limits))?;
    let second = grader.rehearse(Actor::Reference(halved))?;
    Ok(vec![judge(&reference.path, &first, &second, spec)])
}

fn judge(subject: &str, first: &Rehearsal<'_>, second: &Rehearsal<'_>, spec: &Spec) -> Remark {
    let problem = |told: String| Remark::new(Standing::Problem, subject, told);
    if let Some((case, finding)) = first.failures.first() {
        let run = first.runs.iter().find(|(other, _)| other.name == case.name);
        let advice = run.filter(|_| spec.io.is_some()).and_then(|(case, run)| {
            if case.own == Some(SOURCE) {
                Some(SOURCE_ADVICE.to_owned())
            } else {
                exit_code_advice(case, run)
            }
        });
        let told = format!(
            "loses {} points in {}. On {}: {}{}",
            first.lost,
            text::count(first.failures.len(), "case"),
            case.name,
            finding.message,
            advice.map(|advice| format!(" {advice}")).unwrap_or_default()
        );
        return Remark { evidence: finding.evidence.clone(), ..problem(told) };
    }
    let is_wordy =
        |run: &Run| (run.stdout.len() + run.stderr.len()) as u64 > spec.limits.output / 2;
    for ((case, run), (_, again)) in first.runs.iter().zip(&second.runs) {
        let Case { name, .. } = case;
        if let Some(failure) = &again.failure {
            let verdict = failure.cause.verdict();
            return problem(format!(
                "does not get through {name} in half the time and memory ({verdict}); raise `[limits]`, since students' programs are slower"
            ));
        }
        if is_wordy(run) {
            return problem(format!(
                "prints more than half of the output limit on {name}; raise `output` in `[limits]`"
            ));
        }
        if (&run.stdout, &run.files, &run.replies, run.exit_code)
            != (&again.stdout, &again.files, &again.replies, again.exit_code)
        {
            // Several answers may be right, but then the comparison has to know it.
            let standing =
                if second.failures.is_empty() { Standing::Note } else { Standing::Problem };
            return Remark::new(
                standing,
                subject,
                format!("answers {name} differently each time; give any randomness a fixed seed"),
            );
        }
    }
    let slowest =
        first.runs.iter().map(|(_, run)| run.cpu_time).max().filter(|_| spec.io.is_some());
    let time = slowest.map(|slowest| {
        format!(", in at most {} of {} ms", slowest.as_millis(), spec.limits.time.as_millis())
    });
    Remark::new(
        Standing::Sound,
        subject,
        format!("full marks, twice alike{}", time.unwrap_or_default()),
    )
}
