//! Tests that cannot grade anybody are refused, with their file and line.

use super::*;

#[track_caller]
fn assert_refused(course: &Course, place: &str, words: &str) {
    write(course.0.path().join("class/ann/calc.py"), CALC);
    let ran = course.run("grade spec class --out results").exits(2);
    assert_has(&ran.stderr, place);
    assert_has(&ran.stderr, words);
    assert!(!course.0.path().join("results").exists());
}

#[test]
fn python_tests_that_are_broken_failing_varying_or_absent() {
    // Each run has a new process, but the clock goes on.
    let varies = "import time\n@pytest.mark.parametrize('n', [time.time_ns()])\ndef test_a(n): assert add(n, 0)";
    for (rest, line, words) in [
        ("def test_a(:", 3, "SyntaxError"),
        (
            "def test_a():\n    assert add(1, 1) == 3",
            4,
            "test_a fails on the reference. The test expected 3, but got 2",
        ),
        ("def test_a():\n    while add(1, 1): pass", 4, "raise `[limits]`"),
        ("import nowhere\ndef test_a(): pass", 3, "No module named 'nowhere'"),
        (varies, 5, "when it is run again"),
        ("def check_a(): add(1, 1)", 1, "pytest finds no test here"),
    ] {
        let tests = format!("import pytest\nfrom calc import add\n{rest}\n");
        let course = Course::of_tests(&[("solution/calc.py", CALC), ("tests/test_a.py", &tests)]);
        assert_refused(&course, &format!("spec/tests/test_a.py:{line}"), words);
    }
}

#[test]
fn java_tests_that_do_not_compile_or_that_fail() {
    for (body, words) in [
        ("Num.thrice();", "cannot find symbol"),
        ("org.junit.Assert.fail(\"no\");", "NumTest.a fails on the reference"),
    ] {
        let tests = format!(
            "public class NumTest {{\n@org.junit.Test public void a() {{ new Num();\n{body}\n}} }}"
        );
        let course = Course::of_tests(&[
            ("solution/Num.java", "class Num { }"),
            ("tests/NumTest.java", &tests),
        ]);
        assert_refused(&course, "spec/tests/NumTest.java:3", words);
    }
}

#[test]
fn keys_that_cannot_work() {
    let files = [
        ("solution/calc.py", CALC),
        ("tests/test_a.py", python::UNITTEST),
        ("plain.py", "print(1)"),
    ];
    for (keys, words) in [
        ("tests = \"test/*.py\"", "matches no file"),
        ("tests = \"plain.py\"", "no tests for JUnit, nbgrader, otter, check50, pytest, unittest"),
        ("tests = { files = \"tests\", only = \"*sub*\" }", "the tests are CalcTest.test_add,"),
        ("tests = { files = \"tests\", suport = \"a\" }", "did you mean `support`"),
        ("tests = { files = \"tests\", command = \"a\" }", "how this command reports"),
        (
            "tests = { files = \"tests\", command = \"a > b\", format = \"tap\" }",
            "no shell runs it",
        ),
        (
            "tests = { files = \"tests\", support = \"solution\" }",
            "students have nothing to hand in",
        ),
        ("tests = \"tests\"\ncases = [{ call = \"add(1, 1)\" }]", "no other cases"),
        (
            "tests = \"tests\"\n[dependencies]\npip = [\"--index-url=x\"]",
            "not the name of a package",
        ),
    ] {
        assert_refused(&Course::new(&criterion("All", 1, keys), &files), "whymark.toml:", words);
    }
}
