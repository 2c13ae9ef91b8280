//! Comparing one run with one case: the exit code, the output, standard error, then the written files.

use super::{compare, evidence};
use crate::graders::{AnswerPair, CheckResult};
use crate::model::{Case, Cause, Evidence, Finding, Matching, Mode, Run, Verdict};
use crate::text;

/// The exit code, the output and the written files together: a case is not half right.
pub const ANSWER: &str = "answer";

/// What is wrong with the run, apart from output that only the checker can judge.
pub fn failure(case: &Case, run: &Run) -> Option<CheckResult> {
    let (wanted, given) = (case.expected.exit_code, run.exit_code.unwrap_or(0));
    let difference = difference(case, run);
    if given != wanted {
        // The checker has not seen this output, so it is not known to be right.
        let is_else_right = case.expected.matching.by != Mode::Checker
            && difference.is_none()
            && case.expected.texts().next().is_some();
        let opening = if is_else_right { "Only the exit code is wrong: the" } else { "The" };
        let mut finding = Finding::new(format!(
            "{opening} program ended with exit code {given} instead of {wanted}, which this case expects."
        ));
        // After a failure the output is only a symptom.
        if let Some(difference) = difference.filter(|_| given == 0) {
            let message = format!("{} {}", finding.message, difference.message);
            finding = Finding { message, ..difference };
        }
        if !run.stderr.is_empty() {
            let errors = text::unify_line_ends(text::output(&run.stderr));
            finding.evidence.push(Evidence::log("Standard error", &errors));
        }
        let verdict = if given == 0 { Verdict::Wrong } else { Verdict::Crashed };
        return Some(CheckResult {
            verdict,
            ..CheckResult::wrong(ANSWER, with_input(finding, case))
        });
    }
    difference.map(|finding| CheckResult::wrong(ANSWER, with_input(finding, case)))
}

/// The output beside its answer, or else the first other text that is wrong.
pub fn answers(case: &Case, run: &Run) -> Option<AnswerPair> {
    if case.expected.matching.by == Mode::Checker || case.expected.matching.by.is_pattern() {
        return None;
    }
    let output = case.expected.output.as_ref().map(|answer| (answer, &run.stdout));
    let errors = case.expected.errors.as_ref().map(|answer| (answer, &run.stderr));
    let files = case
        .expected
        .files
        .iter()
        .filter_map(|(name, answer)| Some((answer, run.files.get(name)?)));
    let file = errors.into_iter().chain(files).find(|(answer, written)| answer != written);
    let file = file.filter(|_| wrong_output(case, run).is_none());
    let read = |bytes: &[u8]| text::unify_line_ends(text::output(bytes));
    let (expected, actual) = file.or(output)?;
    Some(AnswerPair { expected: read(expected), actual: read(actual), is_value: false })
}

/// For the author, when the reference ends by itself with another code than the case expects.
pub fn exit_code_advice(case: &Case, run: &Run) -> Option<String> {
    let code =
        run.exit_code.filter(|&code| code != case.expected.exit_code && run.failure.is_none())?;
    Some(format!(
        "If that is meant, give the case `exit_code = {code}`, or put {code} in a .exit file beside its input."
    ))
}

pub fn with_input(mut finding: Finding, case: &Case) -> Finding {
    finding.evidence.splice(0..0, evidence::short_input(case));
    finding.detail.extend(evidence::data_files(case));
    finding
}

/// The first difference in the output, in standard error or in the written files.
pub fn difference(case: &Case, run: &Run) -> Option<Finding> {
    wrong_output(case, run).or_else(|| wrong_errors(case, run)).or_else(|| wrong_file(case, run))
}

fn wrong_output(case: &Case, run: &Run) -> Option<Finding> {
    let how = Some(&case.expected.matching).filter(|how| how.by != Mode::Checker)?;
    compare::difference(case.expected.output.as_ref()?, &run.stdout, how, case.raw, "your output")
}

fn wrong_errors(case: &Case, run: &Run) -> Option<Finding> {
    let (answer, how) = (case.expected.errors.as_ref()?, &case.expected.matching);
    compare::difference(answer, &run.stderr, how, case.raw, "your standard error")
}

fn wrong_file(case: &Case, run: &Run) -> Option<Finding> {
    let how = &case.expected.matching;
    case.expected.files.iter().find_map(|(name, answer)| match run.files.get(name) {
        Some(written) => compare::difference(answer, written, how, case.raw, name),
        None => Some(Finding::new(format!(
            "The program should write the file {name} in its current folder, but left none."
        ))),
    })
}

/// Whether two runs differ in nothing that the case's comparison would notice.
pub fn behaves_alike(case: &Case, one: &Run, other: &Run) -> bool {
    let how = match &case.expected.matching {
        Matching { by: Mode::Regex | Mode::Contains | Mode::Checker, .. } => {
            &Matching::by(Mode::Tokens)
        }
        how => how,
    };
    let same = |a: &[u8], b: &[u8]| compare::difference(a, b, how, case.raw, "").is_none();
    let same_file = |name: &String| match (one.files.get(name), other.files.get(name)) {
        (Some(a), Some(b)) => same(a, b),
        (a, b) => a == b,
    };
    let cause = |run: &Run| match run.failure.as_ref()?.cause {
        Cause::WallTime => Some(Cause::CpuTime),
        cause => Some(cause),
    };
    if cause(one).is_some() || cause(other).is_some() {
        return cause(one) == cause(other);
    }
    let is_output_judged =
        case.expected.output.is_some() || case.expected.matching.by == Mode::Checker;
    one.exit_code == other.exit_code
        && (!is_output_judged || same(&one.stdout, &other.stdout))
        && (case.expected.errors.is_none() || same(&one.stderr, &other.stderr))
        && case.expected.files.keys().all(same_file)
}
