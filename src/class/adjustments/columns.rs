//! The columns of an adjustments file. In the wide form, criteria have columns of their own.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::class::identity::{IdentityColumns, rate_header};
use crate::model::{AuthorError, CriterionReport, Points};
use crate::submission::table::{Row, Table, normalize, parse_number};
use crate::text;

const POINTS_TITLES: [&str; 2] = ["points", "adjustment"];
const REASON_TITLES: [&str; 6] = ["reason", "comment", "note", "comments", "notes", "feedback"];
/// Columns of numbers that staff keep for themselves.
const OWN_TITLES: [&str; 5] = ["total", "sum", "section", "group", "team"];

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

impl<'c> Columns<'c> {
    pub fn find(
        table: &Table,
        criteria: &'c [CriterionReport],
        warnings: &mut Vec<String>,
    ) -> Result<Columns<'c>, AuthorError> {
        let mut columns = Columns {
            points: table.column(&POINTS_TITLES),
            score: table.column(&["score"]),
            criterion: table.column(&["criterion"]),
            reason: table.column(&REASON_TITLES),
            wide: Vec::new(),
        };
        if columns.criterion.is_some() {
            return Ok(columns);
        }
        let unknown = columns.add_criteria(table, criteria)?;
        let is_grades_copy =
            ["max_score", "raw_score"].iter().all(|t| table.column(&[t]).is_some());
        if is_grades_copy && !columns.wide.is_empty() {
            // Its other numbers are those of an earlier run, and would undo every regrade.
            columns.wide.retain(|column| column.criterion.manual);
            (columns.score, columns.reason) = (None, table.column(&REASON_TITLES[..4]));
            let read = "so of its own columns only those of manual criteria are read";
            warnings.push(format!("{} is a copy of grades.csv, {read}", table.file));
        } else if !columns.wide.is_empty() {
            let names = || criteria.iter().map(|criterion| criterion.name.as_str());
            warnings.extend(unknown.into_iter().map(|title| {
                let nearest =
                    text::nearest(title, names()).map(|name| format!("; did you mean `{name}`?"));
                let file = &table.file;
                format!(
                    "{file}: `{title}` is no criterion, so its numbers do not count{}",
                    nearest.unwrap_or_default()
                )
            }));
        }
        Ok(columns)
    }

    /// Returns the titles of the other columns that hold numbers.
    fn add_criteria<'t>(
        &mut self,
        table: &'t Table,
        criteria: &'c [CriterionReport],
    ) -> Result<Vec<&'t str>, AuthorError> {
        let (identity, mut unknown) = (IdentityColumns::new(&table.header), Vec::new());
        let taken = [self.points, self.score, self.reason];
        let refuse = |message: String, help| Err(table.error(&table.header, message).help(help));
        for (index, title) in table.header.values().enumerate() {
            if identity.contains(index) || taken.contains(&Some(index)) {
                continue;
            }
            let Some((criterion, maximum)) = titled(title, criteria) else {
                let is_own = OWN_TITLES.iter().any(|own| normalize(title).starts_with(own));
                let has_numbers = table.cells(index).any(|cell| parse_number(cell).is_ok());
                unknown.extend((has_numbers && !is_own).then_some(title));
                continue;
            };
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
        Ok(unknown)
    }
}
