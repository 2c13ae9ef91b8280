//! Reading the rows of an adjustments file into students' policies.

use std::path::Path;

use super::changes::{Change, Problem};
use super::columns::{self, Columns, criterion_points};
use crate::class::index::StudentIndex;
use crate::class::score::highest_score;
use crate::class::staff_table::{self, listed};
use crate::digest::Digest;
use crate::model::{Adjustment, AuthorError, CriterionReport, Points, Question};
use crate::results::ScorePolicy;
use crate::submission::table::{Row, Table};
use crate::text;

/// Adds each row to the policies of the students that it names. Returns any warnings.
pub fn apply(
    path: &Path,
    bytes: &[u8],
    criteria: &[CriterionReport],
    students: &StudentIndex,
    policies: &mut [ScorePolicy],
) -> Result<Vec<Question>, AuthorError> {
    let (rate, mut warnings) = (|header: &Row| columns::rate(header, criteria), Vec::new());
    let export =
        staff_table::parse((path, bytes), "student,points,reason", rate, students, &mut warnings)?;
    let (table, columns) = (&export.table, Columns::find(&export, criteria, &mut warnings)?);
    let mut without_number = Vec::new();
    for matched in students.match_rows(table)? {
        let refuse = |(message, help): Problem| table.error(matched.row, message).help(help);
        let changes = read_row(table, matched.row, &columns, criteria)?;
        if changes.is_empty() {
            // A marking sheet starts out with every student and no points.
            without_number.extend(matched.row.filled(columns.reason).map(|_| matched.person.id));
            continue;
        }
        if matched.indices.is_empty() {
            let person = &matched.person;
            return Err(refuse(if matched.is_absent {
                let help = "remove the row, and enter their score in your gradebook";
                (format!("{person} has no submission"), help.to_owned())
            } else {
                (format!("{person} matches nobody who submitted"), students.advice(person))
            }));
        }
        changes
            .iter()
            .try_for_each(|change| change.check(highest_score(criteria)))
            .map_err(refuse)?;
        for &index in &matched.indices {
            if !changes.iter().all(|change| change.add_to(&mut policies[index])) {
                let message = format!("an earlier row sets this for {}", students.people[index]);
                return Err(refuse((message, "keep one of the two".to_owned())));
            }
        }
    }
    if !without_number.is_empty() {
        let ids = listed(&without_number);
        let message = format!(
            "the reason for {ids} has no number, so it is not shown; give 0 points to show it"
        );
        warnings.push(table.warning("reason-without-number", &without_number.join(" "), message));
    }
    Ok(warnings)
}

/// Lets `merge` tell whether results were graded with this file.
pub fn digest(bytes: &[u8]) -> String {
    Digest::default().add(text::decode(bytes)).hex()
}

fn words(row: &Row, column: Option<usize>) -> String {
    text::unify_line_ends(row.filled(column).unwrap_or_default().to_owned())
}

/// `+5` would be read as 5, where it means 5 more.
fn refuse_plus_sign(table: &Table, row: &Row, column: Option<usize>) -> Result<(), AuthorError> {
    let written = row.get(column);
    if !written.trim_start_matches('\'').starts_with(['+', '＋']) {
        return Ok(());
    }
    let message =
        format!("`{written}` looks like an addition, but this number replaces the points");
    Err(table
        .error(row, message)
        .help("give the new points without a sign, or add to the total under `points`"))
}

/// What the criteria's own columns ask for, and the sum of their points if they give any.
fn read_criteria<'c>(
    table: &Table,
    row: &Row,
    columns: &Columns<'c>,
) -> Result<(Vec<Change<'c>>, Option<Points>), AuthorError> {
    let (mut changes, mut sum) = (Vec::new(), None);
    for column in &columns.wide {
        let (criterion, reason) = (column.criterion, words(row, column.reason));
        let Some(cell) = row.filled(column.points) else {
            let remark = format!("{}: {reason}", criterion.name);
            changes.extend((!reason.is_empty()).then_some(Change::Comment(remark)));
            continue;
        };
        let points = criterion_points(cell, criterion).map_err(|why| table.error(row, why))?;
        sum = Some(sum.unwrap_or_default() + points);
        if !criterion.manual {
            refuse_plus_sign(table, row, Some(column.points))?;
        }
        changes.push(if criterion.manual || !reason.is_empty() || columns.has_only_overrides() {
            Change::Criterion(criterion, Adjustment { points, reason })
        } else {
            Change::SheetPoints(
                criterion,
                Adjustment { points, reason: words(row, columns.reason) },
            )
        });
    }
    Ok((changes, sum))
}

fn read_row<'c>(
    table: &Table,
    row: &Row,
    columns: &Columns<'c>,
    criteria: &'c [CriterionReport],
) -> Result<Vec<Change<'c>>, AuthorError> {
    let refuse = |message: &str, help: &str| Err(table.error(row, message).help(help));
    let ((mut changes, sum), reason) =
        (read_criteria(table, row, columns)?, words(row, columns.reason));
    let (points, is_final) = match (
        table.points(row, columns.points)?,
        table.points(row, columns.score)?,
    ) {
        (Some(_), Some(_)) => {
            return refuse("this row gives both points and a score", "give one of them");
        }
        (_, Some(_)) if sum.is_some() => {
            let help = "`score` sets the final score; if the column only adds up the others, call it `total`";
            return refuse("this row gives both points for criteria and a score", help);
        }
        (Some(points), _)
            if points > Points::ZERO
                && sum.is_some_and(|sum| columns.is_near(points, sum))
                && table.column(&["adjustment"]).is_none() =>
        {
            let help = "call the column `total` if it adds up the others, or `adjustment` if it adds to them";
            return refuse("it is not clear whether these points count again", help);
        }
        (Some(points), None) => (points, false),
        (None, Some(score)) => (score, true),
        (None, None) => {
            let is_comment = !columns.wide.is_empty() && !reason.is_empty();
            changes.extend(is_comment.then_some(Change::Comment(reason)));
            return Ok(changes);
        }
    };
    let (change, name) =
        (Adjustment { points, reason }, row.filled(columns.criterion).unwrap_or_default());
    let criterion = columns::named(name, criteria);
    if criterion.map_or(is_final, |criterion| !criterion.manual) {
        refuse_plus_sign(table, row, if is_final { columns.score } else { columns.points })?;
    }
    changes.push(match criterion {
        Some(criterion)
            if !criterion.manual && change.reason.is_empty() && columns.lists_manual =>
        {
            Change::SheetPoints(criterion, change)
        }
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
