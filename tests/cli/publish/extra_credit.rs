//! Extra credit in each format: it adds to the score, and missing it is no failure.

use serde_json::{Value, json};

use super::{RIGHT, SPEC, WRONG, assignment};
use crate::support::{Ran, check_command, folder, run, write};

/// Small is the maximum of 2. `RIGHT` earns 8 more, and staff can give another 5.
fn checked(program: (&str, &str), flags: &[&str]) -> Ran {
    let ((_files, spec), work) = (assignment(), folder(&[program]));
    let flair = "[[criteria]]\nname = \"Flair\"\npoints = 5\nmanual = true\nextra_credit = true\n";
    let text = SPEC.replace("hidden = true", "extra_credit = true") + flair;
    write(spec.join("whymark.toml"), text);
    run(check_command(spec, work.path()).args(flags))
}

/// `WRONG` without its slip on the small cases.
const ONLY_SMALL: (&str, &str) = (WRONG.0, "print(sum(map(int, input().split())) % 10)\n");

fn printed(program: (&str, &str), format: &str) -> String {
    checked(program, &["--format", format]).exits(0).stdout
}

#[test]
fn it_takes_the_score_above_the_maximum() {
    for (format, words) in [
        ("text", "10 / 2"),
        ("markdown", "## sum: 10 / 2"),
        ("html", "<strong>10</strong> / 2"),
        ("github", "title=Score::10 / 2"),
        ("junit", "name=\"score\" value=\"10\""),
        ("json", "\"extra_credit\": true"),
    ] {
        let report = printed(RIGHT, format);
        assert!(report.contains(words) && !report.contains("5 of the 2"), "{report}");
    }
    assert!(checked(RIGHT, &["--only", "small-1"]).exits(0).stdout.contains("0.67 / 0.67"));
}

#[test]
fn missing_it_fails_nothing() {
    for (format, words, failure) in [
        ("text", "extra Large", "FAIL"),
        ("markdown", "| extra | Large | 0 / 8 | extra credit |", "FAIL"),
        ("github", "::notice file=", "::error"),
        ("junit", "Extra credit that was not earned", "<failure"),
        ("classroom50", "Large (extra credit)", "\"passed\": false"),
    ] {
        let report = printed(ONLY_SMALL, format);
        assert!(report.contains(words) && !report.contains(failure), "{report}");
    }
}

#[test]
fn the_platforms_get_a_maximum_without_it() {
    let result = |format| serde_json::from_str::<Value>(&printed(RIGHT, format)).unwrap();
    let gradescope = result("gradescope");
    let points = |test: &Value| json!([test["score"], test["max_score"]]);
    let tests: Vec<_> = gradescope["tests"].as_array().unwrap().iter().map(points).collect();
    assert_eq!(json!([gradescope["score"], tests]), json!([10, [[2, 2], [8, 0]]]));
    let classroom = result("classroom50");
    assert_eq!([&classroom["score"], &classroom["max-score"]], [2, 2]);
}
