//! Moodle's rules are those of `offline/importgradeslib.php`, `offline/locallib.php` and
//! `file/importziplib.php` in `mod/assign/feedback`.

use std::collections::BTreeMap;

use super::{feedback, rows, spec_with_extra_credit};
use crate::class::{Course, PRODUCT, RIGHT, UNSIGNED, assert_says};

const MAXIMUM: f64 = 20.0;
const WORKSHEET: &str = "\u{FEFF}Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Grade can be changed\",\
    \"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"\n\
    \"Participant 7731\",\"Jo Doe\",\"Submitted for grading\",,20.00,Yes,\"Monday, 2 March 2026, 9:00 PM\",-,\n\
    \"Participant 7732\",\"Al O'Roe\",\"Submitted for grading\",5.00,20.00,Yes,\"Monday, 2 March 2026, 9:10 PM\",\
    \"Tuesday, 3 March 2026, 8:00 AM\",\"See me, \"\"soon\"\"\"\n\
    \"Participant 7733\",\"Ed Poe\",\"Submitted for grading\",,20.00,Yes,\"Monday, 2 March 2026, 9:20 PM\",-,\n\
    \"Participant 7734\",\"Bo Loe\",\"No submission\",,20.00,Yes,-,-,\"Ill this week\"\n";

struct Imported {
    /// `None` where Moodle skips it.
    grade: Option<f64>,
    /// It replaces the stored comment, even when it is empty.
    comment: String,
    /// Moodle skips the row if this is before the grade last changed.
    modified: String,
}

fn import(table: &str) -> BTreeMap<u32, Imported> {
    let rows = rows(table, b',').expect("rows of different lengths");
    let column = |title| rows[0].iter().position(|own| own == title).expect(title);
    let imported = |row: &Vec<String>| {
        let grade = row[column("Grade")].parse().ok().filter(|g| (0.0..=MAXIMUM).contains(g));
        let [comment, modified] =
            ["Feedback comments", "Last modified (grade)"].map(|t| row[column(t)].clone());
        let id = row[column("Identifier")]["Participant ".len()..].parse().unwrap();
        (id, Imported { grade, comment, modified })
    };
    rows[1..].iter().map(imported).collect()
}

/// The participant whom a file in the zip goes to. Before 4.1 the whole path needed five parts.
fn addressee(path: &str, is_before_4_1: bool) -> Option<u32> {
    let name = path.rsplit('/').next()?;
    let named = if is_before_4_1 { path } else { path.split('/').next()? };
    let parts: Vec<&str> = named.splitn(5, '_').collect();
    let is_whole = parts.len() >= 4 + usize::from(is_before_4_1);
    let is_taken =
        is_whole && parts[2..4] == ["assignsubmission", "file"] && !name.starts_with(['.', '~']);
    parts.get(1)?.parse().ok().filter(|_| is_taken)
}

#[test]
fn moodle_takes_each_grade_comment_and_report() {
    for (ending, is_before_4_1) in [("", false), ("_", true), ("_", false)] {
        let course = Course::new();
        for (who, work) in
            [("Jo Doe_7731", RIGHT), ("Al O'Roe_7732", UNSIGNED), ("Ed Poe_7733", PRODUCT)]
        {
            course.write(&format!("class/{who}_assignsubmission_file{ending}/a.sh"), work);
        }
        course.write("spec/whymark.toml", spec_with_extra_credit());
        course.write("worksheet.csv", WORKSHEET);
        let ran = course.grade("--gradebook worksheet.csv --feedback").exits(0);
        assert_says(&ran.stdout, "choose \"Upload grading worksheet\"");
        // Moodle would skip the 22, and the best student would have no grade.
        assert_says(&ran.stderr, "has 22 of 20; the platform takes no more");

        let (before, after) = (import(WORKSHEET), import(&course.read("results/gradebook.csv")));
        let grades: Vec<_> = after.values().map(|row| row.grade).collect();
        assert_eq!(grades, [Some(20.0), Some(8.0), Some(0.0), None]);
        for (id, row) in &after {
            assert!(row.comment.starts_with(&before[id].comment), "{id} lost a comment");
            assert_eq!(row.modified, before[id].modified);
        }
        assert_says(&after[&7731].comment, "110 of 100<br>");
        assert_says(&after[&7731].comment, "Large: 10 of 10 extra");

        let files = feedback(&course);
        assert_eq!(files.len(), 3);
        for (path, page) in files {
            let id = addressee(&path, is_before_4_1).expect(&path);
            let score = BTreeMap::from([(7731, 110), (7732, 40), (7733, 0)])[&id];
            assert_says(&page, &format!("<strong>{score}</strong> / 100"));
        }
    }
}
