//! The columns of an adjustments file. In the wide form, criteria have columns of their own.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::class::identity::{IdentityColumns, rate_header};
use crate::class::{staff_table, tables};
use crate::model::{AuthorError, CriterionReport, Points, Question};
use crate::submission::platform::Export;
use crate::submission::table::{Row, Table, normalize, parse_number, parse_points};
use crate::text;

const POINTS_TITLES: [&str; 2] = ["points", "adjustment"];
const REASON_TITLES: [&str; 6] = ["reason", "comment", "note", "comments", "notes", "feedback"];
/// Columns that only help staff to find their way in the sheet.
const OWN_TITLES: [&str; 3] = ["section", "group", "team"];
/// How the title of a column that adds up the others begins.
const TOTAL_TITLES: [&str; 2] = ["total", "sum"];

/// `Style (10)`, `Style /10` or `Style [out of 10 pts]`.
static WITH_MAXIMUM: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"^(.+?)\s*(?:[(\[/]|out of )[^0-9]*(?:0\s*[-–]\s*)?([0-9][0-9.,]*)[^0-9]*$").ok()
});

#[derive(Default)]
pub struct Columns<'c> {
    pub points: Option<usize>,
    pub score: Option<usize>,
    pub criterion: Option<usize>,
    pub reason: Option<usize>,
    pub wide: Vec<CriterionColumn<'c>>,
    /// The `criterion` column names a manual criterion, so it may list all of a student's points.
    pub lists_manual: bool,
}

pub struct CriterionColumn<'c> {
    pub criterion: &'c CriterionReport,
    pub points: usize,
    pub reason: Option<usize>,
}

/// Rates a row as the header: it must name students, and something that holds points.
pub fn rate(header: &Row, criteria: &[CriterionReport]) -> usize {
    let has_points = header.column(&["points", "adjustment", "score"]).is_some()
        || header.values().any(|title| titled(title, criteria).is_some());
    if has_points { rate_header(header) } else { 0 }
}

pub fn named<'c>(name: &str, criteria: &'c [CriterionReport]) -> Option<&'c CriterionReport> {
    let alike = || criteria.iter().find(|c| normalize(&c.name) == normalize(name));
    criteria.iter().find(|c| c.name == name).or_else(alike).filter(|_| !name.is_empty())
}

/// The criterion that a title names, and the maximum if it gives one.
fn titled<'c>(
    title: &str,
    criteria: &'c [CriterionReport],
) -> Option<(&'c CriterionReport, Option<Points>)> {
    let with_maximum = || {
        let title: String = title.nfkc().collect();
        let parts = WITH_MAXIMUM.as_ref()?.captures(&title)?;
        Some((named(&parts[1], criteria)?, parse_number(&parts[2]).ok()))
    };
    let exact = criteria.iter().find(|c| c.name == title).map(|criterion| (criterion, None));
    exact.or_else(with_maximum).or_else(|| Some((named(title, criteria)?, None)))
}

/// `8`, or `8/10`.
pub fn criterion_points(cell: &str, criterion: &CriterionReport) -> Result<Points, String> {
    match cell.split_once('/') {
        Some((points, maximum)) if parse_number(maximum) == Ok(criterion.max_score) => {
            parse_points(points.trim())
        }
        Some((_, maximum)) if parse_number(maximum).is_ok() => Err(format!(
            "this says `{cell}`, but {} is out of {}",
            criterion.name, criterion.max_score
        )),
        _ => parse_points(cell),
    }
}

impl<'c> Columns<'c> {
    pub fn find(
        export: &Export,
        criteria: &'c [CriterionReport],
        warnings: &mut Vec<Question>,
    ) -> Result<Columns<'c>, AuthorError> {
        let (table, criterion) = (&export.table, export.table.column(&["criterion"]));
        let is_manual = |row: &Row| named(row.get(criterion), criteria).is_some_and(|c| c.manual);
        let mut columns = Columns {
            points: table.column(&POINTS_TITLES),
            score: table.column(&["score"]),
            criterion,
            reason: table.column(&REASON_TITLES),
            wide: Vec::new(),
            lists_manual: table.rows.iter().any(is_manual),
        };
        if criterion.is_none() {
            columns.add_criteria(table, criteria)?;
        }
        let mut known = columns.used();
        known.extend(OWN_TITLES.map(|title| table.column(&[title])));
        let is_grades_copy =
            ["max_score", "raw_score"].iter().all(|t| table.column(&[t]).is_some());
        if is_grades_copy && !columns.wide.is_empty() {
            // Its other numbers are those of an earlier run, and would undo every regrade.
            columns.wide.retain(|column| column.criterion.manual);
            (columns.score, columns.reason) =
                (None, table.column(&["reason", "comment", "note", "comments", "feedback"]));
            known.extend(
                tables::own_titles().map(|title| table.column(&[title])).chain([columns.reason]),
            );
            let message = "this is a copy of grades.csv, so of its own columns only those of manual criteria are read";
            warnings.push(table.warning("copy-of-grades", "", message));
        }
        let has_numbers =
            |column: &usize| table.cells(*column).any(|cell| parse_points(cell).is_ok());
        let numeric: Vec<usize> = staff_table::unread(table, &known).filter(has_numbers).collect();
        for column in numeric.into_iter().filter(|_| criterion.is_none()) {
            warnings.extend(columns.unread_numbers(table, column, criteria));
            known.push(Some(column));
        }
        warnings.extend(staff_table::unread_columns(export, &known));
        Ok(columns)
    }

    /// The sheet has nothing but automatic points, so they can only be meant as changes.
    pub fn has_only_overrides(&self) -> bool {
        let is_bare =
            |column: &CriterionColumn| !column.criterion.manual && column.reason.is_none();
        self.points.or(self.score).or(self.reason).is_none() && self.wide.iter().all(is_bare)
    }

    /// Whether `total` is `sum`, but for the rounding of each part.
    pub fn is_near(&self, total: Points, sum: Points) -> bool {
        (total - sum).hundredths().unsigned_abs() < self.wide.len().max(1) as u64
    }

    fn used(&self) -> Vec<Option<usize>> {
        let wide = self.wide.iter().flat_map(|column| [Some(column.points), column.reason]);
        wide.chain([self.points, self.score, self.criterion, self.reason]).collect()
    }

    /// `None` for a total that only adds up its row.
    fn unread_numbers(
        &self,
        table: &Table,
        column: usize,
        criteria: &[CriterionReport],
    ) -> Option<Question> {
        let title = table.header.get(column);
        let adds_up = |row: &Row| {
            let parts =
                self.wide.iter().map(|part| criterion_points(row.get(part.points), part.criterion));
            let sum: Points = parts.flatten().sum();
            let adjusted = sum + parse_points(row.get(self.points)).unwrap_or_default();
            let is_sum = |total| self.is_near(total, sum) || self.is_near(total, adjusted);
            row.filled(column).is_none_or(|total| parse_points(total).is_ok_and(is_sum))
        };
        let message = if title.is_empty() {
            "a column has no title, so its numbers do not count".to_owned()
        } else if TOTAL_TITLES.iter().any(|total| normalize(title).starts_with(total)) {
            let row = table.rows.iter().find(|row| !adds_up(row))?;
            let person = IdentityColumns::new(&table.header).person(row).unwrap_or_default();
            format!("`{title}` does not count, and for {person} it is not the sum of the row")
        } else {
            let nearest = text::nearest(title, criteria.iter().map(|criterion| &*criterion.name));
            let guess = nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            format!("`{title}` is no criterion, so its numbers do not count{guess}")
        };
        Some(table.warning("unread-numbers", title, message))
    }

    fn add_criteria(
        &mut self,
        table: &Table,
        criteria: &'c [CriterionReport],
    ) -> Result<(), AuthorError> {
        let (identity, taken) = (IdentityColumns::new(&table.header), self.used());
        let refuse = |message: String, help| Err(table.error(&table.header, message).help(help));
        for (index, title) in table.header.values().enumerate() {
            if identity.contains(index) || taken.contains(&Some(index)) {
                continue;
            }
            let Some((criterion, maximum)) = titled(title, criteria) else { continue };
            let CriterionReport { name, max_score, .. } = criterion;
            if maximum.is_some_and(|maximum| maximum != *max_score) {
                let message = format!("this says `{title}`, but {name} is out of {max_score}");
                return refuse(message, "use the spec's maximum, in the title and in the marks");
            }
            if self.wide.iter().any(|column| column.criterion.name == *name) {
                return refuse(format!("two columns are for {name}"), "keep one of the two");
            }
            let titles = REASON_TITLES.map(|word| format!("{name} {word}"));
            let reason = table.column(&titles.each_ref().map(String::as_str));
            self.wide.push(CriterionColumn { criterion, points: index, reason });
        }
        Ok(())
    }
}
