//! What the marks in the book come to for one student, and what a person should check about them.

use super::book::MarkBook;
use super::comments::placed_comments;
use crate::model::{Adjustment, CriterionReport, Note, Points};
use crate::results::{HandMarks, MarkKind, ScoreInputs, StudentRecord};

pub fn hand_marks(book: &MarkBook, record: &StudentRecord, inputs: &ScoreInputs) -> HandMarks {
    let comments = placed_comments(book, record).into_iter().map(|(_, comment)| comment);
    let mut marks = HandMarks { comments: comments.collect(), ..HandMarks::default() };
    let mut doubts = Vec::new();
    for (_, slot) in book.slots(&record.student.person.id) {
        let Some(mark) = slot.current() else { continue };
        let is_current = mark.submission == inputs.automatic.submission_digest;
        let adjustment = |points: &Points, reason: &String| Adjustment {
            points: *points,
            reason: reason.clone(),
        };
        match &mark.kind {
            MarkKind::Criterion { name, points, reason, automatic } => {
                doubts.extend(criterion_doubts(name, *points, *automatic, inputs));
                marks.criteria.push((name.clone(), adjustment(points, reason)));
            }
            MarkKind::Score { points, reason } => {
                let from_file = inputs.policy.fixed_score.as_ref();
                doubts
                    .extend(from_file.and_then(|file| differs("The score", *points, file.points)));
                marks.fixed_score = Some(adjustment(points, reason));
            }
            MarkKind::Comment { wording, .. } => {
                let shared = book.wording_slot(wording);
                marks.has_conflict |= shared.is_some_and(|slot| slot.has_conflict());
                doubts.extend(shared.is_none().then(|| {
                    "A comment's words are missing, so it does not count. Copy in the whole of \
                     each marker's marks folder."
                        .to_owned()
                }));
            }
            // A decision is about the code that was there, so new code asks the question again.
            MarkKind::Decision { note, reason } => {
                marks.decisions.extend(is_current.then(|| (note.clone(), reason.clone())));
                continue;
            }
            MarkKind::Done => marks.is_done = true,
            MarkKind::Wording(_) => {}
        }
        marks.is_outdated |= !is_current;
        marks.has_conflict |= slot.has_conflict();
    }
    let named = marks.comments.iter().filter_map(|comment| comment.criterion.as_deref());
    doubts.extend(named.filter(|name| criterion(name, inputs).is_none()).map(unknown));
    marks.notes =
        doubts.into_iter().map(|doubt| Note::for_review("marks", &doubt).about(doubt)).collect();
    marks
}

fn criterion<'a>(name: &str, inputs: &'a ScoreInputs) -> Option<&'a CriterionReport> {
    inputs.automatic.staff_report.criteria.iter().find(|criterion| criterion.name == name)
}

fn unknown(name: &str) -> String {
    format!("There are marks for {name}, which is not a criterion now, so they do not count.")
}

fn differs(what: &str, page: Points, file: Points) -> Option<String> {
    (page != file).then(|| {
        format!(
            "{what} is {file} in the adjustments file and {page} on the marking page, which counts."
        )
    })
}

fn criterion_doubts(
    name: &str,
    points: Points,
    overridden: Option<Points>,
    inputs: &ScoreInputs,
) -> Vec<String> {
    let Some(CriterionReport { score, max_score, .. }) = criterion(name, inputs) else {
        return vec![unknown(name)];
    };
    let from_file = inputs.policy.marks.iter().find(|(other, _)| other == name);
    let doubts = [
        from_file.and_then(|(_, file)| differs(name, points, file.points)),
        (points > *max_score)
            .then(|| format!("{name} was given {points}, but is now out of {max_score}.")),
        overridden.filter(|was| was != score && points != *score).map(|was| {
            format!(
                "{name} was changed from {was} to {points} by hand, but the cases now give {score}."
            )
        }),
    ];
    doubts.into_iter().flatten().collect()
}
