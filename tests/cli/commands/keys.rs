//! `errors`, `contains`, and a criterion's own `limits`.

use super::*;
use crate::support::{run, whymark};

#[test]
fn standard_error_is_judged_only_where_it_is_given() {
    let cases =
        r#"cases = ["a.in", { name = "quiet", input = "1", errors = "" }, { output = "" }]"#;
    let spec = spec("", cases, &[("a.in", "0"), ("a.err", "No.\r\n")]);
    let python = "import sys\nif sys.stdin.read().strip() != '1': print('No.', file=sys.stderr)";
    assert_scores(100.0, &spec, &[("a.py", python)]);
    let java = "class A { public static void main(String[] a) throws Exception { if (System.in.read() != '1') System.err.println(\"No.\"); } }";
    assert_scores(100.0, &spec, &[("A.java", java)]);
    let report = assert_scores(66.67, &spec, &[("a.py", "pass")]);
    assert_eq!(failure(&report, "a").1, "There is nothing in your standard error.");
    assert_scores(66.67, &spec, &[("a.py", "import sys; print('No.', file=sys.stderr)")]);
}

#[test]
fn contains_says_which_line_is_missing() {
    let cases = r#"cases = [{ name = "a", output = "sum: 3\nmean: 1.5\n", compare = "contains" }]"#;
    let spec = spec("", cases, &[]);
    assert_scores(100.0, &spec, &[("a.py", "print('Hi\\nThe sum: 3 \\nmean: 1.5 or so')")]);
    for (printed, expected) in [
        ("sum: 4", "\"sum: 3\" is nowhere in your output."),
        ("sum: 3\\n\\nmean: 1.5", "In your output, \"sum: 3\" is not followed by \"mean: 1.5\"."),
    ] {
        let report = assert_scores(0.0, &spec, &[("a.py", &format!("print('{printed}')"))]);
        assert_eq!(failure(&report, "a").1, expected);
    }
}

#[test]
fn a_criterion_runs_its_cases_under_its_own_limits() {
    let both = "cases = \"a.in\"\n[[criteria]]\nname = \"Small\"\npoints = 10\ncases = \"a.in\"\nlimits.memory = \"32MiB\"";
    let spec = spec("", both, &[("a.in", ""), ("a.out", "ok")]);
    assert_scores(110.0, &spec, &[("a.py", "print('ok')")]);
    let report = assert_scores(
        100.0,
        &spec,
        &[("a.py", "a = b'x' * (150 << 20)\nimport time; time.sleep(0.3)\nprint('ok')")],
    );
    assert!(report.to_string().contains("more than 32 MiB"), "{report:#}");
}

#[test]
fn a_slow_test_is_listed_and_run_under_its_criterions_limits() {
    let test = "import time, num\ndef test_slow():\n    end = time.process_time() + 0.6\n    \
        while time.process_time() < end: pass\n    assert num.twice(2) == 4\n";
    let code = "def twice(n): return 2 * n";
    let top = "reference = \"num.py\"\nlimits.time = \"50ms\"";
    let spec = spec(
        top,
        "tests = \"test_num.py\"\nlimits.time = \"5s\"",
        &[("test_num.py", test), ("num.py", code)],
    );
    assert_scores(100.0, &spec, &[("num.py", code)]);
}

#[test]
fn what_cannot_be_judged_is_refused() {
    for (cases, expected) in [
        ("cases = [{ output = \" \", compare = \"contains\" }]", "every output contains"),
        ("cases = [{ output = \"a\" }]\nlimits.time = \"soon\"", "`soon` is not a time"),
        (
            "cases = [{ name = \"a\", output = \"a\" }]\n[[criteria]]\nname = \"B\"\npoints = 1\ncases = \"@a\"\nlimits.time = \"1s\"",
            "under other limits",
        ),
    ] {
        let ran = run(whymark().arg("verify").arg(spec("", cases, &[]).path())).exits(2);
        assert!(ran.stderr.contains(expected), "{}", ran.stderr);
    }
}
