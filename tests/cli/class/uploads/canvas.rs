//! Canvas's rules are those of `lib/gradebook_importer.rb`, and of
//! `infer_comment_context_from_filename` in `app/models/abstract_assignment.rb`.

use std::collections::BTreeMap;

use super::{feedback, rows, spec_with_extra_credit};
use crate::class::{Course, PRODUCT, RIGHT, UNSIGNED, assert_says};
use crate::support::project;

/// The cells that Canvas would import for an assignment, by the user's id.
fn import(table: &str, assignment: u32) -> BTreeMap<u32, String> {
    let readings = [b';', b','].into_iter().filter_map(|separator| rows(table, separator));
    let rows = readings.max_by_key(|rows| rows[0].len()).expect("malformed");
    let header = &rows[0];
    assert!(header.len() > 3 && header[0].contains("Student") && header[1].contains("ID"));
    let before_section = header[2..].iter().take_while(|title| !title.contains("Section"));
    let before_section: Vec<&str> = before_section.map(String::as_str).collect();
    assert!(matches!(before_section[..], [] | ["SIS Login ID"] | ["SIS User ID", "SIS Login ID"]));
    let column = header.iter().position(|title| title.ends_with(&format!(" ({assignment})")));
    let is_policy = |cell: &String| cell.is_empty() || cell.starts_with("Manual Posting");
    let students = rows[1..].iter();
    let students =
        students.filter(|row| !row[0].contains("Points Possible") && !row.iter().all(is_policy));
    // The last mark in a number is its decimal mark, whichever it is.
    let number = |cell: &str| match cell.rsplit_once([',', '.']) {
        Some((whole, decimals)) => format!("{}.{decimals}", whole.replace([',', '.'], "")),
        None => cell.to_owned(),
    };
    // Ruby's `to_i` reads the digits at the start.
    let id = |cell: &str| cell.split('.').next().unwrap().parse().unwrap();
    students.map(|row| (id(&row[1]), number(row[column.unwrap()].trim()))).collect()
}

/// The ids of the user and of the attachment that a re-uploaded file goes to.
fn addressee(name: &str, groups: &[&str]) -> Option<(u32, u32)> {
    let without_group = groups.iter().find_map(|group| name.strip_prefix(group)?.strip_prefix('_'));
    let parts: Vec<&str> = without_group.unwrap_or(name).split('_').collect();
    let mut numbers = parts.iter().filter_map(|part| part.parse().ok());
    numbers.next().zip(numbers.next()).filter(|_| !parts[parts.len() - 1].starts_with("link"))
}

fn listed(cells: &BTreeMap<u32, String>) -> String {
    cells.iter().map(|(id, cell)| format!("{id}={cell}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn canvas_takes_each_score_and_leaves_the_other_cells() {
    let course = Course::with(&[
        ("doejo_LATE_417_91_a.sh", RIGHT),
        ("roeal_4022_92_a.sh", UNSIGNED),
        ("poeed_4023_93_a.sh", PRODUCT),
    ]);
    course.write("spec/whymark.toml", spec_with_extra_credit());
    course.copy(project("tests/data/workbooks"), "");
    let export = "\u{FEFF}Student;ID;SIS User ID;SIS Login ID;Section;Quiz (5149);Lab 2 (5150);Current Score\r\n\
        ;;;;;;Manual Posting;\r\n    Points Possible;;;;;10,00;22,00;(read only)\r\n\
        \"Doe, Jo\";417;s1;jdoe;A;9,25;;92,50\r\n\"Roe, Al\";4022;s2;aroe;A;EX;3,00;\r\n\
        \"Poe, Ed\";4023;s3;epoe;B;7;;70,00\r\n";
    course.write("semicolons.csv", export);
    course.write(
        "commas.csv",
        export.replace(", ", "|").replace(',', ".").replace(';', ",").replace('|', ", "),
    );
    // A script that took the ids for numbers has saved this one.
    course.write("numbers.csv", course.read("commas.csv").replace("4022,", "4022.0,"));
    for file in ["semicolons.csv", "commas.csv", "numbers.csv", "export.xlsx", "export.ods"] {
        let said = course.grade(&format!("--gradebook {file} --column 'Lab 2'")).exits(0).stdout;
        assert_says(&said, "In Canvas, open the course's Grades and choose \"Import\"");
        let upload = course.read("results/gradebook.csv");
        assert_eq!(listed(&import(&upload, 5150)), "417=24.2 4022=8.8 4023=0", "{file}");
        assert_eq!(listed(&import(&upload, 5149)), "417=9.25 4022=EX 4023=7", "{file}");
    }
}

#[test]
fn canvas_gives_each_report_to_its_own_student() {
    let course = Course::with(&[
        ("doejo_LATE_4021_99187_1_a.sh", RIGHT),
        ("roeal_4022_99188_link.sh", UNSIGNED),
        ("team_1_4023_99189_a.sh", PRODUCT),
        ("team_12_LATE_4024_99190_2026_a.sh", "echo -70700\n"),
    ]);
    course.grade("--feedback").exits(0);
    let delivered: BTreeMap<_, _> = feedback(&course)
        .into_iter()
        .map(|(name, text)| (addressee(&name, &["team_1", "team_12"]).expect(&name), text))
        .collect();
    let expected =
        [((4021, 99187), 100), ((4022, 99188), 40), ((4023, 99189), 0), ((4024, 99190), 60)];
    assert!(delivered.keys().eq(expected.iter().map(|(ids, _)| ids)), "{:?}", delivered.keys());
    for (ids, score) in expected {
        assert_says(&delivered[&ids], &format!(" {score} / 100"));
    }
}
