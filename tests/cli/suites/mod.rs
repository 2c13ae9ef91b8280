//! Grading with a course's own test files.

#[cfg(target_os = "linux")]
mod author_errors;
#[cfg(target_os = "linux")]
mod check50;
mod commands;
#[cfg(target_os = "linux")]
mod compiled;
#[cfg(target_os = "linux")]
mod copies;
mod dependencies;
#[cfg(unix)]
mod doctests;
mod forging;
#[cfg(target_os = "linux")]
mod javascript;
mod junit;
mod loading;
mod namesakes;
#[cfg(unix)]
mod nbgrader;
mod new;
#[cfg(unix)]
mod notebooks;
#[cfg(unix)]
mod otter;
mod plain;
mod python;
#[cfg(target_os = "linux")]
mod secrets;
#[cfg(target_os = "linux")]
mod standby;
#[cfg(target_os = "linux")]
mod trouble;
mod unearned;
mod verdicts;

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Ran, folder, named, project, run, score, whymark, with_pytest, write};

const HEAD: &str = "format = 1\nname = \"lab\"\nreference = \"solution\"\nlimits.time = \"1s\"\n";
const CALC: &str = "def add(a, b):\n    return a + b\n\n\ndef half(n):\n    return n / 2\n";

fn in_folder(place: impl AsRef<Path>, arguments: &str) -> Ran {
    run(with_pytest().current_dir(&place).args(shlex::split(arguments).unwrap()))
}

fn criterion(name: &str, points: u32, rest: &str) -> String {
    format!("[[criteria]]\nname = \"{name}\"\npoints = {points}\n{rest}\n")
}

/// A spec in `spec/`, and these files beside it.
struct Course(TempDir);

impl Course {
    fn new(spec: &str, files: &[(&str, &str)]) -> Course {
        let place = folder(&[("spec/whymark.toml", format!("{HEAD}{spec}"))]);
        files.iter().for_each(|(name, text)| write(place.path().join("spec").join(name), text));
        Course(place)
    }

    /// One criterion of 12 points, whose `tests` is the folder of that name.
    fn of_tests(files: &[(&str, &str)]) -> Course {
        Course::new(&criterion("All", 12, "tests = \"tests\""), files)
    }

    /// A folder of `corpus` as such a course. `more` follows in the spec.
    fn of_corpus(name: &str, more: &str) -> Course {
        let corpus = project("tests/cli/suites/corpus").join(name);
        let has_packages = corpus.join("package.json").exists();
        let packages = if has_packages { "dependencies.npm = \"package.json\"\n" } else { "" };
        let spec = [packages, &criterion("All", 12, "tests = \"tests\"")].concat();
        let course = Course::new(&spec, &[]);
        for entry in
            walkdir::WalkDir::new(&corpus).into_iter().flatten().filter(|it| it.path().is_file())
        {
            let inside = entry.path().strip_prefix(&corpus).unwrap();
            write(course.0.path().join("spec").join(inside), std::fs::read(entry.path()).unwrap());
        }
        if has_packages {
            course.run("setup spec").exits(0);
        }
        course.add("whymark.toml", &[HEAD, &spec, more].concat());
        course
    }

    fn add(&self, path: &str, text: &str) {
        write(self.0.path().join("spec").join(path), text);
    }

    fn run(&self, arguments: &str) -> Ran {
        in_folder(&self.0, arguments)
    }

    fn check(&self, files: &[(&str, &str)], flags: &str) -> Ran {
        let work = folder(files);
        let path = work.path().to_string_lossy();
        self.run(&format!("check spec {} {flags}", shlex::try_quote(&path).unwrap()))
    }

    fn report(&self, files: &[(&str, &str)]) -> Value {
        self.check(files, "--format json").json()
    }
}

/// Each failed case as `name: verdict`.
fn failures(report: &Value) -> Vec<String> {
    let failed = report["cases"].as_array().unwrap().iter().filter(|c| c["verdict"] != "passed");
    let show = |case: &Value| format!("{}: {}", case["name"], case["verdict"]).replace('"', "");
    let mut failures: Vec<String> = failed.map(show).collect();
    failures.sort();
    failures
}

#[track_caller]
fn finding<'a>(report: &'a Value, case: &str) -> &'a Value {
    &named(report, "cases", case)["findings"][0]
}

#[track_caller]
fn assert_has(text: impl ToString, words: &str) {
    let squeezed = text.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(squeezed.contains(words), "no {words:?} in {squeezed}");
}
