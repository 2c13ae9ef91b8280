//! What the page offers for work that builds only after a fix.

use serde::Serialize;

use crate::class::MarkBook;
use crate::model::{Location, Points, Report};
use crate::results::{Mark, MarkKind};

#[derive(Serialize)]
pub struct Repair {
    score: Points,
    location: Option<Location>,
    /// Each override that gives the score, with the versions of the mark that it replaces.
    overrides: Vec<(Mark, Vec<Option<Mark>>)>,
}

/// `None` once staff have given any of those criteria points of their own. `report` is the automatic one.
pub fn repair(student: &str, submission: &str, report: &Report, book: &MarkBook) -> Option<Repair> {
    report.build_error.as_ref()?;
    let (explanation, fix) =
        report.explanations.iter().find_map(|one| Some((one, one.fix.as_ref()?)))?;
    let gained = fix.criteria.iter().filter(|(_, points)| **points > Points::ZERO);
    let with_versions = |(name, points): (&String, &Points)| {
        let reason = "Graded with the build error mended".to_owned();
        let kind = MarkKind::Criterion {
            name: name.clone(),
            points: Some(*points),
            reason,
            automatic: None,
        };
        let versions = book.slot(student, &kind.key()).map(|slot| slot.versions());
        let before = Vec::from_iter(versions.into_iter().flatten().map(|it| it.mark.clone()));
        let mark = Mark { kind, submission: submission.to_owned() };
        before.iter().all(Option::is_none).then_some((mark, before))
    };
    let overrides: Vec<_> = gained.map(with_versions).collect::<Option<_>>()?;
    let location = explanation.location.clone();
    (!overrides.is_empty()).then_some(Repair { score: fix.score, location, overrides })
}
