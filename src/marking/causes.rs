//! The causes of a student's failures, by which students are put in groups.

use std::collections::BTreeMap;

use crate::class::{ScoredStudent, explanation_group};
use crate::model::{Location, Mistake};
use crate::text;

pub struct Cause {
    /// As this student is told it.
    pub message: String,
    /// Fits the whole group.
    pub title: String,
    pub location: Option<Location>,
}

/// Named mistakes, explanations and fixes, by an id that is the same for all who have that cause.
/// Without any, it is the way in which the cases fail.
pub fn causes(scored: &ScoredStudent) -> BTreeMap<String, Cause> {
    let report = &scored.staff_report;
    let cause = |message: &str, title: &str, location: Option<&Location>| Cause {
        message: text::excerpt(message, 240),
        title: text::excerpt(title, 240),
        location: location.cloned(),
    };
    let mistakes = report.mistakes.iter().map(|Mistake { code, message, finding, .. }| {
        (format!("mistake: {code}"), cause(message, message, finding.location.as_ref()))
    });
    let explanations = report.explanations.iter().map(|found| {
        let (id, title) = explanation_group(found);
        (id, cause(&found.message, &title, found.location.as_ref()))
    });
    let mut causes: BTreeMap<_, _> = mistakes.chain(explanations).collect();
    if let Some((code, message)) = scored.record.unnamed.as_ref().filter(|_| causes.is_empty()) {
        let failed = report.cases.iter().filter(|case| case.verdict.is_failure());
        let location = failed.flat_map(|case| &case.findings).find_map(|f| f.location.as_ref());
        causes.insert(format!("failure: {code}"), cause(message, message, location));
    }
    causes
}
