//! What the marks in the book come to for one student, and what a person should check about them.

use super::book::MarkBook;
use super::comments::placed_comments;
use crate::model::{Adjustment, Comment, CriterionReport, Note, Points};
use crate::results::{HandMarks, MarkKind, ScoreInputs, StudentRecord};

pub fn hand_marks(book: &MarkBook, record: &StudentRecord, inputs: &ScoreInputs) -> HandMarks {
    let mut marks = HandMarks::default();
    for (_, mut comment) in placed_comments(book, record) {
        // The report must not show points that nothing was charged with.
        if let Some(name) = comment.criterion.take_if(|name| criterion(name, inputs).is_none()) {
            marks.notes.push(unknown(&name));
            comment.points = None;
        }
        marks.comments.push(comment);
    }
    for (_, slot) in book.slots(&record.student.person.id) {
        let Some(mark) = slot.current() else { continue };
        let is_current = mark.submission == inputs.automatic.submission_digest;
        match &mark.kind {
            MarkKind::Criterion { name, points: Some(points), reason, automatic } => {
                marks.notes.extend(criterion_doubts(name, *points, *automatic, inputs));
                let given = Adjustment { points: *points, reason: reason.clone() };
                marks.criteria.push((name.clone(), given));
            }
            MarkKind::Criterion { name, points: None, reason, .. } => {
                let text = format!("{name}: {reason}");
                marks.comments.push(Comment { text, ..Comment::default() });
            }
            MarkKind::Score { points, reason } => {
                marks.notes.extend(score_doubt(*points, inputs));
                marks.fixed_score = Some(Adjustment { points: *points, reason: reason.clone() });
            }
            MarkKind::Comment { wording, .. } => match book.wording_slot(wording) {
                Some(shared) => marks.has_conflict |= shared.has_conflict(),
                None => marks.notes.push(Note::for_review(
                    "comment-missing",
                    "A comment's words are missing, so it does not count. Copy in the whole of \
                     each marker's marks folder.",
                )),
            },
            // A decision is about the code that was there, so new code asks the question again.
            MarkKind::Decision { question, reason } => {
                marks.decisions.extend(is_current.then(|| (question.id(), reason.clone())));
                continue;
            }
            // Its id holds the code that it is about, so it stays true of other work.
            MarkKind::Dismissal { finding } => {
                marks.dismissed.push(finding.clone());
                continue;
            }
            MarkKind::Done => marks.is_done = true,
            MarkKind::Wording(_) => {}
        }
        marks.is_outdated |= !is_current;
        marks.has_conflict |= slot.has_conflict();
    }
    add_lint_scores(&mut marks, inputs);
    marks
}

fn add_lint_scores(marks: &mut HandMarks, inputs: &ScoreInputs) {
    let report = &inputs.automatic.staff_report;
    for (name, lint) in report.cases.iter().filter_map(|it| Some((&it.name, it.lint.as_ref()?))) {
        let rest = lint.without(&marks.dismissed);
        let Some(own) = criterion(name, inputs).filter(|_| rest != **lint) else { continue };
        // A note says that `requires` or `all_or_nothing` has held points back.
        let mut held_back = report.criteria.iter().filter(|row| row.note.is_some());
        if rest.counts.is_empty() && held_back.next().is_some() {
            let message = format!(
                "Every finding of {name} is dismissed. If a criterion paid nothing because of them, set its points."
            );
            marks.notes.push(Note::for_review("findings-dismissed", message).about(name));
        }
        marks.lint_scores.extend(own.note.is_none().then(|| (name.clone(), rest.score())));
    }
}

fn criterion<'a>(name: &str, inputs: &'a ScoreInputs) -> Option<&'a CriterionReport> {
    inputs.automatic.staff_report.criteria.iter().find(|criterion| criterion.name == name)
}

fn unknown(name: &str) -> Note {
    let message =
        format!("There are marks for {name}, which is not a criterion now, so they do not count.");
    Note::for_review("criterion-gone", message).about(name)
}

fn differs(what: &str, file: Points, page: Points) -> String {
    format!(
        "{what} is {file} in the adjustments file and {page} on the marking page, which counts."
    )
}

fn score_doubt(page: Points, inputs: &ScoreInputs) -> Option<Note> {
    let file = inputs.policy.fixed_score.as_ref()?.points;
    let note = Note::for_review("scores-differ", differs("The score", file, page));
    (file != page).then(|| note.about(format!("{file}, {page}")))
}

/// Each is about its numbers too, so that a decision does not hold for other numbers.
fn criterion_doubts(
    name: &str,
    points: Points,
    overridden: Option<Points>,
    inputs: &ScoreInputs,
) -> Vec<Note> {
    let Some(&CriterionReport { score, max_score, .. }) = criterion(name, inputs) else {
        return vec![unknown(name)];
    };
    let mut doubts = Vec::new();
    let mut doubt = |code, [first, second]: [Points; 2], message: String| {
        doubts.push(Note::for_review(code, message).about(format!("{name}: {first}, {second}")));
    };
    let from_file = inputs.policy.marks.iter().find(|(other, _)| other == name);
    if let Some(file) = from_file.map(|(_, mark)| mark.points).filter(|file| *file != points) {
        doubt("points-differ", [file, points], differs(name, file, points));
    }
    if points > max_score {
        let message = format!("{name} was given {points}, but is now out of {max_score}.");
        doubt("points-above-maximum", [points, max_score], message);
    }
    if let Some(was) = overridden.filter(|was| *was != score && points != score) {
        let message = format!(
            "{name} was changed from {was} to {points} by hand, but the cases now give {score}."
        );
        doubt("override-outdated", [points, score], message);
    }
    doubts
}
