//! A call and a test that ask the same of the same Python code give the same verdict.

use super::*;

const TOTAL: &str = "def total(xs):\n    return sum(xs)\n";
const AT_THE_TOP: &str = "import unittest\nfrom lab import total
class T(unittest.TestCase):
    def test_top(self): self.assertEqual(total([1, 2]), 3)
";
const IN_THE_TEST: &str = "def test_inside():\n    import lab\n    assert lab.total([1, 2]) == 3\n";

#[test]
fn the_top_level_costs_neither() {
    let spec = criterion("Call", 1, "cases = [{ call = \"total([1, 2])\", returns = \"3\" }]")
        + &criterion("Test", 1, "tests = \"tests\"");
    for tests in [AT_THE_TOP, IN_THE_TEST] {
        let course =
            Course::new(&spec, &[("solution/lab.py", TOTAL), ("tests/test_lab.py", tests)]);
        for (top, expected) in [
            ("sum = total([4, 5])\nprint(sum)\ntotal = total([1])", 2.0),
            ("import aid\nexit(1)", 2.0),
            (
                "def ask():\n  try: return int(input())\n  except: print('again')\nwhile True:\n  try: ask()\n  except: pass",
                2.0,
            ),
            ("import sys\nwhile sys.stdin.buffer.readline() != b'q': pass", 2.0),
            (
                "try: start = int(input())\nexcept EOFError: start = 0\ndef total(xs): return sum(xs, start)",
                2.0,
            ),
            ("for _ in range(200): print('x' * 9999)", 2.0),
            ("import nowhere", 0.0),
        ] {
            let aid = "print(int(input('n? ')))\n";
            let report = course.report(&[("lab.py", &format!("{TOTAL}{top}\n")), ("aid.py", aid)]);
            assert_eq!(score(&report), expected, "{top}: {report:#}");
        }
    }
}

#[test]
fn a_test_that_watches_a_script_run_sees_all_of_it() {
    let tests = "import contextlib, io, sys, unittest
from unittest.mock import patch
class T(unittest.TestCase):
    def run_on(self, text):
        sys.modules.pop('lab', None)
        with patch('sys.stdin', io.StringIO(text)), contextlib.redirect_stdout(io.StringIO()) as out:
            import lab
        return lab, out.getvalue()
    def test_prints(self):
        lab, printed = self.run_on('4')
        self.assertEqual((lab.total([1]), printed), (1, '4\\n'))
    def test_refuses(self):
        self.assertRaises(ValueError, self.run_on, 'four')
";
    let script = format!("{TOTAL}print(int(input()))\n");
    let course = Course::of_tests(&[("solution/lab.py", &script), ("tests/test_lab.py", tests)]);
    assert_eq!(score(&course.report(&[("lab.py", &script)])), 12.0);
}

#[test]
fn a_variable_named_like_a_built_in_function_can_still_be_tested() {
    let tests = "import lab\ndef test_it(): assert (lab.max, lab.__doc__) == (5, 'Mine')\n";
    let right = "'Mine'\ndef top(xs): return max(xs)\nmax = top([4, 5])\n'A remark'\n";
    let course = Course::of_tests(&[("solution/lab.py", right), ("tests/test_lab.py", tests)]);
    assert_eq!(score(&course.report(&[("lab.py", right)])), 12.0);
}

#[test]
fn comments_choose_no_framework_and_flag_nobody() {
    let tests =
        format!("'''\nimport pytest\ndef test_old(): pass\n'''\n# gradescope_utils\n{AT_THE_TOP}");
    let course = Course::of_tests(&[("solution/lab.py", TOTAL), ("tests/test_lab.py", &tests)]);
    let remarks =
        "'''No sys.modules here.'''\n# nor inspect.stack\nmy_pytest = currentframes = 0\n";
    let work = folder(&[("lab.py", format!("{remarks}{TOTAL}"))]);
    // Without pytest on the path.
    let report = crate::support::check(course.0.path().join("spec"), work.path());
    assert_eq!(score(&report), 12.0);
    assert!(!report["notes"].to_string().contains("staff should look"), "{report:#}");
}
