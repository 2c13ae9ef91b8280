//! The line of a named mistake in the bundled assignments.

use super::*;
use crate::support::project;

fn explained(assignment: &str, name: &str, format: &str) -> crate::support::Ran {
    let work = project(&format!("examples/{assignment}/wrong/{name}"));
    run(check_command(assignment, work).args(["--explain", "--format", format]))
}

#[test]
fn the_line_is_on_the_mistakes_own_card_for_a_class_and_for_a_script() {
    for (name, line) in [("static-path", 11), ("north-is-down", 12)] {
        let report = explained("cave", name, "json").json();
        let mistake = &report["mistakes"][0];
        assert_eq!(mistake["finding"]["location"]["line"], line, "{report:#}");
        assert_eq!(of_kind(&report, "fix")[0]["mistake"], mistake["code"]);
    }
}

#[test]
fn the_picture_of_the_cave_follows_the_steps() {
    let report = explained("cave", "never-west", "json").json();
    let case =
        report["cases"].as_array().unwrap().iter().find(|it| it["trace"].is_array()).unwrap();
    let rows = case["grid"]["rows"].as_array().unwrap();
    let at_start = |step: &Value| {
        let [row, column] = ["row", "column"].map(|it| step["cell"][it].as_u64());
        let symbol = rows.get(row? as usize - 1)?.as_str()?.chars().nth(column? as usize - 1)?;
        Some(symbol == 'S' && step["message"].as_str()?.contains("= 'S'"))
    };
    assert!(
        case["trace"].as_array().unwrap().iter().any(|step| at_start(step) == Some(true)),
        "{case:#}"
    );
    assert!(explained("cave", "never-west", "html").stdout.contains(":checked~.pictures"));
}

#[test]
fn without_a_fix_the_function_that_decides_the_mistake_is_named() {
    let report = explained("match3", "scored-as-one-group", "json").json();
    let start = &report["explanations"][0];
    assert_eq!([&start["code"], &start["mistake"]], ["origin", "scored-as-one-group"]);
    assert!((48..=55).contains(&start["location"]["line"].as_u64().unwrap()), "{start:#}");
}
