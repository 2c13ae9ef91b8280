//! Reading the rows of an adjustments file into students' policies.

use std::path::Path;

use super::columns::{self, Columns};
use crate::class::index::StudentIndex;
use crate::digest::Digest;
use crate::model::{Adjustment, AuthorError, Comment, CriterionReport, Points};
use crate::results::ScorePolicy;
use crate::submission::platform::Export;
use crate::submission::table::{Row, Table, parse_number};
use crate::text;

/// One thing that a row asks for.
enum Change<'c> {
    Criterion(&'c CriterionReport, Adjustment),
    Total(Adjustment),
    FixedScore(Adjustment),
    Comment(String),
}

/// A message, and how to mend it.
type Problem = (String, String);

/// Adds each row to the policies of the students that it names. Returns any warnings.
pub fn apply(
    path: &Path,
    bytes: &[u8],
    criteria: &[CriterionReport],
    students: &StudentIndex,
    policies: &mut [ScorePolicy],
) -> Result<Vec<String>, AuthorError> {
    let rate = |header: &Row| columns::rate(header, criteria);
    let table = Export::parse(path, bytes, "student,points,reason", rate)?.table;
    let mut warnings = Vec::new();
    let columns = Columns::find(&table, criteria, &mut warnings)?;
    let maximum = crate::class::score::highest_score(criteria);
    for matched in students.match_rows(&table)? {
        let refuse = |(message, help): Problem| table.error(matched.row, message).help(help);
        let changes = read_row(&table, matched.row, &columns, criteria)?;
        // A marking sheet starts out with every student and no points.
        if matched.indices.is_empty() && !changes.is_empty() {
            let person = &matched.person;
            return Err(refuse(if matched.is_absent {
                let help = "remove the row, and enter their score in your gradebook";
                (format!("{person} has no submission"), help.to_owned())
            } else {
                (format!("{person} matches nobody who submitted"), students.advice(person))
            }));
        }
        changes.iter().try_for_each(|change| change.check(maximum)).map_err(refuse)?;
        for &index in &matched.indices {
            if !changes.iter().all(|change| change.add_to(&mut policies[index])) {
                let message = format!("an earlier row sets this for {}", students.people[index]);
                return Err(refuse((message, "keep one of the two".to_owned())));
            }
        }
    }
    Ok(warnings)
}

/// Lets `merge` tell whether the shards were graded with this file.
pub fn digest(bytes: &[u8]) -> String {
    Digest::default().add(text::decode(bytes)).hex()
}

fn read_row<'c>(
    table: &Table,
    row: &Row,
    columns: &Columns<'c>,
    criteria: &'c [CriterionReport],
) -> Result<Vec<Change<'c>>, AuthorError> {
    let refuse = |message: &str, help: &str| Err(table.error(row, message).help(help));
    let words = |column: Option<usize>| text::unify_line_ends(row.get(column).into());
    let reason = words(columns.reason);
    let (mut changes, mut sum, mut is_reason_used) = (Vec::new(), Points::ZERO, false);
    for column in columns.wide.iter().filter(|column| !row.get(column.points).is_empty()) {
        let points = criterion_points(row.get(column.points), column.criterion);
        let points = points.map_err(|message| table.error(row, message))?;
        let mut own = words(column.reason);
        if own.is_empty() && !column.criterion.manual {
            (own, is_reason_used) = (reason.clone(), true);
        }
        changes.push(Change::Criterion(column.criterion, Adjustment { points, reason: own }));
        sum = sum + points;
    }
    let is_wide = !changes.is_empty();
    for column in columns.wide.iter().filter(|column| row.get(column.points).is_empty()) {
        let remark = Some(words(column.reason)).filter(|remark| !remark.is_empty());
        changes.extend(
            remark.map(|text| Change::Comment(format!("{}: {text}", column.criterion.name))),
        );
    }
    let (points, is_final) = match (
        table.points(row, columns.points)?,
        table.points(row, columns.score)?,
    ) {
        (Some(_), Some(_)) => {
            return refuse("this row gives both points and a score", "give one of them");
        }
        (_, Some(_)) if is_wide => {
            let help = "`score` sets the final score; if the column only adds up the others, call it `total`";
            return refuse("this row gives both points for criteria and a score", help);
        }
        (Some(points), _)
            if is_wide
                && points == sum
                && sum > Points::ZERO
                && table.column(&["adjustment"]).is_none() =>
        {
            let help = "call the column `total` if it adds up the others, or `adjustment` if it adds to them";
            return refuse("it is not clear whether these points count again", help);
        }
        (Some(points), None) => (points, false),
        (None, Some(score)) => (score, true),
        (None, None) => {
            let is_comment = !(is_reason_used || columns.wide.is_empty() || reason.is_empty());
            changes.extend(is_comment.then_some(Change::Comment(reason)));
            return Ok(changes);
        }
    };
    let (change, name) = (Adjustment { points, reason }, row.get(columns.criterion));
    changes.push(match columns::named(name, criteria) {
        Some(criterion) => Change::Criterion(criterion, change),
        None if !name.is_empty() => {
            let names = criteria.iter().map(|criterion| format!("`{}`", criterion.name));
            let choices = names.chain(["leave `criterion` empty to adjust the total".to_owned()]);
            let message = format!("`{name}` is not a criterion of this spec");
            return refuse(&message, &format!("name {}", text::list(choices, "or")));
        }
        None if is_final => Change::FixedScore(change),
        None => Change::Total(change),
    });
    Ok(changes)
}

/// `8`, or `8/10`.
fn criterion_points(cell: &str, criterion: &CriterionReport) -> Result<Points, String> {
    match cell.split_once('/') {
        Some((points, maximum)) if parse_number(maximum) == Ok(criterion.max_score) => {
            parse_number(points)
        }
        Some((_, maximum)) if parse_number(maximum).is_ok() => Err(format!(
            "this says `{cell}`, but {} is out of {}",
            criterion.name, criterion.max_score
        )),
        _ => parse_number(cell),
    }
}

impl Change<'_> {
    fn check(&self, maximum: Points) -> Result<(), Problem> {
        let no_reason = "this row gives no reason".to_owned();
        let (change, limit, needs_reason) = match self {
            Change::Criterion(CriterionReport { name, max_score, manual, .. }, change) => {
                let message =
                    format!("`{name}` is not a manual criterion, so changing it needs a reason");
                (change, Some(*max_score), (!manual).then_some(message))
            }
            Change::Total(change) => (change, None, Some(no_reason)),
            Change::FixedScore(change) => (change, Some(maximum), Some(no_reason)),
            Change::Comment(_) => return Ok(()),
        };
        let points = change.points;
        if let Some(limit) = limit.filter(|limit| !(Points::ZERO..=*limit).contains(&points)) {
            return Err((format!("{points} is out of range"), format!("give from 0 to {limit}")));
        }
        match needs_reason.filter(|_| change.reason.is_empty()) {
            Some(message) => {
                Err((message, "add one under `reason`; the student sees it".to_owned()))
            }
            None => Ok(()),
        }
    }

    /// Returns false if the policy had this already.
    fn add_to(&self, policy: &mut ScorePolicy) -> bool {
        match self {
            Change::Criterion(criterion, change) => {
                policy.marks.push((criterion.name.clone(), change.clone()));
                policy.marks.iter().filter(|(name, _)| *name == criterion.name).count() == 1
            }
            Change::Total(change) => {
                policy.adjustments.push(change.clone());
                policy.adjustments.iter().filter(|other| *other == change).count() == 1
            }
            Change::FixedScore(change) => policy.fixed_score.replace(change.clone()).is_none(),
            Change::Comment(text) => {
                policy.comments.push(Comment { text: text.clone(), ..Comment::default() });
                true
            }
        }
    }
}
