//! Docstrings, as doctest and as OK run them, and OK's suites.

use super::notebooks::points;
use super::*;

const SOLUTION: &str = r#"def half(n):
    """Halves.

    >>> half(4)
    2
    >>> half('a')
    Traceback (most recent call last):
    TypeError: no number
    """
    if not isinstance(n, int):
        raise TypeError("no number")
    return n >> 1

class Box:
    def size(self):
        """
        >>> Box().size() == 0
        True
        """
        return 0
"#;
const HALF: &str =
    "def half(n):\n    if n == 'a': raise TypeError('no number')\n    return n // 2\n";

#[test]
fn staffs_docstrings_are_run_on_the_students_functions() {
    let course = Course::imported(&[("hw.py", SOLUTION)]);
    let edited = "def half(n):\n    \"\"\"\n    >>> half(4)\n    4\n    \"\"\"\n    return n\n";
    let report = course.report(&[(
        "hw.py",
        &format!("{edited}class Box:\n    def size(self): return 0\ninput()"),
    )]);
    assert_eq!(points(&report), ["half 0/50", "Box.size 50/50"]);
    assert_has(finding(&report, "half"), "On `half(4)`: The test expected 2, but got 4.");
    assert_eq!(finding(&report, "half")["location"]["line"], 1);

    let report =
        course.report(&[("hw.py", &format!("{HALF}class Box:\n    def size(self): return 3"))]);
    assert_has(finding(&report, "Box.size"), "The test expected 0, but got 3.");
    let report = course.report(&[("hw.py", "def half(n):\n    while True: pass")]);
    assert_eq!(failures(&report), ["Box.size: crashed", "half: timeout"]);
    let report = course.report(&[("hw.py", "def half(n:")]);
    assert_has(finding(&report, "half"), "SyntaxError");
    assert!(!course.kit().contains(">> 1"));
}

#[test]
fn ok_scores_a_suite_as_a_whole_and_passes_over_debugging_lines() {
    let config = r#"{"src": ["hw.py"], "tests": {"hw*.py": "doctest", "tests/*.py": "ok_test"}, "default_tests": ["half", "more"]}"#;
    let more = r#"test = {"name": "more", "points": 4, "suites": [
        {"type": "doctest", "setup": ">>> from hw import *", "cases": [{"code": ">>> half([])\nTypeError"}]},
        {"type": "doctest", "setup": ">>> import hw", "cases": [
            {"code": ">>> hw.half(8)\n4"}, {"code": ">>> hw.half(7919)\n3959", "hidden": True}]},
        {"type": "concept", "scored": False, "cases": [{"question": "Why?", "answer": "So."}]}]}"#;
    let course =
        Course::imported(&[("hw.ok", config), ("hw.py", SOLUTION), ("tests/more.py", more)]);
    let talks = HALF.replace("    return", "    print('DEBUG:', n)\n    return");
    assert_eq!(points(&course.report(&[("hw.py", &talks)])), ["half 1/1", "more 4/4"]);
    let report = course.report(&[("hw.py", &HALF.replace("n // 2", "min(n // 2, 9)"))]);
    assert_eq!(points(&report), ["half 1/1", "more 2/4"]);
    assert_eq!(named(&report, "cases", "more - 2 (visible cases)")["verdict"], "passed");
    assert!(!course.kit().contains("7919"));

    course.add("tests/more.py", &more.replace("\"hidden\"", "\"locked\""));
    assert_has(course.run("verify spec").exits(2).stderr, "suite 2 of more is locked");
}
