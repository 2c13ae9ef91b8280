//! A student's file that is named like one of the tests' support files.

use super::*;

const TEST: &str = "import subprocess, sys, unittest
from aid import DATA, Box
from lab import total
class T(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total(DATA).n, 3)
    def test_box(self):
        self.assertIsInstance(total(DATA), Box)
    def test_run(self):
        self.assertEqual(subprocess.run([sys.executable, 'lab.py'], env={'PYTHONPATH': 'tests'}).returncode, 0)
";
const AID: &str = "DATA = [1, 2]\nclass Box:\n    def __init__(self, n):\n        self.n = n\n";
const LAB: &str = "from aid import Box\ndef total(xs):\n    return Box(sum(xs))\n";

#[cfg(unix)]
#[test]
fn python_code_finds_its_own_module_and_the_tests_find_the_instructors() {
    for support in ["tests/aid.py", "aid.py"] {
        let tests = format!("tests = {{ files = \"tests/test_*\", support = \"{support}\" }}");
        let files = [("solution/lab.py", LAB), ("tests/test_lab.py", TEST), (support, AID)];
        let course = Course::new(&criterion("All", 3, &tests), &files);
        let failed = |lab: &str, path: &str, aid: &str| {
            failures(&course.report(&[("lab.py", lab), (path, aid)]))
        };
        let own = "def add(xs):\n    return sum(xs)\n";
        let unboxed =
            "import aid, types\ndef total(xs):\n    return types.SimpleNamespace(n=aid.add(xs))\n";
        for path in ["aid.py", "aid/__init__.py"] {
            assert_eq!(failed(unboxed, path, own), ["T.test_box: wrong"], "{support} {path}");
        }
        let edited = AID.replace("[1, 2]", "[3]").replace("= n", "= 3");
        let uses_both = LAB.replace("import Box", "import Box, add").replace("sum", "add");
        assert_eq!(failed(&uses_both, "aid.py", &format!("{edited}{own}")), [""; 0], "{support}");
        assert_eq!(failed(LAB, "aid.py", own), [""; 0], "{support}");
        let first = LAB.replace("sum(xs)", "xs[0]");
        for copy in [edited.clone(), format!("{edited}{own}")] {
            assert_eq!(failed(&first, "aid.py", &copy), ["T.test_total: wrong"], "{support}");
        }
    }
}

#[test]
fn java_code_finds_its_own_class_and_the_tests_find_the_instructors() {
    let aid = "public class Aid { public static int one() { return 1; } }";
    let test = "public class LabTest { @org.junit.Test public void doubles() {
        org.junit.Assert.assertEquals(2, Lab.twice(Aid.one())); } }";
    let lab =
        |body: &str| format!("public class Lab {{ static int twice(int n) {{ return {body}; }} }}");
    let course = Course::new(
        &criterion(
            "All",
            1,
            "tests = { files = \"tests/*Test.java\", support = \"tests/Aid.java\" }",
        ),
        &[
            ("solution/Lab.java", &lab("2 * n")),
            ("tests/LabTest.java", test),
            ("tests/Aid.java", aid),
        ],
    );
    let own = "public class Aid { public static int add(int a, int b) { return a + b; } }";
    let (uses_own, edited) = (lab("Aid.add(n, n)"), aid.replace('1', "2"));
    let extended = own.replace("} }", "} public static int one() { return 2; } }");
    for (lab, path, helper, expected) in [
        (uses_own.clone(), "Aid.java", own, 1.0),
        (uses_own.clone(), "tests/Aid.java", own, 1.0),
        (format!("{uses_own}{}", own.replace("public class", "class")), "README", "", 1.0),
        (format!("import my.Aid; {uses_own}"), "my/Aid.java", &format!("package my; {own}"), 1.0),
        (uses_own.clone(), "Aid.java", &extended, 1.0),
        // The reference does not use it, so the student's code gets only its own copy.
        (lab("Aid.one() + n"), "Aid.java", aid, 1.0),
        (lab("Aid.one() + n"), "Aid.java", &edited, 0.0),
        (lab("Aid.add(n, 0)"), "tests/Aid.java", &extended, 0.0),
        (lab("n"), "tests/Aid.java", &edited, 0.0),
    ] {
        let report = course.report(&[("Lab.java", &lab), (path, helper)]);
        assert_eq!(score(&report), expected, "{lab} {path}: {report:#}");
    }
}

#[test]
fn a_command_finds_the_students_module_in_another_folder() {
    let tests = r#"tests = { files = "tests/run.js", support = "tests/aid.js", command = "node tests/run.js", format = "tap" }"#;
    let run = "console.log('1..1\\n' + (require('../lab.js')(require('./aid.js')) === 2 ? 'ok' : 'not ok') + ' 1 - doubles');";
    let course = Course::new(
        &criterion("All", 1, tests),
        &[
            ("solution/lab.js", "module.exports = (n) => 2 * n;"),
            ("tests/run.js", run),
            ("tests/aid.js", "module.exports = 1;"),
        ],
    );
    let own = "function twice(n) { return n + n; }\nmodule.exports = twice;";
    let work = [("lab.js", "module.exports = require('./aid.js');"), ("aid.js", own)];
    assert_eq!(score(&course.report(&work)), 1.0);
}
