//! Writing an assignment: `io` rules, `new`, `verify` and the import of problem packages.

#[cfg(target_os = "linux")]
mod call_packages;
mod calls;
mod cases;
mod drivers;
mod format_1;
mod import;
#[cfg(target_os = "linux")]
mod kits;
mod loud;
mod new;
mod programs;
mod saved;
mod spec_errors;
#[cfg(target_os = "linux")]
mod tutorial;
mod verify;

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Ran, folder, named, run, whymark, write};

const HEAD: &str = "format = 1\nname = \"sum\"\nrules = \"io\"\n";
const ADDS: &str = "print(sum(int(word) for word in input().split()))\n";
const DROPS_SIGNS: &str = "print(sum(abs(int(word)) for word in input().split()))\n";

/// A folder with an `io` spec in `spec/`, whose text goes on from `rules`, and these files beside it.
fn assignment(spec: &str, files: &[(&str, &str)]) -> TempDir {
    let place = folder(&[("spec/whymark.toml", format!("{HEAD}{spec}"))]);
    for (name, contents) in files {
        write(place.path().join("spec").join(name), contents);
    }
    place
}

/// Runs whymark in the folder, with arguments as a shell would split them.
fn in_folder(place: impl AsRef<Path>, arguments: &str) -> Ran {
    run(whymark().current_dir(&place).args(shlex::split(arguments).unwrap()))
}

/// Checks a Python program against the folder's spec.
fn submit(place: &TempDir, program: &str, flags: &str) -> Ran {
    write(place.path().join("work/main.py"), program);
    in_folder(place, &format!("check spec work {flags}"))
}

fn report(place: &TempDir, program: &str) -> Value {
    submit(place, program, "--format json").json()
}

#[track_caller]
fn verdict<'a>(report: &'a Value, case: &str) -> &'a str {
    named(report, "cases", case)["verdict"].as_str().unwrap()
}

/// Lines may be wrapped and aligned in any way.
#[track_caller]
fn assert_says(text: &str, words: &str) {
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(squeezed(text).contains(&squeezed(words)), "no {words:?} in:\n{text}");
}
