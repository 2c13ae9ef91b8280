//! Filling in the instructor's own gradebook export, and changing nothing else in it.

use std::collections::BTreeMap;
use std::path::Path;

use super::people::{Match, Who, find_each, participant};
use super::sheet::{Row, Sheet, number, squashed};
use super::times::SUBMITTED_TITLES;
use crate::model::{AuthorError, Class, Filling, Person, Platform, Points, Student};
use crate::text;

pub struct Gradebook {
    sheet: Sheet,
    platform: Platform,
    column: Column,
    file_name: String,
}

#[derive(Clone)]
struct Column {
    index: usize,
    /// Without the platform's id and notes.
    title: String,
    maximum: Option<Points>,
}

impl Gradebook {
    /// Without `wanted`, the column is the only one there is, or the one named as the assignment.
    pub fn read(
        path: &Path,
        wanted: Option<&str>,
        assignment: &str,
    ) -> Result<Gradebook, AuthorError> {
        let sheet = Sheet::read(path, "student,score", |row: &Row| Who::of(row).columns())?;
        let (platform, columns) = assignments(&sheet);
        let column = choose(&sheet, columns, wanted, assignment)?;
        let extension = path.extension().map_or("csv".into(), |e| e.to_string_lossy());
        Ok(Gradebook { sheet, platform, column, file_name: format!("gradebook.{extension}") })
    }

    /// Whether this is a Moodle worksheet that says when each student submitted.
    pub fn has_times(&self) -> bool {
        self.platform == Platform::Moodle && self.sheet.column(&SUBMITTED_TITLES).is_some()
    }

    /// The filled-in file, and an account of it.
    pub fn fill(&self, class: &Class, out_of: Option<Points>) -> (Vec<u8>, Filling) {
        let who = Who::of(&self.sheet.header);
        let rows = self.sheet.rows.iter().filter(|row| !is_not_a_student(row));
        let (rows, people): (Vec<&Row>, Vec<Person>) =
            rows.filter_map(|row| Some((row, who.person(row)?))).unzip();
        let mut filling = Filling {
            file: self.file_name.clone(),
            column: self.sheet.header.get(self.column.index).to_owned(),
            out_of: out_of.or(self.column.maximum),
            ..Filling::default()
        };
        let mut claims: Vec<Vec<&Student>> = vec![Vec::new(); rows.len()];
        let mut is_disputed = vec![false; rows.len()];
        for (student, found) in class.students.iter().zip(self.find(class, &rows, &people)) {
            match found {
                Match::One(place) => claims[place].push(student),
                Match::Nobody => filling.no_student.push(student.person.to_string()),
                Match::Several(places) => {
                    places.iter().for_each(|&place| is_disputed[place] = true);
                    let rows = text::list(places.iter().map(|&place| &people[place]), "or");
                    let why = format!("cannot be told from a namesake; might be {rows}");
                    filling.left_alone.push(format!("{}: {why}", student.person));
                }
            }
        }
        let uses_comma = self.uses_decimal_comma();
        let mut values = Vec::new();
        for (place, claimants) in claims.iter().enumerate() {
            let (row, person) = (rows[place], &people[place]);
            match self.score(row, claimants, filling.out_of) {
                _ if claimants.is_empty() && is_disputed[place] => {}
                _ if claimants.is_empty() => filling.no_submission.push(person.to_string()),
                Ok(score) if uses_comma => values.push((row, score.to_string().replace('.', ","))),
                Ok(score) => values.push((row, score.to_string())),
                Err(why) => filling.left_alone.push(format!("{person}: {why}")),
            }
        }
        filling.filled = values.len();
        (self.sheet.rewritten(self.column.index, &values), filling)
    }

    /// Each student's row.
    fn find(&self, class: &Class, rows: &[&Row], people: &[Person]) -> Vec<Match> {
        let sought: Vec<Person> = class.students.iter().map(|s| s.person.clone()).collect();
        let mut found = find_each(&sought, people);
        if (self.platform, class.setting.platform) == (Platform::Canvas, Platform::Canvas) {
            // Canvas's own id settles it, even under a group's name, and no namesake stands in.
            let column = self.sheet.column(&["id"]);
            let places: BTreeMap<&str, usize> =
                rows.iter().map(|row| row.get(column)).zip(0..).collect();
            for (student, found) in class.students.iter().zip(&mut found) {
                match places.get(student.person.id.as_str()) {
                    _ if student.group.is_some() => {}
                    Some(&place) => *found = Match::One(place),
                    None if student.person.aliases.is_empty() => *found = Match::Nobody,
                    None => {}
                }
            }
        }
        found
    }

    /// What to enter in a row, or why to leave it.
    fn score(
        &self,
        row: &Row,
        claimants: &[&Student],
        out_of: Option<Points>,
    ) -> Result<Points, String> {
        let [student] = claimants else {
            let ids = text::list(claimants.iter().map(|student| &student.person.id), "and");
            return Err(format!("matches several submissions, {ids}"));
        };
        if ["ex", "excused", "exempt"].contains(&&*squashed(row.get(self.column.index))) {
            return Err("excused".to_owned());
        }
        let score = student.score.ok_or("ungraded")?;
        if student.unassessed_points > Points::ZERO {
            return Err(format!("{} points are not assessed yet", student.unassessed_points));
        }
        Ok(out_of.map_or(score, |out_of| scaled(score, student.max_score, out_of)))
    }

    /// As the file's own numbers do. With none to go by, semicolons tell.
    fn uses_decimal_comma(&self) -> bool {
        let values = self.sheet.rows.iter().flat_map(Row::values);
        let mut decimals =
            values.filter(|value| value.contains(['.', ',']) && number(value).is_ok());
        decimals.next().map_or(self.sheet.separator == ';', |value| value.contains(','))
    }
}

pub fn scaled(score: Points, maximum: Points, out_of: Points) -> Points {
    out_of.share(&score.fraction_of(maximum))
}

/// Canvas's rows of maximums and of posting policies, and its test student.
pub fn is_not_a_student(row: &Row) -> bool {
    matches!(&*squashed(row.get(0)), "pointspossible" | "studenttest" | "teststudent")
        || (row.get(0).is_empty() && row.values().any(|value| value.ends_with(" Posting")))
}

/// Whose export this is, and its columns that take a score.
fn assignments(sheet: &Sheet) -> (Platform, Vec<Column>) {
    let those = |read: &dyn Fn(usize, &str) -> Option<(&str, Option<Points>)>| -> Vec<Column> {
        let column = |(index, header)| {
            let (title, maximum) = read(index, header)?;
            let maximum = maximum.filter(|maximum| *maximum > Points::ZERO);
            Some(Column { index, title: title.trim().to_owned(), maximum })
        };
        sheet.header.values().enumerate().filter_map(column).collect()
    };
    let first_row = sheet.rows.first();
    if first_row.is_some_and(|row| row.values().any(|value| participant(value).is_some())) {
        // In any language, the maximum stands after the grade and is the same in every row.
        let is_maximum = |&index: &usize| {
            let value = first_row.map_or("", |row| row.get(index));
            value.contains(['.', ','])
                && number(value).is_ok()
                && sheet.rows.iter().all(|row| row.get(index) == value)
        };
        let maximum = sheet.column(&["maximum grade"]);
        let maximum = maximum.or((1..sheet.header.values().count()).rfind(is_maximum));
        let grade = sheet.column(&["grade"]).or(maximum.and_then(|index| index.checked_sub(1)));
        let maximum = first_row.and_then(|row| number(row.get(maximum)).ok());
        return (
            Platform::Moodle,
            those(&|index, header| (Some(index) == grade).then_some((header, maximum))),
        );
    }
    let possible = sheet.rows.iter().find(|row| squashed(row.get(0)) == "pointspossible");
    let maximum = |index| possible.and_then(|row| number(row.get(index)).ok());
    let canvas = those(&|index, header| {
        let (title, id) = header.strip_suffix(')')?.rsplit_once('(')?;
        let is_canvas = id.parse::<u64>().is_ok() && sheet.column(&["id"]).is_some();
        is_canvas.then_some((title, maximum(index)))
    });
    let blackboard = those(&|_, header| {
        let (title, _) = header.rsplit_once('|')?;
        let (title, note) = title.rsplit_once('[').unwrap_or((title, ""));
        // The maximum of a calculated column is "up to" some number.
        (!note.contains("up to")).then_some((title, number_after(note, ":")))
    });
    let brightspace = those(&|_, header| {
        let (title, note) = header.rsplit_once(" Points Grade")?;
        Some((title, number_after(note, "MaxPoints:")))
    });
    let who = Who::of(&sheet.header);
    let others = those(&|index, header| (!who.covers(index)).then_some((header, maximum(index))));
    let known = [
        (Platform::Blackboard, blackboard),
        (Platform::Brightspace, brightspace),
        (Platform::Canvas, canvas),
    ];
    known.into_iter().find(|(_, columns)| !columns.is_empty()).unwrap_or((Platform::Plain, others))
}

fn number_after(note: &str, label: &str) -> Option<Points> {
    let rest = note.split_once(label)?.1.trim_start();
    let written = rest.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').next()?;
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
