//! A spec and a report as the first release wrote them. Neither file may ever be updated.

use super::*;
use crate::support::{check, project, read};

/// Later releases may add fields and reword messages, but must give the same grade.
fn grade(report: &Value) -> Value {
    let pick =
        |item: &Value, keys: &[&str]| keys.iter().map(|key| item[key].clone()).collect::<Value>();
    let each = |list: &str, keys: &[&str]| {
        report[list].as_array().unwrap().iter().map(|item| pick(item, keys)).collect::<Value>()
    };
    Value::from_iter([
        pick(
            report,
            &[
                "format",
                "assignment",
                "submission",
                "status",
                "score",
                "max_score",
                "unassessed_points",
            ],
        ),
        each("criteria", &["name", "score", "max_score"]),
        each("cases", &["name", "verdict", "hidden", "score", "max_score"]),
        each("mistakes", &["code", "message", "hint", "cases"]),
    ])
}

#[test]
fn a_spec_of_format_1_still_opens_and_grades_the_same() {
    let kept = project("tests/data/format-1/assignment");
    let stored: Value = serde_json::from_str(&read(kept.join("report.json"))).unwrap();
    assert_eq!(grade(&check(&kept, kept.join("submission"))), grade(&stored));
    assert_eq!(
        in_folder(&kept, "show . --case generated-5-1").stdout,
        read(kept.join("generated-5-1.txt"))
    );
}
