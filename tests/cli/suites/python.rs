//! pytest and unittest.

use super::*;

pub const UNITTEST: &str = "import unittest
from calc import add, half

class CalcTest(unittest.TestCase):
    def test_add(self):
        self.assertEqual(add(2, 3), 5)

    def test_add_negative(self):
        self.assertEqual(-1, add(2, -3), 'signs count')

    def test_half(self):
        for n in (4, 3):
            with self.subTest(n):
                self.assertAlmostEqual(half(n), n / 2)

    @unittest.skip('not yet')
    def test_later(self):
        self.fail()
";
pub const PYTEST: &str = "import pytest
from calc import add, half

@pytest.mark.parametrize('a, b, total', [(2, 3, 5), (2, -3, -1)])
def test_add(a, b, total):
    assert add(a, b) == total

def test_half(three):
    assert half(three) == pytest.approx(1.5)

@pytest.mark.xfail
def test_later():
    assert False
";

pub fn course(tests: &str) -> Course {
    let fixture = "import pytest\n@pytest.fixture\ndef three(): return 3\n";
    let mut files = vec![("solution/calc.py", CALC), ("tests/test_calc.py", tests)];
    files.extend(tests.contains("three").then_some(("conftest.py", fixture)));
    Course::of_tests(&files)
}

fn with_negative(code: &str) -> String {
    CALC.replace("    return a + b", &format!("    if b < 0:\n        {code}\n    return a + b"))
}

#[test]
fn a_failure_shows_both_values_and_the_students_function() {
    for (tests, case) in [(UNITTEST, "CalcTest.test_add_negative"), (PYTEST, "test_add[2--3--1]")] {
        let course = course(tests);
        assert_eq!(score(&course.report(&[("calc.py", CALC)])), 12.0);
        let report = course.report(&[("calc.py", &with_negative("return 5"))]);
        assert_eq!((score(&report), failures(&report)), (8.0, vec![format!("{case}: wrong")]));
        let finding = finding(&report, case);
        assert_has(&finding["message"], "The test expected -1, but got 5.");
        assert_eq!(finding["location"].to_string(), r#"{"file":"calc.py","line":1}"#);
        let diff = &finding["evidence"][0];
        assert_eq!((&diff["expected"], &diff["actual"]), (&"-1\n".into(), &"5\n".into()));
    }
}

#[test]
fn the_report_of_a_failed_test() {
    let ran = course(UNITTEST)
        .check(&[("calc.py", &with_negative("return a - b"))], "--only test_add_negative");
    let case = ran.stdout.split_once("Case ").unwrap().1;
    insta::assert_snapshot!(case.split("Try it").next().unwrap().trim_end());
}

#[test]
fn a_hang_an_exit_or_a_crash_costs_one_test() {
    for (tests, case) in [(UNITTEST, "CalcTest.test_add_negative"), (PYTEST, "test_add[2--3--1]")] {
        let course = course(tests);
        for (code, verdict, line) in [
            // Windows has no signal that asks a program where it is.
            ("while True: pass", "timeout", cfg!(unix).then_some(3)),
            ("exit(0)", "crashed", Some(3)),
            ("import os; os._exit(0)", "crashed", None),
            ("import ctypes; ctypes.string_at(0)", "crashed", None),
            ("raise KeyboardInterrupt", "crashed", None),
            ("return [][0]", "crashed", Some(3)),
            ("return add(a, b)", "crashed", Some(3)),
            ("input()", "crashed", Some(3)),
            ("while True: print('x' * 9999)", "output", None),
        ] {
            let report = course.report(&[("calc.py", &with_negative(code))]);
            assert_eq!(failures(&report), [format!("{case}: {verdict}")], "{code}");
            let finding = finding(&report, case);
            assert!(
                line.is_none_or(|line| finding["location"]["line"] == line),
                "{code}: {finding}"
            );
            assert!(!finding["evidence"].to_string().contains("site-packages"), "{finding}");
        }
    }
}

#[test]
fn a_file_that_cannot_be_imported_costs_its_own_tests() {
    for header in ["import unittest\nclass T(unittest.TestCase):\n  ", "class TestIt:\n  "] {
        let test = |module| {
            format!("import {module}\n{header}def test_{module}(self): assert {module}.f()\n")
        };
        let right = "def f(): return True\n";
        let (a, b) = (test("a"), test("b"));
        let course = Course::of_tests(&[
            ("solution/a.py", right),
            ("solution/b.py", right),
            ("tests/test_a.py", &a),
            ("tests/test_b.py", &b),
        ]);
        for (broken, words) in [
            ("def f(:\n", "SyntaxError"),
            ("while True: pass\n", "still running"),
            ("import nowhere\n", "needs a module"),
        ] {
            let report = course.report(&[("a.py", broken), ("b.py", right)]);
            assert_eq!(score(&report), 6.0, "{broken}");
            let finding = &report["cases"][0]["findings"][0];
            assert_has(&finding["message"], words);
            assert_eq!(finding["location"]["file"], "a.py");
        }
    }
}

#[test]
fn names_folders_and_copies_of_the_tests_do_not_matter() {
    let course = course(PYTEST);
    let own_tests = "def test_add(): pass\n";
    for files in [
        &[("lab 1/src/calc.py", CALC), ("lab 1/tests/test_calc.py", own_tests), ("README", "")][..],
        &[("Calc.py", CALC)],
        &[("jo_doe_lab1 (2).py", CALC), ("scratch.py", "print(1)\n")],
        &[("old/calc.py", "pass\n"), ("new/calc.py", CALC)],
        &[("calc.py", "from helper import *\n"), ("helper.py", CALC)],
    ] {
        assert_eq!(score(&course.report(files)), 12.0, "{files:?}");
    }
    let report = course.report(&[("notes.txt", "")]);
    assert_has(&report["build_error"]["message"], "The tests need calc.py");
    let report = course.report(&[("calc.py", &with_negative("pass")), ("calc_final.py", CALC)]);
    assert_has(&report["notes"], "calc.py was used, and not calc_final.py");
}

#[test]
fn a_missing_function_costs_its_tests_and_the_top_level_costs_nothing() {
    let misnamed = CALC.replace("half", "halve");
    for (tests, case) in [(UNITTEST, "CalcTest.test_half"), (PYTEST, "test_half")] {
        let course = course(tests);
        for top in ["print(add(int(input()), 1))", "assert add(1, 1) == 3", "exit()"] {
            assert_eq!(
                score(&course.report(&[("calc.py", &format!("{CALC}{top}\n"))])),
                12.0,
                "{top}"
            );
        }
        let report = course.report(&[("calc.py", &format!("{misnamed}input()\n"))]);
        assert_eq!(failures(&report), [format!("{case}: wrong")]);
        assert_has(
            finding(&report, case),
            "needs `half`, and calc does not define it. Did you name it halve?",
        );
    }
    let indirect = "import pytest\nfrom calc import add, half\ndef helper(): half(None)\n\
        def test_raises():\n    with pytest.raises(Exception): helper()\n\
        def test_is_there(): assert half is not None\ndef test_add(): assert add(1, 1) == 2\n";
    let report = course(indirect).report(&[("calc.py", &misnamed)]);
    assert_eq!(failures(&report), ["test_is_there: wrong", "test_raises: wrong"]);
    let only =
        course(PYTEST).check(&[("calc.py", CALC)], "--only 'test_add[2--3--1]' --format json");
    assert_eq!(score(&only.json()), 4.0);
}

#[test]
fn tests_share_state_and_files_as_under_their_framework() {
    let tests = "import subprocess, sys, unittest
from shop.cart import Cart

class CartTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.cart = Cart()
    def test_1_fills(self):
        self.cart.items.append(open('price.txt').read())
    def test_2_keeps(self):
        self.assertEqual(self.cart.items, ['7'])
    def test_3_runs(self):
        self.assertEqual(subprocess.check_output([sys.executable, 'shop/cart.py'], text=True), 'hi\\n')
";
    let cart = "class Cart:\n    def __init__(self):\n        self.items = []\nif __name__ == '__main__': print('hi')\n";
    let course = Course::of_tests(&[
        ("solution/shop/cart.py", cart),
        ("solution/shop/__init__.py", ""),
        ("tests/test_cart.py", tests),
        ("tests/price.txt", "7"),
    ]);
    assert_eq!(score(&course.report(&[("cart.py", cart)])), 12.0);
    assert_eq!(
        score(
            &course
                .check(&[("cart.py", cart)], "--only test_2_keeps --no-cache --format json")
                .json()
        ),
        4.0
    );
    let report = course.report(&[("cart.py", &cart.replace("[]", "1 / 0"))]);
    assert_eq!(failures(&report).len(), 3);
    assert_eq!(finding(&report, "CartTest.test_2_keeps")["location"]["line"], 3);
}

#[test]
fn declared_weights_scores_and_visibility_are_honoured() {
    let gradescope = "import unittest
from gradescope_utils.autograder_utils.decorators import *
from gradescope_utils.autograder_utils.files import check_submitted_files
from calc import add, half

class T(unittest.TestCase):
    @weight(0.5)
    @hide_errors('Look again')
    def test_add(self): self.assertEqual(add(2, -3), -1)
    @weight(1.5)
    @visibility('after_due_date')
    def test_half(self): self.assertEqual(half(3), 1.5)
    @partial_credit(4)
    def test_part(self, set_score=None): set_score(4 if add(0, -1) == -1 else 1)
    def test_files(self): self.assertEqual(check_submitted_files(['calc.py']), [])
    @leaderboard('speed')
    def test_board(self, set_leaderboard_value=None): set_leaderboard_value(1)
";
    let wrong = with_negative("return 0");
    let report = course(gradescope).report(&[("calc.py", &wrong)]);
    let row = |case: &Value| {
        format!(
            "{} {}/{} {}",
            case["name"],
            case["score"],
            case["max_score"],
            case["hidden"] == true
        )
    };
    let rows = |report: &Value| {
        report["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(row)
            .collect::<Vec<_>>()
            .join(", ")
            .replace('"', "")
    };
    assert_eq!(
        rows(&report),
        "T.test_add 0/1 false, T.test_files 0/0 false, hidden-test-1 3/3 true, T.test_part 2/8 false"
    );
    assert_eq!(finding(&report, "T.test_add")["message"], "Look again");

    let marked = "import pytest\nfrom calc import add\n@pytest.mark.weight(4)\ndef test_a(): assert add(1, -1) == 0\n\
        @pytest.mark.hidden\n@pytest.mark.parametrize('n', [77, 88])\ndef test_b(n): assert add(0, -n) == -n\n";
    let report = course(marked).report(&[("calc.py", &wrong)]);
    assert_eq!(rows(&report), "test_a 8/8 false, hidden-test-1 0/2 true, hidden-test-2 0/2 true");
}

#[cfg(target_os = "linux")]
#[test]
fn tests_mix_with_other_criteria_and_name_mistakes() {
    let spec = [
        criterion("Adding", 4, "tests = { files = \"tests/*.py\", only = \"test_add*\" }"),
        criterion("Halving", 2, "hidden = true\ntests = { files = \"tests/*.py\", only = \"*half\" }"),
        criterion("Call", 1, "cases = [{ call = \"add(1, 1)\" }]"),
        criterion("Source", 1, "source.forbid.names = [\"eval\"]"),
        "[[mistakes]]\ncode = \"sign\"\nmessage = \"Signs are lost\"\nhint = \"No abs\"\nsolution = \"wrong\"\n".into(),
    ];
    let wrong = CALC.replace("a + b", "a + abs(b)");
    let course = Course::new(
        &spec.concat(),
        &[("solution/calc.py", CALC), ("wrong/calc.py", &wrong), ("tests/test_calc.py", UNITTEST)],
    );
    assert_has(
        course.run("verify spec").exits(0).stdout,
        "sign caught by CalcTest.test_add_negative",
    );
    let report = course.report(&[("calc.py", &with_negative("return eval('a - b')"))]);
    assert_eq!((score(&report), crate::support::codes(&report)), (5.0, vec!["sign"]));
    assert_eq!(named(&report, "cases", "hidden-test-1")["hidden"], true);
    assert_has(
        course.run("show spec --case CalcTest.test_add").stdout,
        "assertEqual(add(2, 3), 5)",
    );

    write(course.0.path().join("class/ann/calc.py"), CALC);
    write(course.0.path().join("class/bo/calc.py"), &wrong);
    for shard in [1, 2] {
        course.run(&format!("grade spec class --out part{shard} --shard {shard}/2")).exits(0);
    }
    course.run("merge part1 part2 --out all").exits(0);
    let grades = crate::support::read(course.0.path().join("all/grades.csv"));
    let scores = |id| grades.lines().find(|line| line.contains(id)).unwrap().to_owned();
    assert_has(scores("ann"), ",4,2,1,1");
    assert_has(scores("bo"), ",2,2,1,1");
}
