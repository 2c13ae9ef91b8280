//! Lateness, extensions, adjustments, manual criteria and groups.

use serde_json::json;

use super::{Course, RIGHT, SPEC, UNSIGNED, assert_says};

const LATE: &str =
    "--due '2026-03-02 23:59 America/Chicago' --grace 15m --late-penalty 10% --late-cap 25%";

fn four_students() -> Course {
    Course::with(
        &["ann", "bo", "cy", "di"].map(|id| format!("{id}/a.sh")).each_ref().map(|f| (&**f, RIGHT)),
    )
}

#[test]
fn lateness_costs_by_the_day_up_to_the_cap() {
    let course = four_students();
    course.write("times.csv", "student,submitted\nann,2026-03-03 00:10\nbo,2026-03-04T06:00:01Z\ncy,2026-03-09 12:00\ndi,2026-03-05 12:00\n");
    course.write("extensions.csv", "student,due,days\ndi,,2\ndee,2026-03-05,\n");
    let ran =
        course.grade(&format!("{LATE} --times times.csv --extensions extensions.csv")).exits(0);
    assert_eq!(course.scores(), "ann=100 bo=80 cy=75 di=90");
    assert_says(&ran.stderr, "dee matches nobody who submitted, so this extension was not given");

    let report = course.json("results/students/di/report.json");
    let reason = "Late by 1 day: submitted 2026-03-05 12:00 CST, due 2026-03-04 23:59 CST";
    assert_eq!(report["raw_score"], 100);
    assert_eq!(report["adjustments"], json!([{"points": -10, "reason": reason}]));
    assert_says(&course.read("results/students/di/report.html"), reason);
}

#[test]
fn a_platforms_own_times_are_used_and_file_dates_never_are() {
    let course = Course::with(&[("Lab_jo_attempt_2026-03-03-08-00-00_a.sh", RIGHT)]);
    course.grade(LATE).exits(0);
    assert_eq!(course.scores(), "jo=90");

    let course = Course::with(&[("5512-88104 - Jo Doe - 03-04-2026 0815/a.sh", RIGHT)]);
    assert_says(&course.grade(LATE).exits(2).stderr, "day or the month");
    course.write("times.csv", "student,submitted\n5512,2026-03-04 08:15\n");
    course.grade(&format!("{LATE} --times times.csv")).exits(0);
    assert_eq!(course.scores(), "5512=80");

    let course = Course::with(&[("doejo_LATE_4021_9_a.sh", RIGHT), ("roeal_4022_10_a.sh", RIGHT)]);
    assert_says(&course.grade(LATE).exits(0).stderr, "--times");
    assert_eq!(course.scores(), "4021=100 4022=100");
    assert_eq!(
        course.grades().values().map(|row| &*row["review"]).collect::<Vec<_>>(),
        ["yes", ""]
    );
}

#[test]
fn adjustments_and_manual_marks_survive_regrades() {
    let course = Course::with(&[("ann/a.sh", RIGHT), ("bo/a.sh", UNSIGNED), ("cy.zip", "broken")]);
    course.write(
        "spec/whymark.toml",
        format!("{SPEC}\n[[criteria]]\nname = \"Style\"\npoints = 10\nmanual = true\n"),
    );
    assert_says(&course.grade("").exits(0).stdout, "unassessed for 2 students");
    assert_eq!(course.grades()["ann"]["unassessed_points"], "10");

    course.write(
        "results/adjustments.csv",
        "student,criterion,points,score,reason\nann,style,8.5,,Clear names\nann,,5,,Found a slip in the handout\n\
         bo,Style,,,\nbo,,-2.25,,No header comment\ncy,,,70,Shown in person\n",
    );
    course.grade("").exits(0);
    assert_eq!(course.scores(), "ann=113.5 bo=37.75 cy=70");
    for _ in 0..2 {
        course.grade("--cap-at-maximum").exits(0);
        assert_eq!(course.scores(), "ann=110 bo=37.75 cy=70");
    }
    let report = course.json("results/students/ann/report.json");
    assert_eq!((&report["raw_score"], &report["unassessed_points"]), (&json!(108.5), &json!(0)));
    assert_eq!(report["criteria"][2]["note"], "Clear names");
    assert_eq!(
        report["adjustments"][1],
        json!({"points": -3.5, "reason": "Scores stay between 0 and 110"})
    );
}

#[test]
fn tables_are_read_as_spreadsheets_save_them() {
    let course = four_students();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for saved in [
        b"student,points,reason\nbo,-2.5,caf\xC3\xA9".to_vec(),
        b"\xEF\xBB\xBFStudent , POINTS,Reason\r\n\r\n BO , -2.5 ,caf\xC3\xA9 \r\n,,\r\n".to_vec(),
        b"sep=;\rLab 2;;\rReason;Student;Points\rcaf\xE9;bo;-2,5\r".to_vec(),
        utf16("\u{FEFF}student\tpoints\treason\r\n\"bo\"\t\"-2,5\"\tcafé\r\n"),
    ] {
        course.write("a.csv", saved);
        course.grade("--adjustments a.csv").exits(0);
        let adjustments = &course.json("results/students/bo/report.json")["adjustments"];
        assert_eq!(adjustments, &json!([{"points": -2.5, "reason": "café"}]));
    }
}

#[test]
fn a_slip_in_a_table_stops_the_run_and_names_its_line() {
    let course = four_students();
    for (flag, table, words) in [
        ("--adjustments", "student,points,reason\nanne,5,why", "did you mean ann?"),
        ("--adjustments", "student,points,reason\nann,5,", "no reason"),
        ("--adjustments", "student,points,reason\nann,five,why", "not a number"),
        ("--adjustments", "student,score,reason\nann,101,why", "from 0 to 100"),
        ("--adjustments", "student,criterion,points\nann,Small,5", "not a manual criterion"),
        ("--times", "student,submitted\nann,3/2/2026 10:00", "day or the month"),
        ("--times", "student,submitted\nann,26-03-05 10:00", "the year in full"),
        ("--times", "student,submitted\nann,2026-03-03", "the time of day"),
        ("--times", "student,submitted\nann,9 listopada 2026 10:00", "not a date"),
        ("--extensions", "student,due\nann,26-03-30", "the year in full"),
        ("--extensions", "student,due\nann,2026-02-03", "before the due date"),
        ("--roster", "student,name,group\n,,red", "names no student"),
    ] {
        course.write("t.csv", table);
        let said = course.grade(&format!("{LATE} {flag} t.csv")).exits(2).stderr;
        assert_says(&said, words);
        assert_says(&said, "t.csv:2");
    }
    assert!(!course.path("results").exists());
}

#[test]
fn the_only_submission_of_a_lab_section_counts_for_its_sender_alone() {
    let course = Course::with(&[
        ("ann/a.sh", RIGHT),
        ("bo/a.sh", RIGHT),
        ("cy/a.sh", RIGHT),
        ("di/a.sh", RIGHT),
    ]);
    course.write("roster.csv", "student,group\nann,Mon\nbo,Mon\ncy,Mon\ndi,Tue\ned,Tue\n");
    let ran = course.grade("--roster roster.csv").exits(0);
    assert_eq!(course.scores(), "ann=100 bo=100 cy=100 di=100");
    assert_says(&(ran.stdout + &ran.stderr), "counts for its sender alone");
}

#[test]
fn a_roster_gives_a_groups_grade_to_each_member() {
    let course =
        Course::with(&[("team-red/a.sh", RIGHT), ("cy/a.sh", UNSIGNED), ("ed/a.sh", RIGHT)]);
    course.write("roster.csv", "student,name,group\nann,Ann A,Team Red\nbo,Bo B,Team Red\ncy,Cy C,Blue\ndi,Di D,Blue\ned,Ed E,\nflo,Flo F,\n");
    course.write("a.csv", "student,points,reason\nTeam Red,-10,Both\nBo B,-5,One\n");
    let ran = course.grade("--roster roster.csv --adjustments a.csv").exits(0);
    assert_eq!(course.scores(), "ann=90 bo=85 cy=40 di=40 ed=100");
    assert_says(&ran.stdout, "no submission\n  - flo (Flo F)");
    assert_eq!(course.json("results/students/bo/report.json")["submission"], "bo");
    assert!(!course.read("results/similarity.csv").contains("ann,bo"));

    course.write("times.csv", "student,submitted\nann,2026-03-03 12:00\n");
    course.grade(&format!("--roster roster.csv {LATE} --times times.csv")).exits(0);
    assert_eq!(course.scores(), "ann=90 bo=90 cy=40 di=40 ed=100");

    course.write("e.csv", "student,days\nann,1\n");
    course
        .grade(&format!("--roster roster.csv {LATE} --times times.csv --extensions e.csv"))
        .exits(0);
    assert_eq!(course.scores(), "ann=100 bo=90 cy=40 di=40 ed=100");
    assert_says(&course.grades()["bo"]["notes"], "another member of the group has an extension");
}

#[test]
fn points_are_neither_lost_nor_given_twice_in_silence() {
    let course = Course::with(&[("cy.zip", "broken")]);
    course.write("export.csv", "student,score\ncy,\n");
    course.write("a.csv", "student,points,reason\ncy,5,bonus\n");
    let said = course.grade("--adjustments a.csv --gradebook export.csv").exits(0).stdout;
    assert_says(&said, "count once there is a grade");
    assert_says(&said, "nothing to upload");
    course.write("a.csv", "student,points,reason\ncy,5,bonus\ncy,5,bonus\n");
    assert_says(&course.grade("--adjustments a.csv").exits(2).stderr, "a.csv:3");
}
