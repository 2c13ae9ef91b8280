//! Each student's deadline and time of submission. File dates are never used.

use std::path::Path;

use itertools::Itertools;
use jiff::Timestamp;

use super::identity::{check_same_assignment, rate_header_with};
use super::index::{RowMatch, StudentIndex};
use super::late::{DueDate, LatePolicy};
use super::slip_days::SlipDays;
use super::staff_table::{self, listed, unread_columns};
use crate::disk;
use crate::model::{AuthorError, Note, Question};
use crate::results::ScorePolicy;
use crate::submission::SubmissionRef;
use crate::submission::platform::Export;
use crate::submission::table::Table;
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

pub struct TimingSources<'a> {
    pub policy: &'a LatePolicy,
    /// The id of the download's platform.
    pub platform: &'a str,
    pub times: Option<&'a Path>,
    /// Used if it is a worksheet, which has times and deadlines.
    pub gradebook: Option<&'a Export>,
    pub extensions: Option<&'a Path>,
}

/// A policy for each of `students`, with its timing filled in where that is known.
pub fn late_policies(
    sources: &TimingSources,
    submissions: &[SubmissionRef],
    students: &StudentIndex,
    mut slip_days: Option<&mut SlipDays>,
    warnings: &mut Vec<Question>,
) -> Result<Vec<ScorePolicy>, AuthorError> {
    let (due, count) = (&sources.policy.due, students.people.len());
    let mut read = |path: &Path, example, columns: &[&[&str]]| {
        let (bytes, titles) = (disk::read(path)?, columns.concat());
        let export = staff_table::parse(
            (path, &bytes),
            example,
            rate_header_with(&titles),
            students,
            warnings,
        )?;
        let used: Vec<_> = columns.iter().map(|titles| export.table.column(titles)).collect();
        warnings.extend(unread_columns(&export, &used));
        Ok::<_, AuthorError>(export)
    };
    let times_file = sources
        .times
        .map(|path| read(path, "student,submitted", &[&SUBMITTED_TITLES]))
        .transpose()?;
    let extensions = sources
        .extensions
        .map(|path| read(path, "student,due", &[&DUE_TITLES, &DAYS_TITLES]))
        .transpose()?;
    for export in times_file.iter().chain(&extensions) {
        check_same_assignment(export, sources.platform, submissions)?;
    }
    let worksheet = sources.gradebook.filter(|export| export.layout.deadlines.is_some());
    // The same file may be given as both.
    let exports = times_file.iter().chain(worksheet).unique_by(|export| &export.table.file);
    let tables = exports.map(|export| Ok((export, students.match_rows(&export.table)?)));
    let tables: Vec<_> = tables.collect::<Result<_, AuthorError>>()?;

    let mut policies = vec![ScorePolicy::default(); count];
    let mut deadlines = vec![None; count];
    for (export, rows) in &tables {
        read_own_deadlines(export, rows, due, &mut deadlines, &mut policies)?;
    }
    match &extensions {
        Some(export)
            if !export.layout.score_columns.is_empty() && export.layout.deadlines.is_some() =>
        {
            let rows = students.match_rows(&export.table)?;
            read_own_deadlines(export, &rows, due, &mut deadlines, &mut policies)?;
        }
        Some(export) => read_extensions(&export.table, due, students, &mut deadlines, warnings)?,
        None => {}
    }
    let mut times = vec![None; count];
    for (export, rows) in &tables {
        let found =
            read_times(&export.table, rows, sources.policy, &deadlines, students, warnings)?;
        times.iter_mut().zip(found).for_each(|(time, found)| *time = time.or(found));
    }
    students.share_within_groups(&mut times);
    let mut group_deadlines = deadlines.clone();
    students.share_within_groups(&mut group_deadlines);
    let owned =
        submissions.iter().flat_map(|submission| submission.owners.iter().map(move |_| submission));
    let mut untimed = Vec::new();
    for (index, (submission, policy)) in owned.zip(&mut policies).enumerate() {
        let deadline = deadlines[index].unwrap_or(due.last);
        policy.notes.extend(
            deadlines[index].map(|d| Note::new("due-date", format!("Due {}.", due.format(d)))),
        );
        let recorded = submission.submitted.clone().filter(|_| times[index].is_none());
        let recorded = recorded.map(|time| sources.policy.submission_time(&time?, deadline));
        let recorded = recorded.transpose().map_err(|problem| {
            let student = &students.people[index];
            AuthorError::new(format!("the download's time for {student} is not certain: {problem}"))
                .help("give the students' ids and times in a --times file")
        })?;
        if let Some(submitted) = times[index].or(recorded) {
            let days_late = sources.policy.days_late(deadline, submitted);
            let pay =
                |table: &mut &mut SlipDays| table.pay(index, &students.people[index].id, days_late);
            let slip_days = slip_days.as_mut().map_or(0, pay);
            policy.timing = Some(sources.policy.timing(deadline, submitted, slip_days));
            if days_late > 0 && group_deadlines[index] > deadlines[index] {
                let message = "Late, though another member of the group has an extension; \
                               to share it, give it under the group's name.";
                policy.notes.push(Note::for_review("group-extension", message));
            }
            continue;
        }
        untimed.push(students.people[index].id.as_str());
        if submission.marked_late {
            let message = "Marked late, but no time is known, so no penalty was taken.";
            policy.notes.push(Note::for_review("late-without-time", message));
        }
    }
    if !untimed.is_empty() {
        let message = format!(
            "no time of submission is known for {}, so no late penalty was taken from them; \
             give their ids and times in a --times file",
            text::some_of(&untimed, 3)
        );
        warnings.push(Question::warning("no-time", untimed.join(" "), message));
    }
    Ok(policies)
}

/// Takes the overrides and extensions from a worksheet. Of several deadlines, the latest holds.
fn read_own_deadlines(
    Export { table, layout, .. }: &Export,
    rows: &[RowMatch],
    due: &DueDate,
    deadlines: &mut [Option<Timestamp>],
    policies: &mut [ScorePolicy],
) -> Result<(), AuthorError> {
    let Some(columns) = &layout.deadlines else { return Ok(()) };
    let written = table.times(columns.due)?;
    let overrides: Vec<_> = written.iter().map(|time| time.as_ref()?.end(&due.zone).ok()).collect();
    // Rows without an override show the assignment's date. Unless that is --due, an earlier date
    // may be one that the instructor has since moved for everyone.
    let is_due = |deadline: Timestamp| deadline.duration_since(due.last).abs().as_secs() < 60;
    let allows_earlier = overrides.iter().flatten().any(|&deadline| is_due(deadline));
    for ((matched, status), own) in rows.iter().zip(&columns.statuses).zip(overrides) {
        if matched.indices.is_empty() {
            continue;
        }
        let extension = status.extension.clone().map(|until| until?.end(&due.zone)).transpose();
        let extension = extension.map_err(|problem| table.error(matched.row, problem))?;
        let deadline = own.max(extension).filter(|&deadline| {
            !is_due(deadline) && (deadline > due.last || (allows_earlier && own.is_some()))
        });
        for &index in &matched.indices {
            deadlines[index] = deadlines[index].max(deadline);
            policies[index].notes.extend(status.note.clone());
        }
    }
    Ok(())
}

/// The latest time in the file for each student. It may list others too, as a worksheet does.
fn read_times(
    table: &Table,
    rows: &[RowMatch],
    policy: &LatePolicy,
    deadlines: &[Option<Timestamp>],
    students: &StudentIndex,
    warnings: &mut Vec<Question>,
) -> Result<Vec<Option<Timestamp>>, AuthorError> {
    let written = table.times(table.column(&SUBMITTED_TITLES))?;
    let mut times = vec![None; students.people.len()];
    let (mut absent, mut unknown) = (Vec::new(), Vec::new());
    for (matched, time) in rows.iter().zip(written) {
        let Some(time) = time else { continue };
        if matched.indices.is_empty() {
            if matched.is_absent { &mut absent } else { &mut unknown }.push(&matched.person);
        }
        for &index in &matched.indices {
            let time = policy.submission_time(&time, deadlines[index].unwrap_or(policy.due.last));
            let time = time.map_err(|problem| table.error(matched.row, problem))?;
            times[index] = times[index].max(Some(time));
        }
    }
    let [unknown_names, absent_names] =
        [&unknown, &absent].map(|people| people.iter().map(ToString::to_string).collect_vec());
    if let Some(first) = unknown.first() {
        let (names, advice) = (listed(&unknown_names), students.advice(first));
        let message = format!(
            "nobody who submitted matches {names}, so no time was taken from there; for {}, {advice}",
            first.id
        );
        warnings.push(table.warning("time-unmatched", &unknown_names.join(" "), message));
    }
    if !absent.is_empty() {
        let names = listed(&absent_names);
        let message = format!(
            "there is a time but no submission for {names}; check that the download is complete"
        );
        warnings.push(table.warning("time-without-submission", &absent_names.join(" "), message));
    }
    Ok(times)
}

/// Each student's own deadline. Of several, the latest holds.
fn read_extensions(
    table: &Table,
    due: &DueDate,
    students: &StudentIndex,
    deadlines: &mut [Option<Timestamp>],
    warnings: &mut Vec<Question>,
) -> Result<(), AuthorError> {
    let (dates, days) = (table.column(&DUE_TITLES), table.column(&DAYS_TITLES));
    let (times, mut blank) = (table.times(dates)?, Vec::new());
    for (matched, time) in students.match_rows(table)?.into_iter().zip(times) {
        let refuse = |message: String| table.error(matched.row, message);
        let has_short_year = time.as_ref().is_some_and(|time| time.has_short_year);
        let help = "for part of a day, give the time under `due`";
        let deadline = match (
            time,
            table.whole_number(matched.row, days).map_err(|error| error.help(help))?,
        ) {
            (None, None) => {
                // A dash says that there is none, but an empty cell may have been forgotten.
                let is_blank =
                    [dates, days].iter().all(|column| matched.row.get(*column).is_empty());
                blank.extend(is_blank.then_some(matched.person.id));
                continue;
            }
            (Some(time), None) => Some(time.end(&due.zone).map_err(refuse)?),
            (None, Some(days)) => due.days_after(due.last, days.into()),
            (Some(_), Some(_)) => None,
        };
        let Some(deadline) = deadline else {
            let help = "give either a new date under `due` or a number under `days`";
            return Err(refuse("this row gives no single extension".to_owned()).help(help));
        };
        if has_short_year && due.days_after(due.last, 366).is_some_and(|limit| deadline > limit) {
            let message = format!("this reads as {}, far from the due date", due.format(deadline));
            return Err(refuse(message).help("write the year in full"));
        }
        if deadline < due.last {
            let message = format!("{} is before the due date", due.format(deadline));
            return Err(refuse(message).help("check the date, and --due"));
        }
        let person = &matched.person;
        if matched.indices.is_empty() && matched.is_absent {
            let message =
                format!("{person} has an extension but no submission; grade again when it comes");
            warnings.push(table.warning("extension-without-submission", &person.id, message));
        } else if matched.indices.is_empty() {
            let advice = students.advice(person);
            let message = format!(
                "{person} matches nobody who submitted, so this extension was not given; {advice}"
            );
            warnings.push(table.warning("extension-unmatched", &person.id, message));
        }
        for index in matched.indices {
            deadlines[index] = deadlines[index].max(Some(deadline));
        }
    }
    if !blank.is_empty() {
        let message = format!(
            "no date and no days are given for {}, so they have no extension",
            listed(&blank)
        );
        warnings.push(table.warning("extension-blank", &blank.join(" "), message));
    }
    Ok(())
}
