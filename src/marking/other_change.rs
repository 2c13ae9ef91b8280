//! Telling a marker all that somebody else did to the mark that they meant to change.

use crate::class::MarkBook;
use crate::model::Points;
use crate::results::{MarkKind, WHOLE_CLASS, Wording};
use crate::text;

/// `ours` is the mark as this marker had it, or wanted it.
pub fn describe(book: &MarkBook, student: &str, ours: &MarkKind) -> String {
    let slot = book.slot(student, &ours.key());
    let mut parts = vec![match slot.and_then(|slot| slot.current()) {
        Some(theirs) => given(book, student, &theirs.kind),
        None => removed(book, ours),
    }];
    // One change may hold more, as when a shared comment makes way for one of the student's own.
    if let Some(slot) = slot.filter(|_| student != WHOLE_CLASS) {
        let changes = slot.head_ids();
        let others = book.slots(student).filter(|(key, other)| {
            **key != ours.key() && other.head_ids().iter().any(|id| changes.contains(id))
        });
        let marks = others.filter_map(|(_, other)| other.current());
        parts.extend(marks.map(|mark| given(book, student, &mark.kind)));
    }
    format!("Another tab or marker has {}.", parts.join(", and "))
}

fn given(book: &MarkBook, student: &str, kind: &MarkKind) -> String {
    match kind {
        MarkKind::Criterion { name, points: Some(points), reason, .. } => {
            let wordings = book.wordings_of(student).filter_map(|id| book.wording(id));
            let own = wordings.filter(|wording| wording.criterion.as_ref() == Some(name));
            let shown = *points + own.filter_map(|wording| wording.points).sum();
            format!("set {name} to {}{}", shown.max(Points::ZERO), with_remark(reason))
        }
        MarkKind::Criterion { name, points: None, reason, .. } => {
            format!("left {name} without points{}", with_remark(reason))
        }
        MarkKind::Score { points, reason } => {
            format!("set the score to {points}{}", with_remark(reason))
        }
        MarkKind::Wording(wording) => {
            let listed = if wording.reusable { "" } else { ", not reusable" };
            format!("changed this comment to {}{listed}", in_words(wording))
        }
        MarkKind::Comment { wording, lines, .. } => {
            let place = lines.as_ref().map(|lines| format!(" on {lines}")).unwrap_or_default();
            format!("given {}{place}", comment(book, wording))
        }
        MarkKind::Decision { reason, .. } => format!("settled this{}", with_remark(reason)),
        MarkKind::Dismissal { .. } => "dismissed this finding".to_owned(),
        MarkKind::Done => "finished this student".to_owned(),
    }
}

fn removed(book: &MarkBook, kind: &MarkKind) -> String {
    match kind {
        MarkKind::Criterion { name, .. } => format!("removed what was given for {name}"),
        MarkKind::Score { .. } => "taken back the score that was set".to_owned(),
        MarkKind::Comment { wording, .. } => format!("removed {}", comment(book, wording)),
        MarkKind::Wording(_) => "removed this comment".to_owned(),
        MarkKind::Decision { .. } => "reopened this question".to_owned(),
        MarkKind::Dismissal { .. } => "restored this finding".to_owned(),
        MarkKind::Done => "reopened this student".to_owned(),
    }
}

fn comment(book: &MarkBook, wording: &str) -> String {
    let words = book.wording(wording).map(in_words);
    words.map_or("a comment".to_owned(), |words| format!("the comment {words}"))
}

fn in_words(Wording { text, points, criterion, .. }: &Wording) -> String {
    let target = criterion.as_deref().unwrap_or("the total");
    let points = points.map(|points| format!(" ({} on {target})", points.signed()));
    format!("“{}”{}", text::visible(text), points.unwrap_or_default())
}

fn with_remark(reason: &str) -> String {
    if reason.is_empty() {
        return String::new();
    }
    format!(", with the remark “{}”", text::visible(reason))
}
