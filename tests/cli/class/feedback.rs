//! `--feedback`: what each platform is given, and that it holds only a student's own report.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use super::{Course, RIGHT, assert_says, zip};
use crate::marker::Marker;

/// Fails both cases, and prints their inputs.
const LEAKING: &str = "read a b\necho $a $b\n";
const WORKSHEET: &str = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,\
    Last modified (submission),Last modified (grade),Feedback comments\n";

pub fn unzip(bytes: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let read = |index| {
        let (mut file, mut contents) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut contents).unwrap();
        (String::from_utf8(file.name_raw().to_vec()).unwrap(), contents)
    };
    (0..zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(read).collect()
}

/// The files of the archive as text, with those in an inner archive under `OUTER/INNER`.
fn feedback(course: &Course) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for (name, contents) in unzip(&std::fs::read(course.path("results/feedback.zip")).unwrap()) {
        match name.ends_with(".zip") {
            true => files.extend(
                unzip(&contents).into_iter().map(|(inner, c)| (format!("{name}/{inner}"), c)),
            ),
            false => drop(files.insert(name, contents)),
        }
    }
    let text = |(name, contents)| (name, String::from_utf8(contents).unwrap());
    let files: BTreeMap<String, String> = files.into_iter().map(text).collect();
    assert!(files.values().all(|contents| !contents.contains("7070")), "a hidden case");
    files
}

fn names(course: &Course) -> Vec<String> {
    feedback(course).into_keys().collect()
}

fn column(course: &Course, title: &str) -> Vec<String> {
    let mut table = csv::Reader::from_path(course.path("results/gradebook.csv")).unwrap();
    table.deserialize::<BTreeMap<String, String>>().map(|row| row.unwrap()[title].clone()).collect()
}

fn worksheet(rows: &[(u32, &str, &str, &str)]) -> String {
    let row = |(id, name, group, comment): &(u32, &str, &str, &str)| {
        format!("Participant {id},{name},Submitted - ,{group},,10.00,Yes,-,-,{comment}\n")
    };
    WORKSHEET.to_owned() + &rows.iter().map(row).collect::<String>()
}

#[test]
fn canvas_gets_a_file_that_opens_under_the_students_own_name() {
    let course = Course::with(&[
        ("doejo_LATE_4021_7_a.sh", LEAKING),
        ("doejo_LATE_4021_8_notes.txt", "Mine"),
        ("poeed_4023_text.html", "typed in"),
        ("loebo_4024_10_lab.ipynb", "{}"),
    ]);
    course.write("class/roeal_4022_9_work.zip", zip(&[("a.sh", RIGHT)]));
    let said = course.grade("--feedback").exits(0).stdout;
    assert_says(&said, "feedback.zip: it has 3 reports. In Canvas");
    assert_says(&said, "Left out of the feedback\n  - 4023");
    let marker = Marker::start(&course, "results");
    marker.comment("4021", "Add them", Some(1.0));
    marker.flush();

    let expected = [
        "doejo_LATE_4021_7_feedback.txt",
        "loebo_4024_10_feedback.ipynb",
        "roeal_4022_9_feedback.zip/report.html",
    ];
    assert_eq!(names(&course), expected);
    let [text, notebook, page] = expected.map(|name| feedback(&course)[name].clone());
    assert_says(&text, "a.sh, line 1: Add them (+1)\n     1 | read a b\n");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&notebook).unwrap()["nbformat"], 4);
    assert_eq!(page, course.read("results/students/4022/report.html"));
    assert!(!text.contains("4022") && !page.contains("Add them"));
}

#[test]
fn moodle_gets_reports_and_comments_and_no_comment_is_erased() {
    let course = Course::with(&[
        ("Jo Doe_1_assignsubmission_file/a.sh", LEAKING),
        ("Al Roe_2_assignsubmission_file_a.sh", RIGHT),
    ]);
    course.write(
        "ws.csv",
        worksheet(&[(1, "Jo Doe", "", "See me"), (2, "Al Roe", "", ""), (3, "Ed Poe", "", "Ill")]),
    );
    course.grade("--gradebook ws.csv").exits(0);
    assert_eq!(column(&course, "Feedback comments"), ["See me", "", "Ill"]);
    assert!(!course.path("results/feedback.zip").exists());

    let said = course.whymark("regrade results --feedback").exits(0).stdout;
    assert_says(&said, "out of 10, and 2 comments");
    assert_says(&said, "Upload multiple feedback files");
    let marker = Marker::start(&course, "results");
    marker.comment("1", "<b>\"x\";=1,\n-2", None);
    marker.flush();
    assert_eq!(
        names(&course),
        [
            "Al Roe_2_assignsubmission_file/report.html",
            "Jo Doe_1_assignsubmission_file/report.html"
        ]
    );
    let comments = column(&course, "Feedback comments");
    assert!(
        comments[0].starts_with("See me<br><br>Feedback on sum: 0 of 100<br>Small: 0 of 40<br>")
    );
    assert!(
        comments[0].ends_with("a.sh, line 1: &#60;b&#62;&#34;x&#34;;&#61;1,<br>-2"),
        "{}",
        comments[0]
    );
    assert!(!comments.concat().contains("7070") && comments[2] == "Ill");

    // The next worksheet holds what was uploaded, which is replaced and not repeated.
    course.write("ws.csv", course.read("results/gradebook.csv"));
    course.whymark("regrade results").exits(0);
    assert_eq!(column(&course, "Feedback comments"), comments);
}

#[test]
fn a_moodle_groups_number_is_never_taken_for_a_students() {
    let course = Course::with(&[("Red_3_assignsubmission_file/a.sh", RIGHT)]);
    course.write(
        "ws.csv",
        worksheet(&[(1, "Jo Doe", "Red", ""), (2, "Al Roe", "Red", ""), (3, "Ed Poe", "Blue", "")]),
    );
    assert_says(
        &course.grade("--feedback --gradebook ws.csv").exits(0).stdout,
        "No report could be packed",
    );
    assert!(!course.path("results/feedback.zip").exists());
    course.whymark("regrade results --roster ws.csv").exits(0);
    assert_eq!(names(&course), ["Red_3_assignsubmission_file/report.html"]);
}

#[test]
fn a_translated_worksheet_has_its_comments_last_or_not_at_all() {
    let course = Course::with(&[("Jo Doe_1_assignsubmission_file/a.sh", RIGHT)]);
    let header = "ID,Name,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet";
    let row = "Teilnehmer/in1,Jo Doe,Abgegeben - ,,10.00,Ja,-,-";
    course.write("ws.csv", format!("{header}\n{row}\n"));
    assert_says(
        &course.grade("--feedback --gradebook ws.csv").exits(0).stderr,
        "no comment column",
    );
    course.write("ws.csv", format!("{header},Kommentar\n{row},\n"));
    course.whymark("regrade results").exits(0);
    assert_says(&column(&course, "Kommentar")[0], "100 of 100");
}

#[test]
fn brightspace_gets_its_own_folders_and_a_shared_file_tells_nothing_of_one_member() {
    let course = Course::with(&[
        ("5512-88104 - Jo Doe - Mar 2, 2026 815 AM/a.sh", LEAKING),
        ("5513-88104 - Al Roe - Mar 2, 2026 915 AM - a.sh", RIGHT),
    ]);
    course.write("roster.csv", "student,name,group\n5512,Jo Doe,Red\n9,Ed Poe,Red\n5513,Al Roe,\n");
    course.grade("--feedback --roster roster.csv").exits(0);
    let expected = [
        "5512-88104 - Jo Doe - Mar 2, 2026 815 AM/report.html",
        "5513-88104 - Al Roe - Mar 2, 2026 915 AM/report.html",
    ];
    assert_eq!(names(&course), expected);

    course.write("results/adjustments.csv", "student,points,reason\n9,5,Was ill\n");
    assert_says(&course.whymark("regrade results").exits(0).stdout, "members' reports differ");
    assert_eq!(names(&course), expected[1..]);
}

#[test]
fn blackboard_gets_comments_and_no_archive() {
    let course = Course::with(&[("Lab_jdoe_attempt_2026-03-02-08-15-00_a.sh", RIGHT)]);
    let header = "Last Name,First Name,Username,Lab [Total Pts: 20 Score] |7,Grading Notes,Notes Format,Feedback to Learner,Feedback Format";
    course.write("gc.csv", format!("{header}\nDoe,Jo,jdoe,\nRoe,Al,aroe,,,,Ill,HTML\n"));
    assert_says(&course.grade("--feedback --gradebook gc.csv").exits(0).stdout, "Work Offline");
    let comment =
        "\"Feedback on sum: 100 of 100<br>Small: 40 of 40<br>Negative: 60 of 60\",SMART_TEXT";
    assert_eq!(
        course.read("results/gradebook.csv"),
        format!("{header}\nDoe,Jo,jdoe,20,,,{comment}\nRoe,Al,aroe,,,,Ill,HTML\n")
    );
    assert!(!course.path("results/feedback.zip").exists());
}
