//! Putting a student's comments on their code, which may have changed since they were written.

use super::book::MarkBook;
use crate::model::{Comment, LineRange};
use crate::results::{MarkKind, StudentRecord};

/// A comment is found again by at most this many of its lines, and this much of each.
const MAX_ANCHOR_LINES: usize = 12;
const MAX_ANCHOR_COLUMNS: usize = 200;

/// What to store with a comment on these lines. `None` if the file lacks them.
pub fn anchor(lines: &LineRange, code: &str) -> Option<String> {
    let text = lines.text_in(code)?;
    Some(text.split('\n').take(MAX_ANCHOR_LINES).map(shortened).collect::<Vec<_>>().join("\n"))
}

fn shortened(line: &str) -> &str {
    &line[..line.floor_char_boundary(MAX_ANCHOR_COLUMNS)]
}

/// The student's comments in the order of their lines, each with its key.
pub fn placed_comments(book: &MarkBook, record: &StudentRecord) -> Vec<(String, Comment)> {
    let place = |kind: &MarkKind| {
        let MarkKind::Comment { wording, lines, code } = kind else { return None };
        let wording = book.wording(wording)?;
        let found =
            lines.as_ref().zip(code.as_ref()).and_then(|(lines, code)| find(lines, code, record));
        let comment = Comment {
            text: wording.text.clone(),
            points: wording.points,
            criterion: wording.criterion.clone().filter(|_| wording.points.is_some()),
            earlier_code: code.clone().filter(|_| found.is_none()),
            cell: found.as_ref().and_then(|LineRange { file, first, .. }| {
                crate::syntax::notebook::Layout::of(record.file(file)?)?.cell_line(file, *first)
            }),
            lines: found,
        };
        Some((kind.key(), comment))
    };
    let marks = book.marks(&record.student.person.id);
    let mut comments: Vec<_> = marks.filter_map(|mark| place(&mark.kind)).collect();
    comments.sort_by(|a, b| a.1.lines.cmp(&b.1.lines));
    comments
}

/// Where the same lines are now, whatever their indentation: the nearest place in the same file,
/// or, if that file is gone, in any other.
fn find(was: &LineRange, anchor: &str, record: &StudentRecord) -> Option<LineRange> {
    let wanted: Vec<&str> = anchor.split('\n').map(str::trim).collect();
    let in_file = |file: &str, code: &str| {
        let lines: Vec<&str> = code.lines().map(|line| shortened(line).trim()).collect();
        let starts = (1..).zip(lines.windows(wanted.len())).filter(|(_, window)| *window == wanted);
        let first: u32 =
            starts.map(|(first, _)| first).min_by_key(|first| was.first.abs_diff(*first))?;
        let last = first.saturating_add(was.last.saturating_sub(was.first)).min(lines.len() as u32);
        Some(LineRange { file: file.to_owned(), first, last })
    };
    match record.file(&was.file) {
        Some(code) => in_file(&was.file, code),
        None => record.sources.iter().find_map(|(file, code)| in_file(file, code)),
    }
}
