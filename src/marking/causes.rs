//! The causes of a student's failures, by which students are put in groups.

use itertools::Itertools;

use crate::class::{ScoredStudent, explanation_group};
use crate::model::{Location, Mistake};
use crate::text;

pub struct Cause {
    /// The same for all who have this cause.
    pub id: String,
    /// As this student is told it.
    pub message: String,
    /// Fits the whole group.
    pub title: String,
    pub location: Option<Location>,
}

/// Named mistakes, and then explanations and fixes, the costliest first. Without any, it is the way
/// in which the cases fail.
pub fn causes(scored: &ScoredStudent) -> Vec<Cause> {
    let report = &scored.staff_report;
    let cause = |id, message: &str, title: &str, location: Option<&Location>| Cause {
        id,
        message: text::excerpt(message, 240),
        title: text::excerpt(title, 240),
        location: location.cloned(),
    };
    let mistakes = report.mistakes.iter().map(|Mistake { code, message, finding, .. }| {
        cause(format!("mistake: {code}"), message, message, finding.location.as_ref())
    });
    let explanations = report.explanations.iter().filter(|it| it.code != "values").map(|found| {
        let group = explanation_group(found);
        cause(group.id, &found.message, &group.title, found.location.as_ref())
    });
    let mut causes: Vec<_> = mistakes.chain(explanations).unique_by(|one| one.id.clone()).collect();
    if let Some((code, message)) = scored.record.unnamed.as_ref().filter(|_| causes.is_empty()) {
        let failed = report.cases.iter().filter(|case| case.verdict.is_failure());
        let location = failed.flat_map(|case| &case.findings).find_map(|f| f.location.as_ref());
        causes.push(cause(format!("failure: {code}"), message, message, location));
    }
    causes
}
