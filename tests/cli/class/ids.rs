//! Tables that name students by an id that only the gradebook knows, whole and in shards.

use super::{Course, RIGHT, assert_says, tree};

const LATE: &str = "--due '2026-03-02 UTC' --late-penalty 10";

fn canvas_course() -> Course {
    let course = Course::with(&[("doejo_101_1_a.sh", RIGHT), ("roeal_102_2_a.sh", RIGHT)]);
    course.write(
        "export.csv",
        "Student,ID,SIS User ID,SIS Login ID,Lab (5)\nPoints Possible,,,,100\n\
         \"Doe, Jo\",101,103,jdoe,\n\"Roe, Al\",102,1.2E+08,aroe,\n\"Poe, Ed\",103,1.2E+08,epoe,\n",
    );
    course
}

fn moodle_course() -> Course {
    let course = Course::with(&[
        ("Jo Doe_7731_assignsubmission_file/a.sh", RIGHT),
        ("Al Roe_7732_assignsubmission_file/a.sh", RIGHT),
    ]);
    course.write(
        "ws.csv",
        "Identifier,Full name,Email address,Group,Grade,Maximum Grade,Last modified (submission)\n\
         Participant 7731,Jo Doe,jo@example.edu,Red,,100,2026-03-03 08:15\n\
         Participant 7732,Al Roe,al@example.edu,Blue,,100,2026-03-03 08:15\n\
         Participant 7733,Ed Poe,ed@example.edu,Blue,,100,-\n",
    );
    course.write("ext.csv", "email,days\njo@example.edu,1\n");
    course
}

#[test]
fn the_gradebook_gives_logins_and_names() {
    let course = canvas_course();
    course.write("times.csv", "student,submitted\njdoe,2026-03-05\naroe,2026-03-03\n");
    course.write("ext.csv", "student,days\njdoe,2\n");
    course.write("adj.csv", "student,points,reason\naroe,-5,why\n");
    let tables = "--times times.csv --extensions ext.csv --adjustments adj.csv";
    let ran = course.grade(&format!("{LATE} --gradebook export.csv {tables}")).exits(0);
    assert_eq!((&*course.scores(), &*ran.stderr), ("101=90 102=85", ""));
    assert_eq!(course.grades()["101"]["name"], "Doe, Jo");
}

#[test]
fn a_row_about_nobody_is_told_from_one_about_somebody_absent() {
    let course = canvas_course();
    course
        .write("times.csv", "student,submitted\n101,2026-03-03\nzzz,2026-03-03\nepoe,2026-03-03\n");
    course.write("ext.csv", "student,days\n103,2\njdoee,2\n");
    let flags = format!("{LATE} --gradebook export.csv --times times.csv --extensions ext.csv");
    let said = course.grade(&flags).exits(0).stderr;
    assert_eq!(course.scores(), "101=90 102=100");
    assert_says(&said, "times.csv: nobody who submitted matches zzz");
    assert_says(&said, "a time but no submission for epoe");
    assert_says(&said, "ext.csv: 103 has an extension but no submission");
    assert_says(&said, "jdoee matches nobody who submitted");
    assert_says(&said, "did you mean jdoe?");
}

#[test]
fn shards_that_read_the_worksheet_add_up_to_the_whole() {
    let course = moodle_course();
    let flags = format!("{LATE} --gradebook ws.csv --extensions ext.csv");
    course.grade(&flags).exits(0);
    assert_eq!(course.scores(), "7731=100 7732=90");
    for k in 1..=2 {
        course.whymark(&format!("grade ./spec class --shard {k}/2 --out p{k} {flags}")).exits(0);
    }
    assert!(!course.path("p1/gradebook.csv").exists());
    course.whymark("merge p1 p2 --out merged --gradebook ws.csv").exits(0);
    assert_eq!(tree(&course.path("merged")), tree(&course.path("results")));
}

#[test]
fn merge_refuses_times_that_the_shards_never_saw() {
    let course = moodle_course();
    course.whymark(&format!("grade ./spec class --shard 1/1 --out part {LATE}")).exits(0);
    let said = course.whymark("merge part --out results --gradebook ws.csv").exits(2).stderr;
    assert_says(&said, "run every shard again with the same --gradebook");
    assert!(!course.path("results").exists());
}

#[test]
fn merge_takes_names_from_the_gradebook() {
    let course = canvas_course();
    course.whymark("grade ./spec class --shard 1/1 --out part").exits(0);
    course.whymark("merge part --out results --gradebook export.csv").exits(0);
    assert_eq!(course.grades()["102"]["name"], "Roe, Al");
}

#[test]
fn a_worksheets_extension_is_honoured_and_its_draft_is_flagged() {
    let course = moodle_course();
    course.write(
        "ws.csv",
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n\
         Participant 7731,Jo Doe,\"Submitted for grading - 1 day 8 hours late - \
         Extension granted until: Wednesday, 4 March 2026, 11:59 PM\",,100,2026-03-06 08:15\n\
         Participant 7732,Al Roe,Draft (not submitted) - 3 days 8 hours late,,100,2026-03-06 08:15\n",
    );
    let said = course.grade(&format!("{LATE} --gradebook ws.csv")).exits(0).stdout;
    assert_eq!(course.scores(), "7731=80 7732=60");
    assert_says(&said, "7732 (Al Roe): scores 60. Moodle's status is \"Draft");
    assert_eq!(course.grades()["7731"]["review"], "");
}

#[test]
fn merge_refuses_adjustments_that_the_shards_never_saw() {
    let course = canvas_course();
    course.write("results/adjustments.csv", "student,points,reason\n101,-5,why\n");
    course.whymark("grade ./spec class --shard 1/1 --out part").exits(0);
    let said = course.whymark("merge part --out results").exits(2).stderr;
    assert_says(&said, "not graded with these adjustments");
    let again = "grade ./spec class --shard 1/1 --out part --adjustments results/adjustments.csv";
    course.whymark(again).exits(0);
    course.whymark("merge part --out results").exits(0);
    assert_eq!(course.scores(), "101=95 102=100");
}
