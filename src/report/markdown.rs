//! GitHub-flavoured Markdown. A student's text is escaped, or fenced so that it is never markup.

use super::text::{self as plain, truncate, unexplained};
use crate::model::{Finding, Points, Reason, Report};
use crate::text;

/// With these, the whole stays well under the 1 MiB at which GitHub drops a job summary.
const MAX_BLOCKS: usize = 20;
const MAX_BLOCK_BYTES: usize = 8 * 1024;
const MAX_ROWS: usize = 200;
const MAX_SENTENCE_CHARACTERS: usize = 400;

pub fn render(report: &Report) -> String {
    let score = report
        .score
        .map_or("not graded".to_owned(), |score| format!("{score} / {}", report.max_score));
    let mut page = format!("## {}: {score}\n\n", escaped(&report.assignment));
    if let Some(fault) = &report.fault {
        return format!("{page}This is not a zero. {}\n", escaped(fault));
    }
    page.push_str("| | Criterion | Score | |\n|---|---|--:|---|\n");
    for criterion in report.criteria.iter().take(MAX_ROWS) {
        let (name, remark) = (escaped(&criterion.name), escaped(&plain::remark(criterion)));
        let (label, score) = (plain::status_label(criterion), criterion.score);
        page += &format!("| {label} | {name} | {score} / {} | {remark} |\n", criterion.max_score);
    }
    if report.unassessed_of_maximum() > Points::ZERO {
        page += &format!("\n{}\n", plain::unassessed(report));
    }
    if let Some(error) = &report.build_error {
        page += &format!("\n### Nothing could be run\n\n{}", fenced("", error));
    }
    let (before, after) = report.reasons_around_unnamed();
    page.extend(before.iter().take(MAX_BLOCKS).map(named));
    let others: Vec<_> = unexplained(report).collect();
    if !others.is_empty() {
        // What costs most is not folded away under what costs less.
        let (what, open) = match (&before[..], &after[..]) {
            ([], [_, ..]) => ("failed case", " open"),
            _ => ("other failed case", ""),
        };
        let summary = text::count(others.len(), what);
        page += &format!("\n<details{open}>\n<summary>{summary}</summary>\n");
        for case in others.iter().take(MAX_BLOCKS) {
            let first = case.findings.first().map(|first| fenced("", first)).unwrap_or_default();
            page += &format!("\n**{}** ({})\n\n{first}", escaped(&case.name), case.verdict);
        }
        if others.len() > MAX_BLOCKS {
            page += &format!("\nOnly the first {MAX_BLOCKS} are shown.\n");
        }
        page += "\n</details>\n";
    }
    page.extend(after.iter().take(MAX_BLOCKS.saturating_sub(before.len())).map(named));
    for remark in report.remarks().iter().take(MAX_BLOCKS) {
        page += &format!("\n{}\n", escaped(remark));
    }
    page
}

fn named(reason: &Reason<'_>) -> String {
    let mistake = match reason {
        Reason::Mistake(mistake) => mistake,
        Reason::Explanation(explanation) => {
            let details = fence(&plain::render_explanation(explanation));
            return format!("\n### {}\n\n{details}", escaped(explanation.headline()));
        }
    };
    let (message, hint) = (escaped(&mistake.message), escaped(&mistake.hint));
    let cases = text::count(mistake.cases.len(), "case");
    let example = fenced(&format!("On {}: ", mistake.example), &mistake.finding);
    format!("\n### {message}\n\nThis explains {cases}.\n\n{example}\nHint: {hint}\n")
}

fn escaped(words: &str) -> String {
    let mut escaped = String::new();
    for c in text::excerpt(words, MAX_SENTENCE_CHARACTERS).chars() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // GitHub makes a mention of `@name` even when it is escaped.
            '@' => escaped.push_str("@&#8203;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '~' | '!' | '$' | ':' => {
                escaped.extend(['\\', c])
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

fn fenced(lead: &str, finding: &Finding) -> String {
    fence(&plain::render_finding(lead, finding))
}

fn fence(text: &str) -> String {
    let body = truncate(text, MAX_BLOCK_BYTES);
    let longest = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n", body.trim_end())
}
