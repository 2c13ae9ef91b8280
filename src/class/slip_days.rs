//! Slip days: late days that a student may take over a term at no cost.

use std::collections::BTreeMap;
use std::path::Path;

use super::identity::rate_header_with;
use super::index::StudentIndex;
use super::staff_table::{self, listed};
use crate::disk;
use crate::model::{AuthorError, Question};
use crate::submission::table::Table;

const DAYS_TITLES: [&str; 5] = ["days", "days left", "slip days", "slip days left", "left"];

pub struct SlipDays {
    table: Table,
    column: usize,
    /// By student: the row that they pay from, and its days. A group's members share its row.
    accounts: Vec<Option<(usize, u32)>>,
    /// By row: the days that are left, if any were paid.
    left: BTreeMap<usize, u32>,
    /// Late students who have no row.
    unlisted: Vec<String>,
}

impl SlipDays {
    pub fn read(
        path: &Path,
        students: &StudentIndex,
        warnings: &mut Vec<Question>,
    ) -> Result<SlipDays, AuthorError> {
        let (bytes, rate) = (disk::read(path)?, rate_header_with(&DAYS_TITLES));
        let export = staff_table::parse((path, &bytes), "student,days", rate, students, warnings)?;
        let column = export.table.column(&DAYS_TITLES);
        warnings.extend(staff_table::unread_columns(&export, &[column]));
        let table = export.table;
        let (mut accounts, mut unknown) = (vec![None; students.people.len()], Vec::new());
        for (row, matched) in students.match_rows(&table)?.into_iter().enumerate() {
            let help = "give the days that are left, such as 3 or 0";
            let days = table.whole_number(matched.row, column).map_err(|error| error.help(help))?;
            let Some(days) = days else { continue };
            if matched.indices.is_empty() && !matched.is_absent {
                unknown.push(matched.person.to_string());
            }
            for index in matched.indices {
                if accounts[index].replace((row, days)).is_some() {
                    let message =
                        format!("an earlier row gives the days of {}", students.people[index]);
                    return Err(table.error(matched.row, message).help("keep one of the two"));
                }
            }
        }
        if !unknown.is_empty() {
            let names = listed(&unknown);
            let message =
                format!("nobody who submitted matches {names}, so their days stay as they are");
            warnings.push(table.warning("slip-days-unmatched", &unknown.join(" "), message));
        }
        let column = column.unwrap_or_default();
        Ok(SlipDays { table, column, accounts, left: BTreeMap::new(), unlisted: Vec::new() })
    }

    /// Pays as many of the student's late days as they can. Returns the days that they had.
    pub fn pay(&mut self, index: usize, id: &str, days_late: u32) -> u32 {
        let Some((row, days)) = self.accounts[index] else {
            self.unlisted.extend((days_late > 0).then(|| id.to_owned()));
            return 0;
        };
        if days_late > 0 {
            // A group pays once, for its latest member.
            let left = self.left.entry(row).or_insert(days);
            *left = days.saturating_sub(days_late).min(*left);
        }
        days
    }

    /// The table as it was given, with the days that are left. Its own ids stay, since a download's
    /// may be others for the next assignment.
    pub fn finish(self, warnings: &mut Vec<Question>) -> Vec<u8> {
        if !self.unlisted.is_empty() {
            let message = format!(
                "no days are given for {}, so lateness was not paid from any",
                listed(&self.unlisted)
            );
            warnings.push(self.table.warning("no-slip-days", &self.unlisted.join(" "), message));
        }
        let cells = self.left.iter().map(|(&row, days)| {
            (&self.table.rows[row], BTreeMap::from([(self.column, days.to_string())]))
        });
        self.table.with_cells(&cells.collect::<Vec<_>>())
    }
}
