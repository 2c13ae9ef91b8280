//! Marks with groups, lateness, several manual criteria, copies and a regrade, all in one class.

use serde_json::json;

use super::{Course, PRODUCT, RIGHT, SPEC, STYLE, UNSIGNED, assert_says};
use crate::marker::{Marker, wording};

fn spec() -> String {
    format!("{SPEC}{STYLE}{}", STYLE.replace("Style", "Design"))
}

fn course() -> Course {
    let course = Course::with(&[("red/a.sh", UNSIGNED), ("cy/a.sh", RIGHT), ("di/a.sh", PRODUCT)]);
    course.write("spec/whymark.toml", spec());
    course.write("roster.csv", "student,group\nann,Red\nbo,Red\ncy,\ndi,\n");
    course.write("book.csv", "student,Lab\nann,\nbo,\ncy,\ndi,\n");
    let times =
        "student,submitted\nRed,2026-03-04 12:00\ncy,2026-03-02 12:00\ndi,2026-03-03 12:00\n";
    course.write("times.csv", times);
    course.write("slip.csv", "student,days\nann,2\nbo,1\ncy,2\ndi,0\n");
    let flags = "--roster roster.csv --gradebook book.csv --out-of 120 --feedback \
                 --due '2026-03-02 UTC' --late-penalty 10% --times times.csv --slip-days slip.csv";
    course.grade(flags).exits(0);
    course
}

/// The scores in the gradebook, such as "50,,120,".
fn gradebook(course: &Course) -> String {
    let table = course.read("results/gradebook.csv");
    table.lines().skip(1).map(|row| row.split_once(',').unwrap().1).collect::<Vec<_>>().join(",")
}

fn deduct(marker: &Marker, student: &str, criterion: &str, points: f64) {
    let mut words = wording(student, "Long lines", Some(points));
    words["after"]["criterion"] = criterion.into();
    marker.save(&[words, marker.edit(student, json!({"kind": "comment", "wording": student}))]);
}

#[test]
fn a_grade_reaches_the_gradebook_once_every_manual_criterion_is_marked() {
    let course = course();
    let marker = Marker::start(&course, "results");
    marker.give_points("cy", "Design", 9.0, "");
    deduct(&marker, "cy", "Style", -2.0);
    marker.flush();
    assert_eq!(gradebook(&course), ",,,");
    let said = course.whymark("regrade results").exits(0).stdout;
    assert_says(&said, "unassessed for 4 students");
    assert_says(
        &said,
        "gradebook.csv gets each score once it is marked; upload it then. No platform",
    );
    marker.give_points("cy", "Style", 10.0, "");
    marker.flush();
    assert_eq!(gradebook(&course), ",,117,");
}

#[test]
fn marks_follow_groups_and_lateness_through_a_regrade_and_a_merge() {
    let course = course();
    assert_eq!(course.scores(), "ann=40 bo=28 cy=100 di=0");
    course.copy("results", "copy");
    let (here, there) = (Marker::start(&course, "results"), Marker::start(&course, "copy"));
    for student in ["ann", "cy", "di"] {
        here.give_points(student, "Style", 8.0, "");
    }
    // Another member stands for the same group.
    for student in ["bo", "cy", "di"] {
        there.give_points(student, "Design", 6.0, "");
    }
    deduct(&there, "bo", "Design", -1.0);
    assert_eq!([here.flush().0, there.flush().0], [200; 2]);
    drop((here, there));

    course.write("spec/whymark.toml", spec().replace("40", "50").replace("60", "50"));
    course.write("new/a.sh", RIGHT);
    course.whymark("regrade results").exits(0);
    course.whymark("regrade results --student di --submission new").exits(0);
    let said = course.whymark("merge copy --out results").exits(0).stdout;
    assert_eq!(course.scores(), "ann=63 bo=51 cy=114 di=102");
    assert_eq!(gradebook(&course), "63,51,114,102");
    assert_says(&said, "di: scores 102.");
    assert_says(&said, "The code has changed since it was marked");
    assert_says(&said, "it has 4 reports");
    assert_eq!(course.read("results/slip-days.csv"), "student,days\nann,0\nbo,0\ncy,2\ndi,0\n");

    course.write("extensions.csv", "student,days\nRed,1\n");
    course
        .whymark("regrade results --extensions extensions.csv --student bo --submission new")
        .exits(0);
    assert_eq!(gradebook(&course), "113,113,114,102");
    assert_eq!(course.read("results/slip-days.csv"), "student,days\nann,1\nbo,0\ncy,2\ndi,0\n");
}
