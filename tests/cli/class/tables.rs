//! Every cell of staff's tables is used or named, in CSV and in workbooks.

use super::{Course, RIGHT, SPEC, STYLE, UNSIGNED, assert_says};
use crate::support::{Ran, project};

const LATE: &str = "--due '2026-03-02 23:59 Europe/Berlin' --late-penalty 10";

fn course() -> Course {
    let course = Course::with(&[
        ("doejo_417_1_a.sh", RIGHT),
        ("roeal_4022_2_a.sh", UNSIGNED),
        ("poeed_4023_3_a.sh", RIGHT),
    ]);
    course.write("spec/whymark.toml", format!("{SPEC}{STYLE}"));
    course.copy(project("tests/data/workbooks"), "");
    course
}

fn grade_with(course: &Course, flag: &str, table: &str) -> Ran {
    course.write("t.csv", table);
    course.grade(&format!("{flag} t.csv"))
}

#[test]
fn workbooks_are_read_as_their_sheets_show_them() {
    let course = course();
    for kind in ["xlsx", "ods"] {
        let tables = "--adjustments marks.K --times times.K --extensions extensions.K \
                      --gradebook export.K --roster export.K --column 'Lab 2'";
        let said = course.grade(&format!("{LATE} {}", tables.replace('K', kind))).exits(0).stderr;
        assert_eq!(course.scores(), "4022=20 4023=107.5 417=108.33", "{kind}");
        assert_says(&said, "only the sheet `Lab 2` is read, and not `To do`");
        assert_says(&said, "no student is named in the row of `Average`");
        assert_eq!(said.lines().count(), 2, "{said}");
        let comment = |id| {
            course.json(&format!("results/students/{id}/report.json"))["comments"][0]["text"].take()
        };
        assert_eq!([comment(417), comment(4023)], ["Clear, and \"tidy\"", "Déjà vu & <b>"]);
        assert_eq!(
            course.read("results/gradebook.csv"),
            "Student,ID,SIS Login ID,Section,Quiz (5149),Lab 2 (5150)\n    Points Possible,,,,10,22\n\
             \"Doe, Jo\",417,jdoe,A,9.25,21.67\n\"Roe, Al\",4022,aroe,A,EX,\n\"Poe, Ed\",4023,epoe,B,7,21.5\n"
        );
    }
}

#[test]
fn a_workbook_in_the_results_is_found_and_a_second_is_named() {
    let course = course();
    course.grade("").exits(0);
    std::fs::copy(course.path("marks.ods"), course.path("results/adjustments.ods")).unwrap();
    course.write("results/adjustments (1).csv", "student,Style\n4022,1\n");
    assert_says(&course.whymark("regrade results").exits(0).stderr, "(1).csv is not read");
    assert_eq!(course.scores(), "4022=40 4023=107.5 417=108.33");
}

#[test]
fn a_workbook_that_cannot_be_read_says_why() {
    let course = course();
    let whole = std::fs::read(course.path("marks.xlsx")).unwrap();
    course.write("cut.xlsx", &whole[..whole.len() / 2]);
    course.write("old.xls", b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1");
    for (file, words) in [
        ("not-computed.xlsx", "never computed"),
        ("cut.xlsx", "cannot be read as a workbook"),
        ("old.xls", "Excel's old format"),
        ("times.ods", "no row names the columns"),
    ] {
        assert_says(&course.grade(&format!("--adjustments {file}")).exits(2).stderr, words);
    }
}

#[test]
fn what_is_not_used_is_named() {
    let course = course();
    let with_logins = "--roster export.ods --adjustments";
    let extensions = format!("{LATE} --extensions");
    for (flag, table, words) in [
        ("--adjustments", "student,Style,Remarks\n417,8,Tidy\n", "nothing is read of `Remarks`"),
        ("--adjustments", "student,Style,\n417,8,3\n", "a column has no title"),
        ("--adjustments", "student,Style,Total\n417,8,9\n", "not the sum of the row"),
        ("--adjustments", "student,points,reason\n417,,See me\n", "has no number"),
        ("--adjustments", "4022,7\nstudent,Style\n417,8\n", "4022 is above the header"),
        ("--adjustments", "student,Style\n417,8\n4022,5\nKeskiarvo,6.5\n", "row of `Keskiarvo`"),
        (with_logins, "student,name,Style\njdoe,Max Mustermann,8\n", "check the name"),
        (&extensions, "student,name,days\n417,Max Mustermann,1\n", "mend the id or the name"),
        ("--roster", "student,name\n4.17E+02,Jo Doe\n", "has shortened ids"),
        ("--roster", "student,name,Squad\n417,Jo Doe,Red\n", "nothing is read of `Squad`"),
        (&extensions, "student,due,hours\n417,,5\n", "nothing is read of `hours`"),
        (&extensions, "student,due\n417,\n", "they have no extension"),
    ] {
        assert_says(&grade_with(&course, flag, table).exits(0).stderr, words);
    }
}

#[test]
fn a_row_that_names_two_students_stops_the_run() {
    let course = course();
    for (flag, title, value) in [
        ("--adjustments".to_owned(), "Style", "5"),
        (format!("{LATE} --times"), "submitted", "2026-03-02 10:00"),
        (format!("{LATE} --extensions"), "days", "1"),
        (format!("{LATE} --slip-days"), "days", "1"),
        ("--roster".to_owned(), "group", "Red"),
        ("--gradebook".to_owned(), "Lab", ""),
    ] {
        let table = format!("student,name,{title}\n417,Al Roe,{value}\n4022,Jo Doe,{value}\n");
        assert_says(&grade_with(&course, &flag, &table).exits(2).stderr, "names two students");
    }
    assert!(!course.path("results/grades.csv").exists());
}

#[test]
fn automatic_points_in_a_sheet_count_only_with_a_reason() {
    let course = course();
    let flags = "--gradebook export.xlsx --column 'Lab 2' --out-of 110 --adjustments";
    let table = "student,Negative,Style,reason\n417,60,8,\n4022,30,5,Close\n4023,50,9,\n";
    let said = grade_with(&course, flags, table).exits(0).stdout;
    assert_eq!(course.scores(), "4022=75 4023=109 417=108");
    assert_says(&said, "Negative is 50 in the adjustments file, and the cases give 60");
    assert_says(&course.read("results/gradebook.csv"), "epoe,B,7,\n");
    let plus = "student,criterion,points,reason\n4022,Negative,+5,Close\n";
    assert_says(&grade_with(&course, flags, plus).exits(2).stderr, "looks like an addition");
}
