//! What the class's summary says of a student's explanations.

use crate::model::{CostlySlip, Explanation, ExplanationKind, Report};
use crate::text;

/// A fix that changes more lines than this is no small slip.
const MAX_SLIP_LINES: usize = 3;

/// A code that students with the same explanation share, and a message that fits them all.
pub fn group(explanation: &Explanation) -> (String, String) {
    let code = format!("{}: {}", explanation.kind, explanation.code);
    match (explanation.kind, explanation.fix.as_ref().and_then(|fix| changed_symbols(&fix.diff))) {
        (_, Some([old, new])) => (
            format!("{code}, {old} to {new}"),
            format!("Changing {old} to {new} passes more cases"),
        ),
        (ExplanationKind::Fix, None) => {
            (code, "A small change of this kind passes more cases".to_owned())
        }
        _ => (code, explanation.message.clone()),
    }
}

/// The old and the new operator or number, if that is all that changes. Names differ between students.
fn changed_symbols(diff: &str) -> Option<[String; 2]> {
    let ([old], [new]) = (&lines(diff, '-')[..], &lines(diff, '+')[..]) else { return None };
    let symbols = |line: &str| -> Vec<String> {
        let is_operator = |piece: &&str| {
            piece.starts_with(['<', '>', '=', '!', '&', '|', '+', '-', '*', '/', '%'])
                && !text::is_number(piece)
        };
        text::pieces(line)
            .chunk_by(|a, b| is_operator(a) && is_operator(b))
            .map(<[&str]>::concat)
            .collect()
    };
    let (old, new) = (symbols(old), symbols(new));
    let mut changes = old.iter().zip(&new).filter(|(a, b)| a != b);
    let (a, b) = changes.next().filter(|_| old.len() == new.len() && changes.next().is_none())?;
    (!text::is_word(a) && !text::is_word(b)).then(|| [a.clone(), b.clone()])
}

fn lines(diff: &str, sign: char) -> Vec<&str> {
    diff.lines()
        .skip_while(|line| !line.starts_with("@@"))
        .filter_map(|line| line.strip_prefix(sign))
        .collect()
}

/// `report` is the staff's, before any adjustments.
pub fn costly_slip(student: &str, report: &Report) -> Option<CostlySlip> {
    let (explanation, fix) =
        report.explanations.iter().find_map(|one| Some((one, one.fix.as_ref()?)))?;
    let score = report.score?;
    let is_small = ['-', '+'].iter().all(|sign| lines(&fix.diff, *sign).len() <= MAX_SLIP_LINES);
    let is_costly = 2 * (fix.score - score).hundredths() > report.max_score.hundredths();
    (is_small && is_costly).then(|| CostlySlip {
        student: student.to_owned(),
        score,
        fixed_score: fix.score,
        message: explanation.message.clone(),
    })
}
