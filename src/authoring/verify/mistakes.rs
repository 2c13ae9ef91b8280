//! Every known mistake costs points on some case. For one that does not, a case is sought.

use std::collections::BTreeSet;

use super::{Remark, Standing, broken};
use crate::model::{Case, Evidence, Mode, Points};
use crate::pipeline::{Actor, Pipeline, Rehearsal, Stop};
use crate::spec::Spec;
use crate::text;

/// One way of making a mistake.
struct Way {
    code: String,
    /// Tells it from the code's other ways.
    label: String,
    actor: Actor,
}

fn ways(spec: &Spec) -> Vec<Way> {
    let solutions = spec.document.mistakes.iter().enumerate();
    let mut ways: Vec<Way> = solutions
        .map(|(index, table)| Way {
            code: table.code.clone(),
            label: table.solution.clone(),
            actor: Actor::Wrong(index),
        })
        .collect();
    for &contract in &spec.contracts {
        for (index, known) in spec.rules.known_mistakes(contract).into_iter().enumerate() {
            let under = (spec.contracts.len() > 1).then(|| format!("{contract} contract"));
            let label =
                Some(known.variant).filter(|variant| !variant.is_empty()).into_iter().chain(under);
            ways.push(Way {
                code: known.code.to_owned(),
                label: label.collect::<Vec<_>>().join(", "),
                actor: Actor::Engine(Some(index), contract),
            });
        }
    }
    ways
}

pub fn check(spec: &Spec, grader: &Pipeline<'_>) -> Result<Vec<Remark>, Stop> {
    let (ways, mut seen) = (ways(spec), BTreeSet::new());
    let codes = ways.iter().map(|way| &way.code).filter(|code| seen.insert(*code));
    let of_code = |code: &String| {
        let its_ways: Vec<&Way> = ways.iter().filter(|way| way.code == *code).collect();
        Ok(remark(code, &its_ways, spec, grader).or_else(|stop| broken(code, stop))?)
    };
    codes.map(of_code).collect()
}

fn remark(code: &str, ways: &[&Way], spec: &Spec, grader: &Pipeline<'_>) -> Result<Remark, Stop> {
    let rehearsals = ways.iter().map(|&way| grader.rehearse(way.actor).map(|done| (way, done)));
    let rehearsals: Vec<(&Way, Rehearsal<'_>)> = rehearsals.collect::<Result<_, _>>()?;
    let slipping: Vec<&Way> = rehearsals
        .iter()
        .filter(|(_, done)| done.lost == Points::ZERO)
        .map(|(way, _)| *way)
        .collect();
    if let Some(first) = slipping.first() {
        let labels: Vec<&str> = slipping.iter().map(|way| way.label.as_str()).collect();
        let which = if slipping.len() < ways.len() {
            format!(" ({})", labels.join("; "))
        } else {
            String::new()
        };
        return slips_through(code, &which, first.actor, spec, grader);
    }

    let mut seen = BTreeSet::new();
    let catching =
        rehearsals.iter().flat_map(|(_, done)| &done.failures).map(|(case, _)| &case.name);
    let cases = catching.filter(|name| seen.insert(*name)).cloned().collect();
    let unnamed = rehearsals.iter().find(|(way, done)| {
        matches!(way.actor, Actor::Wrong(_)) && !done.named.iter().any(|named| named == code)
    });
    let (standing, told) = match unnamed {
        None => (Standing::Sound, "caught by"),
        Some((_, done)) if done.failures.iter().all(|(case, _)| case.hidden) => {
            (Standing::Note, "students are not told of it, since only hidden cases catch it:")
        }
        Some(_) => (
            Standing::Note,
            "students are not told of it until a visible case sets it apart from other faults; caught by",
        ),
    };
    Ok(Remark { cases, ..Remark::new(standing, code, told) })
}

fn slips_through(
    code: &str,
    which: &str,
    actor: Actor,
    spec: &Spec,
    grader: &Pipeline<'_>,
) -> Result<Remark, Stop> {
    if spec.rules.luck().is_some() {
        return Ok(Remark::new(
            Standing::Note,
            code,
            format!("is caught only when luck brings it up{which}"),
        ));
    }
    let found = grader.case_that_catches(actor)?;
    let advice = match (&found, spec.can_generate()) {
        (Some(_), _) => "add this case, which catches it:",
        (None, true) => "no generated input caught it either, so write a case that does",
        (None, false) => "write a case that catches it, or add a generator to search with",
    };
    let evidence = found.iter().flat_map(offer).collect();
    Ok(Remark {
        evidence,
        ..Remark::new(Standing::Problem, code, format!("costs no points{which}; {advice}"))
    })
}

fn offer(case: &Case) -> impl Iterator<Item = Evidence> {
    let whole = |title: &str, contents: &[u8]| Evidence::Log {
        title: title.to_owned(),
        text: text::output(contents),
    };
    let answer =
        case.expected.output.as_ref().filter(|_| case.expected.matching.by != Mode::Checker);
    std::iter::once(whole("Input", &case.input)).chain(answer.map(|answer| whole("Answer", answer)))
}
