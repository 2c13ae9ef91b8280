//! What a report says about one case.

use crate::digest::Digest;
use crate::graders::{CheckResult, Outcome};
use crate::model::{Cause, Evidence, Failure, Finding, Run, Verdict};
use crate::text;

const MAX_FAILED_CELLS: usize = 5;

/// The findings on these checks. Those that no named mistake explains come first.
pub fn of_case(
    outcome: &Outcome,
    checks: &[&str],
    is_explained: impl Fn(&'static str) -> bool,
    input: impl FnOnce() -> Option<Evidence>,
) -> Vec<Finding> {
    let mut failures: Vec<&CheckResult> = outcome.failures(checks).collect();
    failures.sort_by_key(|result| is_explained(result.check));
    let mut findings = Vec::new();
    let of_failures = failures.iter().filter_map(|result| result.finding.as_ref());
    for finding in of_failures.chain(&outcome.judgement.remark) {
        if !findings.contains(finding) {
            findings.push(finding.clone());
        }
    }
    match findings.first_mut() {
        Some(first) if !failures.is_empty() => add_background(first, &outcome.run, input()),
        _ => findings.extend(stream("Standard error", &outcome.run.stderr).map(|log| {
            Finding::new("The program wrote to standard error, which is not judged.").with(log)
        })),
    }
    findings
}

/// Adds the input and what the program printed, where the finding does not show them already.
fn add_background(finding: &mut Finding, run: &Run, input: Option<Evidence>) {
    let is_new = |more: &Evidence| !finding.evidence.iter().any(|shown| shows(shown, more));
    let printed = [stream("Your output", &run.stdout), stream("Standard error", &run.stderr)];
    let [mut output, errors] = printed.map(|log| log.filter(is_new));
    let input = input.filter(is_new);
    // A crash's message does not mention the input, so even a short report shows it.
    let is_crash = run.failures().any(|failure| failure.message == finding.message);
    if is_crash { &mut finding.evidence } else { &mut finding.detail }.extend(input);
    finding.evidence.extend(failed_cells(&run.failed_cells));
    // Nothing else shows what a program printed before it died.
    let has_died = run.failure.is_some() || run.exit_code.is_some_and(|code| code != 0);
    let is_compared = finding.evidence.iter().any(|shown| matches!(shown, Evidence::Diff { .. }));
    let is_short = run.failure.as_ref().is_none_or(|failure| failure.cause != Cause::Output);
    let is_told = has_died && !is_compared && is_short && run.dialogue.is_none();
    finding.evidence.extend(output.take_if(|_| is_told));
    finding.detail.extend(output.into_iter().chain(errors));
    if run.failure.as_ref().is_some_and(|failure| failure.cause == Cause::BadMemoryAccess) {
        let lost = "What is printed just before such a crash can be lost in a buffer. fflush(stdout) keeps it.";
        finding.detail.push(Evidence::log("If output is missing", lost));
    }
}

fn failed_cells(failures: &[Failure]) -> Option<Evidence> {
    let line = |failure: &Failure| {
        let place = failure.location.as_ref().map(|at| format!("{at}: ")).unwrap_or_default();
        format!("{place}{}\n", failure.exception.as_ref().unwrap_or(&failure.message))
    };
    let lines: String = failures.iter().take(MAX_FAILED_CELLS).map(line).collect();
    (!lines.is_empty()).then(|| Evidence::log("Cells that failed before it", &lines))
}

/// A digest that is equal for submissions that fail this case in the same way.
pub fn behaviour(outcome: &Outcome, checks: &[&str]) -> String {
    let mut digest = Digest::default();
    for result in outcome.failures(checks) {
        digest.add(result.check).add_json(&result.verdict);
        if let (Verdict::Wrong, Some(finding)) = (result.verdict, &result.finding) {
            digest.add_json(&(&finding.message, &finding.evidence));
        }
    }
    digest.hex().chars().take(12).collect()
}

fn shows(shown: &Evidence, more: &Evidence) -> bool {
    match (shown, more) {
        (Evidence::Pictures { pictures: shown }, Evidence::Pictures { pictures: more }) => {
            more.iter().all(|more| shown.iter().any(|shown| shown.rows == more.rows))
        }
        (Evidence::Log { title: shown, .. }, Evidence::Log { title: more, .. }) => {
            shown.starts_with(more)
        }
        _ => false,
    }
}

fn stream(title: &str, bytes: &[u8]) -> Option<Evidence> {
    let printed = text::unify_line_ends(text::output(bytes));
    (!printed.is_empty()).then(|| Evidence::log(title, &text::strip_colour(&printed)))
}
