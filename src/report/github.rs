//! A GitHub Actions log: the text report, then annotations. The job summary is the Markdown format.

use super::text::{self as plain, truncate, unexplained};
use crate::model::{Finding, Location, Reason, Report};
use crate::text;

/// What GitHub keeps of one step.
const MAX_ERRORS: usize = 10;
const MAX_MESSAGE_BYTES: usize = 4096;

pub fn render(report: &Report, open: bool, source_folder: &str) -> String {
    let mut log = plain::render(report, open);
    let mut errors: Vec<(String, Finding, String)> = Vec::new();
    if let Some(error) = &report.build_error {
        errors.push(("Nothing could be run".to_owned(), error.clone(), String::new()));
    }
    let (mut before, mut after) = report.reasons_around_unnamed();
    // A warning about work that passes is no error.
    let is_error =
        |reason: &Reason<'_>| !matches!(reason, Reason::Explanation(e) if e.cases.is_empty());
    before.retain(is_error);
    after.retain(is_error);
    errors.extend(before.iter().map(named));
    for (case, first) in unexplained(report).filter_map(|case| Some((case, case.findings.first()?)))
    {
        if first.location.is_none()
            || errors.iter().all(|(_, other, _)| other.location != first.location)
        {
            errors.push((
                format!("Case {}: {}", case.name, case.verdict),
                first.clone(),
                String::new(),
            ));
        }
    }
    // Many unnamed failures must not use up the annotations that a named mistake needs.
    errors.truncate(MAX_ERRORS.saturating_sub(after.len()).max(before.len() + 1));
    errors.extend(after.iter().map(named));
    // Work that missed only extra credit passes the step.
    let level = if report.nothing_lost() { "notice" } else { "error" };
    for (title, finding, after) in errors.into_iter().take(MAX_ERRORS) {
        let location = finding.location.as_ref();
        let cell = location.and_then(|location| location.cell.as_ref());
        let file = cell.map(|cell| &cell.notebook).or(location.map(|location| &location.file));
        let file = file.or(report.graded_file());
        let file = file.map(|file| ("file", format!("{source_folder}{file}")));
        // The lines of a notebook's file are those of its JSON.
        let line = location.filter(|_| cell.is_none()).map(|at| ("line", at.line.to_string()));
        let properties: Vec<_> = file.into_iter().chain(line).chain([("title", title)]).collect();
        log += &command(level, &properties, &(plain::render_finding("", &finding) + &after));
    }
    // Warnings have an allowance of their own.
    for finding in report.lint_findings().take(MAX_ERRORS) {
        let Location { file, line, .. } = &finding.location;
        let (file, title) = (format!("{source_folder}{file}"), finding.rule.clone());
        let properties = [("file", file), ("line", line.to_string()), ("title", title)];
        log += &command("warning", &properties, &text::visible(&finding.message));
    }
    let fault = text::visible(report.fault.as_deref().unwrap_or_default());
    let (level, title, message) = match report.score {
        Some(score) => ("notice", "Score", format!("{score} / {}", report.max_score)),
        None => ("error", "Not graded. This is not a zero", fault.into()),
    };
    log + &command(level, &[("title", title.to_owned())], &message)
}

/// A title, a finding, and the text after it.
fn named(reason: &Reason<'_>) -> (String, Finding, String) {
    let mistake = match reason {
        Reason::Mistake(mistake) => mistake,
        Reason::Explanation(one) => {
            let finding = Finding { location: one.location.clone(), ..Finding::new(&one.hint) };
            return (one.message.clone(), finding, String::new());
        }
    };
    let after = format!("\nThis is the case {}.\nHint: {}", mistake.example, mistake.hint);
    (mistake.message.clone(), mistake.finding.clone(), text::visible(&after).into())
}

fn command(name: &str, properties: &[(&str, String)], message: &str) -> String {
    let data = |words: &str| {
        words.replace("##[", "##\\[").replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
    };
    let value = |value| data(&text::excerpt(value, 255)).replace(':', "%3A").replace(',', "%2C");
    let properties: Vec<_> = properties.iter().map(|(k, v)| format!("{k}={}", value(v))).collect();
    let message = data(&truncate(message.trim(), MAX_MESSAGE_BYTES));
    format!("::{name} {}::{message}\n", properties.join(","))
}
