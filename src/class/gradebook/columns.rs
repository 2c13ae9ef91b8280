//! Telling from a gradebook's header whose export it is, and which column takes the scores.

use crate::class::people::{Who, participant};
use crate::class::sheet::{Row, Sheet, number};
use crate::model::{AuthorError, Platform, Points};
use crate::text;

#[derive(Clone)]
pub struct Column {
    pub index: usize,
    /// Without the platform's id and notes.
    title: String,
    pub maximum: Option<Points>,
}

/// Gives the title and the maximum of the column at an index, if it takes scores.
type Reader = for<'s> fn(&'s Sheet, usize) -> Option<(&'s str, Option<Points>)>;

const READERS: [(Platform, Reader); 5] = [
    (Platform::Moodle, moodle),
    (Platform::Blackboard, blackboard),
    (Platform::Brightspace, brightspace),
    (Platform::Canvas, canvas),
    (Platform::Plain, plain),
];

pub fn find(
    sheet: &Sheet,
    wanted: Option<&str>,
    assignment: &str,
) -> Result<(Platform, Column), AuthorError> {
    let who = Who::of(&sheet.header);
    let read = |reader: Reader| -> Vec<Column> {
        let column = |index| {
            let (title, maximum) = reader(sheet, index)?;
            let maximum = maximum.filter(|maximum| *maximum > Points::ZERO);
            Some(Column { index, title: title.trim().to_owned(), maximum })
        };
        (0..sheet.header.values().count())
            .filter(|&index| !who.covers(index))
            .filter_map(column)
            .collect()
    };
    let readings = READERS.into_iter().map(|(platform, reader)| (platform, read(reader)));
    let (platform, mut columns) =
        readings.into_iter().find(|(_, columns)| !columns.is_empty()).unwrap_or_default();
    // A column that the instructor added has no id from the platform yet.
    let is_added = |added: &Column| {
        Some(&*added.title) == wanted && columns.iter().all(|c| c.index != added.index)
    };
    columns.extend(read(plain).into_iter().find(is_added));
    Ok((platform, choose(sheet, columns, wanted, assignment)?))
}

/// The worksheet has one grade. In any language, the maximum stands after it in every row.
fn moodle(sheet: &Sheet, index: usize) -> Option<(&str, Option<Points>)> {
    let first = sheet.rows.first().filter(|row| row.values().any(|v| participant(v).is_some()))?;
    let is_maximum = |&index: &usize| {
        let value = first.get(index);
        value.contains(['.', ','])
            && number(value).is_ok()
            && sheet.rows.iter().all(|row| row.get(index) == value)
    };
    let maximum = sheet.column(&["maximum grade"]);
    let maximum = maximum.or_else(|| (1..first.values().count()).rfind(is_maximum));
    let grade = sheet.column(&["grade"]).or(maximum.and_then(|index| index.checked_sub(1)))?;
    (index == grade).then(|| (sheet.header.get(index), number(first.get(maximum)).ok()))
}

/// `Lab 2 [Total Pts: 20 Score] |31337`. The maximum of a calculated column is "up to" some number.
fn blackboard(sheet: &Sheet, index: usize) -> Option<(&str, Option<Points>)> {
    let (title, id) = sheet.header.get(index).rsplit_once('|')?;
    let (title, note) = title.rsplit_once('[').unwrap_or((title, ""));
    let takes_scores = id.trim().parse::<u64>().is_ok() && !note.contains("up to");
    takes_scores.then(|| (title, number_after(note, ":")))
}

/// `Lab 2 Points Grade <Numeric MaxPoints:20>`.
fn brightspace(sheet: &Sheet, index: usize) -> Option<(&str, Option<Points>)> {
    let header = sheet.header.get(index);
    let lower = header.to_ascii_lowercase();
    let end = lower.rfind(" points grade")?;
    Some((&header[..end], number_after(&lower[end..], "points:")))
}

/// `Lab 2 (5150)`.
fn canvas(sheet: &Sheet, index: usize) -> Option<(&str, Option<Points>)> {
    let (title, id) = sheet.header.get(index).strip_suffix(')')?.rsplit_once('(')?;
    let is_canvas = id.parse::<u64>().is_ok() && sheet.column(&["id"]).is_some();
    is_canvas.then(|| (title, points_possible(sheet, index)))
}

fn plain(sheet: &Sheet, index: usize) -> Option<(&str, Option<Points>)> {
    Some((sheet.header.get(index), points_possible(sheet, index)))
}

pub fn is_points_possible(row: &Row) -> bool {
    row.values().take(8).any(|value| value.eq_ignore_ascii_case("points possible"))
}

/// Canvas puts this row first, or after the posting policies.
fn points_possible(sheet: &Sheet, index: usize) -> Option<Points> {
    let row = sheet.rows.iter().take(3).find(|row| is_points_possible(row))?;
    maximum(row.get(index))
}

fn number_after(note: &str, label: &str) -> Option<Points> {
    maximum(note.split_once(label)?.1.trim_start().split([' ', ']', '>']).next()?)
}

/// Platforms write two decimals at most, so `1,000` is a thousand.
fn maximum(written: &str) -> Option<Points> {
    number(written).or_else(|_| number(&written.replace(',', ""))).ok()
}

fn choose(
    sheet: &Sheet,
    columns: Vec<Column>,
    wanted: Option<&str>,
    assignment: &str,
) -> Result<Column, AuthorError> {
    let header = |column: &Column| sheet.header.get(column.index);
    let name = wanted.unwrap_or(assignment);
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        format!(" {} ", words.collect::<Vec<_>>().join(" ").to_lowercase())
    };
    let tests: [&dyn Fn(&Column) -> bool; 4] = [
        &|column| header(column) == name || column.title == name,
        &|column| [header(column), &column.title].map(words).contains(&words(name)),
        &|column| wanted.is_some() && words(header(column)).contains(&words(name)),
        &|_| wanted.is_none() && columns.len() == 1,
    ];
    let passing =
        |test: &dyn Fn(&Column) -> bool| columns.iter().filter(|c| test(c)).collect::<Vec<_>>();
    let found = tests.into_iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default();
    let (message, choices) = match (found.as_slice(), wanted) {
        ([column], _) => return Ok((*column).clone()),
        ([], Some(wanted)) => {
            (format!("no column for scores is called `{wanted}`"), columns.iter().collect())
        }
        ([], None) => ("it is not clear which column to fill".to_owned(), columns.iter().collect()),
        _ => (format!("several columns are called `{name}`"), found),
    };
    let help = if choices.is_empty() {
        "create the assignment on the platform, and export the gradebook again".to_owned()
    } else {
        let titles = choices.iter().map(|column| format!("\"{}\"", header(column)));
        format!("give --column with {}", text::list(titles, "or"))
    };
    Err(AuthorError::new(message).in_file(&sheet.file).help(help))
}
