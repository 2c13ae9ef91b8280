//! Every known mistake costs points on some case. For one that does not, a case is sought.

use std::time::Duration;

use itertools::Itertools;

use super::remark::{self, Remark, Severity};
use super::trial::Trial;
use crate::analysis::Search;
use crate::graders::{Execution, KnownMistake, Solution};
use crate::model::{Case, Evidence, Mode, Points};
use crate::pipeline::Pipeline;
use crate::runner::{Reuse, RunError};
use crate::spec::{Rubric, Spec};
use crate::text;

const SEARCH_TIME: Duration = Duration::from_secs(5);
const SEARCH_SEED: &str = "verify";

type Variant<'a> = (&'a Rubric, &'a KnownMistake);

pub fn check(spec: &Spec, pipeline: &Pipeline<'_>) -> Result<Vec<Remark>, RunError> {
    let all = || spec.rubrics().flat_map(|r| r.grader.known_mistakes.iter().map(move |m| (r, m)));
    let codes = all().map(|(_, mistake)| &mistake.code).unique();
    let of_code = |code: &String| {
        let variants: Vec<Variant<'_>> = all().filter(|(_, known)| known.code == *code).collect();
        Ok(check_code(code, &variants, pipeline)
            .or_else(|error| remark::from_error(code, error))?)
    };
    codes.map(of_code).collect()
}

fn check_code(
    code: &str,
    variants: &[Variant<'_>],
    pipeline: &Pipeline<'_>,
) -> Result<Remark, RunError> {
    let spec = pipeline.spec;
    let trials = variants.iter().map(|&(rubric, known)| {
        let trial = Trial::run(
            pipeline,
            rubric,
            &known.solution,
            (&spec.limits, Clone::clone),
            Reuse::Yes,
        )?;
        Ok(((rubric, known), trial))
    });
    let trials: Vec<(Variant<'_>, Trial<'_>)> = trials.collect::<Result<_, RunError>>()?;
    let uncaught = trials.iter().filter(|(_, trial)| trial.lost == Points::ZERO);
    let uncaught: Vec<Variant<'_>> = uncaught.map(|(variant, _)| *variant).collect();
    if let Some(&first) = uncaught.first() {
        let label = |(rubric, known): &Variant<'_>| {
            let under = spec.rubrics().nth(1).map(|_| format!("{} contract", rubric.contract));
            let variant = Some(known.variant.clone()).filter(|variant| !variant.is_empty());
            variant.into_iter().chain(under).join(", ")
        };
        let which = match uncaught.len() < variants.len() {
            true => format!(" ({})", uncaught.iter().map(label).join("; ")),
            false => String::new(),
        };
        return suggest_case(&which, first, pipeline);
    }

    let catching = trials.iter().flat_map(|(_, trial)| &trial.failures).map(|(case, _)| &case.name);
    let cases = catching.unique().cloned().collect();
    let unnamed = trials.iter().find(|((_, known), trial)| {
        matches!(known.solution, Solution::Program(_)) && !trial.diagnosed.contains(&known.code)
    });
    let (severity, message) = match unnamed {
        None => (Severity::Ok, "caught by"),
        Some((_, trial)) if trial.failures.iter().all(|(case, _)| case.hidden) => {
            (Severity::Note, "students are not told of it, since only hidden cases catch it:")
        }
        Some(_) => (
            Severity::Note,
            "students are not told of it until a visible case sets it apart from other faults; caught by",
        ),
    };
    Ok(Remark { cases, ..Remark::new(severity, code, message) })
}

fn suggest_case(
    which: &str,
    (rubric, KnownMistake { code, solution, .. }): Variant<'_>,
    Pipeline { spec, runner, .. }: &Pipeline<'_>,
) -> Result<Remark, RunError> {
    if spec.nondeterminism.is_some() {
        let message = format!("is caught only when luck brings it up{which}");
        return Ok(Remark::new(Severity::Note, code, message));
    }
    let evaluate = &mut |cases: &[&Case], limits: &_| {
        Execution::of_solution(runner, solution).run(&rubric.grader, cases, limits, Reuse::No)
    };
    let checks = rubric.checks_in_use();
    let mut search = Search { spec, runner, checks, evaluate, progress: &|_| {} };
    let can_generate = spec.inputs.generator.is_some();
    let found = if can_generate { search.find(SEARCH_SEED, SEARCH_TIME)?.1 } else { None };
    let advice = match (&found, can_generate) {
        (Some(_), _) => "add this case, which catches it:",
        (None, true) => "no generated input caught it either, so write a case that does",
        (None, false) => "write a case that catches it, or add a generator to search with",
    };
    let evidence = found.iter().flat_map(|found| as_evidence(&found.case)).collect();
    Ok(Remark {
        evidence,
        ..Remark::new(Severity::Problem, code, format!("costs no points{which}; {advice}"))
    })
}

pub fn as_evidence(case: &Case) -> impl Iterator<Item = Evidence> {
    let whole = |title: &str, contents: &[u8]| Evidence::Log {
        title: title.to_owned(),
        text: text::output(contents),
    };
    let answer =
        case.expected.output.as_ref().filter(|_| case.expected.matching.by != Mode::Checker);
    std::iter::once(whole("Input", &case.input)).chain(answer.map(|answer| whole("Answer", answer)))
}
