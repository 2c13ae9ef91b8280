//! Kits and bundles of a spec with tests.

use super::*;
use crate::support::{read, small_binary};

const OPEN: &str = "import pytest\nfrom calc import add\nfrom helper import ONE\n\
    @pytest.mark.weight(2)\ndef test_small(): assert add(ONE, 1) == 2\ndef test_negative(): assert add(1, -2) == -1\n";
const MIXED: &str = "import pytest\nfrom calc import half\ndef test_two(): assert half(2) == 1\n\
    @pytest.mark.hidden\n@pytest.mark.weight(4)\ndef test_far(): assert half(918273) > 1\n";

fn published(target: &str) -> (Course, Ran) {
    let spec = criterion(
        "All",
        16,
        "tests = { files = \"tests/test_*.py\", support = \"tests/helper.py\" }",
    );
    let solution = format!("{CALC}def secret_helper(): pass\n");
    let course = Course::new(
        &spec,
        &[
            ("solution/calc.py", &solution),
            ("tests/test_open.py", OPEN),
            ("tests/test_mixed.py", MIXED),
            ("tests/helper.py", "ONE = 1\n"),
        ],
    );
    write(course.0.path().join("small"), small_binary());
    let ran =
        course.run(&format!("publish spec --for {target} --out copy --binary small")).exits(0);
    write(course.0.path().join("work/calc.py"), CALC.replace("a + b", "a + abs(b)"));
    (course, ran)
}

#[test]
fn a_kit_has_the_visible_tests_and_nothing_of_the_others() {
    let (course, ran) = published("student");
    assert_has(ran.stderr, "share a file with hidden ones: test_two");
    let kit = course.0.path().join("copy");
    for entry in
        walkdir::WalkDir::new(&kit).into_iter().flatten().filter(|entry| entry.path().is_file())
    {
        let text = String::from_utf8_lossy(&std::fs::read(entry.path()).unwrap()).into_owned();
        assert!(
            ["918273", "test_far", "secret_helper", "a + b"]
                .iter()
                .all(|secret| !text.contains(secret)),
            "{entry:?}"
        );
    }
    write(kit.join("calc.py"), read(course.0.path().join("work/calc.py")));
    let report = in_folder(&kit, "check --format json").json();
    assert_eq!((score(&report), &report["unassessed_points"]), (4.0, &10.into()));
    assert_eq!(failures(&report), ["test_negative: wrong"]);
    assert_eq!(score(&course.run("check spec work --format json").json()), 14.0);
}

#[test]
fn a_bundle_without_the_reference_gives_the_same_report() {
    let (course, _) = published("classroom50 --include-hidden");
    let [own, copy] =
        ["spec", "copy"].map(|spec| course.run(&format!("check {spec} work --format json")).json());
    assert_eq!(own["cases"], copy["cases"]);
}

#[test]
fn a_stored_spec_and_its_kit_still_give_their_scores() {
    let stored = project("tests/data/suites-1");
    for (spec, expected) in [("assignment", 8.0), ("kit", 5.0)] {
        let report = in_folder(&stored, &format!("check {spec} submission --format json")).json();
        assert_eq!(score(&report), expected, "{spec}");
        assert!(failures(&report).contains(&"CalcTest.test_negative: wrong".to_owned()));
    }
}

#[test]
fn stored_kits_of_compiled_tests_and_of_commands_still_give_their_scores() {
    for (kit, failed) in [("unity", "test_double: wrong"), ("cargo", "doubles: wrong")] {
        let stored = project("tests/data/suites-4").join(kit);
        let report = in_folder(stored, "check kit submission --format json").json();
        assert_eq!(
            (failures(&report), score(&report)),
            (vec![failed.to_owned()], 4.0),
            "{report:#}"
        );
    }
}

/// The first names a set of parameters by its text, and the second by its place.
#[test]
fn stored_kits_with_parameters_still_give_their_scores() {
    for stored in ["suites-2", "suites-3"] {
        let report =
            in_folder(project("tests/data").join(stored), "check kit submission --format json")
                .json();
        assert_eq!(
            failures(&report),
            ["NumTest.twice[3]: wrong", "test_twice[3]: wrong"],
            "{stored}"
        );
        assert_eq!(score(&report), 4.0);
    }
}
