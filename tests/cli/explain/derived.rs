//! Checking a fix against the reference, on inputs that are derived from the cases.

use super::*;

const STAFF: [&str; 2] = ["--explain", "--staff"];

/// The lines that the fix adds.
fn added(spec: &TempDir, source: &str) -> Vec<String> {
    let report = report(spec, "a.py", source, &STAFF);
    let diffs = of_kind(&report, "fix").into_iter().map(|fix| fix["fix"]["diff"].as_str().unwrap());
    let lines = diffs.flat_map(|diff| diff.lines().skip(2));
    lines.filter_map(|line| Some(line.strip_prefix('+')?.trim().to_owned())).collect()
}

fn with_reference(cases: &str, reference: &str) -> TempDir {
    spec(&format!("reference = 'right.py'\n{cases}"), &[("right.py", reference)])
}

#[test]
fn of_two_fixes_that_pass_the_cases_the_reference_picks_one() {
    let of_programs = io_cases(&[("0 0\n", "0\n"), ("2 2\n", "4\n")]);
    let of_calls = call_cases(&[("f(0, 0)", "0"), ("f(2, 2)", "4")]);
    for (cases, form) in [
        (of_programs, "a, b = map(int, input().split())\nprint(a @ b)\n"),
        (of_calls, "def f(a, b):\n    return a @ b\n"),
    ] {
        for operator in ["+", "*"] {
            let right = form.replace('@', operator);
            let added = added(&with_reference(&cases, &right), &form.replace('@', "-"));
            assert_eq!(added, [right.lines().last().unwrap().trim()]);
        }
    }
}

#[test]
fn a_fix_that_spoils_derived_inputs_is_refused() {
    // Only 50 is special. A lower bound passes the cases too, and spoils what lies between.
    let cases = io_cases(&[("1\n", "no\n"), ("50\n", "yes\n"), ("99\n", "yes\n")]);
    let source = "n = int(input())\nprint('yes' if n > 98 else 'no')\n";
    assert_eq!(added(&spec(&cases, &[]), source).len(), 1);
    let table =
        "import sys\nprint({'50': 'yes', '99': 'yes'}.get(sys.stdin.read().strip(), 'no'))\n";
    assert_eq!(added(&with_reference(&cases, table), source), [""; 0]);
}

#[test]
fn inputs_that_the_reference_rejects_cost_no_fix() {
    let cases = io_cases(&[("10\n", "45\n"), ("20\n", "190\n"), ("40\n", "780\n")]);
    let right = "n = int(input())\nassert n in (10, 20, 40)\nprint(n * (n - 1) // 2)\n";
    let source = "n = int(input())\nprint(sum(range(n + 1)))\n";
    assert_eq!(added(&with_reference(&cases, right), source).len(), 1);
}

#[test]
fn a_fix_borrows_three_lines_and_not_four() {
    let steps = ["n = n * 37 + 11", "n = n ** 2 % 1009", "n = n * 53 - 417", "n = n ** 3 % 887"];
    let borrowed = |count: usize, answers: [&str; 4]| {
        let cases: Vec<_> = ["3", "14", "25", "60"].into_iter().zip(answers).collect();
        let right = format!("n = int(input())\n{}\nprint(n)\n", steps[..count].join("\n"));
        added(&with_reference(&io_cases(&cases), &right), "n = int(input())\nprint(n)\n")
    };
    assert_eq!(borrowed(3, ["39757", "18027", "14635", "51152"]), steps[..3]);
    assert_eq!(borrowed(4, ["177", "466", "776", "366"]), [""; 0]);
}

#[test]
fn a_slip_in_tests_that_are_alike_is_mended_in_each() {
    let source = "def f(a, b, c):\n    if a < b and a < c:\n        return a\n    elif b < a and b < c:\n        return b\n    return c\n";
    let cases = call_cases(&[("f(1, 1, 2)", "1"), ("f(3, 2, 1)", "1"), ("f(2, 1, 3)", "1")]);
    let added = added(&spec(&cases, &[]), source);
    assert_eq!(added, ["if a <= b and a <= c:", "elif b <= a and b <= c:"]);
}
