//! Joining markers' copies: a union that only adds.

mod histories;
mod kills;

use std::fs;

use super::{Course, PRODUCT, RIGHT, SPEC, STYLE, UNSIGNED, assert_says, tree};
use crate::marker::Marker;

/// Graded in `results`, with the untouched copies `one` and `two`.
fn shared() -> Course {
    let course = Course::with(&[("ann/a.sh", RIGHT), ("bo/a.sh", PRODUCT)]);
    course.write("spec/whymark.toml", format!("{SPEC}{STYLE}"));
    course.write("book.csv", "student,Lab\nann,\nbo,\n");
    course.write("right/a.sh", RIGHT);
    course.write("unsigned/a.sh", UNSIGNED);
    course.grade("--gradebook book.csv --out-of 110").exits(0);
    ["one", "two"].iter().for_each(|name| course.copy("results", name));
    course
}

fn give_style(course: &Course, folder: &str, student: &str, points: f64) {
    let marker = Marker::start(course, folder);
    marker.give_points(student, "Style", points, "");
    marker.flush();
}

#[test]
fn the_target_keeps_its_spec_flags_feedback_and_resubmissions() {
    let course = shared();
    give_style(&course, "one", "ann", 7.0);
    course.copy("one", "inbox/one");
    course.write("spec/whymark.toml", format!("{}{STYLE}", SPEC.replace("40", "45")));
    course.whymark("regrade results --feedback").exits(0);
    course.whymark("regrade results --student bo --submission right").exits(0);
    let settings = course.read("results/staff/settings.json");

    let said = course.whymark("merge inbox/one results two --out results").exits(0).stderr;
    assert_says(&said, "inbox/one was graded with another spec; its marks were added");
    assert_eq!(course.scores(), "ann=112 bo=105");
    assert_eq!(course.read("results/staff/settings.json"), settings);
    assert!(course.path("results/feedback.zip").exists());
    assert!(!course.whymark("regrade results").exits(0).stdout.contains("Changed"));
}

#[test]
fn a_copys_resubmission_is_added_and_holds_the_grade_back_until_it_is_graded() {
    let course = shared();
    course.whymark("regrade one --student bo --submission right").exits(0);
    give_style(&course, "one", "bo", 5.0);
    let said = course.whymark("merge one --out results --feedback").exits(0).stdout;
    assert_says(&said, "A resubmission is not graded yet");
    assert_says(&said, "Left out of the feedback\n  - bo");
    assert_eq!(course.read("results/gradebook.csv"), "student,Lab\nann,\nbo,\n");

    course.whymark("regrade results").exits(0);
    assert_eq!(course.read("results/gradebook.csv"), "student,Lab\nann,\nbo,105\n");
    assert_eq!(course.grades()["bo"]["review"], "");
    // What staff have dropped does not come back from the copy.
    course.whymark("regrade results --student bo --forget submission").exits(0);
    course.whymark("merge one --out results").exits(0);
    course.whymark("regrade results").exits(0);
    assert_eq!(course.scores(), "ann=100 bo=5");
}

#[test]
fn of_two_resubmissions_both_are_kept_until_staff_choose() {
    let course = shared();
    course.whymark("regrade results --student bo --submission unsigned").exits(0);
    course.whymark("regrade one --student bo --submission right").exits(0);
    give_style(&course, "one", "bo", 5.0);
    for command in ["merge one --out results", "regrade results", "regrade results --student bo"] {
        assert_says(&course.whymark(command).exits(0).stdout, "took different resubmissions");
        assert_eq!(course.scores(), "ann=100 bo=45");
        assert_eq!(course.read("results/gradebook.csv"), "student,Lab\nann,\nbo,\n");
    }
    let notes = &course.grades()["bo"]["notes"];
    let theirs = notes.split(' ').rfind(|word| word.ends_with(".zip")).unwrap();
    course.whymark(&format!("regrade results --student bo --submission results/{theirs}")).exits(0);
    course.whymark("merge one --out results").exits(0);
    assert_eq!(course.read("results/gradebook.csv"), "student,Lab\nann,\nbo,105\n");
}

#[test]
fn a_bad_sync_is_named_and_the_next_merge_mends_it() {
    let course = shared();
    give_style(&course, "one", "ann", 7.0);
    course.copy("one", "cut");
    for (path, contents) in tree(&course.path("cut")) {
        if path.starts_with("marks") || path.ends_with("class.json") {
            course.write(&format!("cut/{}", path.display()), &contents[..contents.len() / 2]);
        }
    }
    let said = course.whymark("merge cut --out results").exits(0).stderr;
    assert_says(&said, "1.json is damaged or missing");
    assert_says(&said, "cut is damaged or unfinished");
    assert_eq!(course.whymark("merge one --out results").exits(0).stderr, "");
    assert!(!course.whymark("merge cut --out results").exits(0).stderr.contains("1.json"));
    assert_eq!(course.scores(), "ann=107 bo=0");
}

#[test]
fn adjustments_that_a_merge_cannot_apply_are_named() {
    let course = shared();
    course.write("one/adjustments.csv", "student,Style\nann,3\n");
    course.write("results/adjustments.csv", "student,Style\nbo,4\n");
    let said = course.whymark("merge one --out results").exits(0).stderr;
    assert_says(&said, "adjustments.csv is not merged");
    assert_says(&said, "adjustments.csv does not count until `whymark regrade results`");
    assert_eq!(course.read("results/adjustments.csv"), "student,Style\nbo,4\n");
}

#[test]
fn a_new_folder_gets_all_that_a_regrade_needs_unless_the_copies_differ() {
    let course = shared();
    course.write("results/adjustments.csv", "student,Style\nbo,4\n");
    course.whymark("regrade results").exits(0);
    let said = course.whymark("merge one results --out all").exits(2).stderr;
    assert_says(&said, "give --out the folder that is up to date");
    assert!(!course.path("all").exists());

    course.copy("results", "inbox/three");
    give_style(&course, "inbox/three", "ann", 7.0);
    course.whymark("merge inbox/three results --out all").exits(0);
    course.whymark("regrade all").exits(0);
    assert_eq!(course.read("all/gradebook.csv"), "student,Lab\nann,107\nbo,4\n");
}

#[test]
fn a_folder_that_was_moved_alone_fills_in_its_own_gradebook() {
    let course = shared();
    give_style(&course, "one", "ann", 7.0);
    course.copy("results", "laptop/results");
    course.whymark("merge one --out laptop/results").exits(0);
    assert_eq!(course.read("laptop/results/gradebook.csv"), "student,Lab\nann,107\nbo,\n");
    let settings = |folder| course.read(&format!("{folder}/staff/settings.json"));
    assert_eq!(settings("laptop/results"), settings("results"));
}

#[test]
fn what_is_no_copy_of_the_class_is_refused_and_changes_nothing() {
    let course = shared();
    course.write("section-b/cy/a.sh", RIGHT);
    course.whymark("grade ./spec section-b --out other-students").exits(0);
    course.whymark("grade ./spec class --shard 1/1 --out shard").exits(0);
    course.write("spec/whymark.toml", SPEC.replace("\"sum\"", "\"other\""));
    course.whymark("grade ./spec class --out other-assignment").exits(0);
    let before = tree(&course.path("results"));
    for (folder, words) in [
        ("other-students", "none of the students of results"),
        ("other-assignment", "the results of other, not of sum"),
        ("shard", "merge the shards first"),
        ("mistyped", "no finished results"),
    ] {
        let command = format!("merge one {folder} --out results");
        assert_says(&course.whymark(&command).exits(2).stderr, words);
    }
    assert!(tree(&course.path("results")) == before);
    fs::remove_file(course.path("results/class.json")).unwrap();
    assert_says(&course.whymark("merge one --out results").exits(2).stderr, "regrade this folder");
}

#[test]
fn shards_do_not_remove_the_targets_resubmission() {
    let course = shared();
    course.whymark("regrade results --student bo --submission right").exits(0);
    course.whymark("grade ./spec class --shard 1/1 --out shard").exits(0);
    let said = course.whymark("merge shard --out results").exits(0).stdout;
    assert_says(&said, "A resubmission is not graded yet");
    course.whymark("regrade results").exits(0);
    assert_eq!(course.scores(), "ann=100 bo=100");
}

/// Never regenerate these files.
#[test]
fn a_stored_merge_and_its_late_policy_give_the_same_results_again() {
    let course = Course::new();
    course.copy(crate::support::project("tests/data/format-2-merged"), "");
    for command in ["merge results --out results", "regrade results"] {
        let said = course.whymark(command).exits(0).stdout;
        assert_says(&said, "bo: scores 40. Markers took different resubmissions");
        assert_eq!(course.scores(), "ann=104 bo=40");
    }
    assert_says(&course.read("results/staff/resubmissions.json"), "\"withdrawn\":[[\"ann\"");
}
