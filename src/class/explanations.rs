//! What the class's summary says of a student's explanations.

use serde::Serialize;

use crate::digest::Digest;
use crate::model::{CostlySlip, Explanation, ExplanationKind, Report};
use crate::text;

/// A fix that changes more lines than this is no small slip.
const MAX_SLIP_LINES: usize = 3;
/// Stands for any word in a longer change, since names differ between students.
const NAME: &str = "name";

/// The students who have the same explanation.
#[derive(Debug, PartialEq)]
pub struct Group {
    /// Two fixes have the same one if they make the same change and mend the same cases.
    pub id: String,
    /// Such as `fix: comparison, < to <=`.
    pub code: String,
    /// Fits all of its students.
    pub title: String,
}

pub fn group(explanation: &Explanation) -> Group {
    let code = format!("{}: {}", explanation.kind, explanation.code);
    if explanation.kind != ExplanationKind::Fix {
        return Group { id: code.clone(), code, title: explanation.headline().to_owned() };
    }
    let change = explanation.fix.as_ref().map(|fix| Change::of(&fix.diff)).unwrap_or_default();
    let digest = Digest::default().add_json(&(&change, &explanation.cases)).hex();
    let (code, what) = match (&change.old[..], &change.new[..]) {
        ([old], [new]) => {
            let is_symbol = !text::is_word(old) && !text::is_word(new);
            let code = if is_symbol { format!("{code}, {old} to {new}") } else { code };
            let operator = change.operator.map(|sign| sign + " ").unwrap_or_default();
            (code, format!("Changing {operator}{old} to {operator}{new}"))
        }
        _ => (code, format!("The same small change ({})", explanation.code.replace('-', " "))),
    };
    let cases: Vec<&str> = explanation.cases.iter().map(String::as_str).collect();
    let title = format!("{what} mends {}", text::some_of(&cases, 3));
    Group { id: format!("{code} {}", &digest[..8]), code, title }
}

/// The symbols that a fix takes out and puts in.
#[derive(Default, Serialize)]
struct Change {
    /// The one just before them, which tells a wrong `+ 1` from a wrong `- 1`.
    operator: Option<String>,
    old: Vec<String>,
    new: Vec<String>,
}

impl Change {
    fn of(diff: &str) -> Change {
        let [old, new] = ['-', '+'].map(|sign| symbols(&lines(diff, sign).join(" ")));
        let before = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let operator = old[..before].last().filter(|symbol| is_operator(symbol)).cloned();
        let [old, new] = [&old[before..], &new[before..]];
        let after = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        let [old, new] = [old, new].map(|side| &side[..side.len() - after]);
        // When one word replaces another, as `max` does `min`, the words are all that there is.
        let keeps_words = old.len() == 1 && new.len() == 1;
        let shared = |symbol: &String| {
            if text::is_word(symbol) && !keeps_words { NAME.to_owned() } else { symbol.clone() }
        };
        let [old, new] = [old, new].map(|side| side.iter().map(shared).collect());
        Change { operator, old, new }
    }
}

fn is_operator(piece: &str) -> bool {
    piece.starts_with(['<', '>', '=', '!', '&', '|', '+', '-', '*', '/', '%'])
        && !text::is_number(piece)
}

/// Names, numbers and whole operators.
fn symbols(code: &str) -> Vec<String> {
    let is_in_name = |piece: &str| piece.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    let pieces = text::pieces(code);
    let symbols = pieces
        .chunk_by(|a, b| (is_operator(a) && is_operator(b)) || (is_in_name(a) && is_in_name(b)))
        .map(<[&str]>::concat);
    symbols.filter(|symbol| !symbol.trim().is_empty()).collect()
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
        message: explanation.headline().to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Fix, Points};

    fn fix(old: &str, new: &str, case: &str) -> Group {
        let diff = format!("--- a\n+++ b\n@@ -1 +1 @@\n-{old}\n+{new}\n");
        group(&Explanation {
            cases: vec![case.to_owned()],
            fix: Some(Fix { diff, score: Points::ZERO, criteria: Default::default() }),
            ..Explanation::new(ExplanationKind::Fix, "off-by-one", "Look at line 3", "")
        })
    }

    #[test]
    fn fixes_are_grouped_by_their_change_and_their_cases_and_not_by_names() {
        let limit = fix("if x < top:", "if x <= top:", "edge");
        assert_eq!(limit.title, "Changing < to <= mends edge");
        assert_eq!(limit, fix("  while (count<n) {", "  while (count<=n) {", "edge"));
        assert_ne!(limit.id, fix("if x < top:", "if x <= top:", "empty").id);

        let longer = fix("range(n)", "range(n + 1)", "edge");
        assert_eq!(longer.title, "The same small change (off by one) mends edge");
        assert_eq!(longer, fix("for i in range(size):", "for i in range(size + 1):", "edge"));
        assert_ne!(longer.id, fix("range(n)", "range(n - 1)", "edge").id);

        let added = fix("total / (n + 1)", "total / (n + 0)", "edge");
        assert_eq!(added.title, "Changing + 1 to + 0 mends edge");
        assert_ne!(added.id, fix("(total - 1) / n", "(total - 0) / n", "edge").id);
        assert_ne!(fix("min(a)", "max(a)", "edge").id, fix("f(i)", "f(j)", "edge").id);
    }
}
