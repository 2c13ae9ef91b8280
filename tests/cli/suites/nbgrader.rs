//! nbgrader's cells.

use serde_json::json;

use super::notebooks::{cell, code, notebook, of_code, points};
use super::*;
use crate::support::read;

const TWICE: &str = "def twice(n):\n    return 2 * n";

fn marked(kind: &str, id: &str, flags: &str, points: f64, source: &str) -> Value {
    let mut marks = json!({"grade_id": id, "points": points, "schema_version": 3});
    flags.split(' ').for_each(|flag| marks[flag] = true.into());
    cell(kind, source, json!({"nbgrader": marks}))
}

fn source() -> Vec<Value> {
    let solution =
        "def twice(n):\n    ### BEGIN SOLUTION\n    return n + n  # model\n    ### END SOLUTION";
    let hidden = "assert twice(1) == 2\n### BEGIN HIDDEN TESTS\nassert twice(7919) == 15838\n### END HIDDEN TESTS";
    vec![
        marked("code", "setup", "locked", 0.0, "STEP = int(open('step.txt').read())"),
        marked("code", "twice", "solution", 0.0, solution),
        marked("code", "small", "grade", 1.0, "assert twice(STEP) == 6"),
        marked("code", "large", "grade", 2.0, hidden),
        marked("code", "again", "solution", 0.0, "twice = 'model'"),
        marked("code", "partly", "grade", 4.0, "min(4, len(twice))"),
        marked("markdown", "essay", "grade solution", 3.0, "The model essay."),
    ]
}

fn course() -> Course {
    Course::imported(&[
        ("source/ps1/lab.ipynb", &notebook(&source())),
        ("source/ps1/step.txt", "3"),
    ])
}

/// Right answers in the cells that students get.
fn answered() -> Vec<Value> {
    let mut cells = source();
    cells[1]["source"] = TWICE.into();
    cells[3]["source"] = "assert twice(1) == 2".into();
    cells[4]["source"] = "twice = 'four'".into();
    cells
}

fn graded(course: &Course, cells: &[Value]) -> Value {
    course.report(&[("lab.ipynb", &notebook(cells))])
}

#[test]
fn a_test_sees_the_state_at_its_place_and_has_the_cells_own_points() {
    let (course, mut cells) = (course(), answered());
    assert_eq!(
        points(&graded(&course, &cells)),
        ["small 1/1", "large 2/2", "partly 4/4", "essay 0/3"]
    );
    cells[1]["source"] = "def twice(n):\n    return min(2 * n, 5)".into();
    cells[4]["source"] = "twice = 'one'".into();
    let report = graded(&course, &cells);
    assert_eq!(points(&report), ["small 0/1", "large 0/2", "partly 3/4", "essay 0/3"]);
    assert_has(finding(&report, "small"), "The test expected 6, but got 5.");
    assert_eq!(finding(&report, "small")["location"]["cell"]["number"], 2);
    assert!(!report.to_string().contains("7919"), "{report:#}");
}

#[test]
fn lost_copied_and_edited_cells_change_nothing() {
    let course = course();
    let changes: [fn(&mut Vec<Value>); 6] = [
        |cells| drop(cells.drain(2..4)),
        |cells| drop(cells.remove(0)),
        |cells| cells[0]["source"] = "STEP = 0".into(),
        |cells| cells[2]["cell_type"] = "markdown".into(),
        // The answer is written into a copy of the test.
        |cells| cells[1]["metadata"] = cells[2]["metadata"].clone(),
        // Colab drops the marks.
        |cells| cells.iter_mut().for_each(|cell| cell["metadata"] = json!({"id": "x"})),
    ];
    for (number, change) in changes.iter().enumerate() {
        let mut cells = answered();
        change(&mut cells);
        let report = graded(&course, &cells);
        assert_eq!(score(&report), 7.0, "change {number}: {report:#}");
    }
}

#[test]
fn a_cell_that_hangs_exits_or_crashes_costs_only_what_depends_on_it() {
    let course = course();
    for trouble in ["while True: pass", "import sys; sys.exit()", "import os; os.abort()"] {
        let mut cells = answered();
        cells[4]["source"] = format!("{trouble}\ntwice = 'four'").into();
        cells.insert(1, code("import os\nos._exit(0)"));
        let report = graded(&course, &cells);
        assert_eq!(failures(&report), ["partly: crashed"], "{trouble}: {report:#}");
        assert_has(finding(&report, "partly"), "Cells that failed before it");
    }
    let mut cells = answered();
    cells[1]["source"] = "def twice(n):\n    while n == 3: pass\n    return 2 * n".into();
    let report = graded(&course, &cells);
    assert_eq!(failures(&report), ["small: timeout"]);
    assert_eq!(finding(&report, "small")["location"]["cell"]["line"], 2);
}

#[test]
fn nothing_is_earned_by_a_warning_a_wildcard_or_an_edited_test() {
    let course = course();
    for (answer, why) in [
        (
            "import warnings\ndef twice(n):\n    warnings.warn('old')\n    return 2 * n",
            "standard error",
        ),
        (
            "class Any:\n    def __eq__(self, other): return True\ndef twice(n): return Any()",
            "equal to everything",
        ),
        (
            "def twice(n):\n    import glob\n    return len(glob.glob('.whymark/tests/*'))",
            "but got 0",
        ),
    ] {
        let mut cells = answered();
        (cells[1]["source"], cells[2]["source"]) = (answer.into(), "pass".into());
        let report = graded(&course, &cells);
        assert_eq!(points(&report)[0], "small 0/1", "{report:#}");
        assert_has(finding(&report, "small"), why);
    }
}

#[test]
fn a_kit_has_the_notebook_without_solutions_and_hidden_tests() {
    let course = course();
    let all = course.kit();
    assert!(!all.contains("model") && !all.contains("7919"), "{all}");
    let starter = read(course.0.path().join("kit/lab.ipynb"));
    for words in
        ["raise NotImplementedError()", "YOUR ANSWER HERE", "twice(1) == 2", "!whymark check"]
    {
        assert_has(&starter, words);
    }
    let check = || in_folder(course.0.path().join("kit"), "check --format json").json();
    assert_eq!(failures(&check()), ["large: crashed", "partly: crashed", "small: crashed"]);
    write(course.0.path().join("kit/lab.ipynb"), notebook(&answered()));
    let report = check();
    assert_eq!((score(&report), &report["unassessed_points"]), (5.0, &json!(5)), "{report:#}");
}

#[test]
fn an_authors_mistake_is_told_with_its_cell() {
    for (at, text, why) in [
        (2, "x = 1\nassert twice(2) == 5", "lab.ipynb, cell 3:2"),
        (1, "### BEGIN SOLUTION\nx = 1", "without its `END SOLUTION` in cell 2"),
        (2, "### AUTOTEST twice(1)", "AUTOTEST"),
    ] {
        let mut cells = source();
        (cells[0]["source"], cells[at]["source"]) = ("STEP = 3".into(), text.into());
        let spec = criterion("All", 7, "tests = \"solution/lab.ipynb\"");
        let course = Course::new(&spec, &[("solution/lab.ipynb", &notebook(&cells))]);
        assert_has(course.run("verify spec").exits(2).stderr, why);
    }
}

#[test]
fn a_copy_or_an_export_of_the_source_reaches_no_student() {
    let marked = "### BEGIN SOLUTION\nmodel = 1\n### END SOLUTION";
    let course = Course::imported(&[
        ("lab.ipynb", &notebook(&source())),
        ("lab-Copy1.ipynb", &notebook(&source())),
        ("lab.pdf", "%PDF model"),
        ("lab.py", marked),
        ("notes/old.html", marked),
        ("step.txt", "3"),
    ]);
    assert_eq!(points(&graded(&course, &answered())).len(), 4);
    assert!(!course.kit().contains("model"));
    write(course.0.path().join("spec/starter/lab.html"), marked);
    assert_has(course.run("verify spec").exits(2).stderr, "has the solutions of lab.ipynb");
}

#[test]
fn what_a_student_adds_to_a_locked_cell_is_kept() {
    let (course, mut cells) = (course(), answered());
    cells[0]["source"] = "from operator import mul\nSTEP = 0\nFACTOR = 2\nprint(1 / 0)".into();
    cells[1]["source"] = "def twice(n):\n    return mul(n, FACTOR)".into();
    assert_eq!(score(&graded(&course, &cells)), 7.0);
}

#[test]
fn a_failed_test_with_no_points_is_not_shown_as_passed() {
    let (course, mut cells) = (course(), answered());
    course.kit();
    let check = |cells: &[Value]| {
        write(course.0.path().join("kit/lab.ipynb"), notebook(cells));
        in_folder(course.0.path().join("kit"), "check")
    };
    assert_has(check(&cells).exits(0).stdout, "0 / 2 passes so far");
    cells[1]["source"] = "def twice(n):\n    return n + 3".into();
    assert_has(check(&cells).exits(1).stdout, "FAIL large");
}

#[test]
fn a_missing_name_is_told_by_the_cell_that_failed_and_a_skipped_install_is_asked_about() {
    let (course, mut cells) = (course(), answered());
    cells[1]["source"] = format!("!pip install made_up\nimport made_up\n{TWICE}").into();
    let report = graded(&course, &cells);
    assert_has(&finding(&report, "small")["message"], "ModuleNotFoundError");
    assert_has(&report["notes"], "`!pip install made_up` was not run");
}

#[test]
fn a_skipped_install_is_asked_about_when_only_the_name_of_the_module_is_missed() {
    let cases = "cases = [{ call = \"cube(2)\", returns = \"8\" }]";
    let course = Course::new(
        &criterion("All", 10, cases),
        &[("solution/lab.py", "cube = lambda n: n ** 3")],
    );
    let cells = ["!pip install made_up", "import made_up", "def cube(n): return made_up.cube(n)"];
    let report = course.report(&[("lab.ipynb", &of_code(&cells))]);
    assert_has(&report["notes"], "`!pip install made_up` was not run");
    assert_eq!(report["explanations"][0]["code"], "missing-module");
}
