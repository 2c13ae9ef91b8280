//! Warnings, crashes and compile errors.

use super::*;
use crate::support::score;

fn twice() -> TempDir {
    spec(&io_cases(&[("3\n", "6\n"), ("21\n", "42\n")]), &[])
}

fn c_program(body: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{\n{body}\n}}\n")
}

#[test]
fn an_unset_variable_is_told_even_when_it_happens_to_hold_the_answer() {
    let spec = spec(&io_cases(&[("21\n", "42\n")]), &[]);
    let body = "int n, d;\nscanf(\"%d\", &n);\nif (n > 10) d = 2 * n;\nprintf(\"%d\\n\", d);";
    let report = report(&spec, "a.c", c_program(body), &[]);
    assert_eq!((score(&report), told(&report, "warning")), (100.0, vec!["uninitialized:6".into()]));
    assert_eq!(report["explanations"][0]["cases"], serde_json::json!([]));
}

#[test]
fn a_warning_that_predicts_nothing_is_not_told() {
    let body = "int n, unused;\nscanf(\"%d\", &n);\nif (n && n > 1 || n) printf(\"%d\\n\", 3 * n);";
    assert_eq!(told(&report(&twice(), "a.c", c_program(body), &[]), "warning"), [""; 0]);
}

#[test]
fn warnings_come_back_from_the_cache() {
    let (spec, work) = (twice(), folder(&[("a.c", c_program("int n = 0;\nscanf(\"%d\", n);"))]));
    for _ in 0..2 {
        let mut command = crate::support::whymark();
        let report =
            run(command.arg("check").args([spec.path(), work.path()]).arg("--format=json")).json();
        assert_eq!(told(&report, "warning"), ["format-argument:4"]);
    }
}

#[test]
fn the_sanitizers_find_the_line_of_a_wrong_answer() {
    let body = "int n, a[2] = {1, 1}, s = 0;\nscanf(\"%d\", &n);\nfor (int i = 0; i < n; i++)\n  s += a[i] * 1000;\nprintf(\"%d\\n\", s);";
    let report = report(&twice(), "a.c", c_program(body), &[]);
    assert_eq!(told(&report, "runtime"), ["overrun:6"]);
}

#[test]
fn of_many_wrong_answers_the_longest_input_is_run_with_the_sanitizers() {
    let words = ["a", "abcdefghi", "ab", "abc", "abcd", "abcde"];
    let spec = spec(&io_cases(&words.map(|word| (word, "yes"))), &[]);
    let body = "static char s[8];\nfor (int i = 0, c; (c = getchar()) > ' '; i++)\n  s[i] = c;\nputs(*s ? \"no\" : \"\");";
    let report = report(&spec, "a.c", c_program(body), &[]);
    assert_eq!(told(&report, "runtime"), ["overrun:5"]);
    assert_eq!(of_kind(&report, "runtime")[0]["cases"], serde_json::json!(["c1"]));
}

#[test]
fn common_exceptions_are_explained_with_their_line() {
    for (name, source, expected) in [
        ("a.py", "n = input()\nprint(n + 1)\n", "mixed-types:2"),
        ("a.py", "n = int(raw_input())\n", "python-2:1"),
        ("a.py", "print(2 * int(input()))\ninput('Press Enter')\n", "end-of-input:2"),
        ("a.py", "open('C:\\\\Users\\\\me\\\\in.txt')\n", "own-path:1"),
        ("a.js", "const n = prompt();\nconsole.log(2 * n);\n", "needs-browser:1"),
    ] {
        let report = report(&twice(), name, source, &[]);
        assert_eq!(told(&report, "runtime"), [expected]);
        let line = source.lines().nth(expected.ends_with('2').into()).unwrap();
        assert!(
            of_kind(&report, "runtime")[0]["evidence"][0]["text"].as_str().unwrap().contains(line)
        );
    }
}

#[test]
fn a_second_scanner_is_blamed_for_the_end_of_input() {
    let source = "import java.util.Scanner;\nclass A { public static void main(String[] x) {\nint a = new Scanner(System.in).nextInt();\nint b = new Scanner(System.in).nextInt();\nSystem.out.println(a - b); } }";
    let report = report(&spec(&io_cases(&[("2\n3\n", "5\n")]), &[]), "A.java", source, &[]);
    assert_eq!(
        (told(&report, "warning"), told(&report, "runtime")),
        (vec!["several-scanners:4".into()], vec![])
    );
}

#[test]
fn common_compile_errors_are_explained() {
    for (name, source, expected) in [
        ("a.py", "n = 1\nprint n\n".to_owned(), "python-2:2"),
        ("a.py", "print(“6”)\n".to_owned(), "curly-quotes:1"),
        ("a.py", "if input()\n    print(6)\n".to_owned(), "missing-colon:1"),
        ("a.c", format!("#include <conio.h>\n{}", c_program("")), "windows-only:1"),
        ("a.c", c_program("puts(\"6\")\nreturn 0;"), "missing-semicolon:3"),
        (
            "A.java",
            "class A { public static void main(String[] x) {\nint n;\nn++; } }".to_owned(),
            "uninitialized:3",
        ),
    ] {
        assert_eq!(told(&report(&twice(), name, source, &[]), "warning"), [expected]);
    }
}

#[test]
fn what_was_printed_before_a_crash_is_in_the_short_report() {
    for ending in ["raise SystemExit(1)", "raise ValueError"] {
        let (spec, work) =
            (twice(), folder(&[("a.py", format!("print('so' + ' far')\n{ending}\n"))]));
        let shown = run(&mut check_command(spec.path(), work.path())).exits(1).stdout;
        assert!(shown.contains("so far"), "{shown}");
    }
}

#[test]
fn a_lost_list_is_blamed_for_the_none() {
    let source = "a = [int(input())]\na = a.sort()\nprint(2 * a[0])\n";
    let report = report(&twice(), "a.py", source, &[]);
    assert_eq!(
        (told(&report, "warning"), told(&report, "runtime")),
        (vec!["none-assigned:2".into()], vec![])
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_sanitizers_runtime_is_kept_and_made_again_if_it_is_damaged() {
    let body = "int n, a[2] = {1, 1};\nscanf(\"%d\", &n);\nprintf(\"%d\\n\", a[n] * 1000);";
    let (spec, work) = (twice(), folder(&[("a.c", c_program(body))]));
    let cache = TempDir::new().unwrap();
    for _ in 0..2 {
        let mut command = check_command(spec.path(), work.path());
        let report = run(command.arg("--format=json").env("WHYMARK_CACHE", cache.path())).json();
        assert_eq!(told(&report, "runtime"), ["overrun:5"]);
        let mut kept = std::fs::read_dir(cache.path().join("objects")).unwrap();
        let object = kept.next().unwrap().unwrap().path();
        let bytes = std::fs::read(&object).unwrap();
        assert!(bytes.len() > 1000);
        std::fs::write(object, &bytes[..1000]).unwrap();
    }
}
