//! Files of format 1 must open, and grade the same, for good. Never regenerate them.

use serde_json::json;

use super::{Course, assert_says, tree};
use crate::support::project;

fn stored_course() -> Course {
    let course = Course::new();
    for (path, contents) in tree(&project("tests/data/format-1/class")) {
        course.write(path.to_str().unwrap(), contents);
    }
    course
}

#[test]
fn old_adjustments_and_results_regrade_without_a_change() {
    let course = stored_course();
    let grades = course.grades();
    // Otherwise a run that wrote nothing would pass.
    std::fs::remove_file(course.path("results/grades.csv")).unwrap();
    course.whymark("grade ./sum submissions --out results --adjustments adjustments.csv").exits(0);
    assert_eq!(course.scores(), "ann=108.5 bo=37.75 cy=70");
    assert_eq!(course.json("results/class.json")["changes"], json!([]));
    for (id, row) in course.grades() {
        let stored = grades[&id].iter().filter(|(column, _)| *column != "notes");
        stored.for_each(|(column, value)| assert_eq!(&row[column], value, "{id}: {column}"));
    }
}

#[test]
fn changes_since_old_results_are_explained() {
    let course = stored_course();
    course.write("new.csv", "student,criterion,points,reason\nann,Style,8.5,\n");
    course.whymark("grade ./sum submissions --out results --adjustments new.csv").exits(0);
    let changes = &course.json("results/class.json")["changes"];
    assert_eq!(changes[0]["reason"], "-2.25 for \"No header comment\" was removed");
    assert_eq!((&changes[1]["student"], &changes[1]["before"]), (&json!("cy"), &json!(70)));

    let course = stored_course();
    course.write("new.csv", "student,score,reason\ncy,60,Shown again\n");
    let ran = course.whymark("grade ./sum submissions --out results --adjustments new.csv");
    assert_says(&ran.stdout, "cy: 70 -> 60: staff set the score to 60: Shown again\n");
}

#[test]
fn old_results_still_merge() {
    let course = stored_course();
    course.whymark("merge results --out merged").exits(0);
    assert_eq!(
        course.json("merged/class.json")["students"],
        course.json("results/class.json")["students"]
    );
    assert_eq!(tree(&course.path("merged/students")), tree(&course.path("results/students")));
}
