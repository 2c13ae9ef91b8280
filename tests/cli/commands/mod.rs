//! Shell commands as cases, a course's own build, and the keys that go with them.

mod builds;
mod keys;
mod new;
mod runs;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{folder, named, run, score, with_pytest};

type Files<'a> = &'a [(&'a str, &'a str)];

const MAKEFILE: &str = "twice: main.o num.o\n\t$(CC) -O2 -o twice main.o num.o\ntest: twice\n\t./twice 4 | grep -qx 8\n";
const MAIN: &str = "#include <stdio.h>\n#include <stdlib.h>\nint twice(int);\n\
    int main(int count, char **words) { printf(\"%d\\n\", twice(atoi(words[count - 1]))); }\n";
const RIGHT: &str = "int twice(int n) { return 2 * n; }\n";
const WRONG: &str = "int twice(int n) { return n + 2; }\n";
const CRASHES: &str =
    "int twice(int n) {\n  volatile int *p = n == 2 ? &n : 0;\n  return 2 * *p;\n}\n";

/// A spec with one criterion of 100 points.
fn spec(top: &str, criterion: &str, others: Files) -> TempDir {
    let text = format!(
        "format = 1\nname = \"lab\"\n{top}\n[[criteria]]\nname = \"All\"\npoints = 100\n{criterion}\n"
    );
    folder(&[&[("whymark.toml", text.as_str())], others].concat())
}

#[track_caller]
fn assert_scores(expected: f64, spec: &TempDir, work: Files) -> Value {
    let (mut check, work) = (with_pytest(), folder(work));
    check.arg("check").args([spec.path(), work.path()]).args(["--no-cache", "--format=json"]);
    let report = run(&mut check).json();
    assert_eq!(score(&report), expected, "{report:#}");
    report
}

/// The verdict, the message and the place of a case's failure.
#[track_caller]
fn failure(report: &Value, case: &str) -> (String, String, String) {
    let case = named(report, "cases", case);
    let (finding, text) =
        (&case["findings"][0], |value: &Value| value.as_str().unwrap_or_default().to_owned());
    let place = format!("{}:{}", text(&finding["location"]["file"]), finding["location"]["line"]);
    (text(&case["verdict"]), text(&finding["message"]), place)
}
