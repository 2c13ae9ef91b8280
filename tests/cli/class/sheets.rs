//! The adjustments file's overrides, and its wide form.

use super::{Course, RIGHT, SPEC, STYLE, UNSIGNED, assert_says};
use crate::support::Ran;

fn course() -> Course {
    let course = Course::with(&[("ann/a.sh", RIGHT), ("bo/a.sh", UNSIGNED)]);
    course.write("spec/whymark.toml", format!("{SPEC}{STYLE}{}", STYLE.replace("Style", "Part 2")));
    course
}

fn grade_with(course: &Course, sheet: &str) -> Ran {
    course.write("a.csv", sheet);
    course.grade("--adjustments a.csv")
}

#[test]
fn every_form_gives_the_same_marks() {
    let course = course();
    for sheet in [
        "student,criterion,points,reason\nann,Style,8.5,Clear\nann,part 2,3,\nbo,Negative,30,Close\n",
        "student,Style,Style comment,Part 2,Negative,reason\nann,8.5,Clear,3,,\nbo,,,,30,Close\ncy,,,,,\n",
        "Lab 2;;;;;;\nID;STYLE （10）;Part 2 /10;Negative [out of 60 pts];Total;Style: note;Negative reason\n\
         ann;8,5;3/10;;11,5;Clear;\n;;;;;;\nbo;;;30;30;;Close\n",
    ] {
        assert_eq!(grade_with(&course, sheet).exits(0).stderr, "");
        assert_eq!(course.scores(), "ann=111.5 bo=70");
        assert_eq!(course.json("results/students/ann/report.json")["criteria"][2]["note"], "Clear");
        let report = course.json("results/students/bo/report.json");
        assert_eq!(report["criteria"][1]["note"], "Set to 30 by staff: Close");
        assert!(report["comments"].is_null());
    }
}

#[test]
fn a_wide_sheets_comment_reaches_the_student_and_a_misspelt_column_is_named() {
    let course = course();
    let ran = grade_with(
        &course,
        "student,Style,Prat 2,Comments,Style note\nann,8,3,Well done,\nbo,,,,Ask me\n",
    )
    .exits(0);
    assert_says(
        &ran.stderr,
        "`Prat 2` is no criterion, so its numbers do not count; did you mean `Part 2`?",
    );
    assert_says(&course.read("results/students/ann/report.html"), "Well done");
    assert_says(&course.read("results/students/bo/report.html"), "Style: Ask me");
}

#[test]
fn a_filled_in_copy_of_the_grades_gives_only_its_manual_marks() {
    let course = course();
    course.grade("").exits(0);
    let sheet = course.read("results/grades.csv").replace("40,0,,", "40,0,6,");
    course.write("class/bo/a.sh", RIGHT);
    assert_says(&grade_with(&course, &sheet).exits(0).stderr, "a copy of grades.csv");
    assert_eq!(course.scores(), "ann=100 bo=106");
}

#[test]
fn a_sheet_that_could_mean_two_things_is_refused() {
    let course = course();
    for (sheet, words) in [
        ("student,Style\nann,11", "from 0 to 10"),
        ("student,Style (5)\nann,4", "Style is out of 10"),
        ("student,Style\nann,4/5", "Style is out of 10"),
        ("student,Style\nann,good", "not a number"),
        ("student,Style\nann,n/a", "not a number"),
        ("student,Style\nann,9\nbo,8\ncy,7", "matches nobody"),
        ("student,Style,style\nann,4,5", "two columns are for Style"),
        ("student,Style\nann,4\nann,5", "an earlier row"),
        ("student,Small\nann,4", "needs a reason"),
        ("student,Style,Score,Comment\nann,4,4,Fine", "call it `total`"),
        ("student,Style,Part 2,Points,Comment\nann,4,1,5,Fine", "count again"),
        ("student,criterion,points\nann,Flair,4", "not a criterion"),
    ] {
        assert_says(&grade_with(&course, sheet).exits(2).stderr, words);
    }
}
