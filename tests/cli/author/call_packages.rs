//! Calls on Python work that uses installed packages, NumPy and pandas above all.

use super::calls::calls;
use super::*;
use crate::support::with_pytest;

/// With the Python that has NumPy and pandas, and one job so that one server makes all the calls.
fn report(place: &TempDir, files: &[(&str, &str)]) -> Value {
    let (work, mut command) = (folder(files), with_pytest());
    command.current_dir(place).args(["check", "spec"]).arg(work.path());
    run(command.args(["--format", "json", "--jobs", "1", "--no-cache"])).json()
}

fn verdicts(report: &Value) -> String {
    let cases = report["cases"].as_array().unwrap().iter();
    cases.map(|case| case["verdict"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn finding<'a>(report: &'a Value, case: &str) -> &'a Value {
    &named(report, "cases", case)["findings"][0]
}

#[test]
fn arrays_and_tables_are_compared_with_the_references_and_differ_by_place() {
    let right = "import numpy as np, pandas as pd
def tenths(n): return np.arange(n) / 10
def grid(): return np.array([[1, 2], [3, np.nan]])
def sales(): return pd.DataFrame({'day': pd.to_datetime(['2024-05-01', None]), 'shop': ['a', 'b'], 'n': [2, 1]})
def by_shop(table): return table.groupby(['shop', 'n']).n.sum()
def scalars(): return np.int8(1), np.bool_(True), np.array(.5), np.longdouble(2), sales().shop.unique(), sales().day.values
";
    let cases = [
        "call = 'tenths(4)'",
        "call = 'grid()'",
        "call = 'sales()'",
        "setup = 'import pandas as p; t = p.DataFrame(dict(shop=[7, 8], n=[2, 1]))', call = 'by_shop(t)'",
        r#"call = 'scalars()', returns = "(1, True, .5, 2, ['a', 'b'], [Timestamp('2024-05-01'), nan])""#,
    ];
    let head = "reference = 'right.py'\nio.compare = { tolerance = 1e-9 }";
    let place = calls(head, &cases, &[("right.py", right)]);
    let alike = right
        .replace("/ 10", "* .1")
        .replace("'shop': ['a', 'b'], 'n': [2, 1]", "'n': [2., 1.], 'shop': list('ab')");
    assert_eq!(
        verdicts(&report(&place, &[("lab.py", &alike)])),
        "passed passed passed passed passed"
    );

    let slips = [
        ("/ 10", "[:, None] / 10"),
        ("np.nan", "0"),
        ("[2, 1]", "[2, 3]"),
        (".sum()", ".sum()[::-1]"),
    ];
    let wrong = slips.iter().fold(right.to_owned(), |code, (old, new)| code.replace(old, new));
    let report = report(&place, &[("lab.py", &wrong)]);
    assert_eq!(verdicts(&report), "wrong wrong wrong wrong passed");
    for (case, words) in [
        ("a", "tenths(4) returned the wrong value. It has the shape (4, 1), but should have (4,)."),
        ("b", "It has 0 at [1, 1], but should have nan."),
        ("c", "It has 3 in row 1 of column 'n', but should have 1."),
        (
            "d",
            "(8, 1) at position 0 of its index, but should have (7, 2): its rows are in another order.",
        ),
    ] {
        assert_says(finding(&report, case)["message"].as_str().unwrap(), words);
    }
}

#[test]
fn calls_share_an_import_and_nothing_else() {
    let lab = "import atexit, os, sys, numpy as np
def mark():
    np.marks = getattr(np, 'marks', 0) + 1
    open('left', 'a').write('x')
    return np.marks, open('left').read()
def spin():
    while True: pass
def fault(): return __import__('ctypes').string_at(0)
def hoard(): return len(b'x' * (300 << 20))
def divide(): return 1 // 0
def echo():
    global unclosed
    unclosed = open('out.txt', 'w')
    unclosed.write(input())
    atexit.register(print, 'bye')
    print(sys.stdin.read(), end='')
";
    let mark = r#"call = 'mark()', returns = "(1, 'x')""#;
    let cases = [
        mark,
        mark,
        "call = 'spin()', returns = '1'",
        "call = 'fault()', returns = '1'",
        "call = 'hoard()', returns = '314572800'",
        "call = 'sys.exit(0)', returns = '1'",
        "call = 'divide()', returns = '1'",
        r#"call = 'echo()', input = "a\nb\n", output = "b\nbye\n", written = { 'out.txt' = 'a' }"#,
        mark,
    ];
    let place = calls("[limits]\ntime = '700ms'\nmemory = '128MB'", &cases, &[]);
    let report = report(&place, &[("lab.py", lab)]);
    let expected = "passed passed timeout crashed memory crashed crashed passed passed";
    assert_eq!(verdicts(&report), expected, "{report:#}");
    assert_eq!(["c", "g"].map(|case| &finding(&report, case)["location"]["line"]), [7, 10]);
}

#[test]
fn a_package_is_imported_ahead_unless_it_loads_a_namesake_of_the_students() {
    let cases = [
        "setup = \"import sys\\nif False: import numpy\", call = \"one(), 'numpy' in sys.modules\", returns = '(1, True)'",
    ];
    let place = calls("", &cases, &[]);
    assert_eq!(verdicts(&report(&place, &[("lab.py", "def one(): return 1\n")])), "passed");

    let place = calls("", &["call = 'one()', returns = '1'"], &[]);
    let lab = "import numbers\ndef one(): return numbers.ONE\ndef unused(): import numpy\n";
    assert_eq!(
        verdicts(&report(&place, &[("lab.py", lab), ("numbers.py", "ONE = 1\n")])),
        "passed"
    );
}
