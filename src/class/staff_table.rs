//! Reading a table that staff typed, so that each of its cells is used or named in a warning.

use std::path::Path;

use itertools::Itertools;

use super::identity::{IdentityColumns, check_rows_name_one_student};
use super::index::StudentIndex;
use super::matching::{Match, match_people, names_differ};
use crate::model::{AuthorError, Points, Question};
use crate::submission::platform::Export;
use crate::submission::table::{Row, Table, normalize, parse_points};
use crate::text;

/// The words of the labels of rows that sum a sheet up. They count only where no student is named.
const SUMMARY_WORDS: &str = "average avg mean median total totals sum min minimum max maximum count \
    std dev stdev standard deviation class points possible out of highest lowest mittelwert \
    durchschnitt summe moyenne somme promedio media média suma gemiddelde";
/// How many titles or rows a warning lists.
pub const MAX_NAMED: usize = 10;

/// As [`Export::parse`]. Of a table that is no platform's export, it leaves out the rows that are
/// about no student, and refuses a row that is about two.
pub fn parse(
    (path, bytes): (&Path, &[u8]),
    example: &str,
    rate_header: impl Fn(&Row) -> usize,
    students: &StudentIndex,
    warnings: &mut Vec<Question>,
) -> Result<Export, AuthorError> {
    let mut export = Export::parse(path, bytes, example, rate_header)?;
    warnings.extend(export.table.warnings.clone());
    if export.is_from_platform() {
        return Ok(export);
    }
    let Table { header, rows, .. } = &mut export.table;
    rows.retain(|row| !row.values().eq(header.values()));
    warnings.extend(remove_summary_rows(&mut export.table, students));
    check_rows_name_one_student(&export, &students.people, &students.absent)?;
    warnings.extend(students_above_header(&export.table, students));
    warnings.extend(other_names(&export.table, students));
    Ok(export)
}

/// Names the columns that have something in them, and neither name students nor are `used`.
pub fn unread_columns(export: &Export, used: &[Option<usize>]) -> Option<Question> {
    let Export { table, .. } = export;
    let titles = unread(table, used).map(|column| match table.header.get(column) {
        "" => "a column without a title".to_owned(),
        title => format!("`{title}`"),
    });
    let titles: Vec<String> = titles.unique().collect();
    if titles.is_empty() || export.is_from_platform() {
        return None;
    }
    let message = format!("nothing is read of {}", listed(&titles));
    Some(table.warning("unread-columns", &titles.join(" "), message))
}

pub fn unread<'t>(table: &'t Table, used: &'t [Option<usize>]) -> impl Iterator<Item = usize> + 't {
    let identity = IdentityColumns::new(&table.header);
    (0..table.width()).filter(move |&column| {
        !identity.contains(column)
            && !used.contains(&Some(column))
            && table.rows.iter().any(|row| row.filled(column).is_some())
    })
}

pub fn listed(items: &[String]) -> String {
    text::some_of(&items.iter().map(String::as_str).collect::<Vec<_>>(), MAX_NAMED)
}

fn remove_summary_rows(table: &mut Table, students: &StudentIndex) -> Option<Question> {
    let (identity, is_known) =
        (IdentityColumns::new(&table.header), students.known_rows(table, &table.rows));
    let end = is_known.iter().rposition(|is_known| *is_known).map_or(0, |last| last + 1);
    let student_rows: Vec<&Row> =
        table.rows.iter().zip(&is_known).filter(|r| *r.1).map(|r| r.0).collect();
    let label =
        |row: &Row| row.values().find(|value| !value.is_empty()).unwrap_or_default().to_owned();
    let is_summary = |index: usize, row: &Row| {
        let person = identity.person(row);
        // A mistyped id has to stop the run.
        let could_be_id = person
            .is_some_and(|person| person.id.contains(|c: char| c.is_ascii_digit() || c == '@'));
        !could_be_id
            && (is_summary_label(&label(row)) || (index >= end && sums_up(row, &student_rows)))
    };
    let rows = table.rows.iter().enumerate();
    let summaries: Vec<bool> =
        rows.map(|(index, row)| !is_known[index] && is_summary(index, row)).collect();
    let (mut labels, mut summaries) = (Vec::new(), summaries.into_iter());
    table.rows.retain(|row| {
        let is_summary = summaries.next() == Some(true);
        labels.extend(is_summary.then(|| format!("`{}`", label(row))));
        !is_summary
    });
    let message =
        format!("no student is named in the row of {}, so it is not read", listed(&labels));
    (!labels.is_empty()).then(|| table.warning("summary-rows", &labels.join(" "), message))
}

fn is_summary_label(label: &str) -> bool {
    let mut words =
        label.split_whitespace().map(normalize).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some()
        && words.all(|word| SUMMARY_WORDS.split_whitespace().any(|known| known == word))
}

/// Whether each number in the row is the mean or the sum of the students' numbers above it. That
/// tells such a row in any language.
fn sums_up(row: &Row, students: &[&Row]) -> bool {
    /// In hundredths: a mean may be shown with one decimal.
    const ROUNDING: i64 = 5;
    let number = |row: &Row, column| parse_points(row.get(column)).ok().map(Points::hundredths);
    let own = (0..row.values().count()).filter_map(|column| Some((column, number(row, column)?)));
    let mut has_evidence = false;
    for (column, value) in own {
        let above: Vec<i64> = students.iter().filter_map(|row| number(row, column)).collect();
        let sum: i64 = above.iter().sum();
        let mean = sum.checked_div(above.len() as i64);
        if ![Some(sum), mean].iter().flatten().any(|wanted| (wanted - value).abs() <= ROUNDING) {
            return false;
        }
        has_evidence |= !above.iter().all_equal() || !above.contains(&value);
    }
    has_evidence
}

fn students_above_header(table: &Table, students: &StudentIndex) -> Option<Question> {
    let identity = IdentityColumns::new(&table.header);
    let rows = table.titles.iter().zip(students.known_rows(table, &table.titles));
    let people = rows.filter(|(_, is_known)| *is_known).filter_map(|(row, _)| identity.person(row));
    let ids: Vec<String> = people.map(|person| person.id).collect();
    let message = format!("the row of {} is above the header, so it is not read", listed(&ids));
    (!ids.is_empty()).then(|| table.warning("rows-above-header", &ids.join(" "), message))
}

/// Rows whose id is a student's, and whose name is nobody's.
fn other_names(table: &Table, students: &StudentIndex) -> Vec<Question> {
    let identity = IdentityColumns::new(&table.header);
    let people: Vec<_> = table.rows.iter().filter_map(|row| identity.person(row)).collect();
    let matches = people.iter().zip(match_people(&people, &students.people));
    let warnings = matches.filter_map(|(listed, found)| {
        let Match::One(index) = found else { return None };
        let student = &students.people[index];
        let message = format!("the row of {listed} counts for {student}; check the name");
        names_differ(listed, student).then(|| table.warning("other-name", &listed.id, message))
    });
    warnings.collect()
}
