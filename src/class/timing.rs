//! Each student's deadline and time of submission. File dates are never used.

use std::path::Path;

use jiff::Timestamp;

use super::identity::rate_header_with;
use super::index::{RowMatch, StudentIndex};
use super::late::{DueDate, LatePolicy};
use crate::model::{AuthorError, Note, Person};
use crate::results::ScorePolicy;
use crate::submission::SubmissionRef;
use crate::submission::platform::gradebook_layouts;
use crate::submission::table::{Row, Table};
use crate::text;

pub const SUBMITTED_TITLES: [&str; 8] = [
    "submitted",
    "submitted at",
    "last modified (submission)",
    "submission time",
    "submission timestamp",
    "datetime",
    "timestamp",
    "time",
];
const DUE_TITLES: [&str; 5] = ["due", "due date", "new due date", "deadline", "until"];
const DAYS_TITLES: [&str; 2] = ["days", "extra days"];
const MAX_NAMED: usize = 10;

pub struct TimingSources<'a> {
    pub policy: &'a LatePolicy,
    pub times: Option<&'a Table>,
    pub extensions: Option<&'a Path>,
}

pub fn read_times_table(path: &Path) -> Result<Table, AuthorError> {
    Table::read(path, "student,submitted", rate_header_with(&SUBMITTED_TITLES))
}

/// A policy for each of `students`, with its timing filled in where that is known.
pub fn late_policies(
    sources: &TimingSources,
    submissions: &[SubmissionRef],
    students: &StudentIndex,
    warnings: &mut Vec<String>,
) -> Result<Vec<ScorePolicy>, AuthorError> {
    let (due, count) = (&sources.policy.due, students.people.len());
    let mut policies = vec![ScorePolicy::default(); count];
    let (mut times, mut deadlines) = (vec![None; count], vec![None; count]);
    if let Some(table) = sources.times {
        let rows = students.match_rows(table)?;
        times = read_times(table, &rows, due, students, warnings)?;
        let layout = gradebook_layouts(table).map(|(_, layout)| layout).find(|l| l.has_times);
        for (matched, status) in rows.iter().zip(layout.unwrap_or_default().statuses) {
            let until = status.extension.and_then(|until| until.end(&due.zone).ok());
            for &index in &matched.indices {
                deadlines[index] = deadlines[index].max(until.filter(|until| *until > due.last));
                policies[index].notes.extend(status.note.clone());
            }
        }
    }
    students.share_within_groups(&mut times);
    if let Some(path) = sources.extensions {
        read_extensions(path, due, students, &mut deadlines, warnings)?;
    }
    let mut group_deadlines = deadlines.clone();
    students.share_within_groups(&mut group_deadlines);
    let owned =
        submissions.iter().flat_map(|submission| submission.owners.iter().map(move |_| submission));
    let mut untimed = Vec::new();
    for (index, (submission, policy)) in owned.zip(&mut policies).enumerate() {
        let deadline = deadlines[index].unwrap_or(due.last);
        policy.notes.extend(deadlines[index].map(|d| Note::new(format!("Due {}.", due.format(d)))));
        let recorded = submission.submitted.as_ref().and_then(|time| time.start(&due.zone).ok());
        if let Some(submitted) = times[index].or(recorded) {
            let timing = policy.timing.insert(sources.policy.timing(deadline, submitted));
            if timing.days_late > 0 && group_deadlines[index] > deadlines[index] {
                let message = "Late, though another member of the group has an extension; \
                               to share it, give it under the group's name.";
                policy.notes.push(Note::for_review(message));
            }
            continue;
        }
        untimed.push(students.people[index].id.as_str());
        if submission.marked_late {
            let message = "Marked late, but no time is known, so no penalty was taken.";
            policy.notes.push(Note::for_review(message));
        }
    }
    if !untimed.is_empty() {
        warnings.push(format!(
            "no time of submission is known for {}, so no late penalty was taken from them; \
             give their ids and times in a --times file",
            text::some_of(&untimed, 3)
        ));
    }
    Ok(policies)
}

/// The latest time in the file for each student. It may list others too, as a worksheet does.
fn read_times(
    table: &Table,
    rows: &[RowMatch],
    due: &DueDate,
    students: &StudentIndex,
    warnings: &mut Vec<String>,
) -> Result<Vec<Option<Timestamp>>, AuthorError> {
    let written = table.times(table.column(&SUBMITTED_TITLES))?;
    let mut times = vec![None; students.people.len()];
    let (mut absent, mut unknown) = (Vec::new(), Vec::new());
    for (matched, time) in rows.iter().zip(written) {
        let time = time.map(|time| time.start(&due.zone)).transpose();
        let time = time.map_err(|message| table.error(matched.row, message))?;
        if time.is_some() && matched.indices.is_empty() {
            if matched.is_absent { &mut absent } else { &mut unknown }.push(&matched.person);
        }
        for &index in &matched.indices {
            times[index] = times[index].max(time);
        }
    }
    let (file, named) = (&table.file, |people: &[&Person]| {
        let people: Vec<String> = people.iter().map(ToString::to_string).collect();
        text::some_of(&people.iter().map(String::as_str).collect::<Vec<_>>(), MAX_NAMED)
    });
    if let Some(first) = unknown.first() {
        warnings.push(format!(
            "{file}: nobody who submitted matches {}, so no time was taken from there; for {}, {}",
            named(&unknown),
            first.id,
            students.advice(first)
        ));
    }
    if !absent.is_empty() {
        warnings.push(format!(
            "{file}: there is a time but no submission for {}; check that the download is complete",
            named(&absent)
        ));
    }
    Ok(times)
}

/// Each student's own deadline. Of several, the latest holds.
fn read_extensions(
    path: &Path,
    due: &DueDate,
    students: &StudentIndex,
    deadlines: &mut [Option<Timestamp>],
    warnings: &mut Vec<String>,
) -> Result<(), AuthorError> {
    let titles = [&DUE_TITLES[..], &DAYS_TITLES[..]].concat();
    let table = Table::read(path, "student,due", rate_header_with(&titles))?;
    let times = table.times(table.column(&DUE_TITLES))?;
    let days = table.column(&DAYS_TITLES);
    for (matched, time) in students.match_rows(&table)?.into_iter().zip(times) {
        let refuse = |message: String| table.error(matched.row, message);
        let deadline = match (time, whole_days(&table, matched.row, days)?) {
            (Some(time), None) => Some(time.end(&due.zone).map_err(refuse)?),
            (None, Some(days)) => due.days_after(due.last, days),
            _ => None,
        };
        let Some(deadline) = deadline else {
            let help = "give either a new date under `due` or a number under `days`";
            return Err(refuse("this row gives no single extension".to_owned()).help(help));
        };
        if deadline < due.last {
            let message = format!("{} is before the due date", due.format(deadline));
            return Err(refuse(message).help("check the date, and --due"));
        }
        let (file, person) = (&table.file, &matched.person);
        if matched.indices.is_empty() && matched.is_absent {
            warnings.push(format!(
                "{file}: {person} has an extension but no submission; grade again when it comes"
            ));
        } else if matched.indices.is_empty() {
            warnings.push(format!(
                "{file}: {person} matches nobody who submitted, so this extension was not given; {}",
                students.advice(person)
            ));
        }
        for index in matched.indices {
            deadlines[index] = deadlines[index].max(Some(deadline));
        }
    }
    Ok(())
}

fn whole_days(table: &Table, row: &Row, column: Option<usize>) -> Result<Option<i64>, AuthorError> {
    match table.points(row, column).map(|days| days.map(|days| days.hundredths())) {
        Ok(None) => Ok(None),
        Ok(Some(hundredths)) if hundredths % 100 == 0 => Ok(Some(hundredths / 100)),
        _ => {
            let message = format!("`{}` is not a whole number of days", row.get(column));
            Err(table.error(row, message).help("for part of a day, give the time under `due`"))
        }
    }
}
