//! A notebook runs cell by cell, whatever judges it.

use serde_json::json;

use super::*;
use crate::support::{read, small_binary};

pub fn cell(kind: &str, source: &str, metadata: Value) -> Value {
    json!({"cell_type": kind, "source": source, "metadata": metadata, "outputs": []})
}

pub fn code(source: &str) -> Value {
    cell("code", source, json!({}))
}

pub fn notebook(cells: &[Value]) -> String {
    json!({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).to_string()
}

/// A Markdown cell, and then these.
pub fn of_code(sources: &[&str]) -> String {
    let title = cell("markdown", "# Lab <b>one</b>", json!({}));
    notebook(&Vec::from_iter([title].into_iter().chain(sources.iter().map(|it| code(it)))))
}

impl Course {
    /// What `new --from` makes of these files.
    pub fn imported(files: &[(&str, &str)]) -> Course {
        let course = Course(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| write(course.0.path().join("old").join(name), text));
        course.run("new spec --from old").exits(0);
        let spec = course.0.path().join("spec/whymark.toml");
        let quick = regex::Regex::new(r#"time = "\d+s""#).unwrap();
        write(&spec, &*quick.replace(&read(&spec), "time = \"1s\""));
        course
    }

    /// Publishes `kit`, and gives all its text.
    pub fn kit(&self) -> String {
        write(self.0.path().join("binary"), small_binary());
        self.run("publish spec --for student --out kit --binary binary").exits(0);
        let entries = walkdir::WalkDir::new(self.0.path().join("kit")).into_iter().flatten();
        entries.filter_map(|entry| std::fs::read_to_string(entry.path()).ok()).collect()
    }
}

/// Each criterion as `name score/maximum`.
pub fn points(report: &Value) -> Vec<String> {
    let row = |row: &Value| format!("{} {}/{}", row["name"], row["score"], row["max_score"]);
    report["criteria"].as_array().unwrap().iter().map(|it| row(it).replace('"', "")).collect()
}

const CALLS: &str = "cases = [
    { name = \"mean\", call = \"mean([1, 5])\", returns = \"3\" },
    { name = \"spread\", call = \"spread([1, 5])\", returns = \"4\" },
    { name = \"middle\", call = \"middle([1, 2, 5])\", returns = \"2\" },
]";
const TESTS: &str = "from lab import *\ndef test_mean(): assert mean([1, 5]) == 3
def test_spread(): assert spread([1, 5]) == 4\ndef test_middle(): assert middle([1, 2, 5]) == 2\n";
const RIGHT: [&str; 3] = [
    "def mean(xs): return sum(xs) / len(xs)\ndisplay(mean([1]))",
    "def middle(xs):\n    return sorted(xs)[1]",
    "def spread(xs): return max(xs) - min(xs)",
];

#[test]
fn a_failed_cell_costs_only_what_depends_on_it() {
    let spec = criterion("Calls", 3, CALLS) + &criterion("Tests", 3, "tests = \"test_lab.py\"");
    let course =
        Course::new(&spec, &[("test_lab.py", TESTS), ("solution/lab.ipynb", &of_code(&RIGHT))]);
    for (cell, why) in [
        ("def middle(xs):\n    half = ", "lab.ipynb, cell 3, line 2: SyntaxError"),
        ("import nothing_such\ndef middle(xs): return 2", "cell 3, line 1: ModuleNotFoundError"),
        ("while True: pass\ndef middle(xs): return 2", "lab.ipynb, cell 3, line 1: The program"),
    ] {
        let report = course.report(&[("lab.ipynb", &of_code(&[RIGHT[0], cell, RIGHT[2]]))]);
        assert_eq!(points(&report), ["Calls 2/3", "Tests 2/3"], "{report:#}");
        assert_has(finding(&report, "middle"), why);
        assert_has(finding(&report, "test_middle"), why);
        assert_eq!(report["notes"], Value::Null);
    }
}

#[test]
fn a_crash_is_told_by_its_cell_and_the_markdown_stays_text() {
    let course =
        Course::new(&criterion("Calls", 3, CALLS), &[("solution/a.py", &RIGHT.join("\n"))]);
    let work =
        of_code(&[RIGHT[0], "n = int(input())\ndef middle(xs):\n    return xs[3]", RIGHT[2]]);
    let work = [("lab.ipynb", work.as_str())];
    let report = course.report(&work);
    let cell = json!({"notebook": "lab.ipynb", "number": 3, "line": 3});
    assert_eq!(finding(&report, "middle")["location"]["cell"], cell);
    let text = course.check(&work, "").stdout;
    assert_has(&text, "lab.ipynb, cell 3, line 3");
    assert!(!text.contains("lab.py"), "{text}");
    let page = course.check(&work, "--format html").stdout;
    assert_has(&page, "Cell 3");
    assert_has(&page, "# Lab &#60;b&#62;one");
}

#[test]
fn a_call_has_the_time_limit_once() {
    let course =
        Course::new(&criterion("Calls", 3, CALLS), &[("solution/a.py", &RIGHT.join("\n"))]);
    let slow =
        "import time\ndef middle(xs):\n    while time.process_time() < 2: pass\n    return 2";
    let report = course.report(&[("lab.ipynb", &of_code(&[RIGHT[0], slow, RIGHT[2]]))]);
    assert_eq!(failures(&report), ["middle: timeout"]);
}

#[test]
fn output_is_what_the_cells_print_with_all_that_ipython_gives() {
    let cases = r#"cases = [{ input = "4\n", output = "8\n['hi 4']\nkept\nquiet\n7\n1\n" }]"#;
    let course = Course::new(&criterion("Output", 1, cases), &[("solution/a.py", "")]);
    let work = of_code(&[
        "%matplotlib inline\n!pip install numpy\nfrom IPython.display import HTML, display",
        "n = int(input())\nprint(2 * n)\ndisplay(HTML('<p>'))\nn",
        "print(1 / 0)\nprint('not reached')",
        "said = !echo hi {_}\nprint(said)",
        "%%writefile notes.txt\nkept",
        "print(open('notes.txt').read().strip())",
        "%%capture out\nprint('quiet')",
        "print(out.stdout, end='')",
        "import asyncio\nprint(await asyncio.sleep(0, 7))",
        "import sys, types\nsys.modules['matplotlib.pyplot'] = plots = types.SimpleNamespace(close=[].append)",
        "print(len({*plots.close.__self__}))",
    ]);
    let report = course.report(&[("lab.ipynb", &work)]);
    assert_eq!(score(&report), 1.0, "{report:#}");
}

#[test]
fn a_program_beside_a_notebook_is_a_rival_and_no_reason_for_a_flag() {
    let cases = r#"cases = [{ input = "4\n", output = "8\n" }]"#;
    let course = Course::new(&criterion("Output", 1, cases), &[("solution/a.py", "")]);
    let (right, wrong) = ("print(2 * int(input()))", "print(input())");
    for (in_notebook, in_script) in [(right, wrong), (wrong, right)] {
        let report =
            course.report(&[("lab.ipynb", &of_code(&[in_notebook])), ("lab.py", in_script)]);
        assert_eq!(score(&report), 1.0, "{report:#}");
        assert!(!report["notes"].to_string().contains("review"), "{report:#}");
    }
}

#[test]
fn stored_kits_of_embedded_tests_still_give_their_scores() {
    for (kit, failed) in [("nbgrader", "negative: wrong"), ("otter", "q1 - 2: wrong")] {
        let stored = project("tests/data/suites-5").join(kit);
        let report = in_folder(stored, "check kit lab.ipynb --format json").json();
        assert_eq!(
            (failures(&report), score(&report)),
            (vec![failed.to_owned()], 1.0),
            "{report:#}"
        );
    }
}
