//! The reference gets full marks, twice alike, well inside the limits.

use super::remark::{Remark, Severity};
use super::trial::Trial;
use crate::graders::Solution;
use crate::graders::io::exit_code_advice;
use crate::graders::source::SOURCE;
use crate::model::{Case, Limits, Points, Run};
use crate::pipeline::Pipeline;
use crate::runner::{Reuse, RunError};
use crate::spec::{Rubric, Spec};
use crate::text;

const SOURCE_ADVICE: &str =
    "Source rules bind the reference too. If they ask for other files, make it a folder.";

pub fn check(spec: &Spec, pipeline: &Pipeline<'_>) -> Result<Vec<Remark>, RunError> {
    let halved = |all: &Limits| Limits { time: all.time / 2, memory: all.memory / 2, ..*all };
    let remark = |rubric: &Rubric| {
        let Some(reference) = &rubric.grader.reference else {
            let unproved = if spec.has_driver() { ", or that the driver works" } else { "" };
            let message = format!(
                "there is none, so nothing here proves the stored answers{unproved}; name one with `reference`"
            );
            return Ok(Remark::new(Severity::Note, "reference", message));
        };
        let trial =
            |adjust| Trial::run(pipeline, rubric, reference, (&spec.limits, adjust), Reuse::No);
        let (subject, is_program) = match reference {
            Solution::Program(program) => (program.source.path.clone(), true),
            Solution::Simulation(_) => (format!("{} contract", rubric.contract), false),
        };
        Ok(judge(&subject, is_program, &trial(Limits::clone)?, &trial(halved)?, spec))
    };
    spec.rubrics().map(remark).chain(unproved(spec).map(Ok)).collect()
}

/// The criteria that the reference does not try to earn.
fn unproved(spec: &Spec) -> impl Iterator<Item = Remark> {
    let files = spec.assignment.reference_program().map(|program| &program.source.files);
    let rows = spec.rubric.criteria.iter();
    let rows =
        rows.filter(move |row| files.is_some_and(|it| !row.grader.judge.binds_reference(it)));
    let message = "the reference holds no such tests, so nothing shows that these points can be earned; put yours in its folder";
    rows.map(move |row| Remark::new(Severity::Note, &row.name, message))
}

fn judge(
    subject: &str,
    is_program: bool,
    first: &Trial<'_>,
    second: &Trial<'_>,
    spec: &Spec,
) -> Remark {
    let problem = |message: String| Remark::new(Severity::Problem, subject, message);
    if let Some((case, finding)) = first.failures.first() {
        let run = first.outcomes.iter().find(|(other, _)| other.name == case.name);
        let advice = run.filter(|_| is_program).and_then(|(case, outcome)| {
            if case.built_in() == Some(SOURCE) {
                Some(SOURCE_ADVICE.to_owned())
            } else {
                exit_code_advice(case, &outcome.run)
            }
        });
        let message = format!(
            "loses {} {} in {}. On {}: {}{}",
            first.lost,
            if first.lost == Points::whole(1) { "point" } else { "points" },
            text::count(first.failures.len(), "case"),
            case.name,
            finding.message,
            advice.map(|advice| format!(" {advice}")).unwrap_or_default()
        );
        return Remark { evidence: finding.evidence.clone(), ..problem(message) };
    }
    for ((case @ Case { name, .. }, one), (_, other)) in first.outcomes.iter().zip(&second.outcomes)
    {
        let (run, again) = (&one.run, &other.run);
        // A call that must raise fails in the same way both times.
        let cause = |run: &Run| run.failure.as_ref().map(|failure| failure.cause.verdict());
        if let Some(verdict) = cause(again).filter(|_| cause(again) != cause(run)) {
            return problem(format!(
                "does not get through {name} in half the time and memory ({verdict}); raise `[limits]`, since students' programs are slower"
            ));
        }
        if (run.stdout.len() + run.stderr.len()) as u64 > spec.limits_of(case).output / 2 {
            return problem(format!(
                "prints more than half of the output limit on {name}; raise `output` in `[limits]`"
            ));
        }
        if (&run.stdout, &run.files, &run.replies, run.exit_code)
            != (&again.stdout, &again.files, &again.replies, again.exit_code)
        {
            // Several answers may be right, but then the comparison has to know it.
            let severity =
                if second.failures.is_empty() { Severity::Note } else { Severity::Problem };
            return Remark::new(
                severity,
                subject,
                format!("answers {name} differently each time; give any randomness a fixed seed"),
            );
        }
    }
    let times =
        first.outcomes.iter().map(|(case, one)| (one.run.cpu_time, spec.limits_of(case).time));
    let tightest = times.max_by_key(|(used, limit)| used.as_nanos() / limit.as_millis().max(1));
    let time = tightest.filter(|(used, _)| is_program && !used.is_zero()).map(|(used, limit)| {
        format!(", in at most {} of {} ms", used.as_micros().div_ceil(1000), limit.as_millis())
    });
    Remark::new(
        Severity::Ok,
        subject,
        format!("full marks, twice alike{}", time.unwrap_or_default()),
    )
}
