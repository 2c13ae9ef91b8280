//! Console programs: prompts, interactors, memory errors and recursion.

mod dialogues;
mod interactors;
mod memory;
mod prompts;
mod recursion;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{check, folder, named, write};

/// A folder with a spec, whose text goes on from its name, and these files beside it.
fn spec(text: &str, files: &[(&str, &str)]) -> TempDir {
    let place = folder(&[("whymark.toml", format!("format = 1\nname = 'task'\n{text}"))]);
    files.iter().for_each(|(name, contents)| write(place.path().join(name), contents));
    place
}

/// The report on a submission of one file.
fn grade(spec: &TempDir, name: &str, source: &str) -> Value {
    check(spec.path(), folder(&[(name, source)]).path())
}

#[track_caller]
fn verdict<'a>(report: &'a Value, case: &str) -> &'a str {
    named(report, "cases", case)["verdict"].as_str().unwrap()
}

/// The first finding of a case.
#[track_caller]
fn finding<'a>(report: &'a Value, case: &str) -> &'a Value {
    &named(report, "cases", case)["findings"][0]
}
