//! Filling in the instructor's own gradebook export, and changing nothing else in it.

mod columns;
mod students;

use std::path::Path;

use super::people::{Match, Who};
use super::sheet::{Row, Sheet, number, squashed};
use super::times::SUBMITTED_TITLES;
use crate::model::{AuthorError, Class, Filling, Platform, Points, Student};
use crate::text;
use columns::Column;
use students::Sought;

pub struct Gradebook {
    sheet: Sheet,
    platform: Platform,
    column: Column,
    file_name: String,
}

impl Gradebook {
    /// Without `wanted`, the column is the only one there is, or the one named as the assignment.
    pub fn read(
        path: &Path,
        wanted: Option<&str>,
        assignment: &str,
    ) -> Result<Gradebook, AuthorError> {
        let sheet = Sheet::read(path, "student,score", |row: &Row| Who::of(row).columns())?;
        let (platform, column) = columns::find(&sheet, wanted, assignment)?;
        let extension = path.extension().map_or("csv".into(), |e| e.to_string_lossy());
        Ok(Gradebook { sheet, platform, column, file_name: format!("gradebook.{extension}") })
    }

    /// Whether this is a Moodle worksheet that says when each student submitted.
    pub fn has_times(&self) -> bool {
        self.platform == Platform::Moodle && self.sheet.column(&SUBMITTED_TITLES).is_some()
    }

    /// The filled-in file, and an account of it.
    pub fn fill(&self, class: &Class, out_of: Option<Points>) -> (Vec<u8>, Filling) {
        let (rows, people) = self.listed();
        let mut filling = Filling {
            file: self.file_name.clone(),
            column: self.sheet.header.get(self.column.index).to_owned(),
            out_of: out_of.or(self.column.maximum),
            ..Filling::default()
        };
        let mut claims: Vec<Vec<&Student>> = vec![Vec::new(); rows.len()];
        let groups = self.group_names();
        let mut is_disputed = vec![false; rows.len()];
        let found = self.find(&Sought::all(class), class.setting.platform);
        for (student, found) in class.students.iter().zip(found) {
            match found {
                _ if student.person.name.as_deref().is_some_and(|name| groups.contains(name)) => {
                    let why = "a group; give the worksheet as --roster too, to name its members";
                    filling.left_alone.push(format!("{}: {why}", student.person));
                }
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
    columns::is_points_possible(row)
        || row.get(0) == "Student, Test"
        || (row.get(0).is_empty() && row.values().any(|value| value.ends_with(" Posting")))
}
