//! `grades.csv` and `similarity.csv`. No text in them is a formula to a spreadsheet.

use super::gradebook::scaled;
use crate::model::{Class, Points, Status, Student};
use crate::text;

const LEADING: [&str; 4] = ["student", "score", "max_score", "status"];
const TRAILING: [&str; 9] = [
    "name",
    "group",
    "raw_score",
    "unassessed_points",
    "days_late",
    "mistakes",
    "review",
    "notes",
    "scaled_score",
];

/// The columns of `grades.csv` that are no criterion's.
pub fn own_titles() -> impl Iterator<Item = &'static str> {
    LEADING.into_iter().chain(TRAILING)
}

pub fn grades(class: &Class) -> Vec<u8> {
    let out_of = class.out_of;
    let mut criteria: Vec<&str> = class.info.criteria.iter().map(String::as_str).collect();
    // A grade that was kept from an earlier run can have other criteria.
    for mark in class.students.iter().flat_map(|student| &student.criteria) {
        if !criteria.contains(&mark.name.as_str()) {
            criteria.push(&mark.name);
        }
    }
    let title = |name: &&str| {
        let is_taken = own_titles().any(|own| own == *name);
        if is_taken { format!("{name} (criterion)") } else { escape_formula(name) }
    };
    let header = LEADING.map(String::from).into_iter().chain(criteria.iter().map(title));
    let header: Vec<String> = header.chain(TRAILING.map(String::from)).collect();
    let width = header.len() - usize::from(out_of.is_none());
    let rows = class.students.iter().map(|student| row(student, &criteria, out_of));
    table([header].into_iter().chain(rows).map(|row| row.into_iter().take(width)))
}

fn row(student: &Student, criteria: &[&str], out_of: Option<Points>) -> Vec<String> {
    let status = if student.status == Status::Graded { "graded" } else { "ungraded" };
    let mark = |name: &&str| student.criteria.iter().find(|m| m.name == *name).map(|m| m.score);
    let notes: Vec<&str> = student.notes.iter().map(|note| note.message.as_str()).collect();
    let mut row = vec![
        escape_formula(&student.person.id),
        or_blank(student.score),
        student.max_score.to_string(),
        status.to_owned(),
    ];
    row.extend(criteria.iter().map(mark).map(or_blank));
    row.extend([
        escape_formula(student.person.name.as_deref().unwrap_or_default()),
        escape_formula(student.group.as_deref().unwrap_or_default()),
        or_blank(student.raw_score),
        student.unassessed_points.to_string(),
        or_blank(student.days_late),
        escape_formula(&student.mistakes.join(" ")),
        or_blank(student.needs_review().then_some("yes")),
        escape_formula(&notes.join(" ")),
        or_blank(student.score.zip(out_of).map(|(score, to)| scaled(score, student.max_score, to))),
    ]);
    row
}

pub fn similarity(class: &Class) -> Vec<u8> {
    let rows = class.similarity.iter();
    let rows = rows.map(|pair| {
        [escape_formula(&pair.a), escape_formula(&pair.b), format!("{:.3}", pair.similarity)]
    });
    table([["a", "b", "similarity"].map(String::from)].into_iter().chain(rows))
}

fn table(rows: impl Iterator<Item = impl IntoIterator<Item = String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        // Writing rows of one length to memory cannot fail.
        let _ = writer.write_record(row);
    }
    writer.into_inner().unwrap_or_default()
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// The text on one line, with `'` before anything that would start a formula. Where the list
/// separator is `;`, a spreadsheet starts a new cell after each.
fn escape_formula(text: &str) -> String {
    let line = text::visible(text).replace('\n', " ");
    let guarded = line.split(';').map(|cell| {
        let is_formula = cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{cell}", if is_formula { "'" } else { "" })
    });
    guarded.collect::<Vec<_>>().join(";")
}
