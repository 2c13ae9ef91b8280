//! Explanations: symptoms, warnings, crashes, the search for a fix, and edits to the reference.

mod bundled;
mod class;
mod crashes;
mod derived;
mod fixes;
mod privacy;
mod repairs;
mod suites;
mod symptoms;
mod values;
mod verify;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{check_command, folder, run, write};

/// A criterion of 100 points with these inputs and outputs, named `c0`, `c1` and so on.
fn io_cases(cases: &[(&str, &str)]) -> String {
    let case = |(number, (input, output))| {
        format!("{{ name = 'c{number}', input = {input:?}, output = {output:?} }}")
    };
    criterion(cases.iter().copied().enumerate().map(case))
}

fn call_cases(cases: &[(&str, &str)]) -> String {
    let case = |(number, (call, returns))| {
        format!("{{ name = 'c{number}', call = {call:?}, returns = {returns:?} }}")
    };
    criterion(cases.iter().copied().enumerate().map(case))
}

fn criterion(cases: impl Iterator<Item = String>) -> String {
    format!(
        "[[criteria]]\nname = 'All'\npoints = 100\ncases = [{}]\n",
        cases.collect::<Vec<_>>().join(", ")
    )
}

/// A folder with a spec, whose text goes on from its name, and these files beside it.
fn spec(text: &str, files: &[(&str, &str)]) -> TempDir {
    let place = folder(&[("whymark.toml", format!("format = 1\nname = 'task'\n{text}"))]);
    files.iter().for_each(|(name, contents)| write(place.path().join(name), contents));
    place
}

/// The report on a submission of one file.
fn report(spec: &TempDir, name: &str, source: impl AsRef<[u8]>, flags: &[&str]) -> Value {
    let work = folder(&[(name, source)]);
    run(check_command(spec.path(), work.path()).args(["--format", "json"]).args(flags)).json()
}

fn of_kind<'a>(report: &'a Value, kind: &str) -> Vec<&'a Value> {
    report["explanations"].as_array().unwrap().iter().filter(|one| one["kind"] == kind).collect()
}

/// Each explanation of this kind as its code, and its line if it has one: `comparison:4`.
fn told(report: &Value, kind: &str) -> Vec<String> {
    let brief = |one: &Value| {
        let line = one["location"]["line"].as_u64().map(|line| format!(":{line}"));
        format!("{}{}", one["code"].as_str().unwrap(), line.unwrap_or_default())
    };
    of_kind(report, kind).into_iter().map(brief).collect()
}
