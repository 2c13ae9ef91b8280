//! The student's own code, with staff's comments in place and the failing lines flagged.

use askama::Template;
use itertools::Itertools;
use serde::Serialize;

use super::common::{line_anchor, signed};
use super::finding::expand_tabs;
use super::listing::Listing;
use crate::model::{Comment, Finding, LintFinding, Location, Report};
use crate::text::excerpt;

/// Of a longer file, only the lines near a comment or a flag are drawn.
const MAX_WHOLE_LINES: usize = 600;
const CONTEXT_LINES: u32 = 10;

/// A line that the results point at.
#[derive(Serialize)]
pub struct FlaggedLine {
    #[serde(flatten)]
    pub location: Location,
    pub message: String,
}

impl From<&LintFinding> for FlaggedLine {
    fn from(finding: &LintFinding) -> FlaggedLine {
        FlaggedLine { location: finding.location.clone(), message: finding.in_words() }
    }
}

/// Each line once, with the most telling message about it.
pub fn flagged_lines(report: &Report) -> Vec<FlaggedLine> {
    fn located(finding: &Finding) -> Option<(&Location, &str)> {
        Some((finding.location.as_ref()?, &finding.message))
    }
    let mistakes = report.mistakes.iter();
    let mistakes = mistakes.filter_map(|m| Some((m.finding.location.as_ref()?, &*m.message)));
    let explained =
        report.explanations.iter().flat_map(|e| e.locations().map(|at| (at, e.headline())));
    let failed = report.cases.iter().filter(|case| case.verdict.is_failure());
    let findings = report.build_error.iter().chain(failed.flat_map(|case| &case.findings));
    let all = mistakes.chain(explained).chain(findings.filter_map(located));
    let flag = |(location, message): (&Location, &str)| FlaggedLine {
        location: location.clone(),
        message: excerpt(message.lines().next().unwrap_or_default(), 240),
    };
    all.unique_by(|(location, _)| (&location.file, location.line)).map(flag).collect()
}

#[derive(Template)]
#[template(path = "code.html")]
pub struct CodeView<'a> {
    /// The comments that are on no line of `files`.
    general: Vec<&'a Comment>,
    files: Vec<FileView<'a>>,
}

struct FileView<'a> {
    path: String,
    lines: Vec<LineView<'a>>,
}

struct LineView<'a> {
    /// Empty for a heading.
    number: String,
    class: &'static str,
    html: String,
    follows_gap: bool,
    is_commented: bool,
    flags: Vec<String>,
    /// For a line that a card links to.
    anchor: Option<String>,
    /// Those that end on this line.
    comments: Vec<&'a Comment>,
}

impl<'a> CodeView<'a> {
    /// Draws the program's file, and those that have a comment or a flag. `source` gives a file's text.
    pub fn new(report: &'a Report, source: &dyn Fn(&str) -> Option<String>) -> CodeView<'a> {
        let mut flags = flagged_lines(report);
        flags.extend(report.lint_findings().map(FlaggedLine::from));
        let commented = report.comments.iter().filter_map(|c| Some(&c.lines.as_ref()?.file));
        let paths = commented
            .chain(flags.iter().map(|flag| &flag.location.file))
            .chain(&report.entry)
            .unique();
        let file = |path: &String| Some(FileView::new(path, &source(path)?, report, &flags));
        let files: Vec<FileView> = paths.filter_map(file).collect();
        let placed = || files.iter().flat_map(|file| &file.lines).flat_map(|line| &line.comments);
        let is_general = |comment: &&Comment| !placed().any(|placed| placed == comment);
        CodeView { general: report.comments.iter().filter(is_general).collect(), files }
    }
}

impl<'a> FileView<'a> {
    fn new(path: &str, text: &str, report: &'a Report, flags: &[FlaggedLine]) -> FileView<'a> {
        let ranges = report.comments.iter().filter_map(|c| Some((c, c.lines.as_ref()?)));
        let ranges: Vec<_> = ranges.filter(|(_, range)| range.file == path).collect();
        let flags: Vec<_> = flags.iter().filter(|flag| flag.location.file == path).collect();
        let is_near = |number: u32| {
            let flagged = flags.iter().map(|flag| (flag.location.line, flag.location.line));
            let mut all = ranges.iter().map(|(_, range)| (range.first, range.last)).chain(flagged);
            all.any(|(first, last)| number.abs_diff(number.max(first).min(last)) <= CONTEXT_LINES)
        };
        let Listing { name, lines: highlighted, cells } = Listing::new(path, text);
        let row = |number: u32| cells.get(number as usize - 1);
        let is_whole = highlighted.len() <= MAX_WHOLE_LINES;
        let has_marks = !flags.is_empty() || !ranges.is_empty();
        let is_drawn = |number: u32| {
            is_whole || is_near(number) || !has_marks && number as usize <= MAX_WHOLE_LINES
        };
        let line = |(number, html): (u32, String)| LineView {
            number: match row(number).map_or(number, |row| row.line) {
                0 => String::new(),
                shown => shown.to_string(),
            },
            class: row(number).map_or("", |row| row.kind),
            html,
            follows_gap: number > 1 && !is_drawn(number - 1),
            is_commented: ranges.iter().any(|(_, r)| (r.first..=r.last).contains(&number)),
            flags: flags
                .iter()
                .filter(|f| f.location.line == number)
                .map(|f| f.message.clone())
                .collect(),
            anchor: flags
                .iter()
                .find(|f| f.location.line == number)
                .map(|f| line_anchor(&f.location)),
            comments: ranges.iter().filter(|(_, r)| r.last == number).map(|(c, _)| *c).collect(),
        };
        let lines = (1..).zip(highlighted).filter(|(number, _)| is_drawn(*number)).map(line);
        FileView { path: name, lines: lines.collect() }
    }
}
