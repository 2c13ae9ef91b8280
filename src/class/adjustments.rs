//! Reading the adjustments file: added points, marks for manual criteria, and fixed scores.

use std::path::Path;

use super::identity::rate_header_with;
use super::index::StudentIndex;
use crate::digest::Digest;
use crate::model::{Adjustment, AuthorError, CriterionReport, Points};
use crate::results::ScorePolicy;
use crate::submission::platform::Export;
use crate::submission::table::{Row, Table, normalize};
use crate::text;

const POINTS_TITLES: [&str; 2] = ["points", "adjustment"];

/// Adds each row to the policies of the students that it names.
pub fn apply(
    path: &Path,
    bytes: &[u8],
    criteria: &[CriterionReport],
    students: &StudentIndex,
    policies: &mut [ScorePolicy],
) -> Result<(), AuthorError> {
    let rate = rate_header_with(&["points", "adjustment", "score"]);
    let table = Export::parse(path, bytes, "student,points,reason", rate)?.table;
    let (points, score) = (table.column(&POINTS_TITLES), table.column(&["score"]));
    let criterion = table.column(&["criterion"]);
    let reason = table.column(&["reason", "comment", "note"]);
    let maximum: Points = criteria.iter().map(|criterion| criterion.max_score).sum();
    for matched in students.match_rows(&table)? {
        let row = matched.row;
        let refuse = |message: &str, help: &str| Err(table.error(row, message).help(help));
        let (points, is_final) = match (table.points(row, points)?, table.points(row, score)?) {
            (Some(points), None) => (points, false),
            (None, Some(score)) => (score, true),
            // A marking sheet starts out with every student and no points.
            (None, None) => continue,
            _ => return refuse("this row gives both points and a score", "give one of them"),
        };
        let change = Adjustment { points, reason: text::unify_line_ends(row.get(reason).into()) };
        let manual = manual_criterion(&table, row, row.get(criterion), criteria)?;
        let limit = manual.map(|manual| manual.max_score).or(is_final.then_some(maximum));
        if let Some(limit) = limit.filter(|limit| !(Points::ZERO..=*limit).contains(&points)) {
            return refuse(
                &format!("{points} is out of range"),
                &format!("give from 0 to {limit}"),
            );
        }
        if manual.is_none() && change.reason.is_empty() {
            return refuse(
                "this row gives no reason",
                "add one under `reason`; the student sees it",
            );
        }
        if matched.indices.is_empty() && matched.is_absent {
            let message = format!("{} has no submission", matched.person);
            return refuse(&message, "remove the row, and enter their score in your gradebook");
        }
        if matched.indices.is_empty() {
            let message = format!("{} matches nobody who submitted", matched.person);
            return refuse(&message, &students.advice(&matched.person));
        }
        for &index in &matched.indices {
            let policy = &mut policies[index];
            let is_repeat = match manual {
                Some(manual) => {
                    policy.marks.push((manual.name.clone(), change.clone()));
                    policy.marks.iter().filter(|(name, _)| *name == manual.name).count() > 1
                }
                None if is_final => policy.fixed_score.replace(change.clone()).is_some(),
                None => {
                    policy.adjustments.push(change.clone());
                    policy.adjustments.iter().filter(|other| **other == change).count() > 1
                }
            };
            if is_repeat {
                let message = format!("an earlier row sets this for {}", students.people[index]);
                return refuse(&message, "keep one of the two");
            }
        }
    }
    Ok(())
}

/// Lets `merge` tell whether the shards were graded with this file.
pub fn digest(bytes: &[u8]) -> String {
    Digest::default().add(text::decode(bytes)).hex()
}

fn manual_criterion<'c>(
    table: &Table,
    row: &Row,
    name: &str,
    criteria: &'c [CriterionReport],
) -> Result<Option<&'c CriterionReport>, AuthorError> {
    if name.is_empty() {
        return Ok(None);
    }
    let manual = || criteria.iter().filter(|criterion| criterion.manual);
    let found = manual().find(|criterion| criterion.name == name);
    let found = found.or_else(|| manual().find(|c| normalize(&c.name) == normalize(name)));
    found.map(Some).ok_or_else(|| {
        let names = manual().map(|criterion| format!("`{}`", criterion.name));
        let choices = names.chain(["leave `criterion` empty to adjust the total".to_owned()]);
        let help = text::list(choices, "or");
        let help = if manual().next().is_some() { format!("name {help}") } else { help };
        table.error(row, format!("`{name}` is not a manual criterion of this spec")).help(help)
    })
}
