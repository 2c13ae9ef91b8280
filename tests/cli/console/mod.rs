//! Console programs: prompts, interactors, memory errors and recursion.

mod dialogues;
mod interactors;
#[cfg(target_os = "linux")]
mod memory;
mod prompts;
mod recursion;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{check, codes, folder, named, project, score, write};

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

#[cfg(target_os = "linux")]
#[test]
fn the_example_assignment_grades_its_own_submissions_as_it_says() {
    let example = project("examples/assignments/grades");
    for (path, points, mistakes) in [
        ("right/chatty.c", 100.0, &[][..]),
        ("wrong/asks_once.c", 80.0, &["stops-asking"]),
        ("wrong/leaks_and_recurses.c", 70.0, &["leak"]),
    ] {
        let report = check(&example, example.join(path));
        assert_eq!((score(&report), &codes(&report)[..]), (points, mistakes), "{path}");
    }
}
