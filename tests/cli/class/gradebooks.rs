//! Each platform's export, filled in from its download, and otherwise the same byte for byte.

use std::fs;

use super::{Course, RIGHT, UNSIGNED, assert_says};

/// In `export`, `{old|new}` is a cell before and after. Gives what was printed.
#[track_caller]
fn assert_filled(
    course: &Course,
    flags: &str,
    export: &str,
    encode: fn(&str) -> Vec<u8>,
) -> String {
    let cell = regex::Regex::new(r"\{([^|{}]*)\|([^|{}]*)\}").unwrap();
    course.write("export.csv", encode(&cell.replace_all(export, "$1")));
    let said = course.grade(&format!("--gradebook export.csv {flags}")).exits(0).stdout;
    let filled = fs::read(course.path("results/gradebook.csv")).unwrap();
    assert!(
        filled == encode(&cell.replace_all(export, "$2")),
        "{}",
        String::from_utf8_lossy(&filled)
    );
    said
}

fn utf8(text: &str) -> Vec<u8> {
    text.into()
}

const CANVAS: &str = "\u{FEFF}Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (5149),Lab 2 (5150),Current Score\r\n\
    ,,,,,,Manual Posting,\r\n    Points Possible,,,,,10.00,25.00,(read only)\r\n\
    \"Doe, Jo\",4021,4022,jdoe,A,9.50,{|10},95\r\n\"Doe, Jo\",4022,77,jdoe2,A,,{3|25},\r\n\
    \"Roe, Al\",4023,78,aroe,A,,EX,\r\n\"Poe, Ed\",4024,79,epoe,A,,,\r\n\"Student, Test\",9,,x,A,,,\r\n";

fn canvas_course() -> Course {
    Course::with(&[
        ("doejo_4021_1_a.sh", UNSIGNED),
        ("doejo_4022_2_a.sh", RIGHT),
        ("roeal_4023_3_a.sh", RIGHT),
        ("poeed_5000_4_a.sh", RIGHT),
    ])
}

#[test]
fn canvas() {
    let said = assert_filled(&canvas_course(), "--column 'lab 2'", CANVAS, utf8);
    assert_says(&said, "with no submission\n  - 4024 (Poe, Ed)\n\n");
    assert_says(&said, "not in the gradebook\n  - 5000 (poeed)");
    assert_says(&said, "4023 (Roe, Al): excused");
}

#[test]
fn the_column_is_never_guessed() {
    let course = canvas_course();
    course.write("export.csv", CANVAS);
    for flags in ["", "--column Lab", "--column 'Lab 3'"] {
        let said = course.grade(&format!("--gradebook export.csv {flags}")).exits(2).stderr;
        assert_says(&said, "\"Lab 1 (5149)\" or \"Lab 2 (5150)\"");
    }
}

#[test]
fn moodle_with_the_worksheets_own_times() {
    let course = Course::with(&[
        ("Jo Doe_7731_assignsubmission_file/a.sh", RIGHT),
        ("Al Roe_7732_assignsubmission_file/a.sh", UNSIGNED),
    ]);
    let worksheet = "\u{FEFF}Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (submission)\",\"Feedback comments\"\n\
        \"Participant 7731\",\"Jo Doe\",Submitted,{|6.75},7.50,\"Tuesday, 3 March 2026, 8:15 AM\",\"Two\nlines\"\n\
        \"Participant 7732\",\"Al Roe\",Submitted,{|3},7.50,\"Monday, 2 March 2026, 8:15 AM\",\n\
        \"Participant 7733\",\"Ed Poe\",\"No submission\",,7.50,-,\n";
    assert_filled(&course, "--due '2026-03-02 Europe/London' --late-penalty 10", worksheet, utf8);
}

#[test]
fn a_moodle_groups_number_is_no_participants() {
    let course = Course::with(&[("Team Red_58_assignsubmission_file/a.sh", RIGHT)]);
    let worksheet = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 58,Ed Poe,Team Blue,,10\n\
        Participant 59,Jo Doe,Team Red,{|10},10\nParticipant 60,Al Roe,Team Red,{|10},10\n";
    let said = assert_filled(&course, "", &worksheet.replace("{|10}", ""), utf8);
    assert_says(&said, "give the worksheet as --roster");
    assert_filled(&course, "--roster export.csv", worksheet, utf8);

    // A download's names lack the underscores and slashes of a group's name.
    let course = Course::with(&[("Team 1A_58_assignsubmission_file/a.sh", RIGHT)]);
    let worksheet = worksheet.replace("Team Red", "Team_1/A");
    assert_says(&assert_filled(&course, "", &worksheet.replace("{|10}", ""), utf8), "a group");
    assert_filled(&course, "--roster export.csv", &worksheet, utf8);
    let without_groups =
        "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 58,Ed Poe,New,,10\n";
    assert_says(&assert_filled(&course, "", without_groups, utf8), "nothing to upload");
}

#[test]
fn moodle_in_german_from_a_spreadsheet() {
    let course = Course::with(&[("Jörg Weiß_7731_assignsubmission_file/a.sh", UNSIGNED)]);
    let worksheet = "ID;Vollständiger Name;Bewertung;Bestwertung;Kommentar\r\nTeilnehmer/in7731;Jörg Weiß;{|4,8};12,00;";
    assert_filled(&course, "", worksheet, |text| encoding_rs::WINDOWS_1252.encode(text).0.into());
}

#[test]
fn blackboard_in_utf_16() {
    let course = Course::with(&[("Lab 2_jdoe_attempt_2026-03-02-08-15-00_a.sh", UNSIGNED)]);
    let export = "\u{FEFF}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Total [Total Pts: up to 50 Score] |1\"\t\"Lab 2 [Total Pts: 20 Score] |31337\"\n\
        \"Doe\"\t\"Jo\"\t\"jdoe\"\t\"\"\t\"{Needs Grading|8}\"\n";
    assert_filled(&course, "", export, |text| {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    });
}

#[test]
fn a_blackboard_column_takes_what_its_display_means() {
    let course = Course::with(&[("Lab 2_jdoe_attempt_2026-03-02-08-15-00_a.sh", UNSIGNED)]);
    for (titles, column, score, warning) in [
        ("Last Name,First Name,Username", "Total Pts: 20 Percentage", "40", "percentage"),
        ("Last Name,First Name,Username", "Total Pts: 20 Letter", "8", "primary display"),
        ("Apellidos,Nombre,Nombre de usuario", "Puntos totales: 1.000 Puntuación", "400", ""),
        ("Nom,Prénom,Nom d'utilisateur", "Total des pts : 20 Pourcentage", "40", "percentage"),
    ] {
        let export = format!(
            "{titles},Total [Puntos totales: hasta 50 Puntuación] |1,Lab 2 [{column}] |31337\nDoe,Jo,jdoe,,{{|{score}}}\n"
        );
        assert_filled(&course, "", &export, utf8);
        let warnings = course.json("results/class.json")["warnings"].to_string();
        assert_eq!(warnings == "[]", warning.is_empty(), "{warnings}");
        assert_says(&warnings, warning);
    }
}

#[test]
fn brightspace_and_canvas_in_other_languages() {
    let course = Course::with(&[("5512-88104 - N01 - Jo Doe- 2 mars 2026 0815 - a.sh", UNSIGNED)]);
    let export = "Code;Utilisateur;Nom de famille;Prénom;Courriel;TP 2 Note en points <Numérique PointsMax:12,5>;Fin de ligne\n\
        #41;#jdoe;Doe;Jo;jo@example.edu;{|5};#\n#42;#aroe;Roe;Al;al@example.edu;;#\n";
    assert_filled(&course, "", export, utf8);

    let course = Course::with(&[("王伟_1_1_a.sh", UNSIGNED), ("王伟_2_2_a.sh", RIGHT)]);
    let export = "Student;ID;SIS Login ID;Section;Lab (5)\n;;;;Manuelles Veröffentlichen\n\
        Points Possible;;;;1.000,00\n王伟;1;w1;A;{|400}\n王伟;2;w2;A;{|1000}\n";
    assert_filled(&course, "--roster export.csv", export, utf8);
}

#[test]
fn brightspace_by_name_but_never_between_namesakes() {
    let course = Course::with(&[
        ("5512-88104 - José Núñez - Mar 2, 2026 815 AM/a.sh", UNSIGNED),
        ("5513-88104 - Jo Doe - Mar 2, 2026 815 AM/a.sh", RIGHT),
    ]);
    let export = "OrgDefinedId,Username,Last Name,First Name,Lab 2 Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n\
        #00417,#jnunez,Nunez,Jose,{|8},#\n#5512,#jdoe,Doe,Jo,,#\n#00419,#jdoe2,Doe,Jo,,#\n";
    assert_says(
        &assert_filled(&course, "", export, utf8),
        "5513 (Jo Doe): cannot be told from a namesake",
    );

    course.write("roster.csv", "id,username\n5512,jnunez\n5513,jdoe2\n");
    let export = "Username,Lab 2 Points Grade,End-of-Line Indicator\n#jnunez,{|10},#\n#jdoe,,#\n#jdoe2,{|25},#\n";
    assert_filled(&course, "--roster roster.csv --out-of 25", export, utf8);
    assert_eq!(course.grades()["5512"]["scaled_score"], "10");

    let export = export.replace("Grade,", "Grade <Numeric MaxPoints:50>,");
    assert_filled(&course, "--roster roster.csv --out-of 25", &export, utf8);
    let told = course.whymark("regrade results").exits(0).stderr;
    assert_says(&told, "scores are out of 25, but the gradebook's column is out of 50");
}

#[test]
fn ungraded_work_leaves_its_cell_alone() {
    let course = Course::with(&[("lab-ann/a.sh", RIGHT), ("lab-bo.zip", "broken")]);
    let said = assert_filled(&course, "", "Username,Lab\nann,{|100}\nbo,55\n", utf8);
    assert_says(&said, "bo: ungraded");
}
