//! The likely causes of failures, and every case collapsed. The marking page shows this too.

use askama::Template;

use super::badge::case_badge;
use super::code::CodeView;
use super::common::{case_anchor, case_title, line_anchor, render, with_code};
use super::finding::{EvidenceView, FindingView, expand_tabs};
use crate::model::{CaseReport, Evidence, Finding, Points, Reason, Report, Verdict};
use crate::text::{count, excerpt, quoted};

#[derive(Template)]
#[template(path = "results.html")]
pub struct ResultsView<'a> {
    report: &'a Report,
    cards: Vec<Card<'a>>,
    /// Drawn between the causes and the cases.
    code: Option<CodeView<'a>>,
    /// Cases with findings, which can be expanded.
    detailed: Vec<&'a CaseReport>,
    /// The rest, under a heading each.
    by_heading: Vec<(&'static str, Vec<&'a CaseReport>)>,
}

enum Card<'a> {
    Reason(Reason<'a>),
    BuildError(&'a Finding),
    /// The first failure that no named mistake accounts for, and how many such there are.
    Unexplained(&'a CaseReport, usize),
    OnlyHidden,
    Html(String),
}

/// A fragment for a page that has the reports' style sheet.
pub fn results(report: &Report) -> String {
    render(&ResultsView::new(report, None))
}

impl<'a> ResultsView<'a> {
    pub fn new(report: &'a Report, code: Option<CodeView<'a>>) -> ResultsView<'a> {
        let (mut detailed, brief): (Vec<&CaseReport>, Vec<&CaseReport>) = report
            .cases
            .iter()
            .partition(|case| !case.findings.is_empty() && case.verdict != Verdict::Skipped);
        detailed.sort_by_key(|case| (!case.verdict.is_failure(), case.explained));
        let open = report.untold_failures();
        // Slowness is a cause of its own.
        let has_chart = |case: &&CaseReport| {
            case.findings
                .iter()
                .flat_map(|it| &it.evidence)
                .any(|it| matches!(it, Evidence::Chart { .. }))
        };
        let (slow, open): (Vec<_>, Vec<_>) = open.into_iter().partition(has_chart);
        let unexplained = open.first().map(|first| Card::Unexplained(first, open.len()));
        let unexplained =
            unexplained.into_iter().chain(slow.into_iter().map(|case| Card::Unexplained(case, 1)));
        let by_heading =
            ["Failed", "Passed", "Hidden", "Not run"].into_iter().filter_map(|title| {
                let cases: Vec<_> =
                    brief.iter().copied().filter(|case| heading(case) == title).collect();
                (!cases.is_empty()).then_some((title, cases))
            });
        let by_heading = by_heading.collect();
        let (before, after) = report.reasons_around_unnamed();
        let cards = (before.into_iter().map(Card::Reason))
            .chain(report.build_error.as_ref().map(Card::BuildError))
            .chain(unexplained)
            .chain(report.fails_only_hidden_cases().then_some(Card::OnlyHidden))
            .chain(after.into_iter().map(Card::Reason));
        ResultsView { report, cards: cards.collect(), code, detailed, by_heading }
    }

    /// The first cause comes before the `table` of points, and the `steps` after the last.
    pub fn with(mut self, table: String, steps: Option<String>) -> ResultsView<'a> {
        let has_cause = self.report.score.is_some() && !self.report.nothing_lost();
        self.cards.insert(self.cards.len().min(has_cause.into()), Card::Html(table));
        self.cards.extend(steps.map(Card::Html));
        self
    }

    /// The command that repeats one case.
    fn command_for(&self, case: &str) -> Option<String> {
        let case = quoted(&globset::escape(case));
        Some(format!("{} --only {case}", self.report.command.as_ref()?))
    }
}

fn heading(case: &CaseReport) -> &'static str {
    match case.verdict {
        Verdict::Skipped | Verdict::Fault => "Not run",
        _ if case.hidden => "Hidden",
        Verdict::Passed => "Passed",
        _ => "Failed",
    }
}

/// Its first sentence, and the others.
fn title(headline: &str) -> (&str, &str) {
    headline
        .split_once(". Look at ")
        .map_or((headline, ""), |(first, _)| (first, &headline[first.len() + 2..]))
}

/// The lines of a unified diff without its header, each with a CSS class.
fn patch_lines(diff: &str) -> Vec<(&'static str, String)> {
    let class = |line: &str| match line.chars().next() {
        Some('+') => "added",
        Some('-') => "removed",
        Some('@') => "quiet",
        _ => "kept",
    };
    let lines = diff.lines().skip_while(|line| !line.starts_with("@@"));
    lines.map(|line| (class(line), expand_tabs(line))).collect()
}

/// The line shown for a collapsed case.
fn case_summary(case: &CaseReport) -> String {
    match (case.verdict, case.findings.first()) {
        (Verdict::Wrong, Some(finding)) => {
            excerpt(finding.message.lines().next().unwrap_or_default(), 120)
        }
        (verdict, _) => verdict_label(verdict).to_owned(),
    }
}

pub fn verdict_label(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passed",
        Verdict::Wrong => "wrong answer",
        Verdict::Crashed => "crashed",
        Verdict::Timeout => "out of time",
        Verdict::Memory => "out of memory",
        Verdict::Output => "too much output",
        Verdict::Processes => "too many processes",
        Verdict::Disk => "too much written to disk",
        Verdict::BuildFailed => "did not build",
        Verdict::Skipped => "skipped",
        Verdict::Fault => "grader fault",
    }
}
