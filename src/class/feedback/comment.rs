//! A student's result in a few lines, for the comment column of a gradebook.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::class::record::student_report;
use crate::model::{Class, Comment, Points, Report, Student};
use crate::results::ResultsReader;
use crate::text;

/// Begins each comment, so that a later upload can tell it from what a teacher wrote.
const OPENING: &str = "Feedback on ";
const MAX_CAUSES: usize = 3;

/// Comments as one line of HTML each, by the student's id.
pub type FeedbackComments = BTreeMap<String, String>;

/// Adds those that `comments` lacks.
pub fn add_comments(class: &Class, reader: &ResultsReader, comments: &mut FeedbackComments) {
    let is_current = |s: &&Student| !s.faulted && !s.has_note(Student::RESUBMISSION_WAITS);
    for student in class.students.iter().filter(is_current) {
        if !comments.contains_key(&student.person.id)
            && let Some(report) = reader.record(&student.folder).as_ref().and_then(student_report)
        {
            comments.insert(student.person.id.clone(), as_html(&summary(&report)));
        }
    }
}

/// A cell's new contents: whatever a teacher wrote there, and then the comment.
pub fn with_comment(cell: &str, assignment: &str, comment: &str) -> String {
    let opening = format!("{OPENING}{assignment}:");
    let earlier = cell.find(&opening).or(cell.find(&as_html(&opening))).unwrap_or(cell.len());
    match cell[..earlier].trim_end().trim_end_matches("<br>") {
        "" => comment.to_owned(),
        own => format!("{own}<br><br>{comment}"),
    }
}

fn summary(report: &Report) -> String {
    let mut lines = vec![match report.score {
        Some(score) => format!("{OPENING}{}: {score} of {}", report.assignment, report.max_score),
        None => format!("{OPENING}{}: no grade yet. That is not a zero.", report.assignment),
    }];
    lines.extend(report.fault.clone());
    for criterion in report.criteria.iter().filter(|_| report.score.is_some()) {
        let extra = if criterion.extra_credit { " extra" } else { "" };
        let is_unmarked = criterion.manual && criterion.unassessed_points > Points::ZERO;
        let points = if is_unmarked && report.unassessed_points == Points::ZERO {
            "covered by the score that staff set".to_owned()
        } else if is_unmarked {
            "not marked yet".to_owned()
        } else {
            format!("{} of {}{extra}", criterion.score, criterion.max_score)
        };
        let note = criterion.note.as_ref().map(|note| format!(". {note}")).unwrap_or_default();
        lines.push(format!("{}: {points}{note}", criterion.name));
    }
    let provisional = report.notes.iter().filter(|note| note.code == Student::PROVISIONAL);
    lines.extend(provisional.map(|note| note.message.clone()));
    let is_comment =
        |reason: &String| report.comments.iter().any(|comment| comment.text == *reason);
    let adjustments = report.adjustments.iter().filter(|change| !is_comment(&change.reason));
    lines.extend(
        adjustments.map(|change| format!("{} ({})", change.reason, change.points.signed())),
    );
    let error = report.build_error.iter().filter_map(|error| error.message.lines().next());
    let mistakes = report.mistakes.iter().map(|mistake| mistake.message.as_str());
    let causes = error.chain(mistakes).chain(report.explanations.iter().map(|e| e.headline()));
    lines.extend(causes.take(MAX_CAUSES).map(str::to_owned));
    lines.extend(report.comments.iter().map(in_words));
    lines.join("\n")
}

/// Such as "a.py, line 4: Name this number. (-1 for Style)".
pub(super) fn in_words(comment: &Comment) -> String {
    let place = comment.cell.as_ref().map(|cell| format!("{cell}: "));
    let place = place.or(comment.lines.as_ref().map(|it| format!("{it}: "))).unwrap_or_default();
    let criterion =
        comment.criterion.as_ref().map(|name| format!(" for {name}")).unwrap_or_default();
    let points = comment.points.map(|points| format!(" ({}{criterion})", points.signed()));
    format!("{place}{}{}", comment.text, points.unwrap_or_default())
}

/// Where the list separator is `;`, a spreadsheet starts a new cell after each, so the signs that
/// begin a formula are escaped there too.
fn as_html(text: &str) -> String {
    let mut html = String::new();
    for c in text::visible(text).chars() {
        let could_start_cell = html.trim_end_matches(' ').ends_with(';');
        let _ = match c {
            '\n' => html.write_str("<br>"),
            '<' | '>' | '&' | '"' => write!(html, "&#{};", u32::from(c)),
            '=' | '+' | '-' | '@' if could_start_cell => write!(html, "&#{};", u32::from(c)),
            _ => html.write_char(c),
        };
    }
    html
}
