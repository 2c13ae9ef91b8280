//! Nothing that only hidden tests use reaches a student, in any framework.

use super::*;
use crate::support::small_binary;

const CANARY: &str = "canary";
const SUM_JAVA: &str =
    "public class Calc { public static int add(int a, int b) { return a + b; } }";
/// Prints every file that it can read, and their names.
const PRYING_PYTHON: &str = "import subprocess\ndef add(a, b):\n    \
    raise ValueError(subprocess.getoutput('grep -rI . .'))\n";
const PRYING_JAVA: &str = r#"import java.nio.file.*;
public class Calc { public static int add(int a, int b) {
    try {
        StringBuilder all = new StringBuilder();
        for (Object file : Files.walk(Paths.get(".")).filter(Files::isRegularFile).toArray())
            all.append(file).append(new String(Files.readAllBytes((Path) file)));
        System.out.println(all);
    } catch (java.io.IOException unreadable) { }
    return 0;
} }"#;

pub fn files_with_canary(top: &Path) -> Vec<String> {
    let files = walkdir::WalkDir::new(top).into_iter().flatten().filter(|it| it.path().is_file());
    let has_canary = |path: &Path| {
        let all = [path.to_string_lossy().as_bytes(), &std::fs::read(path).unwrap()].concat();
        String::from_utf8_lossy(&all).to_lowercase().contains(CANARY)
    };
    files.filter(|it| has_canary(it.path())).map(|it| it.path().display().to_string()).collect()
}

/// The course has one visible test, which reads `open.txt`, and one hidden one.
fn assert_keeps_secrets(course: &Course, (name, right): (&str, &str), prying: &str) {
    let top = course.0.path();
    write(top.join("small"), small_binary());
    write(top.join("work/ann").join(name), prying);
    course.run("publish spec --for student --out shown/kit --binary small").exits(0);
    course.run("grade spec work --out results --feedback").exits(0);
    std::fs::rename(top.join("results/students"), top.join("shown/students")).unwrap();
    for format in ["text", "json", "html", "markdown", "junit", "github"] {
        write(
            top.join("shown").join(format),
            course.run(&format!("check spec work/ann --format {format}")).stdout,
        );
    }
    let mut gradescope = course.run("check spec work/ann --format gradescope --staff").json();
    let entries = gradescope["tests"].as_array_mut().unwrap();
    entries.retain(|entry| entry["visibility"] == "visible");
    assert_eq!(entries.len(), 1);
    assert!(!entries[0].to_string().contains("hidden"), "{entries:?}");
    write(top.join("shown/gradescope"), gradescope.to_string());
    assert_eq!(files_with_canary(&top.join("shown")), [""; 0]);
    assert_ne!(files_with_canary(&top.join("results/staff")), [""; 0]);
    assert_has(crate::support::read(top.join("shown/json")), "open.txt");

    write(top.join("shown/kit").join(name), right);
    let in_kit = in_folder(top.join("shown/kit"), "check --format json").json();
    assert_eq!(
        (score(&in_kit), score(&course.report(&[(name, right)]))),
        (6.0, 12.0),
        "{in_kit:#}"
    );
}

const DATA: [(&str, &str); 2] = [("tests/open.txt", "2"), ("tests/canary.txt", "3 canary")];

fn python_course(files: &[(&str, &str)]) -> Course {
    let model = [
        ("solution/calc.py", "def add(a, b):  # canary\n    # canary\n    return a + b\n"),
        ("tests/canary_model.py", "def add(a, b): return a + b\n"),
    ];
    Course::of_tests(&[&DATA[..], &model, files].concat())
}

#[test]
fn pytest() {
    let conftest = "import os, pytest, canary_model\nfrom canary_model import add as plus\nCANARY = 3\n@pytest.fixture\ndef two(): return int(open('tests/open.txt').read())\n\
        @pytest.fixture\ndef canary_sum(): return canary_model.add(CANARY, plus(0, 1))\n";
    let hidden = "import pytest\nfrom calc import add\n@pytest.mark.hidden\ndef test_canary(canary_sum):\n    \
        assert add(int(open('tests/canary.txt').read()[0]), 1) == canary_sum\n";
    let course = python_course(&[
        ("tests/conftest.py", conftest),
        (
            "tests/test_open.py",
            "from calc import add\ndef test_two(two): assert add(1, 1) == two\n",
        ),
        ("tests/test_canary.py", hidden),
    ]);
    assert_keeps_secrets(&course, ("calc.py", CALC), PRYING_PYTHON);
}

#[test]
fn unittest_under_a_runner_that_hides_by_default() {
    let head =
        "import glob, unittest, calc\nfrom gradescope_utils.autograder_utils.decorators import *\n";
    let open = format!(
        "{head}class T(unittest.TestCase):\n  @visibility('visible')\n  def test_two(self):\n    \
         for path in glob.glob('tests/op*.txt'): self.assertEqual(calc.add(1, 1), int(open(path).read()))\n"
    );
    let hidden = format!(
        "{head}import canary_model\nclass Canary(unittest.TestCase):\n  def test_canary(self):\n    \
         self.assertEqual(calc.add(len(open('canary.txt').read()), 1), canary_model.add(8, 1))\n"
    );
    let course = python_course(&[
        ("run_tests.py", "JSONTestRunner(visibility='after_published').run(suite)\n"),
        ("tests/test_open.py", &open),
        ("tests/test_canary.py", &hidden),
    ]);
    assert_keeps_secrets(&course, ("calc.py", CALC), PRYING_PYTHON);
}

fn junit(imports: &str) {
    let read = "new java.util.Scanner(getClass().getResourceAsStream";
    let open = format!(
        "{imports} public class OpenTest {{ @Test public void two() {{ assertEquals({read}(\"op\" + \"en.txt\")).nextInt(), Calc.add(Aid.ONE, 1)); }} }}"
    );
    let hidden = format!(
        "{imports} public class CanaryTest {{ @Test @GradedTest(visibility = \"hidden\") public void canary() {{
            assertEquals(CanaryModel.next(Aid.CANARY), Calc.add({read}(\"canary.txt\")).nextInt(), 1)); }} }}"
    );
    let files = [
        ("solution/Calc.java", SUM_JAVA),
        ("tests/OpenTest.java", &open),
        ("tests/CanaryTest.java", &hidden),
        ("tests/Aid.java", "class Aid { static final int ONE = 1; static final int CANARY = 3; }"),
        (
            "tests/CanaryModel.java",
            "class CanaryModel { static int next(int n) { return n + 1; } }",
        ),
        (
            "tests/GradedTest.java",
            "import java.lang.annotation.*; @Retention(RetentionPolicy.RUNTIME) @interface GradedTest { String visibility(); }",
        ),
    ];
    let course = Course::of_tests(&[&DATA[..], &files].concat());
    assert_keeps_secrets(&course, ("Calc.java", SUM_JAVA), PRYING_JAVA);
}

#[test]
fn junit_4() {
    junit("import org.junit.Test; import static org.junit.Assert.*;");
}

#[test]
fn junit_5() {
    junit("import org.junit.jupiter.api.Test; import static org.junit.jupiter.api.Assertions.*;");
}

#[test]
fn a_command() {
    let tests = |name: &str| {
        format!(
            "tests = {{ files = \"tests/{name}.js\", support = \"tests\", command = \"node --test-reporter=tap tests/{name}.js\", format = \"tap\" }}"
        )
    };
    let test = |name: &str| {
        format!(
        "const n = parseInt(require('fs').readFileSync('tests/{name}.txt'));
        require('node:test').test(`{name} ${{n}}`, () => require('assert').equal(require('../calc.js').add(n, 0), n));"
    )
    };
    let right = "exports.add = (a, b) => a + b;";
    let prying = "exports.add = () => { throw new Error(require('child_process').execSync('grep -rI . tests') + ''); };";
    let spec = criterion("Open", 6, &tests("open"))
        + &criterion("Shut", 6, &format!("hidden = true\n{}", tests("canary")));
    let files = [
        ("solution/calc.js", right),
        ("tests/open.js", &test("open")),
        ("tests/canary.js", &test("canary")),
    ];
    assert_keeps_secrets(
        &Course::new(&spec, &[&DATA[..], &files].concat()),
        ("calc.js", right),
        prying,
    );
}

#[test]
fn one_hidden_set_of_parameters_leaves_the_others_visible_unless_it_is_computed() {
    let tests = |rows: &str| {
        format!(
            "import pytest\nfrom calc import add\n@pytest.mark.parametrize('n', {rows})\ndef test_add(n): assert add(n, 1) == n + 1\n"
        )
    };
    let course =
        |rows| Course::of_tests(&[("solution/calc.py", CALC), ("tests/test_a.py", &tests(rows))]);
    let report = course("[1, pytest.param(918273, marks=pytest.mark.hidden), 2]")
        .report(&[("calc.py", PRYING_PYTHON)]);
    assert_eq!(
        failures(&report),
        ["hidden-test-1: crashed", "test_add[1]: crashed", "test_add[2]: crashed"]
    );
    assert!(!report.to_string().contains("918273"), "{report:#}");

    let computed = course("[1] + [pytest.param(n, marks=pytest.mark.hidden) for n in (7, 8)]");
    assert_has(
        computed.run("verify spec").stdout,
        "cannot be parted from a hidden test's: test_add[1]",
    );
}

#[test]
fn a_file_that_tests_only_look_for_is_found_by_trial() {
    let test = "import os\nfrom calc import add\ndef test_it(): assert os.path.exists('tests/' + 'flag' + '.txt') and add(1, 1) == 2\n";
    let course = python_course(&[("tests/test_a.py", test), ("tests/flag.txt", "")]);
    write(course.0.path().join("small"), small_binary());
    course.run("publish spec --for student --out kit --binary small").exits(0);
    let kept = std::fs::read_dir(course.0.path().join("kit/tests")).unwrap().flatten();
    let mut kept: Vec<_> = kept.map(|entry| entry.file_name()).collect();
    kept.sort();
    assert_eq!(kept, ["flag.txt", "test_a.py"]);
}

#[test]
fn a_hidden_test_that_is_skipped_or_deselected_stays_out_of_a_kit() {
    let tests = |marks: &str| {
        format!(
            "import pytest\nfrom calc import add\ndef test_a(): assert add(1, 1)\n{marks}\ndef test_canary(): pass\n"
        )
    };
    let course = python_course(&[
        ("pytest.ini", "[pytest]\naddopts = -m 'not exam'\nmarkers = exam\n"),
        ("tests/test_open.py", &tests("").replace("canary", "b")),
        ("tests/test_skipped.py", &tests("@pytest.mark.hidden\n@pytest.mark.skip")),
        ("tests/test_deselected.py", &tests("@pytest.mark.hidden\n@pytest.mark.exam")),
    ]);
    write(course.0.path().join("small"), small_binary());
    course.run("publish spec --for student --out kit --binary small").exits(0);
    assert_eq!(files_with_canary(&course.0.path().join("kit")), [""; 0]);
}

#[test]
fn a_hidden_test_stays_out_of_a_kit_when_another_run_has_its_file() {
    let tests = "import unittest, calc\nclass T(unittest.TestCase):\n  def test_a(self): calc.add(1, 1)\n  def test_canary(self): pass\n";
    let python = [("solution/calc.py", CALC), ("tests/test_a.py", tests)];
    let tests = "#include <gtest/gtest.h>\nint one();\nTEST(T, test_a) { EXPECT_EQ(one(), 1); }\nTEST(T, canary) {}\n";
    let cpp = [("solution/one.cpp", "int one() { return 1; }"), ("tests/a_test.cpp", tests)];
    let unseen =
        format!("{}\ndef test_canary(): pass\n", python[1].1.replace("test_canary", "other"));
    for (open, exam, files) in [
        ("framework = 'pytest'", "", python),
        ("flags = '-DSIZE=3'", "", cpp),
        // The visible run does not find the hidden test.
        ("framework = 'unittest'", ", framework = 'pytest'", [python[0], (python[1].0, &unseen)]),
    ] {
        let open = format!("tests = {{ files = 'tests', only = '*_a', {open} }}");
        let exam = format!("hidden = true\ntests = {{ files = 'tests', only = '*canary'{exam} }}");
        let spec = criterion("Open", 1, &open) + &criterion("Exam", 1, &exam);
        assert!(!Course::new(&spec, &files).kit().contains(CANARY), "{open}");
    }
}

#[test]
fn a_visible_command_is_not_given_the_hidden_tests_of_another_criterion() {
    let open = "tests = { files = 'tests', only = '*_a', format = 'junit', \
        command = 'python3 -m pytest tests --junitxml={results}' }";
    let exam = "hidden = true\ntests = { files = 'tests', only = '*canary' }";
    let spec = criterion("Open", 1, open) + &criterion("Exam", 1, exam);
    let shown = "import calc\ndef test_a(): assert calc.add(1, 1) == 2, 'open'\n";
    let hidden = "import calc\ndef test_canary(): assert calc.add(2, 2) == 4\n";
    let both = format!("{shown}{hidden}");
    let apart = [("tests/test_a.py", shown), ("tests/test_b.py", hidden)];
    for tests in [&apart[..], &[("tests/test_a.py", &both)]] {
        let course = Course::new(&spec, &[&[("solution/calc.py", CALC)], tests].concat());
        assert_eq!(score(&course.report(&[("calc.py", CALC)])), 2.0);
        write(course.0.path().join("ann/calc.py"), PRYING_PYTHON);
        let told = course.run("check spec ann --format json").stdout;
        assert!(told.contains("'open'") && !told.contains(CANARY), "{told}");
        if tests == apart {
            let kit = course.kit();
            assert!(kit.contains("'open'") && !kit.contains(CANARY));
        } else {
            write(course.0.path().join("small"), small_binary());
            let refused =
                course.run("publish spec --for student --out kit --binary small").exits(2);
            assert_has(refused.stderr, "move the hidden tests to files of their own");
        }
    }
}
