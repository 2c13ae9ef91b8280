//! Staff's own points: changes with a reason, marks for manual criteria, and scores set outright.

use std::path::Path;

use super::register::{Register, needing};
use super::sheet::{Row, Sheet, squashed};
use super::terms::Terms;
use crate::digest::Digest;
use crate::model::{Adjustment, AuthorError, CriterionReport, Points};
use crate::{disk, text};

/// The name under which a results folder keeps them.
pub const USUAL_FILE: &str = "adjustments.csv";

const POINTS_TITLES: [&str; 2] = ["points", "adjustment"];

/// Adds each row to the `terms` of the students in `register`.
pub fn read(
    path: &Path,
    criteria: &[CriterionReport],
    register: &Register,
    terms: &mut [Terms],
) -> Result<(), AuthorError> {
    let example = "student,points,reason";
    let sheet = Sheet::read(path, example, needing(&["points", "adjustment", "score"]))?;
    let (points, score) = (sheet.column(&POINTS_TITLES), sheet.column(&["score"]));
    let criterion = sheet.column(&["criterion"]);
    let reason = sheet.column(&["reason", "comment", "note"]);
    let maximum: Points = criteria.iter().map(|criterion| criterion.max_score).sum();
    for mention in register.mentions(&sheet)? {
        let row = mention.row;
        let refuse = |message: &str, help: &str| Err(sheet.error(row, message).help(help));
        let (points, is_final) = match (sheet.points(row, points)?, sheet.points(row, score)?) {
            (Some(points), None) => (points, false),
            (None, Some(score)) => (score, true),
            // A sheet for marking starts out with every student and no points.
            (None, None) => continue,
            _ => return refuse("this row gives both points and a score", "give one of them"),
        };
        let change = Adjustment { points, reason: text::unify_line_ends(row.get(reason).into()) };
        let manual = manual_criterion(&sheet, row, row.get(criterion), criteria)?;
        let most = manual.map(|manual| manual.max_score).or(is_final.then_some(maximum));
        if let Some(most) = most.filter(|most| !(Points::ZERO..=*most).contains(&points)) {
            return refuse(&format!("{points} is out of range"), &format!("give from 0 to {most}"));
        }
        if manual.is_none() && change.reason.is_empty() {
            return refuse(
                "this row gives no reason",
                "add one under `reason`; the student sees it",
            );
        }
        if mention.places.is_empty() && mention.is_absent {
            let message = format!("{} has no submission", mention.person);
            return refuse(&message, "remove the row, and enter their score in your gradebook");
        }
        if mention.places.is_empty() {
            let message = format!("{} matches nobody who submitted", mention.person);
            return refuse(&message, &register.advice(&mention.person));
        }
        for &place in &mention.places {
            let terms = &mut terms[place];
            let is_repeat = match manual {
                Some(manual) => {
                    terms.marks.push((manual.name.clone(), change.clone()));
                    terms.marks.iter().filter(|(name, _)| *name == manual.name).count() > 1
                }
                None if is_final => terms.fixed_score.replace(change.clone()).is_some(),
                None => {
                    terms.adjustments.push(change.clone());
                    terms.adjustments.iter().filter(|other| **other == change).count() > 1
                }
            };
            if is_repeat {
                let message = format!("an earlier row sets this for {}", register.people[place]);
                return refuse(&message, "keep one of the two");
            }
        }
    }
    Ok(())
}

/// Lets `merge` tell whether the shards were graded with this file.
pub fn digest(path: &Path) -> Result<String, AuthorError> {
    Ok(Digest::default().add(text::decode(&disk::read(path)?)).hex())
}

fn manual_criterion<'c>(
    sheet: &Sheet,
    row: &Row,
    name: &str,
    criteria: &'c [CriterionReport],
) -> Result<Option<&'c CriterionReport>, AuthorError> {
    if name.is_empty() {
        return Ok(None);
    }
    let manual = || criteria.iter().filter(|criterion| criterion.manual);
    let found = manual().find(|criterion| criterion.name == name);
    let found = found.or_else(|| manual().find(|c| squashed(&c.name) == squashed(name)));
    found.map(Some).ok_or_else(|| {
        let names = manual().map(|criterion| format!("`{}`", criterion.name));
        let choices = names.chain(["leave `criterion` empty to adjust the total".to_owned()]);
        let help = text::list(choices, "or");
        let help = if manual().next().is_some() { format!("name {help}") } else { help };
        sheet.error(row, format!("`{name}` is not a manual criterion of this spec")).help(help)
    })
}
