//! The search for a fix.

use std::process::Command;

use super::*;
use crate::support::{check, score};

const STAFF: [&str; 2] = ["--explain", "--staff"];
const SUMS: [(&str, &str); 4] = [("0\n", "0\n"), ("1\n", "1\n"), ("4\n", "10\n"), ("10\n", "55\n")];

/// The fix's code and line. Its diff must apply, and the patched work must score what it says.
fn fix(spec: &TempDir, name: &str, source: impl AsRef<[u8]>) -> (String, f64) {
    let report = report(spec, name, &source, &STAFF);
    let [found] = of_kind(&report, "fix")[..] else { panic!("{report:#}") };
    let (work, diff) =
        (folder(&[(name, source)]), folder(&[("diff", found["fix"]["diff"].as_str().unwrap())]));
    run(Command::new("patch")
        .current_dir(work.path())
        .args(["-p1", "-i"])
        .arg(diff.path().join("diff")))
    .exits(0);
    let patched = score(&check(spec.path(), work.path()));
    assert_eq!(found["fix"]["score"], patched);
    (told(&report, "fix").remove(0), patched)
}

#[test]
fn a_loop_that_stops_short_is_mended_in_every_language() {
    let spec = spec(&io_cases(&SUMS), &[]);
    let lines = "for (int i = 1; i < n; i++)\n  s += i;";
    for (name, source) in [
        (
            "a.c",
            format!(
                "#include <stdio.h>\nint main() {{ int n, s = 0; scanf(\"%d\", &n);\n{lines}\nprintf(\"%d\\n\", s); }}"
            ),
        ),
        (
            "a.cpp",
            format!(
                "#include <cstdio>\nint main() {{ int n, s = 0; std::scanf(\"%d\", &n);\n{lines}\nstd::printf(\"%d\\n\", s); }}"
            ),
        ),
        (
            "A.java",
            format!(
                "package lab;\nclass A {{ public static void main(String[] x) {{ int s = 0, n = new java.util.Scanner(System.in).nextInt();\n{lines}\nSystem.out.println(s); }} }}"
            ),
        ),
        (
            "a.js",
            format!(
                "const n = Number(require('fs').readFileSync(0));\nlet s = 0;\n{}\nconsole.log(s);",
                lines.replace("int", "let")
            ),
        ),
        (
            "a.py",
            "n = int(input())\ns = i = 0\nwhile i < n:\n    s += i\n    i += 1\nprint(s)\n"
                .to_owned(),
        ),
    ] {
        assert_eq!(fix(&spec, name, source), ("comparison:3".into(), 100.0), "{name}");
    }
}

#[test]
fn the_diff_applies_however_the_file_was_saved() {
    let spec = spec(&io_cases(&SUMS), &[]);
    let source = "# é\r\nn = int(input())\r\nprint(sum(range(n)))";
    let latin: Vec<u8> = source.chars().map(|c| c as u8).collect();
    for (name, saved) in [
        ("a.py", source.into()),
        ("my sum.py", format!("\u{FEFF}{source}").into_bytes()),
        ("lab/a.py", latin),
    ] {
        assert_eq!(fix(&spec, name, saved), ("bound:3".into(), 100.0), "{name}");
    }
}

#[test]
fn edits_are_chained_and_text_is_taken_from_the_answers() {
    let spec = spec(
        &io_cases(&[
            ("1 2\n", "Mean: 1.50\n"),
            ("4 4\n", "Mean: 4.00\n"),
            ("2 7\n", "Mean: 4.50\n"),
        ]),
        &[],
    );
    let source = "#include <stdio.h>\nint main() {\n  int a, b;\n  scanf(\"%d %d\", &a, &b);\n  double m = (a + b) / 2;\n  printf(\"mean = %f\\n\", m);\n}\n";
    assert_eq!(fix(&spec, "a.c", source), ("output-text:6".into(), 100.0));
}

#[test]
fn functions_are_mended_through_their_calls() {
    let spec = spec(
        &call_cases(&[("total([1, 2])", "3"), ("total([5])", "5"), ("total([4, 4, 1])", "9")]),
        &[],
    );
    for (source, expected) in [
        (
            "def total(a):\n    s = 0\n    for x in a:\n        s += x\n        return s\n",
            "nesting:5",
        ),
        ("def total(a):\n    s = 0\n    for x in a:\n        s += x\n    print(s)\n", "return:5"),
        (
            "def total(a):\n    result = 0\n    for x in a:\n        result += x\n    return reslt\n",
            "variable:5",
        ),
    ] {
        assert_eq!(fix(&spec, "a.py", source), (expected.into(), 100.0));
    }
}

#[test]
fn an_endless_loop_is_mended_and_prompts_are_still_passed_over() {
    let spec = spec(
        &format!("[limits]\ntime = '200ms'\n[io]\nprompts = 'ignore'\n{}", io_cases(&SUMS)),
        &[],
    );
    let source =
        "n = int(input('How many? '))\ns = 0\nwhile n > 0:\n    s += n\n    n += 1\nprint(s)\n";
    assert_eq!(fix(&spec, "a.py", source), ("operator:5".into(), 100.0));
}

#[test]
fn there_is_no_fix_for_right_work_for_unrelated_work_or_without_the_flag() {
    let spec = spec(&io_cases(&SUMS), &[]);
    for (source, flags) in [
        ("n = int(input())\nprint(sum(range(n + 1)))\n", &STAFF[..]),
        ("n = int(input()\nprint(sum(range(n)))\n", &["--staff"]),
        ("print('hello')\n", &STAFF),
        ("n = int(input())\nprint(sum(range(n)))\n", &["--staff"]),
    ] {
        assert_eq!(told(&report(&spec, "a.py", source, flags), "fix"), [""; 0], "{source}");
    }
}

#[test]
fn one_case_is_not_passed_by_printing_its_answer() {
    let spec = spec(&io_cases(&[("", "The answer is 4711\n")]), &[]);
    assert_eq!(
        told(&report(&spec, "a.py", "print('The answer is unknown')\n", &STAFF), "fix"),
        [""; 0]
    );
}

#[test]
fn a_fix_that_only_fits_the_cases_is_refused_where_there_is_a_generator() {
    // Adding 2 in place of 1 passes both cases, but the task is to double.
    let cases = io_cases(&[("2\n", "4\n"), ("02\n", "4\n")]);
    let source = "n = int(input())\nprint(n + 1)\n";
    let diff = |spec: &TempDir| {
        of_kind(&report(spec, "a.py", source, &STAFF), "fix")[0]["fix"]["diff"].to_string()
    };
    assert!(diff(&spec(&cases, &[])).contains("n + 2"));
    let files = [
        ("twice.py", "n = int(input())\nprint(2 * n)\n"),
        ("make.py", "import sys\nprint(int(sys.argv[1]) % 50 + 5)\n"),
    ];
    let diff = diff(&spec(
        &format!("reference = 'twice.py'\n[io]\ngenerator = 'make.py'\n{cases}"),
        &files,
    ));
    assert!(diff.contains("n + n") || diff.contains("2 * n"), "{diff}");
}

#[test]
fn a_test_suite_gets_symptoms_crashes_and_a_fix() {
    let tests = "import unittest\nfrom tally import count\n\nclass T(unittest.TestCase):\n    def test_two(self):\n        self.assertEqual(count([4, 5]), 2)\n    def test_five(self):\n        self.assertEqual(count([1] * 5), 5)\n";
    let files = [("test_tally.py", tests), ("right/tally.py", "count = len\n")];
    let spec = spec(
        "reference = 'right'\n[[criteria]]\nname = 'All'\npoints = 100\ntests = 'test_tally.py'\n",
        &files,
    );
    let source =
        "def count(items):\n    n = 1\n    for item in items:\n        n += 1\n    return n\n";
    assert_eq!(told(&report(&spec, "tally.py", source, &[]), "symptom"), ["off-by-one"]);
    assert_eq!(fix(&spec, "tally.py", source), ("initial-value:2".into(), 100.0));
    let source = "def count(items):\n    return items[9]\n";
    assert_eq!(told(&report(&spec, "tally.py", source, &[]), "runtime"), ["index-out-of-range:2"]);
}

#[test]
fn an_edit_that_is_not_needed_is_no_part_of_the_fix() {
    // Moving the early return out of its `if` would pass one more case, and mend nothing.
    let cases =
        call_cases(&[("mean([])", "0"), ("mean([2, 4, 600])", "2"), ("mean([5000, 7000])", "0")]);
    let right = "def mean(a):\n    if not a:\n        return 0\n    return pow(sum(a), 1, 4)\n";
    let spec = spec(&format!("reference = 'right.py'\n{cases}"), &[("right.py", right)]);
    let report = report(&spec, "a.py", right.replace("pow(sum(a), 1, 4)", "sum(a) * 9999"), &STAFF);
    let found = of_kind(&report, "fix")[0];
    assert_eq!(
        (&found["location"]["line"], found.get("other_locations")),
        (&4.into(), None),
        "{found}"
    );
}

#[test]
fn a_symptom_is_told_with_a_fix_only_if_they_agree() {
    let spec =
        spec(&io_cases(&[("1\n", "Sum 1\n"), ("4\n", "Sum 10\n"), ("5\n", "Sum 15\n")]), &[]);
    let symptoms = |source: &str, flags| told(&report(&spec, "a.py", source, flags), "symptom");
    let misspelt = "n = int(input())\nprint('sum', sum(range(n + 1)))\n";
    assert_eq!(symptoms(misspelt, &[]), ["capitals:2"]);
    let unread = "n = int(input())\nm = 9\nprint('Sum', sum(range(m + 1)))\n";
    assert_eq!(symptoms(unread, &[]), ["same-answer"]);
    for (source, agrees) in [(misspelt, true), (unread, false)] {
        let [alone, with_fix] = [&[][..], &STAFF].map(|flags| report(&spec, "a.py", source, flags));
        let [symptom, fix] = [(&alone, "symptom"), (&with_fix, "fix")]
            .map(|(report, kind)| of_kind(report, kind)[0]["message"].as_str().unwrap());
        assert_eq!(fix.starts_with(symptom), agrees, "{fix}");
        assert_eq!(told(&with_fix, "symptom"), [""; 0]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_fix_is_graded_with_the_memory_check() {
    let cases = io_cases(&[("1\n", "big\n"), ("0\n", "small\n")]);
    let spec = spec(&cases.replace("'All'", "'All'\nmemory_check = true"), &[]);
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main() {\n  int *n = malloc(4);\n  scanf(\"%d\", n);\n  if (*n > 1) { puts(\"big\"); free(n); }\n  else { puts(\"small\"); free(n); }\n}\n";
    assert_eq!(fix(&spec, "a.c", source), ("comparison:6".into(), 100.0));
    // The same edit now leads into a branch that leaks.
    let leaking = source.replacen("free(n)", "n = 0", 1);
    assert_eq!(told(&report(&spec, "a.c", leaking, &STAFF), "fix"), [""; 0]);
}

#[test]
fn one_case_does_not_prove_a_chain_of_edits_or_a_resized_array() {
    // The first edit ends the crash, and the second gives the answer.
    let source = "n = int(input())\nitems = [n, n + 9]\nprint(items[2] - 1)\n";
    let one = spec(&io_cases(&[("30\n", "40\n")]), &[]);
    assert_eq!(told(&report(&one, "a.py", source, &STAFF), "fix"), [""; 0]);
    let two = spec(&io_cases(&[("30\n", "40\n"), ("500\n", "510\n")]), &[]);
    assert_eq!(fix(&two, "a.py", source).1, 100.0);

    let source = "class Main { public static void main(String[] a) {
        int[] slots = new int[4];
        slots[0] = new java.util.Scanner(System.in).nextInt();
        System.out.println(java.util.Arrays.toString(slots));
    } }";
    let cases = [("7\n", "[7, 0, 0]\n"), ("8\n", "[8, 0, 0]\n")];
    let one = spec(&io_cases(&cases[..1]), &[]);
    assert_eq!(told(&report(&one, "Main.java", source, &STAFF), "fix"), [""; 0]);
    let two = spec(&io_cases(&cases), &[]);
    assert_eq!(fix(&two, "Main.java", source), ("array-size:2".into(), 100.0));
}
