//! otter's tests, in its two formats and in a master notebook.

use serde_json::json;

use super::notebooks::{cell, code, notebook, of_code, points};
use super::*;
use crate::support::read;

const SQUARE: &str = "def square(n):\n    return n * n";
const OPENING: &str = "import otter\ngrader = otter.Notebook('lab.ipynb')";
/// It is computed, its last case is hidden by default, and the first has points of its own.
const Q1: &str = r#"OK_FORMAT = True
cases = [{"code": f">>> square({n})\n{n * n}", "hidden": False} for n in (2, 3)]
cases[0].update(points=2, failure_message="Multiply it by itself.")
test = {"name": "q1", "points": 4, "suites": [{"cases": cases + [{"code": ">>> square(7919) == 62710561\nTrue"}]}]}
"#;
const Q2: &str = "from otter.test_files import test_case
OK_FORMAT = False
name = 'q2'
@test_case(points=1)
def test_total(total):
    assert total == 3
@test_case(points=2, hidden=True)
def test_secret(env):
    assert env['total'] * 104729 == 314187
";

fn course() -> Course {
    let solution = of_code(&[OPENING, SQUARE, "total = 3", "grader.check('q2')", "total = 0"]);
    Course::imported(&[
        ("autograder/lab.ipynb", &solution),
        ("autograder/tests/q1.py", Q1),
        ("autograder/tests/q2.py", Q2),
        ("student/lab.ipynb", &of_code(&[OPENING, "total = ..."])),
    ])
}

#[test]
fn both_formats_have_their_own_points_and_a_question_sees_the_state_at_its_last_check() {
    let course = course();
    let graded = |cells: &[&str]| course.report(&[("lab.ipynb", &of_code(cells))]);
    let checks = "total = 1\ngrader.check('q2')";
    let right =
        [OPENING, SQUARE, checks, "total = 3\ngrader.check('q2')\ntotal = 0", "grader.export()"];
    assert_eq!(points(&graded(&right)), ["q1 4/4", "q2 3/3"]);
    assert_eq!(points(&graded(&[SQUARE, "total = 3"])), ["q1 4/4", "q2 3/3"]);

    let report = graded(&["def square(n):\n    return n * n if n > 2 else 5", "total = 4"]);
    assert_eq!(points(&report), ["q1 2/4", "q2 0/3"]);
    let first = finding(&report, "q1 - 1");
    assert_has(first, "On `square(2)`: The test expected 4, but got 5. Multiply it by itself.");
    assert_eq!(first["location"]["cell"]["number"], 2);
    assert_has(finding(&report, "q2 - 1"), "The test expected 3, but got 4.");
    assert!(!["7919", "104729"].iter().any(|it| report.to_string().contains(it)), "{report:#}");
}

#[test]
fn a_script_is_one_cell_and_an_ignored_cell_is_not_run() {
    let course = course();
    assert_eq!(score(&course.report(&[("lab.py", &format!("{SQUARE}\ntotal = 3"))])), 7.0);
    let ignored = cell("code", "total = 0", json!({"tags": ["otter_ignore"]}));
    let work = notebook(&[code(SQUARE), code("total = 3"), ignored]);
    assert_eq!(score(&course.report(&[("mine.ipynb", &work)])), 7.0);
}

#[test]
fn a_kit_has_the_visible_tests_of_files_that_have_hidden_ones_too() {
    let course = course();
    let all = course.kit();
    assert!(!["7919", "104729", "n * n"].iter().any(|secret| all.contains(secret)), "{all}");
    write(course.0.path().join("kit/lab.ipynb"), of_code(&[SQUARE, "total = 3"]));
    let report = in_folder(course.0.path().join("kit"), "check --format json").json();
    assert_eq!((score(&report), &report["unassessed_points"]), (4.0, &json!(3)), "{report:#}");
}

#[test]
fn tests_in_the_metadata_come_from_staffs_copy() {
    let with_test = |source: &str, expected: &str| {
        let cases = json!([{"code": format!(">>> square(3)\n{expected}"), "hidden": false}]);
        let test = json!({"name": "q1", "points": 2, "suites": [{"cases": cases}]});
        let metadata = json!({"otter": {"OK_FORMAT": true, "tests": {"q1": test}}});
        json!({"cells": [code(source)], "metadata": metadata}).to_string()
    };
    let course = Course::imported(&[("lab.ipynb", &with_test(SQUARE, "9"))]);
    let report = course.report(&[("lab.ipynb", &with_test("def square(n): return 0", "0"))]);
    assert_eq!(points(&report), ["q1 0/2"]);
    let numpy =
        "class Nine:\n    def __repr__(self): return 'np.int64(9)'\ndef square(n): return Nine()";
    assert_eq!(points(&course.report(&[("lab.ipynb", &of_code(&[numpy]))])), ["q1 2/2"]);
}

#[test]
fn a_master_notebook_is_the_solution_the_tests_and_the_starter() {
    let raw = |text: &str| cell("raw", text, json!({}));
    let shown = |source: &str, text: &str| json!({"cell_type": "code", "source": source, "outputs": [{"data": {"text/plain": [text]}}]});
    let master = notebook(&[
        raw("# ASSIGNMENT CONFIG\nseed:\n  variable: seed\n  autograder_value: 5"),
        raw("# BEGIN QUESTION\nname: q1\npoints: 3\nall_or_nothing: true"),
        raw("# BEGIN SOLUTION"),
        code(
            "def square(n):\n    # BEGIN SOLUTION\n    return n ** 2\n    # END SOLUTION\nside = seed + 1 # SOLUTION",
        ),
        raw("# END SOLUTION"),
        raw("# BEGIN TESTS"),
        shown("n = 3\n[square(n), side]", "[9,\n 6]"),
        shown("# HIDDEN\nsquare(7919)", "62710561"),
        raw("# END TESTS"),
        raw("# END QUESTION"),
        raw("# BEGIN QUESTION\nname: essay\nmanual: true\npoints: 2"),
        raw("# BEGIN SOLUTION"),
        cell("markdown", "The model essay.", json!({})),
        raw("# END SOLUTION"),
        raw("# END QUESTION"),
    ]);
    let course = Course::imported(&[("lab.ipynb", &master)]);
    let graded =
        |answer: &str| course.report(&[("lab.ipynb", &of_code(&[answer, "side = seed + 1"]))]);
    assert_eq!(points(&graded(SQUARE)), ["q1 3/3", "essay 0/2"]);
    assert_eq!(points(&graded("def square(n): return 9")), ["q1 0/3", "essay 0/2"]);

    let all = course.kit();
    assert!(!["7919", "** 2", "seed + 1", "model"].iter().any(|it| all.contains(it)), "{all}");
    let starter = read(course.0.path().join("kit/lab.ipynb"));
    assert_has(&starter, "side = ...");
    assert_has(&starter, r#"!whymark check --only \"q1 - *\""#);
}
