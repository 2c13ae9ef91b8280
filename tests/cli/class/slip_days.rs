//! Lateness by the hour, and slip days over a term.

use super::{Course, RIGHT, assert_says};

const DUE: &str = "--due '2026-03-02 23:59 America/Chicago' --times times.csv";

fn course() -> Course {
    let course = Course::with(&[("ann/a.sh", RIGHT), ("bo/a.sh", RIGHT), ("cy/a.sh", RIGHT)]);
    let times =
        "student,submitted\nann,2026-03-02 20:00\nbo,2026-03-03 02:30\ncy,2026-03-05 04:00\n";
    course.write("times.csv", times);
    course.write("slip.csv", "student,days\nann,3\nbo,3\ncy,2\ndi,3\n");
    course
}

fn reason(course: &Course, id: &str) -> String {
    course.json(&format!("results/students/{id}/report.json"))["adjustments"][0]["reason"]
        .to_string()
}

#[test]
fn lateness_costs_for_each_hour_begun() {
    let course = course();
    course.grade(&format!("{DUE} --late-penalty 1%/hour --late-cap 40%")).exits(0);
    assert_eq!(course.scores(), "ann=100 bo=97 cy=60");
    assert_says(&reason(&course, "cy"), "Late by 53 hours");
    course.whymark("regrade results --late-penalty 5/day").exits(0);
    assert_eq!(course.scores(), "ann=100 bo=95 cy=85");
    assert_says(&course.grade(&format!("{DUE} --late-penalty 5/week")).exits(2).stderr, "/hour");
}

#[test]
fn slip_days_are_paid_once_and_the_rest_go_to_the_next_assignment() {
    let course = course();
    let left = "student,days\nann,3\nbo,2\ncy,0\ndi,3\n";
    let first =
        format!("grade ./spec class --out results {DUE} --late-penalty 10 --slip-days slip.csv");
    for command in [&first, "regrade results", "regrade results --student ann"] {
        assert_says(
            &course.whymark(command).exits(0).stdout,
            "to the next assignment as --slip-days",
        );
        assert_eq!(course.scores(), "ann=100 bo=100 cy=90");
        assert_eq!(course.read("results/slip-days.csv"), left);
    }
    assert_says(
        &reason(&course, "cy"),
        "You used 2 slip days, and have 0 left; late by 1 day after",
    );
    let own = course.whymark("regrade results --slip-days results/slip-days.csv");
    assert_says(&own.exits(2).stderr, "the table from before this assignment");

    let next = format!("{DUE} --late-penalty 1/hour --slip-days results/slip-days.csv");
    for shard in 1..=2 {
        course
            .whymark(&format!("grade ./spec class --shard {shard}/2 --out part{shard} {next}"))
            .exits(0);
    }
    course.whymark("merge part1 part2 --out next").exits(0);
    assert_eq!(course.read("next/slip-days.csv"), left.replace("bo,2", "bo,1"));
    assert_eq!(course.json("next/students/cy/report.json")["score"], 47);

    course.whymark("regrade results --forget slip-days").exits(0);
    assert!(!course.path("results/slip-days.csv").exists());
}

#[test]
fn an_extension_goes_before_slip_days_and_a_missing_row_is_named() {
    let course = course();
    course.write("slip.csv", "student,days\ncy,2\n");
    course.write("extensions.csv", "student,days\ncy,2\n");
    let flags = "--late-penalty 10 --slip-days slip.csv --extensions extensions.csv";
    assert_says(
        &course.grade(&format!("{DUE} {flags}")).exits(0).stderr,
        "no days are given for bo",
    );
    assert_eq!(course.scores(), "ann=100 bo=90 cy=100");
    assert_eq!(course.read("results/slip-days.csv"), "student,days\ncy,1\n");
    course.write("slip.csv", "student,days\ncy,1.5\n");
    assert_says(&course.whymark("regrade results").exits(2).stderr, "not a whole number of days");
}
