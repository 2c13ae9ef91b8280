//! Where a harness once differed from its framework, the framework's verdict holds.

use super::*;

const JUPITER: &str = "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*; import java.util.stream.*;";
const VINTAGE: &str = "import org.junit.*; import org.junit.runner.RunWith; import org.junit.runners.Parameterized; import static org.junit.Assert.*;";

fn java(solution: &str, tests: &str) -> Course {
    Course::of_tests(&[("solution/Num.java", solution), ("tests/NumTest.java", tests)])
}

fn python(tests: &str) -> Course {
    Course::of_tests(&[("solution/calc.py", CALC), ("tests/test_calc.py", tests)])
}

#[test]
fn a_further_test_or_a_tear_down_that_fails_costs_the_test_before_it() {
    let num =
        "public class Num { static int open; static int[] evens() { return new int[] {0, 2}; } }";
    let course = java(num, &format!("{JUPITER} class NumTest {{
        @TestFactory Stream<DynamicTest> even() {{ return IntStream.of(Num.evens()).mapToObj(n -> DynamicTest.dynamicTest(\"n\", () -> assertEquals(0, n % 2))); }}
        @AfterAll static void closed() {{ assertEquals(0, Num.open); }} }}"));
    assert_eq!(score(&course.report(&[("Num.java", &num.replace("2}", "2, 4}"))])), 12.0);
    for (wrong, words) in [
        (num.replace("2}", "2, 4, 5}"), "a further test"),
        (num.replace("open;", "open = 1;"), "tear-down"),
    ] {
        let report = course.report(&[("Num.java", &wrong)]);
        assert_eq!(score(&report), 6.0);
        assert_has(finding(&report, "NumTest.even[2]"), words);
    }

    let course = python(
        "import pytest, calc\n@pytest.mark.parametrize('n', range(calc.add(1, 1)))\ndef test_it(n): assert n < 2\n",
    );
    assert_eq!(score(&course.report(&[("calc.py", "def add(a, b): return 3\n")])), 6.0);
    let course = python(
        "import unittest, calc\nclass T(unittest.TestCase):\n  def test_a(self): pass\n  def test_b(self): pass\n  \
        @classmethod\n  def tearDownClass(own): assert calc.add(1, 1) == 2\n",
    );
    assert_eq!(
        failures(&course.report(&[("calc.py", "def add(a, b): return 3\n")])),
        ["T.test_b: wrong"]
    );
}

#[test]
fn a_set_of_parameters_goes_by_its_place() {
    let course = python(
        "import pytest, calc\n@pytest.mark.parametrize('f', [calc.add])\ndef test_it(f): assert f(1, 1) == 2\n",
    );
    assert_eq!(score(&course.report(&[("calc.py", "add = lambda a, b: a + b\n")])), 12.0);

    let num = "public class Num { static String name = \"a\"; static int twice(int n) { return 2 * n; } }";
    let course = java(num, &format!("{VINTAGE} @RunWith(Parameterized.class) public class NumTest {{
        @Parameterized.Parameters(name = \"{{0}}\") public static Object[][] rows() {{ return new Object[][] {{{{Num.name, 2}}, {{Num.name, 3}}, {{Num.name, 0}}}}; }}
        @Parameterized.Parameter(0) public String kind; @Parameterized.Parameter(1) public int n;
        @Test public void twice() {{ assertEquals(2 * n, Num.twice(n)); }} }}"));
    assert_eq!(score(&course.report(&[("Num.java", &num.replace("\"a\"", "\"b\""))])), 12.0);
    assert_eq!(score(&course.report(&[("Num.java", &num.replace("2 * n", "n * n"))])), 8.0);
    assert_eq!(
        score(
            &course.report(&[("Num.java", &num.replace("return 2", "while (n == 3); return 2"))])
        ),
        8.0
    );
}

#[test]
fn junit_has_assertions_the_usual_stack_the_source_and_its_own_streams() {
    let num = "public class Num { static long sum(int n) { long s = 0; while (n > 0) s += n--; return s; } static void fill() { } }";
    let course = java(num, &format!("{JUPITER} import java.nio.file.*; class NumTest {{
        @AfterEach void stop() {{ System.setOut(null); System.err.close(); }}
        @Test void deep() {{ assertEquals(5000050000L, Num.sum(100000)); }}
        @Test void fills() {{ Num.fill(); }}
        @Test void source() throws Exception {{ assertFalse(new String(Files.readAllBytes(Paths.get(\"/autograder/submission/Num.java\"))).contains(\"java.util\")); }} }}"));
    for (from, to, failed) in [
        ("long s = 0;", "if (n > 0) return n + sum(n - 1); long s = 0;", "NumTest.deep: crashed"),
        ("fill() {", "fill() { assert false;", "NumTest.fills: crashed"),
        ("fill() {", "fill() { long[] all = new long[2000000000];", "NumTest.fills: memory"),
        ("public class", "import java.util.*; public class", "NumTest.source: wrong"),
    ] {
        assert_eq!(failures(&course.report(&[("src/Num.java", &num.replace(from, to))])), [failed]);
    }
}

#[test]
fn state_that_an_earlier_test_left_is_named() {
    let num = "public class Num { static int next() { int n = 0; return ++n; } }";
    let course = java(
        num,
        &format!(
            "{JUPITER} class NumTest {{ @RepeatedTest(2) void one() {{ assertEquals(1, Num.next()); }} }}"
        ),
    );
    let report = course.report(&[(
        "Num.java",
        &num.replace("static int next() { int n = 0;", "static int n; static int next() {"),
    )]);
    assert_eq!(
        (score(&report), &report["explanations"][0]["code"]),
        (6.0, &"state-between-tests".into())
    );
    let report = course.report(&[(
        "Num.java",
        &num.replace(
            "static int next() { int n = 0;",
            "static int m; static int next() { int n = 1;",
        ),
    )]);
    assert!(!report.to_string().contains("state-between-tests"));
}

#[test]
fn pytest_takes_its_settings_but_goes_on_after_a_failure() {
    let tests = "'''\n>>> calc.add(2, 2)\n4\n'''\nimport pytest, calc\ndef test_one(): assert calc.add(1, 0) == 1\n\
        @pytest.mark.extra\ndef test_extra(): assert calc.half(2) == 1\n";
    let course = Course::of_tests(&[
        ("solution/calc.py", CALC),
        ("tests/test_calc.py", tests),
        ("pyproject.toml", "[project]\nname = 'a'\n"),
        ("tox.ini", "[pytest]\naddopts = -x --doctest-modules -m 'not extra'\nmarkers = extra\n"),
    ]);
    let report = course.report(&[("calc.py", "def add(a, b): return a - b\n")]);
    assert_eq!(score(&report), 6.0);
    assert_has(&report["cases"][0], r#""actual":"0\n","expected":"4\n""#);
}

#[test]
fn a_failure_says_which_subtest_it_was_and_the_values_in_it() {
    let tests = "import unittest, calc\nclass T(unittest.TestCase):\n  def test_it(self):\n    for n in (0, 7, 9):\n      \
        with self.subTest(year=n * 100):\n        if n == 9: self.skipTest('later')\n        self.assertTrue(calc.add(n, n) == 2 * n)\n";
    for head in ["", "import pytest\n"] {
        let course = python(&format!("{head}{tests}"));
        assert_eq!(score(&course.report(&[("calc.py", CALC)])), 12.0);
        let report = course.report(&[("calc.py", "def add(a, b): return a\n")]);
        assert_has(finding(&report, "T.test_it"), "In the subtest (year=700)");
        assert_has(finding(&report, "T.test_it"), "The test had n = 7.");
    }
    let report = python("from calc import add\ndef test_it(): assert not add(1, -1)\n")
        .report(&[("calc.py", "def add(a, b): return a\n")]);
    assert_has(&finding(&report, "test_it")["message"], "assert not 1, where 1 = add(1, -1)");
}

#[test]
fn a_negative_score_is_deducted_and_gradescopes_folder_holds_the_work() {
    let head = "import glob, unittest, calc\nfrom gradescope_utils.autograder_utils.decorators import *\nclass T(unittest.TestCase):\n";
    let right =
        format!("{head}  @weight(12)\n  def test_add(self): self.assertEqual(calc.add(1, 1), 2)\n");
    let style = format!(
        "{head}  @partial_credit(0)\n  def test_eval(self, set_score=None):\n    \
        set_score(-5 * sum('eval' in open(path).read() for path in glob.glob('/autograder/submission/*.py')))\n"
    );
    let spec = criterion("Right", 12, "tests = \"tests/test_a.py\"")
        + &criterion("Style", 0, "tests = \"tests/test_b.py\"");
    let course = Course::new(
        &spec,
        &[("solution/calc.py", CALC), ("tests/test_a.py", &right), ("tests/test_b.py", &style)],
    );
    assert_eq!(score(&course.report(&[("calc.py", CALC)])), 12.0);
    assert_eq!(score(&course.report(&[("calc.py", "def add(a, b): return eval('a + b')\n")])), 7.0);
}

#[test]
fn a_syntax_error_is_told_when_every_test_is_hidden_and_a_forged_one_is_not() {
    let course = python(
        "import pytest, calc\n@pytest.mark.hidden\ndef test_it(): assert calc.add(918273, 1)\n",
    );
    let told = &course.report(&[("calc.py", "x = 1\n  y = 2\n")])["explanations"][0];
    assert_eq!((&told["code"], &told["location"]["line"]), (&"syntax-error".into(), &2.into()));
    let forged = course
        .report(&[("calc.py", "def add(a, b): raise SyntaxError(str(a), (__file__, 1, 1, ''))\n")]);
    assert!(!forged.to_string().contains("918273") && !forged.to_string().contains("syntax-error"));
}

#[test]
fn skipped_tests_are_told_of_and_can_be_run() {
    let (num, stub) = (
        "public class Num { static int id(int n) { return n; } }",
        "public class Num { static int id(int n) { return 0; } }",
    );
    let junit = |head: &str, skip: &str| {
        format!("{head} public class NumTest {{ @Test public void zero() {{ assertEquals(0, Num.id(0)); }}
        {skip} @Test public void one() {{ assertEquals(1, Num.id(1)); }} }}")
    };
    let pytest = "import pytest, calc\ndef test_zero(): assert calc.add(0, 0) == 0\n@pytest.mark.skip(reason='a')\ndef test_one(): assert calc.add(0, 1) == 1\n";
    for (name, right, stub, file, tests) in [
        ("Num.java", num, stub, "tests/NumTest.java", junit(JUPITER, "@Disabled(\"later\")")),
        ("Num.java", num, stub, "tests/NumTest.java", junit(VINTAGE, "@Ignore")),
        ("calc.py", CALC, "def add(a, b): return 0\n", "tests/test_a.py", pytest.to_owned()),
    ] {
        let files = [
            (&*format!("solution/{name}"), right),
            (&format!("starter/{name}"), stub),
            (file, &tests),
        ];
        let spec = |tests| format!("starter = \"starter\"\n{}", criterion("All", 12, tests));
        let course = Course::new(&spec("tests = \"tests\""), &files);
        let told = course.run("verify spec").exits(1).stdout;
        assert_has(&told, "1 of 2 tests are skipped");
        assert_has(&told, "earns 12 of 12, from \"All\"; run the skipped tests too");
        let course = Course::new(&spec("tests = { files = \"tests\", skipped = \"run\" }"), &files);
        assert_eq!(score(&course.report(&[(name, stub)])), 6.0);
        // Each criterion keeps to its own key, whichever comes last.
        let both = spec("tests = { files = \"tests\", skipped = \"run\" }")
            + &criterion("Enabled", 100, "tests = \"tests\"");
        assert_eq!(score(&Course::new(&both, &files).report(&[(name, stub)])), 106.0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_gradescope_bundle_grades_with_the_junit_that_it_carries() {
    let num = "public class Num { static int id(int n) { return n; } }";
    let course = java(num, &format!("{JUPITER} import org.junit.jupiter.params.*; class NumTest {{
        @ParameterizedTest @org.junit.jupiter.params.provider.CsvSource(\"1\") @Timeout(9) void id(int n) {{ assertEquals(n, Num.id(n)); }} }}"));
    let top = course.0.path();
    write(top.join("small"), crate::support::small_binary());
    course.run("publish spec --for gradescope --out bundle --binary small").exits(0);
    run(Command::new("unzip")
        .args(["-q", "bundle/autograder.zip", "-d", "source"])
        .current_dir(top))
    .exits(0);
    assert_eq!(crate::support::read(top.join("source/packages.txt")), "");
    assert!(top.join("source/junit/univocity-parsers.jar").exists());
    let mut check = with_pytest();
    check.env("WHYMARK_JUNIT", top.join("source/junit")).args([
        "check",
        "source/spec",
        "spec/solution",
    ]);
    run(check.current_dir(top)).exits(0);
}
