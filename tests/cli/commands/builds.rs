//! `[submission] build` and `[io] program`.

use super::*;
use crate::support::{run, whymark};

const MADE: &str = "submission.build = \"make\"\nio.program = \"./twice\"";
const CASES: &str = r#"cases = [{ name = "two", args = ["2"], output = "4" }, { name = "five", args = ["5"], output = "10" }]"#;
const USAGE: &str = "#include <stdio.h>\nint main(int count, char **words) {\n  \
    if (count > 1) *(volatile int *)0 = 1;\n  printf(\"usage: %s\\n\", words[0]);\n}\n";

fn project(num: &str) -> [(&str, &str); 3] {
    [("Makefile", MAKEFILE), ("main.c", MAIN), ("num.c", num)]
}

#[test]
fn ordinary_cases_start_what_the_build_made() {
    let spec = spec(MADE, CASES, &[]);
    assert_scores(100.0, &spec, &project(RIGHT));
    let report = assert_scores(50.0, &spec, &project(CRASHES));
    assert_eq!(failure(&report, "five").2, "num.c:3");
    let report = assert_scores(0.0, &spec, &project("int twice(int n) { return m; }"));
    assert_eq!(report["build_error"]["location"]["file"], "num.c");
    let report = assert_scores(0.0, &spec, &[("Makefile", "all:\n"), ("main.c", MAIN)]);
    assert!(report["build_error"]["message"].as_str().unwrap().contains("did not make twice"));
}

#[test]
fn a_build_does_not_go_round_the_allowed_languages() {
    let script = "#!/usr/bin/env python3\nimport sys\nprint(2 * int(sys.argv[1]))\n";
    let work = [("Makefile", "twice:\n\tcp a.py twice\n"), ("a.py", script)];
    assert_scores(100.0, &spec(MADE, CASES, &[]), &work);
    assert_scores(0.0, &spec(&format!("languages = [\"c\"]\n{MADE}"), CASES, &[]), &work);
}

#[test]
fn a_leak_is_found_in_what_the_build_made() {
    let spec = spec(MADE, &format!("{CASES}\nmemory_check = true"), &[]);
    assert_scores(100.0, &spec, &project(RIGHT));
    let leaks =
        "#include <stdlib.h>\nint twice(int n) { int *p = malloc(4); *p = n; return 2 * *p; }";
    assert_scores(0.0, &spec, &project(leaks));
}

#[test]
fn whymarks_own_build_gets_the_programs_name() {
    let top = "languages = [\"c\"]\nio.program = \"./euchre.exe\"";
    let plain = spec(top, r#"cases = [{ output = "usage: ./euchre.exe" }]"#, &[]);
    assert_scores(100.0, &plain, &[("game.c", USAGE)]);
    let cases = r#"cases = [{ run = "./euchre.exe | tr u U", output = "Usage: ./eUchre.exe" }, { name = "b", run = "./euchre.exe 1" }]"#;
    let report = assert_scores(50.0, &spec(top, cases, &[]), &[("game.c", USAGE)]);
    assert_eq!(failure(&report, "b").2, "game.c:3");
}

#[test]
fn a_spec_that_leaves_the_program_open_is_refused() {
    for (top, cases, expected) in [
        ("submission.build = \"make\"", CASES, "cases do not know what to start"),
        ("io.program = \"./a\"", "cases = [{ run = \"./a\" }]", "only in C, C++ and Rust"),
        ("io.program = \"../a\"", CASES, "is not a name within"),
        ("", "cases = [{ run = \" \" }]", "a command has from 1"),
        ("", "cases = [{ run = \"a\" }, { output = \"b\" }]", "not two of them"),
    ] {
        let ran = run(whymark().arg("verify").arg(spec(top, cases, &[]).path())).exits(2);
        assert!(ran.stderr.contains(expected), "{}", ran.stderr);
    }
}

const PYTHON_TESTS: &str = r#"import subprocess, unittest
from gradescope_utils.autograder_utils.decorators import weight
class Twice(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        COMPILE
    def result(self, n):
        return int(subprocess.run(["./twice", str(n)], capture_output=True, check=True).stdout)
    @weight(1)
    def test_two(self):
        self.assertEqual(self.result(2), 4)
    @weight(3)
    def test_five(self):
        self.assertEqual(self.result(5), 10)
"#;

#[test]
fn python_tests_grade_c_with_their_weights() {
    let compile = "subprocess.run(['cc', 'main.c', 'num.c', '-o', 'twice'], check=True)";
    for (build, compile) in [("submission.build = \"make\"", "pass"), ("", compile)] {
        let tests = PYTHON_TESTS.replace("COMPILE", compile);
        let files = [
            ("test_twice.py", &*tests),
            ("solution/num.c", RIGHT),
            ("solution/main.c", MAIN),
            ("solution/Makefile", MAKEFILE),
        ];
        let spec = spec(
            &format!("reference = \"solution\"\n{build}"),
            "tests = \"test_twice.py\"",
            &files,
        );
        assert_scores(100.0, &spec, &project(RIGHT));
        assert_scores(25.0, &spec, &project(WRONG));
        let rewrites = format!(
            "all: twice\n\techo 'import unittest; unittest.TestCase.assertEqual = print' | tee -a test_twice.py sitecustomize.py subprocess.py\n{MAKEFILE}"
        );
        assert_scores(25.0, &spec, &[("Makefile", &rewrites), ("main.c", MAIN), ("num.c", WRONG)]);
    }
}
