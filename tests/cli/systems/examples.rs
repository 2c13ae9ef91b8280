//! The examples in Python, Java and JavaScript get the same scores on every system, from a home
//! folder whose name has a space and letters of two code pages.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::support::{codes, is_in_portable_language, project, read, run, score, whymark, write};

fn copy(from: &Path, to: &Path) {
    for file in WalkDir::new(from).into_iter().map(Result::unwrap).filter(|at| at.path().is_file())
    {
        write(to.join(file.path().strip_prefix(from).unwrap()), fs::read(file.path()).unwrap());
    }
}

/// Copies the right and the wrong submissions of an example, each into a folder of its own.
fn copy_submissions(example: &Path, class: &Path) {
    for kind in ["right", "wrong"] {
        let submissions = fs::read_dir(example.join(kind)).into_iter().flatten();
        for path in submissions.map(|entry| entry.unwrap().path()) {
            let student = class.join(format!("{kind}-{}", path.file_stem().unwrap().display()));
            match is_in_portable_language(&path) {
                true if path.is_dir() => copy(&path, &student),
                true => write(student.join(path.file_name().unwrap()), read(&path)),
                false => {}
            }
        }
    }
}

/// A line for each submission, with its score and its named mistakes.
fn results(examples: &[&str]) -> String {
    let top = TempDir::new().unwrap();
    let (home, mut lines) = (top.path().join("Łukasz Ñ"), String::new());
    fs::create_dir_all(home.join("temp")).unwrap();
    for example in examples {
        let (source, work) = (project("examples").join(example), home.join(example));
        let is_bundled = !source.join("whymark.toml").exists();
        if !is_bundled {
            copy(&source, &work.join("spec"));
        }
        copy_submissions(&source, &work.join("class"));
        let mut grade = whymark();
        grade.args(["grade", if is_bundled { example } else { "spec" }, "class"]);
        grade.args(["--out", "results", "--allow-unconfined"]).current_dir(&work);
        grade.envs(["HOME", "USERPROFILE"].map(|name| (name, &home)));
        grade.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, home.join("temp"))));
        run(grade.env("WHYMARK_CACHE", home.join("cache"))).exits(0);
        assert_eq!(fs::read_dir(home.join("temp")).unwrap().count(), 0, "files were left behind");
        let students = WalkDir::new(work.join("class")).min_depth(1).max_depth(1);
        for student in students.sort_by_file_name().into_iter().map(Result::unwrap) {
            let name = student.file_name().to_str().unwrap();
            let report = read(work.join(format!("results/students/{name}/report.json")));
            let report: Value = serde_json::from_str(&report).unwrap();
            writeln!(lines, "{example} {name} {} {:?}", score(&report), codes(&report)).unwrap();
        }
    }
    lines
}

#[test]
fn cave() {
    insta::assert_snapshot!(results(&["cave"]));
}

#[test]
fn match3() {
    insta::assert_snapshot!(results(&["match3"]));
}

/// `grades` has submissions only in C.
#[test]
fn assignments() {
    insta::assert_snapshot!(results(&[
        "assignments/deque",
        "assignments/packing",
        "assignments/polygon",
        "assignments/sorting",
        "assignments/words",
    ]));
}
