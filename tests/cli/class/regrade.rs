//! Grading into the same folder again: after a change, a fault, or a kill.

use std::process::Stdio;
use std::time::Duration;

use super::{Course, RIGHT, SPEC, UNSIGNED, assert_says, tree};
use crate::support::run;

/// Prints something new each time, so equal reports show that it was not run again.
const CLOCK: &str = "date +%s%N\n";

#[test]
fn a_change_of_weights_runs_nothing_again() {
    let course = Course::with(&[("ann/a.sh", CLOCK)]);
    let findings = |flags: &str| {
        course.grade(flags).exits(0);
        let report = course.json("results/students/ann/report.json");
        (report["cases"][0]["findings"].clone(), report["max_score"].clone())
    };
    let (first, _) = findings("");
    course.write("spec/whymark.toml", SPEC.replace("40", "70"));
    assert_eq!(findings(""), (first.clone(), 130.into()));
    assert_ne!(findings("--no-cache").0, first);
}

#[test]
fn a_regrade_says_whose_score_changed_and_why() {
    let course = Course::with(&[("ann/a.sh", RIGHT), ("bo/a.sh", UNSIGNED), ("cy/a.sh", UNSIGNED)]);
    assert!(!course.grade("").exits(0).stdout.contains("Changed"));
    course.write("class/cy/a.sh", RIGHT);
    let said = course.grade("").exits(0).stdout;
    assert_says(&said, "cy: 40 -> 100: the submission changed; Negative went from 0 to 60");

    course.write("spec/whymark.toml", SPEC.replace("40", "70").replace("60", "30"));
    let said = course.grade("").exits(0).stdout;
    assert_says(&said, "bo: 40 -> 70: the spec changed; Small went from 40 to 70");
    assert_eq!(course.json("results/class.json")["changes"].as_array().unwrap().len(), 1);
}

#[test]
fn without_javac_the_earlier_grades_stay() {
    let java = "class Main { public static void main(String[] a) { System.out.println(5); } }";
    let course = Course::with(&[("ann/Main.java", java)]);
    course.grade("").exits(0);
    let reports = tree(&course.path("results/students/ann"));

    course.write("class/bo/Main.java", java);
    let mut command = course.command("grade ./spec class --out results");
    let ran = run(command.env("PATH", course.path("spec")).env_remove("JAVA_HOME")).exits(3);
    assert_says(&ran.stdout, "javac");
    assert_eq!(course.scores(), "ann=40 bo=");
    assert_says(&course.grades()["ann"]["notes"], "from an earlier run");
    assert_eq!(tree(&course.path("results/students/ann")), reports);

    course.grade("").exits(0);
    assert_eq!(course.scores(), "ann=40 bo=40");
    assert_eq!(course.grades()["ann"]["notes"], "");
}

#[test]
fn after_a_kill_the_same_command_carries_on() {
    let course = Course::new();
    let fresh = course.path("").display().to_string();
    for number in 10..30 {
        course.write(
            &format!("class/s{number}/a.sh"),
            format!("# {fresh} {number}\nsleep 0.05\n{RIGHT}"),
        );
    }
    course.write("class/s10/a.sh", format!("# {fresh}\n{CLOCK}"));
    let mut command = course.command("grade ./spec class --out results --jobs 1");
    let mut grader = command.stdout(Stdio::null()).spawn().unwrap();
    while !course.path("results/students/s10/report.html").exists() {
        assert!(grader.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    grader.kill().unwrap();
    grader.wait().unwrap();
    assert!(!course.path("results/class.json").exists());

    let first_report = course.read("results/students/s10/report.json");
    std::fs::remove_dir_all(course.path("results/students/s10")).unwrap();
    course.grade("").exits(0);
    assert_eq!(course.read("results/students/s10/report.json"), first_report);
    assert_eq!(course.grades().values().filter(|row| row["score"] == "100").count(), 19);
}

#[test]
fn the_results_of_another_assignment_are_not_overwritten() {
    let course = Course::with(&[("ann/a.sh", RIGHT)]);
    course.grade("").exits(0);
    course.write("spec/whymark.toml", SPEC.replace("\"sum\"", "\"other\""));
    assert_says(&course.grade("").exits(2).stderr, "holds the results of sum");
}

#[test]
fn results_among_the_submissions_are_not_a_student() {
    let course = Course::with(&[("ann/a.sh", RIGHT)]);
    for _ in 0..2 {
        let ran = course.whymark("grade ./spec class --out class/results").exits(0);
        assert_says(&ran.stdout, "1 of 1 student graded");
    }
}

#[test]
fn unconfined_grading_must_be_asked_for() {
    let course = Course::with(&[("ann/a.sh", RIGHT)]);
    let grade = |flags: &str| {
        let mut command = course.command(&format!("grade ./spec class --out results {flags}"));
        run(command.env("WHYMARK_DISABLE_LAYERS", "landlock,seccomp,namespaces,spare-uid"))
    };
    assert_says(&grade("").exits(3).stderr, "--allow-unconfined");
    assert!(!course.path("results").exists());
    assert_says(&grade("--allow-unconfined").exits(0).stderr, "warning");
    assert_eq!(course.scores(), "ann=100");
}

#[test]
fn a_regrade_lists_only_scores_that_moved_and_in_plain_words() {
    let course = Course::with(&[("ann/a.sh", RIGHT), ("bo/a.sh", RIGHT), ("cy.zip", "broken")]);
    let adjust = |rows: &str| {
        course.write("results/adjustments.csv", format!("student,points,score,reason\n{rows}"));
    };
    adjust("ann,5,,Extra\nbo,,70,Shown\n");
    course.grade("--cap-at-maximum").exits(0);
    course.write("spec/whymark.toml", SPEC.replace("40", "50"));
    let ran = course.grade("--cap-at-maximum").exits(0);
    let ann = "ann: 100 -> 110: the spec changed; Small went from 40 to 50; the score stops at 110";
    assert_says(&ran.stdout, &format!("Changed since the last run\n  - {ann}\n\n"));
    assert_says(&ran.stderr, "the maximum went from 100 to 110");

    adjust("ann,-2,,No header\n");
    course.write("t.csv", "student,submitted\nbo,2026-03-03\n");
    let said =
        course.grade("--due '2026-03-02 UTC' --late-penalty 5 --times t.csv").exits(0).stdout;
    let ann = "108: +5 for \"Extra\" was removed; -2 for \"No header\" was added";
    assert_says(&said, &format!("{ann}; the score no longer stops at 110\n"));
    assert_says(&said, "105: the late penalty went from 0 to 5; staff no longer set the score\n");
}

#[test]
fn staff_are_asked_when_a_set_score_outlives_a_resubmission() {
    let course = Course::with(&[("ann/a.sh", super::PRODUCT), ("bo/a.sh", super::PRODUCT)]);
    course.write("new/a.sh", RIGHT);
    course.whymark("grade spec class --out results").exits(0);
    course.write("results/adjustments.csv", "student,score,reason\nann,40,One slip\n");
    let is_asked = |student: &str| {
        let said = course.whymark(&format!("regrade results --student {student} --submission new"));
        said.exits(0).stdout.contains("the adjustments file still sets")
    };
    assert_eq!(["bo", "ann"].map(is_asked), [false, true]);
}
