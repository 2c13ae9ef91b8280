//! What a row of an adjustments file can ask for.

use crate::model::{Adjustment, Comment, CriterionReport, Points};
use crate::results::ScorePolicy;

pub enum Change<'c> {
    Criterion(&'c CriterionReport, Adjustment),
    /// An automatic criterion's points, which may only repeat what the cases gave.
    SheetPoints(&'c CriterionReport, Adjustment),
    Total(Adjustment),
    FixedScore(Adjustment),
    Comment(String),
}

/// A message, and how to mend it.
pub type Problem = (String, String);

impl Change<'_> {
    /// `highest` is the most that a score can be set to.
    pub fn check(&self, highest: Points) -> Result<(), Problem> {
        let no_reason = "this row gives no reason".to_owned();
        let (change, limit, needs_reason) = match self {
            Change::Criterion(CriterionReport { name, max_score, manual, .. }, change) => {
                let message =
                    format!("`{name}` is not a manual criterion, so changing it needs a reason");
                (change, Some(*max_score), (!manual).then_some(message))
            }
            Change::SheetPoints(criterion, change) => (change, Some(criterion.max_score), None),
            Change::Total(change) => (change, None, Some(no_reason)),
            Change::FixedScore(change) => (change, Some(highest), Some(no_reason)),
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
    pub fn add_to(&self, policy: &mut ScorePolicy) -> bool {
        let is_set_once = |policy: &ScorePolicy, criterion: &CriterionReport| {
            let all = policy.marks.iter().chain(&policy.sheet_points);
            all.filter(|(name, _)| *name == criterion.name).count() == 1
        };
        match self {
            Change::Criterion(criterion, change) => {
                policy.marks.push((criterion.name.clone(), change.clone()));
                is_set_once(policy, criterion)
            }
            Change::SheetPoints(criterion, change) => {
                policy.sheet_points.push((criterion.name.clone(), change.clone()));
                is_set_once(policy, criterion)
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
