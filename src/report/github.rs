//! A GitHub Actions log: the text report, then annotations. The job summary is the Markdown format.

use super::{View, text as plain, truncate, unexplained};
use crate::model::{Finding, Report};
use crate::text;

/// What GitHub keeps of one step.
const MAX_ERRORS: usize = 10;
const MAX_MESSAGE_BYTES: usize = 4096;

pub fn render(report: &Report, view: &View) -> String {
    let mut log = plain::render(report, view.open);
    let mut errors: Vec<(String, &Finding, String)> = Vec::new();
    errors.extend(
        report
            .build_error
            .iter()
            .map(|error| ("Nothing could be run".to_owned(), error, String::new())),
    );
    for mistake in &report.mistakes {
        let after = format!("\nThis is the case {}.\nHint: {}", mistake.example, mistake.hint);
        errors.push((
            mistake.message.clone(),
            &mistake.finding,
            text::visible(&after).into_owned(),
        ));
    }
    for (case, first) in unexplained(report).filter_map(|case| Some((case, case.findings.first()?)))
    {
        if first.location.is_none()
            || errors.iter().all(|(_, other, _)| other.location != first.location)
        {
            errors.push((format!("Case {}: {}", case.name, case.verdict), first, String::new()));
        }
    }
    for (title, finding, after) in errors.into_iter().take(MAX_ERRORS) {
        let mut properties = Vec::new();
        let file =
            finding.location.as_ref().map(|location| &location.file).or(report.entry.as_ref());
        properties.extend(file.map(|file| ("file", format!("{}{file}", view.source_folder))));
        properties
            .extend(finding.location.as_ref().map(|location| ("line", location.line.to_string())));
        properties.push(("title", title));
        log.push_str(&command(
            "error",
            &properties,
            &(plain::render_finding("", finding) + &after),
        ));
    }
    let title = |title: &str| [("title", title.to_owned())];
    log + &match (report.score, &report.fault) {
        (Some(score), _) => {
            command("notice", &title("Score"), &format!("{score} / {}", report.max_score))
        }
        (None, fault) => command(
            "error",
            &title("Not graded. This is not a zero"),
            &text::visible(fault.as_deref().unwrap_or_default()),
        ),
    }
}

fn command(name: &str, properties: &[(&str, String)], message: &str) -> String {
    let data = |words: &str| {
        words.replace("##[", "##\\[").replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
    };
    let property = |(key, value): &(&str, String)| {
        format!(
            "{key}={}",
            data(&text::excerpt(value, 255)).replace(':', "%3A").replace(',', "%2C")
        )
    };
    let properties: Vec<String> = properties.iter().map(property).collect();
    format!(
        "::{name} {}::{}\n",
        properties.join(","),
        data(&truncate(message.trim(), MAX_MESSAGE_BYTES))
    )
}
