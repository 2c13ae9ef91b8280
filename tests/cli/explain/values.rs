//! The program's own values, its steps, and causes that a trial has shown.

use serde_json::json;

use super::*;

const LARGER: [(&str, &str); 4] =
    [("1 1\n", "1\n"), ("10 20\n", "20\n"), ("50 30\n", "50\n"), ("70 70\n", "70\n")];
const SUMS: [(&str, &str); 3] = [("0\n", "0\n"), ("2\n", "3\n"), ("4\n", "10\n")];

/// Each prints nothing for a tie, and has its first test on line 3.
fn programs() -> [(&'static str, String); 5] {
    let tests = |print: &dyn Fn(&str) -> String| {
        format!("if (a < b) {};\nif (b < a) {};", print("b"), print("a"))
    };
    [
        (
            "a.c",
            format!(
                "#include <stdio.h>\nint main() {{ int a, b; scanf(\"%d %d\", &a, &b);\n{}\n}}",
                tests(&|it| format!("printf(\"%d\\n\", {it})"))
            ),
        ),
        (
            "a.cpp",
            format!(
                "#include <iostream>\nint main() {{ int a, b; std::cin >> a >> b;\n{}\n}}",
                tests(&|it| format!("std::cout << {it} << std::endl"))
            ),
        ),
        (
            "A.java",
            format!(
                "class A {{ public static void main(String[] x) {{\njava.util.Scanner in = new java.util.Scanner(System.in); int a = in.nextInt(), b = in.nextInt();\n{}\n}} }}",
                tests(&|it| format!("System.out.println({it})"))
            ),
        ),
        (
            "a.js",
            format!(
                "const text = require('fs').readFileSync(0, 'utf8');\nconst a = Number(text.split(' ')[0]), b = Number(text.split(' ')[1]);\n{}",
                tests(&|it| format!("console.log({it})"))
            ),
        ),
        (
            "a.py",
            "text = input()\na, b = map(int, text.split())\nif a < b: print(b)\nif b < a: print(a)\n".into(),
        ),
    ]
}

fn first(report: &Value) -> &Value {
    &report["explanations"][0]
}

fn message(report: &Value) -> &str {
    first(report)["message"].as_str().unwrap_or_else(|| panic!("{report:#}"))
}

#[test]
fn the_smallest_failed_case_is_told_with_the_programs_own_values_in_every_language() {
    let spec = spec(&io_cases(&LARGER), &[]);
    for (name, source) in programs() {
        let report = report(&spec, name, source, &["--explain"]);
        let mut values = first(&report)["values"].as_array().cloned().unwrap_or_default();
        values.sort_by_key(|value| value["name"].to_string());
        let wanted = [json!({"name": "a", "value": "1"}), json!({"name": "b", "value": "1"})];
        assert_eq!(values, wanted, "{name}: {report:#}");
        assert_eq!(first(&report)["case"], "c0");
        assert!(message(&report).contains("On `1 1`, line"), "{report:#}");
        assert_eq!(report["explanations"].as_array().unwrap().len(), 1, "{report:#}");
    }
}

#[test]
fn a_trace_has_each_step_with_what_it_changed() {
    let source = "n = int(input())\ns = 0\nfor i in range(n):\n    s += i\nprint(s)\n";
    let report = report(&spec(&io_cases(&SUMS), &[]), "a.py", source, &["--only", "c1", "--trace"]);
    let step = |step: &Value| {
        let values = step["values"].as_array().unwrap().iter();
        let values = values.map(|it| format!(" {}={}", it["name"], it["value"]).replace('"', ""));
        format!("{}{}", step["location"]["line"], values.collect::<String>())
    };
    let steps = Vec::from_iter(report["cases"][1]["trace"].as_array().unwrap().iter().map(step));
    assert_eq!(steps, ["1 n=2", "2 s=0", "3 i=0", "4 s=0", "3 i=1", "4 s=1", "3", "5"]);
}

#[test]
fn an_endless_loop_is_told_with_what_never_changes() {
    let text = format!("limits.time = '300ms'\n[explain]\nreveal = 'nothing'\n{}", io_cases(&SUMS));
    let source = "n = int(input())\ns = i = 0\nwhile i < n:\n    s += i\nprint(s)\n";
    let report = report(&spec(&text, &[]), "a.py", source, &["--explain"]);
    assert!(message(&report).contains("i = 0 and n = 2 in every round"), "{report:#}");
    assert_eq!(first(&report)["location"]["line"], 3);
}

#[test]
fn a_hidden_case_gives_a_student_no_values_and_no_steps() {
    let hidden = "[[criteria]]\nname = 'More'\npoints = 10\nhidden = true\ncases = [{ name = 'h', input = '7919 7919', output = '7919' }]";
    let spec = spec(&(io_cases(&LARGER[1..3]) + hidden), &[]);
    let [.., (name, source)] = programs();
    let own = report(&spec, name, &source, &["--explain", "--only", "*", "--trace"]);
    assert!(!own.to_string().contains("7919"), "{own:#}");
    assert!(message(&report(&spec, name, source, &["--explain", "--staff"])).contains("7919"));
}

#[test]
fn a_warning_claims_no_case_that_its_remedy_leaves_failing() {
    let source = "#include <stdio.h>\nint main() {\n  int n, calls, s = 0;\n  scanf(\"%d\", &n);\n  calls++;\n  for (int i = 1; i < n; i++) s += i;\n  printf(\"%d\\n\", s);\n  fprintf(stderr, \"%d\", calls);\n}\n";
    let report = report(&spec(&io_cases(&SUMS), &[]), "a.c", source, &[]);
    let [warning] = of_kind(&report, "warning")[..] else { panic!("{report:#}") };
    assert_eq!((&warning["code"], &warning["cases"]), (&json!("uninitialized"), &json!([])));
}

#[test]
fn a_variable_that_nothing_sets_is_the_cause_even_where_it_holds_0() {
    let source = "#include <stdio.h>\nint main() {\n  int n, given, s = 0;\n  scanf(\"%d\", &given);\n  for (int i = 1; i <= n; i++) s += i;\n  printf(\"%d\\n\", s);\n}\n";
    let report = report(&spec(&io_cases(&SUMS), &[]), "a.c", source, &[]);
    let [warning] = of_kind(&report, "warning")[..] else { panic!("{report:#}") };
    assert_eq!(warning["code"], "uninitialized");
    assert_ne!(warning["cases"], json!([]));
}

#[test]
fn an_untouched_starter_is_told_that_and_nothing_else() {
    let source = "n = int(input())\nprint(0)\n";
    let spec = spec(&format!("starter = 'start'\n{}", io_cases(&SUMS)), &[("start/a.py", source)]);
    let report = report(&spec, "a.py", source, &["--explain"]);
    assert_eq!(told(&report, "symptom"), ["untouched-starter"]);
    assert_eq!(report["explanations"].as_array().unwrap().len(), 1, "{report:#}");
}

#[test]
fn each_slip_of_a_fix_is_told_with_its_own_moment_and_on_one_card() {
    let cases = call_cases(&[("f([])", "0"), ("f([4])", "4"), ("f([2, 3, 9])", "14")]);
    let source =
        "def f(xs):\n    total = 1\n    for x in xs:\n        total -= x\n    return total\n";
    let (spec, work) = (spec(&cases, &[]), folder(&[("a.py", source)]));
    let printed = run(check_command(spec.path(), work.path()).arg("--explain")).stdout;
    let printed = printed.split_whitespace().collect::<Vec<_>>().join(" ");
    for words in [
        "On `f([])`, line 2 runs `total = 1`, which sets total to 1. It needs to set total to 0.",
        "With the rest mended, on `f([4])`, line 4 runs `total -= x` with x = 4",
        "`1` on line 2 is too large. `-=` is the wrong operator on line 4.",
    ] {
        assert!(printed.contains(words), "{printed}");
    }
    assert_eq!(printed.matches("Case c").count(), 1, "{printed}");
}

#[test]
fn without_a_fix_a_smaller_input_and_the_lines_that_never_run_are_told() {
    let cases = call_cases(&[("f([5, 1, 8, 3, 9, 4])", "30"), ("f([7, 7, 2, 6, 1, 3, 8])", "34")]);
    let text = format!("reference = 'right.py'\n[explain]\nreveal = 'nothing'\n{cases}");
    let spec = spec(&text, &[("right.py", "def f(xs):\n    return sum(xs)\n")]);
    let source = "def f(xs):\n    total = 0\n    for x in xs:\n        if x > 50:\n            total += x\n    return total + 1\n";
    let report = report(&spec, "a.py", source, &["--explain"]);
    assert!(message(&report).ends_with("No case reaches line 5."), "{report:#}");
    let table = first(&report)["evidence"].as_array().unwrap().last().unwrap();
    assert_eq!(table["rows"], json!([["f([9, 4])", "13", "1"]]), "{report:#}");
}

#[test]
fn a_number_that_does_not_fit_its_variable_is_told_where_it_is_read() {
    let cases = io_cases(&[("18\n", "0\n"), ("9999999999999\n", "0\n")]);
    let spec = spec(&format!("[explain]\nreveal = 'nothing'\n{cases}"), &[]);
    let source = "#include <stdio.h>\nint main() {\n  int n;\n  scanf(\"%d\", &n);\n  printf(\"%d\\n\", n % 9);\n}\n";
    let report = report(&spec, "a.c", source, &["--explain"]);
    assert!(message(&report).contains("line 4 reads 9999999999999 into n"), "{report:#}");
}

#[test]
fn work_that_differs_from_the_starter_only_in_its_indentation_is_not_the_starter() {
    let code = |indent| {
        format!("s = 0\nfor i in range(int(input()) + 1):\n    s += i\n{indent}print(-s)\n")
    };
    let spec =
        spec(&format!("starter = 'start'\n{}", io_cases(&SUMS)), &[("start/a.py", &code("    "))]);
    let is_starter = |indent| {
        told(&report(&spec, "a.py", code(indent), &[]), "symptom") == ["untouched-starter"]
    };
    assert_eq!([is_starter("    "), is_starter("")], [true, false]);
}

#[test]
fn a_character_that_wraps_round_and_a_loop_that_passes_the_end_of_the_input_are_told() {
    let cases = io_cases(&[("a\n", "b\n"), ("t\n", "n\n")]);
    let spec = spec(&format!("limits.time = '300ms'\n[explain]\nreveal = 'nothing'\n{cases}"), &[]);
    for (statement, words) in [
        ("c = 2 * c - 96;", "holds at most 127"),
        ("while (c != ' ') c = getchar();", "goes on reading after the input has ended"),
    ] {
        let source = format!(
            "#include <stdio.h>\nint main() {{\n  signed char c = getchar();\n  {statement}\n  printf(\"%c\\n\", c);\n}}\n"
        );
        let report = report(&spec, "a.c", &source, &["--explain"]);
        assert!(report["explanations"].to_string().contains(words), "{report:#}");
    }
}
