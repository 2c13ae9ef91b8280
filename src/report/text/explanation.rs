//! An explanation in a terminal.

use super::evidence;
use super::page::{BAD, BOLD, FAINT, GOOD, Line, PLAIN, Page, WARNING, WIDTH};
use crate::model::{CaseReport, Explanation, ExplanationKind};
use crate::text;

/// A cause, and to its right how many cases it accounts for.
pub fn heading(page: &mut Page, message: &str, cases: usize) {
    page.gap();
    if cases == 0 {
        return page.paragraph(0, WARNING.bold(), message);
    }
    let explains = Line::of(FAINT, &format!("explains {}", text::count(cases, "case")));
    let title = Line::of(BAD, message);
    if title.width() + explains.width() + 2 <= WIDTH {
        page.line(0, &title.align_right(&explains));
    } else {
        page.paragraph(0, BAD, message);
        page.line(0, &Line::default().align_right(&explains));
    }
}

pub fn draw(page: &mut Page, explanation: &Explanation) {
    if explanation.kind == ExplanationKind::Fix {
        // Its message counts the cases.
        page.gap();
        page.paragraph(0, BAD, explanation.headline());
    } else {
        heading(page, explanation.headline(), explanation.cases.len());
    }
    details(page, explanation);
}

pub fn details(page: &mut Page, explanation: &Explanation) {
    if !explanation.moment.is_empty() {
        page.paragraph(2, PLAIN, &explanation.moment);
    }
    for shown in &explanation.evidence {
        evidence::draw(page, shown, true);
    }
    if !explanation.hint.is_empty() {
        page.paragraph(2, PLAIN, &format!("Hint: {}", explanation.hint));
    }
    if let Some(fix) = &explanation.fix {
        page.gap();
        page.paragraph(2, PLAIN, &format!("With this change it scores {}:", fix.score));
        for line in fix.diff.lines() {
            let style = match line.chars().next() {
                _ if ["--- a/", "+++ b/", "@@"].iter().any(|start| line.starts_with(start)) => {
                    FAINT
                }
                Some('+') => GOOD,
                Some('-') => BAD,
                _ => PLAIN,
            };
            page.line(4, &Line::of(style, &line.replace('\t', "    ")));
        }
    }
}

/// A fix on the card of its mistake.
pub fn draw_within(page: &mut Page, explanation: &Explanation) {
    page.paragraph(2, PLAIN, &format!("{}.", explanation.headline()));
    details(page, &Explanation { hint: String::new(), ..explanation.clone() });
    if !explanation.hint.is_empty() {
        page.paragraph(2, PLAIN, &explanation.hint);
    }
}

pub fn trace(page: &mut Page, case: &CaseReport) {
    page.gap();
    page.line(0, &Line::of(BOLD, &format!("The steps on {}", case.name)));
    for step in &case.trace {
        page.paragraph(2, PLAIN, &format!("{}  {}", step.location, step.message));
    }
}
