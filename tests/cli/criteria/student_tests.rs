use tempfile::TempDir;

use super::{assert_holds, report, spec, whymark_in};
use crate::support::{folder, score, write};

const RIGHT: &str = "SECRET = 'swordfish'\ndef sign(n):\n    return (n > 0) - (n < 0)\ndef half(n):\n    return n // 2\n";
const HEAD: &str = "import unittest, a\nclass T(unittest.TestCase):\n";
const OF_SIGN: &str = "  def test_sign(self): self.assertEqual(a.sign(0), 0)\n";

/// With one bug in `sign`, one in `half`, and one that hangs in `half`.
fn assignment(options: &str) -> TempDir {
    let table = format!("student_tests = {{ files = 'test_*.py', bugs = 'bugs/*'{options} }}");
    folder(&[
        ("whymark.toml", spec("reference = 'right'\nlimits.time = '200ms'", &table)),
        ("right/a.py", RIGHT.to_owned()),
        ("bugs/1.py", RIGHT.replace("n > 0", "n >= 0")),
        ("bugs/2/a.py", RIGHT.replace("n // 2", "n / 2")),
        ("bugs/3.py", RIGHT.replace("return n // 2", "while n: pass")),
    ])
}

fn hand_in(place: &TempDir, tests: &str) -> serde_json::Value {
    write(place.path().join("work/test_a.py"), format!("{HEAD}{tests}"));
    report(place.path(), "work")
}

fn staff_notes(place: &TempDir) -> String {
    whymark_in(place.path(), "check . work --staff --format json").json()["notes"].to_string()
}

#[test]
fn the_score_is_the_share_of_the_bugs_that_are_needed() {
    let (all, two) = (assignment(""), assignment(", need = 2"));
    let one = hand_in(&all, OF_SIGN);
    assert_eq!((score(&one), score(&hand_in(&two, OF_SIGN))), (3.33, 5.0));
    assert_holds(&one["cases"][1]["findings"][0]["message"], "Its slip is in half().");
    let of_half = "  def test_half(self): self.assertEqual(a.half(3), 1)\n";
    assert_eq!(score(&hand_in(&two, of_half)), 10.0);
    let staff = whymark_in(two.path(), "check . work --staff --format json").exits(0).json();
    assert_holds(&staff["cases"][2]["findings"], "This bug is bugs/3.py. test_half catches it.");
    write(all.path().join("none/a.py"), RIGHT);
    assert_holds(&report(all.path(), "none")["cases"][0]["findings"], "No tests were handed in");
}

#[test]
fn tests_that_fail_hang_or_read_the_code_are_left_out_and_tell_nothing_of_it() {
    let tests = [
        "  def test_a_hangs(self):\n    while True: pass\n",
        "  def test_b_fails(self): print(a.SECRET); self.fail(a.SECRET)\n",
        "  def test_c_reads(self): self.assertFalse(open(a.__file__).read().endswith('\\n\\n'))\n",
        OF_SIGN,
        "setattr(T, 'test_' + a.SECRET, lambda self: 1 / 0)\n",
    ];
    let report = hand_in(&assignment(""), &tests.concat());
    assert_eq!(score(&report), 3.33);
    for part in [
        "test_a_hangs\",\"it takes too long",
        "test_b_fails\",\"it fails",
        "test_c_reads\",\"it is slow, or does not always pass",
    ] {
        assert_holds(&report, part);
    }
    assert!(!report.to_string().contains("swordfish"), "{report}");
}

#[test]
fn of_five_thousand_tests_the_first_count() {
    let many = "for n in range(5000): setattr(T, f'test_z{n}', lambda self: None)\n";
    let place = assignment("");
    std::fs::remove_dir_all(place.path().join("bugs/2")).unwrap();
    let report = hand_in(&place, &[OF_SIGN, many].concat());
    assert_eq!(score(&report), 5.0);
    assert_holds(&report, "only 500 tests are run");
}

#[test]
fn a_junit_test_that_needs_the_students_own_method_costs_only_itself() {
    let class = |body: &str| format!("class A {{ static int twice(int n) {{ return {body} }}\n");
    let tests = "import org.junit.*; public class ATest {\n@Test public void own() { Assert.assertEquals(1, A.own()); }\n\
        @Test public void twice() { Assert.assertEquals(6, A.twice(3)); } }\n";
    let place = folder(&[
        (
            "whymark.toml",
            spec(
                "reference = 'right'",
                "student_tests = { files = '*Test.java', bugs = 'Wrong.java' }",
            ),
        ),
        ("right/A.java", class("2 * n; }")),
        ("Wrong.java", class("n * n; }")),
        ("work/A.java", class("n + n; } static int own() { return 1; }")),
        ("work/ATest.java", tests.to_owned()),
    ]);
    let report = report(place.path(), "work");
    assert_eq!(score(&report), 10.0);
    assert_holds(&report, "it does not build or pass with a right solution");
}

#[test]
fn pairs_of_files_are_run_on_slips_that_the_specs_cases_catch() {
    let cases = "[[criteria]]\nname = 'Own'\npoints = 0\nhidden = true\ncases = [{ input = '0' }, { input = '5' }]";
    let place = folder(&[
        (
            "whymark.toml",
            spec(
                "reference = 'a.py'",
                &format!("student_tests = {{ files = 'tests/*.in' }}\n{cases}"),
            )
            .as_str(),
        ),
        ("a.py", "print(int(input()) > 0)\n"),
        ("work/tests/zero.in", "0"),
        ("work/tests/zero.out", "False\r\n"),
        ("work/tests/wrong.in", "1\n"),
        ("work/tests/wrong.out", "False\n"),
    ]);
    let some = report(place.path(), "work");
    assert!(0.0 < score(&some) && score(&some) < 10.0, "{some}");
    assert_holds(&some, "its .out is not what a right solution prints");
    write(place.path().join("work/tests/wrong.in"), "5\n");
    write(place.path().join("work/tests/wrong.out"), "True\n");
    assert_eq!(score(&report(place.path(), "work")), 10.0);

    let spec = place.path().join("whymark.toml");
    write(&spec, crate::support::read(&spec).replace("hidden = true", ""));
    write(place.path().join("work/a.py"), "print(False)\n");
    assert_holds(staff_notes(&place), "tests-copied");
    write(place.path().join("work/tests/own.in"), "9\n");
    write(place.path().join("work/tests/own.out"), "True\n");
    assert!(!staff_notes(&place).contains("tests-copied"));
}

#[test]
fn the_caves_own_mistakes_are_its_bugs() {
    let place = folder(&[
        (
            "whymark.toml",
            spec("rules = 'cave'\ncontract = 'program'", "student_tests = { files = '*.in' }")
                .as_str(),
        ),
        ("work/a.in", "4 5\nRRRRR\nRS..R\nRRR.R\nRRRMR\n"),
    ]);
    write(
        place.path().join("work/a.out"),
        whymark_in(place.path(), "solve . work/a.in").exits(0).stdout,
    );
    let report = report(place.path(), "work");
    assert!(0.0 < score(&report) && score(&report) < 10.0, "{report}");
    assert_holds(&report, "Its mistake is ");
}

#[test]
fn tests_keep_their_place_beside_the_solution() {
    let test = "require('node:test')('one', () => require('node:assert').equal(require('../a').one, 1));\n";
    let place = folder(&[
        (
            "whymark.toml",
            spec("reference = 'right'", "student_tests = { files = '*.test.js', bugs = 'two.js' }")
                .as_str(),
        ),
        ("right/a.js", "exports.one = 1;\n"),
        ("two.js", "exports.one = 2;\n"),
        ("work/notes.txt", ""),
        ("work/lab/a.js", "not finished"),
        ("work/lab/tests/a.test.js", test),
    ]);
    assert_eq!(score(&report(place.path(), "work")), 10.0);
}

#[test]
fn the_starters_tests_earn_nothing_and_a_misnamed_file_still_counts() {
    let place = assignment("");
    let file = place.path().join("whymark.toml");
    write(&file, format!("starter = 'given'\n{}", crate::support::read(&file)));
    write(place.path().join("given/test_a.py"), format!("{HEAD}{OF_SIGN}"));
    let padded = hand_in(&place, &format!("{OF_SIGN}  def test_nothing(self): pass\n"));
    assert_eq!(score(&padded), 0.0);
    assert_holds(&padded, "test_sign\",\"it was given to you");
    write(
        place.path().join("work/mine.py"),
        format!("{HEAD}  def test_half(self): self.assertEqual(a.half(3), 1)\n"),
    );
    assert_eq!(score(&hand_in(&place, OF_SIGN)), 6.67);
}

#[test]
fn the_reference_takes_the_name_that_the_tests_import() {
    let table = "student_tests = { files = 'test_*.py', bugs = 'bugs/*' }";
    let place = folder(&[
        ("whymark.toml", spec("reference = 'model.py'", table)),
        ("model.py", RIGHT.to_owned()),
        ("bugs/1.py", RIGHT.replace("n > 0", "n >= 0")),
        ("work/a.py", "def sign(n): return 9\n".to_owned()),
        ("work/test_a.py", format!("{HEAD}{OF_SIGN}")),
        ("alone/test_a.py", format!("from a import sign\n{HEAD}{OF_SIGN}")),
    ]);
    assert_eq!(["work", "alone"].map(|work| score(&report(place.path(), work))), [10.0, 10.0]);
}

#[test]
fn a_renamed_copy_of_a_visible_test_is_flagged_and_one_of_the_starters_is_left_out() {
    let place = assignment("");
    let shown =
        "[[criteria]]\nname = 'Shown'\npoints = 1\ntests = { files = 'shown/test_sign.py' }\n";
    let spec = crate::support::read(place.path().join("whymark.toml"));
    write(place.path().join("whymark.toml"), format!("{spec}\n{shown}"));
    write(place.path().join("shown/test_sign.py"), format!("{HEAD}{OF_SIGN}"));
    write(place.path().join("work/a.py"), RIGHT);
    let copy = OF_SIGN.replace("test_sign", "test_mine");
    hand_in(&place, &copy);
    assert_holds(staff_notes(&place), "1 is the same as the assignment's visible ones");
    write(place.path().join("whymark.toml"), format!("starter = 'shown'\n{spec}\n{shown}"));
    let report = hand_in(&place, &copy);
    assert_eq!(score(&report), 1.0);
    assert_holds(&report, "test_mine\",\"it was given to you");
}
