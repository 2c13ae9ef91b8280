//! Files of format 1 must open, and grade the same, for good. Never regenerate them.

use serde_json::json;

use super::{Course, tree};
use crate::support::project;

fn kept_course() -> Course {
    let course = Course::new();
    for (path, contents) in tree(&project("tests/data/format-1/class")) {
        course.write(path.to_str().unwrap(), contents);
    }
    course
}

#[test]
fn old_adjustments_and_results_regrade_without_a_change() {
    let course = kept_course();
    let grades = course.grades();
    course.whymark("grade ./sum submissions --out results --adjustments adjustments.csv").exits(0);
    assert_eq!(course.scores(), "ann=108.5 bo=37.75 cy=70");
    assert_eq!(course.json("results/class.json")["changes"], json!([]));
    for (id, row) in course.grades() {
        let kept = grades[&id].iter().filter(|(column, _)| *column != "notes");
        kept.for_each(|(column, value)| assert_eq!(&row[column], value, "{id}: {column}"));
    }
}

#[test]
fn old_results_still_merge() {
    let course = kept_course();
    course.whymark("merge results --out merged").exits(0);
    assert_eq!(
        course.json("merged/class.json")["students"],
        course.json("results/class.json")["students"]
    );
}
