//! Building, running and confining real programs. Most of them are in `programs/`: each reads one
//! word, misbehaves as that word says, and otherwise prints `ok`.

#[cfg(target_os = "linux")]
mod access;
mod crashes;
mod java_class;
mod java_sharing;
mod languages;
#[cfg(target_os = "linux")]
mod limits;
mod repeatable;
#[cfg(target_os = "linux")]
mod user;

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{folder, named, project, run, write};

const SWITCH: &str = "WHYMARK_DISABLE_LAYERS";

fn program(name: &str) -> PathBuf {
    project("tests/cli/runner/programs").join(name)
}

/// A spec with one case for each input, named by its first word. The right output is `ok`.
fn spec<S: AsRef<str>>(settings: &str, inputs: impl IntoIterator<Item = S>) -> TempDir {
    let text = format!(
        "format = 1\nname = \"trial\"\nrules = \"io\"\n{settings}\n\n\
         [[criteria]]\nname = \"All\"\npoints = 100\ncases = \"cases/*.in\"\n"
    );
    let spec = folder(&[("whymark.toml", text)]);
    for input in inputs {
        let name = input.as_ref().split(' ').next().unwrap();
        write(spec.path().join(format!("cases/{name}.in")), format!("{}\n", input.as_ref()));
        write(spec.path().join(format!("cases/{name}.out")), "ok\n");
    }
    spec
}

fn report_of(command: &mut Command) -> Value {
    run(command.args(["--format", "json"])).json()
}

#[track_caller]
fn verdict<'a>(report: &'a Value, case: &str) -> &'a str {
    named(report, "cases", case)["verdict"].as_str().unwrap()
}

#[track_caller]
fn assert_verdicts(report: &Value, expected: &[(&str, &str)]) {
    for (input, wanted) in expected {
        let case = input.split(' ').next().unwrap();
        let (found, layers) = (named(report, "cases", case), &report["confinement"]);
        assert_eq!(
            verdict(report, case),
            *wanted,
            "under {layers}: {found:#}\n{}",
            report["fault"]
        );
    }
}

/// The number of the first line that holds `mark`.
fn line_of(mark: &str, source: &str) -> u64 {
    source.lines().position(|line| line.contains(mark)).unwrap() as u64 + 1
}
