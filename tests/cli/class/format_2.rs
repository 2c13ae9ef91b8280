//! Results of format 2 must open for good. Never regenerate them.

use super::{Course, tree};
use crate::support::project;

#[test]
fn stored_inputs_give_the_same_scores_again() {
    let course = Course::new();
    for (path, contents) in tree(&project("tests/data/format-2-results")) {
        course.write(&format!("stored/{}", path.display()), contents);
    }
    course.whymark("merge stored --out results").exits(0);
    assert_eq!(course.scores(), "ann=98.5 bo=37.75 cy=70");
    let report = course.json("results/students/ann/report.json");
    assert_eq!(
        (&report["raw_score"], &report["adjustments"][0]["points"]),
        (&108.5.into(), &(-10).into())
    );
}
