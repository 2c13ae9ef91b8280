//! Counting a submission's work at one size after another, until its growth is clear.

use std::sync::Arc;

use super::class::{Count, GrowthClass};
use super::counted::Program;
use super::sizes::{MIN_SIZES, Size};
use crate::graders::{AssignmentParts, Batch, CheckResult, Context, Judge, Judgement, Outcome};
use crate::model::{
    Case, Cause, Evidence, Fault, Finding, Limits, Location, Note, Role, Series, Verdict,
};
use crate::runner::{RunError, StaffProgramError};

/// The name of the check, and the `built_in` field of its case.
pub const GROWTH: &str = "growth";
/// Before this many steps, a program may still be in a phase that is meant for small inputs.
const SETTLED_STEPS: u64 = 200_000;
/// With more excess than this the largest size is run too.
const DOUBTFUL_EXCESS: f64 = 0.25;
/// Staff are told of this much more excess than the reference has, which a factor of log n gives.
const NOTED_EXCESS: f64 = 0.1;

pub struct GrowthJudge {
    pub at_most: GrowthClass,
    /// Each with its case.
    pub sizes: Result<Vec<(Size, Case)>, Fault>,
    pub assignment: Arc<AssignmentParts>,
}

#[derive(Default)]
struct Measured {
    counts: Vec<Count>,
    /// At the largest size, the line with most steps, and those.
    busiest: Option<(Location, u64)>,
    /// Why the sizes end early, as a sentence.
    obstacle: Option<String>,
}

impl Judge for GrowthJudge {
    fn checks(&self, _: &Case) -> Vec<&'static str> {
        vec![GROWTH]
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        let sizes = self.sizes.as_ref().map_err(Fault::clone)?;
        let judge = |case: &Case| {
            let failed = |result| Judgement::from_iter([result]);
            Ok(
                match self.measure(
                    batch.context,
                    sizes,
                    &case.limits.unwrap_or(self.assignment.limits),
                ) {
                    Ok(Ok(measured)) => self.verdict(&case.name, measured, sizes),
                    Ok(Err(result)) => failed(result),
                    Err(RunError::BuildFailed(error)) => failed(CheckResult {
                        verdict: Verdict::BuildFailed,
                        ..CheckResult::wrong(GROWTH, error)
                    }),
                    Err(error) => return Err(error.into()),
                },
            )
        };
        batch.case_runs.iter().map(|one| judge(one.case)).collect()
    }
}

impl GrowthJudge {
    /// The inner error is a wrong answer. Only the program as it was written can give one.
    fn measure(
        &self,
        context: Context<'_>,
        sizes: &[(Size, Case)],
        limits: &Limits,
    ) -> Result<Result<Measured, CheckResult>, RunError> {
        let (parts, cases) =
            ((context.runner, &*self.assignment), sizes.iter().map(|it| it.1.clone()));
        let options =
            context.options.cloned().unwrap_or_else(|| self.assignment.solution_options());
        let mut plain = Program::new(parts, context.files.clone(), options, cases.collect());
        let (mut counted, mut measured) =
            (plain.counted(parts, context.files)?, Measured::default());
        for (index, (size, _)) in sizes.iter().enumerate() {
            let is_spare = index + 1 == self.at_most.sizes().len();
            if is_spare
                && measured.obstacle.is_none()
                && self.at_most.excess(&measured.counts) < DOUBTFUL_EXCESS
            {
                break;
            }
            let work = counted.as_mut().map(|it| it.count(index, limits)).transpose()?.flatten();
            let obstacle = match work {
                Some(work) => {
                    measured.counts.push(size.count(&work));
                    let is_clear = self.at_most.is_clearly_exceeded(&measured.counts);
                    if work.is_capped && !is_clear {
                        measured.counts.pop();
                        format!("At n = {} it takes too many steps to count.", size.n)
                    } else {
                        measured.busiest = work.busiest;
                        if is_clear && work.steps >= SETTLED_STEPS {
                            break;
                        }
                        continue;
                    }
                }
                None => format!("At n = {} its steps could not be counted.", size.n),
            };
            counted = None;
            let outcome = plain.run(index, limits)?;
            if !outcome.passed() && (!has_passed_limit(&outcome) || index < MIN_SIZES) {
                return Ok(Err(wrong_answer(size.n, outcome)));
            }
            if let Some(failure) = outcome.run.failures().next() {
                measured.obstacle = Some(format!("At n = {}: {}", size.n, failure.message));
                break;
            }
            measured.obstacle.get_or_insert(obstacle);
        }
        Ok(Ok(measured))
    }

    fn verdict(&self, criterion: &str, measured: Measured, sizes: &[(Size, Case)]) -> Judgement {
        let (at_most, Measured { counts, busiest, obstacle }) = (self.at_most, measured);
        let of_reference = counts.iter().zip(sizes).filter_map(|(count, (size, _))| {
            Some(Count { steps: size.reference_steps?, is_capped: false, ..*count })
        });
        let of_reference = Vec::from_iter(of_reference);
        let chart = chart(&counts, &of_reference);
        if let [.., from, to] = &counts[..]
            && at_most.is_clearly_exceeded(&counts)
        {
            let like = at_most.nearest_above(from, to);
            let like =
                like.map_or("more quickly than that".to_owned(), |class| format!("like {class}"));
            let place = busiest.as_ref().map(|(at, steps)| {
                format!(
                    " {}% of the steps are taken on line {}.",
                    100 * steps / to.steps.max(1),
                    at.line
                )
            });
            let message = format!(
                "This is too slow for large inputs. With the size n, its work may grow like {at_most}, but it grows {like}. {}{}",
                self.comparison(from, to),
                place.unwrap_or_default()
            );
            let location = busiest.map(|(at, _)| at);
            let call = sizes.get(counts.len() - 1).and_then(|(_, case)| case.call());
            let evidence = chart
                .into_iter()
                .chain(call.map(|call| Evidence::log("The largest call", &call.to_string())));
            let finding =
                Finding { location, evidence: evidence.collect(), ..Finding::new(message) };
            return Judgement::from_iter([CheckResult::wrong(GROWTH, finding)]);
        }
        let doubt = match &counts[..] {
            [.., from, to]
                if at_most.excess(&counts)
                    > at_most.excess(&of_reference).max(0.0) + NOTED_EXCESS =>
            {
                Some(self.comparison(from, to))
            }
            _ => obstacle,
        };
        let question = doubt.as_ref().map(|doubt| {
            let message = format!("{criterion} was given, though the counts do not settle whether the work grows at most like {at_most}. {doubt}");
            Note::for_review("growth-unsure", message).about(criterion)
        });
        let remark = format!(
            "The work is not seen to grow more than {at_most} allows. {}",
            doubt.unwrap_or_default()
        );
        let remark = Finding { evidence: Vec::from_iter(chart), ..Finding::new(remark.trim_end()) };
        Judgement {
            remark: Some(remark),
            question,
            ..Judgement::from_iter([CheckResult::right(GROWTH)])
        }
    }

    fn comparison(&self, from: &Count, to: &Count) -> String {
        format!(
            "From n = {} to {} the steps grow {}{:.1} times, where {} allows {:.1}.",
            from.n,
            to.n,
            if to.is_capped { "over " } else { "" },
            to.steps as f64 / from.steps.max(1) as f64,
            self.at_most,
            self.at_most.allowed(from, to),
        )
    }
}

/// Whether a limit is passed depends on the machine, and on how deep a runtime lets a recursion go.
fn has_passed_limit(outcome: &Outcome) -> bool {
    let mut causes = outcome.run.failures().map(|failure| failure.cause);
    causes.any(|cause| {
        matches!(cause, Cause::CpuTime | Cause::WallTime | Cause::Memory | Cause::StackOverflow)
    })
}

fn wrong_answer(n: u64, outcome: Outcome) -> CheckResult {
    let failed = outcome.judgement.results.into_iter().find(|result| !result.passed());
    let (verdict, finding) = failed.map_or((Verdict::Wrong, None), |it| (it.verdict, it.finding));
    let finding = finding.unwrap_or_default();
    let message =
        format!("Speed counts only with right answers. With n = {n}: {}", finding.message);
    CheckResult { verdict, ..CheckResult::wrong(GROWTH, Finding { message, ..finding }) }
}

fn chart(own: &[Count], of_reference: &[Count]) -> Option<Evidence> {
    let all = [("yours", Role::Actual, own), ("the reference's", Role::Expected, of_reference)];
    let series =
        all.into_iter().filter(|(.., counts)| !counts.is_empty()).map(|(name, role, counts)| {
            Series {
                name: name.to_owned(),
                role,
                points: counts.iter().map(|count| [count.n, count.steps]).collect(),
            }
        });
    (own.len() > 1)
        .then(|| Evidence::Chart { title: "Steps at each size".into(), series: series.collect() })
}
