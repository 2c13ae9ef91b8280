//! `whymark new --from` a folder of tests.

use super::*;
use crate::support::read;

fn made(files: &[(&str, &str)]) -> (TempDir, String, String) {
    let place = folder(files);
    let notes = in_folder(&place, "new lab --from old").exits(0).stderr;
    in_folder(&place, "verify lab").exits(0);
    let spec = read(place.path().join("lab/whymark.toml"));
    (place, spec, notes)
}

#[test]
fn an_autograders_folder_keeps_its_weights_and_loses_what_cannot_work() {
    let weighted = "import pytest\nfrom calc import add\n@pytest.mark.weight(2.5)\ndef test_a(): assert add(1, 1) == 2\n";
    let hidden =
        "from calc import half\ndef test_b(): assert half(int(open('tests/n.txt').read())) == 4\n";
    let (place, spec, notes) = made(&[
        ("old/src/tests/test_open.py", weighted),
        ("old/src/tests/test_hidden.py", hidden),
        ("old/src/tests/n.txt", "8"),
        ("old/src/tests/test_stale.py", "import calc\ndef test_c(): calc.gone()\n"),
        ("old/src/solution/calc.py", CALC),
        ("old/src/calc.py", "def add(a, b): pass\ndef half(n): pass\n"),
        ("old/src/requirements.txt", "# tools\r\npytest>=7\r\n"),
    ]);
    insta::assert_snapshot!(spec);
    assert_has(notes, "tests/test_stale.py was left out");
    assert!(!place.path().join("lab/calc.py").exists());
}

#[test]
fn a_solution_may_be_one_named_file_or_just_the_code_that_is_tested() {
    let (_, spec, notes) =
        made(&[("old/calc_test.py", python::UNITTEST), ("old/.meta/example.py", CALC)]);
    assert_has(spec, "points = 100");
    assert_has(notes, "taken from .meta/example.py");
    let (place, ..) = made(&[
        (
            "old/src/main/java/com/example/Num.java",
            "package com.example; class Num { static int one() { return 1; } }",
        ),
        (
            "old/src/test/java/com/example/NumTest.java",
            "package com.example; public class NumTest { @org.junit.Test public void one() { assert Num.one() == 1; } }",
        ),
    ]);
    write(place.path().join("work/Num.java"), "class Num { static int one() { return 2; } }");
    assert_eq!(
        failures(&in_folder(&place, "check lab work --format json").json()),
        ["NumTest.one: wrong"]
    );
}

#[test]
fn tests_without_a_solution_are_refused() {
    let place = folder(&[("old/test_calc.py", python::UNITTEST)]);
    assert_has(
        in_folder(&place, "new lab --from old").exits(2).stderr,
        "has tests, but no solution",
    );
}

#[test]
fn a_file_without_weights_beside_weighted_ones_is_told_of() {
    let head = "import unittest, calc\nfrom gradescope_utils.autograder_utils.decorators import weight\nclass T(unittest.TestCase):\n";
    let test = "  def test_a(self): self.assertEqual(calc.add(1, 1), 2)\n";
    let (_, _, notes) = made(&[
        ("old/tests/test_paid.py", &format!("{head}  @weight(2)\n{test}")),
        ("old/tests/test_free.py", &format!("{head}{test}")),
        ("old/solution/calc.py", CALC),
    ]);
    assert_has(notes, "test_free.py have no weight, though others do, so it has 0 points");
}
