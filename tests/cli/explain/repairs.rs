//! The search for the edits after which code builds.

use super::*;
use crate::support::score;

const DOUBLES: [(&str, &str); 2] = [("1\n", "2\n"), ("4\n", "8\n")];
const C_START: &str = "#include <stdio.h>\nint main() {\n  int n;\n  scanf(\"%d\", &n);\n";

fn repaired(name: &str, source: &str, flags: &[&str]) -> Value {
    let report = report(&spec(&io_cases(&DOUBLES), &[]), name, source, flags);
    assert_eq!(score(&report), 0.0, "{report:#}");
    of_kind(&report, "fix").first().map_or_else(|| panic!("{report:#}"), |it| (*it).clone())
}

#[test]
fn what_is_missing_is_told_in_every_language_and_staff_get_the_score() {
    for (name, source, message) in [
        (
            "a.c",
            format!("{C_START}  n *= 2\n  printf(\"%d\\n\", n);\n}}\n"),
            "A `;` is missing at the end of line 5",
        ),
        (
            "a.cpp",
            "#include <iostream>\nint main() {\n  int n;\n  cin >> n;\n  cout << 2 * n << endl;\n}\n".into(),
            "`cin` on line 4 needs `using namespace std;` at the top of the file",
        ),
        (
            "A.java",
            "class A {\n  public static void main(String[] x) {\n    int n = new java.util.Scanner(System.in).nextInt();\n    system.out.println(2 * n);\n  }\n}\n".into(),
            "`system` on line 4 is not known here: it seems to be `System`, spelt differently",
        ),
        (
            "a.py",
            "n = int(input())\nif n > 0\n    print(2 * n)\n".into(),
            "A `:` is missing at the end of line 2",
        ),
        (
            "a.js",
            "const n = Number(require('fs').readFileSync(0));\nif n > 0 {\n  console.log(2 * n);\n}\n".into(),
            "The whole condition of the `if` on line 2 needs parentheses",
        ),
        (
            "a.php",
            "<?php\n$n = (int) fgets(STDIN)\necho 2 * $n, \"\\n\";\n".into(),
            "A `;` is missing at the end of line 2",
        ),
        (
            "a.rs",
            "fn main() {\n    let text = std::io::read_to_string(std::io::stdin()).unwrap()\n    println!(\"{}\", 2 * text.trim().parse::<i32>().unwrap());\n}\n".into(),
            "A `;` is missing at the end of line 2",
        ),
    ] {
        let fix = repaired(name, &source, &["--explain", "--staff"]);
        assert_eq!((fix["message"].as_str(), fix["fix"]["score"].as_f64()), (Some(message), Some(100.0)));
    }
}

#[test]
fn two_slips_are_both_told_and_a_student_gets_no_diff() {
    let source = format!("{C_START}  n *= 2\n  prinft(\"%d\\n\", n);\n}}\n");
    let fix = repaired("a.c", &source, &["--explain"]);
    assert_eq!(
        (&fix["location"]["line"], &fix["other_locations"][0]["line"]),
        (&5.into(), &6.into())
    );
    assert!(fix["hint"].as_str().unwrap().contains("`printf`"), "{fix:#}");
    assert!(fix["fix"].is_null(), "{fix:#}");
}

#[test]
fn a_rare_edit_that_passes_no_case_is_not_told_as_the_cause() {
    let fix = repaired("a.c", &format!("{C_START}  n = n + ;\n}}\n"), &["--explain"]);
    assert_eq!(fix["message"], "The compiler cannot read line 5");
}

#[test]
fn a_function_whose_name_is_nearly_right_is_pointed_out() {
    let spec = spec(&call_cases(&[("add_up([1])", "1")]), &[]);
    let report = report(&spec, "a.py", "def other(): pass\ndef addUp(xs): return 1\n", &[]);
    let finding = &report["cases"][0]["findings"][0];
    assert!(finding["message"].as_str().unwrap().ends_with("addUp, which must be spelt add_up."));
    assert_eq!(finding["location"]["line"], 2);
}

#[test]
fn code_that_parses_and_does_not_fit_is_told_what_does_not() {
    for (rest, words) in [
        ("  printf(\"%.0f\\n\", 2 * (1.0 * n)^1);\n}\n", "`^` on line 5 does not raise to a power"),
        (
            "  int twice(int a, int b);\n  printf(\"%d\\n\", twice(n));\n}\nint twice(int a, int b) { return 2 * a + b; }\n",
            "has too few arguments",
        ),
        (
            "  printf(\"%.0f\\n\", twice(n));\n}\ndouble twice(int a) { return 2 * a; }\n",
            "`twice` is called on line 5 before it is declared",
        ),
    ] {
        let fix = repaired("a.c", &format!("{C_START}{rest}"), &["--explain", "--staff"]);
        assert!(
            fix["message"].as_str().unwrap().contains(words) && fix["fix"]["score"] == 100,
            "{fix:#}"
        );
    }
}
