//! `whymark new --from` on a course's commands.

use super::*;
use crate::support::{read, run, whymark};

/// The new assignment, and the text of its spec.
fn new_from(course: Files) -> (TempDir, String) {
    let (course, made) = (folder(course), TempDir::new().unwrap());
    run(whymark().arg("new").arg(made.path()).arg("--from").arg(course.path())).exits(0);
    let text = read(made.path().join("whymark.toml"));
    (made, text)
}

#[test]
fn numbered_files_become_cases() {
    let code = "#include <stdio.h>\nint main(int count, char **words) {\n  FILE *file = fopen(words[1], \"r\");\n  \
        if (!file) { fputs(\"no file\\n\", stderr); return 1; }\n  for (int c; (c = fgetc(file)) != EOF;) putchar(c);\n}\n";
    let (made, text) = new_from(&[
        ("show.c", code),
        ("tests/1.run", "./show tests/1.in\n"),
        ("tests/1.in", "a\n"),
        ("tests/1.out", "stale\n"),
        ("tests/1.pre", "cat tests/1.in > tests/1.out\n"),
        ("tests/2.run", "./show nothing\n"),
        ("tests/2.err", "no file\n"),
        ("tests/2.rc", "1\n"),
        ("tests/10.pre", "echo b > tests-out/b\n"),
        ("tests/10.run", "./show tests-out/b > tests-out/10.other\n"),
        ("tests/10.rc", "0\n"),
        ("tests/10.other", "b\n"),
    ]);
    assert!(text.contains("reference = "), "{text}");
    assert!(!made.path().join("overlay/tests/2.err").exists());
    run(whymark().arg("verify").arg(made.path())).exits(0);
    assert_scores(2.0, &made, &[("show.c", &code.replace("stderr", "stdout"))]);
}

const JSON: &str = r#"{ "tests": [
	{ "name": "Target", "setup": "sudo apt-get install make && make", "run": "make test", "output": "", "comparison": "included", "points": 5 },
	{ "name": "Two", "setup": "", "run": "./twice $(cat)", "input": "2", "output": "4", "comparison": "exact", "points": 2 },
	{ "name": "Fifty", "run": "./twice 50", "output": "^1\\d0$", "comparison": "regex", "points": 1 }
] }"#;
const WORKFLOW: &str = "on: push
jobs:
  grade:
    steps:
    - uses: actions/checkout@v4
    - uses: classroom-resources/autograding-io-grader@v1
      with: { test-name: Two, setup-command: make twice, command: ./twice $(cat), input: 2, expected-output: 4, comparison-method: contains, max-score: 2 }
    - uses: classroom-resources/autograding-command-grader@v1
      with: { test-name: Target, setup-command: make num.o, command: ./twice 4 | grep 8, max-score: 6 }
    - uses: classroom-resources/autograding-grading-reporter@v1
";

#[test]
fn classrooms_two_forms_keep_their_points() {
    for form in [
        (".github/classroom/autograding.json", JSON),
        (".github/workflows/classroom.yml", WORKFLOW),
    ] {
        let (made, text) =
            new_from(&[form, ("Makefile", MAKEFILE), ("main.c", MAIN), ("num.c", WRONG)]);
        assert!(text.contains("starter = ") && !text.contains("sudo"), "{text}");
        assert_scores(8.0, &made, &[("main.c", MAIN), ("num.c", RIGHT)]);
        assert_scores(2.0, &made, &[("main.c", MAIN), ("num.c", WRONG), ("Makefile", "test:\n")]);
    }
}

#[test]
fn python_tests_of_c_take_their_build_from_the_autograder() {
    let tests = "import subprocess, unittest\nclass T(unittest.TestCase):\n    def test_four(self):\n        \
        self.assertEqual(subprocess.check_output(['./twice', '4']), b'8\\n')\n";
    let script = "#!/bin/bash\ncp /autograder/submission/*.c .\nmake twice\npython3 run_tests.py\n";
    let (made, _) = new_from(&[
        ("tests/test_a.py", tests),
        ("run_autograder", script),
        ("Makefile", MAKEFILE),
        ("main.c", MAIN),
        ("num.c", RIGHT),
    ]);
    assert_scores(100.0, &made, &[("main.c", MAIN), ("num.c", RIGHT)]);
    assert_scores(0.0, &made, &[("main.c", MAIN), ("num.c", WRONG)]);
}

#[test]
fn a_folder_without_known_tests_is_told_what_was_looked_for() {
    let (course, made) = (folder(&[("a.rb", "")]), TempDir::new().unwrap());
    let ran = run(whymark().arg("new").arg(made.path()).arg("--from").arg(course.path())).exits(2);
    assert!(
        ran.stderr.contains("no tests that whymark knows") && ran.stderr.contains("1.run"),
        "{}",
        ran.stderr
    );
}
