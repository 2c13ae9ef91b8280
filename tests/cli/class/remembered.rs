//! `regrade`: what a results folder remembers, and resubmissions.

use std::fs;

use super::{Course, PRODUCT, RIGHT, SPEC, UNSIGNED, assert_says, tree};
use crate::support::run;

const LATE: &str = "--due '2026-03-02 UTC' --late-penalty 5 --times t.csv";

fn late_class() -> Course {
    let course = Course::with(&[("ann/a.sh", RIGHT), ("bo/a.sh", UNSIGNED)]);
    course.write("t.csv", "student,submitted\nann,2026-03-04\nbo,2026-03-01\n");
    course.grade(LATE).exits(0);
    course
}

#[test]
fn flags_are_kept_replaced_and_forgotten() {
    let course = late_class();
    let scores_after = |flags: &str| {
        course.whymark(&format!("regrade results {flags}")).exits(0);
        course.scores()
    };
    assert_eq!(scores_after(""), "ann=90 bo=40");
    assert_eq!(scores_after("--late-penalty 20 --late-cap 25"), "ann=75 bo=40");
    assert_eq!(scores_after(""), "ann=75 bo=40");
    assert_eq!(scores_after("--forget late-cap"), "ann=60 bo=40");
    assert_says(&course.whymark("regrade results --forget due").exits(2).stderr, "--due");
    assert_says(&course.whymark("regrade results --forget cap").exits(2).stderr, "late-penalty");
    assert_eq!(scores_after(""), "ann=60 bo=40");
}

#[test]
fn grade_without_the_remembered_policy_says_how_to_get_it_back() {
    let course = late_class();
    let warning = course.grade("").exits(0).stderr;
    assert_eq!(course.scores(), "ann=100 bo=40");
    course.whymark(warning.split_once("run: whymark ").unwrap().1).exits(0);
    assert_eq!(course.scores(), "ann=90 bo=40");
    assert_eq!(course.grade(LATE).exits(0).stderr, "");
}

#[test]
fn the_folder_moves_with_its_inputs_and_works_from_anywhere() {
    let course = late_class();
    fs::create_dir(course.path("archive")).unwrap();
    let archive =
        |name: &str| fs::rename(course.path(name), course.path("archive").join(name)).unwrap();
    ["results", "spec", "class"].into_iter().for_each(archive);
    assert_says(
        &course.whymark("regrade archive/results").exits(2).stderr,
        "say where it is with --times",
    );
    archive("t.csv");
    course.write("archive/spec/whymark.toml", SPEC.replace("40", "50"));
    let ran = run(course.command("regrade .").current_dir(course.path("archive/results"))).exits(0);
    assert_says(&ran.stdout, "ann: 90 -> 100: the spec changed; Small went from 40 to 50");
}

#[test]
fn a_resubmission_is_kept_until_it_is_forgotten() {
    let course = late_class();
    course.write("new/a.sh", RIGHT);
    let said = course.whymark("regrade results --student BO --submission new").exits(0).stdout;
    assert_says(&said, "bo: 40 -> 100: the submission changed; Negative went from 0 to 60");
    fs::remove_dir_all(course.path("new")).unwrap();
    assert!(!course.whymark("regrade results").exits(0).stdout.contains("Changed"));

    course.write("class/bo/a.sh", PRODUCT);
    assert_says(
        &course.whymark("regrade results").exits(0).stdout,
        "the download has other work since",
    );
    course.whymark("regrade results --student bo --forget submission").exits(0);
    assert_eq!(course.scores(), "ann=90 bo=0");
}

#[test]
fn regrading_one_student_reads_and_writes_nobody_elses_work() {
    let course = late_class();
    let before = tree(&course.path("results/students/ann"));
    course.write("class/ann/a.sh", PRODUCT);
    course.write("class/bo/a.sh", RIGHT);
    course.write("spec/whymark.toml", SPEC.replace("1s", "2s"));
    let ran = course.whymark("regrade results --student bo").exits(0);
    assert_eq!(course.scores(), "ann=90 bo=100");
    assert_eq!(tree(&course.path("results/students/ann")), before);
    assert_says(&course.read("results/similarity.csv"), "ann,bo,");
    assert_says(&ran.stderr, "the spec has changed since the work of 1 other student");

    fs::remove_dir_all(course.path("class/ann")).unwrap();
    course.whymark("regrade results --student bo").exits(0);
    assert_eq!(course.scores(), "ann=90 bo=100");
}

#[test]
fn somebody_who_had_not_submitted_can_be_added_but_a_slip_adds_nobody() {
    let course = late_class();
    course.write("roster.csv", "student,name\nann,Ann A\nbo,Bo B\ncy,Cy C\n");
    course.write("new.sh", RIGHT);
    fs::create_dir(course.path("nothing")).unwrap();
    let regrade = |flags: &str| course.whymark(&format!("regrade results {flags}"));
    assert_says(
        &regrade("--student anne --submission new.sh").exits(2).stderr,
        "did you mean ann?",
    );
    assert_says(&regrade("--student bo --submission nothing").exits(2).stderr, "holds no program");
    assert_says(&regrade("--submission new.sh").exits(2).stderr, "add --student");
    assert_says(
        &regrade("--roster roster.csv --student cy --submission new.sh").exits(0).stdout,
        "cy: no grade -> 100",
    );
    assert!(!regrade("").exits(0).stdout.contains("no submission"));
    assert_eq!(course.scores(), "ann=90 bo=40 cy=100");
}

#[test]
fn a_folder_that_remembers_nothing_names_the_command_to_run() {
    let course = late_class();
    fs::remove_file(course.path("results/staff/settings.json")).unwrap();
    assert_says(
        &course.whymark("regrade results").exits(2).stderr,
        "whymark grade SPEC SUBMISSIONS --out results",
    );
    assert_says(&course.grade("").exits(0).stderr, "the last run had a late policy");
}

#[test]
fn a_case_that_most_fail_alike_is_doubted_until_it_is_mended() {
    let course = Course::with(&[("other/a.sh", PRODUCT)]);
    (0..8).for_each(|number| course.write(&format!("class/s{number}/a.sh"), RIGHT));
    course.write("spec/small.out", "7\n");
    assert_says(&course.grade("").exits(0).stderr, "the same wrong answer on small;");
    course.write("spec/small.out", "5\n");
    assert_eq!(course.whymark("regrade results").exits(0).stderr, "");
}
