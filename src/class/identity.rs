//! The columns of a table that say which student a row is about.

use std::collections::HashSet;

use itertools::Itertools;

use super::matching::contradictions;
use crate::model::{AuthorError, Person};
use crate::submission::SubmissionRef;
use crate::submission::platform::{Export, participant_number};
use crate::submission::table::{Row, Table};

/// The titles of columns that hold an id. The first that a row fills is the student's main id.
const ID_TITLES: &str = "student, id, identifier, identifiant, identificador, username, student id, \
    user id, org defined id, sis user id, sis login id, sid, id number, student number, login, \
    net id, roster identifier, github username, student repository name, email, email address";
const NAME_TITLES: [&str; 6] =
    ["full name", "name", "student name", "nom complet", "nombre completo", "vollständiger name"];

pub struct IdentityColumns {
    ids: Vec<usize>,
    name: Vec<usize>,
    /// The first and the last name, even beside a whole one.
    name_parts: Vec<usize>,
}

impl IdentityColumns {
    pub fn new(header: &Row) -> IdentityColumns {
        let first = header.column(&["first name", "given name"]);
        let last = header.column(&["last name", "surname", "family name"]);
        let whole = header.column(&NAME_TITLES).map(|column| vec![column]);
        let name_parts: Vec<usize> = first.into_iter().chain(last).collect();
        let name = whole.unwrap_or_else(|| name_parts.clone());
        let ids = ID_TITLES.split(", ").filter_map(|title| header.column(&[title]));
        IdentityColumns {
            ids: ids.filter(|id| !name.contains(id)).unique().collect(),
            name,
            name_parts,
        }
    }

    pub fn contains(&self, column: usize) -> bool {
        self.ids.contains(&column)
            || self.name.contains(&column)
            || self.name_parts.contains(&column)
    }

    /// `None` when the row names nobody.
    pub fn person(&self, row: &Row) -> Option<Person> {
        let ids = self.ids.iter().map(|&column| bare_id(row.get(column)));
        let mut ids: Vec<&str> = ids.filter(|id| !id.is_empty()).collect();
        let parts: Vec<&str> = self.name.iter().map(|&column| row.get(column)).collect();
        let mut name = parts.join(" ").trim().to_owned();
        // A `student` column beside an id may hold the name.
        if name.is_empty() && ids.len() > 1 && ids[0].contains([' ', ',']) {
            name = ids.remove(0).to_owned();
        }
        let id = ids.first().copied().or(Some(name.as_str()).filter(|name| !name.is_empty()))?;
        let aliases = ids.iter().skip(1).map(|alias| alias.to_string()).collect();
        Some(Person { aliases, ..Person::new(id).named(&name) })
    }

    pub fn required_person(&self, table: &Table, row: &Row) -> Result<Person, AuthorError> {
        self.person(row)
            .ok_or_else(|| table.error(row, "this row names no student").help("give an id"))
    }
}

/// Refuses a worksheet that lists the download's students, but all under other ids. Its ids are made
/// for each assignment, so its times and its column for grades are another assignment's.
pub fn check_same_assignment(
    Export { table, platform, layout }: &Export,
    download_platform: &str,
    submissions: &[SubmissionRef],
) -> Result<(), AuthorError> {
    if layout.deadlines.is_none() || platform.id != download_platform {
        return Ok(());
    }
    let columns = IdentityColumns::new(&table.header);
    let listed = table.rows.iter().filter_map(|row| columns.person(row));
    let (ids, names): (HashSet<_>, HashSet<_>) = listed.map(|p| (p.id, p.name)).unzip();
    let owners = || submissions.iter().filter(|s| s.group.is_none()).flat_map(|s| &s.owners);
    let is_named = |owner: &Person| owner.name.is_some() && names.contains(&owner.name);
    if owners().any(is_named) && !owners().any(|owner| ids.contains(&owner.id)) {
        let error = AuthorError::new("this worksheet is of another assignment than the download");
        return Err(error.in_file(&table.file).help("download both from the same assignment"));
    }
    Ok(())
}

/// Refuses a row whose id and name are two students', as after sorting one column alone. A platform
/// goes by its ids, so its export is not checked.
pub fn check_rows_name_one_student(
    export: &Export,
    submitters: &[Person],
    absent: &[Person],
) -> Result<(), AuthorError> {
    if export.is_from_platform() {
        return Ok(());
    }
    let (table, known) = (&export.table, [submitters, absent].concat());
    let identity = IdentityColumns::new(&table.header);
    let (rows, people): (Vec<&Row>, Vec<Person>) =
        table.rows.iter().filter_map(|row| Some((row, identity.person(row)?))).unzip();
    for (row, found) in rows.into_iter().zip(contradictions(&people, &known)) {
        // A submitter without a name may be the very person who seems absent.
        let found =
            found.filter(|&(one, other)| other < submitters.len() || known[one].name.is_some());
        if let Some((one, other)) = found {
            let message =
                format!("this row names two students, {} and {}", known[one], known[other]);
            return Err(table
                .error(row, message)
                .help("check whether one column was sorted alone"));
        }
    }
    Ok(())
}

/// Everyone who has a submission.
pub fn owners(submissions: &[SubmissionRef]) -> Vec<Person> {
    submissions.iter().flat_map(|submission| submission.owners.iter().cloned()).collect()
}

/// Without Brightspace's `#`, a spreadsheet's `'` or Moodle's `Participant`.
pub fn bare_id(written: &str) -> &str {
    participant_number(written).unwrap_or(written.trim_start_matches(['#', '\'']))
}

/// Rates a row as the header of a table of students: by its number of identity columns.
pub fn rate_header(row: &Row) -> usize {
    let columns = IdentityColumns::new(row);
    columns.ids.len() + columns.name.len()
}

/// The same, for a table that also needs a column with one of these titles.
pub fn rate_header_with(titles: &[&str]) -> impl Fn(&Row) -> usize {
    |row| row.column(titles).map_or(0, |_| rate_header(row))
}
