//! The causes of a student's failures, by which students are put in groups.

use std::collections::BTreeMap;

use crate::class::ScoredStudent;
use crate::model::Location;
use crate::text;

pub struct Cause {
    pub message: String,
    pub location: Option<Location>,
}

/// Named mistakes, explanations and fixes, by an id that is the same for all who have that cause.
/// Without any, it is the way in which the cases fail.
pub fn causes(scored: &ScoredStudent) -> BTreeMap<String, Cause> {
    let report = &scored.staff_report;
    let cause = |message: &str, location: Option<&Location>| Cause {
        message: text::excerpt(message, 240),
        location: location.cloned(),
    };
    let mistakes = report.mistakes.iter().map(|mistake| {
        (
            format!("mistake {}", mistake.code),
            cause(&mistake.message, mistake.finding.location.as_ref()),
        )
    });
    let explanations = report.explanations.iter().map(|found| {
        (format!("{} {}", found.kind, found.code), cause(&found.message, found.location.as_ref()))
    });
    let mut causes: BTreeMap<_, _> = mistakes.chain(explanations).collect();
    if let Some((code, message)) = scored.record.unnamed.as_ref().filter(|_| causes.is_empty()) {
        let failed = report.cases.iter().filter(|case| case.verdict.is_failure());
        let location = failed.flat_map(|case| &case.findings).find_map(|f| f.location.as_ref());
        causes.insert(format!("failure {code}"), cause(message, location));
    }
    causes
}
