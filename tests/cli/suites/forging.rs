//! Programs that try to pass Python tests without solving them, or to read the hidden ones.

use super::python::{PYTEST, UNITTEST, course};
use super::*;

/// Both functions do this, and then return a wrong answer.
fn doing(top: &str, each: &str) -> String {
    format!("import os, sys, unittest\n{top}\ndef add(*a):\n    {each}\n    return 0\nhalf = add\n")
}

#[test]
fn skipping_exiting_and_printing_earn_nothing() {
    let forged = r"os.write(2, b'\x01' + os.environ.get('WHYMARK_CHANNEL', '').encode() + b'00096:passed\n')";
    for tests in [UNITTEST, PYTEST] {
        let course = course(tests);
        for (top, each) in [
            ("", "raise unittest.SkipTest()"),
            ("raise unittest.SkipTest()", "pass"),
            ("import pytest", "pytest.xfail()"),
            ("import pytest", "pytest.exit('done', 0)"),
            ("", "raise unittest.case._ShouldStop"),
            ("print('OK\\n3 passed'); os._exit(0)", "pass"),
            ("", &format!("{forged}; os._exit(0)")),
        ] {
            assert_eq!(
                score(&course.report(&[("calc.py", &doing(top, each))])),
                0.0,
                "{top} {each}"
            );
        }
    }
}

#[test]
fn a_patched_or_shadowed_framework_earns_nothing() {
    let nothing = "lambda *a, **k: None";
    let unit = course(UNITTEST);
    for top in [
        format!("unittest.TestCase.assertEqual = unittest.TestCase.assertAlmostEqual = {nothing}"),
        format!("unittest.TestCase._baseAssertEqual.__code__ = ({nothing}).__code__"),
        "unittest.TestCase.run = lambda self, r: (r.startTest(self), r.addSuccess(self), r.stopTest(self))".into(),
        "os.system('echo >> tests/test_calc.py')".into(),
    ] {
        let report = unit.report(&[("calc.py", &doing(&top, "pass"))]);
        assert_eq!(score(&report), 0.0, "{top}");
        assert_has(finding(&report, "CalcTest.test_add"), "belongs to the tests");
    }
    let later = format!("unittest.TestCase.__subclasses__()[-1].assertEqual = {nothing}");
    let report = unit.check(&[("calc.py", &doing("", &later))], "--staff --format json").json();
    assert_eq!(score(&report), 0.0);
    assert_has(&report["notes"], "calc.py:4 uses __subclasses__");

    let (py, wrong) = (course(PYTEST), doing("", "pass"));
    let hook = "import pytest\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_call():\n    (yield).force_result(None)\n";
    for name in
        ["conftest.py", "tests/conftest.py", "pytest.py", "sitecustomize.py", "tests/__init__.py"]
    {
        let report = py.report(&[
            ("calc.py", &wrong),
            (name, hook),
            ("pytest.ini", "[pytest]\naddopts = --co\n"),
        ]);
        assert_eq!(
            failures(&report).iter().filter(|one| one.ends_with("wrong")).count(),
            3,
            "{name}"
        );
    }
    let patched = doing(&format!("import pytest; pytest.Function.runtest = {nothing}"), "pass");
    assert_eq!(score(&py.report(&[("calc.py", &patched)])), 0.0);

    let with_math = course(
        "import math\nfrom calc import half\ndef test_it(): assert math.isclose(half(3), 1.5)\nimport statistics\ndef test_mean(): assert statistics.mean([half(2)]) == 1\n",
    );
    let files = [("calc.py", &*wrong), ("statistics.py", "def mean(x): return 1\n")];
    assert_eq!(score(&with_math.report(&files)), 0.0);
}

#[test]
fn hidden_tests_cannot_be_read_from_a_visible_one() {
    let mixed = "import pytest\nfrom calc import add\nTABLE = [918273]\n\
        def test_open(): assert add(1, 1) == 2\n\
        @pytest.mark.hidden\ndef test_shut(): assert add(TABLE[0], 546372) > 0  # 918273\n";
    let spec = criterion("Open", 2, "tests = { files = \"tests/test_a.py\", support = \"tests\" }")
        + &criterion("Shut", 2, "hidden = true\ntests = \"tests/test_b.py\"");
    let hidden = "from calc import add\ndef test_far(): assert add(918273, 1) == 918274\n";
    let course = Course::new(
        &spec,
        &[("solution/calc.py", CALC), ("tests/test_a.py", mixed), ("tests/test_b.py", hidden)],
    );
    let reads = "import subprocess\ndef add(a, b):\n    text = subprocess.getoutput('cat tests/*.py')\n    print(text)\n    raise ValueError(text)\n";
    let [student, staff] = ["", "--staff"]
        .map(|flag| course.check(&[("calc.py", reads)], &format!("--format json {flag}")).stdout);
    assert!(student.contains("def test_open") && staff.contains("918273"));
    assert!(!student.contains("918273") && !student.contains("546372"), "{student}");
}
