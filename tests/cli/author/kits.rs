//! A student's copy of an `io` spec grades the visible cases as the original does.

use super::*;
use crate::support::{check, project, read, score, small_binary};

/// The kit takes the place of the spec, which it gives back as text.
pub fn replace_with_kit(place: &TempDir) -> String {
    write(place.path().join("small-binary"), small_binary());
    in_folder(place, "publish spec --for student --out kit --binary small-binary").exits(0);
    std::fs::remove_dir_all(place.path().join("spec")).unwrap();
    std::fs::rename(place.path().join("kit"), place.path().join("spec")).unwrap();
    read(place.path().join("spec/whymark.toml"))
}

fn visible_cases(report: &Value) -> Vec<&Value> {
    report["cases"].as_array().unwrap().iter().filter(|case| case["hidden"] == false).collect()
}

#[test]
fn visible_cases_keep_their_names_findings_and_points() {
    let trials = [
        (programs::generated(), "print(3)", 5.0),
        (programs::checked(programs::PARTIAL), "print(0)", 4.0),
        (cases::file_work(), &cases::SHOUTS.replace(".upper()", ""), 0.0),
    ];
    for (place, program, hidden_points) in trials {
        let original = report(&place, program);
        let kit = replace_with_kit(&place);
        let copy = report(&place, program);
        assert_eq!(visible_cases(&copy), visible_cases(&original));
        assert_eq!(copy["unassessed_points"], hidden_points);
        for secret in ["s3cret", "right.py", "generate.py", "wrong.py", "918273"] {
            assert!(!kit.contains(secret), "{kit}");
        }
    }
}

#[test]
fn a_kit_keeps_the_drivers_and_ignores_the_starter_that_was_not_taken_up() {
    let (place, spec) =
        (folder(&[("small-binary", small_binary())]), project("examples/assignments/sorting"));
    let flags = ["--for", "student", "--out", "kit", "--binary", "small-binary"];
    run(whymark().current_dir(&place).arg("publish").arg(&spec).args(flags)).exits(0);
    write(place.path().join("kit/Sorting.java"), read(spec.join("right/java/Sorting.java")));
    assert_eq!(score(&in_folder(place.path().join("kit"), "check --format json").json()), 100.0);
    let against_original = check(&spec, place.path().join("kit"));
    assert_eq!(score(&against_original), 100.0);
}
