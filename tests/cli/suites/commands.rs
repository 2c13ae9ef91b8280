//! Other frameworks, through TAP and JUnit XML.

use super::*;

const TWICE: &str = "int twice(int n) { return 2 * n; }\n";
const TAP: &str = r#"#include <stdio.h>
int twice(int);
int main(void) {
    puts("1..3");
    for (int n = 1; n <= 3; n++) {
        int got = twice(n);
        printf("%s %d - twice %d\n  ---\n  expected: %d\n  actual: %d\n  ...\n", got == 2 * n ? "ok" : "not ok", n, n, 2 * n, got);
    }
}
"#;

#[cfg(unix)]
#[test]
fn a_c_program_reports_as_tap() {
    let tests = r#"tests = { files = "tests/run.c", command = "sh -c 'cc tests/run.c twice.c -o t && ./t'", format = "tap" }"#;
    let course = Course::new(
        &criterion("All", 12, tests),
        &[("solution/twice.c", TWICE), ("tests/run.c", TAP)],
    );
    course.run("verify spec").exits(0);
    let report = course.report(&[("src/twice.c", &TWICE.replace("2 * n", "n + 2"))]);
    assert_eq!(failures(&report), ["twice 1: wrong", "twice 3: wrong"]);
    assert_has(finding(&report, "twice 3"), "The test expected 6, but got 5.");

    let report = course.report(&[(
        "twice.c",
        &TWICE.replace("return", "if (n == 3) *(volatile int *)0 = 1; return"),
    )]);
    assert_eq!(failures(&report), ["twice 3: crashed"]);
    let report = course.report(&[("twice.c", &TWICE.replace(';', ""))]);
    assert_eq!(
        (score(&report), &finding(&report, "twice 1")["location"]["file"]),
        (0.0, &"twice.c".into())
    );

    let prints = "#include <stdio.h>\nint twice(int n) { printf(\"ok %d - twice %d\\n\", n, n); return 0; }\n";
    let report = course.check(&[("twice.c", prints)], "--staff --format json").json();
    assert_eq!(score(&report), 0.0);
    assert_has(&report["notes"], "twice.c:2 holds text that looks like a test's result");
}

#[test]
fn a_report_is_read_from_the_results_file() {
    let tests = r#"tests = { files = "tests/*.py", command = "python3 -m pytest -q tests --junitxml={results}", format = "junit" }"#;
    let suite = "from calc import *\ndef test_add(): assert add(1, 2) == 3\ndef test_half(): assert half(3) == 1.5\n";
    let course = Course::new(
        &criterion("All", 12, tests),
        &[("solution/calc.py", CALC), ("tests/test_calc.py", suite)],
    );
    let forged =
        r#"<testsuite><testcase classname="tests.test_calc" name="test_half"/></testsuite>"#;
    let report =
        course.report(&[("calc.py", &CALC.replace('/', "//")), ("whymark-results.xml", forged)]);
    assert_eq!(failures(&report), ["test_calc.test_half: wrong"]);
    assert_has(finding(&report, "test_calc.test_half"), "assert 1 == 1.5");
}

#[test]
fn nodes_own_runner_gives_a_case_for_each_inner_test() {
    let tests = r#"tests = { files = "tests/sum.test.js", command = "node tests/sum.test.js", format = "tap" }"#;
    let suite = "const { describe, it } = require('node:test'), assert = require('assert'), sum = require('../sum.js');
describe('sum', () => {
  it('adds', () => assert.strictEqual(sum([1, 2]), 3));
  it('of nothing', () => assert.strictEqual(sum([]), 0));
});";
    let right = "module.exports = (all) => all.reduce((a, b) => a + b, 0);";
    let course = Course::new(
        &criterion("All", 12, tests),
        &[("solution/sum.js", right), ("tests/sum.test.js", suite)],
    );
    let report = course.report(&[("sum.js", &right.replace(", 0)", ")"))]);
    assert_eq!((score(&report), failures(&report)), (6.0, vec!["sum > of nothing: wrong".into()]));
}

fn script_course(script: &str, format: &str) -> Course {
    let command = if format == "tap" { "python3 check.py" } else { "python3 check.py {results}" };
    let command = command.replace("python3", crate::support::PYTHON);
    let tests = format!(
        "tests = {{ files = \"check.py\", command = \"{command}\", format = \"{format}\" }}"
    );
    Course::new(&criterion("All", 12, &tests), &[("check.py", script), ("solution/calc.py", CALC)])
}

#[test]
fn a_name_may_hold_values_and_a_failure_off_the_list_costs() {
    let script = "import calc\nprint('ok - large', calc.add(5, 5))\nprint('ok - half')\n\
                  if calc.half(2) != 1: print('not ok - outside')\n";
    let course = script_course(script, "tap");
    assert_eq!(score(&course.report(&[("calc.py", &CALC.replace('+', "*"))])), 12.0);
    assert_eq!(failures(&course.report(&[("calc.py", &CALC.replace('/', "*"))])), ["half: wrong"]);
}

#[test]
fn a_report_that_never_comes_blames_no_test() {
    let script = "import sys, calc\ncalc.half(2)\n\
                  open(sys.argv[1], 'w').write('<a><testcase name=\"adds\"/><testcase name=\"halves\"/></a>')\n";
    let told = script_course(script, "junit")
        .check(&[("calc.py", &CALC.replace("n / 2", "None + 1"))], "")
        .stdout;
    assert_has(&told, "The run of all tests: crashed");
    assert!(!told.contains("Try it"), "{told}");
    let refusal =
        script_course("import calc\nprint('PASS')\n", "tap").run("verify spec").exits(2).stderr;
    assert_has(refusal, "no report of tests in the spec's `format` was found");
}
