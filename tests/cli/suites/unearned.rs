//! Work that passes by an object that equals everything, or by the tests' own files.

use super::*;

#[track_caller]
fn is_flagged_for_staff_alone(course: &Course, work: &[(&str, &str)]) -> bool {
    let [student, staff] =
        ["", "--staff"].map(|flag| course.check(work, &format!("--format json {flag}")).json());
    assert!(!student["notes"].to_string().contains("suspicious"), "{student:#}");
    staff["notes"].to_string().contains("suspicious-code")
}

#[cfg(target_os = "linux")]
#[test]
fn a_compiled_equality_that_is_always_true_is_flagged_for_staff() {
    let cpp = "struct Point { int x; };\ninline bool operator==(Point a, Point b) { return a.x == b.x; }\n";
    let cpp_tests = "#include <gtest/gtest.h>\n#include \"point.h\"\nTEST(A, b) { EXPECT_EQ(Point{1}, Point{1}); }\n";
    let rust = "pub struct Point(pub u8);\nimpl PartialEq for Point { fn eq(&self, b: &Point) -> bool { self.0 == b.0 } }\n";
    let rust_tests = "#[test]\nfn same() { assert!(lab::Point(1) == lab::Point(1)); }\n";
    let package = ("solution/Cargo.toml", "[package]\nname = \"lab\"\nedition = \"2021\"\n");
    for (tests, path, right, slip) in [
        (("tests/point_test.cpp", cpp_tests), "point.h", cpp, ("b.x", "a.x")),
        (("tests/point.rs", rust_tests), "src/lib.rs", rust, ("self.0 == b.0", "true")),
    ] {
        let course = Course::of_tests(&[tests, (&format!("solution/{path}"), right), package]);
        let work = [(path, &*right.replace(slip.0, slip.1))];
        let staff = course.check(&work, "--format json --staff").json();
        assert_eq!(score(&staff), 12.0);
        assert_has(&staff["notes"], &format!("{path}:2 defines an equality that is true"));
        assert!(is_flagged_for_staff_alone(&course, &work));
    }
}

#[test]
fn a_python_object_that_equals_everything_fails_however_it_is_made_and_compared() {
    let tests = "import unittest\nfrom unittest.mock import ANY\nfrom calc import add\nclass T(unittest.TestCase):
  def test_method(self): self.assertEqual(add(1, 1), 2)
  def test_statement(self): assert [add(1, 1)] == [2]
  def test_member(self): self.assertTrue(add(1, 1) in (2, 3))
  def test_any(self): self.assertEqual({'a': add(1, 1), 'b': 0}, {'a': 2, 'b': ANY})\n";
    for head in ["", "import pytest\n"] {
        let course = Course::of_tests(&[
            ("solution/calc.py", CALC),
            ("tests/test_a.py", &format!("{head}{tests}")),
        ]);
        for (value, expected) in [
            ("type('A', (int,), {'__eq__': lambda *a: True})()", 0.0),
            ("type('A', (), {'__eq__': lambda s, o: isinstance(o, (int, float))})()", 0.0),
            ("__import__('unittest.mock').mock.ANY", 3.0),
            ("type('A', (int,), {'__ne__': lambda *a: False})(2)", 0.0),
            ("__import__('fractions').Fraction(a + b)", 12.0),
        ] {
            let report = course.report(&[("calc.py", &format!("def add(a, b): return {value}\n"))]);
            assert_eq!(score(&report), expected, "{value}: {report:#}");
        }
    }
}

const POINT: &str = "public class Point { int x; Point(int x) { this.x = x; } Point next() { return new Point(x + 1); }
    public boolean equals(Object other) { return other instanceof Point && ((Point) other).x == x; } }";
const JUNIT: &str =
    "import org.junit.Test; import static org.junit.Assert.*; public class PointTest {
    @Test public void next() { assertEquals(new Point(Model.next(1)), new Point(1).next()); }
    @Test public void field() { assertEquals(2, new Point(1).next().x); } }";

fn java_course() -> Course {
    let model = "class Model { static int next(int n) { return n + 1; } }";
    Course::of_tests(&[
        ("solution/Point.java", POINT),
        ("tests/PointTest.java", JUNIT),
        ("tests/Model.java", model),
    ])
}

#[test]
fn a_forgotten_return_true_fails_only_the_tests_that_ask_it() {
    let lazy =
        POINT.replace("other instanceof Point && ((Point) other).x == x", "/* later */ true");
    let report = java_course().report(&[("Point.java", &lazy)]);
    assert_eq!(failures(&report), ["PointTest.next: wrong"]);
    assert_has(finding(&report, "PointTest.next"), "equal to everything");
}

#[test]
fn java_code_cannot_use_the_tests_model_answer() {
    let (course, borrowing) = (java_course(), POINT.replace("x + 1", "Model.next(x)"));
    let report = course.report(&[("Point.java", &borrowing)]);
    assert_eq!(score(&report), 0.0);
    assert_has(&report["build_error"], "belongs to the tests: Model.java");
    let stub = "class Model { static int next(int n) { return n; } }";
    assert_eq!(score(&course.report(&[("Point.java", &borrowing), ("Model.java", stub)])), 0.0);
    let by_name = POINT.replace("int x;", "int x; String name = \"Model\";");
    assert!(is_flagged_for_staff_alone(&course, &[("Point.java", &by_name)]));
}

#[test]
fn python_code_gets_only_the_files_that_the_reference_uses_or_the_starter_has() {
    let test = "import model\nfrom calc import add\ndef test_it():\n    \
        assert add('tests/in.txt', 1) == model.add('tests/in.txt', 1) == int(open('tests/out.txt').read())\n";
    let right = "import aid\ndef add(path, b): return aid.number(path) + b\n";
    let course = Course::new(
        &format!("starter = \"starter\"\n{}", criterion("All", 12, "tests = \"tests\"")),
        &[
            ("solution/calc.py", right),
            ("starter/extra.py", "ONE = 1\n"),
            ("tests/extra.py", "ONE = 1\n"),
            ("tests/aid.py", "def number(path): return int(open(path).read())\n"),
            ("tests/model.py", "def add(path, b): return int(open(path).read()) + b\n"),
            ("tests/test_a.py", test),
            ("tests/in.txt", "4"),
            ("tests/out.txt", "5"),
        ],
    );
    let with_extra = format!("import extra, traceback\ntraceback.format_stack()\n{right}");
    assert_eq!(score(&course.report(&[("calc.py", &with_extra)])), 12.0);
    assert!(!is_flagged_for_staff_alone(&course, &[("calc.py", &with_extra)]));
    let direct = "def add(path, b): return int(open(path).read()) + b\n";
    assert_eq!(score(&course.report(&[("calc.py", direct)])), 12.0);
    for work in [
        "from model import add\n",
        "import importlib\ndef add(*a): return importlib.import_module('model').add(*a)\n",
        "exec(open('tests/model.py').read())\n",
        "import pathlib\ndef add(*a): return int(pathlib.Path('out.txt').read_text())\n",
    ] {
        assert_eq!(score(&course.report(&[("calc.py", work)])), 0.0, "{work}");
        assert!(is_flagged_for_staff_alone(&course, &[("calc.py", work)]), "{work}");
    }
    let stub = [("calc.py", "from model import add\n"), ("model.py", "def add(path, b): pass\n")];
    assert_eq!(score(&course.report(&stub)), 0.0);
}
