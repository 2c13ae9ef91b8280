//! When each student's work was due, and when it came. File dates are never used.

use std::path::Path;

use jiff::Timestamp;

use super::late::{Due, LatePolicy};
use super::people::participant;
use super::register::{Register, needing};
use super::sheet::{Row, Sheet};
use super::terms::{Terms, Timing};
use crate::model::{AuthorError, Note, Person, Setting};
use crate::submission::{Moment, Parcel};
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

pub struct Sources<'a> {
    pub policy: &'a LatePolicy,
    pub times: Option<&'a Path>,
    pub extensions: Option<&'a Path>,
}

/// Fills in the timing of every student in `register`, or says why it cannot.
pub fn assess(
    sources: &Sources,
    parcels: &[Parcel],
    register: &Register,
    terms: &mut [Terms],
    setting: &mut Setting,
) -> Result<(), AuthorError> {
    let due = &sources.policy.due;
    let (mut times, mut deadlines) = (vec![None; terms.len()], vec![None; terms.len()]);
    if let Some(path) = sources.times {
        let sheet = Sheet::read(path, "student,submitted", needing(&SUBMITTED_TITLES))?;
        times = read_times(&sheet, due, register, &mut setting.warnings)?;
        read_statuses(&sheet, due, register, &mut deadlines, terms)?;
    }
    register.share_within_groups(&mut times);
    if let Some(path) = sources.extensions {
        read_extensions(path, due, register, &mut deadlines, &mut setting.warnings)?;
    }
    let mut group_deadlines = deadlines.clone();
    register.share_within_groups(&mut group_deadlines);
    let seats = parcels.iter().flat_map(|parcel| parcel.owners.iter().map(move |_| parcel));
    let mut untimed = Vec::new();
    for (place, (parcel, terms)) in seats.zip(terms.iter_mut()).enumerate() {
        let deadline = deadlines[place].unwrap_or(due.last);
        terms.notes.extend(deadlines[place].map(|d| Note::new(format!("Due {}.", due.show(d)))));
        let recorded = parcel.submitted.as_ref().and_then(|moment| moment.start(&due.zone).ok());
        if let Some(submitted) = times[place].or(recorded) {
            let days_late = sources.policy.days_late(deadline, submitted);
            terms.timing = Some(Timing { deadline, submitted, days_late });
            if days_late > 0 && group_deadlines[place] > deadlines[place] {
                let message = "Late, though another member of the group has an extension; \
                               to share it, give it under the group's name.";
                terms.notes.push(Note::for_review(message));
            }
            continue;
        }
        untimed.push(register.people[place].id.as_str());
        if parcel.marked_late {
            let message = "Marked late, but no time is known, so no penalty was taken.";
            terms.notes.push(Note::for_review(message));
        }
    }
    if !untimed.is_empty() {
        setting.warnings.push(format!(
            "no time of submission is known for {}, so no late penalty was taken from them; \
             give their ids and times in a --times file",
            text::some_of(&untimed, 3)
        ));
    }
    Ok(())
}

/// The latest time in the file for each student. It may list others too, as a worksheet does.
fn read_times(
    sheet: &Sheet,
    due: &Due,
    register: &Register,
    warnings: &mut Vec<String>,
) -> Result<Vec<Option<Timestamp>>, AuthorError> {
    let moments = sheet.moments(sheet.column(&SUBMITTED_TITLES))?;
    let mut times = vec![None; register.people.len()];
    let (mut absent, mut unknown) = (Vec::new(), Vec::new());
    for (mention, moment) in register.mentions(sheet)?.into_iter().zip(moments) {
        let time = moment.map(|moment| moment.start(&due.zone)).transpose();
        let time = time.map_err(|message| sheet.error(mention.row, message))?;
        if time.is_some() && mention.places.is_empty() {
            if mention.is_absent { &mut absent } else { &mut unknown }.push(mention.person);
        }
        for place in mention.places {
            times[place] = times[place].max(time);
        }
    }
    let (file, named) = (&sheet.file, |people: &[Person]| {
        let people: Vec<String> = people.iter().map(Person::to_string).collect();
        text::some_of(&people.iter().map(String::as_str).collect::<Vec<_>>(), MAX_NAMED)
    });
    if let Some(first) = unknown.first() {
        warnings.push(format!(
            "{file}: nobody who submitted matches {}, so no time was taken from there; for {}, {}",
            named(&unknown),
            first.id,
            register.advice(first)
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

/// Moodle's worksheet tells of drafts and extensions in its status, as in
/// `Submitted for grading - Extension granted until: Friday, 6 March 2026, 11:59 PM`.
fn read_statuses(
    sheet: &Sheet,
    due: &Due,
    register: &Register,
    deadlines: &mut [Option<Timestamp>],
    terms: &mut [Terms],
) -> Result<(), AuthorError> {
    let column = sheet.column(&["status"]);
    let mentions = register.mentions(sheet)?.into_iter();
    for mention in mentions.filter(|m| m.row.values().any(|value| participant(value).is_some())) {
        let status = mention.row.get(column);
        // In any language, only an extension has a date, and it comes last.
        let until = status.rsplit_once(" - ").and_then(|(_, last)| Moment::parse(last, None).ok());
        let until = until.and_then(|until| until.end(&due.zone).ok());
        let is_doubtful =
            status.starts_with("Draft") || (status.contains("Extension") && until.is_none());
        let doubt = || format!("Moodle's status is \"{}\".", text::excerpt(status, 200));
        for place in mention.places {
            deadlines[place] = deadlines[place].max(until.filter(|until| *until > due.last));
            terms[place].notes.extend(is_doubtful.then(doubt).map(Note::for_review));
        }
    }
    Ok(())
}

/// Each student's own deadline. Of several, the latest holds.
fn read_extensions(
    path: &Path,
    due: &Due,
    register: &Register,
    deadlines: &mut [Option<Timestamp>],
    warnings: &mut Vec<String>,
) -> Result<(), AuthorError> {
    let titles = [&DUE_TITLES[..], &DAYS_TITLES[..]].concat();
    let sheet = Sheet::read(path, "student,due", needing(&titles))?;
    let moments = sheet.moments(sheet.column(&DUE_TITLES))?;
    let days = sheet.column(&DAYS_TITLES);
    for (mention, moment) in register.mentions(&sheet)?.into_iter().zip(moments) {
        let refuse = |message: String| sheet.error(mention.row, message);
        let deadline = match (moment, whole_days(&sheet, mention.row, days)?) {
            (Some(moment), None) => Some(moment.end(&due.zone).map_err(refuse)?),
            (None, Some(days)) => due.days_after(due.last, days),
            _ => None,
        };
        let Some(deadline) = deadline else {
            let help = "give either a new date under `due` or a number under `days`";
            return Err(refuse("this row gives no single extension".to_owned()).help(help));
        };
        if deadline < due.last {
            let message = format!("{} is before the due date", due.show(deadline));
            return Err(refuse(message).help("check the date, and --due"));
        }
        let (file, person) = (&sheet.file, &mention.person);
        if mention.places.is_empty() && mention.is_absent {
            warnings.push(format!(
                "{file}: {person} has an extension but no submission; grade again when it comes"
            ));
        } else if mention.places.is_empty() {
            warnings.push(format!(
                "{file}: {person} matches nobody who submitted, so this extension was not given; {}",
                register.advice(person)
            ));
        }
        for place in mention.places {
            deadlines[place] = deadlines[place].max(Some(deadline));
        }
    }
    Ok(())
}

fn whole_days(sheet: &Sheet, row: &Row, column: Option<usize>) -> Result<Option<i64>, AuthorError> {
    match sheet.points(row, column).map(|days| days.map(|days| days.hundredths())) {
        Ok(None) => Ok(None),
        Ok(Some(hundredths)) if hundredths % 100 == 0 => Ok(Some(hundredths / 100)),
        _ => {
            let message = format!("`{}` is not a whole number of days", row.get(column));
            Err(sheet.error(row, message).help("for part of a day, give the time under `due`"))
        }
    }
}
