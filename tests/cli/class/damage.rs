//! Damaged, unfinished and foreign results, and grades that are kept after a fault.

use std::fs;

use super::{Course, RIGHT, SPEC, UNSIGNED, assert_says, tree};

/// Runs `grade` with the spec unchanged, but with no interpreter to be found.
fn grade_without_tools(course: &Course, flags: &str) -> String {
    let mut command = course.command(&format!("grade ./spec class --out results {flags}"));
    crate::support::run(command.env("PATH", course.path("spec"))).exits(3).stdout
}

fn two_students() -> Course {
    Course::with(&[("ann/a.sh", RIGHT), ("bo/a.sh", UNSIGNED)])
}

#[test]
fn merge_refuses_a_changed_cut_or_missing_file() {
    let course = two_students();
    course.whymark("grade ./spec class --shard 1/1 --out part").exits(0);
    for (file, old, new) in [
        ("class.json", "\"passed\": 1", "\"passed\": 2"),
        ("class.json", "\"format\": 2", "\"format\": 1"),
        ("class.json", "checksum", "checksun"),
        ("staff/records/bo.json", "\"assessed_cases\":1", "\"assessed_cases\":7"),
        ("staff/records/bo.json", "read a b", "read a c"),
        ("staff/records/bo.json", "checksum", "checksun"),
        ("staff/starter.json", "{}", "{\"a.sh\":\"\"}"),
    ] {
        let name = format!("part/{file}");
        let intact = course.read(&name);
        assert!(intact.contains(old), "{file} lacks {old}");
        for damaged in [&*intact.replacen(old, new, 1), &intact[..intact.len() / 2], ""] {
            course.write(&name, damaged);
            assert_says(&course.whymark("merge part --out all").exits(2).stderr, "damaged");
            assert!(!course.path("all/grades.csv").exists());
        }
        course.write(&name, intact);
    }
    // Pages are rendered again, so damage to them is mended.
    let report = course.read("part/students/bo/report.json");
    course.write("part/students/bo/report.json", report.replace("40", "90"));
    course.whymark("merge part --out all").exits(0);
    assert_eq!(course.read("all/students/bo/report.json"), report);
}

#[test]
fn a_regrade_mends_every_file() {
    let course = two_students();
    course.grade("").exits(0);
    let intact = tree(&course.path("results"));
    for (path, contents) in &intact {
        let name = format!("results/{}", path.display());
        course.write(&name, contents.replacen("40", "90", 1).replacen("sources", "sourcez", 1));
        let said = course.grade("").exits(0).stderr;
        assert_eq!(said.contains("class.json was damaged"), path.ends_with("class.json"));
        assert!(tree(&course.path("results")) == intact, "{name}");
    }
}

#[test]
fn somebody_elses_class_json_is_not_replaced() {
    let course = two_students();
    course.write("results/class.json", "{\"mine\": true}");
    assert_says(&course.grade("").exits(2).stderr, "not whymark's");
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_a_full_disk_ends_is_marked_and_cannot_be_merged() {
    let course = two_students();
    course.grade("").exits(0);
    let intact = tree(&course.path("results"));
    for file in ["students/bo/report.html", "staff/records/ann.json", "grades.csv", "index.html"] {
        let path = course.path(&format!("results/{file}"));
        fs::remove_file(&path).unwrap();
        std::os::unix::fs::symlink("/dev/full", &path).unwrap();
        assert_says(&course.grade("").exits(3).stderr, "No space left");
        assert_says(&course.read("results/UNFINISHED.txt"), "hand out nothing");
        assert_says(
            &course.whymark("merge results --out all").exits(2).stderr,
            "no finished results",
        );

        fs::remove_file(&path).unwrap();
        course.write("results/students/bo/.draft-1", "half a report");
        course.grade("").exits(0);
        assert!(tree(&course.path("results")) == intact, "{file}");
    }
}

#[test]
fn an_unfinished_folder_still_belongs_to_its_assignment() {
    let course = two_students();
    course.grade("").exits(0);
    fs::remove_file(course.path("results/class.json")).unwrap();
    course.write("spec/whymark.toml", SPEC.replace("\"sum\"", "\"other\""));
    assert_says(&course.grade("").exits(2).stderr, "holds the results of sum");
}

#[test]
fn records_of_release_1_are_kept_only_with_their_class() {
    let course = Course::with(&[("ann/a.sh", RIGHT)]);
    for (path, contents) in tree(&crate::support::project("tests/data/format-1/class/results")) {
        course.write(&format!("results/{}", path.display()), contents);
    }
    grade_without_tools(&course, "");
    assert_eq!(course.scores(), "ann=108.5");
    assert_says(&course.grades()["ann"]["notes"], "without any newer lateness or adjustments");
    fs::remove_file(course.path("results/class.json")).unwrap();
    grade_without_tools(&course, "");
    assert_eq!(course.scores(), "ann=");
}

#[test]
fn a_kept_grade_follows_the_new_policy_and_is_uploaded_only_for_the_same_work() {
    let course = two_students();
    course.grade("").exits(0);
    course.write("book.csv", "student,Lab\nann,\nbo,\n");
    course.write("results/adjustments.csv", "student,points,reason\nann,-30,Copied\n");
    course.write("t.csv", "student,submitted\nann,2026-03-03\n");
    course.write("class/bo/a.sh", RIGHT);
    let flags = "--gradebook book.csv --due '2026-03-02 UTC' --late-penalty 5 --times t.csv";
    for _ in 0..2 {
        assert_says(&grade_without_tools(&course, flags), "bo: its only grade is of an earlier");
        assert_eq!(course.scores(), "ann=65 bo=40");
        assert_eq!(course.read("results/gradebook.csv"), "student,Lab\nann,65\nbo,\n");
        assert_eq!(course.json("results/students/ann/report.json")["score"], 65);
        assert_eq!(course.grades()["ann"]["notes"].matches("earlier run").count(), 1);
    }
    course.whymark("merge results --out all").exits(3);
    assert_eq!(course.read("all/grades.csv"), course.read("results/grades.csv"));
}

#[test]
fn a_damaged_record_is_never_kept_as_a_grade() {
    let course = two_students();
    course.grade("").exits(0);
    let record = course.read("results/staff/records/bo.json");
    course.write("results/staff/records/bo.json", record.replace("\"score\":40", "\"score\":90"));
    grade_without_tools(&course, "");
    assert_eq!(course.scores(), "ann=100 bo=");
}
