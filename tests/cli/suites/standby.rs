//! After a hang, a fork goes on with a Python suite's other tests, just as a new process would.

use super::*;

const RIGHT: &str = "seen = []\ndef spin(): pass\ndef loaded(): return 0\n";
const HANGS: &str = "import os\nseen, at = [], os.urandom(8).hex()\ndef spin():\n  while True: pass\ndef loaded(): return at\n";

/// Tests with these bodies, after `top`, in the style of pytest and of unittest.
fn courses(top: &str, bodies: &[&str]) -> [Course; 2] {
    let styles =
        [("", "def test_@(): "), ("class T(unittest.TestCase):\n", "  def test_@(self): ")];
    styles.map(|(head, start)| {
        let test =
            |(at, body): (usize, &&str)| format!("{}{body}\n", start.replace('@', &at.to_string()));
        let tests: String = bodies.iter().enumerate().map(test).collect();
        let file = format!("import os, random, threading, unittest, lab\n{top}\n{head}{tests}");
        let spec = criterion("All", 12, "tests = 'tests'\nlimits.time = '100ms'");
        Course::new(&spec, &[("solution/lab.py", RIGHT), ("tests/test_lab.py", &file)])
    })
}

fn verdicts(report: &Value) -> Vec<&str> {
    report["cases"].as_array().unwrap().iter().map(|it| it["verdict"].as_str().unwrap()).collect()
}

#[test]
fn the_work_is_imported_once_and_later_tests_find_it_as_it_was_then() {
    let shows_import = "assert not lab.loaded(), lab.loaded()";
    let bodies = [
        shows_import,
        "lab.seen.append(1); open('left', 'w').close(); lab.spin()",
        "lab.loaded() and os._exit(3)",
        "lab.spin()",
        "assert not lab.loaded() or not (lab.seen or os.path.exists('left'))",
        "assert random.random() == random.Random(7).random()",
        "assert not open(f'/proc/self/task/{os.getpid()}/children').read()",
        shows_import,
    ];
    for course in courses("random.seed(7)", &bodies) {
        let report = course.report(&[("lab.py", HANGS)]);
        let expected =
            ["wrong", "timeout", "crashed", "timeout", "passed", "passed", "passed", "wrong"];
        assert_eq!(verdicts(&report), expected, "{report:#}");
        let [first, last] = [0, 7].map(|at| &report["cases"][at]["findings"][0]["message"]);
        assert_eq!(first, last);
    }
}

#[test]
fn what_an_import_leaves_outside_its_memory_is_there_after_a_hang() {
    for (top, test) in [
        ("open('made', 'w').close()", "assert os.path.exists('made')"),
        ("own = open(__file__)", "assert own.read(6) == 'import' or not lab.loaded()"),
        (
            "threading.Thread(target=threading.Event().wait, daemon=True).start()",
            "assert threading.active_count() == 2",
        ),
    ] {
        let [_, course] = courses(top, &[test, "lab.spin()", test]);
        let report = course.report(&[("lab.py", HANGS)]);
        assert_eq!(verdicts(&report), ["passed", "timeout", "passed"], "{top}");
    }
}

#[test]
fn the_fork_takes_none_of_the_memory_that_the_work_may_use() {
    let rewrites = "import time; table[::4096] = bytes(len(table) // 4096); time.sleep(0.3)";
    let [_, course] = courses("table = bytearray(b'x') * (200 << 20)", &[rewrites, "pass"]);
    course.add("whymark.toml", &[HEAD, &criterion("All", 12, "tests = 'tests'")].concat());
    assert_eq!(score(&course.report(&[("lab.py", RIGHT)])), 12.0);
}
